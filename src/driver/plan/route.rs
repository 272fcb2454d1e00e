use std::sync::Arc;

use super::{Line, Mark, VelocityProfile};
use crate::car::CarState;
use crate::driver::Reference;
use crate::driver::envelope::PathPoint;
use crate::driver::limits::PEDAL_RESPONSE_S;

/// An answer holds for a whole tick, so the car aims this many seconds ahead.
const LOOK_AHEAD: f32 = 0.02;
/// The change of speed is taken over at least this many metres.
const LEAST_REACH: f32 = 0.5;

/// A line, and the speeds along it.
#[derive(Clone, Debug)]
pub struct Route {
    pub line: Arc<Line>,
    pub profile: VelocityProfile,
}

impl Route {
    pub fn lap_time(&self) -> f32 {
        self.profile.lap_time(&self.line)
    }

    /// The station that a flying lap passes some seconds later, or earlier; at most a third of a lap away.
    pub fn station_after(&self, mut station: usize, seconds: f32) -> usize {
        let mut left = seconds.abs();
        for _ in 0..self.line.stations.len() / 3 {
            left -= self.line.stations[station].length / self.profile.expected[station];
            if left < 0.0 {
                break;
            }
            station =
                if seconds > 0.0 { self.line.next(station) } else { self.line.previous(station) };
        }
        station
    }

    /// What a car has to do now to follow this route.
    pub fn reference(&self, car: &CarState) -> Reference {
        let (line, profile, speed) = (&self.line, &self.profile, car.velocity.length());
        let (mark, cross_track_error) = line.nearest(car.pose.position, car.distance);
        let point = line.point(line.advance(mark, LOOK_AHEAD * speed));
        let limit = self.squared_limit(mark).sqrt();
        Reference {
            cross_track_error,
            heading: line.heading(mark),
            point: PathPoint {
                friction: point.friction * profile.corrections[mark.index].grip,
                ..point
            },
            speed: limit,
            acceleration: self.acceleration(mark, limit, speed),
            feedforward: profile.corrections[mark.index].feedforward,
            ..Reference::default()
        }
    }

    fn squared_limit(&self, mark: Mark) -> f32 {
        self.line.between(mark, |index| self.profile.speed_limit[index].powi(2))
    }

    /// How fast the speed `limit` at a mark falls. The pedals take that fall to go on, so where it is
    /// about to end, a car that is below it is given only as much as it needs.
    fn acceleration(&self, mark: Mark, limit: f32, speed: f32) -> f32 {
        let reach = (2.0 * LOOK_AHEAD * speed).max(LEAST_REACH);
        let soon = self.squared_limit(self.line.advance(mark, reach));
        let on_limit = (soon - limit * limit) / (2.0 * reach);
        let is_below_a_fall = on_limit < 0.0 && speed < limit;
        if !is_below_a_fall {
            return on_limit;
        }
        let mut needed = (soon - speed * speed) / (2.0 * reach);
        let mut index = self.line.next(mark.index);
        let mut metres = (1.0 - mark.share) * self.line.stations[mark.index].length;
        loop {
            let there = self.profile.speed_limit[index];
            needed = needed.min((there * there - speed * speed) / (2.0 * metres.max(reach)));
            if metres > PEDAL_RESPONSE_S * speed {
                break;
            }
            metres += self.line.stations[index].length;
            index = self.line.next(index);
        }
        let by_feedback = (limit - speed) / PEDAL_RESPONSE_S;
        (needed - by_feedback).clamp(on_limit, 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::skid_pad::{STRAIGHT, SkidPad};

    /// Of a car on a straight whose speed is capped at 50 m/s for a few metres: its lowest speed
    /// there, and the hardest that it has braked.
    fn through_a_cap(speed: f32, metres_before: f32) -> (f32, f32) {
        let mut pad = SkidPad::new(STRAIGHT, "car1-trb1");
        let capped = pad.route.line.mark(metres_before).index;
        pad.route.profile.corrections[capped..capped + 2]
            .iter_mut()
            .for_each(|it| it.cap_speed(50.0));
        pad.route.profile.plan(&pad.route.line, &pad.envelope);
        let (mut car, mut slowest, mut brake) = (pad.car_at(speed), f32::INFINITY, 0f32);
        while car.driven < metres_before + 10.0 {
            let view = car.view(Default::default());
            let reference = pad.route.reference(&view.car);
            car.tick(&pad.situation(&view), |now, control| control.follow(now, &reference));
            slowest = slowest.min(car.car.velocity.x);
            brake = brake.max(car.control.answered().brake);
        }
        (slowest, brake)
    }

    #[test]
    fn a_car_whose_speed_is_no_number_still_gets_an_answer() {
        let pad = SkidPad::new(STRAIGHT, "car1-trb1");
        let car = CarState { velocity: glam::Vec2::NAN, ..pad.car_at(0.0).car };
        assert!((pad.route.reference(&car).speed - pad.limit()).abs() < 1.0);
    }

    #[test]
    fn it_brakes_for_a_cap_only_if_it_is_too_fast_for_it() {
        let (slowest, brake) = through_a_cap(60.0, 100.0);
        assert!((slowest - 50.0).abs() < 1.0 && brake > 0.1, "{slowest} m/s, {brake}");
        assert_eq!(through_a_cap(48.5, 15.0).1, 0.0);
    }
}
