//! The lap that a plan is good for.

use super::snapshot::Snapshot;
use crate::driver::Briefing;
use crate::driver::plan::Plan;

/// A lap that takes this many times the profile's has gone wrong, and tells nothing.
const MOST_OF_PROFILE: f32 = 1.2;

/// In seconds, by one more rehearsal. The velocity profile alone leaves out the gear changes and
/// the controller's lag.
pub fn flying_lap(briefing: &Briefing, plan: &Plan) -> f32 {
    let (mut route, profile_lap) = (plan.route.clone(), plan.route.lap_time());
    let mut now = Snapshot::new(briefing, &plan.envelope, &route);
    while now.driven < briefing.track.length() {
        if now.time as f32 > MOST_OF_PROFILE * profile_lap {
            return profile_lap;
        }
        now.tick(briefing, &plan.envelope, &mut route);
    }
    now.time as f32 * briefing.track.length() / now.driven
}
