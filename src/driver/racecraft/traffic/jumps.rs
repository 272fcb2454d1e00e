//! Jumps among other cars. In the air a car can neither brake nor steer, and over a row of bumps it
//! is in the air for most of the time. So there ours keeps its distance and its lane, or else keeps
//! its wheels on the ground.

use super::horizon::Ego;
use super::path::Path;
use crate::car::GRAVITY;
use crate::driver::envelope::Envelope;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::world::World;
use crate::geometry::ramp;

/// Between these multiples of the speed at which it takes off, a crest becomes a jump.
const JUMPING: [f32; 2] = [1.25, 1.7];
/// Over a jump it keeps this far behind any car, in whatever lane, and opens that gap within this time.
const HEADWAY_S: f32 = 1.0;
const OPENING_S: f32 = 1.5;
/// Over these slopes a path comes to change lane.
const CHANGING_LANE: [f32; 2] = [0.015, 0.05];
/// It looks this far ahead for jumps, and slows for them with this share of its braking.
const PREVIEW_S: f32 = 2.5;
const BRAKING_SHARE: f32 = 0.5;

/// The least limit for the jumps ahead, if there are any.
pub fn limit(ego: &Ego, world: &World, path: Option<&Path>) -> Option<SpeedLimit> {
    let preview = PREVIEW_S * ego.speed;
    let next = world.ahead().first().filter(|it| it.gap < preview);
    if next.is_none() && path.is_none() {
        return None;
    }
    let (route, frenet) = (ego.way.route, ego.way.frenet);
    let (held, driven) =
        (held_by_downforce(ego.now.envelope, ego.speed), path.map_or(0.0, |path| ego.driven(path)));
    let mut least: Option<SpeedLimit> = None;
    let (mut index, mut metres) = (ego.mark.index, 0.0);
    while metres < preview {
        let take_off = take_off_speed(frenet.crest(index) - held);
        let usual = route.profile.expected[index];
        let size = ramp(usual / take_off, JUMPING);
        if size > 0.0 {
            let slope = path.map_or(0.0, |path| path.at(driven + metres).slope.abs());
            let mut allowed = usual * (1.0 - size * ramp(slope, CHANGING_LANE));
            if let Some(next) = next {
                let wanted_gap = size * (HEADWAY_S * ego.speed + next.car.size.x);
                allowed = allowed.min(next.velocity.x + (next.gap - wanted_gap) / OPENING_S);
            }
            if allowed < usual {
                let braking = BRAKING_SHARE * ego.braking;
                let limit =
                    SpeedLimit::braking_for(Limit::Hazard, metres, allowed.max(take_off), braking);
                least = Some(least.map_or(limit, |least| least.least(limit)));
            }
        }
        metres += route.line.stations[index].length;
        index = route.line.next(index);
    }
    least
}

/// From 0 for level ground to 1 for a crest that is a jump at a speed.
pub fn size(crest: f32, speed: f32) -> f32 {
    ramp(speed / take_off_speed(crest), JUMPING)
}

/// The highest speed at which a crest is no jump, for a car that comes at about `speed`.
pub fn speed_below_a_jump(envelope: &Envelope, crest: f32, speed: f32) -> f32 {
    JUMPING[0] * take_off_speed(crest - held_by_downforce(envelope, speed))
}

fn take_off_speed(crest: f32) -> f32 {
    (GRAVITY / crest.max(f32::EPSILON)).sqrt()
}

/// The crest that the downforce alone would follow.
fn held_by_downforce(envelope: &Envelope, speed: f32) -> f32 {
    let speed = speed.max(1.0);
    let pressed_down: f32 = envelope.axle_loads(speed, 0.0).iter().sum();
    (pressed_down / envelope.mass - GRAVITY) / (speed * speed)
}
