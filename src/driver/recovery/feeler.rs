//! The feeler: a stick from the car to the centre of its tightest turning circle, and from there
//! straight at a wall. It touches at the last moment at which turning still avoids the wall.
//!
//! The formulas are for one wall and one way of turning. `x` is the position relative to the
//! closest allowed line, negative on the free side; `a` is the heading, 90° straight at the wall and
//! 180° along it after turning away; `r` is the turning radius; `s` is the way until the turn begins.

use std::f32::consts::PI;

use glam::Vec2;

use super::chassis::{Chassis, Direction};
use crate::geometry::{Circle, Edge, Pose, Side, wrap_angle};

/// Below this heading the turn would lead through the wall, which is then the other side's affair.
const LEAST_HEADING: f32 = 0.25 * PI;

/// How far the car would cross the line if it went straight for `s` and then turned.
pub fn overshoot(x: f32, a: f32, r: f32, s: f32) -> f32 {
    x + s * a.sin() + r * (1.0 + a.cos())
}

/// The heading at which [`overshoot`] is exactly 0: the steepest that is still safe.
pub fn smoothed_heading(x: f32, r: f32, s: f32) -> f32 {
    if x >= 0.0 {
        return PI;
    }
    s.atan2(r) + (-(x + r) / r.hypot(s)).min(1.0).acos()
}

/// A moving car's feeler, for walls on one side.
#[derive(Clone, Copy, Debug)]
pub struct Feeler {
    /// The rear axle's position and direction of travel, which in reverse is not where the car points.
    pub motion: Pose,
    /// Where the wall is, looking in that direction. The car turns to the other side.
    pub side: Side,
    pub radius: f32,
    /// The way that the car covers before it turns.
    pub lead: f32,
    /// How much wider than the axle's circle the body's outer corner swings, with the margin.
    pub swing: f32,
}

/// What a car can do about a wall.
#[derive(Clone, Copy, Debug)]
pub struct Response {
    /// The sideways acceleration that it can count on, and the time until it has it.
    pub grip: f32,
    pub lag: f32,
    /// The room to leave.
    pub margin: f32,
}

/// What a feeler that touches a wall asks for.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// The direction of travel to take.
    pub course: f32,
    /// The wall's direction.
    pub parallel: f32,
    /// The largest radius that clears the wall on the present course; 0 if none does.
    pub radius: f32,
}

impl Feeler {
    pub fn new(
        chassis: &Chassis,
        motion: Pose,
        direction: Direction,
        side: Side,
        speed: f32,
        Response { grip, lag, margin }: Response,
    ) -> Feeler {
        let radius = (speed * speed / grip).max(chassis.tightest.recip());
        let overhang = chassis.half_size.x + direction.sign() * chassis.to_middle;
        let swing = (radius + chassis.half_size.y).hypot(overhang) - radius + margin;
        Feeler { motion, side, radius, lead: speed * lag, swing }
    }

    /// Feels for a wall, taken as endless. Any wall is a rotation of the formulas' wall, and the
    /// other side is their mirror image.
    pub fn touch(&self, wall: Edge) -> Option<Touch> {
        let along = wall.span().try_normalize()?;
        let lateral = self.side.sign() * along.perp_dot(wall.from - self.motion.position);
        let parallel = (along * lateral.signum()).to_angle();
        let a = PI - self.side.sign() * wrap_angle(self.motion.heading - parallel);
        let x = self.swing - lateral.abs();
        ((LEAST_HEADING..PI).contains(&a) && overshoot(x, a, self.radius, self.lead) > 0.0).then(
            || Touch {
                parallel,
                course: parallel
                    + self.side.sign() * (PI - smoothed_heading(x, self.radius, self.lead)),
                radius: (-(x + self.lead * a.sin()) / (1.0 + a.cos())).max(0.0),
            },
        )
    }

