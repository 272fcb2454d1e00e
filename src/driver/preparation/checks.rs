//! What is clean in only some conditions is not clean. A route is checked in those that a race brings,
//! and then has to beat the plain alternative: the same line with one even margin.

use super::rehearsal::{Budget, Effort, Rehearsal, cost_in_company, cure_speeds};
use super::snapshot::Disturbance;
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Correction, Route, VelocityProfile};

const COLD_TYRES: Disturbance = Disturbance { tyres: [0.8, 0.85], steps: 11, ..Disturbance::NONE };
const TOW: Disturbance = Disturbance { fuel: 0.1, drag: 0.7, sag: 0.005, ..Disturbance::NONE };
const GREASY_ROAD: Disturbance = Disturbance { grip: 0.97, steps: 11, ..Disturbance::NONE };
const HOT_FRONT_TYRES: Disturbance =
    Disturbance { fuel: 0.5, tyres: [0.8, 0.97], ..Disturbance::NONE };
const DISTURBANCES: [Disturbance; 4] = [COLD_TYRES, TOW, GREASY_ROAD, HOT_FRONT_TYRES];
/// A jump that is cleared at full speed may end on the next hump for a car that is held up.
const HELD_UP: Disturbance = Disturbance { speed: 0.8, ..Disturbance::NONE };
const IN_COMPANY: [Disturbance; 5] = [HELD_UP, COLD_TYRES, HELD_UP, TOW, GREASY_ROAD];
/// A driver that holds back has grip in hand for the rest.
pub const SLOWED_IN_COMPANY: [Disturbance; 2] = [Disturbance::NONE, HELD_UP];

/// About the most that goes on checking.
const BUDGET: Budget = Budget { laps: 16.0, most_ticks: 55_000 };
/// A disturbed car may stray this many times as far from its line. What counts is what comes of that:
/// a wall, a cut corner or a slide.
const MORE_STRAYING: f32 = 1.4;
/// The shares of the grip that the plain alternative is tried with.
const EVEN_MARGINS: [f32; 3] = [0.92, 0.84, 0.72];

/// Cures a lap in each disturbance in turn, until it has been clean in all.
pub fn checked<'a>(
    briefing: &Briefing,
    envelope: &Envelope,
    mut rehearsal: Rehearsal<'a>,
) -> Rehearsal<'a> {
    let budget = BUDGET.ticks(&rehearsal.route);
    let briefing = &lenient(briefing);
    let (mut ticks, mut clean_laps) = (0, 0);
    for (lap, &disturbance) in DISTURBANCES.iter().cycle().enumerate() {
        // A full tank and a light one are checked equally often.
        let is_spent = ticks > budget && lap % 2 == 0;
        if is_spent || clean_laps == DISTURBANCES.len() {
            break;
        }
        rehearsal = rehearsal.lap(briefing, envelope, disturbance, Effort::CURING);
        ticks += rehearsal.ticks;
        clean_laps = if rehearsal.findings.was_changed { 0 } else { clean_laps + 1 };
    }
    rehearsal
}

/// The speeds for a route that bottoms the car, in a race among others. None if they cost more than
/// they spare.
pub fn gentle_speeds(
    briefing: &Briefing,
    envelope: &Envelope,
    route: &Route,
) -> Option<VelocityProfile> {
    let briefing = &lenient(briefing);
    let gentle = cure_speeds(briefing, envelope, route.clone(), &IN_COMPANY);
    let [usual_cost, gentle_cost]: [f32; 2] = [route, &gentle].map(|route| {
        IN_COMPANY.iter().map(|&it| cost_in_company(briefing, envelope, route, it)).sum()
    });
    (gentle_cost < usual_cost).then_some(gentle.profile)
}

fn lenient(briefing: &Briefing) -> Briefing {
    let mut briefing = briefing.clone();
    briefing.tuning.learning.most_miss *= MORE_STRAYING;
    briefing
}

/// The rehearsed route, unless its line with an even margin costs less over the disturbed laps.
pub fn or_plain<'a>(
    briefing: &Briefing,
    envelope: &Envelope,
    rehearsal: Rehearsal<'a>,
) -> Rehearsal<'a> {
    let briefing = &lenient(briefing);
    let cost = |rehearsal: &Rehearsal<'a>| -> f32 {
        let lap = |&it| rehearsal.clone().lap(briefing, envelope, it, Effort::ONLY_DRIVING).cost;
        DISTURBANCES.iter().map(lap).sum()
    };
    let (mut best, mut least_cost) = (rehearsal, None);
    for margin in EVEN_MARGINS {
        let even = Correction::new(margin * briefing.tuning.learning.boldness);
        let plain = Rehearsal::new(
            envelope,
            best.search.clone(),
            vec![even; best.route.line.stations.len()],
        );
        // Most routes are plainly quicker, and need no laps to show it.
        if plain.route.lap_time() >= best.route.lap_time() {
            break;
        }
        let to_beat = *least_cost.get_or_insert_with(|| cost(&best));
        let plain_cost = cost(&plain);
        if plain_cost < to_beat {
            (best, least_cost) = (plain, Some(plain_cost));
        }
    }
    best
}
