//! Where an episode begins.

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;
use glam::Vec2;

use super::settings::choose;
use crate::geometry::{Side, lerp};
use crate::mishap::{Kind, Mishap, Placing};
use crate::track::Track;

/// A random start lies within these shares of the road's half width, radians from its direction,
/// and m/s. From there every car can make every turn.
const RANDOM_OFFSET: [f32; 2] = [-0.5, 0.5];
const RANDOM_ANGLE: [f32; 2] = [-0.1, 0.1];
const RANDOM_SPEED: [f32; 2] = [0.0, 12.0];
/// In m/s.
const FASTEST_START: f32 = 150.0;

/// Where [`Session::reset`](crate::Session::reset) puts your car. Opponents are always ahead of it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// At the back of the grid, as the race starts.
    #[default]
    Grid,
    /// Rolling slowly down the road, at a place that the seed chooses.
    Random,
    /// Rolling straight ahead, anywhere between the barriers.
    At {
        /// From the start line, in metres along the centre line.
        distance: f32,
        /// To the left of the centre line, in metres.
        offset: f32,
        /// To the left of the road's direction, in radians.
        angle: f32,
        /// In m/s.
        speed: f32,
    },
    /// In a mishap that the seed chooses.
    RandomMishap,
    /// In a mishap of one kind: `wall`, `wrongway`, `veer`, `boxed` or `blocked`. Or in exactly one,
    /// as `unstuck bench mishaps` prints it.
    Mishap(String),
}

impl Start {
    /// For your car, of that length and width, and for a parked one if there is any. None on the grid.
    pub(super) fn placings(
        &self,
        track: &Track,
        size: Vec2,
        dice: &mut Rng,
    ) -> Result<Vec<Placing>> {
        let mishap = match *self {
            Start::Grid => return Ok(Vec::new()),
            Start::Random => return Ok(vec![at_random(track, dice)]),
            Start::At { distance, offset, angle, speed } => {
                return Ok(vec![at(track, distance, offset, angle, speed)?]);
            }
            Start::RandomMishap => {
                Mishap::draw(Kind::ALL[usize::from(dice.u8(..Kind::ALL.len() as u8))], dice)
            }
            Start::Mishap(ref text) if text.contains(' ') => {
                text.parse().map_err(|cause| anyhow!("the mishap \"{text}\": {cause}"))?
            }
            Start::Mishap(ref kind) => Mishap::draw(
                choose("the mishap", kind, &Kind::ALL.map(|it| (it.name(), it)))?,
                dice,
            ),
        };
        Ok(mishap.placings(track, size))
    }
}

fn at_random(track: &Track, dice: &mut Rng) -> Placing {
    let mut draw = |range| lerp(range, dice.f32());
    let mut place = track.place(draw([0.0, track.length()]), 0.0);
    place.offset = draw(RANDOM_OFFSET) * track.segment(place).half_width();
    Placing { place, angle: draw(RANDOM_ANGLE), speed: draw(RANDOM_SPEED) }
}

fn at(track: &Track, distance: f32, offset: f32, angle: f32, speed: f32) -> Result<Placing> {
    ensure!(distance.is_finite(), "the start's distance is {distance}");
    ensure!(angle.abs() < 7.0, "the start's angle is {angle}, and must be in radians");
    ensure!(
        speed.abs() <= FASTEST_START,
        "the start's speed is {speed}, and must be within {FASTEST_START} m/s"
    );
    let place = track.place(distance, offset);
    let room = track.to_barrier(place, Side::of(offset));
    ensure!(
        offset.abs() < room,
        "the start's offset is {offset}, and the barrier is at {room:.1} m"
    );
    Ok(Placing { place, angle, speed })
}
