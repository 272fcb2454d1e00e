//! When to stop, and what for: fuel, repairs, tyres and penalties.

mod compounds;
mod fuel;
mod heat;
#[cfg(test)]
mod tests;
mod tyres;

use std::sync::Arc;

use compounds::Compounds;
use fuel::Fuel;
pub use fuel::starting_fuel;
pub use heat::HeatBudget;
use tyres::Tyres;

use crate::car::{Adjustment, Component, Setting};
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Line, Plan, VelocityProfile};
use crate::driver::{Briefing, Situation};
use crate::geometry::lerp;
use crate::race::{EventKind, Penalty, Service};

/// A shortfall of fuel up to this share is saved, which costs less than a stop.
const WORTH_SAVING: f32 = 0.04;
/// With less tread than this, the grip falls fast enough to be worth a stop of its own.
const WORN: f32 = 0.4;
/// No engine burns this many litres in a tick.
const MOST_BURNT: f32 = 0.5;
/// A repair this small, in points, is always made.
const TRIFLE: f32 = 150.0;

/// The next chance of service.
#[derive(Clone, Copy, Debug)]
pub struct Opportunity {
    /// To the box.
    pub distance: f32,
    /// The seconds that it costs to go there.
    pub loss: f32,
}

/// What the car comes into the pits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PitCall {
    /// It is vital if the car may not last another lap.
    Stop {
        is_vital: bool,
    },
    DriveThrough,
}

#[derive(Clone, Debug)]
pub struct Strategy {
    fuel: Fuel,
    tyres: Tyres,
    compounds: Arc<Compounds>,
    fitted: Option<u8>,
    heat: Option<HeatBudget>,
    /// The share of the lap time that each point of damage adds, by drag.
    slowing_per_damage: f32,
    lap_time: f32,
    /// The lap that is being measured, when it began, and whether the car has stopped in it.
    lap: u32,
    lap_began: f64,
    has_stopped: bool,
    /// The fuel and the distance raced, as of the last tick.
    last: Option<(f32, f32)>,
    /// The next stop only serves a penalty.
    is_stop_and_go: bool,
}

/// The compound to start on, where there is a choice, and the seconds that the tyres cost in the race.
pub fn starting_tyres(
    briefing: &Briefing,
    line: &Line,
    envelope: &Envelope,
    fuel_per_lap: f32,
) -> (Option<u8>, f32) {
    let profile = VelocityProfile::new(line, envelope);
    let laps = briefing.event.expected_laps(profile.lap_time(line));
    let stint = fuel::stint(briefing, envelope.spec.tank, fuel_per_lap, laps);
    let choice =
        Compounds::new(briefing, line, &profile, envelope).best(briefing, laps, stint, 1.0);
    (choice.number, choice.seconds)
}

/// A stop that the fuel is expected to need.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program shows a plan"))]
pub struct FuelStop {
    pub after_lap: u32,
    pub litres: f32,
}

/// The car stays out while its fuel lasts, and then takes on enough for an even share of the rest.
pub fn planned_stops(briefing: &Briefing, plan: &Plan) -> Vec<FuelStop> {
    let (spec, per_lap) = (&plan.envelope.spec, plan.fuel_per_lap);
    let laps = briefing.event.expected_laps(plan.route.lap_time());
    let for_another_lap = per_lap + 0.5 * briefing.tuning.racecraft.reserve;
    let (mut stops, mut left) = (Vec::new(), spec.starting_fuel);
    for after_lap in briefing.track.pits().into_iter().flat_map(|_| 1..laps as u32) {
        let to_flag = laps - after_lap as f32;
        left = (left - per_lap).max(0.0);
        if left < for_another_lap.min((1.0 - WORTH_SAVING) * per_lap * to_flag) {
            let stint = fuel::stint(briefing, spec.tank, per_lap, to_flag);
            let litres = fuel::load(briefing, per_lap, stint).min(spec.tank) - left;
            stops.push(FuelStop { after_lap, litres });
            left += litres;
        }
    }
    stops
}

impl Strategy {
    pub fn new(briefing: &Briefing, plan: &Plan) -> Strategy {
        let (line, profile) = (&plan.route.line, &plan.route.profile);
        Strategy {
            fuel: Fuel::new(plan),
            tyres: Tyres::NEW,
            fitted: plan
                .setup
                .get(Setting(Component::Tyres, Adjustment::Compound))
                .map(|it| it as u8),
            compounds: Compounds::new(briefing, line, profile, &plan.envelope).into(),
            heat: HeatBudget::new(line, profile, &plan.envelope),
            slowing_per_damage: slowing_per_damage(plan),
            lap_time: plan.route.lap_time(),
            lap: 0,
            lap_began: 0.0,
            has_stopped: false,
            last: None,
            is_stop_and_go: false,
        }
    }

