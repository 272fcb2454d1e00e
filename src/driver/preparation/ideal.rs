//! The ideal lap.

use crate::driver::Briefing;
use crate::driver::plan::{Corridor, LineSearch, Plan, VelocityProfile};
use crate::driver::tuning::LineTuning;

/// The quasi-steady-state lap with no margins and an ideal gearbox.
pub fn ideal_lap(briefing: &Briefing, plan: &Plan) -> f32 {
    let tuning = LineTuning {
        wall_margin: 0.0,
        edge_margin: 0.0,
        cutting_margin: 0.0,
        ..briefing.tuning.line.clone()
    };
    let mut envelope = plan.envelope.clone().with_ideal_gears();
    envelope.effort = 1.0;
    envelope.carry(0.0, 0.0);
    let corridor = Corridor::new(&briefing.track, &envelope.spec, &tuning);
    let line = LineSearch::new(&briefing.track, corridor).refine(&envelope, 30);
    VelocityProfile::new(&line, &envelope).lap_time(&line)
}
