//! Racing among others, and over a distance: traffic, pit stops and strategy. All of it works by
//! changing the reference; only the last metres into the pit box take the controls.

mod pit;
mod strategy;
mod traffic;

use pit::PitStop;
use strategy::Strategy;
pub use strategy::{FuelStop, HeatBudget, planned_stops, starting_fuel, starting_tyres};
use traffic::{Course, FrenetFrame, Traffic, Way};

use super::limits::{Limit, SpeedLimit};
use super::plan::Plan;
use super::recovery::Recovery;
use super::world::{Neighbour, World};
use super::{Briefing, Control, Mode, Reference, Situation};
use crate::car::Controls;
use crate::race::Service;

/// The share by which the driven wheels run ahead of the ground at top speed.
const TOP_GEAR_SLIP: f32 = 0.025;
/// To save fuel or the engine it asks for at most this much less speed than it has. Lifting sheds
/// speed for nothing, where braking would waste it.
const MOST_LIFT_M_S: f32 = 0.3;

#[derive(Clone, Debug)]
pub struct Racecraft {
    /// Of the racing route.
    frenet: FrenetFrame,
    traffic: Traffic,
    strategy: Strategy,
    /// None where there is no way into a box.
    pit_stop: Option<PitStop>,
    mode: Option<Mode>,
}

impl Racecraft {
    /// It knows no way through the pits yet.
    pub fn new(briefing: &Briefing, plan: &Plan) -> Racecraft {
        Racecraft {
            frenet: FrenetFrame::of_racing_line(&briefing.track, plan),
            traffic: Traffic::default(),
            strategy: Strategy::new(briefing, plan),
            pit_stop: None,
            mode: None,
        }
    }

    /// For a driver with a racing line of its own.
    pub fn adopt_line(&mut self, briefing: &Briefing, plan: &Plan) {
        self.frenet = FrenetFrame::of_racing_line(&briefing.track, plan);
    }

    pub fn plan_strategy(&mut self, briefing: &Briefing, plan: &Plan) {
        self.strategy = Strategy::new(briefing, plan);
    }

    /// Plans the way through the pits, on a share of the grip.
    pub fn plan_pits(&mut self, briefing: &Briefing, plan: &Plan, grip: f32) {
        self.pit_stop = PitStop::new(briefing, plan, grip);
    }

    /// Makes a car that is at the fork set out for its box, and returns where that is.
    pub fn call_in(&mut self) -> Option<f32> {
        let pit_stop = self.pit_stop.as_mut()?;
        pit_stop.call_in();
        Some(pit_stop.fork())
    }

    /// The path and speed for this tick. `is_recovering` if recovery had the controls in the last.
    pub fn reference(
        &mut self,
        now: &Situation,
        world: &World,
        control: &Control,
        is_recovering: bool,
    ) -> Reference {
        self.strategy.observe(now);
        if is_recovering {
            self.traffic.forget();
        }
        if let Some(pit_stop) = &mut self.pit_stop {
            pit_stop.advance(now, world, &mut self.strategy, &mut self.traffic);
        }
        let pit_stop = self.pit_stop.as_ref().filter(|it| it.is_under_way());
        let way = way(now, &self.frenet, pit_stop);
        let mut reference = way.route.reference(now.car);
        reference.least_speed = now.speed_for_bank(&reference.point).min(reference.speed);
        if let Some(pit_stop) = pit_stop {
            reference.is_for_pits = true;
            reference.limited_by = Limit::Pit;
            pit_stop.slow(now, world, &mut reference);
        }
        let mut is_in_traffic = false;
        if !is_recovering {
            let is_traffic =
                |other: &Neighbour| pit_stop.is_none_or(|it| it.is_traffic(now, world, other));
            is_in_traffic =
                self.traffic.steer(now, world, way, is_traffic, control, &mut reference);
            now.ease_if_wider_than_rehearsed(&mut reference);
        }
        let is_saving = self.save(now, &mut reference);
        self.mode = if reference.is_for_pits {
            Some(Mode::Pit)
        } else if is_in_traffic {
            Some(Mode::Traffic)
        } else {
            is_saving.then_some(Mode::Save)
        };
        reference
    }

    /// Saves fuel and spares the engine as far as the strategy asks, and says whether it does.
    fn save(&mut self, now: &Situation, reference: &mut Reference) -> bool {
        let lifted = now.car.velocity.x - MOST_LIFT_M_S;
        let next_service = self.pit_stop.as_ref().and_then(|it| it.opportunity(now));
        let fuel_saving_speed = self.strategy.top_speed(now, next_service);
        if let Some(speed) = fuel_saving_speed {
            reference.obey(SpeedLimit::steady(Limit::Fuel, speed.max(lifted)));
        }
        reference.rev_cap = self.strategy.rev_cap(now);
        let rev_cap = reference.rev_cap.filter(|cap| cap.is_finite());
        if let Some(cap) = rev_cap {
            let top_gear = now.spec.drivetrain.top_gear();
            let speed = cap / now.spec.engine_speed(top_gear, 1.0 + TOP_GEAR_SLIP);
            reference.obey(SpeedLimit::steady(Limit::Heat, speed.max(lifted)));
        }
        fuel_saving_speed.is_some() || rev_cap.is_some()
    }

    /// Takes over the controls for the last metres into the pit box.
    pub fn park(
        &mut self,
        now: &Situation,
        recovery: &Recovery,
        control: &mut Control,
    ) -> Option<Controls> {
        self.pit_stop.as_mut()?.park(now, recovery, control)
    }

    pub fn wants_service(&self) -> bool {
        self.pit_stop.as_ref().is_some_and(PitStop::wants_service)
    }

    /// What the crew is to do, now that the car stands in its box.
    pub fn service(&mut self, now: &Situation) -> Service {
        if let Some(pit_stop) = &mut self.pit_stop {
            pit_stop.note_service();
        }
        self.strategy.service(now)
    }

    /// The path that it means to drive.
    pub fn course<'a>(&'a self, now: &Situation<'a>) -> Course<'a> {
        let pit_stop = self.pit_stop.as_ref().filter(|it| it.is_under_way());
        self.traffic.course(now, way(now, &self.frenet, pit_stop))
    }

    /// What kept the car from the racing line or its speeds in the last tick.
    pub fn mode(&self) -> Option<Mode> {
        self.mode
    }
}

/// Through the pits if a stop is under way, or else along the racing route.
fn way<'a>(now: &Situation<'a>, racing: &'a FrenetFrame, pit_stop: Option<&'a PitStop>) -> Way<'a> {
    pit_stop.map_or(Way { route: now.route, frenet: racing }, PitStop::way)
}
