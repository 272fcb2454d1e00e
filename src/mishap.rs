//! Staged mishaps, and the test of a recovery: the same offline and in the game.

use std::f32::consts::FRAC_PI_2;
#[cfg(feature = "cli")]
use std::f32::consts::TAU;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::car::CarState;
#[cfg(feature = "cli")]
use crate::car::{GRAVITY, Spec};
use crate::geometry::{Side, wrap_angle};
use crate::track::{Place, Track};

/// The car starts this far before the mishap, in metres, and has this many seconds to get there.
const RUN_UP_LENGTH: f32 = 40.0;
const RUN_UP_TIME: f64 = 8.0;
/// A car that is set down at rest is held this long, in seconds, until its springs have settled.
const HOLD: f64 = 0.5;
/// A car that has not recovered after this many seconds is stuck.
pub const PATIENCE: f64 = 60.0;
/// A car has recovered once it is this many metres on, on the road, faster than this and pointing
/// within this angle of the road's direction.
const RECOVERED_DISTANCE: f32 = 50.0;
const RECOVERED_SPEED: f32 = 5.0;
const RECOVERED_ANGLE: f32 = 0.555;
const VEER_SPEED: f32 = 20.0;
/// From the body to the wall that it is set down beside, in metres.
const WALL_GAP: f32 = 0.25;
/// Half the width of the parked car, in metres.
const PARKED_HALF_WIDTH: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Kind {
    /// At rest beside a wall, at any heading
    Wall,
    /// At rest on the road, facing backwards
    Wrongway,
    /// At 20 m/s, 15 to 50 degrees towards the edge
    Veer,
    /// Nose to the wall, with a car parked behind
    Boxed,
    /// A car parked across the nose
    Blocked,
}

impl Kind {
    pub const ALL: [Kind; 5] = [Kind::Wall, Kind::Wrongway, Kind::Veer, Kind::Boxed, Kind::Blocked];

    pub fn name(self) -> &'static str {
        ["wall", "wrongway", "veer", "boxed", "blocked"][self as usize]
    }

    #[cfg(feature = "cli")]
    pub fn has_parked_car(self) -> bool {
        matches!(self, Kind::Boxed | Kind::Blocked)
    }

    /// The range of the heading in degrees, and of the gap to the parked car in metres.
    #[cfg(feature = "sim")]
    fn ranges(self) -> [[f32; 2]; 2] {
        match self {
            Kind::Wall => [[-180.0, 180.0], [0.0; 2]],
            Kind::Wrongway => [[90.0, 270.0], [0.0; 2]],
            Kind::Veer => [[15.0, 50.0], [0.0; 2]],
            Kind::Boxed => [[60.0, 120.0], [1.2, 2.5]],
            Kind::Blocked => [[-20.0, 20.0], [0.3, 1.0]],
        }
    }
}

/// Its text is its five fields in order, such as `boxed 0.2500 -1 1.571 1.50`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mishap {
    pub kind: Kind,
    /// Where in the lap, from 0 to 1.
    pub share: f32,
    pub side: Side,
    /// From the road's direction, towards that side.
    pub heading: f32,
    /// To the parked car.
    pub gap: f32,
}

/// How a car is set down.
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub place: Place,
    /// From the road's direction.
    pub angle: f32,
    pub speed: f32,
}

impl Mishap {
    /// Its figures are rounded as in its text, so that the text replays it exactly.
    #[cfg(feature = "sim")]
    pub fn draw(kind: Kind, dice: &mut fastrand::Rng) -> Mishap {
        /// Clear of the start line, so that neither run-up nor recovery crosses it.
        const SHARES: [f32; 2] = [0.1, 0.85];
        let side = if dice.bool() { Side::Left } else { Side::Right };
        let mut draw = |range: [f32; 2], per_unit: f32| {
            (crate::geometry::lerp(range, dice.f32()) * per_unit).round() / per_unit
        };
        let [headings, gaps] = kind.ranges();
        let (share, heading) = (draw(SHARES, 1e4), draw(headings.map(f32::to_radians), 1e3));
        Mishap { kind, share, side, heading, gap: draw(gaps, 1e2) }
    }

    pub fn distance(&self, track: &Track) -> f32 {
        self.share * track.length()
    }

    /// Where the tested car (0) and the parked car (1) start.
    pub fn start(&self, track: &Track, car: usize) -> Place {
        track.place(self.distance(track) - RUN_UP_LENGTH * (1 + car) as f32, 0.0)
    }

