//! A swerve from a wall that the feeler's circle no longer clears. In each tick it drives one way of
//! steering and braking in the model, until the car would run along the wall, and keeps to the
//! quickest that leaves room; or else to the one that leaves most.

use super::Surroundings;
use super::guard::Threat;
use super::lane::is_behind_pit_wall;
use crate::car::{CarState, Controls};
use crate::driver::rollout::Rollout;
use crate::driver::{Control, Situation};
use crate::geometry::{Side, wrap_angle};
use crate::track::Track;

/// A way to swerve: the front tyres' slip in multiples of their best, and the share of the grip that brakes.
struct Tactic {
    slip: f32,
    braking: f32,
}

/// From the quickest to the first guess, which alone saves nearly as many veers as all together.
const TACTICS: [Tactic; 6] = [
    Tactic { slip: 1.0, braking: -0.3 },
    Tactic { slip: 1.0, braking: 0.0 },
    Tactic { slip: 1.4, braking: 0.35 },
    Tactic { slip: 2.2, braking: 0.8 },
    Tactic { slip: 0.8, braking: 1.0 },
    Tactic { slip: 1.4, braking: 1.0 },
];
/// A swerve is for a car that heads for the wall at more than this speed, in m/s, and this angle.
const FAST: f32 = 8.0;
const LEAST_APPROACH: f32 = 0.02;
/// The time that it takes to stop the car's turning, in seconds.
const UNWINDING: f32 = 0.15;
/// In metres.
const ENOUGH_ROOM: f32 = 1.2;
/// What a metre of room is worth: in points of damage, and in radians of slide beyond what is harmless.
const POINTS_PER_METRE: f32 = 100.0;
const SLIDE_PER_METRE: f32 = 0.2;
const HARMLESS_SLIDE: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Swerve {
    /// Indices into [`TACTICS`]: the one that it drives, and the one that it tried last.
    chosen: usize,
    tried: usize,
    /// What the chosen one leaves, in metres.
    room: f32,
}

impl Default for Swerve {
    fn default() -> Swerve {
        Swerve { chosen: TACTICS.len() - 1, tried: 0, room: f32::NEG_INFINITY }
    }
}

impl Swerve {
    /// None where steering on the feeler's circle is enough.
    pub fn drive(
        &mut self,
        around: &Surroundings,
        threat: Threat,
        control: &mut Control,
    ) -> Option<Controls> {
        if !threat.is_pressing
            || around.now.car.velocity.x < FAST
            || approach(around.now.car, threat) < LEAST_APPROACH
        {
            return None;
        }
        self.tried = self.tried.checked_sub(1).unwrap_or(TACTICS.len() - 1);
        let room = room_left(around, threat, self.tried, control);
        let is_quicker = self.tried < self.chosen && room >= ENOUGH_ROOM;
        if self.tried == self.chosen || room > self.room || is_quicker {
            (self.chosen, self.room) = (self.tried, room);
        }
        Some(steer(around.now, threat, self.chosen, control))
    }
}

/// The angle at which a car moves towards the wall.
fn approach(car: &CarState, threat: Threat) -> f32 {
    threat.side.sign() * wrap_angle(car.pose.heading + car.velocity.to_angle() - threat.parallel)
}

fn steer(now: &Situation, threat: Threat, tactic: usize, control: &mut Control) -> Controls {
    let Tactic { slip, braking } = TACTICS[tactic];
    // To turn on beyond the wall's direction would only swing the tail into it.
    let heading = now.car.pose.heading + UNWINDING * now.car.yaw_rate;
    let has_turned = threat.side.sign() * wrap_angle(heading - threat.parallel) < 0.0;
    let slip = if has_turned { 0.0 } else { slip };
    control.swerve(now, -threat.side.sign() * slip, braking)
}

/// The least room on the way, up to what is enough. A knock or a slide takes from it.
fn room_left(around: &Surroundings, threat: Threat, tactic: usize, control: &Control) -> f32 {
    let (now, track) = (around.now, around.now.track);
    let to_wall = |car: &CarState| {
        let near = track.place(car.distance, 0.0).segment;
        let ways = now.spec.barrier_outline(car.pose).corners().map(|corner| {
            let at = track.locate(corner, near);
            let far =
                if is_behind_pit_wall(track, at) { Track::to_barrier } else { Track::to_wall };
            far(track, at, Side::of(at.offset)) - at.offset.abs()
        });
        ways.into_iter().fold(f32::INFINITY, f32::min)
    };
    let (mut last, mut room) = (*now.car, ENOUGH_ROOM);
    for car in Rollout::from_now(now, control)
        .ticks(now, |then, control| steer(then, threat, tactic, control))
    {
        (last, room) = (car, room.min(to_wall(&car)));
        if approach(&car, threat) < 0.0 {
            break;
        }
    }
    // What is left of the turn, for a point mass.
    let closing = last.velocity.length() * approach(&last, threat).max(0.0).sin();
    let yet = 0.5 * closing * closing / (around.chassis.grip * control.tyres().friction);
    let slide = (last.velocity.to_angle().abs() - HARMLESS_SLIDE).max(0.0);
    room.min(to_wall(&last) - yet)
        - (last.damage - now.car.damage) / POINTS_PER_METRE
        - slide / SLIDE_PER_METRE
}
