//! A visit to the pits, from the fork to the join, as a state machine.

mod file;
mod fold;
mod lane;
mod openings;

use file::File;
use lane::{FORK_LENGTH, PitLane, is_between};

use super::strategy::{Opportunity, PitCall, Strategy};
use super::traffic::{Traffic, Way};
use crate::car::Controls;
use crate::driver::limits::{Limit, SpeedLimit};
use crate::driver::plan::Plan;
use crate::driver::recovery::{Direction, GoToPose, Recovery, Report, Tolerance};
use crate::driver::world::{Neighbour, STANDING_M_S, World};
use crate::driver::{Briefing, Control, Reference, Situation};
use crate::race::OtherCar;
use crate::track::Pits;

/// The swing into the box takes this many metres, unless the box before is in use.
const LONGEST_SWING: f32 = 34.0;
/// The share of its braking with which the car stops.
const BRAKING_SHARE: f32 = 0.7;
/// The go-to-pose machine takes over below this speed, in m/s, and this near to the box, in metres.
const PARKING_SPEED: f32 = 3.0;
const PARKING_DISTANCE: f32 = 4.0;
/// A car that is no more than this many metres past its box backs up. Otherwise it goes round again.
const MOST_OVERSHOOT: f32 = 25.0;
/// A stop is given up after this long at the box without service, and the box after this many such stops.
const PATIENCE_S: f32 = 15.0;
const MOST_FAILURES: u32 = 3;
/// It rolls up to the box at this speed.
const ROLLING_UP_M_S: f32 = 1.5;

#[derive(Clone, Debug)]
enum Phase {
    Racing,
    /// On the pit route, on the way to the box.
    Approaching,
    /// Out of the fast lane and into the box.
    Swinging,
    Parking(GoToPose),
    /// Served, and waiting for a gap.
    Waiting,
    /// On the pit route, with nothing more to do there.
    Leaving,
}

#[derive(Clone, Debug)]
pub struct PitStop {
    pits: Pits,
    lane: PitLane,
    phase: Phase,
    /// The seconds spent parking.
    delay: f32,
    /// The lap's choice has been made.
    has_chosen: bool,
    /// Whether it is worth squeezing past a blocked entry, or backing up a long way.
    is_vital: bool,
    /// Stops in a row at which the crew did not come.
    failures: u32,
}

impl PitStop {
    /// None on a track without a way into its pits. Off the racing line it counts on a share of the grip.
    pub fn new(briefing: &Briefing, plan: &Plan, grip: f32) -> Option<PitStop> {
        let pits = openings::with_openings(&briefing.track, briefing.track.pits()?)?;
        Some(PitStop {
            lane: PitLane::new(briefing, &pits, plan, grip),
            pits,
            phase: Phase::Racing,
            delay: 0.0,
            has_chosen: false,
            is_vital: false,
            failures: 0,
        })
    }

    /// Whether the car is on the way through the pits.
    pub fn is_under_way(&self) -> bool {
        !matches!(self.phase, Phase::Racing)
    }

