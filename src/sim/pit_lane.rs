//! The game's pit rules for one car: service in its box, and the penalties of the pro level.

use crate::race::stands_in_box;
use std::collections::VecDeque;

use crate::physics::Vehicle;
use crate::race::{Penalty, Rules, Service};
use crate::track::{Pits, Track};

const LAPS_TO_SERVE_A_PENALTY: u32 = 5;

/// One car's dealings with the pits.
#[derive(Clone, Debug, Default)]
pub struct PitRecord {
    /// Its box, as an index into [`Pits::boxes`]. Team-mates may share one.
    pub own_box: Option<usize>,
    /// What was done at each stop.
    pub stops: Vec<Service>,
    /// How many penalties it has been given, served or not.
    pub penalties: u32,
    /// Oldest first, each with the last lap on which it may be served.
    unserved: VecDeque<(Penalty, u32)>,
    served_until: Option<f64>,
    zone: Zone,
    visit: Visit,
}

/// Where a car's centre is, as the rules see it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Zone {
    #[default]
    Road,
    /// Off the road on the side of the pits: before the speed limit, within it, and after it.
    Before,
    Lane,
    After,
}

/// What has happened on this way through the lane.
#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// The penalty that it came in with.
    due: Option<Penalty>,
    last_stop: Option<Service>,
    has_sped: bool,
    has_trespassed: bool,
}

impl PitRecord {
    pub fn new(own_box: Option<usize>) -> PitRecord {
        PitRecord { own_box, ..PitRecord::default() }
    }

    pub fn is_being_served(&self) -> bool {
        self.served_until.is_some()
    }

    /// The oldest penalty that it has yet to serve.
    pub fn penalty(&self) -> Option<Penalty> {
        self.unserved.front().map(|&(penalty, _)| penalty)
    }

    pub fn penalise(&mut self, penalty: Penalty, lap: u32) {
        self.penalties += 1;
        self.unserved.push_back((penalty, lap + LAPS_TO_SERVE_A_PENALTY));
    }

    pub(super) fn has_ignored_a_penalty(&self, lap: u32) -> bool {
        self.unserved.front().is_some_and(|&(_, last_lap)| lap > last_lap)
    }

    pub(super) fn stands_in_box(&self, vehicle: &Vehicle, track: &Track) -> bool {
        let (size, velocity) = (vehicle.spec().size, vehicle.state(track).velocity);
        self.own_box.is_some_and(|own| stands_in_box(track, own, size, vehicle.place(), velocity))
    }

    /// Does the work at once, and holds the car for as long as it takes.
    pub(super) fn serve(
        &mut self,
        service: Service,
        vehicle: &mut Vehicle,
        rules: &Rules,
        time: f64,
    ) {
        if !service.stop_and_go {
            vehicle.fuel = (vehicle.fuel + service.fuel.max(0.0)).min(vehicle.spec().tank);
            vehicle.repair(service.repair);
            vehicle.service(service.new_tyres, service.compound);
        }
        self.served_until = Some(time + f64::from(rules.crew.seconds(&service)));
        self.visit.last_stop = Some(service);
        self.stops.push(service);
    }

    pub(super) fn release_if_done(&mut self, time: f64) {
        self.served_until = self.served_until.filter(|&until| time <= until);
    }

    /// Gives and clears penalties.
    pub(super) fn judge(&mut self, vehicle: &Vehicle, track: &Track, lap: u32) {
        let Some(pits) = track.pits() else { return };
        let zone = zone(vehicle, track, pits);
        match (std::mem::replace(&mut self.zone, zone), zone) {
            (Zone::Before, Zone::Lane) => self.visit.due = self.penalty(),
            (Zone::Lane, Zone::After) => self.end_visit(),
            (Zone::Lane, Zone::Road) | (Zone::Road, Zone::Lane) if !self.visit.has_trespassed => {
                self.penalise(Penalty::StopAndGo, lap);
                self.visit = Visit { has_trespassed: true, ..Visit::default() };
            }
            _ => {}
        }
        let is_speeding = zone == Zone::Lane && vehicle.state(track).velocity.x > pits.speed_limit;
        if is_speeding && !self.visit.has_sped && !self.visit.has_trespassed {
            self.penalise(Penalty::DriveThrough, lap);
            self.visit.has_sped = true;
        }
    }

    fn end_visit(&mut self) {
        let Visit { due, last_stop, .. } = std::mem::take(&mut self.visit);
        let is_served = match due {
            Some(Penalty::DriveThrough) => last_stop.is_none(),
            Some(Penalty::StopAndGo) => last_stop.is_some_and(|stop| stop.stop_and_go),
            None => false,
        };
        if is_served {
            self.unserved.pop_front();
        }
    }
}

fn zone(vehicle: &Vehicle, track: &Track, pits: &Pits) -> Zone {
    let place = vehicle.place();
    let distance = track.distance(place);
    if pits.side.sign() * place.offset <= track.segment(place).half_width() {
        Zone::Road
    } else if track.ahead(pits.start, distance) <= track.ahead(pits.start, pits.end) {
        Zone::Lane
    } else if track.ahead(distance, pits.start) < track.ahead(pits.end, distance) {
        Zone::Before
    } else {
        Zone::After
    }
}
