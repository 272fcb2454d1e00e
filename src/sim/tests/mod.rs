//! Whole races, and parts of them, with our driver in them.

mod distance;
mod ensembles;
mod formats;
mod jams;
pub mod odds;
mod pacing;
mod pit_stops;
mod solo;
mod speed_dreams;
mod surprises;
mod traffic;

use std::sync::Arc;

use super::{Entrant, Outcome, Pilot, Race};
use crate::car::{Conditions, Controls, Level};
use crate::driver::{Briefing, Driver};
use crate::fixtures;
use crate::physics::Vehicle;
use crate::race::{Service, View};
use crate::track::Track;

/// Our driver, unless a test has taken the controls from it.
#[derive(Clone)]
struct Seat {
    driver: Driver,
    overruled: Option<Controls>,
}

impl Pilot for Seat {
    fn drive(&mut self, view: &View) -> Controls {
        self.overruled.unwrap_or_else(|| self.driver.drive(view))
    }

    fn pit_service(&mut self, view: &View) -> Service {
        self.driver.pit_service(view)
    }
}

/// A race at the pro level, which has the pit rules.
fn briefing(track: &Arc<Track>, laps: u32) -> Briefing {
    let briefing = fixtures::briefing(track, fixtures::car("car1-trb1"), laps);
    Briefing { conditions: Conditions::torcs(Level::Pro), ..briefing }
}

/// Three laps at the usual level, as the tests of other modules plan them too.
fn usual(track: &str) -> Briefing {
    fixtures::briefing(&fixtures::track(track), fixtures::car("car1-trb1"), 3)
}

fn seat(briefing: &Briefing) -> Seat {
    Seat { driver: fixtures::driver(briefing), overruled: None }
}

fn seat_at_pace(briefing: &Briefing, pace: f32) -> Seat {
    let mut briefing = briefing.clone();
    briefing.tuning.driver.pace = pace;
    seat(&briefing)
}

fn parked(seat: &Seat) -> Seat {
    Seat { overruled: Some(Controls::PARKED), ..seat.clone() }
}

fn grid(briefing: &Briefing, seats: impl IntoIterator<Item = Seat>) -> Race<Seat> {
    let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
    for seat in seats {
        let spec = seat.driver.spec();
        race.enter(seat, spec);
    }
    race
}

impl Race<Seat> {
    /// Adds a car at rest, turned by `angle` from the road's direction.
    fn set_down(
        &mut self,
        seat: Seat,
        distance: f32,
        offset: f32,
        angle: f32,
    ) -> &mut Entrant<Seat> {
        let place = self.track.place(distance, offset);
        let vehicle = Vehicle::new(seat.driver.spec(), &self.track, place, angle);
        self.enter_at(seat, vehicle);
        self.entrants.last_mut().unwrap()
    }

    /// Panics if that takes more than some seconds.
    #[track_caller]
    fn run_until(&mut self, seconds: f64, is_done: impl Fn(&Race<Seat>) -> bool) {
        let end = self.time() + seconds;
        while !is_done(self) {
            let place = self.entrants[0].vehicle.place();
            let whereabouts = (self.track.name(), self.track.distance(place), place.offset);
            assert!(
                self.time() < end,
                "not within {seconds} s; the first car is at {whereabouts:?}"
            );
            self.tick();
        }
    }

    /// Races until the first car's race is over, and checks that it took the flag.
    #[track_caller]
    fn finish(&mut self) -> &Entrant<Seat> {
        self.run_until(f64::INFINITY, |race| race.entrants[0].timing.outcome.is_some());
        assert_eq!(
            self.entrants[0].timing.outcome,
            Some(Outcome::Finished),
            "{}",
            self.track.name()
        );
        &self.entrants[0]
    }

    /// How far a car is past a distance: negative before it.
    fn past(&self, car: usize, distance: f32) -> f32 {
        self.track.gap(distance, self.track.distance(self.entrants[car].vehicle.place()))
    }
}
