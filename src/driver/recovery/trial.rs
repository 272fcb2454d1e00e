//! Trying something before doing it: the car as it is now, in the full physics, with the real controller.

use std::sync::Arc;

use crate::car::{CarState, Controls};
use crate::driver::{Control, Situation};
use crate::physics::{STEP, TICK_STEPS, Vehicle};
use crate::race::View;

/// The ticks that are worked out at a time, which take about a millisecond.
const TICKS: usize = 55;
/// In seconds.
pub const TICK: f32 = TICK_STEPS as f32 * STEP;

/// A car in the mind. It meets walls, but no other cars.
#[derive(Clone, Debug)]
pub struct Trial {
    vehicle: Vehicle,
    control: Control,
    car: CarState,
    pub seconds: f32,
}

impl Trial {
    pub fn new(now: &Situation, control: &Control) -> Trial {
        let spec = Arc::clone(&now.envelope.spec);
        let vehicle = Vehicle::as_seen(spec, now.track, now.place, now.car, control.steered());
        Trial { vehicle, control: control.clone(), car: *now.car, seconds: 0.0 }
    }

    /// The car after each of some more ticks.
    pub fn ticks<'a>(
        &'a mut self,
        now: &'a Situation<'a>,
        mut drive: impl FnMut(&Situation, &mut Control) -> Controls + 'a,
    ) -> impl Iterator<Item = CarState> + 'a {
        let Trial { vehicle, control, car, seconds } = self;
        (0..TICKS).map(move |_| {
            let view = View { dt: TICK, car: *car, ..*now.view };
            let then = Situation { view: &view, car: &view.car, place: vehicle.place(), ..*now };
            if *seconds > 0.0 {
                control.observe(&then);
            }
            let controls = drive(&then, control).limited();
            control.commit(&controls);
            (0..TICK_STEPS).for_each(|_| vehicle.step(now.track, &controls, 1.0));
            (*car, *seconds) = (vehicle.state(now.track), *seconds + TICK);
            *car
        })
    }
}
