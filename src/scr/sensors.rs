//! What an SCR client is told of its car.

use std::slice;
use std::sync::Arc;

use glam::Vec2;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::road_edges::RoadEdges;
use super::truth::Truth;
use crate::geometry::{Pose, wrap_angle};
use crate::sim::{Pilot, Race};
use crate::track::Track;

/// The range finders' angles in degrees, unless a client chooses its own. Negative is to the left.
pub const DEFAULT_RAYS: [f32; 19] = [
    -90.0, -80.0, -70.0, -60.0, -50.0, -40.0, -30.0, -20.0, -10.0, 0.0, 10.0, 20.0, 30.0, 40.0,
    50.0, 60.0, 70.0, 80.0, 90.0,
];
/// How far every sensor sees, in metres.
const REACH: f32 = 200.0;
/// What a range finder reads when it has nothing to say.
const BLIND: f32 = -1.0;
/// The focus answers once in this many seconds.
const FOCUS_COOL_DOWN: f64 = 1.0;
/// The standard deviations of the noise, as shares of the reading.
const TRACK_NOISE: f32 = 0.1;
const OPPONENT_NOISE: f32 = 0.02;
const FOCUS_NOISE: f32 = 0.01;
pub(super) const KM_H_PER_M_S: f32 = 3.6;
/// SCR's "rpm" is ten times the engine's speed in rad/s.
pub(super) const RPM_PER_RAD_S: f32 = 10.0;

/// The sensors of the Simulated Car Racing championship (SCR), in its own units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sensors {
    /// How far the car has to turn left to face down the road, in radians.
    pub angle: f32,
    /// In seconds. The first lap is timed from the start, not from the line.
    pub cur_lap_time: f32,
    /// In the game's points.
    pub damage: f32,
    /// In metres along the centre line, from the start line.
    pub dist_from_start: f32,
    /// In metres along the centre line, from where the car started.
    pub dist_raced: f32,
    /// In litres.
    pub fuel: f32,
    /// -1 is reverse and 0 neutral.
    pub gear: f32,
    /// In seconds; 0 before there is one.
    pub last_lap_time: f32,
    /// Metres to the nearest car's centre in each 10°, clockwise from astern, and at most 200.
    pub opponents: [f32; 36],
    /// 1 for the leader.
    pub race_pos: f32,
    /// Ten times the engine's speed in rad/s.
    pub rpm: f32,
    /// Forwards, to the left and up, in km/h.
    pub speed: [f32; 3],
    /// Metres to the edge of the road along each ray, and at most 200; -1 off the road.
    pub track: [f32; 19],
    /// 1 at the road's left edge, and -1 at its right.
    pub track_pos: f32,
    /// Front right, front left, rear right and rear left, in rad/s.
    pub wheel_spin_vel: [f32; 4],
    /// The height of the centre of gravity above the ground, in metres.
    pub z: f32,
    pub(super) focus: [f32; 5],
    /// In the world's frame, and SI.
    pub(super) position: [f32; 2],
    pub(super) attitude: [f32; 3],
    pub(super) velocity: [f32; 2],
}

/// One car's sensors through one race.
#[derive(Clone, Debug)]
pub struct Instruments {
    /// As in [`DEFAULT_RAYS`].
    pub rays: [f32; 19],
    /// Where the focus is asked to look, like a ray.
    pub focus: Option<f32>,
    edges: Arc<RoadEdges>,
    noise: Option<SmallRng>,
    focus_ready_at: f64,
    raced_at_start: f32,
}

