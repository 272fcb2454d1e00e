//! A setup worked out for one car on one track, within [`Setup`]'s fair play.

mod chassis;
mod gearing;

use std::sync::Arc;

use crate::car::{Setup, Spec};
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, Speeds};
use crate::driver::{Briefing, racecraft};

/// A setup in the making. What the user has set stays as it is.
#[derive(Clone)]
pub struct Garage<'a> {
    briefing: &'a Briefing,
    pub setup: Setup,
}

/// A figure whose best value is found by trying: its section and key.
type Lever = (&'static str, &'static str);

const LEVERS: [Lever; 3] = [
    ("Front Wing", "angle"),
    ("Rear Wing", "angle"),
    ("Brake System", "front-rear brake repartition"),
];
/// The share of a lever's range by which each pass of the search moves it.
const STRIDES: [f32; 4] = [0.3, 0.15, 0.07, 0.035];
/// Each lever alone, and both wings together, since the car's balance ties them.
const MOVES: [[f32; 3]; 4] = [[1.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

impl<'a> Garage<'a> {
    /// Starts with what is best on every track.
    pub fn new(briefing: &'a Briefing) -> Garage<'a> {
        let mut garage = Garage { briefing, setup: briefing.tuning.setup.clone() };
        chassis::prepare(&mut garage);
        if let Some(compound) = racecraft::starting_compound(briefing) {
            garage.set("Tires Set", "compound set", compound.into());
        }
        garage
    }

    /// The limits of the car as it is set up so far.
    pub fn envelope(&self) -> Result<Envelope, String> {
        let spec = Spec::new(&self.briefing.car.with_setup(&self.setup), self.briefing.conditions)?;
        Ok(Envelope::new(Arc::new(spec), self.briefing.tuning.control.most_slip))
    }

    /// Fits wings, brakes and gears to a line.
    pub fn fit(&mut self, line: &Line) -> Result<(), String> {
        // With an ideal gearbox, a wing is judged apart from the gears that would go with it.
        let lap_time = |garage: &Garage| {
            Ok::<_, String>(
                Speeds::new(line, &garage.envelope()?.with_ideal_gears()).lap_time(line),
            )
        };
        let mut best = lap_time(self)?;
        for stride in STRIDES {
            for direction in MOVES {
                for stride in [stride, -stride] {
                    let before = best;
                    while let Some(trial) = self.moved(direction, stride) {
                        match lap_time(&trial)? {
                            time if time < best => (*self, best) = (trial, time),
                            _ => break,
                        }
                    }
                    if best < before {
                        break;
                    }
                }
            }
        }
        let envelope = self.envelope()?.with_ideal_gears();
        gearing::fit(self, &envelope, line);
        Ok(())
    }

    /// This setup with its suspension at a firmness from 0, supple and low, to 1, made for hard landings.
    pub fn sprung(&self, firmness: f32, line: &Line) -> Result<Garage<'a>, String> {
        let mut garage = self.clone();
        chassis::spring(&mut garage, firmness, line)?;
        Ok(garage)
    }

    /// Puts in the fuel for the race, or its first stint, given the litres and seconds that a lap takes.
    pub fn fill_up(&mut self, fuel_per_lap: f32, lap_time: f32) {
        self.set(
            "Car",
            "initial fuel",
            racecraft::starting_fuel(self.briefing, fuel_per_lap, lap_time),
        );
    }

    /// Sets a figure as near to a value as the car allows, unless the user has set it.
    fn set(&mut self, section: &str, key: &str, value: f32) {
        if self.briefing.tuning.setup.get(section, key).is_none() {
            self.setup.set(&self.briefing.car, section, key, value);
        }
    }

    fn get(&self, section: &str, key: &str) -> Option<f32> {
        self.setup.get(section, key).or_else(|| self.briefing.car.number(section, key))
    }

    /// Sets a figure to a share of the way through its range.
    fn set_share(&mut self, section: &str, key: &str, share: f32) {
        if let Some(range) = self.briefing.car.range(section, key) {
            self.set(section, key, range.start() + share * (range.end() - range.start()));
        }
    }

    /// This setup with its levers moved; none if they cannot move that way.
    fn moved(&self, direction: [f32; 3], stride: f32) -> Option<Garage<'a>> {
        let mut trial = self.clone();
        for ((section, key), weight) in LEVERS.into_iter().zip(direction) {
            if let Some((value, range)) =
                self.get(section, key).zip(self.briefing.car.range(section, key))
            {
                trial.set(section, key, value + weight * stride * (range.end() - range.start()));
            }
        }
        LEVERS
            .iter()
            .any(|(section, key)| trial.get(section, key) != self.get(section, key))
            .then_some(trial)
    }
}
