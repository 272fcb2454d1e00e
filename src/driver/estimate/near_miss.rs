//! How near the car is to losing control or leaving the road, and why.

use crate::car::GRAVITY;
use crate::driver::Situation;
use crate::driver::control::{Control, REAR, Tyres};
use crate::driver::plan::Mark;
use crate::geometry::{Side, ramp};
use crate::track::CUTTING_LIMIT_WIDTHS;

/// With less than this share of its weight on the ground, the car is in the air.
const FLYING_LOAD_SHARE: f32 = 0.12;
/// Up to this share of the slip at the limit, a tyre has plenty in hand.
const STEADY_SLIP_SHARE: f32 = 0.5;
/// Being this share over the speed limit is a near miss.
const MOST_OVERSPEED: f32 = 0.2;
/// Off the road, ground with less than this share of the planned friction is poor.
const POOR_GROUND: f32 = 0.75;
/// A change of the yaw rate within a tick, in rad/s, that counts as a kick.
const KICK: f32 = 0.6;
/// A kerb that kicks this hard spins the car too often to be worth any time.
const SPINNING_KICK: f32 = 1.2;
/// So does a bump in the road, above the speed at which a spin ends in a wall.
const CRASHING_M_S: f32 = 35.0;
/// With a wheel this many metres from the road's edge, or beyond it, the kerb is to blame for a kick.
const BY_THE_EDGE: f32 = 0.1;
/// A flight or a kick can be a near miss, but the car is lost only by what follows.
const MOST_OF_A_JOLT: f32 = 1.01;
/// In seconds, with its bounces. The landing after a longer flight is a lottery.
const LONGEST_FLIGHT: f32 = 1.2;
/// Straying counts this many times over in the air, where it cannot be mended.
const IN_THE_AIR: f32 = 1.8;
/// Over these speeds the luck of the bumps comes to move a car by this much more from lap to lap.
const VERY_FAST_M_S: [f32; 2] = [70.0, 90.0];
const WALL_GAP_AT_SPEED_M: f32 = 0.5;
/// However the margins are tuned, a near miss takes at least this many metres of them.
const LEAST_MARGIN: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    #[default]
    Straying,
    Sliding,
    /// Above the speed limit: it could not brake as planned.
    TooFast,
    /// A wall, poor ground or the corner-cutting limit, on that side.
    Edge(Side),
    Bottoming,
}

/// What one tick showed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Observation {
    pub mark: Mark,
    pub dt: f32,
    /// 0 as planned, and 1 at a near miss.
    pub severity: f32,
    pub cause: Cause,
    /// Something that does no harm in this lap, but begins a spin in one of many.
    pub warning: Option<Cause>,
    pub cross_track_error: f32,
    /// The speed limit less the speed.
    pub speed_error: f32,
    /// The curvature that the steering's feedback asked for.
    pub feedback: f32,
    /// In points.
    pub damage: f32,
    pub speed: f32,
    pub is_flying: bool,
}

impl Observation {
    pub fn new(now: &Situation, control: &Control, damage: f32) -> Observation {
        let (tyres, line) = (control.tyres(), &now.route.line);
        let (mark, cross_track_error) = line.nearest(now.car.pose.position, now.car.distance);
        let speed = now.car.velocity.length();
        let speed_limit = line.between(mark, |index| now.route.profile.speed_limit[index]);
        let load: f32 = now.car.wheels.iter().map(|wheel| wheel.load).sum();
        let mut seen = Observation {
            mark,
            dt: now.view.dt,
            cross_track_error,
            speed_error: speed_limit - speed,
            feedback: control.feedback,
            damage,
            speed,
            is_flying: load < FLYING_LOAD_SHARE * now.envelope.mass * GRAVITY,
            ..Observation::default()
        };
        seen.consider_path(now, tyres);
        seen.consider_limits(now);
        seen.consider_kick(now, tyres);
        seen.warning = if is_upset_by_edge(now, tyres, mark) {
            Some(Cause::Edge(Side::of(now.place.offset)))
        } else {
            is_tipping(now, tyres, mark).then_some(Cause::Sliding)
        };
        seen
    }

    pub fn is_near_miss(&self) -> bool {
        self.severity > 1.0
    }

    /// Keeps the greater severity.
    fn consider(&mut self, cause: Cause, severity: f32) {
        if severity > self.severity || severity.is_nan() {
            (self.cause, self.severity) = (cause, severity);
        }
    }