    /// The tested car, of that length and width, and the parked car if there is one.
    pub fn placings(&self, track: &Track, size: Vec2) -> Vec<Placing> {
        let (distance, side) = (self.distance(track), self.side.sign());
        let angle = side * self.heading;
        let turned = Vec2::from_angle(angle).abs();
        let (ahead, across) = (0.5 * turned.dot(size), 0.5 * turned.dot(Vec2::new(size.y, size.x)));
        let offset = match self.kind {
            Kind::Wall | Kind::Boxed => room_beside(track, distance, self.side) - across - WALL_GAP,
            _ => 0.5 * track.segment(track.place(distance, 0.0)).half_width(),
        };
        let place = track.place(distance, side * offset);
        let speed = if self.kind == Kind::Veer { VEER_SPEED } else { 0.0 };
        let parked = |from_car: Vec2, angle: f32| {
            let beside = track.locate(track.pose(place).to_world(from_car), place.segment);
            Placing {
                place: beside,
                angle: angle + track.heading(place) - track.heading(beside),
                speed: 0.0,
            }
        };
        let apart = self.gap + PARKED_HALF_WIDTH;
        let parked = match self.kind {
            Kind::Boxed => Some(parked(Vec2::new(0.0, -side * (across + apart)), 0.0)),
            Kind::Blocked => Some(parked(Vec2::new(ahead + apart, 0.0), FRAC_PI_2)),
            _ => None,
        };
        [Placing { place, angle, speed }].into_iter().chain(parked).collect()
    }

    /// Whether it is a veer that no driver could keep out of the wall. That is so if even a point
    /// mass hits it, whichever way it pushes, when it is as wide as the car and has all the grip of
    /// the better axle from the first instant. On a straight this is v²·sin²θ / 2μg > room.
    #[cfg(feature = "cli")]
    pub fn is_beyond_saving(&self, track: &Track, spec: &Spec) -> bool {
        const DIRECTIONS: u8 = 36;
        let start = self.placings(track, spec.size)[0];
        let push = |turn: u8| Vec2::from_angle(TAU * f32::from(turn) / f32::from(DIRECTIONS));
        self.kind == Kind::Veer
            && (0..DIRECTIONS).all(|turn| self.hits_wall(track, spec, start, push(turn)))
    }

    /// Follows that point mass until it no longer moves towards the wall.
    #[cfg(feature = "cli")]
    fn hits_wall(&self, track: &Track, spec: &Spec, start: Placing, push: Vec2) -> bool {
        const STEP: f32 = 0.01;
        const MOST_STEPS: u32 = 1000;
        let (side, half_width, load) = (self.side, 0.5 * spec.size.y, 0.25 * spec.mass * GRAVITY);
        let grip = spec.wheels[0].tyre.grip(load).max(spec.wheels[2].tyre.grip(load)) / load;
        let (mut place, road) = (start.place, track.pose(start.place));
        let mut position = road.position;
        let mut velocity = start.speed * Vec2::from_angle(road.heading + start.angle);
        for _ in 0..MOST_STEPS {
            let outwards = side.sign() * Vec2::from_angle(track.heading(place)).perp();
            if side.sign() * place.offset + half_width > track.to_wall(place, side) {
                return true;
            } else if velocity.dot(outwards) <= 0.0 {
                return false;
            }
            let [inner, outer] = [-half_width, half_width].map(|across| {
                track.ground(Place { offset: place.offset + side.sign() * across, ..place })
            });
            let friction = inner.surface.friction.midpoint(outer.surface.friction);
            let drag = inner.surface.rolling_resistance.midpoint(outer.surface.rolling_resistance);
            let rise = (outer.level - inner.level) / spec.size.y;
            let force = grip * friction * push - drag * velocity.normalize() - rise * outwards;
            velocity += STEP * GRAVITY * force;
            position += STEP * velocity;
            place = track.locate(position, place.segment);
        }
        false
    }
}

/// From the centre line to the first wall on one side, the least over a car's length.
pub fn room_beside(track: &Track, distance: f32, side: Side) -> f32 {
    /// On the inside of a tight curve the car stays this far from its centre, in metres.
    const FROM_CENTRE: f32 = 3.0;
    let room = |step: i8| {
        let place = track.place(distance + f32::from(step), 0.0);
        let inwards = side.sign() * track.segment(place).curvature;
        let most = if inwards > 0.0 { inwards.recip() - FROM_CENTRE } else { f32::INFINITY };
        track.to_wall(place, side).min(most)
    };
    (-4..=4).map(room).fold(f32::INFINITY, f32::min)
}

