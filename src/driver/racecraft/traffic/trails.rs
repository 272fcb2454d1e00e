//! Where and how fast the other cars have driven, as exponential moving averages by place. Drivers
//! repeat themselves, and resemble each other, so this is the best guide to what they will do next.

use crate::driver::Situation;
use crate::driver::plan::Mark;
use crate::geometry::lerp;
use crate::race::OtherCar;

/// A trail has a print for every so many stations of the racing line.
const STATIONS_PER_PRINT: usize = 2;
/// A car that has moved on by more prints than this has not been watched on the way.
const LONGEST_STRIDE: usize = 6;
/// So many prints are laid late.
const HELD_BACK: usize = 3;
/// How far a new print moves the old one, in a car's own trail and in that of the whole field.
const NOVELTY: [f32; 2] = [0.7, 0.35];
/// A car that is slower than this share of our speed, or this many metres off the road, is not racing.
const LEAST_SPEED_SHARE: f32 = 0.35;
const OFF_ROAD: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Print {
    /// From the centre line.
    pub offset: f32,
    /// 0 where nobody has driven yet.
    pub speed: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Trail {
    prints: Vec<Print>,
}

/// The share of the racing line's swings across the road that a car makes, by least squares with
/// forgetting. It guides where the car has left no trail: some hug the middle, and some use all the road.
#[derive(Clone, Copy, Debug, Default)]
pub struct Swing {
    /// In m²·s: the line's offset times the car's, and times itself.
    product: f32,
    square: f32,
}

/// Lays one car's prints, a little behind it. Right at the car, the step from this lap's prints to
/// the last lap's would be forecast as a swerve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recorder {
    footing: Footing,
    /// With their indices, the oldest first.
    held: [Option<(usize, Print)>; HELD_BACK],
}

/// Where a car was when it was last seen, counted in prints.
#[derive(Clone, Copy, Debug, Default)]
struct Footing {
    at: f32,
    print: Print,
}

impl Footing {
    fn of(now: &Situation, car: &OtherCar) -> Footing {
        let mark = now.route.line.mark(car.distance);
        let (speed, edge) = (car.velocity.length(), now.track.segment(now.place).half_width());
        let is_racing = speed > LEAST_SPEED_SHARE * now.route.profile.expected[mark.index]
            && car.offset.abs() < edge + OFF_ROAD;
        let print = Print { offset: car.offset, speed: if is_racing { speed } else { 0.0 } };
        Footing { at: in_prints(mark), print }
    }
}

impl Recorder {
    /// Notes a car's move, in its own trail and the field's.
    pub fn record(&mut self, mut trails: [&mut Trail; 2], now: &Situation, car: &OtherCar) {
        let to = Footing::of(now, car);
        let from = std::mem::replace(&mut self.footing, to);
        let count = now.route.line.stations.len().div_ceil(STATIONS_PER_PRINT);
        let stride = to.at - from.at + if to.at < from.at { count as f32 } else { 0.0 };
        trails.iter_mut().for_each(|trail| trail.prints.resize(count, Print::default()));
        if from.print.speed == 0.0 || to.print.speed == 0.0 || stride > LONGEST_STRIDE as f32 {
            return;
        }
        for index in from.at as usize + 1..=(from.at + stride) as usize {
            let fresh = from.print.towards(to.print, (index as f32 - from.at) / stride);
            self.held.rotate_left(1);
            let Some((index, new)) = self.held[HELD_BACK - 1].replace((index, fresh)) else {
                continue;
            };
            for (trail, novelty) in trails.iter_mut().zip(NOVELTY) {
                let old = &mut trail.prints[index % count];
                *old = if old.speed > 0.0 { old.towards(new, novelty) } else { new };
            }
        }
    }
}

impl Trail {
    /// None where nobody has driven yet.
    #[inline]
    pub fn at(&self, mark: Mark) -> Option<Print> {
        let at = in_prints(mark);
        let here = self.prints.get(at as usize)?;
        let next = self.prints.get(at as usize + 1).unwrap_or(&self.prints[0]);
        (here.speed > 0.0 && next.speed > 0.0)
            .then(|| here.towards(*next, at - (at as usize) as f32))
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
        const USUAL: f32 = 0.6;
        const WEIGHT: f32 = 20.0;
        ((WEIGHT * USUAL + self.product) / (WEIGHT + self.square)).clamp(0.0, 1.0)
    }
}

impl Print {
    pub fn towards(self, other: Print, share: f32) -> Print {
        Print {
            offset: lerp([self.offset, other.offset], share),
            speed: lerp([self.speed, other.speed], share),
        }
    }
}

fn in_prints(mark: Mark) -> f32 {
    (mark.index as f32 + mark.share) / STATIONS_PER_PRINT as f32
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
