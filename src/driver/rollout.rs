//! Trying something before doing it: the car in the full physics, with the real controller. It
//! meets walls, but no other cars.

use std::sync::Arc;

use super::{Control, Situation};
use crate::car::{CarState, Controls};
use crate::physics::{STEP, TICK_STEPS, Vehicle};
use crate::race::{Standing, View};
use crate::track::Track;

/// A tick of the usual length, in seconds.
pub const TICK: f32 = TICK_STEPS as f32 * STEP;
/// The ticks that are worked out within one of the race's. They take about a millisecond.
const TICKS_AT_A_TIME: usize = 55;

#[derive(Clone, Debug)]
pub struct Rollout {
    pub vehicle: Vehicle,
    pub control: Control,
    /// What the instruments show at the start of the next tick.
    pub car: CarState,
    /// The steps of the physics in a tick. The games take ten or eleven.
    pub steps: u32,
    /// What a slipstream leaves of the body's drag.
    pub drag_share: f32,
    /// Since it set off: the time, and the metres along the centre line.
    pub seconds: f32,
    pub driven: f32,
    pub has_touched_wall: bool,
    /// Whether the controller has already felt the car as it is now.
    is_observed: bool,
}

impl Rollout {
    /// A car that has been set down somewhere, with a fresh controller.
    pub fn new(vehicle: Vehicle, track: &Track) -> Rollout {
        Rollout {
            car: vehicle.state(track),
            vehicle,
            control: Control::default(),
            steps: TICK_STEPS,
            drag_share: 1.0,
            seconds: 0.0,
            driven: 0.0,
            has_touched_wall: false,
            is_observed: false,
        }
    }

    /// The car and its controller as they are in this tick of the race.
    pub fn from_now(now: &Situation, control: &Control) -> Rollout {
        let spec = Arc::clone(&now.envelope.spec);
        let vehicle = Vehicle::as_seen(spec, now.track, now.place, now.car, control.steered());
        Rollout {
            car: *now.car,
            control: control.clone(),
            is_observed: true,
            ..Rollout::new(vehicle, now.track)
        }
    }

    /// The length of its ticks, in seconds.
    pub fn dt(&self) -> f32 {
        self.steps as f32 * STEP
    }

    /// What a driver sees, alone on the track.
    pub fn view(&self, standing: Standing) -> View<'static> {
        View { time: self.seconds.into(), dt: self.dt(), car: self.car, standing, others: &[] }
    }

    /// One tick, in which `drive` works the controller. `then` holds the rollout's own car.
    pub fn tick(
        &mut self,
        then: &Situation,
        drive: impl FnOnce(&Situation, &mut Control) -> Controls,
    ) {
        if !std::mem::take(&mut self.is_observed) {
            self.control.observe(then);
        }
        let controls = drive(then, &mut self.control).limited();
        self.control.commit(&controls);
        self.advance(then.track, controls);
    }

    /// The car after each of as many more ticks as the race has time for. All else stays as it is `now`.
    pub fn ticks<'a>(
        &'a mut self,
        now: &'a Situation<'a>,
        mut drive: impl FnMut(&Situation, &mut Control) -> Controls + 'a,
    ) -> impl Iterator<Item = CarState> + 'a {
        (0..TICKS_AT_A_TIME).map(move |_| {
            let view = View { dt: self.dt(), car: self.car, ..*now.view };
            let place = self.vehicle.place();
            self.tick(&Situation { view: &view, car: &view.car, place, ..*now }, &mut drive);
            self.car
        })
    }

    /// One tick under the answer of a whole driver, which has a controller of its own.
    pub fn advance(&mut self, track: &Track, answer: Controls) {
        let controls = self.vehicle.accept(answer);
        for _ in 0..self.steps {
            self.vehicle.step(track, &controls, self.drag_share);
            self.has_touched_wall |= self.vehicle.touches.wall();
        }
        self.seconds += self.dt();
        self.read_instruments(track);
    }

    /// Catches up with a vehicle that has moved, or has been set down elsewhere.
    pub fn read_instruments(&mut self, track: &Track) {
        let car = self.vehicle.state(track);
        self.driven += track.gap(self.car.distance, car.distance);
        self.car = car;
    }
}
