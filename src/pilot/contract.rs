use super::{Controls, Service, View};
use crate::driver::Driver;

/// Keeps our driver out of the public interface.
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "only a recording or a replay looks inside")
)]
pub struct AtTheWheel<'a>(pub(crate) &'a Driver);

/// A driver of your own.
pub trait Pilot {
    /// Answers one tick. As in the games, ticks come every 20 or 22 ms, from a second or two before
    /// the start. None come during a pit stop.
    fn drive(&mut self, view: &View) -> Controls;

    /// Says what the crew is to do, once the car stands in its box and [`Controls::wants_pit`].
    /// By default it fills the tank and repairs everything.
    fn pit_service(&mut self, view: &View) -> Service {
        Service { fuel: view.tank() - view.fuel(), repair: view.damage(), ..Service::default() }
    }

    /// Our driver, if that gave the last answer: telemetry records its reasons.
    #[doc(hidden)]
    fn unstuck_at_the_wheel(&self) -> Option<AtTheWheel<'_>> {
        None
    }
}
