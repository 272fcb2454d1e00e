//! The lap at several shares of what the car can do, so that a tick can look up the share for a time.

use crate::driver::envelope::Envelope;
use crate::driver::plan::{Feedforward, Mark, Plan, Route, VelocityProfile};
use crate::driver::tuning::CharacterTuning;
use crate::geometry::{lerp, ramp};

/// The shares of the grip on the upper rungs, where a driver has all of the engine.
const GRIP_SHARES: [f32; 9] = [1.0, 0.95, 0.88, 0.79, 0.69, 0.58, 0.47, 0.37, 0.28];
/// Poor tyres raise a driver's share of their grip up to this, so that it keeps some in hand.
const MOST_MADE_UP_TO: f32 = 0.95;
/// On the rungs below those it keeps the last share, and lifts at ever lower speeds.
const LIFTING_RUNGS: usize = 6;
const RUNGS: usize = GRIP_SHARES.len() + LIFTING_RUNGS;
/// On the lowest, a lap takes at least this multiple of the best.
const SLOWEST_LAP: f32 = 6.0;
/// But it takes no more than this share of the time after which the game takes a car out.
const SHARE_OF_LONGEST_LAP: f32 = 0.92;
/// A driver's braking and traction are the car's, times its share of the grip to these powers: for
/// the weakest and for the strongest character. With higher ones, a slow driver is seldom flat out.
const BRAKING_POWERS: [f32; 2] = [1.1, 0.1];
const TRACTION_POWERS: [f32; 2] = [0.4, -0.2];
/// A part of the lap takes about this long, and a lap has at least this many.
const PART_SECONDS: f32 = 3.0;
const FEWEST_PARTS: usize = 8;
/// Below these shares a driver no longer makes the errors that its feedforward was learnt from.
const FEEDFORWARD_FADES: [f32; 2] = [0.9, 1.0];

/// A position on the ladder, counted in rungs from the top.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rung(pub f32);

#[derive(Debug)]
pub struct Ladder {
    /// The driver's effort on the top rung, and its own powers for braking and traction.
    effort: f32,
    braking_power: f32,
    traction_power: f32,
    /// On each rung: the seconds per metre at its top speed, which are 0 where it has none.
    least_paces: [f32; RUNGS],
    lowest: Rung,
    /// On each rung: the seconds of each part of the lap, and the speed at each station.
    parts: Vec<[f32; RUNGS]>,
    speeds: Vec<[f32; RUNGS]>,
    /// On the top rung: each station's feedforward, and the seconds from the line to it and to the lap's end.
    feedforward: Vec<Feedforward>,
    elapsed: Vec<f32>,
}

impl Rung {
    fn of(self, values: &[f32]) -> f32 {
        let at = |rung: usize| values[rung.min(values.len() - 1)];
        let above = self.0 as usize;
        lerp([at(above), at(above + 1)], self.0.fract())
    }
}

impl Ladder {
    /// `top` has the speeds of the top rung, and `longest_lap` is what the game's rules allow, in
    /// seconds. All ladders of one plan have the same parts.
    pub fn new(
        plan: &Plan,
        top: &VelocityProfile,
        traits: &CharacterTuning,
        longest_lap: f32,
    ) -> Ladder {
        let (line, mut envelope, mut profile) =
            (&plan.route.line, plan.envelope.clone(), top.clone());
        let (stations, lap_time) = (line.stations.len(), plan.route.lap_time());
        let count = ((lap_time / PART_SECONDS) as usize).max(FEWEST_PARTS);
        let slowest_pace = SLOWEST_LAP * lap_time / (stations as f32 * line.spacing);
        let mut ladder = Ladder {
            effort: envelope.effort,
            braking_power: lerp(BRAKING_POWERS, ramp(traits.braking, [-1.0, 1.0])),
            traction_power: lerp(TRACTION_POWERS, ramp(traits.exits, [-1.0, 1.0])),
            least_paces: [0.0; RUNGS],
            lowest: Rung((RUNGS - 1) as f32),
            parts: vec![[0.0; RUNGS]; count],
            speeds: vec![[0.0; RUNGS]; stations],
            feedforward: profile.corrections.iter().map(|it| it.feedforward).collect(),
            elapsed: vec![0.0],
        };
        for rung in 0..RUNGS {
            ladder.limit(&mut envelope, Rung(rung as f32));
            profile.plan(line, &envelope);
            if rung + 1 == GRIP_SHARES.len() {
                let top_speed = profile.expected.iter().copied().fold(0.0, f32::max);
                ladder.lift_between(top_speed.recip(), slowest_pace);
            }
            for (index, (station, &speed)) in
                line.stations.iter().zip(&profile.expected).enumerate()
            {
                // A station's stretch may end in the next part.
                let [from, to] = [index, index + 1].map(|it| (it * count) as f32 / stations as f32);
                let (part, beyond) = (from as usize, 1.0 - ramp(from.floor() + 1.0, [from, to]));
                ladder.parts[part % count][rung] += (1.0 - beyond) * station.length / speed;
                ladder.parts[(part + 1) % count][rung] += beyond * station.length / speed;
                ladder.speeds[index][rung] = speed;
            }
        }
        for (index, station) in line.stations.iter().enumerate() {
            ladder.elapsed.push(ladder.elapsed[index] + station.length / ladder.speeds[index][0]);
        }
        ladder.lowest = ladder.rung_for(0..count, SHARE_OF_LONGEST_LAP * longest_lap);
        ladder
    }

