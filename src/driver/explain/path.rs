//! Where the driver means to go in the next seconds, for the replay to draw.

use glam::Vec2;

use crate::driver::Driver;
#[cfg(feature = "harness")]
use crate::geometry::Pose;
use crate::geometry::wrap_angle;
use crate::race::View;

const HORIZON_S: f32 = 3.0;
/// A slower car is about to gain speed, and its path is shown as if it had this much.
const LEAST_SPEED_M_S: f32 = 8.0;
/// The steering's answer is worked out so often between two points.
const STEPS_PER_POINT: usize = 10;

impl Driver {
    /// Points at even times along its way. A car that is off its path comes back to it as the
    /// steering would bring it, from where it is and the way that it is heading.
    pub fn intended_path<const POINTS: usize>(&self, view: &View) -> [Vec2; POINTS] {
        let state = &self.state;
        let now = state.estimate.situation(view, &self.prepared.briefing);
        let course = state.racecraft.course(&now);
        let on_path = |along_m: f32| {
            let [point, ahead] = [along_m, along_m + 1.0].map(|m| course.point(m));
            (point, (ahead - point).normalize_or_zero())
        };
        let speed = view.car.velocity.length().max(LEAST_SPEED_M_S);
        let step_m = speed * HORIZON_S / (POINTS * STEPS_PER_POINT) as f32;
        let tightest = now.spec.tightest_curvature();

        let (beside, direction) = on_path(0.0);
        let sideslip = view.car.velocity.y.atan2(speed);
        let mut along_m = 0.0;
        let mut cross_track_error = direction.perp_dot(view.car.pose.position - beside);
        let mut course_error = wrap_angle(view.car.pose.heading + sideslip - direction.to_angle());
        std::array::from_fn(|_| {
            for _ in 0..STEPS_PER_POINT {
                let curvature = state.control.correction(&now, cross_track_error, course_error);
                course_error += step_m * curvature.clamp(-tightest, tightest);
                cross_track_error += step_m * course_error.sin();
                along_m += step_m * course_error.cos();
            }
            let (point, direction) = on_path(along_m.max(0.0));
            point + cross_track_error * direction.perp()
        })
    }

    /// What is left of its escape plan, as poses of the car's middle. The plan itself is for the
    /// rear axle, and holds the whole of the leg that is being driven.
    #[cfg(feature = "harness")]
    pub fn escape_ahead(&self, view: &View) -> Vec<Pose> {
        /// A winding leg may turn away from the car before it has come this near.
        const NEAR_M: f32 = 4.0;
        let [_, rear_axle] = &self.prepared.plan.envelope.spec.axles;
        let mut plan = self.escape_plan();
        for pose in &mut plan {
            pose.position = pose.to_world(Vec2::new(-rear_axle.ahead, 0.0));
        }
        let to_car = |pose: Pose| pose.position.distance(view.car.pose.position);
        let is_driven = |pair: &&[Pose]| {
            let [this, next] = [pair[0], pair[1]].map(to_car);
            this > NEAR_M || next <= this
        };
        let driven = plan.windows(2).take_while(is_driven).count();
        plan.split_off(driven)
    }
}
