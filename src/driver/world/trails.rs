//! Where and how fast the other cars have driven, as exponential moving averages by place. Drivers
//! repeat themselves, and resemble each other, so this is the best guide to what they will do next.

use crate::driver::Situation;
use crate::driver::plan::Mark;
use crate::geometry::lerp;
use crate::race::OtherCar;

/// A trail has one sample for this many stations of the racing line.
const STATIONS_PER_SAMPLE: usize = 2;
/// A car that has moved on by more samples than this has not been watched on the way.
const LONGEST_STRIDE: f32 = 6.0;
/// This many samples are laid late.
const HELD_BACK: usize = 3;
/// How far a new sample moves the old one, in a car's own trail and in that of the whole field.
const OWN_NOVELTY: f32 = 0.7;
const FIELD_NOVELTY: f32 = 0.35;
/// A car that is slower than this share of our speed, or this far off the road, is not racing.
const LEAST_SPEED_SHARE: f32 = 0.35;
const OFF_ROAD_M: f32 = 2.0;

/// One point of a trajectory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// From the centre line.
    pub offset: f32,
    pub speed: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// None where nobody has driven yet.
    samples: Vec<Option<Sample>>,
}

/// The share of the racing line's swings across the road that a car makes, by least squares with
/// forgetting. It guides where the car has left no trail: some hug the middle, and some use all the road.
#[derive(Clone, Copy, Debug, Default)]
pub struct Swing {
    /// In m²·s: the line's offset times the car's, and times itself.
    product: f32,
    square: f32,
}

/// Lays one car's samples, a little behind it. Right at the car, the step from this lap's samples
/// to the last lap's would be forecast as a swerve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recorder {
    /// Where the car was when it was last seen, counted in samples; none unless it was racing.
    last: Option<(f32, Sample)>,
    /// With their indices, the oldest first.
    held: [Option<(usize, Sample)>; HELD_BACK],
}

impl Recorder {
    /// Notes a car's move, in its own trail and the field's.
    pub fn record(&mut self, own: &mut Trail, field: &mut Trail, now: &Situation, car: &OtherCar) {
        let count = now.route.line.stations.len().div_ceil(STATIONS_PER_SAMPLE);
        own.samples.resize(count, None);
        field.samples.resize(count, None);
        let before = std::mem::replace(&mut self.last, racing_sample(now, car));
        let (Some((from, first)), Some((to, second))) = (before, self.last) else { return };
        let stride = (to - from).rem_euclid(count as f32);
        if stride > LONGEST_STRIDE {
            return;
        }
        for index in from as usize + 1..=(from + stride) as usize {
            let fresh = first.towards(second, (index as f32 - from) / stride);
            self.held.rotate_left(1);
            let oldest = self.held[HELD_BACK - 1].replace((index % count, fresh));
            if let Some((index, sample)) = oldest {
                own.blend(index, sample, OWN_NOVELTY);
                field.blend(index, sample, FIELD_NOVELTY);
            }
        }
    }
}

fn racing_sample(now: &Situation, car: &OtherCar) -> Option<(f32, Sample)> {
    let mark = now.route.line.mark(car.distance);
    let speed = car.velocity.length();
    let edge = now.track.segment(now.place).half_width();
    let is_racing = speed > LEAST_SPEED_SHARE * now.route.profile.expected[mark.index]
        && car.offset.abs() < edge + OFF_ROAD_M;
    is_racing.then_some((in_samples(mark), Sample { offset: car.offset, speed }))
}

impl Trail {
    /// None where nobody has driven yet.
    #[inline]
    pub fn at(&self, mark: Mark) -> Option<Sample> {
        let position = in_samples(mark);
        let index = position as usize;
        let here = (*self.samples.get(index)?)?;
        let next = (*self.samples.get(index + 1).unwrap_or(&self.samples[0]))?;
        Some(here.towards(next, position - index as f32))
    }

    fn blend(&mut self, index: usize, new: Sample, novelty: f32) {
        let old = &mut self.samples[index];
        *old = Some(old.map_or(new, |old| old.towards(new, novelty)));
    }
}

impl Swing {
    pub fn observe(&mut self, racing: f32, offset: f32, dt: f32) {
        const LASTS_S: f32 = 10.0;
        self.product += dt * (racing * offset - self.product / LASTS_S);
        self.square += dt * (racing * racing - self.square / LASTS_S);
    }

    #[inline]
    pub fn share(&self) -> f32 {
        /// The mean of TORCS's robots, which counts as much as about two seconds of watching.
        const USUAL_SHARE: f32 = 0.6;
        const WEIGHT_M2_S: f32 = 20.0;
        ((WEIGHT_M2_S * USUAL_SHARE + self.product) / (WEIGHT_M2_S + self.square)).clamp(0.0, 1.0)
    }
}

impl Sample {
    pub fn towards(self, other: Sample, share: f32) -> Sample {
        Sample {
            offset: lerp([self.offset, other.offset], share),
            speed: lerp([self.speed, other.speed], share),
        }
    }
}

fn in_samples(mark: Mark) -> f32 {
    (mark.index as f32 + mark.share) / STATIONS_PER_SAMPLE as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cars_swing_is_learnt_within_a_few_corners_and_follows_a_change() {
        let mut swing = Swing::default();
        for (share, seconds) in [(0.2, 15), (0.9, 30)] {
            for tick in 0..50 * seconds {
                let racing = 5.0 * (0.02 * tick as f32).sin();
                swing.observe(racing, share * racing, 0.02);
            }
            assert!((swing.share() - share).abs() < 0.1, "{} for {share}", swing.share());
        }
    }
}
