//! Giving room to a car alongside, in every tick. A plan takes a quarter of a second to bend, and a
//! car that comes over at 4 m/s has covered a metre by then. So the steering keeps a barrier: for a
//! gap g that closes at the speed c, it turns away with at least the acceleration
//!
//! ```text
//! a = that car's own + damping · c + stiffness · (least gap − g)
//! ```
//!
//! The edge of the road is a barrier of the same kind, and has the last word. Where the tyres cannot
//! give what is asked, the car lifts, unless it is the one in front.

use glam::Vec2;

use super::horizon::Ego;
use super::nearby::Forecast;
use crate::driver::envelope::PathPoint;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::world::{Neighbour, STANDING_M_S, World};
use crate::driver::{Control, Reference};
use crate::geometry::{Side, ramp, stretch, wrap_angle};

/// Nearly critically damped, and as quick as the steering follows.
const DAMPING_PER_S: f32 = 5.0;
const STIFFNESS_PER_S2: f32 = 7.0;
const LEAST_GAP_M: f32 = 0.6;
/// A car counts as alongside from this time before the bodies overlap, and until they are this far clear.
const SOON_S: f32 = 0.6;
const CLEAR_M: f32 = 0.7;
/// A slower car gives room by stopping.
const LEAST_SPEED_M_S: f32 = 6.0;
/// No car further off than this can be alongside soon.
const NEAR_M: f32 = 25.0;
/// So that it does not spin, it turns with no more than this share of its grip, and takes this long
/// to build that up.
const GRIP_SHARE: f32 = 0.95;
const TURN_IN_S: f32 = 0.3;
/// The most that it slows by, to free grip for the turn.
const MOST_EASING_M_S2: f32 = 5.0;
/// A car that leads by more than this would only stay alongside for longer if it slowed.
const IN_FRONT_M: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Flank {
    /// The acceleration to the left that it adds to its path's.
    swerve: f32,
}

/// Accelerations to the left, beyond that of a car which runs parallel to the route.
struct Bounds {
    least: f32,
    most: f32,
}

impl Flank {
    /// Bends the reference away from the cars alongside, and says whether it did.
    pub fn give_room(
        &mut self,
        ego: &Ego,
        world: &World,
        control: &Control,
        reference: &mut Reference,
    ) -> bool {
        if ego.speed < LEAST_SPEED_M_S {
            self.swerve = 0.0;
            return false;
        }
        let course = ego.way.route.line.heading(ego.mark) + ego.heading_error;
        let course_error = wrap_angle(course - reference.heading);
        let correction = control.correction(ego.now, reference.cross_track_error, course_error);
        let squared_speed = ego.speed * ego.speed;
        let parallel = parallel_curvature(ego) * squared_speed;
        let planned = (reference.point.curvature + correction) * squared_speed - parallel;
        let wanted = Bounds::among(ego, world, planned).nearest(planned);

        // All of these count away from the other car.
        let away = Side::of(wanted - planned);
        let grip = GRIP_SHARE * hardest_turn(ego, reference, away);
        let by_edge = (away.sign() * wanted).min(towards_edge(ego, reference, away));
        let by_grip = by_edge.min(grip - away.sign() * parallel);
        let more_than_planned = (by_grip - away.sign() * planned).max(0.0);
        let lacking = by_edge - by_grip.max(away.sign() * planned);
        if lacking > 0.0 && !is_in_front(world) {
            let acceleration = -lacking.min(MOST_EASING_M_S2);
            reference.obey(SpeedLimit { name: Limit::Traffic, speed: ego.speed, acceleration });
        }

        let most_change = grip / TURN_IN_S * ego.now.view.dt;
        let change = away.sign() * more_than_planned - self.swerve;
        self.swerve += change.clamp(-most_change, most_change);
        if self.swerve.abs() < f32::EPSILON {
            return lacking > 0.0;
        }
        reference.point.curvature = (parallel + planned + self.swerve) / squared_speed;
        reference.heading = wrap_angle(course);
        reference.cross_track_error = 0.0;
        true
    }
}

