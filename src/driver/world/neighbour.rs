//! Another car as it is measured in this tick, with nothing that has been learnt of it.

use glam::Vec2;

use super::excursion::Excursion;
use crate::driver::Situation;
use crate::geometry::{Pose, Rectangle, wrap_angle};
use crate::race::{EventKind, OtherCar};

/// A slower car is an obstacle rather than traffic.
pub const STANDING_M_S: f32 = 2.0;
/// A slower car is at rest. In Speed Dreams a braked car creeps down a slope at less than this.
pub const AT_REST_M_S: f32 = 0.5;
/// Accelerations are smoothed over this time, since bumps shake them.
const SMOOTHING_S: f32 = 0.05;
/// After a longer gap in the watch, as in a pit stop, a change of velocity tells nothing.
pub const OUT_OF_DATE_S: f32 = 0.5;

/// What takes more than one tick to measure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    seen_at: f64,
    velocity: Vec2,
    acceleration: Vec2,
    at_rest_for: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub car: OtherCar,
    /// From our centre to its own, along the centre line; negative behind.
    pub gap: f32,
    /// Down the road, and to the left.
    pub velocity: Vec2,
    /// From the road's direction to that in which it points.
    pub heading: f32,
    /// Along its course, and to the left of that.
    pub acceleration: Vec2,
    /// In seconds; 0 while it moves.
    pub at_rest_for: f32,
    pub excursion: Excursion,
    /// Whether ours is to let it by.
    pub has_right_of_way: bool,
}

impl Motion {
    pub fn measure(&mut self, now: &Situation, car: &OtherCar) {
        let dt = (now.view.time - self.seen_at) as f32;
        if dt > 0.0 && dt < OUT_OF_DATE_S {
            let measured = (car.velocity - self.velocity) / dt;
            self.acceleration = self.acceleration.lerp(measured, dt / (dt + SMOOTHING_S));
        } else {
            self.acceleration = Vec2::ZERO;
        }
        // A car that is being served will move on, however long that takes.
        if car.velocity.length() > AT_REST_M_S || car.is_in_pit || now.view.time < 0.0 {
            self.at_rest_for = 0.0;
        } else {
            self.at_rest_for += now.view.dt;
        }
        self.seen_at = now.view.time;
        self.velocity = car.velocity;
    }
}

impl Neighbour {
    pub fn new(
        now: &Situation,
        car: &OtherCar,
        motion: &Motion,
        has_right_of_way: bool,
    ) -> Neighbour {
        let place = now.track.place(car.distance, car.offset);
        let road = now.track.heading(place);
        let velocity = Vec2::from_angle(-road).rotate(car.velocity);
        let heading = wrap_angle(car.pose.heading - road);
        let course = car.velocity.normalize_or_zero();
        Neighbour {
            car: *car,
            gap: now.track.gap(now.car.distance, car.distance),
            velocity,
            heading,
            acceleration: Vec2::new(
                course.dot(motion.acceleration),
                course.perp_dot(motion.acceleration),
            ),
            at_rest_for: motion.at_rest_for,
            excursion: Excursion::new(now.track, place, velocity, heading),
            has_right_of_way,
        }
    }

    pub fn speed(&self) -> f32 {
        self.velocity.length()
    }

    /// Whether it drives the wrong way, or reverses up the road.
    pub fn is_oncoming(&self) -> bool {
        self.velocity.x < -STANDING_M_S
    }

    /// Whether it points down the road, as a car in a queue does and one that has spun does not.
    pub fn faces_down_the_road(&self) -> bool {
        const MOST_ANGLE_RAD: f32 = 0.5;
        self.heading.abs() < MOST_ANGLE_RAD
    }

    /// Whether it has lately spun, and so may well reverse. One that has stood for long is a wreck.
    pub fn may_reverse(&self, now: &Situation) -> bool {
        const WRECK_AFTER_S: f32 = 5.0;
        let has_moved = f64::from(self.at_rest_for + 2.0 * now.view.dt) < now.view.time;
        !self.faces_down_the_road() && has_moved && self.at_rest_for < WRECK_AFTER_S
    }

    /// Whether it stands across the road, and shows no sign of moving again.
    pub fn is_wreck(&self, now: &Situation) -> bool {
        self.at_rest_for > 0.0 && !self.faces_down_the_road() && !self.may_reverse(now)
    }

    /// Whether it races us for a place.
    pub fn is_rival(&self, now: &Situation) -> bool {
        let lead = self.car.raced - now.view.standing.raced;
        let is_on_our_lap = lead.abs() < 0.5 * now.track.length();
        let is_ally = self.car.is_team_mate && !now.briefing.tuning.races_team_mate();
        is_on_our_lap && !is_ally && now.briefing.event.kind == EventKind::Race
    }

    pub fn body(&self) -> Rectangle {
        Rectangle::new(self.car.pose, self.car.size)
    }

    /// Where its body will be if it goes on turning, and slowing, as it does now.
    pub fn body_after(&self, seconds: f32) -> Rectangle {
        let (speed, slowing) = (self.speed(), (-self.acceleration.x).max(0.0));
        let moving_s = if slowing * seconds > speed { speed / slowing } else { seconds };
        let metres = (speed - 0.5 * slowing * moving_s) * moving_s;
        let curvature = self.car.yaw_rate / speed.max(AT_REST_M_S);
        let course = Pose { heading: self.car.velocity.to_angle(), ..self.car.pose };
        let position = course.advanced(metres, curvature).position;
        let heading = self.car.pose.heading + metres * curvature;
        Rectangle::new(Pose { position, heading }, self.car.size)
    }

    /// How far apart its centre and ours are when the bodies touch, along and across a direction
    /// in which our car points.
    pub fn contact(&self, own_size: Vec2, direction: f32) -> Vec2 {
        let (body, along) = (self.body(), Vec2::from_angle(direction));
        Vec2::new(body.reach(along), body.reach(along.perp())) + 0.5 * own_size
    }
}
