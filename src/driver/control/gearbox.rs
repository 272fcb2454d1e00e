//! Gear and clutch.

use crate::driver::Situation;

/// Touching the clutch during a shift keeps the game from opening it and closing the throttle.
const SHIFTING_CLUTCH: f32 = 0.02;
/// The furthest that the clutch opens while it still passes all torque; the engine then runs well
/// ahead of the wheels, where it is stronger.
const LAUNCH_CLUTCH: f32 = 0.65;
/// It opens to this, which passes three quarters, for an engine that labours.
const LABOURING_CLUTCH: f32 = 0.75;
/// An engine labours if it gives less than this share of the torque that it could.
const LABOURING: f32 = 0.85;
/// The clutch slips up to this share of the limiter's speed.
const LAUNCH_UNTIL: f32 = 0.5;
/// A lower gear is taken once it would still be the best at this much more speed.
const DOWNSHIFT_MARGIN: f32 = 1.075;
/// The next gear is taken at this share of the limiter's speed at the latest.
const LATEST_UPSHIFT: f32 = 0.992;

/// To spare the engine, a higher gear is taken if it gives this multiple of the force that is
/// wanted, and no sooner than this many seconds after the last shift.
const THRIFT_MARGIN: f32 = 1.6;
const THRIFT_PAUSE: f32 = 0.5;

/// Sparing the engine: the revs to keep below, and the force that is wanted of it.
#[derive(Clone, Copy, Debug)]
pub struct Thrift {
    pub rev_cap: f32,
    pub force: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Gearbox {
    /// The gear last asked for; the one in the car may lag behind.
    gear: i32,
    since_shift: f32,
}

impl Gearbox {
    /// Gear and clutch for driving forwards, or in reverse.
    pub fn shift(
        &mut self,
        now: &Situation,
        in_reverse: bool,
        is_flat_out: bool,
        thrift: Option<Thrift>,
    ) -> (i32, f32) {
        let (spec, speed) = (now.spec, now.car.velocity.x.abs());
        self.since_shift += now.view.dt;
        let wanted = if in_reverse { -1 } else { self.forward_gear(now, thrift) };
        if wanted != self.gear {
            (self.gear, self.since_shift) = (wanted, 0.0);
        }
        let launch_revs = LAUNCH_UNTIL * spec.engine.limiter;
        let is_launching =
            self.gear.abs() == 1 && spec.engine_speed(self.gear, speed) < launch_revs;
        let torque = spec.engine.torque(now.car.engine_speed.min(launch_revs), 1.0);
        let is_labouring = torque < LABOURING * spec.engine.torque(launch_revs, 1.0);
        let is_shifting = now.car.gear != self.gear
            || self.since_shift <= spec.drivetrain.shift_time + 2.0 * now.view.dt;
        let clutch = if is_launching && is_flat_out && is_labouring {
            LABOURING_CLUTCH
        } else if is_launching {
            LAUNCH_CLUTCH
        } else if is_shifting {
            SHIFTING_CLUTCH
        } else {
            0.0
        };
        (self.gear, clutch)
    }

    fn forward_gear(&self, now: &Situation, thrift: Option<Thrift>) -> i32 {
        let (spec, speed) = (now.spec, now.car.velocity.x.max(0.0));
        if self.gear < 1 {
            return spec.best_gear(speed);
        }
        if self.since_shift < spec.drivetrain.shift_time {
            return self.gear;
        }
        // The driven wheels turn the engine, and under power they run ahead of the ground.
        let wheels = spec.drivetrain.driven_wheels();
        let tread_speed =
            wheels.clone().map(|i| now.car.wheels[i].spin * spec.wheels[i].radius).sum::<f32>()
                / wheels.len() as f32;
        // A trembling wheel can take the engine to its limiter sooner still.
        let is_engaged = now.car.gear == self.gear && self.gear > 1;
        let by_engine =
            if is_engaged { now.car.engine_speed / spec.engine_speed(self.gear, 1.0) } else { 0.0 };
        let speed = tread_speed.max(by_engine).clamp(speed, speed * (1.0 + now.envelope.best_slip));
        let cap = thrift.map_or(f32::INFINITY, |thrift| thrift.rev_cap);
        let up = spec.best_gear_below(cap, speed / LATEST_UPSHIFT);
        let down = spec.best_gear_below(cap, speed * DOWNSHIFT_MARGIN + 1.0);
        let suffices = |gear: i32, margin: f32| {
            thrift.is_some_and(|Thrift { force, .. }| {
                gear <= spec.drivetrain.top_gear()
                    && spec.engine_speed(gear, speed) > margin * spec.engine.idle
                    && spec.thrust(gear, speed) > margin * force
            })
        };
        if up > self.gear
            || (self.since_shift > THRIFT_PAUSE && suffices(self.gear + 1, THRIFT_MARGIN))
        {
            self.gear + 1
        } else if suffices(self.gear, 1.0) {
            self.gear
        } else {
            down.min(self.gear)
        }
    }
}
