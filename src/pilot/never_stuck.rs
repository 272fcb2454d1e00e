use super::contract::AtTheWheel;
use super::{Briefing, Controls, Pilot, Service, View};
use crate::driver::{Driver, SafetyDriver};

/// Your pilot, with unstuck in the seat beside it.
///
/// Unstuck takes the wheel when the car spins, stalls, is blocked, faces the wrong way or is about to
/// hit a wall, and hands it back on the road 30 m later. It also drives the whole way through the
/// pits, if your pilot [wants to stop](Controls::wants_pit) within the last 150 m before that way
/// begins, or has a penalty to serve. It calls no stop of its own, and does not steer round traffic
/// for you.
///
/// Your pilot is asked in every tick, also while its answer is not used.
#[derive(Clone, Debug)]
pub struct NeverStuck<P> {
    pilot: P,
    safety_driver: SafetyDriver,
}

impl<P: Pilot> NeverStuck<P> {
    /// Unstuck plans the race for this, unless it has already done so for a [`Briefing::racing_line`].
    pub fn new(briefing: &Briefing, pilot: P) -> NeverStuck<P> {
        NeverStuck { pilot, safety_driver: SafetyDriver::new(Driver::clone(briefing.driver())) }
    }
}

impl<P: Pilot> Pilot for NeverStuck<P> {
    fn drive(&mut self, view: &View) -> Controls {
        let wanted = self.pilot.drive(view).inner();
        Controls::wrap(self.safety_driver.drive(view.inner(), wanted))
    }

    fn pit_service(&mut self, view: &View) -> Service {
        if self.safety_driver.begin_service(view.inner()).stop_and_go {
            return Service { stop_and_go: true, ..Service::default() };
        }
        self.pilot.pit_service(view)
    }

    fn unstuck_at_the_wheel(&self) -> Option<AtTheWheel<'_>> {
        self.safety_driver.at_the_wheel().map(AtTheWheel)
    }
}
