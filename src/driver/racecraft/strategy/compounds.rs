//! Which compound is quickest over a distance. Each one's heat and wear are worked out lap by lap
//! from what the plan asks of the tyres, and lap time goes with grip to a power.

use crate::car::{Compound, Spec, TyreHeat, TyreWork};
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, VelocityProfile};

/// A lap's work is sampled at this many stations.
const SAMPLES: usize = 120;
/// No set is followed for more laps; it then goes on as it ends.
const MOST_LAPS: usize = 150;
/// The seconds that a stop costs beyond the crew's work, where the lane is not known yet.
const USUAL_LOSS: f32 = 25.0;
/// Stints beyond the fewest that are tried.
const MORE_STINTS: usize = 4;

/// What each compound that may be fitted does in a stint.
#[derive(Clone, Debug)]
pub struct Compounds {
    kinds: Vec<Kind>,
    /// The seconds that a lap loses for each share of the grip that is missing.
    pub seconds_per_grip: f32,
}

#[derive(Clone, Debug)]
struct Kind {
    /// None where there is no choice.
    number: Option<u8>,
    /// The tread that the worse axle loses in a lap, and the logarithm of the grip in each lap but for wear.
    wear: f32,
    grips: Vec<f32>,
}

/// A compound, and the seconds that its grip and its changes cost against a tyre of friction 1.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub number: Option<u8>,
    pub wear: f32,
    pub seconds: f32,
}

impl Compounds {
    pub fn new(
        briefing: &Briefing,
        line: &Line,
        profile: &VelocityProfile,
        envelope: &Envelope,
    ) -> Compounds {
        const NUDGE: f32 = 0.05;
        let (spec, lap) = (&*envelope.spec, lap_of_work(line, profile, envelope));
        let range = briefing.car.range("Tires Set", "compound set");
        let on_offer = (1..=spec.wheels[0].tyre.compounds.len() as u8)
            .filter(|&number| range.as_ref().is_some_and(|it| it.contains(&number.into())));
        let mut kinds: Vec<Kind> =
            on_offer.map(|number| Kind::new(spec, Some(number), &lap)).collect();
        if kinds.is_empty() {
            kinds.push(Kind::new(spec, None, &lap));
        }
        let (mut worse, mut slower) = (envelope.clone(), profile.clone());
        worse.effort *= 1.0 - NUDGE;
        slower.plan(line, &worse);
        Compounds {
            kinds,
            seconds_per_grip: (slower.lap_time(line) - profile.lap_time(line)) / NUDGE,
        }
    }

    /// The best for some laps, in which the car stops for fuel anyway after each `fuel_stint` of them.
    /// The tyres wear `harshness` times as fast as foreseen.
    pub fn best(&self, briefing: &Briefing, laps: f32, fuel_stint: f32, harshness: f32) -> Choice {
        let (crew, fuel_stops) = (&briefing.event.rules.crew, (laps / fuel_stint).ceil() - 1.0);
        let usable = 1.0 - briefing.tuning.racecraft.least_tread;
        let loss = if briefing.track.pits().is_some() { USUAL_LOSS } else { 1e4 };
        let choices = self.kinds.iter().flat_map(|kind| {
            let wear = harshness * kind.wear;
            let fewest = (laps * wear / usable).ceil().max(1.0);
            (0..MORE_STINTS).map(move |more| {
                let changes = fewest - 1.0 + more as f32;
                let grip = kind.mean_grip(wear, laps / (changes + 1.0));
                let standing =
                    changes * crew.seconds_for_tyres + (changes - fuel_stops).max(0.0) * loss;
                Choice {
                    number: kind.number,
                    wear,
                    seconds: standing - laps * grip * self.seconds_per_grip,
                }
            })
        });
        choices
            .reduce(|best, next| if next.seconds < best.seconds { next } else { best })
            .expect("there is a kind")
    }

    /// The tread that a compound is foreseen to lose in a lap.
    pub fn wear(&self, number: Option<u8>) -> f32 {
        self.kinds.iter().find(|kind| kind.number == number).unwrap_or(&self.kinds[0]).wear
    }
}

impl Kind {
    fn new(spec: &Spec, number: Option<u8>, lap: &[(f32, [TyreWork; 2])]) -> Kind {
        let compounds: [Compound; 2] = [0, 2].map(|wheel| {
            let tyre = &spec.wheels[wheel].tyre;
            number.map_or(tyre.compound, |number| tyre.compounds[usize::from(number) - 1])
        });
        let mut temperatures = compounds.map(|it| it.heat.map_or(0.0, |heat| heat.when_new));
        let (mut worn, mut grips) = ([0.0; 2], Vec::new());
        while grips.len() < MOST_LAPS {
            let (before, mut grip) = (temperatures, 0.0);
            for (seconds, works) in lap {
                for (axle, compound) in compounds.iter().enumerate() {
                    let condition = compound.heat.map_or(1.0, |heat| {
                        let (warming, wearing) = heat.rates(temperatures[axle], 0.0, &works[axle]);
                        temperatures[axle] = (temperatures[axle] + warming * seconds)
                            .clamp(heat.air, TyreHeat::BURSTING);
                        worn[axle] += wearing * seconds;
                        heat.grip_when(temperatures[axle])
                    });
                    grip += (compound.mu * condition + compound.wet_bonus) / (2 * lap.len()) as f32;
                }
            }
            grips.push(grip.ln());
            if (0..2).all(|axle| (temperatures[axle] - before[axle]).abs() < 0.1) {
                break;
            }
        }
        Kind { number, wear: worn[0].max(worn[1]) / grips.len() as f32, grips }
    }

    /// The mean logarithm of the grip in a stint.
    fn mean_grip(&self, wear: f32, laps: f32) -> f32 {
        let laps = (laps.ceil() as usize).clamp(1, MOST_LAPS);
        let in_lap = |lap: usize| {
            self.grips[lap.min(self.grips.len() - 1)]
                + TyreHeat::grip_when_worn((lap as f32 + 0.5) * wear).ln()
        };
        (0..laps).map(in_lap).sum::<f32>() / laps as f32
    }
}

/// Stretches of a flying lap: the seconds of each, and what a front and a rear tyre do there.
fn lap_of_work(
    line: &Line,
    profile: &VelocityProfile,
    envelope: &Envelope,
) -> Vec<(f32, [TyreWork; 2])> {
    let stride = line.stations.len().div_ceil(SAMPLES);
    let sample = |index: usize| {
        let (length, speed) = (line.stations[index].length, profile.expected[index]);
        let forces = envelope.operating_point(&profile.point(line, index), speed);
        let gained = profile.expected[line.next(index)].powi(2) - speed * speed;
        let push = 0.5 * envelope.mass * gained / length + forces.resistance();
        (stride as f32 * length / speed, [0, 1].map(|axle| forces.tyre_work(axle, push)))
    };
    (0..line.stations.len()).step_by(stride).map(sample).collect()
}
