//! What a host tells a driver of the one whom it matches, and what it hears back.

use std::sync::Arc;

use super::{Briefing, Driver, Tuning};
use crate::car::Car;

impl Driver {
    /// Tells it which of the other cars is the one that its tuning has it match.
    pub fn match_with(&mut self, id: usize) {
        self.state.pacer.iter_mut().for_each(|pacer| pacer.match_with(id));
    }

    /// Tells it, before the start, what car that driver has. If the car is of another class, ours
    /// matches how far that driver is from the best lap in it, which has to be planned first.
    pub fn match_class(&mut self, car: &Car) -> Result<(), String> {
        let own = &self.prepared.briefing;
        if car.text("Car", "category") == own.car.text("Car", "category") {
            return Ok(());
        }
        let briefing = Briefing { car: car.clone(), tuning: Tuning::default(), ..own.clone() };
        let theirs = self.prepared.notebook.groundwork(&briefing)?;
        let ratio = self.prepared.groundwork.best_lap() / theirs.best_lap();
        let prepared = Arc::make_mut(&mut self.prepared);
        for state in [&mut self.state, &mut prepared.on_the_grid] {
            state.pacer.iter_mut().for_each(|pacer| pacer.match_class(ratio));
        }
        prepared._rivals_groundwork = Some(theirs);
        Ok(())
    }

    /// That driver's best lap so far, as a multiple of ours in its class. A host may keep this for
    /// [`Tuning::remembered_pace`].
    pub fn matched_pace(&self) -> Option<f32> {
        Some(self.state.pacer.as_ref()?.matched_lap()? / self.prepared.groundwork.best_lap())
    }

    /// What a user should know if it has been set a longer lap than it can keep to.
    pub fn pace_warning(&self) -> Option<String> {
        let (wanted, slowest) = self.state.pacer.as_ref()?.shortfall()?;
        Some(format!("cannot lap as slowly as {wanted:.0} s here, and takes about {slowest:.0} s"))
    }
}
