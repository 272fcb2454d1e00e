//! A scene for tests: a flat ring of asphalt with a route along its middle, and a car as it comes.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::envelope::Envelope;
use super::plan::{Corridor, Line, Route, VelocityProfile};
use super::rollout::Rollout;
use super::{Briefing, Reference, Situation};
use crate::geometry::Pose;
use crate::physics::{self, Vehicle};
use crate::race::{Standing, View};
use crate::track::{Grid, Layout, Segment, Strip, Style, Surface, Track, Verge};

/// A radius, in metres, at which the ring is as good as straight.
pub const STRAIGHT: f32 = 3000.0;
/// In metres, between the barriers.
pub const WIDTH: f32 = 30.0;

pub struct SkidPad {
    pub briefing: Briefing,
    pub envelope: Envelope,
    pub route: Route,
}

impl SkidPad {
    /// A turn to the left, in one of TORCS's cars.
    pub fn new(radius: f32, car: &str) -> SkidPad {
        SkidPad::of(crate::fixtures::briefing(&ring(radius, 1.0), crate::fixtures::car(car), 3))
    }

    pub fn of(briefing: Briefing) -> SkidPad {
        let spec = physics::spec(&briefing.car, briefing.conditions).unwrap().with_ideal_tyres();
        let envelope = Envelope::new(Arc::new(spec), briefing.tuning.control.most_slip);
        let corridor = Corridor::new(&briefing.track, &envelope.spec, &briefing.tuning.line);
        let middle = vec![0.0; corridor.gates.len()];
        let line = Line::new(&briefing.track, &envelope.spec, &corridor, &middle);
        let route = Route { profile: VelocityProfile::new(&line, &envelope), line: line.into() };
        SkidPad { briefing, envelope, route }
    }

    /// The speed at which the turn takes all the grip, by the envelope.
    pub fn limit(&self) -> f32 {
        self.route.profile.speed_limit[0]
    }

    /// A car on the route.
    pub fn car_at(&self, speed: f32) -> Rollout {
        let track = &self.briefing.track;
        let place = track.place(0.0, 0.0);
        let mut vehicle = Vehicle::new(Arc::clone(&self.envelope.spec), track, place, 0.0);
        vehicle.put(track, place, 0.0, speed);
        Rollout::new(vehicle, track)
    }

    pub fn situation<'a>(&'a self, view: &'a View<'a>) -> Situation<'a> {
        Situation::new(view, &self.briefing, &self.envelope, &self.route)
    }

    /// One tick along the route, with a speed and an acceleration in place of the route's own.
    pub fn tick(&self, car: &mut Rollout, speed: f32, acceleration: f32) {
        let view = car.view(Standing::default());
        let reference = Reference { speed, acceleration, ..self.route.reference(&view.car) };
        car.tick(&self.situation(&view), |now, control| control.follow(now, &reference));
    }

    /// Holds a speed for some more seconds.
    pub fn hold(&self, car: &mut Rollout, speed: f32, seconds: f32) {
        let end = car.seconds + seconds;
        while car.seconds < end {
            self.tick(car, speed, 0.0);
        }
    }
}

pub fn ring(radius: f32, friction: f32) -> Arc<Track> {
    const SEGMENTS: usize = 72;
    let (length, curvature) = (TAU * radius / SEGMENTS as f32, radius.recip());
    let segment = |index: usize| {
        let start = Pose::default().advanced(index as f32 * length, curvature);
        let flat = [0.0; 2];
        Segment {
            start: start.position,
            heading: start.heading,
            length,
            curvature,
            road: Strip {
                surface: 0,
                width: [WIDTH; 2],
                height: flat,
                slope: flat,
                style: Style::Flat,
            },
            verges: [(); 2].map(|()| Verge { strips: Vec::new(), barrier: 0 }),
        }
    };
    let asphalt = Surface {
        name: "asphalt".to_owned(),
        friction,
        rolling_resistance: 0.001,
        roughness: 0.0,
        wavenumber: 0.0,
        rebound: 0.5,
        damage: 10.0,
    };
    let layout = Layout {
        name: "skid pad".to_owned(),
        author: String::new(),
        surfaces: vec![asphalt],
        segments: (0..SEGMENTS).map(segment).collect(),
        pits: None,
        grid: Grid::default(),
        names: Vec::new(),
    };
    Arc::new(Track::try_from(layout).unwrap())
}