/// The most side acceleration that the car has to one side, in m/s².
fn hardest_turn(ego: &Ego, reference: &Reference, side: Side) -> f32 {
    /// A bank can carry all of a trial turn, and then tells nothing of the grip.
    const LEAST_SHARE: f32 = 0.5;
    let curvature = side.sign() * ego.braking / (ego.speed * ego.speed);
    let trial = PathPoint { curvature, tightening: 0.0, ..reference.point };
    let share = ego.now.envelope.operating_point(&trial, ego.speed).cornering_share();
    ego.braking / share.max(LEAST_SHARE)
}

/// Whether ours leads the nearest car.
fn is_in_front(world: &World) -> bool {
    let nearest = world.neighbours().iter().min_by(|a, b| a.gap.abs().total_cmp(&b.gap.abs()));
    nearest.is_some_and(|it| it.gap < -IN_FRONT_M)
}

/// On the inside of another car, ours keeps grip in hand. At its limit it could not tighten its turn
/// if the pass took longer than planned. `on_path` is the speed that its path allows.
pub fn reserve(ego: &Ego, other: &Forecast, on_path: SpeedLimit) -> Option<SpeedLimit> {
    /// Beside an unsteady car the speed falls by this share, which frees twice that share of the grip.
    const RESERVE_SHARE: f32 = 0.06;
    /// It begins at the first of these times before the two are abreast, and is done by the second.
    const NOTICE_S: [f32; 2] = [1.8, 1.0];
    /// The turn is judged this far on.
    const PREVIEW_S: f32 = 0.8;
    let (seen, line) = (other.present(), &ego.way.route.line);
    let turn = line.point(line.advance(ego.mark, PREVIEW_S * ego.speed)).curvature;
    let towards_outside = turn.signum() * (ego.lateral - seen.lateral);
    if other.is_behind() || towards_outside < 0.5 * other.width {
        return None;
    }
    let closing = (ego.speed - seen.speed).max(f32::EPSILON);
    let until_abreast = (seen.ahead - other.length) / closing;
    let share = 1.0 - RESERVE_SHARE * other.unsteadiness * ramp(until_abreast, NOTICE_S);
    (share < 1.0).then(|| on_path.scaled(Limit::Traffic, share))
}

impl Bounds {
    fn among(ego: &Ego, world: &World, planned: f32) -> Bounds {
        let mut bounds = Bounds { least: f32::NEG_INFINITY, most: f32::INFINITY };
        for neighbour in world.neighbours().iter().filter(|it| it.gap.abs() < NEAR_M) {
            let Some((side, mut away)) = barrier(ego, neighbour) else { continue };
            // The path goes round a car that stands. It only stops a swerve that would come too near.
            if neighbour.speed() < STANDING_M_S {
                away = away.min(side.sign() * planned);
            }
            match side {
                Side::Left => bounds.least = bounds.least.max(away),
                Side::Right => bounds.most = bounds.most.min(-away),
            }
        }
        bounds
    }

    /// Between two cars that both close in, that is the middle.
    fn nearest(&self, planned: f32) -> f32 {
        let Bounds { least, most } = *self;
        if least > most { least.midpoint(most) } else { planned.clamp(least, most) }
    }
}