    pub fn way(&self) -> Way<'_> {
        self.lane.way()
    }

    /// Whether a car has to be planned round on the way through the pits.
    pub fn is_traffic(&self, now: &Situation, world: &World, other: &Neighbour) -> bool {
        self.file(now, world).is_traffic(other)
    }

    fn file<'a>(&'a self, now: &'a Situation<'a>, world: &'a World) -> File<'a> {
        let fast_lane = &self.lane.way().route.line;
        File { now, world, pits: &self.pits, fast_lane, fork: self.lane.fork }
    }

    /// Where the car leaves the racing line for the pits.
    pub fn fork(&self) -> f32 {
        self.lane.fork
    }

    /// Sets out for the box, whatever the strategy.
    pub fn call_in(&mut self) {
        (self.phase, self.has_chosen, self.is_vital) = (Phase::Approaching, true, true);
    }

    pub fn wants_service(&self) -> bool {
        matches!(self.phase, Phase::Swinging | Phase::Parking(_))
    }

    /// The next chance of service, if the car has a box that works.
    pub fn opportunity(&self, now: &Situation) -> Option<Opportunity> {
        let (track, own_box) = (now.track, self.own_box(now)?);
        let distance = match self.phase {
            Phase::Approaching | Phase::Swinging | Phase::Parking(_) => self.to_box(now).max(0.0),
            _ if self.is_at_fork(now) && !self.has_chosen => track.ahead(now.car.distance, own_box),
            _ => {
                track.ahead(now.car.distance, self.lane.fork) + track.ahead(self.lane.fork, own_box)
            }
        };
        Some(Opportunity { distance, loss: self.lane.loss })
    }

    /// Moves on to the next phase when it is time.
    pub fn advance(
        &mut self,
        now: &Situation,
        world: &World,
        strategy: &mut Strategy,
        traffic: &mut Traffic,
    ) {
        let (distance, lane) = (now.car.distance, &self.lane);
        self.has_chosen &= now.track.gap(lane.fork, distance).abs() < 4.0 * FORK_LENGTH;
        let is_on_pit_route = is_between(now.track, distance, lane.fork - FORK_LENGTH, lane.join);
        match self.phase {
            Phase::Racing if self.is_at_fork(now) && !self.has_chosen => {
                self.choose(now, strategy, traffic);
            }
            Phase::Racing if self.is_behind_pit_wall(now) => {
                self.enter(now, Phase::Leaving, traffic)
            }
            Phase::Racing => {}
            _ if !is_on_pit_route => self.enter(now, Phase::Racing, traffic),
            Phase::Approaching | Phase::Swinging | Phase::Leaving if self.must_stay_out(now) => {
                self.enter(now, Phase::Racing, traffic);
            }
            Phase::Approaching | Phase::Swinging | Phase::Parking(_) => {
                self.approach(now, world, traffic)
            }
            Phase::Waiting if self.file(now, world).has_gap() => {
                self.enter(now, Phase::Leaving, traffic)
            }
            Phase::Waiting | Phase::Leaving => {}
        }
    }

    /// Slows for the car ahead in the lane, and for the box or a team-mate that is in it.
    pub fn slow(&self, now: &Situation, world: &World, reference: &mut Reference) {
        let braking = BRAKING_SHARE * now.straight_braking(&reference.point, 0.0);
        let to_box = self.to_box(now);
        let limit = match self.phase {
            Phase::Racing | Phase::Leaving => None,
            Phase::Waiting => Some(SpeedLimit::steady(Limit::Pit, 0.0)),
            _ if now.view.standing.pit_box_taken => {
                let to_queue = to_box - 2.0 * now.spec.size.x;
                Some(SpeedLimit::braking_for(Limit::Pit, to_queue, 0.0, braking))
            }
            // Never quite to a halt, so that recovery still frees a car that is stuck here.
            _ => Some(SpeedLimit::braking_for(Limit::Pit, to_box, ROLLING_UP_M_S, braking)),
        };
        let for_swing = matches!(self.phase, Phase::Approaching)
            .then(|| self.limit_for_swing(now, world, braking));
        let is_before_exit =
            is_between(now.track, now.car.distance, self.lane.fork, self.pits.exit);
        let in_file = is_before_exit.then(|| self.file(now, world).limit(braking)).flatten();
        for limit in [limit, for_swing, in_file].into_iter().flatten() {
            reference.obey(limit);
        }
    }

    /// Drives the last metres, puts right a stop that was wide or long, and stands until there is a gap.
    pub fn park(
        &mut self,
        now: &Situation,
        recovery: &Recovery,
        control: &mut Control,
    ) -> Option<Controls> {
        if matches!(self.phase, Phase::Waiting) {
            // Recovery would take the car in the next box for an obstacle.
            return Some(control.manoeuvre(now, 0.0, 0.0));
        }
        if matches!(self.phase, Phase::Swinging)
            && self.is_ready_to_park(now)
            && !recovery.has_controls()
        {
            let (goal, _) = self.lane.parking(now, &self.pits, self.own_box(now)?);
            let along = (0.35 * (self.pits.box_length - now.spec.size.x)).max(0.3);
            let tolerance = Tolerance { along, across: 0.6, angle: 0.6 };
            let around = recovery.surroundings(now);
            let machine =
                GoToPose::new(&around, goal, Direction::Forward, tolerance, PARKING_SPEED);
            self.phase = Phase::Parking(machine);
        }
        let Phase::Parking(machine) = &mut self.phase else { return None };
        match machine.drive(&recovery.surroundings(now), control) {
            Report::Driving(controls) => Some(controls),
            Report::Arrived => Some(Controls::PARKED),
            Report::Missed | Report::RaceOver => {
                self.phase = Phase::Swinging;
                None
            }
        }
    }

    /// The crew has come.
    pub fn note_service(&mut self) {
        (self.phase, self.delay, self.failures) = (Phase::Waiting, 0.0, 0);
    }

    fn choose(&mut self, now: &Situation, strategy: &mut Strategy, traffic: &mut Traffic) {
        let to_exit = now.track.ahead(now.car.distance, self.pits.end);
        let pit_call = strategy.pit_call(now, self.opportunity(now), to_exit);
        self.has_chosen = true;
        self.is_vital = pit_call == Some(PitCall::Stop { is_vital: true });
        match pit_call {
            Some(PitCall::Stop { .. }) if !self.is_vital && self.is_box_busy(now) => {}
            Some(PitCall::Stop { .. }) => self.enter(now, Phase::Approaching, traffic),
            Some(PitCall::DriveThrough) => self.enter(now, Phase::Leaving, traffic),
            None => {}
        }
    }

    fn enter(&mut self, now: &Situation, phase: Phase, traffic: &mut Traffic) {
        if !matches!(phase, Phase::Racing) {
            self.lane.revise(now.briefing, &self.pits, now.route, now.envelope);
        }
        (self.phase, self.delay) = (phase, 0.0);
        traffic.restart();
    }

    fn approach(&mut self, now: &Situation, world: &World, traffic: &mut Traffic) {
        let to_box = self.to_box(now);
        if to_box < PARKING_DISTANCE && !now.view.standing.pit_box_taken {
            self.delay += now.view.dt;
        }
        let reach = if self.is_vital { 3.0 } else { 1.0 };
        let has_failed = self.delay > reach * PATIENCE_S;
        if has_failed {
            self.failures += 1;
        }
        let own_box = self.own_box(now).filter(|_| !now.view.standing.finished);
        match own_box.filter(|_| !has_failed && to_box > -reach * MOST_OVERSHOOT) {
            None => self.enter(now, Phase::Leaving, traffic),
            Some(own_box)
                if to_box < self.swing_length(now, world) && !traffic.is_pulling_over() =>
            {
                let (_, shift) = self.lane.parking(now, &self.pits, own_box);
                let length = (to_box + 1.0).max(2.0 * now.spec.size.x);
                traffic.pull_over(now, self.lane.way(), shift, length);
                if matches!(self.phase, Phase::Approaching) {
                    self.phase = Phase::Swinging;
                }
            }
            Some(_) => {}
        }
    }

    /// The speed from which the swing takes no more grip than the braking. A short one is a tight one.
    fn limit_for_swing(&self, now: &Situation, world: &World, grip: f32) -> SpeedLimit {
        let length = self.swing_length(now, world);
        // A cubic that moves across by a width has the curvature 6 · width / length² at its ends.
        let curvature = 6.0 * self.pits.box_width / (length * length);
        let to_swing = self.to_box(now) - length;
        SpeedLimit::braking_for(Limit::Pit, to_swing, (grip / curvature).sqrt(), grip)
    }

    /// The swing begins beside the last car before our box, which may stand in a box or yet turn into one.
    fn swing_length(&self, now: &Situation, world: &World) -> f32 {
        let (file, to_box) = (self.file(now, world), self.to_box(now));
        let mut length = LONGEST_SWING;
        for other in world.neighbours().iter().filter(|it| it.gap > -it.car.size.x) {
            let before_box = to_box - other.gap;
            if before_box > 0.5 * self.pits.box_length && file.has_left_the_road(other) {
                length = length.min(before_box);
            }
        }
        length
    }

    fn is_ready_to_park(&self, now: &Situation) -> bool {
        let to_box = self.to_box(now);
        !now.view.standing.pit_box_taken
            && to_box < PARKING_DISTANCE
            && (now.car.velocity.x < PARKING_SPEED || to_box < 0.0)
    }

    /// Whether the way in is blocked and the stop can wait, or the car has been carried past it.
    fn must_stay_out(&self, now: &Situation) -> bool {
        let (track, pits, line) = (now.track, &self.pits, &self.lane.way().route.line);
        if self.is_off_road(now, now.place.offset) {
            return false;
        }
        if is_between(track, now.car.distance, pits.start, pits.end) {
            return !self.is_vital || track.segment(now.place).has_pit_wall(pits.side);
        }
        let blocks = |car: &OtherCar| {
            car.velocity.length() < STANDING_M_S
                && is_between(track, car.distance, pits.entry, pits.start)
                && line.nearest(car.pose.position, car.distance).1.abs() < car.size.x
        };
        let is_before_entry = is_between(track, now.car.distance, self.lane.fork, pits.entry);
        !self.is_vital && is_before_entry && now.view.others.iter().any(blocks)
    }

    /// Whether a team-mate is in the box, or on its way to it.
    fn is_box_busy(&self, now: &Situation) -> bool {
        let is_on_its_way = |car: &OtherCar| {
            let to_box = self.own_box(now).map_or(0.0, |own| now.track.gap(car.distance, own));
            car.is_team_mate
                && self.is_off_road(now, car.offset)
                && (0.0..now.track.ahead(self.pits.entry, self.pits.end)).contains(&to_box)
        };
        now.view.standing.pit_box_taken || now.view.others.iter().any(is_on_its_way)
    }

    fn is_behind_pit_wall(&self, now: &Situation) -> bool {
        self.is_off_road(now, now.place.offset)
            && now.track.segment(now.place).has_pit_wall(self.pits.side)
            && is_between(now.track, now.car.distance, self.pits.entry, self.pits.exit)
            && now.angle_to_road().abs() < 1.0
    }

    /// On the side of the pits.
    fn is_off_road(&self, now: &Situation, offset: f32) -> bool {
        self.pits.side.sign() * offset > now.track.segment(now.place).half_width()
    }

    fn is_at_fork(&self, now: &Situation) -> bool {
        now.track.ahead(self.lane.fork, now.car.distance) < FORK_LENGTH
    }

    /// The distance of the car's box from the start line.
    fn own_box(&self, now: &Situation) -> Option<f32> {
        let index = now.view.standing.pit_box.filter(|_| self.failures < MOST_FAILURES)?;
        Some(self.pits.boxes.get(index)?.distance)
    }

    /// Negative once the car is past it.
    fn to_box(&self, now: &Situation) -> f32 {
        let from_fork = |distance| now.track.ahead(self.lane.fork - FORK_LENGTH, distance);
        self.own_box(now).map_or(0.0, |own| from_fork(own) - from_fork(now.car.distance))
    }
}
