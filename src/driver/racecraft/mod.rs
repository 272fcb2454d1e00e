//! Racing among others, and over a distance: traffic, pit stops and strategy. All of it works by
//! changing the reference; only the last metres into the pit box take the controls.

mod pit;
mod strategy;
mod traffic;

use glam::Vec2;
use pit::PitStop;
use strategy::Strategy;
pub use strategy::{FuelStop, HeatBudget, planned_stops, starting_fuel, starting_tyres};
pub use traffic::ForecastRecord;
use traffic::{FrenetFrame, Traffic, Way};

use super::plan::Plan;
use super::recovery::Recovery;
use super::{Briefing, Control, Mode, Reference, Situation};
use crate::car::Controls;
use crate::race::Service;

/// The share by which the driven wheels run ahead of the ground at top speed.
const TOP_GEAR_SLIP: f32 = 0.025;

#[derive(Clone, Debug)]
pub struct Racecraft {
    /// Of the racing route.
    frenet: FrenetFrame,
    traffic: Traffic,
    strategy: Strategy,
    /// None where there is no way into a box.
    pit_stop: Option<PitStop>,
    mode: Option<Mode>,
    is_sparing_engine: bool,
}

impl Racecraft {
    /// It knows no way through the pits yet.
    pub fn new(briefing: &Briefing, plan: &Plan) -> Racecraft {
        Racecraft {
            frenet: FrenetFrame::with_side_lines(
                &briefing.track,
                &plan.route.line,
                &plan.side_lines,
            ),
            traffic: Traffic::default(),
            strategy: Strategy::new(briefing, plan),
            pit_stop: None,
            mode: None,
            is_sparing_engine: false,
        }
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
    pub fn reference(&mut self, now: &Situation, is_recovering: bool) -> Reference {
        self.strategy.observe(now);
        if is_recovering {
            self.traffic.forget();
        }
        if let Some(pit_stop) = &mut self.pit_stop {
            pit_stop.advance(now, &mut self.strategy, &mut self.traffic);
        }
        let pit_stop = self.pit_stop.as_ref();
        let pit_way = pit_stop.and_then(PitStop::way);
        let way = pit_way.unwrap_or(Way { route: now.route, frenet: &self.frenet });
        let mut reference = way.route.reference(now.car);
        reference.is_for_pits = pit_way.is_some();
        let is_in_traffic = !is_recovering && self.traffic.steer(now, way, &mut reference);
        let rehearsed = now.briefing.tuning.learning.most_miss;
        if !is_recovering && reference.cross_track_error.abs() > rehearsed {
            let grip = traffic::straight_braking(now, &reference.point, now.car.velocity.x);
            reference.ease_if_wide(now.car, grip, rehearsed);
        }
        pit_stop.inspect(|pit_stop| pit_stop.slow(now, &mut reference));
        let next_service = pit_stop.and_then(|pit_stop| pit_stop.opportunity(now));
        let top_speed = self.strategy.top_speed(now, next_service);
        // Lifting sheds speed for nothing, where braking would waste it.
        top_speed
            .inspect(|&speed| reference.slow_for(0.0, speed.max(now.car.velocity.x - 0.3), 0.0));

        reference.rev_cap = self.strategy.rev_cap(now);
        let in_top_gear =
            now.spec.engine_speed(now.spec.drivetrain.top_gear(), 1.0 + TOP_GEAR_SLIP);
        reference.rev_cap.inspect(|cap| {
            reference.slow_for(0.0, (cap / in_top_gear).max(now.car.velocity.x - 0.3), 0.0)
        });
        self.is_sparing_engine = reference.rev_cap.is_some_and(f32::is_finite);
        let modes = [
            (pit_way.is_some(), Mode::Pit),
            (is_in_traffic, Mode::Traffic),
            (top_speed.is_some() || self.is_sparing_engine, Mode::Save),
        ];
        self.mode = modes.into_iter().find_map(|(applies, mode)| applies.then_some(mode));
        reference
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
        self.pit_stop.iter_mut().for_each(PitStop::note_service);
        self.strategy.service(now)
    }

    pub fn forecast_record(&self) -> ForecastRecord {
        self.traffic.forecast_record()
    }

    pub fn is_sparing_engine(&self) -> bool {
        self.is_sparing_engine
    }

    /// Where its path is some metres ahead.
    pub fn intended(&self, now: &Situation, metres: f32) -> Vec2 {
        let pit_way = self.pit_stop.as_ref().and_then(PitStop::way);
        let way = pit_way.unwrap_or(Way { route: now.route, frenet: &self.frenet });
        self.traffic.intended(now, way, metres)
    }

    /// What kept the car from the racing line or its speeds in the last tick.
    pub fn mode(&self) -> Option<Mode> {
        self.mode
    }
}
