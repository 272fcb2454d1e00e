//! The lap that a plan is good for.

use super::snapshot::{Disturbance, Snapshot, calmest_station};
use crate::driver::Briefing;
use crate::driver::plan::Plan;

/// A lap that takes this many times the profile's has failed.
const MOST_OF_PROFILE: f32 = 1.5;

/// In seconds, by one more rehearsal; none if the car does not get round. The velocity profile alone
/// leaves out the gear changes and the controller's lag.
pub fn flying_lap(briefing: &Briefing, Plan { envelope, route, .. }: &Plan) -> Option<f32> {
    let (track, start) = (&*briefing.track, calmest_station(envelope, route));
    let patience = MOST_OF_PROFILE * route.lap_time();
    let mut now = Snapshot::new(track, &envelope.spec, route, start, Disturbance::NONE);
    while now.rollout.driven < track.length() {
        if now.rollout.seconds > patience {
            return None;
        }
        now.tick(briefing, envelope, route);
    }
    Some(now.rollout.seconds * track.length() / now.rollout.driven)
}