    /// Spaces the top speeds from the last rung that has all of the engine to the lowest.
    fn lift_between(&mut self, first_pace: f32, last_pace: f32) {
        let step = (last_pace / first_pace).max(1.0).powf(1.0 / LIFTING_RUNGS as f32);
        let paces = &mut self.least_paces[GRIP_SHARES.len() - 1..];
        paces.iter_mut().zip(0..).for_each(|(pace, rung)| *pace = first_pace * step.powi(rung));
    }

    /// How many parts of equal length the lap has.
    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    /// Of a part, whose index may run on beyond the lap's end.
    pub fn seconds(&self, part: usize, rung: Rung) -> f32 {
        rung.of(&self.parts[part % self.parts.len()])
    }

    pub fn lap_time(&self, rung: Rung) -> f32 {
        (0..self.parts()).map(|part| self.seconds(part, rung)).sum()
    }

    /// The highest rung on which some parts take so long, or else the lowest.
    pub fn rung_for(&self, parts: std::ops::Range<usize>, seconds: f32) -> Rung {
        let on = |rung: usize| parts.clone().map(|it| self.parts[it % self.parts()][rung]).sum();
        let mut above: f32 = on(0);
        if above >= seconds {
            return Rung(0.0);
        }
        for rung in 1..RUNGS {
            let below = on(rung);
            if below >= seconds {
                let found = (rung - 1) as f32 + ramp(seconds, [above, below]);
                return Rung(found.min(self.lowest.0));
            }
            above = below;
        }
        self.lowest
    }

    pub fn slowest_lap(&self) -> f32 {
        self.lap_time(self.lowest)
    }

    /// On the top rung.
    pub fn speed(&self, station: usize) -> f32 {
        self.speeds[station][0]
    }

    /// The share of a lap's time that has passed at a mark.
    pub fn progress(&self, Mark { index, share }: Mark) -> f32 {
        lerp([self.elapsed[index], self.elapsed[index + 1]], share)
            / self.elapsed[self.speeds.len()]
    }

    /// Makes the driver brake earlier, corner with more in hand and be later on the throttle.
    pub fn limit(&self, envelope: &mut Envelope, rung: Rung) {
        let planned = rung.of(&GRIP_SHARES);
        // Cold or worn tyres are made up for with what it has in hand.
        let share = (planned / envelope.tyres_left()).min(MOST_MADE_UP_TO).max(planned);
        envelope.effort = self.effort * share;
        // The effort has cut these two by the share already.
        envelope.braking = share.powf(self.braking_power - 1.0);
        envelope.traction = share.powf(self.traction_power - 1.0);
        envelope.top_speed = rung.of(&self.least_paces).recip();
    }

    /// Gives a station the speed and the feedforward that go with a rung.
    pub fn revise(&self, route: &mut Route, station: usize, rung: Rung) {
        route.profile.expected[station] = rung.of(&self.speeds[station]);
        route.profile.corrections[station].feedforward =
            self.feedforward[station].scaled(ramp(rung.of(&GRIP_SHARES), FEEDFORWARD_FADES));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::envelope::PathPoint;
    use crate::fixtures;

    #[test]
    fn cold_tyres_cost_a_slower_driver_no_speed_and_the_best_gets_no_more_than_they_have() {
        let briefing = fixtures::briefing(&fixtures::track("forza"), fixtures::car("car1-trb1"), 3);
        let plan = &fixtures::driver(&briefing).prepared.plan;
        let ladder = Ladder::new(plan, &plan.route.profile, &CharacterTuning::default(), 500.0);
        let turn = PathPoint { curvature: 0.02, ..PathPoint::default() };
        let speed = |rung: f32, condition: f32| {
            let mut envelope = plan.envelope.clone();
            envelope.condition = [condition; 4];
            ladder.limit(&mut envelope, Rung(rung));
            envelope.cornering_speed(&turn, 100.0)
        };
        assert!((speed(4.0, 0.8) / speed(4.0, 1.0) - 1.0).abs() < 0.005);
        let mut cold = plan.envelope.clone();
        cold.condition = [0.8; 4];
        assert_eq!(speed(0.0, 0.8), cold.cornering_speed(&turn, 100.0));
    }

    #[test]
    fn the_rung_for_a_time_gives_that_time_and_none_beats_the_top() {
        let briefing = fixtures::briefing(&fixtures::track("forza"), fixtures::car("car1-trb1"), 3);
        let plan = &fixtures::driver(&briefing).prepared.plan;
        let ladder = Ladder::new(plan, &plan.route.profile, &CharacterTuning::default(), 500.0);
        let (best, lap) = (ladder.lap_time(Rung::default()), 0..ladder.parts());
        for wanted in [1.01, 1.1, 1.5, 4.0].map(|share| share * best) {
            let time = ladder.lap_time(ladder.rung_for(lap.clone(), wanted));
            assert!((time - wanted).abs() < 0.01, "{time} for {wanted}");
        }
        assert_eq!(ladder.rung_for(lap.clone(), 0.9 * best), Rung::default());
        // The game would take a slower car out.
        assert!(ladder.lap_time(ladder.rung_for(lap, 1000.0)) < 500.0);
    }
}
