//! How a car's drag falls in the wake of another.

use crate::geometry::wrap_angle;
use crate::physics::Vehicle;

const LEAST_SPEED: f32 = 10.0;
/// The headings of both cars agree within this.
const ALIGNED: f32 = 8f32.to_radians();
/// The leader is within this of straight ahead.
const WAKE_SPREAD: f32 = 10f32.to_radians();

/// What is left of the follower's body drag: 1 in free air.
pub fn drag_share(follower: &Vehicle, leader: &Vehicle) -> f32 {
    let (own, to_leader) = (follower.velocity(), leader.pose().position - follower.pose().position);
    let leader_speed = leader.velocity().length();
    let is_in_wake = own.perp_dot(to_leader).abs() < WAKE_SPREAD * own.dot(to_leader)
        && wrap_angle(follower.pose().heading - leader.pose().heading).abs() < ALIGNED
        && own.length().min(leader_speed) > LEAST_SPEED;
    if !is_in_wake {
        return 1.0;
    }
    let aero = &leader.spec().aero;
    let wake_length = 0.5 * (aero.body_drag + aero.wings[1].drag(0.0)) * leader_speed;
    (1.0 - (-to_leader.length() / wake_length).exp()).powi(2)
}