/// The side of a car on which ours is, and the least acceleration to that side that keeps it clear.
fn barrier(ego: &Ego, neighbour: &Neighbour) -> Option<(Side, f32)> {
    /// Over these angles from the route a car ceases to have a flank to run beside.
    const ASKEW_RAD: [f32; 2] = [0.45, 0.7];
    let (line, frenet, car) = (&ego.way.route.line, ego.way.frenet, &neighbour.car);
    let (mark, lateral) = line.nearest(car.pose.position, car.distance);
    let curvature = line.point(mark).curvature;
    let along = frenet.gap(ego.along, frenet.along(line, mark));
    let ahead = along * stretch(curvature, lateral.midpoint(ego.lateral));
    let velocity = Vec2::from_angle(-line.heading(mark)).rotate(car.velocity);
    let own_velocity = ego.speed * Vec2::from_angle(ego.heading_error);

    // Both cars as if the route were straight.
    let turned = wrap_angle(car.pose.heading - line.heading(mark));
    let own_turned = wrap_angle(ego.now.car.pose.heading - line.heading(ego.mark));
    let contact = neighbour.contact(ego.now.spec.size, car.pose.heading + own_turned - turned);
    let under_way = ramp(velocity.x, [0.0, LEAST_SPEED_M_S]);
    let its_flank = Vec2::from_angle(turned * under_way * (1.0 - ramp(turned.abs(), ASKEW_RAD)));
    let apart = its_flank.perp_dot(Vec2::new(-ahead, ego.lateral - lateral));
    let gap = apart.abs() - contact.y;

    let closing_along = (ahead.signum() * (own_velocity.x - velocity.x)).max(0.0);
    let is_alongside = ahead.abs() - contact.x < CLEAR_M + SOON_S * closing_along;
    // A car that is squarely ahead or behind is for the brakes.
    let is_in_line = gap < -0.5 * contact.y;
    if !is_alongside || is_in_line {
        return None;
    }
    let side = Side::of(apart);
    let closing = side.sign() * (velocity.y - own_velocity.y);
    let its_parallel = velocity.x * velocity.x * curvature / stretch(curvature, lateral);
    let its_own = side.sign() * (neighbour.acceleration.y - its_parallel);
    // The course of a slow car swings about, and says nothing of where it goes.
    let its_own = its_own * under_way;
    Some((side, its_own + DAMPING_PER_S * closing + STIFFNESS_PER_S2 * (LEAST_GAP_M - gap)))
}

/// The most acceleration towards one side from which the car still stays within the brink.
fn towards_edge(ego: &Ego, reference: &Reference, side: Side) -> f32 {
    /// The brink counts where the car is now, and where it will be after this time.
    const PREVIEW_S: f32 = 0.4;
    let (line, frenet) = (&ego.way.route.line, ego.way.frenet);
    let drift = side.sign() * ego.speed * ego.heading_error.sin();
    let later = line.advance(ego.mark, PREVIEW_S * ego.speed);
    let [edge, later_edge] = [ego.mark, later].map(|it| side.sign() * frenet.brink(it, side));
    let edge_drift = (later_edge - edge) / PREVIEW_S;
    let room = edge - side.sign() * ego.lateral;
    let by_steering = STIFFNESS_PER_S2 / DAMPING_PER_S * room;
    let by_grip = (2.0 * spare_grip(ego, reference, side.opposite()) * room.max(0.0)).sqrt();
    DAMPING_PER_S * (by_steering.min(by_grip) - (drift - edge_drift))
}

/// The acceleration to one side that is left beside what the road's own bend is about to take. On the
/// outside of a turn that is little, so a drift towards the edge takes much room to end.
fn spare_grip(ego: &Ego, reference: &Reference, side: Side) -> f32 {
    const PREVIEW_S: f32 = 0.6;
    /// Slowing frees this share of the grip.
    const LEAST_SHARE: f32 = 0.1;
    let now = ego.now;
    let soon = now.track.place(now.car.distance + PREVIEW_S * ego.speed, 0.0);
    let curvature = now.track.segment(soon).curvature;
    let bend = ego.speed * ego.speed * curvature / stretch(curvature, now.place.offset);
    let grip = hardest_turn(ego, reference, side);
    (grip - side.sign() * bend).max(LEAST_SHARE * grip)
}

/// Of a path that keeps the car's distance from the route.
fn parallel_curvature(ego: &Ego) -> f32 {
    let curvature = ego.way.route.line.point(ego.mark).curvature;
    curvature / stretch(curvature, ego.lateral)
}
