//! Where to drive and how fast, worked out before the race.

mod banded;
mod corrections;
mod corridor;
mod line;
mod optimise;
mod profile;
mod route;
mod sensitivity;
mod side_lines;
mod smoothing;

use std::sync::Arc;

pub use banded::Quadratic;
pub use corrections::{Correction, Feedforward};
pub use corridor::{Corridor, Gate};
pub use line::{Line, Mark, Station};
pub use optimise::{LineSearch, quickest_offsets};
pub use profile::VelocityProfile;
pub use route::Route;
pub use side_lines::{SideLine, SideLines};
pub use smoothing::blur;

use super::envelope::Envelope;
use crate::car::Setup;

/// The car as it is set up, and the rehearsed way to drive it. It never changes: what the race
/// teaches goes into an [`Estimate`](super::estimate::Estimate).
#[derive(Clone, Debug)]
pub struct Plan {
    pub setup: Setup,
    pub envelope: Envelope,
    pub corridor: Corridor,
    pub route: Route,
    /// The speeds for a race among others, where `route` puts up with hard landings.
    pub gentle_speeds: Option<VelocityProfile>,
    pub side_lines: Arc<SideLines>,
    /// Litres, at racing speed.
    pub fuel_per_lap: f32,
}

impl Plan {
    /// The same with its gentle speeds on the route, if it has any.
    pub fn in_company(&self) -> Option<Plan> {
        let line = Arc::clone(&self.route.line);
        let mut profile = self.gentle_speeds.clone()?;
        // The line and the driver's effort may have changed since they were found.
        profile.plan(&line, &self.envelope);
        Some(Plan { route: Route { line, profile }, gentle_speeds: None, ..self.clone() })
    }
}
