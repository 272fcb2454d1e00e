//! Learning in the race, by additive increase and multiplicative decrease. A near miss or a knock gets
//! the cure that the rehearsal would try first, and a stretch with grip to spare gets faster.

use super::near_miss::Observation;
use super::trouble::{BLAMED, Cure, Trouble};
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
/// One trouble is answered at most this often, as it gets worse.
const MOST_ANSWERS: u32 = 3;
/// Grip stays within these multiples of the rehearsal's, and speed above this one, so that a knock
/// from another car cannot teach it to crawl, nor a long race creep into a wall.
const GRIP_RANGE: [f32; 2] = [0.75, 1.02];
const LEAST_SPEED: f32 = 0.85;

#[derive(Clone, Debug, Default)]
pub struct Learner {
    /// The first `count` are those since the car was last off its route, the oldest first.
    seen: Vec<Observation>,
    count: usize,
    /// The most grip that each station may get, and the correction and speed that the race began with.
    bounds: Vec<(f32, Correction, f32)>,
    calm_for: f32,
    /// How often the present trouble has been answered, and the damage that it has done.
    answers: u32,
    knock: f32,
    last_raised: usize,
}

impl Learner {
    pub fn new(route: &Route) -> Learner {
        let stations = route.profile.corrections.iter().zip(&route.profile.expected);
        let bounds = stations.map(|(&it, &speed)| (GRIP_RANGE[1] * it.grip, it, speed)).collect();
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
        if self.count == 2 * MEMORY {
            self.seen.copy_within(MEMORY.., 0);
            self.count = MEMORY;
        }
        (self.seen[self.count], self.count) = (seen, self.count + 1);
        let tuning = &briefing.tuning.learning;
        self.knock += seen.damage * briefing.event.laps.max(1) as f32;
        let by_knock = if seen.damage > 0.0 {
            (self.knock / tuning.bottoming.max(1.0)).log10() + 1.0
        } else {
            0.0
        };
        if seen.severity.max(by_knock) > (self.answers + 1) as f32 && self.answers < MOST_ANSWERS {
            self.answers += 1;
            let trouble = Trouble::at_end_of(&self.seen[..self.count]);
            let cure = trouble.cures().find(|cure| !matches!(cure, Cure::KeepAway(_)));
            self.slow_down(
                trouble,
                cure,
                CUT * by_knock.clamp(self.answers as f32, 3.0),
                route,
                envelope,
            );
        }
        self.calm_for =
            if seen.severity < CALM && seen.damage == 0.0 { self.calm_for + seen.dt } else { 0.0 };
        if self.calm_for > BLAMED[0] + BLAMED[1] {
            (self.answers, self.knock) = (0, 0.0);
            let station = route.station_after(seen.mark.index, -BLAMED[0]);
            self.speed_up(station, route, tuning.gain_per_lap);
        }
    }

    /// The car has left its route for recovery. If a near miss led to that, the way there gets much
    /// slower, so that no place catches it out twice.
    pub fn note_mishap(&mut self, route: &mut Route, envelope: &Envelope) {
        if self.answers > 0 && self.count > 0 {
            let trouble = Trouble::at_end_of(&self.seen[..self.count]);
            self.seen[..self.count].iter().for_each(|it| {
                self.bounds[it.mark.index].2 = it.speed.min(self.bounds[it.mark.index].2)
            });
            self.slow_down(trouble, Some(Cure::SlowAllTheWay), MISHAP_CUT, route, envelope);
        }
        self.look_away();
    }

    /// Something else than the route guides the car, so nothing can be learnt about it.
    pub fn look_away(&mut self) {
        self.count = 0;
        (self.calm_for, self.answers, self.knock) = (0.0, 0, 0.0);
    }

    fn slow_down(
        &mut self,
        trouble: Trouble,
        cure: Option<Cure>,
        cut: f32,
        route: &mut Route,
        envelope: &Envelope,
    ) {
        let Some(cure) = cure else { return };
        let first = trouble.slow_down(cure, cut, &self.seen[..self.count], route, envelope);
        let first = route.line.previous(first);
        let last = route.station_after(trouble.station, BLAMED[1]);
        for station in route.line.stretch(first, last) {
            let (learnt, (most, rehearsed, speed)) =
                (&mut route.profile.corrections[station], &mut self.bounds[station]);
            learnt.grip = learnt.grip.max(GRIP_RANGE[0] * rehearsed.grip);
            learnt.speed_cap = learnt.speed_cap.max(LEAST_SPEED * *speed).min(rehearsed.speed_cap);
            // Half of the cut can be won back.
            *most = most.min(learnt.grip * (1.0 + 0.5 * cut));
        }
        route.profile.revise_stretch(&route.line, envelope, first, last);
    }

    /// Raises the grip of the stations that have dropped out of blame's reach since the last tick.
    fn speed_up(&mut self, station: usize, route: &mut Route, gain: f32) {
        const MOST_PER_TICK: usize = 3;
        let (count, fresh) =
            (route.line.stations.len(), route.line.steps(self.last_raised, station));
        if fresh < count - MOST_PER_TICK {
            for raised in (0..fresh.min(MOST_PER_TICK)).map(|back| (station + count - back) % count)
            {
                let grip = &mut route.profile.corrections[raised].grip;
                *grip = (*grip + gain).min(self.bounds[raised].0);
            }
            self.last_raised = station;
        }
    }
}
