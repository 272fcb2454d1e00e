//! The unstuck driver as a passenger, who says what it would do whenever it is asked.

use crate::car::{Controls, Spec};
use crate::driver::Driver;
use crate::race::View;

/// After this many seconds without a question, what it remembers of the drive misleads it.
const LONGEST_PAUSE: f64 = 0.21;

#[derive(Clone, Debug)]
pub struct Expert {
    driver: Driver,
    /// When it was last asked, and its answer.
    last: Option<(f64, Controls)>,
}

impl Expert {
    pub fn new(driver: Driver) -> Expert {
        Expert { driver, last: None }
    }

    /// The car has been moved.
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// For taking the wheel itself.
    pub fn driver(&self) -> Driver {
        let mut driver = self.driver.clone();
        driver.reset();
        driver
    }

    /// The same moment gets the same answer.
    pub fn ask(&mut self, mut view: View) -> Controls {
        match self.last {
            Some((time, answer)) if time == view.time => return answer,
            Some((time, _)) if view.time - time < LONGEST_PAUSE => {
                view.dt = (view.time - time) as f32;
            }
            _ => self.driver.reset(),
        }
        let mut answer = with_one_pedal(&self.driver.spec(), self.driver.drive(&view));
        // Revving behind an open clutch would drive a learner's car that has none.
        if answer.clutch >= 1.0 && view.time >= 0.0 {
            answer.throttle = 0.0;
        }
        self.last = Some((view.time, answer));
        answer
    }
}

/// In place of each wheel's own brake, the pedal that brakes neither axle harder.
fn with_one_pedal(spec: &Spec, controls: Controls) -> Controls {
    let Some(shares) = controls.wheel_brakes else { return controls };
    let pedal = |index: usize| {
        shares[index] * spec.wheels[index].own_brake_torque / spec.wheels[index].brake_torque
    };
    let brake = 0.5 * (pedal(0) + pedal(1)).min(pedal(2) + pedal(3));
    Controls { brake, wheel_brakes: None, ..controls }.limited()
}
