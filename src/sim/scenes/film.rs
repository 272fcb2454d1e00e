//! What happened to our car in a scene, for tests and pictures.

use glam::Vec2;

use crate::driver::{Driver, Mode};
use crate::geometry::{Edge, Pose, Rectangle};
use crate::race::View;

/// The car's outline and rays are kept whenever it changes gear or mode, and this often in metres.
const STILL_EVERY: f32 = 12.0;

#[derive(Clone, Debug, Default)]
pub struct Film {
    /// The centre of gravity and the speed, in each tick.
    pub trail: Vec<(Vec2, f32)>,
    /// Each of the driver's modes in turn, with the time at which it began.
    pub modes: Vec<(f64, Mode)>,
    /// Each escape plan, as the rear axle's way.
    pub plans: Vec<Vec<Pose>>,
    pub stills: Vec<(Rectangle, [Edge; 4])>,
    /// How often it changed between forward gears and reverse.
    pub reversals: u32,
    was_in_reverse: bool,
}

impl Film {
    /// Takes one tick, after the driver has answered it.
    pub fn take(&mut self, driver: &Driver, view: &View) {
        let (pose, mode) = (view.car.pose, driver.mode());
        self.trail.push((pose.position, view.car.velocity.length()));
        let is_in_reverse = view.car.gear < 0;
        let has_shifted =
            is_in_reverse != std::mem::replace(&mut self.was_in_reverse, is_in_reverse);
        self.reversals += u32::from(has_shifted);
        if self.modes.last().is_none_or(|&(_, last)| last != mode) {
            self.modes.push((view.time, mode));
            self.plans.extend(Some(driver.escape_plan()).filter(|plan| !plan.is_empty()));
        }
        let body = driver.spec().body(pose);
        let moved =
            self.stills.last().map_or(f32::INFINITY, |(last, _)| last.centre.distance(body.centre));
        if moved > STILL_EVERY || (has_shifted && moved > 0.5) {
            self.stills.push((body, driver.ranges(view).map(|reading| reading.ray)));
        }
    }

    /// Drops what came before the cars were set down.
    pub fn cut(&mut self) {
        *self = Film { was_in_reverse: self.was_in_reverse, ..Film::default() };
    }

    #[cfg(test)]
    pub fn used(&self, mode: &str) -> bool {
        self.modes.iter().any(|&(_, each)| each.name() == mode)
    }
}
