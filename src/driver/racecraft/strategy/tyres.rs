//! How fast the tyres wear, as measured in the race, and what that costs.

use crate::car::{CarState, TyreHeat};
use crate::geometry::lerp;

/// A worn tyre slides more, and so wears up to this much faster than in the lap before.
const WORSENING: f32 = 1.15;

#[derive(Clone, Copy, Debug)]
pub struct Tyres {
    /// The share of the tread that each tyre loses in a lap.
    per_lap: [f32; 4],
    /// The treads as the lap began.
    treads: [f32; 4],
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

    /// The tread that the worst tyre loses in a lap; 0 until that has been measured.
    pub fn wear(&self) -> f32 {
        self.per_lap.into_iter().fold(0.0, f32::max)
    }

    /// The shares of grip that a new set would have more than this one, summed over some laps.
    pub fn gain_from_new(&self, car: &CarState, laps: f32) -> f32 {
        const STEPS: usize = 8;
        let worn = 1.0 - self.tread_after(car, 0.0);
        let at_step = |step: usize| {
            let more = self.wear() * laps * (step as f32 + 0.5) / STEPS as f32;
            TyreHeat::grip_when_worn(more) - TyreHeat::grip_when_worn(worn + more)
        };
        laps * (0..STEPS).map(at_step).sum::<f32>() / STEPS as f32
    }

    /// The new set wears `factor` times as fast as the old.
    pub fn change(&mut self, factor: f32) {
        self.per_lap = self.per_lap.map(|each| each * factor);
    }
}
