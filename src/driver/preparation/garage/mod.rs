//! A setup worked out for one car on one track, within [`Setup`]'s fair play.

mod chassis;
mod gearing;
mod sheet;
mod tweaks;

pub use sheet::Garage;
pub use tweaks::Tweak;

use crate::car::Adjustment::{Angle, BrakeBalance, Compound, Fuel, TyrePressure};
use crate::car::Component::{Brakes, Car, Tyres, Wheel, Wing};
use crate::car::{End, Setting};
use crate::driver::plan::{Line, VelocityProfile};
use crate::driver::racecraft::HeatBudget;
use crate::driver::{Briefing, racecraft};

/// The figures whose best values are found by trying.
const LEVERS: [Setting; 3] = [
    Setting(Wing(End::Front), Angle),
    Setting(Wing(End::Rear), Angle),
    Setting(Brakes, BrakeBalance),
];
/// The share of a lever's range by which each pass of the search moves it.
const STRIDES: [f32; 4] = [0.3, 0.15, 0.07, 0.035];
/// The directions of the pattern search: both wings together, since the car's balance ties them,
/// and each lever alone.
const MOVES: [[f32; 3]; 4] = [[1.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

impl<'a> Garage<'a> {
    /// Starts with what is best on every track.
    pub fn new(briefing: &'a Briefing) -> Garage<'a> {
        let mut garage = Garage { briefing, setup: briefing.tuning.setup.clone() };
        chassis::prepare(&mut garage);
        garage
    }

    /// Chooses the tyres' compound and pressure by the time of the whole race.
    pub fn fit_tyres(&mut self, line: &Line, fuel_per_lap: f32) -> Result<(), String> {
        /// In Pa. The games count from vacuum, so less would be a flat tyre.
        const LEAST_PRESSURE: f32 = 130_000.0;
        let mut soft = self.clone();
        (0..4).for_each(|index| soft.set(Setting(Wheel(index), TyrePressure), LEAST_PRESSURE));
        let mut least = f32::INFINITY;
        for mut garage in [self.clone(), soft] {
            let (compound, seconds) =
                racecraft::starting_tyres(self.briefing, line, &garage.envelope()?, fuel_per_lap);
            compound.inspect(|&number| garage.set(Setting(Tyres, Compound), number.into()));
            if seconds < least {
                (*self, least) = (garage, seconds);
            }
        }
        Ok(())
    }

    /// Fits wings, brakes and gears to a line.
    pub fn fit(&mut self, line: &Line) -> Result<(), String> {
        // With an ideal gearbox, a wing is judged apart from the gears that would go with it.
        let lap_time = |garage: &Garage| {
            Ok::<_, String>(
                VelocityProfile::new(line, &garage.envelope()?.with_ideal_gears()).lap_time(line),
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
        gearing::fit(self, &envelope, line, f32::INFINITY);
        // An engine that has to be spared needs a top gear that reaches the same speed at lower revs.
        let geared = self.envelope()?;
        let (profile, laps) =
            (VelocityProfile::new(line, &geared), self.briefing.event.expected_laps(best));
        let heat = HeatBudget::new(line, &profile, &geared);
        if let Some(cap) = heat.and_then(|heat| heat.race_cap(laps * profile.lap_time(line))) {
            gearing::fit(self, &envelope, line, cap);
        }
        let friction = line.stations.iter().map(|it| it.point.friction).fold(0.0, f32::max);
        chassis::ease_brakes(
            self,
            &geared,
            friction,
            profile.expected.iter().fold(0.0, |a, &b| b.max(a)),
        );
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
            Setting(Car, Fuel),
            racecraft::starting_fuel(self.briefing, fuel_per_lap, lap_time),
        );
    }

    /// This setup with its levers moved; none if they cannot move that way.
    fn moved(&self, direction: [f32; 3], stride: f32) -> Option<Garage<'a>> {
        let mut trial = self.clone();
        for (lever, weight) in LEVERS.into_iter().zip(direction) {
            if let Some((value, range)) = self.get(lever).zip(self.briefing.car.range_of(lever)) {
                trial.set(lever, value + weight * stride * (range.end() - range.start()));
            }
        }
        LEVERS.iter().any(|&lever| trial.get(lever) != self.get(lever)).then_some(trial)
    }
}
