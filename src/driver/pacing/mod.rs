//! Driving to a time. The driver has a time for each part of the lap, from the lap that it is set or
//! from the driver whom it matches. It looks up the share of the car that gives that time, and times
//! itself to correct for what the plan leaves out. It only ever takes away from its best.

mod ladder;
mod matching;
mod stopwatch;

use std::sync::Arc;

pub use ladder::{Ladder, Rung};
pub use matching::Rival;
use stopwatch::Stopwatch;

use super::estimate::Estimate;
use super::{Briefing, Situation};
use crate::race::View;

/// Lateness is made up over this time, and no more than this share of them is remembered.
const MAKING_UP_S: f32 = 10.0;
const MOST_LATE: f32 = 0.06;
/// A car with less than this share of its planned speed is getting away from somewhere. It is not late
/// until it has all of that speed, or has had this long, which a start on a speedway takes.
const GETTING_AWAY: f32 = 0.85;
const GATHERING_SPEED_S: f32 = 45.0;
/// It changes by no more rungs in a second, since the speed limits ahead take that long to follow.
const RUNGS_PER_SECOND: f32 = 0.7;
/// This many stations are revised in each tick, up to this many ahead.
const STATIONS_PER_TICK: usize = 4;
const STATIONS_AHEAD: usize = 160;
/// A rival's pace is matched over this many parts: one alone may be a straight, where little can be done.
const PARTS_MATCHED: usize = 3;

/// A ladder, and the time of a lap as it is driven over that on the ladder.
#[derive(Clone, Debug)]
pub struct Calibration {
    pub ladder: Arc<Ladder>,
    pub lag: f32,
}

#[derive(Clone, Debug)]
pub struct Pacer {
    calibration: Calibration,
    /// For the plan's gentle speeds. It takes over once another car is seen, as those do.
    in_company: Option<Calibration>,
    /// The time of its own lap; none for its best.
    set: Option<f32>,
    rival: Rival,
    rung: Rung,
    stopwatch: Stopwatch,
    /// In seconds: the time wanted for the part that it is in, and how far it has fallen behind.
    due: f32,
    late: f32,
    /// The seconds that it still has to get up to speed.
    gathering: f32,
    revised: usize,
}

impl Calibration {
    /// The rung on which a lap is driven in a time.
    pub fn rung_for(&self, lap_time: f32) -> Rung {
        self.ladder.rung_for(0..self.ladder.parts(), lap_time / self.lag)
    }
}

impl Pacer {
    /// For a plan that is on the rung of the `set` lap.
    pub fn new(
        alone: Calibration,
        in_company: Option<Calibration>,
        set: Option<f32>,
        rival: Rival,
    ) -> Pacer {
        Pacer {
            rival,
            rung: alone.rung_for(set.unwrap_or(0.0)),
            stopwatch: Stopwatch::default(),
            calibration: alone,
            in_company,
            set,
            due: 0.0,
            late: 0.0,
            gathering: 0.0,
            revised: 0,
        }
    }

    pub fn match_with(&mut self, id: usize) {
        self.rival.id = Some(id);
    }

    /// `ratio` is our best lap over that in the rival's car.
    pub fn match_class(&mut self, ratio: f32) {
        self.rival.set_class(ratio);
    }

    /// The rival's best lap so far, as that would be in our class.
    pub fn matched_lap(&self) -> Option<f32> {
        self.rival.best_lap()
    }

    /// The lap that is wanted of it and its slowest, if the first is much the longer.
    pub fn shortfall(&self) -> Option<(f32, f32)> {
        const MUCH: f32 = 1.01;
        let wanted = if self.rival.id.is_some() { self.matched_lap() } else { self.set }?;
        let slowest = self.calibration.lag * self.calibration.ladder.slowest_lap();
        (wanted > MUCH * slowest).then_some((wanted, slowest))
    }

    /// Sets the share of the car for the next tick, in which it is to take `time_factor` times as
    /// long as usual. `is_free` if nothing else held it back in this one.
    pub fn update(
        &mut self,
        view: &View,
        briefing: &Briefing,
        estimate: &mut Estimate,
        time_factor: f32,
        is_free: bool,
    ) {
        if self.set.is_none() && self.rival.id.is_none() {
            return;
        }
        if let Some(gentle) = self.in_company.take_if(|_| !view.others.is_empty()) {
            self.rung = gentle.rung_for(self.set.unwrap_or(0.0));
            self.calibration = gentle;
        }
        let (now, margin) = (estimate.situation(view, briefing), briefing.tuning.driver.margin);
        if view.time > 0.0 {
            self.rival.watch(&now, &self.calibration.ladder, margin);
        }
        self.time_itself(&now, is_free);
        let Calibration { ladder, lag } = &self.calibration;
        let (part, lap) = (self.stopwatch.part(), 0..ladder.parts());
        let (parts, seconds, usual_part) = match self.whole_lap(margin) {
            Some(lap_time) => {
                let rung = self.calibration.rung_for(lap_time);
                let share = ladder.seconds(part, rung) / ladder.lap_time(rung);
                (lap, lap_time, share * lap_time)
            }
            None => {
                let parts = part..part + PARTS_MATCHED;
                let seconds = parts.clone().map(|it| self.rival.wanted(it, margin)).sum();
                (parts, seconds, self.rival.wanted(part, margin))
            }
        };
        self.due = time_factor * usual_part;
        let making_up = 1.0 - self.late / MAKING_UP_S;
        let aim = ladder.rung_for(parts, time_factor * making_up * seconds / lag);
        let most = RUNGS_PER_SECOND * view.dt;
        self.rung.0 += (aim.0 - self.rung.0).clamp(-most, most);

        ladder.limit(&mut estimate.envelope, self.rung);
        let route = &mut estimate.route;
        let (here, count) = (route.line.mark(view.car.distance).index, route.line.stations.len());
        for _ in 0..STATIONS_PER_TICK {
            self.revised = (self.revised + 1) % STATIONS_AHEAD;
            ladder.revise(route, (here + self.revised) % count, self.rung);
        }
    }

    /// The lap that it is to drive; none if it stays with its rival part by part.
    fn whole_lap(&self, margin: f32) -> Option<f32> {
        match self.rival.id {
            None => self.set,
            Some(_) => Some(self.rival.class_ratio? * self.rival.lap_time() * (1.0 + margin)),
        }
    }

    fn time_itself(&mut self, now: &Situation, is_free: bool) {
        let speed = now.car.velocity.length();
        let split =
            self.stopwatch.follow(now, now.car.distance, speed, self.calibration.ladder.parts());
        if let Some(split) = split.filter(|it| !it.is_spoilt) {
            let (late, most) = (split.seconds - self.due, MOST_LATE * MAKING_UP_S);
            // What it loses while it does its best is not made up later.
            let is_spent = late > 0.0 && self.rung.0 < f32::EPSILON;
            self.late = (self.late + if is_spent { 0.0 } else { late }).clamp(-most, most);
        }
        let expected = now.route.profile.expected[now.route.line.mark(now.car.distance).index];
        self.gathering = match speed * self.calibration.lag / expected {
            ..GETTING_AWAY => GATHERING_SPEED_S,
            1.0.. => 0.0,
            _ => self.gathering - now.view.dt,
        };
        self.stopwatch.is_spoilt |= !is_free || self.gathering > 0.0;
    }
}
