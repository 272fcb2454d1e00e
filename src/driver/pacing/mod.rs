//! Driving to a time. The driver has a time for each part of the lap, from the lap that it is set or
//! from the driver whom it matches. It looks up the share of the car that gives that time, and times
//! itself to correct for what the plan leaves out. It only ever takes away from its best.

mod ladder;
mod matching;
mod stopwatch;

use std::sync::Arc;

pub use ladder::{Ladder, Rung};
use matching::Rival;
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
const PARTS_MATCHED: usize = 2;

#[derive(Clone, Debug)]
pub struct Pacer {
    ladder: Arc<Ladder>,
    /// The rung and the time of its own lap; none for its best.
    set: Option<(Rung, f32)>,
    /// The time of a lap as it is driven, over that on the ladder.
    lag: f32,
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

impl Pacer {
    /// For a plan that is on the rung of the `set` lap, which is driven in `lag` times the ladder's time.
    pub fn new(ladder: Arc<Ladder>, set: Option<(Rung, f32)>, lag: f32) -> Pacer {
        Pacer {
            rival: Rival::new(&ladder),
            rung: set.unwrap_or_default().0,
            stopwatch: Stopwatch::default(),
            ladder,
            set,
            lag,
            due: 0.0,
            late: 0.0,
            gathering: 0.0,
            revised: 0,
        }
    }

    pub fn match_with(&mut self, id: usize) {
        self.rival.id = Some(id);
    }

    /// Sets the share of the car for the next tick. `is_free` if nothing else held it back in this one.
    pub fn update(
        &mut self,
        view: &View,
        briefing: &Briefing,
        estimate: &mut Estimate,
        is_free: bool,
    ) {
        if self.set.is_none() && self.rival.id.is_none() {
            return;
        }
        let (now, margin) = (estimate.situation(view, briefing), briefing.tuning.driver.margin);
        if view.time > 0.0 {
            self.rival.watch(&now, &self.ladder, margin);
        }
        let part = self.time_itself(&now, margin, is_free);
        let (parts, seconds) = match self.set.filter(|_| self.rival.id.is_none()) {
            Some((_, lap_time)) => (0..self.ladder.parts(), lap_time),
            None => {
                let parts = part..part + PARTS_MATCHED;
                (parts.clone(), parts.map(|it| self.rival.wanted(it, margin)).sum())
            }
        };
        let aim = self.ladder.rung_for(parts, seconds / self.lag * (1.0 - self.late / MAKING_UP_S));
        let most = RUNGS_PER_SECOND * view.dt;
        self.rung.0 += (aim.0 - self.rung.0).clamp(-most, most);

        self.ladder.limit(&mut estimate.envelope, self.rung);
        let route = &mut estimate.route;
        let (here, count) = (route.line.mark(view.car.distance).index, route.line.stations.len());
        for _ in 0..STATIONS_PER_TICK {
            self.revised = (self.revised + 1) % STATIONS_AHEAD;
            self.ladder.revise(route, (here + self.revised) % count, self.rung);
        }
    }

    /// Returns the part that the car is in.
    fn time_itself(&mut self, now: &Situation, margin: f32, is_free: bool) -> usize {
        let speed = now.car.velocity.length();
        let split = self.stopwatch.follow(now, now.car.distance, speed, self.ladder.parts());
        if let Some(split) = split.filter(|it| !it.is_spoilt) {
            let (late, most) = (split.seconds - self.due, MOST_LATE * MAKING_UP_S);
            // What it loses while it does its best is not made up later.
            let is_spent = late > 0.0 && self.rung.0 < f32::EPSILON;
            self.late = (self.late + if is_spent { 0.0 } else { late }).clamp(-most, most);
        }
        let part = self.stopwatch.part();
        self.due = match self.set.filter(|_| self.rival.id.is_none()) {
            Some((rung, lap)) => lap * self.ladder.seconds(part, rung) / self.ladder.lap_time(rung),
            None => self.rival.wanted(part, margin),
        };
        let expected = now.route.profile.expected[now.route.line.mark(now.car.distance).index];
        self.gathering = match speed * self.lag / expected {
            ..GETTING_AWAY => GATHERING_SPEED_S,
            1.0.. => 0.0,
            _ => self.gathering - now.view.dt,
        };
        self.stopwatch.is_spoilt |= !is_free || self.gathering > 0.0;
        part
    }
}
