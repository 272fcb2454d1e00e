//! All that happens before the race: setup, line and speeds.

mod garage;
mod rehearsal;
#[cfg(test)]
mod tests;

use super::envelope::Envelope;
use super::plan::{Corridor, Learner, Line, LineSearch, Observation, Route};
use super::{Briefing, Situation, View, racecraft};
use crate::car::{Formulas, Setup};
use garage::Garage;
use rehearsal::Rehearsal;

/// Until a rehearsal has measured them: litres, and m/s.
const GUESSED_FUEL_PER_METRE: f32 = 7e-4;
const GUESSED_SPEED: f32 = 50.0;

/// The car as it is set up, and the plan for it, which is kept up to date during the race.
#[derive(Clone, Debug)]
pub struct Plan {
    pub setup: Setup,
    pub envelope: Envelope,
    pub corridor: Corridor,
    pub route: Route,
    /// Litres, at racing speed.
    pub fuel_per_lap: f32,
    learner: Learner,
    /// The station whose ceiling is to be revised next, counted from the car.
    sweep: usize,
}

impl Plan {
    pub fn new(briefing: &Briefing) -> Result<Plan, String> {
        let (track, tuning) = (&*briefing.track, &briefing.tuning);
        let mut garage = Garage::new(briefing);
        fill_up(
            &mut garage,
            briefing,
            track.length() * GUESSED_FUEL_PER_METRE,
            track.length() / GUESSED_SPEED,
        );
        let envelope = garage.envelope()?;
        let mut search = LineSearch::new(track, Corridor::new(track, &envelope.spec, &tuning.line));
        search.refine(&envelope, 3);
        garage.fit(&search.line(&envelope.spec))?;
        search.refine(&garage.envelope()?, 9);

        let (mut garage, trial) = try_suspensions(briefing, &garage, &search.line(&envelope.spec))?;
        fill_up(&mut garage, briefing, trial.fuel_per_lap, trial.lap_time);
        let envelope = garage.envelope()?;
        for spot in trial.tight_spots.chunk_by(|a, b| a.1 == b.1 && a.0.abs_diff(b.0) < 8) {
            let (gate, side) = spot[0];
            search.corridor.keep_away(
                &search.offsets,
                gate,
                side,
                (0.12 * spot.len() as f32).min(0.7),
                10,
            );
        }
        search.refine(&envelope, 5);

        let laps = (15.0 * 1000.0 / track.length()).clamp(2.05, 6.0);
        let Rehearsal { mut route, fuel_per_lap, lap_time, .. } =
            Rehearsal::drive(briefing, &envelope, search.line(&envelope.spec), laps);
        fill_up(&mut garage, briefing, fuel_per_lap, lap_time);
        let mut envelope = garage.envelope()?;
        envelope.effort = tuning.driver.pace;
        let caution = if briefing.conditions.formulas == Formulas::Torcs { 1.0 } else { 0.98 };
        route
            .speeds
            .trust
            .iter_mut()
            .zip(&route.speeds.expected)
            .for_each(|(trust, &speed)| trust.begin_race(speed, caution));
        route.speeds.plan(&route.line, &envelope);
        Ok(Plan {
            setup: garage.setup,
            envelope,
            corridor: search.corridor,
            route,
            fuel_per_lap,
            learner: Learner::default(),
            sweep: 0,
        })
    }

    pub fn situation<'a>(&'a self, view: &'a View<'a>, briefing: &'a Briefing) -> Situation<'a> {
        Situation::new(view, briefing, &self.envelope, &self.route)
    }

    /// Follows the car's fuel, damage and tyres, and learns from how it drives. `is_on_route` says
    /// that nothing kept it from the racing line and its speeds in this tick.
    pub fn update(
        &mut self,
        view: &View,
        briefing: &Briefing,
        control: &super::Control,
        is_on_route: bool,
    ) {
        self.envelope.carry(view.car.fuel, view.car.damage);
        let condition = view.car.wheels.iter().map(|wheel| 0.25 * wheel.condition).sum::<f32>();
        self.envelope.effort = briefing.tuning.driver.pace * condition;
        let seen = Observation::new(&self.situation(view, briefing), control.tyres());
        self.learner.watch(&seen, &mut self.route);
        if is_on_route && view.time > 0.0 {
            self.learner.learn(
                &seen,
                &mut self.route,
                &self.envelope,
                briefing.tuning.learning.gain_per_lap,
            );
        } else {
            self.learner.look_away();
        }
        self.sweep(seen.station);
    }

    /// Revises a few ceilings in each tick, over and over from far ahead back to the car.
    fn sweep(&mut self, station: usize) {
        const STATIONS_PER_TICK: usize = 4;
        const STATIONS_AHEAD: usize = 200;
        let Route { line, speeds } = &mut self.route;
        let (count, reach) = (line.stations.len(), STATIONS_AHEAD.min(line.stations.len() - 1));
        for _ in 0..STATIONS_PER_TICK {
            let is_ahead = (self.sweep + count - station) % count <= reach;
            self.sweep =
                if is_ahead { line.previous(self.sweep) } else { (station + reach) % count };
            speeds.revise_ceiling(line, &self.envelope, self.sweep);
        }
    }
}

fn fill_up(garage: &mut Garage, briefing: &Briefing, fuel_per_lap: f32, lap_time: f32) {
    garage.set("Car", "initial fuel", racecraft::starting_fuel(briefing, fuel_per_lap, lap_time));
}

/// Rehearses a lap on ever firmer springs, for as long as the car bottoms, and keeps the best.
fn try_suspensions<'a>(
    briefing: &Briefing,
    garage: &Garage<'a>,
    line: &Line,
) -> Result<(Garage<'a>, Rehearsal), String> {
    const FIRMER: [f32; 3] = [0.25, 0.55, 1.0];
    let attempt = |firmness: f32| {
        let garage = garage.sprung(firmness, line)?;
        let rehearsal = Rehearsal::drive(briefing, &garage.envelope()?, line.clone(), 1.0);
        Ok::<_, String>((garage, rehearsal))
    };
    let cost = |rehearsal: &Rehearsal| {
        rehearsal.lap_time
            + 0.003
                * rehearsal.damage_per_lap
                * briefing.event.expected_laps(rehearsal.lap_time).sqrt()
    };
    let mut best = attempt(0.0)?;
    let mut has_bottomed = best.1.has_bottomed;
    for firmness in FIRMER {
        if !has_bottomed {
            break;
        }
        let next = attempt(firmness)?;
        has_bottomed = next.1.has_bottomed;
        if cost(&next.1) < cost(&best.1) {
            best = next;
        }
    }
    Ok(best)
}
