//! The check of a car that is not following a path: it may be reversing, or turning on the spot.

use crate::car::Controls;
use crate::driver::Situation;
use crate::driver::control::{Tyres, locked_wheels};
use crate::driver::envelope::PathPoint;
use crate::driver::world::World;
use crate::geometry::Rectangle;

/// It stops before it comes nearer than this to a car.
const MARGIN_M: f32 = 0.1;
/// The time until the brakes bite, and the share of its braking that it counts on.
const REACTION_S: f32 = 0.08;
const BRAKING_SHARE: f32 = 0.85;
/// A slower car goes where its gear and its wheels take it, and is checked for this far.
const ROLLING_M_S: f32 = 0.5;
const LEAST_RUN_M: f32 = 0.1;
/// The way to a stop is checked at this many times.
const TIMES: u32 = 4;

/// The same controls, but on the brakes if the car has to stop now to keep clear of another.
pub fn check_manoeuvre(
    now: &Situation,
    world: &World,
    tyres: &Tyres,
    controls: Controls,
) -> Controls {
    if world.neighbours().is_empty() {
        return controls;
    }
    let ground = PathPoint { friction: tyres.friction, ..PathPoint::default() };
    if !must_stop(now, world, &controls, now.straight_braking(&ground, 0.0)) {
        return controls;
    }
    Controls {
        throttle: 0.0,
        brake: 1.0,
        clutch: 1.0,
        wheel_brakes: locked_wheels(now),
        ..controls
    }
}

fn must_stop(now: &Situation, world: &World, controls: &Controls, braking: f32) -> bool {
    let car = now.car;
    let speed = car.velocity.x.abs();
    let (way, curvature) = if speed > ROLLING_M_S {
        (car.velocity.x.signum(), car.yaw_rate / car.velocity.x)
    } else {
        ((controls.gear as f32).signum(), controls.steer * now.spec.tightest_curvature())
    };
    let stopping_s = REACTION_S + speed / (BRAKING_SHARE * braking);
    let run = (0.5 * speed * (stopping_s + REACTION_S)).max(LEAST_RUN_M);
    let here = now.spec.body(car.pose);
    world.neighbours().iter().any(|other| {
        let reach = run + other.speed() * stopping_s + 2.0 * other.car.size.x;
        if other.gap.abs() > 2.0 * reach || other.car.pose.position.distance(here.centre) > reach {
            return false;
        }
        (1..=TIMES).any(|time| {
            let share = time as f32 / TIMES as f32;
            // A braking car covers most of its way early.
            let covered = share * (2.0 - share) * run;
            let ours = now.spec.body(car.pose.advanced(way * covered, curvature));
            let centre = other.car.pose.position + share * stopping_s * other.car.velocity;
            let its = Rectangle { centre, ..other.body() };
            let gap = ours.gap_to(&its);
            // Stopping is no help against a car that drives into ours.
            gap < MARGIN_M && gap < here.gap_to(&its)
        })
    })
}
