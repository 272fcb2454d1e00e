//! All that a learner is told of one moment, be it offline or in a real game.

use glam::Vec2;

use crate::car::{CarState, Spec};
use crate::mishap;
use crate::scr::Sensors;
use crate::sight::Sight;
use crate::track::Track;

/// Slip is a share of the wheel's speed over the ground, or of this many m/s if that is more.
const LEAST_SPEED: f32 = 3.0;

/// How a car's race ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Finished,
    Wrecked,
    OutOfFuel,
    /// The game's rules took it out.
    Eliminated,
}

/// What the race itself says of a car.
#[derive(Clone, Debug)]
pub struct Report {
    /// Since the start, in seconds.
    pub time: f64,
    pub sensors: Sensors,
    pub laps: usize,
    pub best_lap_s: Option<f64>,
    pub exit: Option<Exit>,
}

/// A report, and what follows from it. Wheels are in SCR's order.
#[derive(Clone, Debug)]
pub struct Reading {
    pub report: Report,
    pub has_recovered: bool,
    /// Of the ground under the car, and of the road beside it.
    pub friction: [f32; 2],
    pub yaw_rate: f32,
    /// Ahead and to the left, over the last tick.
    pub acceleration: [f32; 2],
    /// Positive where a wheel spins, and -1 where it is locked.
    pub slip: [f32; 4],
    /// Positive where a wheel points to the left of its path.
    pub slip_angle: [f32; 4],
    pub(super) sight: Sight,
}

/// What has to be followed from tick to tick. Vectors are in the world's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    velocity: Vec2,
    acceleration: Vec2,
    /// The front wheels' angle.
    steer: f32,
}

impl Motion {
    pub fn at(velocity: Vec2) -> Motion {
        Motion { velocity, ..Motion::default() }
    }

    /// After `dt` seconds with the steering control at `steer`.
    pub fn follow(&mut self, spec: &Spec, velocity: Vec2, steer: f32, dt: f32) {
        (self.acceleration, self.velocity) = ((velocity - self.velocity) / dt, velocity);
        let most = spec.steer_rate * dt;
        self.steer += (steer * spec.steer_lock - self.steer).clamp(-most, most);
    }
}

impl Reading {
    pub(super) fn new(
        track: &Track,
        spec: &Spec,
        report: Report,
        car: &CarState,
        motion: &Motion,
        started_at: f32,
        sight: Sight,
    ) -> Reading {
        let on_road = track.place(car.distance, 0.0);
        let under_car = track.locate(car.pose.position, on_road.segment);
        let unsteered = [Vec2::from_angle(-motion.steer), Vec2::X];
        let slips = [0, 1, 2, 3].map(|index| {
            let wheel = &spec.wheels[index];
            let path =
                unsteered[index / 2].rotate(car.velocity + car.yaw_rate * wheel.position.perp());
            let rim_speed = car.wheels[index].spin * wheel.radius;
            Vec2::new(rim_speed - path.x, -path.y) / path.x.abs().max(LEAST_SPEED)
        });
        Reading {
            report,
            has_recovered: mishap::has_recovered(track, car, started_at),
            friction: [under_car, on_road].map(|place| track.ground(place).surface.friction),
            yaw_rate: car.yaw_rate,
            acceleration: Vec2::from_angle(-car.pose.heading).rotate(motion.acceleration).into(),
            slip: slips.map(|it| it.x),
            slip_angle: slips.map(|it| it.y.atan()),
            sight,
        }
    }
}
