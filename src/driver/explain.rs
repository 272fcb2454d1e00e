//! Why the driver does what it does: in one tick, and over its whole plan.

mod path;

use glam::Vec2;

use super::limits::Limit;
use super::plan::{Correction, Plan, VelocityProfile};
use super::preparation::Gap;
use super::{Briefing, Driver, racecraft};
use crate::car::{GRAVITY, Setup};
use crate::geometry::Side;
use crate::race::View;

/// Within this many m/s of its target, a car is held back by the target.
const AT_TARGET: f32 = 0.7;
/// A margin that takes a smaller share of the speed is not worth naming.
const LEAST_MARGIN: f32 = 0.03;

/// What sets the planned speed at one station.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Power,
    Traction,
    Braking,
    Grip,
    Crest,
    SteeringLock,
    /// Grip, on a line that a wall keeps from being wider.
    Wall,
    /// The rehearsal found that the modelled limit was too much here.
    Margin,
}

/// One tick.
#[derive(Clone, Copy, Debug)]
pub struct Explanation {
    /// The plan's, or less where traffic, the pits or a wall ask for that.
    pub target_speed: f32,
    /// From the centre line.
    pub target_offset: f32,
    pub limited_by: Limit,
    /// The grip that the car is found to have, as a share of that which it was told of.
    pub grip: f32,
    /// Of each tyre: ahead, positive under braking; and to the left.
    pub slips: [Vec2; 4],
}

/// The plan for a race.
#[derive(Clone, Debug)]
pub struct Outline {
    pub setup: Setup,
    /// In seconds.
    pub planned_lap: f32,
    pub ideal_lap: f32,
    /// In litres.
    pub fuel_per_lap: f32,
    pub starting_fuel: f32,
    pub stops: Vec<racecraft::FuelStop>,
    pub stations: Vec<Waypoint>,
}

/// One station of the racing line.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub position: Vec2,
    pub heading: f32,
    pub curvature: f32,
    /// Along the centre line, and to its left.
    pub distance: f32,
    pub offset: f32,
    pub gear: i32,
    pub planned: LimitedSpeed,
    /// Without the margins from the rehearsal.
    pub modelled: LimitedSpeed,
}

#[derive(Clone, Copy, Debug)]
pub struct LimitedSpeed {
    pub speed: f32,
    pub reason: Reason,
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["power", "traction", "braking", "grip", "crest", "steering lock", "wall", "margin"]
            [self as usize]
    }
}

impl Driver {
    /// Explains its last answer, given the view that it answered. It allocates nothing.
    pub fn explain(&self, view: &View) -> Explanation {
        let (state, briefing) = (&self.state, &self.prepared.briefing);
        let (now, reference) = (state.estimate.situation(view, briefing), state.reference);
        let planned_speed =
            now.route.profile.expected[now.route.line.mark(view.car.distance).index];
        Explanation {
            target_speed: reference.speed.min(planned_speed),
            target_offset: now.place.offset - reference.cross_track_error,
            limited_by: self.limited_by(view),
            grip: state.estimate.grip(),
            slips: state.control.tyres().each.map(|tyre| tyre.slip),
        }
    }

    /// The name of the least limit, unless the car cannot reach even that.
    fn limited_by(&self, view: &View) -> Limit {
        let (state, limit) = (&self.state, self.state.reference.limit());
        let is_at_target = view.car.velocity.length() > limit.aim() - AT_TARGET;
        let holds_back = state.estimate.envelope.effort < 1.0;
        if state.recovery.has_controls() {
            Limit::Recovery
        } else if state.control.is_flat_out() {
            Limit::Power
        } else if holds_back && (!is_at_target || limit.name == Limit::Corner) {
            Limit::Pace
        } else if is_at_target {
            limit.name
        } else {
            Limit::Traction
        }
    }

    /// Working it out takes about as long as the planning did.
    pub fn gap(&self) -> Gap {
        Gap::new(&self.prepared.briefing, &self.prepared.plan)
    }

