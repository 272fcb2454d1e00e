//! The velocity profile along a line, by the forward-backward method on the g-g-v envelope:
//!
//! ```text
//! backward  limit[i]      = min(cornering speed[i], √(limit[i+1]² + 2 · deceleration · ds))
//! forward   expected[i+1] = min(limit[i+1],         √(expected[i]² + 2 · acceleration · ds))
//! ```

use super::{Correction, Feedforward, Line};
use crate::driver::envelope::{Envelope, PathPoint, SPEED_OF_NO_LIMIT};

/// No plan is slower than this, in m/s, so that the car always gets on.
const CRAWL: f32 = 3.0;

/// One value of each kind for every station of a line.
#[derive(Clone, Debug)]
pub struct VelocityProfile {
    pub corrections: Vec<Correction>,
    /// The highest speed from which all that follows can still be taken.
    pub speed_limit: Vec<f32>,
    /// The speed on a flying lap.
    pub expected: Vec<f32>,
}

impl VelocityProfile {
    pub fn new(line: &Line, envelope: &Envelope) -> VelocityProfile {
        VelocityProfile::with_corrections(
            line,
            envelope,
            vec![Correction::default(); line.stations.len()],
        )
    }

    pub fn with_corrections(
        line: &Line,
        envelope: &Envelope,
        corrections: Vec<Correction>,
    ) -> VelocityProfile {
        let unlimited = vec![SPEED_OF_NO_LIMIT; corrections.len()];
        let mut profile =
            VelocityProfile { corrections, speed_limit: unlimited.clone(), expected: unlimited };
        profile.plan(line, envelope);
        profile
    }

    /// For a driver that holds back, and so does not make the errors that it was learnt from.
    pub fn drop_feedforward(&mut self) {
        self.corrections.iter_mut().for_each(|it| it.feedforward = Feedforward::default());
    }

    /// Works out the whole lap. Each pass goes on over the line until it meets its own result.
    pub fn plan(&mut self, line: &Line, envelope: &Envelope) {
        let count = line.stations.len();
        self.speed_limit[0] = SPEED_OF_NO_LIMIT;
        for (step, index) in (0..count).rev().cycle().take(2 * count).enumerate() {
            let before = self.speed_limit[index];
            if self.revise_limit(line, envelope, index) == before && step >= count {
                break;
            }
        }
        self.expected[0] = self.speed_limit[0].min(0.5 * SPEED_OF_NO_LIMIT);
        for (step, index) in (0..count).cycle().take(3 * count).enumerate() {
            let next = line.next(index);
            let reached = self
                .driven(line, envelope, index, self.expected[index])
                .min(self.speed_limit[next]);
            let is_settled = (self.expected[next] - reached).abs() < 1e-3;
            self.expected[next] = reached;
            if is_settled && step >= count {
                break;
            }
        }
    }

    /// Works out the speed limit from `last` back to `first`, and on for as long as that changes it.
    pub fn revise_stretch(&mut self, line: &Line, envelope: &Envelope, first: usize, last: usize) {
        let (mut index, mut is_past) = (last, false);
        for _ in 0..line.stations.len() {
            let before = self.speed_limit[index];
            if (self.revise_limit(line, envelope, index) - before).abs() < 0.05 && is_past {
                break;
            }
            is_past |= index == first;
            index = line.previous(index);
        }
    }

    /// Works out one station's speed limit again from that of the next, and returns it.
    pub fn revise_limit(&mut self, line: &Line, envelope: &Envelope, index: usize) -> f32 {
        let braking_from = self.braked(line, envelope, index, self.speed_limit[line.next(index)]);
        let enough = braking_from.min(self.corrections[index].speed_cap);
        self.speed_limit[index] =
            envelope.cornering_speed(&self.point(line, index), enough).max(CRAWL);
        self.speed_limit[index]
    }

    /// The time of a flying lap.
    pub fn lap_time(&self, line: &Line) -> f32 {
        line.stations
            .iter()
            .zip(&self.expected)
            .map(|(station, speed)| station.length / speed)
            .sum()
    }

    /// A station's point, with the friction that it is trusted to have.
    #[inline]
    pub fn point(&self, line: &Line, index: usize) -> PathPoint {
        let point = line.stations[index].point;
        PathPoint { friction: point.friction * self.corrections[index].grip, ..point }
    }

    /// The speed at the next station, after driving hard from this one.
    fn driven(&self, line: &Line, envelope: &Envelope, index: usize, speed: f32) -> f32 {
        after(
            speed,
            envelope.operating_point(&self.point(line, index), speed).acceleration(),
            line.stations[index].length,
        )
    }

    /// The speed at a station from which hard braking leaves `arrival` at the next.
    fn braked(&self, line: &Line, envelope: &Envelope, index: usize, arrival: f32) -> f32 {
        after(
            arrival,
            envelope.operating_point(&self.point(line, line.next(index)), arrival).deceleration(),
            line.stations[index].length,
        )
    }
}

#[inline]
fn after(speed: f32, acceleration: f32, length: f32) -> f32 {
    (speed * speed + 2.0 * acceleration * length).max(CRAWL * CRAWL).sqrt()
}