/// Whether a car is racing again, well beyond a distance from the start line.
pub fn has_recovered(track: &Track, car: &CarState, beyond: f32) -> bool {
    let place = track.locate(car.pose.position, track.place(car.distance, 0.0).segment);
    track.gap(beyond, car.distance) > RECOVERED_DISTANCE
        && place.offset.abs() < track.segment(place).half_width()
        && car.velocity.x > RECOVERED_SPEED
        && wrap_angle(track.heading(place) - car.pose.heading).abs() < RECOVERED_ANGLE
}

/// What the host has to do now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Drive,
    /// Set the cars down, on their brakes, and count damage and contact from here.
    SetDown,
    /// With the seconds that the recovery took; none if the car is stuck.
    Over(Option<f64>),
}

/// Leads one mishap from the run-up to its end.
#[derive(Clone, Debug)]
pub struct Staging {
    pub mishap: Mishap,
    /// When the car was, or will be, let go.
    released: Option<f64>,
}

impl Staging {
    pub fn new(mishap: Mishap) -> Staging {
        Staging { mishap, released: None }
    }

    pub fn cue(&mut self, track: &Track, time: f64, car: &CarState) -> Cue {
        let distance = self.mishap.distance(track);
        match self.released {
            None if time > RUN_UP_TIME
                || (time > 0.0 && track.gap(distance, car.distance) >= 0.0) =>
            {
                self.released =
                    Some(time + if self.mishap.kind == Kind::Veer { 0.0 } else { HOLD });
                Cue::SetDown
            }
            Some(released) if time < released => Cue::SetDown,
            Some(released) if has_recovered(track, car, distance) => {
                Cue::Over(Some(time - released))
            }
            Some(released) if time - released > PATIENCE => Cue::Over(None),
            _ => Cue::Drive,
        }
    }
}

/// How one mishap ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// None if the car stayed stuck.
    pub seconds: Option<f64>,
    pub damage: f32,
    pub hit_wall: bool,
    pub hit_car: bool,
    /// The processor time of the robot's slowest tick, where it was measured.
    pub worst_tick_us: Option<f64>,
}

impl fmt::Display for Mishap {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        let Mishap { kind, share, side, heading, gap } = self;
        write!(text, "{} {share:.4} {} {heading:.3} {gap:.2}", kind.name(), side.sign())
    }
}

impl FromStr for Mishap {
    type Err = String;

    fn from_str(text: &str) -> Result<Mishap, String> {
        let [kind, share, side, heading, gap] = text.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(
                "it takes five words: kind, share of the lap, side, heading and gap".to_owned()
            );
        };
        let number = |what: &str, word: &str, range: Range<f32>| {
            let number = word.parse().ok().filter(|number| range.contains(number));
            number.ok_or(format!(
                "the {what} is \"{word}\", and must be from {} to under {}",
                range.start, range.end
            ))
        };
        let kinds = || Kind::ALL.map(Kind::name).join(", ");
        Ok(Mishap {
            kind: (Kind::ALL.into_iter().find(|each| each.name() == kind))
                .ok_or_else(|| format!("the kind is \"{kind}\", and must be one of {}", kinds()))?,
            share: number("share of the lap", share, 0.0..1.0)?,
            side: match side {
                "1" => Side::Left,
                "-1" => Side::Right,
                _ => {
                    return Err(format!(
                        "the side is \"{side}\", and must be 1 (left) or -1 (right)"
                    ));
                }
            },
            heading: number("heading in radians", heading, -7.0..7.0)?,
            gap: number("gap in metres", gap, 0.0..20.0)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_text_replays_a_mishap_exactly() {
        let mut dice = fastrand::Rng::with_seed(1);
        for kind in Kind::ALL.repeat(20) {
            let mishap = Mishap::draw(kind, &mut dice);
            assert_eq!(mishap.to_string().parse(), Ok(mishap));
        }
    }

    #[test]
    fn a_bad_text_is_refused_with_the_cause() {
        let cases = [
            ("wall 0.5", "five words"),
            ("wal 0.5 1 0 0", "one of wall, wrongway"),
            ("wall NaN 1 0 0", "share of the lap"),
            ("wall 0.5 0 0 0", "1 (left)"),
            ("wall 0.5 1 90 0", "radians"),
        ];
        for (text, cause) in cases {
            assert!(text.parse::<Mishap>().unwrap_err().contains(cause), "{text}");
        }
    }
}
