//! Where the harness joins in a seat's race. A player's library has no hooks.

use super::race::Race;
use super::release::Release;
use crate::car::{Car, Controls};
use crate::driver::Driver;
use crate::race::View;
use crate::track::Track;

pub trait Hooks: Send {
    fn on_new_track(&self, track: &Track, car: &Car);

    fn on_planning(&self);

    fn keeps_stock_setup(&self) -> bool;

    fn on_grid(&self, release: &Release);

    /// Gives controls where they are not to come from the driver.
    fn on_tick(&mut self, race: Race, view: &View) -> Option<Controls>;

    /// `car` is the place on the grid.
    fn on_answer(&self, car: usize, driver: &Driver, view: &View, controls: &Controls);

    /// # Safety
    /// The race of the last tick must still exist.
    unsafe fn on_shutdown(&self);
}
