//! How near the car is to trouble, and to which.

use crate::car::GRAVITY;
use crate::driver::Situation;
use crate::driver::control::{TyreState, Tyres};
use crate::geometry::Side;
use crate::track::CUTTING_LIMIT_WIDTHS;

/// With less than this share of its weight on the ground, the car is in the air.
const FLYING_LOAD_SHARE: f32 = 0.12;
/// Up to this share of the slip at the limit, the tail is not sliding at all.
const STEADY_SLIP_SHARE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Straying,
    Sliding,
    /// Above the ceiling: it could not brake as planned.
    TooFast,
    /// A wall, or the corner-cutting limit, on that side.
    Edge(Side),
    Bottoming,
}

/// What one tick showed.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub station: usize,
    /// 0 as planned, and 1 at a near miss.
    pub strain: f32,
    pub cause: Cause,
    pub time: f64,
    pub speed: f32,
    pub is_flying: bool,
}

impl Observation {
    pub fn new(now: &Situation, tyres: &Tyres) -> Observation {
        let tuning = &now.briefing.tuning.learning;
        let (mark, miss) = now.route.line.nearest(now.car.pose.position, now.car.distance);
        let load: f32 = now.car.wheels.iter().map(|wheel| wheel.load).sum();
        let mut seen = Observation {
            station: mark.index,
            strain: miss.abs() / tuning.most_miss,
            cause: Cause::Straying,
            time: now.view.time,
            speed: now.car.velocity.length(),
            is_flying: load < FLYING_LOAD_SHARE * now.envelope.mass * GRAVITY,
        };
        let slide =
            0.5 * (tyres.each[2].slip.y + tyres.each[3].slip.y).abs() / now.envelope.best_slip;
        seen.consider(
            Cause::Sliding,
            (slide - STEADY_SLIP_SHARE) / (tuning.most_slide - STEADY_SLIP_SHARE),
        );
        seen.consider(
            Cause::TooFast,
            (seen.speed
                / now.route.speeds.ceiling[now.route.line.previous(mark.index)]
                    .max(now.route.speeds.ceiling[mark.index])
                - 1.0)
                / 0.2,
        );
        seen.consider_edges(now);
        let (side, line) = (Side::of(now.place.offset), &now.route.line);
        let planned = line.stations[mark.index]
            .spot
            .friction
            .min(line.stations[line.next(mark.index)].spot.friction);
        let is_off_road = |tyre: &&TyreState| {
            tyre.friction < 0.75 * planned
                && tyre.friction
                    < now.track.surface(now.track.segment(now.place).road.surface).friction
        };
        let slip = tyres
            .each
            .iter()
            .filter(is_off_road)
            .map(|tyre| tyre.slip.length())
            .fold(0.0, f32::max);
        seen.consider(Cause::Edge(side), (2.0 * slip / now.envelope.best_slip).min(1.01));
        seen
    }

    /// Keeps the greater strain.
    pub fn consider(&mut self, cause: Cause, strain: f32) {
        if strain > self.strain {
            (self.cause, self.strain) = (cause, strain);
        }
    }

    fn consider_edges(&mut self, now: &Situation) {
        let (track, place, tuning) = (now.track, now.place, &now.briefing.tuning);
        let used =
            |gap: f32, planned: f32, least: f32| 1.0 - (gap - least) / (planned - least).max(0.1);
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
}