    /// Whether the outer corner's circle meets this very piece of wall, somewhere ahead.
    pub fn sweeps(&self, wall: Edge) -> bool {
        let centre = self.motion.to_world(Vec2::new(self.lead, -self.side.sign() * self.radius));
        let crossing = Circle { centre, radius: self.radius + self.swing }.crossing(wall);
        crossing.is_some_and(|share| self.motion.to_local(wall.at(share)).x > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use proptest::prelude::*;

    use super::*;
    use crate::car::{Conditions, Level};
    use crate::{fixtures, physics};

    /// The turning radius and the step of a Robocode tank, for which the feeler was invented.
    const R: f32 = 114.545;
    const S: f32 = 8.0;

    /// The original's approximate answer.
    fn approximate(x: f32, a: f32) -> f32 {
        (-(x + S * a.sin()) / R - 1.0).acos()
    }

    #[test]
    fn head_on_it_touches_one_radius_and_one_step_from_the_line() {
        assert!(
            overshoot(-122.6, FRAC_PI_2, R, S) < 0.0 && overshoot(-122.5, FRAC_PI_2, R, S) > 0.0
        );
        assert!((smoothed_heading(-122.545, R, S) - FRAC_PI_2).abs() < 1e-4);
    }

    #[test]
    fn the_original_is_a_little_sharp_above_a_right_angle_and_a_little_lax_below() {
        for (x, sign) in [(-30.0, 1.0), (-80.0, 1.0), (-160.0, -1.0), (-200.0, -1.0)] {
            let exact = smoothed_heading(x, R, S);
            // A tank that needs smoothing is a tick's turn short of the answer.
            let error = approximate(x, exact - S / R) - exact;
            assert!((0.0..0.01).contains(&(sign * error)), "{x}: {error}");
        }
    }

    #[test]
    fn at_or_past_the_line_it_runs_parallel() {
        for x in [0.0, 1.0, 500.0] {
            assert_eq!(smoothed_heading(x, R, S), PI);
        }
    }

    #[test]
    fn a_stepped_tank_closes_up_to_the_line_and_never_crosses_it() {
        for start in [30f32, 60.0, 90.0, 150.0] {
            let (mut x, mut a) = (-400.0, start.to_radians());
            for _ in 0..200 {
                let turned = a.max(smoothed_heading(x, R, S));
                assert!(turned - a <= 1.2 * S / R, "it turns faster than it can");
                (x, a) = (x + S * turned.sin(), turned);
                assert!(x < 1e-3);
            }
            assert!(x > -0.5, "from {start}° it stays {x} from the line");
        }
    }

    static CHASSIS: std::sync::LazyLock<Chassis> = std::sync::LazyLock::new(|| {
        Chassis::new(
            &physics::spec(&fixtures::car("car1-trb1"), Conditions::torcs(Level::Pro)).unwrap(),
        )
    });

    proptest! {
        #![proptest_config(fixtures::seeded())]

        #[test]
        fn the_smoothed_heading_solves_the_exact_equation(
            r in 3f32..300.0, s in 0f32..20.0, share in 0.001f32..0.999,
        ) {
            let x = -2.0 * r * share;
            prop_assert!(overshoot(x, smoothed_heading(x, r, s), r, s).abs() < 1e-4 * r);
        }

        #[test]
        fn a_car_that_turns_when_it_touches_just_clears_any_wall(
            bearing in -PI..PI, approach in 0.5f32..2.0, speed in 2f32..30.0,
            is_left: bool, is_forward: bool, is_flipped: bool,
        ) {
            const MARGIN: f32 = 0.3;
            const STEP: f32 = 0.05;
            let (side, direction) = (Side::BOTH[usize::from(is_left)], Direction::BOTH[usize::from(!is_forward)]);
            let frame = Pose { position: Vec2::new(40.0, -70.0), heading: bearing };
            let ends = if is_flipped { [900.0, -900.0] } else { [-900.0, 900.0] };
            let [from, to] = ends.map(|along| frame.to_world(Vec2::new(along, side.sign() * 150.0)));
            let mut motion = Pose { heading: bearing + side.sign() * approach, ..frame };
            let response = Response { grip: 10.0, lag: 0.0, margin: MARGIN };
            let feeler = |motion| Feeler::new(&CHASSIS, motion, direction, side, speed, response);
            while feeler(motion).touch(Edge { from, to }).is_none() {
                motion = motion.advanced(STEP, 0.0);
            }
            let radius = feeler(motion).radius;
            let nearest = (0..(approach * radius / STEP) as u32).flat_map(|step| {
                let at = motion.advanced(step as f32 * STEP, -side.sign() / radius);
                let axle = Pose { heading: at.heading + if is_forward { 0.0 } else { PI }, ..at };
                CHASSIS.footprint(axle).corners()
            });
            let room = nearest.map(|corner| 150.0 - side.sign() * frame.to_local(corner).y).fold(f32::INFINITY, f32::min);
            prop_assert!((room - MARGIN).abs() < 2.0 * STEP, "{room}");
        }
    }

    #[test]
    fn a_wall_that_closes_in_from_the_left_never_turns_the_car_left() {
        let motion = Pose { position: Vec2::ZERO, heading: 0.2 };
        let response = Response { grip: 10.0, lag: 0.1, margin: 0.3 };
        let wall = Edge { from: Vec2::new(-20.0, 2.0), to: Vec2::new(40.0, 2.0) };
        let touches = |side| {
            Feeler::new(&CHASSIS, motion, Direction::Forward, side, 30.0, response).touch(wall)
        };
        assert!(touches(Side::Left).is_some() && touches(Side::Right).is_none());
    }

    #[test]
    fn a_wall_that_ends_before_the_turn_gets_there_is_not_swept() {
        let motion = Pose { position: Vec2::ZERO, heading: 0.8 };
        let response = Response { grip: 10.0, lag: 0.1, margin: 0.3 };
        let feeler = Feeler::new(&CHASSIS, motion, Direction::Forward, Side::Left, 20.0, response);
        let wall = |to: f32| Edge { from: Vec2::new(-20.0, 10.0), to: Vec2::new(to, 10.0) };
        assert!(feeler.touch(wall(2.0)).is_some());
        assert!(feeler.sweeps(wall(40.0)) && !feeler.sweeps(wall(2.0)));
    }
}
