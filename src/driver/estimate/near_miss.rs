//! How near the car is to trouble, and to which.

use crate::car::GRAVITY;
use crate::driver::Situation;
use crate::driver::control::{Control, Tyres};
use crate::driver::plan::Mark;
use crate::geometry::Side;
use crate::track::CUTTING_LIMIT_WIDTHS;

/// With less than this share of its weight on the ground, the car is in the air.
const FLYING_LOAD_SHARE: f32 = 0.12;
/// Up to this share of the slip at the limit, a tyre has plenty in hand.
const STEADY_SLIP_SHARE: f32 = 0.5;
/// Being this share over the speed limit is a near miss.
const MOST_OVERSPEED: f32 = 0.2;
/// Off the road, ground with less than this share of the planned friction is poor.
const POOR_GROUND: f32 = 0.75;
/// In rad/s within a tick: a kick from a kerb that is a near miss. With a wheel this many metres from
/// the road's edge, or beyond it, the kerb is to blame.
const HARDEST_KICK: f32 = 0.6;
const BY_THE_EDGE: f32 = 0.1;
/// A wheel on poor ground, a kick, or a lifted side in a turn, is a near miss, but no more than that.
const JUST_A_NEAR_MISS: f32 = 1.01;
/// In seconds, with its bounces. The landing after a longer flight is a lottery.
const LONGEST_FLIGHT: f32 = 1.2;
/// A near miss in the making counts this many times over in the air.
const IN_THE_AIR: f32 = 1.8;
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
        let tyres = control.tyres();
        let (tuning, line, speed_limit) =
            (&now.briefing.tuning.learning, &now.route.line, &now.route.profile.speed_limit);
        let (mark, cross_track_error) = line.nearest(now.car.pose.position, now.car.distance);
        let load: f32 = now.car.wheels.iter().map(|wheel| wheel.load).sum();
        let mut seen = Observation {
            mark,
            dt: now.view.dt,
            severity: cross_track_error.abs() / tuning.most_miss,
            cause: Cause::Straying,
            cross_track_error,
            speed_error: line.between(mark, |index| speed_limit[index]) - now.car.velocity.length(),
            feedback: control.feedback,
            damage,
            speed: now.car.velocity.length(),
            is_flying: load < FLYING_LOAD_SHARE * now.envelope.mass * GRAVITY,
        };
        let course = now.car.pose.heading + now.car.velocity.to_angle();
        let drift = seen.speed * (course - line.heading(mark)).sin().abs();
        seen.consider(Cause::Straying, drift / tuning.most_drift);
        // In the air an error cannot be mended, and its landing is a matter of luck.
        if seen.is_flying {
            seen.consider(Cause::Straying, (IN_THE_AIR * seen.severity).min(JUST_A_NEAR_MISS));
        }
        let slide = tyres.side_slip(1).abs() / now.envelope.best_slip;
        seen.consider(
            Cause::Sliding,
            (slide - STEADY_SLIP_SHARE) / (tuning.most_slide - STEADY_SLIP_SHARE),
        );
        let allowed = speed_limit[line.previous(mark.index)].max(speed_limit[mark.index]);
        seen.consider(Cause::TooFast, (seen.speed / allowed - 1.0) / MOST_OVERSPEED);
        // A top-heavy car that lifts one side in a turn may roll over the next time.
        let turning = line.stations[mark.index].point.curvature.abs() * seen.speed * seen.speed;
        let is_tipping =
            (0..2).any(|side| (side..4).step_by(2).all(|it| tyres.each[it].footing() < 1.0));
        if (seen.is_flying || is_tipping) && turning > GRAVITY && now.envelope.is_top_heavy() {
            seen.consider(Cause::Sliding, JUST_A_NEAR_MISS);
        }
        seen.consider(Cause::Straying, (tyres.flight / LONGEST_FLIGHT).min(JUST_A_NEAR_MISS));
        seen.consider_limits(now);
        seen.consider_ground(now, tyres);
        seen
    }

    /// Keeps the greater severity.
    fn consider(&mut self, cause: Cause, severity: f32) {
        if severity > self.severity {
            (self.cause, self.severity) = (cause, severity);
        }
    }

    /// How much of the line's margin to walls and to the corner-cutting limit is used up.
    fn consider_limits(&mut self, now: &Situation) {
        let (track, place, tuning) = (now.track, now.place, &now.briefing.tuning);
        let used = |gap: f32, planned: f32, least: f32| {
            1.0 - (gap - least) / (planned - least).max(LEAST_MARGIN)
        };
        let side = Side::of(place.offset);
        if track.cutting_side(place) == Some(side) {
            let gap = track.segment(place).half_width() + CUTTING_LIMIT_WIDTHS * now.spec.size.y
                - place.offset.abs();
            self.consider(
                Cause::Edge(side),
                used(gap, tuning.line.cutting_margin, tuning.learning.least_cutting_gap),
            );
        }
        if place.offset.abs() + 0.5 * now.spec.size.x + tuning.line.wall_margin
            > track.open_width(place, side)
        {
            for corner in now.spec.barrier_outline(now.car.pose).corners() {
                let corner = track.locate(corner, place.segment);
                let side = Side::of(corner.offset);
                let gap = track.to_wall(corner, side) - corner.offset.abs();
                self.consider(
                    Cause::Edge(side),
                    used(gap, tuning.line.wall_margin, tuning.learning.least_wall_gap),
                );
            }
        }
    }

    /// Spins begin with a tyre that works hard on poor ground, or with a kerb that kicks a stiff car.
    /// The kicks show in every lap, and the spin only in one of many.
    fn consider_ground(&mut self, now: &Situation, tyres: &Tyres) {
        let line = &now.route.line;
        let planned = line.stations[self.mark.index]
            .point
            .friction
            .min(line.stations[line.next(self.mark.index)].point.friction);
        let poor = (POOR_GROUND * planned)
            .min(now.track.surface(now.track.segment(now.place).road.surface).friction);
        let slip = tyres
            .each
            .iter()
            .filter(|tyre| tyre.friction < poor)
            .map(|tyre| tyre.slip.length())
            .fold(0.0, f32::max);
        let outer_wheel = now.place.offset.abs() + 0.5 * now.spec.track_width();
        let is_by_edge = outer_wheel > now.track.segment(now.place).half_width() - BY_THE_EDGE;
        let kick = if is_by_edge { tyres.kick / HARDEST_KICK } else { 0.0 };
        let severity = kick.max(slip / (STEADY_SLIP_SHARE * now.envelope.best_slip));
        self.consider(Cause::Edge(Side::of(now.place.offset)), severity.min(JUST_A_NEAR_MISS));
    }
}
