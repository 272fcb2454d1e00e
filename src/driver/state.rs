//! One tick: see, choose a path and a speed, drive, and learn.

use super::character::Character;
use super::control::Control;
use super::estimate::Estimate;
use super::pacing::Pacer;
use super::perception::Perception;
use super::plan::Plan;
use super::racecraft::Racecraft;
use super::recovery::Recovery;
use super::safety::{Safety, check_manoeuvre};
use super::world::World;
use super::{Briefing, Mode, Reference};
use crate::car::Controls;
use crate::race::{Service, View};

/// All of a driver that a tick may change.
#[derive(Clone, Debug)]
pub struct State {
    perception: Perception,
    pub estimate: Estimate,
    pub world: World,
    pub racecraft: Racecraft,
    pub recovery: Recovery,
    safety: Safety,
    pub control: Control,
    /// None for a driver that does its best.
    pub pacer: Option<Pacer>,
    /// None for a driver that is exact.
    pub character: Option<Character>,
    /// What the controller was last to hold.
    pub reference: Reference,
}

impl State {
    pub fn new(briefing: &Briefing, plan: &Plan) -> State {
        State {
            perception: Perception::default(),
            estimate: Estimate::new(plan),
            world: World::default(),
            racecraft: Racecraft::new(briefing, plan),
            recovery: Recovery::new(&briefing.track),
            safety: Safety::default(),
            control: Control::default(),
            pacer: None,
            character: None,
            reference: Reference::default(),
        }
    }

    /// The same, for a plan that differs only in its speeds.
    pub fn with_speeds_of(&self, briefing: &Briefing, plan: &Plan) -> State {
        let mut state = State { estimate: Estimate::new(plan), ..self.clone() };
        state.racecraft.plan_strategy(briefing, plan);
        state
    }

    pub fn drive(&mut self, briefing: &Briefing, view: &View) -> Controls {
        let State {
            perception,
            estimate,
            world,
            racecraft,
            recovery,
            safety,
            control,
            pacer,
            character,
            reference,
        } = self;
        // See.
        let Some(view) = &perception.sift(view) else { return Controls::PARKED };
        if estimate.is_dead(&view.car) {
            return Controls::PARKED;
        }
        let now = estimate.situation(view, briefing);
        control.observe(&now);
        world.observe(&now);

        // Choose a path and a speed: the racing line's, unless traffic or the pits want another.
        *reference = racecraft.reference(&now, world, control, recovery.has_controls());
        if let Some(character) = character {
            let is_free = racecraft.mode().is_none() && !recovery.is_active();
            character.drive(&now, world, is_free, reference);
        }

        // Check it. Nothing that follows can raise a limit.
        let course = racecraft.course(&now);
        let bearing = |point, distance| course.bearing(point, distance);
        safety.check_path(&now, world, control.tyres(), reference, bearing);

        // Drive. The first that has a use for the controls gets them.
        let manoeuvre = racecraft
            .park(&now, recovery, control)
            .or_else(|| recovery.drive(&now, world, reference, control));
        let controls = match manoeuvre {
            Some(controls) if recovery.may_nudge(&now) => controls,
            Some(controls) => check_manoeuvre(&now, world, control.tyres(), controls),
            None => {
                let controls = control.follow(&now, reference);
                safety.check_following(&now, world, control.tyres(), controls)
            }
        };
        let controls = Controls { wants_pit: racecraft.wants_service(), ..controls.limited() };
        control.commit(&controls);

        // Learn.
        let is_erring = character.as_ref().is_some_and(|it| it.is_erring(view.time));
        let is_on_route = matches!(racecraft.mode(), None | Some(Mode::Save)) && !is_erring;
        estimate.update(view, briefing, control, is_on_route, recovery.is_active());
        if let Some(pacer) = pacer {
            let is_free = racecraft.mode().is_none() && !recovery.is_active() && !is_erring;
            let mut time_factor = character.as_ref().map_or(1.0, Character::time_factor);
            if recovery.is_active() && reference.least_speed > 0.0 {
                // Getting back up a steep bank takes all that the car can do.
                time_factor = 0.0;
            }
            pacer.update(view, briefing, estimate, time_factor, is_free);
        }
        controls
    }

    pub fn pit_service(&mut self, briefing: &Briefing, view: &View) -> Service {
        let service = self.racecraft.service(&self.estimate.situation(view, briefing));
        if let Some(number) = service.compound {
            self.estimate.fit_compound(number);
        }
        service
    }

    pub fn mode(&self) -> Mode {
        let halted = self.estimate.has_died.then_some(Mode::Halt);
        halted.or(self.recovery.mode()).or(self.racecraft.mode()).unwrap_or(Mode::Race)
    }
}
