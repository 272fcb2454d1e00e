//! How much fuel the car uses, how much to take on, and how to make it last.

use crate::driver::plan::Plan;
use crate::driver::{Briefing, Situation};
use crate::geometry::{lerp, ramp};

/// Fuel is saved by keeping below a speed. These are tried, in m/s; the last is no limit. A slower
/// lap than the first allows could get the car taken out.
const TOP_SPEEDS: [f32; 10] = [15.0, 20.0, 26.0, 33.0, 41.0, 50.0, 60.0, 72.0, 86.0, 140.0];
/// A race that takes no more than this many tanks can be finished without a stop, by saving.
const MOST_STRETCH: f32 = 1.5;
/// How far each lap's measured use moves the estimate, when it is above it and when below.
const RISING_WEIGHT: f32 = 0.6;
const FALLING_WEIGHT: f32 = 0.35;

/// Half a lap that takes this multiple of the expected use is no accident of where the straights lie.
const SURPRISE: f32 = 1.4;

/// The fuel to start with, given the litres and the seconds that a lap takes.
pub fn starting_fuel(briefing: &Briefing, per_lap: f32, lap_time: f32) -> f32 {
    /// The run from the grid to the line, and the launch, use as much as this many metres.
    const GRID: f32 = 300.0;
    /// The first figure comes from a rehearsal, not from the race itself.
    const DOUBT: f32 = 1.03;
    let tank = briefing.car.number("Car", "fuel tank").unwrap_or(80.0);
    let laps = briefing.event.expected_laps(lap_time) + GRID / briefing.track.length();
    // Whether the car gets a box is not known yet, so it leaves itself the choice of saving.
    let may_have_to_save = briefing.track.pits().is_none() || laps * per_lap < MOST_STRETCH * tank;
    let stint = if may_have_to_save { laps } else { stint(briefing, tank, per_lap, laps) };
    load(briefing, DOUBT * per_lap, stint).min(tank)
}

/// The laps until the next stop or the flag: as few stops as can be, with the laps shared out evenly.
pub fn stint(briefing: &Briefing, tank: f32, per_lap: f32, laps: f32) -> f32 {
    let tuning = &briefing.tuning.racecraft;
    let on_a_tank = ((tank - tuning.reserve) / (per_lap * (1.0 + tuning.fuel_margin))).max(1.0);
    let stops = ((laps - on_a_tank) / on_a_tank.floor()).ceil().max(0.0);
    if stops == 0.0 { laps } else { (laps / (stops + 1.0)).ceil() }
}

/// The litres to have on board for some laps.
pub fn load(briefing: &Briefing, per_lap: f32, laps: f32) -> f32 {
    let tuning = &briefing.tuning.racecraft;
    per_lap * laps * (1.0 + tuning.fuel_margin) + tuning.reserve
}

#[derive(Clone, Debug)]
pub struct Fuel {
    /// Litres, at racing speed.
    pub per_lap: f32,
    /// What each of [`TOP_SPEEDS`] leaves of that.
    shares: [f32; TOP_SPEEDS.len()],
    /// The share that the car is held to now.
    share: f32,
    /// Since the lap began: the litres burnt, and the laps at racing speed that should burn as much.
    burnt: f32,
    expected: f32,
    is_measured: bool,
}

impl Fuel {
    pub fn new(plan: &Plan) -> Fuel {
        let work = TOP_SPEEDS.map(|top_speed| work_per_lap(plan, top_speed));
        let mut share = 0.0;
        let shares = work.map(|each| {
            share = (each / work[work.len() - 1]).clamp(share, 1.0);
            share
        });
        Fuel {
            per_lap: plan.fuel_per_lap.max(1e-3),
            shares,
            share: 1.0,
            burnt: 0.0,
            expected: 0.0,
            is_measured: false,
        }
    }

    /// Notes one tick, in which the car burnt some litres over a share of a lap.
    pub fn measure(&mut self, litres: f32, laps: f32) {
        self.burnt += litres;
        self.expected += laps * self.share;
        // The games may multiply the use and not say so. That has to be known before the first fork.
        if !self.is_measured
            && self.expected > 0.5
            && self.burnt > SURPRISE * self.per_lap * self.expected
        {
            self.per_lap = self.burnt / self.expected;
        }
    }

    /// A lap `counts` if it was whole and ordinary.
    pub fn end_lap(&mut self, counts: bool) {
        if counts && self.expected > 0.0 {
            let measured = (self.burnt / self.expected).max(1e-3);
            let is_surprise = !self.is_measured && (measured / self.per_lap).ln().abs() > 0.1;
            let weight = if is_surprise {
                1.0
            } else if measured < self.per_lap {
                FALLING_WEIGHT
            } else {
                RISING_WEIGHT
            };
            self.is_measured = true;
            self.per_lap = lerp([self.per_lap, measured], weight);
        }
        (self.burnt, self.expected) = (0.0, 0.0);
    }

    /// The speed to keep below so that the fuel lasts some laps; none if there is no need, or no hope.
    pub fn ration(&mut self, now: &Situation, laps: f32) -> Option<f32> {
        /// The model of saving may be wrong by this factor, so it tries even when it seems in vain.
        const HOPE: f32 = 1.4;
        /// The share of the reserve that is to be left at the flag: the games retire a car that runs dry.
        const LAST_DROP: f32 = 0.15;
        let usable = now.car.fuel - LAST_DROP * now.briefing.tuning.racecraft.reserve;
        let at_racing_speed = self.per_lap * laps.max(1e-3);
        let wanted = usable / at_racing_speed;
        // Hope counts the last drop, or the car would give up in sight of the flag.
        let is_saving = wanted < 1.0 && HOPE * now.car.fuel > self.shares[0] * at_racing_speed;
        self.share = if is_saving { wanted.max(self.shares[0]) } else { 1.0 };
        is_saving.then(|| {
            let above = self.shares.partition_point(|&share| share < wanted).max(1);
            let between = ramp(wanted, [self.shares[above - 1] - 1e-6, self.shares[above]]);
            lerp([TOP_SPEEDS[above - 1], TOP_SPEEDS[above]], between)
        })
    }
}

/// The joules that the engine gives in a lap, when the car keeps below a speed.
fn work_per_lap(plan: &Plan, top_speed: f32) -> f32 {
    let (line, envelope) = (&plan.route.line, &plan.envelope);
    let speed = |index: usize| plan.route.profile.expected[index].min(top_speed);
    let at_station = |index: usize| {
        let station = &line.stations[index];
        let gained = 0.5 * envelope.mass * (speed(line.next(index)).powi(2) - speed(index).powi(2));
        (gained
            + envelope.operating_point(&station.point, speed(index)).resistance() * station.length)
            .max(0.0)
    };
    (0..line.stations.len()).map(at_station).sum::<f32>().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures;

    #[test]
    fn the_laps_are_shared_evenly_over_the_fewest_stints() {
        let briefing = fixtures::briefing(&fixtures::track("forza"), fixtures::car("car1-trb1"), 1);
        // With the reserve of 1 l and the margin of 4 %, 94 l last 22 laps of 4 l.
        for (laps, stint_laps) in [(22.0, 22.0), (23.0, 12.0), (44.0, 22.0), (45.0, 15.0)] {
            assert_eq!(stint(&briefing, 94.0, 4.0, laps), stint_laps, "{laps} laps");
        }
        assert!((load(&briefing, 4.0, 10.0) - 42.6).abs() < 1e-3);
    }
}