    /// Its plan, with the [`Driver::gap`] worked out.
    pub fn outline(&self) -> Outline {
        let (plan, briefing) = (&self.prepared.plan, &self.prepared.briefing);
        let (line, spec) = (&plan.route.line, &plan.envelope.spec);
        let untried = vec![Correction::new(briefing.tuning.learning.boldness); line.stations.len()];
        let (rehearsed, untried) =
            (&plan.route.profile, VelocityProfile::with_corrections(line, &plan.envelope, untried));
        let waypoint = |index: usize| {
            let station = &line.stations[index];
            let [mut planned, modelled] = [rehearsed, &untried].map(|profile| LimitedSpeed {
                speed: profile.expected[index],
                reason: reason(briefing, plan, profile, index),
            });
            let is_at_limit = planned.speed >= rehearsed.corrections[index].speed_cap
                || ![Reason::Power, Reason::Traction, Reason::Braking].contains(&planned.reason);
            if is_at_limit && planned.speed < (1.0 - LEAST_MARGIN) * modelled.speed {
                planned.reason = Reason::Margin;
            }
            Waypoint {
                position: station.position,
                heading: station.heading,
                curvature: station.point.curvature,
                distance: index as f32 * line.spacing,
                offset: station.offset,
                gear: spec.best_gear(planned.speed),
                planned,
                modelled,
            }
        };
        let gap = self.gap();
        Outline {
            setup: plan.setup.clone(),
            planned_lap: gap.driven,
            ideal_lap: gap.ideal,
            fuel_per_lap: plan.fuel_per_lap,
            starting_fuel: spec.starting_fuel,
            stops: racecraft::planned_stops(briefing, plan),
            stations: (0..line.stations.len()).map(waypoint).collect(),
        }
    }
}

/// Any but a margin.
fn reason(briefing: &Briefing, plan: &Plan, profile: &VelocityProfile, index: usize) -> Reason {
    /// A corner takes at least this share of the grip, and a crest this share of the weight.
    const CORNERING: f32 = 0.97;
    const CREST: f32 = 0.15;
    /// In seconds.
    const CREST_AHEAD: f32 = 0.6;
    /// From this share on, it is the corner that leaves the driven wheels no grip.
    const AT_APEX: f32 = 0.9;
    /// The share of the tightest turn from which the tyres' slip uses up the lock.
    const AT_LOCK: f32 = 0.7;
    let (speed, station) = (profile.expected[index], &plan.route.line.stations[index]);
    let (spec, point) = (&plan.envelope.spec, profile.point(&plan.route.line, index));
    let forces = plan.envelope.operating_point(&point, speed);
    let (place, side) = (plan.corridor.gates[index].place, Side::of(station.offset));
    let to_wall =
        briefing.track.to_wall(place, side) - station.offset.abs() - 0.5 * spec.overall_width;
    let (is_free, cornering) = (speed < profile.speed_limit[index], forces.cornering_share());
    // The line does its turning before a crest, and so is slowest there.
    let (line, last) = (&plan.route.line, plan.route.station_after(index, CREST_AHEAD));
    let is_light = |it: usize| -line.stations[it].point.dip * speed * speed > CREST * GRAVITY;
    let reasons = [
        (is_free && !forces.is_traction_limited(), Reason::Power),
        (is_free && cornering < AT_APEX, Reason::Traction),
        (!is_free && cornering < CORNERING, Reason::Braking),
        (point.curvature.abs() > AT_LOCK * spec.tightest_curvature(), Reason::SteeringLock),
        (line.stretch(index, last).any(is_light), Reason::Crest),
        (to_wall < 1.2 * briefing.tuning.line.wall_margin, Reason::Wall),
    ];
    reasons.into_iter().find(|(applies, _)| *applies).map_or(Reason::Grip, |(_, reason)| reason)
}
