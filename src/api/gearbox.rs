//! An automatic gearbox, for a driver who has only steering and two pedals.

use crate::car::{CarState, Controls, Spec};

/// Reverse is not taken, or kept, while the car rolls forwards faster than this, in m/s.
const REVERSE_BELOW: f32 = 1.0;
/// The clutch slips this much, to pull away, up to the second figure's share of the limiter's speed.
const LAUNCH_CLUTCH: f32 = 0.65;
const LAUNCH_UNTIL: f32 = 0.5;
/// Touching the clutch in a shift keeps the game from closing the throttle.
const SHIFTING_CLUTCH: f32 = 0.02;
/// Hysteresis: a gear is chosen for this multiple of the speed, going up and going down.
const UPSHIFT_LEAD: f32 = 1.01;
const DOWNSHIFT_LEAD: f32 = 1.08;
/// Wheels that spin faster than this multiple of the car's speed call for no higher gear.
const MOST_SPIN: f32 = 1.1;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gearbox {
    gear: i32,
    /// Until the present shift is over, in seconds.
    shifting_for: f32,
}

impl Gearbox {
    /// The controls for the next `dt` seconds. Of those that are `wanted`, gear and clutch do not
    /// count, and a negative throttle asks for reverse.
    pub fn work(&mut self, spec: &Spec, car: &CarState, wanted: Controls, dt: f32) -> Controls {
        let speed = car.velocity.x;
        let in_reverse = speed < REVERSE_BELOW
            && if self.gear < 0 { wanted.limited().throttle == 0.0 } else { wanted.throttle < 0.0 };
        self.shifting_for -= dt;
        let gear = if in_reverse { -1 } else { self.forward_gear(spec, car) };
        if gear != self.gear {
            (self.gear, self.shifting_for) = (gear, spec.drivetrain.shift_time + 2.0 * dt);
        }
        let revs = spec.engine_speed(gear, speed.abs()) / spec.engine.limiter;
        let clutch = match gear {
            -1 | 1 if revs < LAUNCH_UNTIL => LAUNCH_CLUTCH,
            _ if self.shifting_for > 0.0 || car.gear != gear => SHIFTING_CLUTCH,
            _ => 0.0,
        };
        let throttle = if in_reverse { -wanted.throttle } else { wanted.throttle };
        Controls { throttle, clutch, gear, ..wanted }
    }

    fn forward_gear(&self, spec: &Spec, car: &CarState) -> i32 {
        let speed = car.velocity.x.max(0.0);
        if self.gear < 1 {
            return spec.best_gear(speed);
        }
        if self.shifting_for > 0.0 {
            return self.gear;
        }
        let by_engine = car.engine_speed / spec.engine_speed(self.gear, 1.0);
        let speed = by_engine.min(MOST_SPIN * speed).max(speed);
        if spec.best_gear(UPSHIFT_LEAD * speed) > self.gear {
            self.gear + 1
        } else {
            spec.best_gear(DOWNSHIFT_LEAD * speed).min(self.gear)
        }
    }
}
