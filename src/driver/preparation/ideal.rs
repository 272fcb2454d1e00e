//! The ideal lap, and where a plan loses time against it.

use super::flying_lap;
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Corridor, LineSearch, Plan, VelocityProfile};
use crate::driver::tuning::LineTuning;

const ROUNDS: usize = 30;

/// Lap times in seconds. Each gives up one more freedom than the one before.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program shows it"))]
pub struct Gap {
    /// The quasi-steady-state minimum: all the tyres' grip, an empty tank, the engine always at its
    /// most powerful, and a line that touches the walls and the corner-cutting limit.
    pub ideal: f32,
    /// With the setup's gears, fuel and reserves of grip.
    pub with_setup: f32,
    /// On the planned line.
    pub with_line: f32,
    /// With what the rehearsal took away.
    pub with_margins: f32,
    /// Driven in the full physics; not a number if the car does not get round.
    pub driven: f32,
}

impl Gap {
    pub fn new(briefing: &Briefing, plan: &Plan) -> Gap {
        let (track, envelope, planned) = (&*briefing.track, &plan.envelope, &*plan.route.line);
        let no_margins = LineTuning {
            wall_margin: 0.0,
            edge_margin: 0.0,
            cutting_margin: 0.0,
            ..briefing.tuning.line.clone()
        };
        let mut search = LineSearch::new(track, Corridor::new(track, &envelope.spec, &no_margins));
        // The search is local, so the planned line may be the quicker one.
        let mut quickest = |envelope: &Envelope| {
            let lines = [&search.refine(envelope, ROUNDS), planned];
            let [found, planned] = lines.map(|it| VelocityProfile::new(it, envelope).lap_time(it));
            found.min(planned)
        };
        Gap {
            ideal: quickest(&envelope.ideal()),
            with_setup: quickest(envelope),
            with_line: VelocityProfile::new(planned, envelope).lap_time(planned),
            with_margins: plan.route.lap_time(),
            driven: flying_lap(briefing, plan).unwrap_or(f32::NAN),
        }
    }
}