    /// How well the car keeps to its line and its speed limit.
    fn consider_path(&mut self, now: &Situation, tyres: &Tyres) {
        let (tuning, line) = (&now.briefing.tuning.learning, &now.route.line);
        let course = now.car.pose.heading + now.car.velocity.to_angle();
        let drift = self.speed * (course - line.heading(self.mark)).sin().abs();
        self.consider(Cause::Straying, self.cross_track_error.abs() / tuning.most_miss);
        self.consider(Cause::Straying, drift / tuning.most_drift);
        if self.is_flying {
            self.consider(Cause::Straying, (IN_THE_AIR * self.severity).min(MOST_OF_A_JOLT));
        }
        self.consider(Cause::Straying, (tyres.flight / LONGEST_FLIGHT).min(MOST_OF_A_JOLT));

        let slide = tyres.side_slip(REAR).abs() / now.envelope.best_slip - STEADY_SLIP_SHARE;
        self.consider(Cause::Sliding, slide / (tuning.most_slide - STEADY_SLIP_SHARE));

        let speed_limit = &now.route.profile.speed_limit;
        let allowed = speed_limit[line.previous(self.mark.index)].max(speed_limit[self.mark.index]);
        self.consider(Cause::TooFast, (self.speed / allowed - 1.0) / MOST_OVERSPEED);
    }

    /// Whether a kick spins the car is a matter of luck, so the kick itself counts.
    fn consider_kick(&mut self, now: &Situation, tyres: &Tyres) {
        let severity = (tyres.kick / SPINNING_KICK).min(MOST_OF_A_JOLT);
        if is_by_the_edge(now) {
            self.consider(Cause::Edge(Side::of(now.place.offset)), severity);
        } else if self.speed > CRASHING_M_S {
            self.consider(Cause::Sliding, severity);
        }
    }

    /// How much of the line's margin to walls and to the corner-cutting limit is used up.
    fn consider_limits(&mut self, now: &Situation) {
        let (track, place) = (now.track, now.place);
        let (planned, least) = (&now.briefing.tuning.line, &now.briefing.tuning.learning);
        let side = Side::of(place.offset);
        if track.cutting_side(place) == Some(side) {
            let limit = track.segment(place).half_width() + CUTTING_LIMIT_WIDTHS * now.spec.size.y;
            let gap = limit - place.offset.abs();
            let used = margin_used(gap, planned.cutting_margin, least.least_cutting_gap);
            self.consider(Cause::Edge(side), used);
        }
        let for_speed = WALL_GAP_AT_SPEED_M * ramp(self.speed, VERY_FAST_M_S);
        let reach = place.offset.abs() + 0.5 * now.spec.size.x + planned.wall_margin + for_speed;
        if reach > track.open_width(place, side) {
            for corner in now.spec.barrier_outline(now.car.pose).corners() {
                let corner = track.locate(corner, place.segment);
                let side = Side::of(corner.offset);
                let gap = track.to_wall(corner, side) - corner.offset.abs() - for_speed;
                let used = margin_used(gap, planned.wall_margin, least.least_wall_gap);
                self.consider(Cause::Edge(side), used);
            }
        }
    }
}

/// 0 at the planned gap, and 1 at the least.
fn margin_used(gap: f32, planned: f32, least: f32) -> f32 {
    1.0 - (gap - least) / (planned - least).max(LEAST_MARGIN)
}

/// Whether a tyre works hard on poor ground, or a kerb has kicked the car.
fn is_upset_by_edge(now: &Situation, tyres: &Tyres, mark: Mark) -> bool {
    let (line, segment) = (&now.route.line, now.track.segment(now.place));
    let [here, next] =
        [mark.index, line.next(mark.index)].map(|it| line.stations[it].point.friction);
    let poor = (POOR_GROUND * here.min(next)).min(now.track.surface(segment.road.surface).friction);
    let steady = STEADY_SLIP_SHARE * now.envelope.best_slip;
    let slips = tyres.each.iter().any(|tyre| tyre.friction < poor && tyre.slip.length() > steady);
    slips || (tyres.kick > KICK && is_by_the_edge(now))
}

fn is_by_the_edge(now: &Situation) -> bool {
    let outer_wheel = now.place.offset.abs() + 0.5 * now.spec.track_width();
    outer_wheel > now.track.segment(now.place).half_width() - BY_THE_EDGE
}

/// Whether a top-heavy car lifts one side in a hard turn. The banking bears its part of that turn.
fn is_tipping(now: &Situation, tyres: &Tyres, mark: Mark) -> bool {
    let point = now.route.line.stations[mark.index].point;
    let on_tyres = point.curvature * now.car.velocity.length_squared() + GRAVITY * point.bank;
    let is_lifted = |wheels: [usize; 2]| wheels.iter().all(|&it| tyres.each[it].footing() < 1.0);
    on_tyres.abs() > GRAVITY
        && (is_lifted([0, 2]) || is_lifted([1, 3]))
        && now.envelope.is_top_heavy()
}
