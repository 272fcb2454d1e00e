//! Trying something before doing it: the car as it is now, in the full physics, with the real controller.

use std::sync::Arc;

use crate::car::{CarState, Controls};
use crate::driver::{Control, Situation};
use crate::physics::{STEP, TICK_STEPS, Vehicle};
use crate::race::View;

/// A trial is at most so many ticks, which take about a millisecond to work out.
const TICKS: usize = 55;

/// The car after each tick. It meets walls, but no other cars.
pub fn trial<'a>(
    now: &'a Situation<'a>,
    control: &Control,
    mut drive: impl FnMut(&Situation, &mut Control) -> Controls + 'a,
) -> impl Iterator<Item = CarState> + 'a {
    let (spec, track, mut control) = (Arc::clone(&now.envelope.spec), now.track, control.clone());
    let mut vehicle = Vehicle::as_seen(spec, track, now.place, now.car, control.steered());
    let mut car = *now.car;
    (0..TICKS).map(move |tick| {
        let view = View { dt: TICK_STEPS as f32 * STEP, car, ..*now.view };
        let then = Situation { view: &view, car: &view.car, place: vehicle.place(), ..*now };
        if tick > 0 {
            control.observe(&then);
        }
        let controls = drive(&then, &mut control).limited();
        control.commit(&controls);
        (0..TICK_STEPS).for_each(|_| vehicle.step(track, &controls, 1.0));
        car = vehicle.state(track);
        car
    })
}
