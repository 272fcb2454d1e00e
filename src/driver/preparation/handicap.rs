//! An easier opponent: one that corners with more in hand, brakes earlier and accelerates gently.

use crate::driver::envelope::Envelope;
use crate::driver::plan::Route;

/// It never uses less of the car than this.
const LEAST_SHARE: f32 = 0.25;
/// At its limit a driver laps about this share slower than its plan. One that holds back does not.
const TRACKING: f32 = 0.02;
const BISECTIONS: usize = 9;

/// Holds back by as much as makes a lap longer by a share, whatever the car and the track.
pub fn hold_back(envelope: &mut Envelope, route: &mut Route, handicap: f32) {
    let (effort, wanted) = (envelope.effort, (1.0 + TRACKING + handicap) * route.lap_time());
    let (mut low, mut high) = (LEAST_SHARE, 1.0);
    for _ in 0..BISECTIONS {
        let share = low.midpoint(high);
        (envelope.effort, envelope.power, envelope.braking) = (effort * share, share, share.sqrt());
        route.profile.plan(&route.line, envelope);
        (low, high) = if route.lap_time() > wanted { (share, high) } else { (low, share) };
    }
}
