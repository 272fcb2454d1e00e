//! A closed path through a corridor's gates, and the ground along it.

use glam::{DVec2, Vec2};

use super::Corridor;
use super::smoothing::blur;
use crate::car::Spec;
use crate::driver::envelope::PathPoint;
use crate::geometry::{lerp, wrap_angle};
use crate::track::{Place, Track};

/// Springs spread a kink in the road over several metres: this many rounds of blurring.
const SUSPENSION_BLUR: usize = 3;

/// Where a line crosses one gate.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    pub position: Vec2,
    pub heading: f32,
    /// From the centre line.
    pub offset: f32,
    /// To the next station.
    pub length: f32,
    pub point: PathPoint,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub stations: Vec<Station>,
    /// Between two stations, along the centre line.
    pub spacing: f32,
}

/// A point on a line: a share of the way from one station to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub index: usize,
    pub share: f32,
}

impl Line {
    /// The line that crosses each gate at its offset.
    pub fn new(track: &Track, spec: &Spec, corridor: &Corridor, offsets: &[f64]) -> Line {
        let count = offsets.len();
        let points: Vec<DVec2> =
            corridor.gates.iter().zip(offsets).map(|(gate, &offset)| gate.point(offset)).collect();
        let mut levels = Vec::with_capacity(count);
        let mut stations = Vec::with_capacity(count);
        for (index, gate) in corridor.gates.iter().enumerate() {
            let (from, to) = (
                points[index] - points[(index + count - 1) % count],
                points[(index + 1) % count] - points[index],
            );
            let offset = offsets[index] as f32;
            let half_track = 0.5 * spec.track_width();
            let [right, left] = [-half_track, half_track]
                .map(|aside| track.ground(Place { offset: offset + aside, ..gate.place }));
            levels.push(0.5 * (right.level + left.level));
            stations.push(Station {
                position: points[index].as_vec2(),
                heading: (from * to.length_squared() + to * from.length_squared())
                    .as_vec2()
                    .to_angle(),
                offset,
                length: to.length() as f32,
                point: PathPoint {
                    curvature: curvature(from, to) as f32,
                    bank: (left.level - right.level) / spec.track_width(),
                    friction: 0.5 * (right.surface.friction + left.surface.friction),
                    rolling_resistance: 0.5
                        * (right.surface.rolling_resistance + left.surface.rolling_resistance),
                    ..PathPoint::default()
                },
            });
        }
        let mut line = Line { stations, spacing: track.length() / count as f32 };
        line.add_rates(&levels);
        line
    }

    /// Fills in what takes neighbouring stations to work out.
    fn add_rates(&mut self, levels: &[f32]) {
        let rise =
            |index: usize| (levels[self.next(index)] - levels[index]) / self.stations[index].length;
        let mut grades: Vec<f32> = (0..levels.len()).map(rise).collect();
        // A loop that does not quite close has a step at the line, which is no hill.
        grades[levels.len() - 1] = 0.5 * (grades[0] + grades[levels.len() - 2]);
        blur(&mut grades, SUSPENSION_BLUR);
        for index in 0..levels.len() {
            let (before, after) = (self.previous(index), self.next(index));
            let span = self.stations[before].length + self.stations[index].length;
            let tightening = (self.stations[after].point.curvature
                - self.stations[before].point.curvature)
                / span;
            let point = &mut self.stations[index].point;
            (point.tightening, point.grade, point.dip) =
                (tightening, grades[index], 2.0 * (grades[index] - grades[before]) / span);
        }
    }

    #[inline]
    pub fn next(&self, index: usize) -> usize {
        if index + 1 == self.stations.len() { 0 } else { index + 1 }
    }

    #[inline]
    pub fn previous(&self, index: usize) -> usize {
        index.checked_sub(1).unwrap_or(self.stations.len() - 1)
    }

    /// The stations from `first` to `last`, both included, over the start line if need be.
    pub fn stretch(&self, first: usize, last: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.stations.len();
        (first..=first + self.steps(first, last)).map(move |station| station % count)
    }

    /// How many stations lie ahead from one to another: 0 to a lap.
    pub fn steps(&self, from: usize, to: usize) -> usize {
        (to + self.stations.len() - from) % self.stations.len()
    }

    /// Where the line is at a distance from the start line, which may lie in any lap.
    pub fn mark(&self, distance: f32) -> Mark {
        let gates = (distance / self.spacing).rem_euclid(self.stations.len() as f32);
        Mark { index: (gates as usize).min(self.stations.len() - 1), share: gates.fract() }
    }

    /// Something that is known at each station, at a mark between two.
    #[inline]
    pub fn between(&self, mark: Mark, at_station: impl Fn(usize) -> f32) -> f32 {
        lerp([at_station(mark.index), at_station(self.next(mark.index))], mark.share)
    }

    pub fn heading(&self, mark: Mark) -> f32 {
        let from = self.stations[mark.index].heading;
        from + mark.share * wrap_angle(self.stations[self.next(mark.index)].heading - from)
    }

    pub fn point(&self, mark: Mark) -> PathPoint {
        let at = |figure: fn(&PathPoint) -> f32| {
            self.between(mark, |index| figure(&self.stations[index].point))
        };
        PathPoint {
            curvature: at(|point| point.curvature),
            tightening: at(|point| point.tightening),
            dip: at(|point| point.dip),
            ..self.stations[mark.index].point
        }
    }

    /// The mark some metres further along the line itself.
    pub fn advance(&self, mark: Mark, metres: f32) -> Mark {
        let (mut index, mut left) =
            (mark.index, metres + mark.share * self.stations[mark.index].length);
        for _ in 0..self.stations.len() {
            if left < self.stations[index].length {
                break;
            }
            left -= self.stations[index].length;
            index = self.next(index);
        }
        Mark { index, share: (left / self.stations[index].length).min(1.0) }
    }

    /// The mark abreast of a point that lies at about `distance`, and how far the point is to its left.
    pub fn nearest(&self, point: Vec2, distance: f32) -> (Mark, f32) {
        const MOST_MOVES: usize = 16;
        let mut index = self.mark(distance).index;
        let project = |index: usize| {
            let station = &self.stations[index];
            let (chord, apart) = (
                self.stations[self.next(index)].position - station.position,
                point - station.position,
            );
            (
                chord.dot(apart) / (station.length * station.length),
                chord.perp_dot(apart) / station.length,
            )
        };
        for _ in 0..MOST_MOVES {
            match project(index).0 {
                ..0.0 => index = self.previous(index),
                1.0.. => index = self.next(index),
                _ => break,
            }
        }
        let (share, left) = project(index);
        let (mark, station) = (Mark { index, share: share.clamp(0.0, 1.0) }, &self.stations[index]);
        let bulge = 0.5
            * station.point.curvature
            * station.length.powi(2)
            * mark.share
            * (1.0 - mark.share);
        (mark, left + bulge)
    }
}

/// Of the circle through the ends of two chords that follow each other.
pub(super) fn curvature(from: DVec2, to: DVec2) -> f64 {
    2.0 * from.perp_dot(to)
        / (from.length_squared() * to.length_squared() * (from + to).length_squared()).sqrt()
}
