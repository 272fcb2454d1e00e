//! Getting the engine to the flag. Its temperature has no equilibrium, so the degrees that are left
//! are a budget, like fuel: the car spares the engine just so much that they last.

use crate::car::{Cooling, Spec};
use crate::driver::Situation;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, VelocityProfile};

/// The ways to spare it, from the cheapest. The first only keeps to high gears where no power is
/// wanted. The others also keep below these shares of the revs from which it heats much faster.
const REV_CAPS: [f32; 9] = [f32::INFINITY, 0.985, 0.92, 0.85, 0.78, 0.7, 0.6, 0.5, 0.4];
/// In degrees: what is to be left at the flag, and how far the budget must recover before it eases off.
const RESERVE: f32 = 1.0;
const HYSTERESIS: f32 = 0.1;
/// The rates are foreseen, not measured, so they count this much more.
const DOUBT: f32 = 1.05;

#[derive(Clone, Debug)]
pub struct HeatBudget {
    cooling: Cooling,
    /// Degrees a second, in the mean of a lap: with no care, and with each of [`REV_CAPS`].
    rates: [f32; 1 + REV_CAPS.len()],
    /// An index into `rates`.
    care: usize,
}

impl HeatBudget {
    /// None for an engine that cannot overheat.
    pub fn new(line: &Line, profile: &VelocityProfile, envelope: &Envelope) -> Option<HeatBudget> {
        let cooling = envelope.spec.engine.cooling?;
        let rate = |care: usize| {
            let heating = line.stations.iter().enumerate().map(|(index, station)| {
                let speed = profile.expected[index];
                let wants_power = speed < profile.speed_limit[index];
                let (revs, speed) =
                    running(&envelope.spec, rev_cap(&cooling, care), speed, wants_power);
                cooling.rate(revs, speed, 0.0) * station.length / profile.expected[index]
            });
            DOUBT * heating.sum::<f32>() / profile.lap_time(line)
        };
        Some(HeatBudget { cooling, rates: std::array::from_fn(rate), care: 0 })
    }

    /// The revs to keep below, if the engine is to be spared for the seconds that are left.
    pub fn ration(&mut self, now: &Situation, seconds: f32) -> Option<f32> {
        let temperature = now.car.engine_temperature.max(self.cooling.warm());
        let [needed, sure] =
            [0.0, HYSTERESIS].map(|more| self.care_for(temperature + more, seconds));
        self.care = self.care.clamp(needed, sure.max(needed));
        rev_cap(&self.cooling, self.care)
    }

    /// The revs that a whole race of some seconds has to keep below for some of the time.
    pub fn race_cap(&self, seconds: f32) -> Option<f32> {
        rev_cap(&self.cooling, self.care_for(self.cooling.warm(), seconds))
            .filter(|cap| cap.is_finite())
    }

    fn care_for(&self, temperature: f32, seconds: f32) -> usize {
        let left = self.cooling.fatal() - RESERVE - temperature;
        // Towards the flag the reserve may go too, but for a third of it.
        let left = left.max((left + 0.67 * RESERVE).min(0.0));
        self.rates.iter().position(|rate| rate * seconds <= left).unwrap_or(REV_CAPS.len())
    }
}

fn rev_cap(cooling: &Cooling, care: usize) -> Option<f32> {
    Some(REV_CAPS[care.checked_sub(1)?] * cooling.hot_revs)
}

/// The engine's speed and the car's, where it would go at a speed but for a cap on the revs.
fn running(spec: &Spec, cap: Option<f32>, speed: f32, wants_power: bool) -> (f32, f32) {
    let top_gear = spec.drivetrain.top_gear();
    let speed = cap.map_or(speed, |cap| speed.min(cap / spec.engine_speed(top_gear, 1.0)));
    let gear = match cap {
        None => spec.best_gear(speed),
        Some(cap) if wants_power => spec.best_gear_below(cap, speed),
        Some(_) => (spec.best_gear(speed) + 2).min(top_gear),
    };
    (spec.engine_speed(gear, speed).max(spec.engine.idle), speed)
}
