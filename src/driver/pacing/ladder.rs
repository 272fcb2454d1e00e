//! The lap at several shares of what the car can do, so that a tick can look up the share for a time.

use crate::driver::envelope::Envelope;
use crate::driver::plan::{Feedforward, Mark, Plan, Route};
use crate::geometry::{lerp, ramp};

/// The shares, from all down to the least that a driver ever uses.
const RUNGS: [f32; 8] = [1.0, 0.95, 0.88, 0.78, 0.66, 0.52, 0.38, 0.25];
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
    /// The driver's effort on the top rung.
    effort: f32,
    /// On each rung: the seconds of each part of the lap, and the speed at each station.
    parts: Vec<[f32; RUNGS.len()]>,
    speeds: Vec<[f32; RUNGS.len()]>,
    /// On the top rung: each station's feedforward, and the seconds from the line to it and to the lap's end.
    feedforward: Vec<Feedforward>,
    elapsed: Vec<f32>,
}

impl Rung {
    fn of(self, values: &[f32; RUNGS.len()]) -> f32 {
        let above = (self.0 as usize).min(RUNGS.len() - 2);
        lerp([values[above], values[above + 1]], self.0 - above as f32)
    }
}

impl Ladder {
    pub fn new(plan: &Plan) -> Ladder {
        let (mut envelope, Route { line, mut profile }) =
            (plan.envelope.clone(), plan.route.clone());
        let (stations, lap_time) = (line.stations.len(), plan.route.lap_time());
        let count = ((lap_time / PART_SECONDS) as usize).max(FEWEST_PARTS);
        let mut ladder = Ladder {
            effort: envelope.effort,
            parts: vec![[0.0; RUNGS.len()]; count],
            speeds: vec![[0.0; RUNGS.len()]; stations],
            feedforward: profile.corrections.iter().map(|it| it.feedforward).collect(),
            elapsed: vec![0.0],
        };
        for rung in 0..RUNGS.len() {
            ladder.limit(&mut envelope, Rung(rung as f32));
            profile.plan(&line, &envelope);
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
        ladder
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
        for rung in 1..RUNGS.len() {
            let below = on(rung);
            if below >= seconds {
                return Rung((rung - 1) as f32 + ramp(seconds, [above, below]));
            }
            above = below;
        }
        Rung((RUNGS.len() - 1) as f32)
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

    /// Makes the driver corner with more in hand, brake earlier and accelerate gently.
    pub fn limit(&self, envelope: &mut Envelope, rung: Rung) {
        let share = rung.of(&RUNGS);
        (envelope.effort, envelope.power, envelope.braking) =
            (self.effort * share, share, share.sqrt());
    }

    /// Gives a station the speed and the feedforward that go with a rung.
    pub fn revise(&self, route: &mut Route, station: usize, rung: Rung) {
        route.profile.expected[station] = rung.of(&self.speeds[station]);
        route.profile.corrections[station].feedforward =
            self.feedforward[station].scaled(ramp(rung.of(&RUNGS), FEEDFORWARD_FADES));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures;

    #[test]
    fn the_rung_for_a_time_gives_that_time_and_none_beats_the_top() {
        let briefing = fixtures::briefing(&fixtures::track("forza"), fixtures::car("car1-trb1"), 3);
        let ladder = Ladder::new(&fixtures::driver(&briefing).prepared.plan);
        let (best, lap) = (ladder.lap_time(Rung::default()), 0..ladder.parts());
        for wanted in [1.01, 1.1, 1.5].map(|share| share * best) {
            let time = ladder.lap_time(ladder.rung_for(lap.clone(), wanted));
            assert!((time - wanted).abs() < 0.01, "{time} for {wanted}");
        }
        assert_eq!(ladder.rung_for(lap, 0.9 * best), Rung::default());
    }
}
