//! Shows an offline race to its footage.

use super::{Entrant, Outcome, Pilot, Race};
use crate::geometry::Pose;
use crate::race::View;
use crate::telemetry::footage::{Footage, Intent, Sighting, Status};

/// The longest time between two ticks.
const TICK_S: f64 = 0.0225;

impl<P: Pilot> Race<P> {
    /// To be called after each tick.
    pub fn film(&self, footage: &mut Footage) {
        let (time, mut cars) = (self.time(), Vec::with_capacity(self.entrants.len()));
        for (id, entrant) in self.entrants.iter().enumerate() {
            let Entrant { pilot, vehicle, timing, controls, pits, .. } = entrant;
            let standing = timing.standing(&self.track, &self.event);
            if let Some(driver) = pilot.driver() {
                let car = vehicle.state(&self.track);
                let view = View { time, dt: 0.0, car, standing, others: &[] };
                footage.note(id, Intent::of(driver, &view, controls));
            }
            let is_fresh = |touch: Option<f64>| touch.is_some_and(|then| time - then < TICK_S);
            cars.push(Sighting {
                pose: Pose {
                    position: vehicle.spec().body(vehicle.pose()).centre,
                    ..vehicle.pose()
                },
                velocity: vehicle.velocity(),
                size: vehicle.spec().size,
                raced: standing.raced,
                damage: vehicle.damage,
                status: match timing.outcome {
                    None if pits.is_being_served() => Status::InPit,
                    None => Status::Racing,
                    Some(Outcome::Finished) => Status::Finished,
                    Some(_) => Status::Retired,
                },
                touches_wall: is_fresh(timing.last_wall_touch),
                touches_car: is_fresh(timing.last_car_touch),
            });
        }
        footage.observe(time, &cars);
    }
}