    /// Measures what a lap takes in time, fuel and tread.
    pub fn observe(&mut self, now: &Situation) {
        let (standing, time) = (&now.view.standing, now.view.time);
        if let Some((fuel, raced)) = self.last.replace((now.car.fuel, standing.raced)) {
            let laps = ((standing.raced - raced) / now.track.length()).clamp(0.0, 0.01);
            let burnt = Some(fuel - now.car.fuel).filter(|it| (0.0..MOST_BURNT).contains(it));
            self.fuel.measure(burnt.unwrap_or(0.0), laps);
        }
        if standing.lap > self.lap {
            let counts = self.lap > 0 && !self.has_stopped;
            self.fuel.end_lap(counts);
            self.tyres.end_lap(now.car, counts);
            if counts {
                let lap_time = (time - self.lap_began) as f32;
                self.lap_time = lap_time.min(lerp([self.lap_time, lap_time], 0.2));
            }
            // The first lap is timed from the start.
            self.lap_began = if self.lap > 0 { time } else { 0.0 };
            (self.lap, self.has_stopped) = (standing.lap, false);
        }
    }

    /// The speed to keep below, when the fuel would else not last to the flag or the next service.
    pub fn top_speed(&mut self, now: &Situation, next: Option<Opportunity>) -> Option<f32> {
        let to_flag = self.laps_to_go(now);
        let laps = match next {
            Some(next) if !self.can_finish_on_fuel(now) => {
                to_flag.min(next.distance / now.track.length())
            }
            _ => to_flag,
        };
        self.fuel.ration(now, laps)
    }

    /// The revs to keep below, while the engine has to be spared.
    pub fn rev_cap(&mut self, now: &Situation) -> Option<f32> {
        let seconds = self.laps_to_go(now) * self.lap_time;
        self.heat.as_mut()?.ration(now, seconds)
    }

    /// Decides at the fork. The lane ends `to_lane_end` metres on.
    pub fn pit_call(
        &mut self,
        now: &Situation,
        next: Option<Opportunity>,
        to_lane_end: f32,
    ) -> Option<PitCall> {
        let (length, to_flag) = (now.track.length(), self.laps_to_go(now));
        let next = next.filter(|next| next.distance / length < to_flag - 0.25);
        let penalty = now.view.standing.penalty.filter(|_| to_lane_end / length < to_flag);
        let need = next.and_then(|next| self.need(now, next));
        self.is_stop_and_go = need != Some(true) && penalty == Some(Penalty::StopAndGo);
        match (need, penalty) {
            (Some(true), _) => Some(PitCall::Stop { is_vital: true }),
            (_, Some(Penalty::DriveThrough)) => Some(PitCall::DriveThrough),
            (Some(false), _) => Some(PitCall::Stop { is_vital: false }),
            (None, Some(Penalty::StopAndGo)) => next.map(|_| PitCall::Stop { is_vital: false }),
            (None, None) => None,
        }
    }

    /// What the crew is to do, now that the car stands in its box.
    pub fn service(&mut self, now: &Situation) -> Service {
        self.has_stopped = true;
        if std::mem::take(&mut self.is_stop_and_go) {
            return Service { stop_and_go: true, ..Service::default() };
        }
        let (briefing, car, to_flag) = (now.briefing, now.car, self.laps_to_go(now));
        let least_tread = briefing.tuning.racecraft.least_tread;
        let on_fuel = fuel::stint(briefing, now.spec.tank, self.fuel.per_lap, to_flag);
        let new_tyres = self.tyres.tread_after(car, on_fuel) < least_tread
            || self.gain_from_new_tyres(now, on_fuel) > briefing.event.rules.crew.seconds_for_tyres;
        let compound = if new_tyres { self.change_tyres(now, on_fuel) } else { None };
        // Fuel beyond the life of the tyres would only be carried to the next stop.
        let on_tyres = to_flag / (to_flag / self.tyres.life(least_tread)).ceil().max(1.0);
        let stint = on_fuel.min(on_tyres.max(self.tyres.life(least_tread)).ceil() + 1.0);
        let load = fuel::load(briefing, self.fuel.per_lap, stint).min(now.spec.tank);
        let fuel = (load - car.fuel).max(0.0);
        let service = Service { fuel, new_tyres, compound, ..Service::default() };
        Service { repair: self.repair(now, briefing.event.rules.crew.seconds(&service)), ..service }
    }

