//! Learning in the race, by additive increase and multiplicative decrease. A near miss or a knock gets
//! the cure that the rehearsal would try first, and a stretch with grip to spare gets faster.

use super::incident::{BLAMED_AFTER, BLAMED_BEFORE, Cure, Incident};
use super::near_miss::Observation;
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Correction, Route};

/// The ticks that it remembers: enough for a long jump and its run-up.
const MEMORY: usize = 200;
/// Under this severity there is grip to spare.
const CALM: f32 = 0.5;
/// The share by which a near miss slows the way to it, and that by which a mishap does.
const CUT: f32 = 0.025;
const MISHAP_CUT: f32 = 0.08;
/// The share of a cut that later laps can win back.
const REGAINED: f32 = 0.5;
/// One incident is answered at most this often, as it gets worse.
const MOST_ANSWERS: u32 = 3;
/// Shares of the rehearsal's grip and speed. A knock from another car cannot teach the driver to
/// crawl, nor a long race to creep into a wall.
const LEAST_GRIP: f32 = 0.75;
const MOST_GRIP: f32 = 1.02;
const LEAST_SPEED: f32 = 0.85;
/// A jump that is taken a little more slowly may end on the next hump, and so land harder. So a
/// lighter landing than this is left alone, and a harder one may take the speed down to this share.
const HARD_LANDING_POINTS: f32 = 15.0;
const LEAST_JUMPING_SPEED: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub struct Learner {
    /// The first `count` are those since the car was last off its route, the oldest first.
    seen: Vec<Observation>,
    count: usize,
    /// For each station.
    bounds: Vec<Bounds>,
    /// In seconds.
    calm_for: f32,
    /// How often the present incident has been answered.
    answers: u32,
    /// The damage that it would do over the whole race.
    race_damage: f32,
    last_raised: usize,
}

/// What learning may make of one station.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    rehearsed: Correction,
    most_grip: f32,
    /// The speed that it is usually passed at, and the share of that which the cuts so far leave.
    speed: f32,
    speed_share: f32,
}

impl Learner {
    pub fn new(route: &Route) -> Learner {
        let stations = route.profile.corrections.iter().zip(&route.profile.expected);
        let bounds = stations
            .map(|(&rehearsed, &speed)| Bounds {
                rehearsed,
                most_grip: MOST_GRIP * rehearsed.grip,
                speed,
                speed_share: 1.0,
            })
            .collect();
        Learner { bounds, seen: vec![Observation::default(); 2 * MEMORY], ..Learner::default() }
    }

    /// Learns from one tick on the route.
    pub fn learn(
        &mut self,
        seen: Observation,
        briefing: &Briefing,
        route: &mut Route,
        envelope: &Envelope,
    ) {
        // After a start or a detour, the car is far from its line for no fault of the plan.
        if self.count == 0 && seen.severity >= CALM {
            return;
        }
        self.remember(seen);
        let tuning = &briefing.tuning.learning;

        // A knock is as severe as a near miss at the tuned damage, and one more for each tenfold of it.
        let mut knock_severity = 0.0;
        if seen.damage > 0.0 {
            self.race_damage += seen.damage * briefing.event.laps.max(1) as f32;
            knock_severity = 1.0 + (self.race_damage / tuning.bottoming.max(1.0)).log10();
        }
        let is_worse = seen.severity.max(knock_severity) > (self.answers + 1) as f32;
        if is_worse && self.answers < MOST_ANSWERS {
            let incident = Incident::at_end_of(&self.seen[..self.count]);
            let is_light_landing =
                incident.has_jumped && !seen.is_near_miss() && seen.damage < HARD_LANDING_POINTS;
            let cure = incident.cures().find(|cure| !matches!(cure, Cure::KeepAway(_)));
            if let Some(cure) = cure.filter(|_| !is_light_landing) {
                self.answers += 1;
                let cut = CUT * knock_severity.clamp(self.answers as f32, MOST_ANSWERS as f32);
                self.slow_down(incident, cure, cut, route, envelope);
            }
        }

        let is_calm = seen.severity < CALM && seen.damage == 0.0 && seen.warning.is_none();
        self.calm_for = if is_calm { self.calm_for + seen.dt } else { 0.0 };
        if self.calm_for > BLAMED_BEFORE + BLAMED_AFTER {
            (self.answers, self.race_damage) = (0, 0.0);
            let station = route.station_after(seen.mark.index, -BLAMED_BEFORE);
            self.speed_up(station, route, tuning.gain_per_lap);
        }
    }

    /// The car has left its route for recovery. If a near miss led to that, the way there gets much
    /// slower, so that no place catches it out twice.
    pub fn note_mishap(&mut self, route: &mut Route, envelope: &Envelope) {
        if self.answers > 0 && self.count > 0 {
            let incident = Incident::at_end_of(&self.seen[..self.count]);
            // The speed that is left after a hit says nothing of what the place needs.
            for tick in self.seen[..self.count].iter().take_while(|it| it.damage == 0.0) {
                let usual = &mut self.bounds[tick.mark.index].speed;
                *usual = usual.min(tick.speed);
            }
            self.slow_down(incident, Cure::SlowAllTheWay, MISHAP_CUT, route, envelope);
        }
        self.look_away();
    }

    /// Something else than the route guides the car, so nothing can be learnt about it.
    pub fn look_away(&mut self) {
        self.count = 0;
        (self.calm_for, self.answers, self.race_damage) = (0.0, 0, 0.0);
    }

    fn remember(&mut self, seen: Observation) {
        if self.count == 2 * MEMORY {
            self.seen.copy_within(MEMORY.., 0);
            self.count = MEMORY;
        }
        self.seen[self.count] = seen;
        self.count += 1;
    }

    fn slow_down(
        &mut self,
        incident: Incident,
        cure: Cure,
        cut: f32,
        route: &mut Route,
        envelope: &Envelope,
    ) {
        let first = incident.slow_down(cure, cut, &self.seen[..self.count], route, envelope);
        let first = route.line.previous(first);
        let last = route.station_after(incident.station, BLAMED_AFTER);
        let least_speed = if incident.has_jumped { LEAST_JUMPING_SPEED } else { LEAST_SPEED };
        for station in route.line.stretch(first, last) {
            let learnt = &mut route.profile.corrections[station];
            let Bounds { rehearsed, most_grip, speed, speed_share } = &mut self.bounds[station];
            // A car that was slow anyway, as after the start, does not show that so little will do.
            *speed_share = (*speed_share * (1.0 - cut)).max(least_speed);
            learnt.speed_cap = learnt.speed_cap.max(*speed_share * *speed).min(rehearsed.speed_cap);
            learnt.grip = learnt.grip.max(LEAST_GRIP * rehearsed.grip);
            *most_grip = most_grip.min(learnt.grip * (1.0 + REGAINED * cut));
        }
        route.profile.revise_stretch(&route.line, envelope, first, last);
    }

    /// Raises the grip of the stations that have dropped out of blame's reach since the last tick.
    fn speed_up(&mut self, station: usize, route: &mut Route, gain: f32) {
        const MOST_PER_TICK: usize = 3;
        let count = route.line.stations.len();
        let fresh = route.line.steps(self.last_raised, station);
        let has_gone_back = fresh >= count - MOST_PER_TICK;
        if has_gone_back {
            return;
        }
        for back in 0..fresh.min(MOST_PER_TICK) {
            let raised = (station + count - back) % count;
            let grip = &mut route.profile.corrections[raised].grip;
            *grip = (*grip + gain).min(self.bounds[raised].most_grip);
        }
        self.last_raised = station;
    }
}
