//! An easier opponent: one that corners with more in hand, brakes earlier and accelerates gently.

use super::flying_lap;
use crate::driver::Briefing;
use crate::driver::plan::Plan;

/// It never uses less of the car than this.
const LEAST_SHARE: f32 = 0.25;
const BISECTIONS: usize = 10;

/// Holds back by as much as makes a lap longer by a share, whatever the car and the track.
pub fn hold_back(briefing: &Briefing, plan: &mut Plan, handicap: f32) {
    let driven = |plan: &Plan| flying_lap(briefing, plan).unwrap_or_else(|| plan.route.lap_time());
    let (effort, wanted) = (plan.envelope.effort, (1.0 + handicap) * driven(plan));
    plan.route.profile.drop_feedforward();
    aim_for(plan, effort, wanted);
    // A lap is driven a little slower or quicker than it is planned.
    let corrected = wanted * plan.route.lap_time() / driven(plan);
    aim_for(plan, effort, corrected);
}

fn aim_for(Plan { envelope, route, .. }: &mut Plan, effort: f32, lap_time: f32) {
    let (mut low, mut high) = (LEAST_SHARE, 1.0);
    for _ in 0..BISECTIONS {
        let share = low.midpoint(high);
        (envelope.effort, envelope.power, envelope.braking) = (effort * share, share, share.sqrt());
        route.profile.plan(&route.line, envelope);
        (low, high) = if route.lap_time() > lap_time { (share, high) } else { (low, share) };
    }
}
