//! Cars that follow a script and not the physics, so that a scene can be set exactly.

use std::sync::Arc;

use glam::Vec2;

use crate::car::Controls;
use crate::driver::{Briefing, Driver};
use crate::geometry::{Pose, Rectangle, stretch};
use crate::race::{OtherCar, View};
use crate::sim::{Pilot, Race};
use crate::track::Track;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ghost {
    pub distance: f32,
    pub offset: f32,
    /// Down the road, and to the left.
    pub velocity: Vec2,
    /// From the road's direction.
    pub heading: f32,
    /// Down the road. Braking ends at rest.
    pub acceleration: f32,
    /// By how many laps it leads our car, besides its place on this one.
    pub laps_ahead: f32,
    pub is_team_mate: bool,
}

impl Ghost {
    /// As a driver sees it who is in a car of the same size.
    pub fn seen(&self, id: usize, track: &Track, size: Vec2, from: &View) -> OtherCar {
        let place = track.place(self.distance, self.offset);
        let road = track.pose(place);
        let lead = track.gap(from.car.distance, self.distance) + self.laps_ahead * track.length();
        OtherCar {
            id,
            pose: Pose { heading: road.heading + self.heading, ..road },
            velocity: road.forward().rotate(self.velocity),
            yaw_rate: self.velocity.x * track.segment(place).curvature,
            size,
            distance: track.distance(place),
            offset: self.offset,
            raced: from.standing.raced + lead,
            is_team_mate: self.is_team_mate,
            is_in_pit: false,
        }
    }

    fn advance(&mut self, track: &Track, dt: f32) {
        let curvature = track.segment(track.place(self.distance, 0.0)).curvature;
        self.distance += self.velocity.x * dt / stretch(curvature, self.offset);
        self.offset += self.velocity.y * dt;
        if self.acceleration != 0.0 {
            self.velocity.x = (self.velocity.x + self.acceleration * dt).max(0.0);
        }
    }
}

/// Our driver, alone on the track but for ghosts.
#[derive(Clone)]
pub struct Haunted {
    pub driver: Driver,
    pub ghosts: Vec<Ghost>,
    /// The least gap between our body and a ghost's so far; negative once they have overlapped.
    pub least_gap: f32,
    track: Arc<Track>,
    seen: Vec<OtherCar>,
}

impl Haunted {
    /// On the grid, with no ghosts yet.
    pub fn race(briefing: &Briefing, driver: &Driver) -> Race<Haunted> {
        let pilot = Haunted {
            driver: driver.clone(),
            ghosts: Vec::new(),
            least_gap: f32::INFINITY,
            track: Arc::clone(&briefing.track),
            seen: Vec::new(),
        };
        let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
        race.enter(pilot, driver.spec());
        race
    }
}

impl Pilot for Haunted {
    fn drive(&mut self, view: &View) -> Controls {
        let spec = self.driver.spec();
        self.seen.clear();
        for (index, ghost) in self.ghosts.iter_mut().enumerate() {
            ghost.advance(&self.track, view.dt);
            let seen = ghost.seen(index + 1, &self.track, spec.size, view);
            let gap = spec.body(view.car.pose).gap_to(&Rectangle::new(seen.pose, seen.size));
            self.least_gap = self.least_gap.min(gap);
            self.seen.push(seen);
        }
        self.driver.drive(&View { others: &self.seen, ..*view })
    }
}