impl Sensors {
    /// Each sensor under SCR's name for it, in the order of its messages.
    pub fn named(&self) -> [(&'static str, &[f32]); 26] {
        let one = slice::from_ref;
        [
            ("angle", one(&self.angle)),
            ("curLapTime", one(&self.cur_lap_time)),
            ("damage", one(&self.damage)),
            ("distFromStart", one(&self.dist_from_start)),
            ("distRaced", one(&self.dist_raced)),
            ("fuel", one(&self.fuel)),
            ("gear", one(&self.gear)),
            ("lastLapTime", one(&self.last_lap_time)),
            ("opponents", &self.opponents),
            ("racePos", one(&self.race_pos)),
            ("rpm", one(&self.rpm)),
            ("speedX", one(&self.speed[0])),
            ("speedY", one(&self.speed[1])),
            ("speedZ", one(&self.speed[2])),
            ("track", &self.track),
            ("trackPos", one(&self.track_pos)),
            ("wheelSpinVel", &self.wheel_spin_vel),
            ("z", one(&self.z)),
            ("focus", &self.focus),
            ("x", one(&self.position[0])),
            ("y", one(&self.position[1])),
            ("roll", one(&self.attitude[0])),
            ("pitch", one(&self.attitude[1])),
            ("yaw", one(&self.attitude[2])),
            ("speedGlobalX", one(&self.velocity[0])),
            ("speedGlobalY", one(&self.velocity[1])),
        ]
    }
}

impl Instruments {
    pub fn new(track: &Track) -> Instruments {
        Instruments {
            rays: DEFAULT_RAYS,
            focus: None,
            edges: Arc::new(RoadEdges::new(track)),
            noise: None,
            focus_ready_at: 0.0,
            raced_at_start: 0.0,
        }
    }

    /// Starts to measure from where an entrant is now, with noise if there is a seed for it.
    pub fn zero(&mut self, race: &Race<impl Pilot>, index: usize, noise_seed: Option<u64>) {
        self.zero_at(Truth::of(race, index).raced, noise_seed);
    }

    /// The same, from so many metres past the start line.
    pub fn zero_at(&mut self, raced: f32, noise_seed: Option<u64>) {
        (self.focus, self.focus_ready_at) = (None, 0.0);
        self.noise = noise_seed.map(SmallRng::seed_from_u64);
        self.raced_at_start = raced;
    }

    pub fn read(&mut self, race: &Race<impl Pilot>, index: usize) -> Sensors {
        self.sense(&race.track, &Truth::of(race, index))
    }

    pub fn sense(&mut self, track: &Track, truth: &Truth) -> Sensors {
        let Truth { car, place, time, .. } = *truth;
        let angle = wrap_angle(track.heading(place) - car.pose.heading);
        let track_pos = place.offset / track.segment(place).half_width();
        let range = |it: &mut Instruments, degrees: f32, noise: f32| {
            let clean = it.edges.range(place, -angle - degrees.to_radians(), REACH);
            it.blurred(clean, noise)
        };
        let (mut ranges, mut focus) = ([BLIND; 19], [BLIND; 5]);
        if track_pos.abs() <= 1.0 {
            ranges = self.rays.map(|ray| range(self, ray, TRACK_NOISE));
            if let Some(middle) = self.focus.filter(|_| time > self.focus_ready_at) {
                focus = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|by| range(self, middle + by, FOCUS_NOISE));
                self.focus_ready_at = time + FOCUS_COOL_DOWN;
            }
        }
        let opponents = nearest_by_sector(car.pose, &truth.others);
        Sensors {
            angle,
            cur_lap_time: (time - truth.lap_began) as f32,
            damage: car.damage,
            dist_from_start: car.distance,
            dist_raced: truth.raced - self.raced_at_start,
            fuel: car.fuel,
            gear: car.gear as f32,
            last_lap_time: truth.last_lap as f32,
            opponents: opponents.map(|distance| self.blurred(distance, OPPONENT_NOISE)),
            race_pos: truth.position as f32,
            rpm: RPM_PER_RAD_S * car.engine_speed,
            speed: (KM_H_PER_M_S * car.velocity.extend(truth.velocity.z)).into(),
            track: ranges,
            track_pos,
            wheel_spin_vel: car.wheels.map(|wheel| wheel.spin),
            z: truth.height,
            focus,
            position: car.pose.position.into(),
            attitude: truth.attitude.into(),
            velocity: truth.velocity.truncate().into(),
        }
    }

    fn blurred(&mut self, reading: f32, deviation: f32) -> f32 {
        let Some(noise) = &mut self.noise else { return reading };
        reading * (1.0 + deviation * noise.sample::<f32, _>(StandardNormal))
    }
}

fn nearest_by_sector(own: Pose, others: &[Vec2]) -> [f32; 36] {
    let mut nearest = [REACH; 36];
    for &other in others {
        let apart = own.to_local(other);
        let from_astern = 180.0 - apart.to_angle().to_degrees();
        let sector = &mut nearest[(from_astern / 10.0) as usize % 36];
        *sector = sector.min(apart.length());
    }
    nearest
}
