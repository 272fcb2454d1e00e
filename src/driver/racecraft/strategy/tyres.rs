//! Speed Dreams' tyres: how fast they wear, and which compound to fit.

use crate::car::{Car, CarState};
use crate::driver::Briefing;
use crate::geometry::lerp;

/// By the game's numbers, from 1.
const COMPOUNDS: [&str; 5] = ["Soft", "Medium", "Hard", "Wet", "Extreme Wet"];
/// A worn tyre slides more, and so wears up to this much faster than in the lap before.
const WORSENING: f32 = 1.15;

#[derive(Clone, Copy, Debug)]
pub struct Tyres {
    /// The share of the tread that each tyre loses in a lap.
    per_lap: [f32; 4],
    /// The treads as the lap began.
    treads: [f32; 4],
}

/// One kind of tyre that the car can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compound {
    pub number: u8,
    /// In the weather of the race.
    pub grip: f32,
    pub wear: f32,
}

impl Tyres {
    pub const NEW: Tyres = Tyres { per_lap: [0.0; 4], treads: [1.0; 4] };

    /// A lap `counts` if it was whole and ordinary.
    pub fn end_lap(&mut self, car: &CarState, counts: bool) {
        for ((per_lap, tread), wheel) in
            self.per_lap.iter_mut().zip(&mut self.treads).zip(car.wheels)
        {
            let worn = std::mem::replace(tread, wheel.tread) - wheel.tread;
            if counts {
                *per_lap = worn.max(lerp([*per_lap, worn], 0.3));
            }
        }
    }

    /// What will be left of the worst tread after some more laps.
    pub fn tread_after(&self, car: &CarState, laps: f32) -> f32 {
        let left = |(wheel, per_lap): (&crate::car::WheelState, f32)| {
            wheel.tread - WORSENING * per_lap * laps
        };
        car.wheels.iter().zip(self.per_lap).map(left).fold(1.0, f32::min)
    }

    /// The laps that a new set lasts until only `least_tread` is left.
    pub fn life(&self, least_tread: f32) -> f32 {
        (1.0 - least_tread) / (WORSENING * self.per_lap.into_iter().fold(1e-6, f32::max))
    }

    /// The new set wears `factor` times as fast as the old.
    pub fn change(&mut self, factor: f32) {
        self.per_lap = self.per_lap.map(|each| each * factor);
    }
}

/// The compounds that the car may be given; none where the game has no choice of them.
pub fn compounds(briefing: &Briefing) -> Vec<Compound> {
    let car = &briefing.car;
    let range =
        car.range("Tires Set", "compound set").filter(|_| car.has_feature("tire compounds"));
    let on_offer =
        |&(number, _): &(u8, &str)| range.as_ref().is_some_and(|it| it.contains(&number.into()));
    let read = |(number, name)| compound(car, number, name, briefing.conditions.weather.rain);
    (1..).zip(COMPOUNDS).filter(on_offer).map(read).collect()
}

fn compound(car: &Car, number: u8, name: &str, rain: f32) -> Compound {
    /// What the game assumes that rain tyres gain in the wet.
    const RAIN_TYRES: f32 = 1.05;
    const WHEEL: &str = "Rear Left Wheel";
    let section = format!("{WHEEL}/Compounds/{name}");
    let figure = |key: &str| car.number(&section, key).or(car.number(WHEEL, key)).unwrap_or(1.0);
    let dry = figure("mu");
    let wet = car.number(&section, "mu wet");
    let wet = wet.unwrap_or(if name.contains("Wet") { RAIN_TYRES * dry } else { dry });
    Compound { number, grip: lerp([dry, wet], rain), wear: figure("wear") }
}

/// The compound with the most grip among those that wear no faster than `most_wear`, or else the toughest.
pub fn best(compounds: &[Compound], most_wear: f32) -> Option<Compound> {
    let lasting = compounds.iter().filter(|compound| compound.wear <= most_wear);
    let toughest = || compounds.iter().min_by(|a, b| a.wear.total_cmp(&b.wear));
    lasting.max_by(|a, b| a.grip.total_cmp(&b.grip)).or_else(toughest).copied()
}
