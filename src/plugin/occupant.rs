//! Whoever drives a car in a game.

use std::sync::LazyLock;

use super::guard::guard;
use super::hooks::Hooks;
use crate::car::{Car, Conditions, Controls, Setup};
use crate::driver::{Briefing, Driver, Notebook};
use crate::params::Section;
use crate::race::{Service, View};

pub static NOTEBOOK: LazyLock<Notebook> = LazyLock::new(Notebook::default);

/// What an occupant is told when the track has loaded.
pub struct Terms<'a> {
    pub driver_name: &'a str,
    pub briefing: Briefing,
    /// The library's own section of each tuning file, lowest layer first.
    #[cfg_attr(not(feature = "sim"), expect(dead_code, reason = "only a guest has one"))]
    pub sections: Vec<Section>,
    pub hooks: Option<&'a dyn Hooks>,
}

pub trait Occupant: Send {
    /// None leaves the car as it comes.
    fn setup(&self) -> Option<&Setup>;

    /// Takes the conditions as they turn out on the grid.
    fn start(&mut self, conditions: Conditions);

    /// Tells it which of the other cars is the one that its tuning has it match.
    fn match_with(&mut self, _id: usize) {}

    /// Tells it, before the start, what car that driver has.
    fn match_class(&mut self, _car: &Car) -> Result<(), String> {
        Ok(())
    }

    fn drive(&mut self, view: &View) -> Controls;

    fn pit_service(&mut self, view: &View) -> Service;

    /// It has panicked, and its state can no longer be trusted.
    fn reset(&mut self);

    /// Our driver, if that gave the last answer.
    fn driver(&self) -> Option<&Driver>;
}

pub struct Ours {
    driver: Driver,
    /// Planning has failed, so the car's figures are guessed.
    is_guessing: bool,
}

impl Ours {
    /// Plans the race.
    pub fn new(Terms { driver_name, briefing, hooks, .. }: Terms) -> Result<Ours, String> {
        log::info!(
            "{driver_name} drives at a pace of {:.1} %, and the difficulty adds {:.1} % to its lap, and its tuning {:.1} %",
            100.0 * briefing.tuning.driver.pace,
            100.0 * briefing.tuning.handicap,
            100.0 * briefing.tuning.driver.slower
        );
        let planned = guard(|| {
            hooks.inspect(|hooks| hooks.on_planning());
            Driver::sharing(briefing.clone(), &NOTEBOOK)
        });
        match planned.unwrap_or(Err("planning failed".to_owned())) {
            Ok(driver) => Ok(Ours { driver, is_guessing: false }),
            Err(cause) => {
                log::warn!("{cause}; {driver_name} drives the car carefully, and as it comes");
                Ok(Ours { driver: Driver::careful(briefing)?, is_guessing: true })
            }
        }
    }
}

impl Occupant for Ours {
    fn setup(&self) -> Option<&Setup> {
        (!self.is_guessing).then(|| self.driver.setup())
    }

    fn start(&mut self, conditions: Conditions) {
        self.driver.start(conditions);
    }

    fn match_with(&mut self, id: usize) {
        self.driver.match_with(id);
    }

    fn match_class(&mut self, car: &Car) -> Result<(), String> {
        self.driver.match_class(car)
    }

    fn drive(&mut self, view: &View) -> Controls {
        self.driver.drive(view)
    }

    fn pit_service(&mut self, view: &View) -> Service {
        self.driver.pit_service(view)
    }

    fn reset(&mut self) {
        self.driver.reset();
    }

    fn driver(&self) -> Option<&Driver> {
        Some(&self.driver)
    }
}
