//! The setup sheet that every part of the garage writes on.

use std::sync::Arc;

use crate::car::{Setting, Setup};
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::physics;

/// A setup in the making. What the user has set stays as it is.
#[derive(Clone)]
pub struct Garage<'a> {
    pub briefing: &'a Briefing,
    pub setup: Setup,
}

impl Garage<'_> {
    /// The limits of the car as it is set up so far.
    pub fn envelope(&self) -> Result<Envelope, String> {
        let spec =
            physics::spec(&self.briefing.car.with_setup(&self.setup), self.briefing.conditions)?;
        Ok(Envelope::new(Arc::new(spec), self.briefing.tuning.control.most_slip))
    }

    /// Sets a figure as near to a value as the car allows, unless the user has set it.
    pub(super) fn set(&mut self, setting: Setting, value: f32) {
        if self.briefing.tuning.setup.get(setting).is_none() {
            self.setup.set(&self.briefing.car, setting, value);
        }
    }

    pub(super) fn get(&self, setting: Setting) -> Option<f32> {
        self.setup.get(setting).or_else(|| self.briefing.car.value_of(setting))
    }

    /// Sets a figure to a share of the way through its range.
    pub(super) fn set_share(&mut self, setting: Setting, share: f32) {
        if let Some(range) = self.briefing.car.range_of(setting) {
            self.set(setting, range.start() + share * (range.end() - range.start()));
        }
    }
}