    /// Whether to stop at this opportunity rather than a lap later, and if so whether that is vital.
    fn need(&self, now: &Situation, next: Opportunity) -> Option<bool> {
        let (tuning, car, to_flag) =
            (&now.briefing.tuning.racecraft, now.car, self.laps_to_go(now));
        let to_last = (next.distance / now.track.length() + 1.0).min(to_flag);
        let for_another_lap = self.fuel.per_lap * to_last + 0.5 * tuning.reserve;
        let lacks_fuel = car.fuel < for_another_lap && !self.can_finish_on_fuel(now);
        let lacks_tread = self.tyres.tread_after(car, to_last) < tuning.least_tread
            && self.tyres.tread_after(car, to_flag) < 0.4 * tuning.least_tread;
        if lacks_fuel || lacks_tread {
            return Some(true);
        }
        let is_frail = self.most_damage(now).is_some_and(|most| car.damage > most) && to_flag > 1.5;
        // If it stops for fuel anyway, an earlier repair gains only until then.
        let on_fuel =
            if self.can_finish_on_fuel(now) { to_flag } else { car.fuel / self.fuel.per_lap };
        let rules = &now.briefing.event.rules;
        let repair_time =
            if on_fuel < to_flag { 0.0 } else { rules.crew.seconds_per_repaired_point };
        let gain = car.damage * (self.slowing_per_damage * self.lap_time * on_fuel - repair_time);
        let pays = now.briefing.event.kind == EventKind::Race
            && gain > next.loss + rules.crew.seconds_per_stop;

        let stint = to_flag.min(on_fuel).min(self.tyres.life(tuning.least_tread));
        let is_worn = self.tyres.tread_after(car, 0.0) < WORN
            && self.gain_from_new_tyres(now, stint) > next.loss + rules.crew.seconds_for_tyres;
        (is_frail || pays || is_worn).then_some(false)
    }

    /// The points to repair at a stop that takes `other_work` seconds anyway.
    fn repair(&self, now: &Situation, other_work: f32) -> f32 {
        /// In seconds, beyond the rest of the lap at racing speed: for leaving the pits, and for luck.
        const SPARE: f32 = 25.0;
        let (damage, rules) = (now.car.damage, &now.briefing.event.rules);
        let gain_per_point = self.slowing_per_damage * self.lap_time * self.laps_to_go(now);
        let pays = gain_per_point > rules.crew.seconds_per_repaired_point
            || now.briefing.event.kind != EventKind::Race;
        // Well below the mark that calls for a stop, or the next scratch would bring it in again.
        let bearable = self.most_damage(now).map_or(damage, |most| 0.4 * most);
        let wanted = if pays || damage < TRIFLE { damage } else { (damage - bearable).max(0.0) };
        let rest_of_lap = self.lap_time * (1.0 - now.car.distance / now.track.length());
        let lap_so_far = (now.view.time - self.lap_began) as f32;
        let time_left =
            rules.longest_lap(now.track) - lap_so_far - 1.2 * rest_of_lap - other_work - SPARE;
        wanted.min(time_left.max(0.0) / rules.crew.seconds_per_repaired_point)
    }

    /// The seconds that new tyres would gain in some laps.
    fn gain_from_new_tyres(&self, now: &Situation, laps: f32) -> f32 {
        self.compounds.seconds_per_grip * self.tyres.gain_from_new(now.car, laps)
    }

    /// Picks the quickest compound for the rest of the race, where there is a choice.
    fn change_tyres(&mut self, now: &Situation, fuel_stint: f32) -> Option<u8> {
        let foreseen = self.compounds.wear(self.fitted).max(f32::EPSILON);
        let measured = if self.tyres.wear() > 0.0 { self.tyres.wear() } else { foreseen };
        let choice = self.compounds.best(
            now.briefing,
            self.laps_to_go(now),
            fuel_stint,
            measured / foreseen,
        );
        self.tyres.change(choice.wear / measured);
        self.fitted = choice.number;
        choice.number
    }

    fn most_damage(&self, now: &Situation) -> Option<f32> {
        let share = now.briefing.tuning.racecraft.most_damage;
        now.briefing.event.damage_limit.map(|limit| share * limit)
    }

    fn can_finish_on_fuel(&self, now: &Situation) -> bool {
        now.car.fuel > (1.0 - WORTH_SAVING) * self.fuel.per_lap * self.laps_to_go(now)
    }

    /// To the flag. A timed race runs its stated laps after the one in which the time is up.
    fn laps_to_go(&self, now: &Situation) -> f32 {
        let (standing, length) = (&now.view.standing, now.track.length());
        if standing.finished {
            return 0.0;
        }
        let this_lap = (standing.lap as f32 - standing.raced / length).max(0.0);
        let timed = now.briefing.event.duration.map_or(0.0, |duration| {
            // A quicker leader, or one that is far ahead on the lap, may add another.
            let for_leader = if now.view.others.is_empty() { 0.05 } else { 1.0 };
            ((duration - now.view.time as f32) / self.lap_time - this_lap + for_leader).ceil()
        });
        this_lap + timed.max(0.0) + standing.laps_left as f32
    }
}

fn slowing_per_damage(plan: &Plan) -> f32 {
    const DAMAGE: f32 = 3000.0;
    let (line, mut profile) = (&plan.route.line, plan.route.profile.clone());
    let mut envelope = plan.envelope.clone();
    envelope.carry(envelope.spec.starting_fuel, DAMAGE);
    profile.plan(line, &envelope);
    (profile.lap_time(line) / plan.route.lap_time() - 1.0).max(0.0) / DAMAGE
}
