//! A guest's pilot in one car.

use crate::car::{Conditions, Controls, Setup};
use crate::driver::{self, Driver};
use crate::params::Section;
use crate::pilot::{Briefing, Pilot};
use crate::plugin::occupant::{NOTEBOOK, Occupant, Terms};
use crate::race::{Service, View};

/// Making a pilot may take long, and one that always panics would else stall the game in each tick.
const MOST_PANICS: u32 = 5;

pub type Make = fn(&Briefing) -> Box<dyn Pilot + Send>;

pub struct Seated {
    driver_name: String,
    make: Make,
    /// As of when the track loaded.
    told: driver::Briefing,
    sections: Vec<Section>,
    /// Known on the grid.
    briefing: Option<Briefing>,
    /// Without one, the car stands.
    pilot: Option<Box<dyn Pilot + Send>>,
    panics: u32,
}

impl Seated {
    pub fn new(terms: Terms, make: Make) -> Seated {
        Seated {
            driver_name: terms.driver_name.to_owned(),
            make,
            told: terms.briefing,
            sections: terms.sections,
            briefing: None,
            pilot: None,
            panics: 0,
        }
    }
}

impl Occupant for Seated {
    fn setup(&self) -> Option<&Setup> {
        Some(&self.told.tuning.setup)
    }

    fn start(&mut self, conditions: Conditions) {
        let told = driver::Briefing { conditions, ..self.told.clone() };
        let briefing = match Briefing::new(told, self.sections.clone(), &NOTEBOOK) {
            Ok(briefing) => self.briefing.insert(briefing),
            Err(cause) => return log::error!("{} will not drive: {cause}", self.driver_name),
        };
        self.pilot = Some((self.make)(briefing));
        for problem in briefing.problems() {
            log::warn!("{problem}");
        }
    }

    fn drive(&mut self, view: &View) -> Controls {
        match (&self.briefing, &mut self.pilot) {
            (Some(briefing), Some(pilot)) => briefing.ask(&mut **pilot, view),
            _ => Controls::PARKED,
        }
    }

    fn pit_service(&mut self, view: &View) -> Service {
        match (&self.briefing, &mut self.pilot) {
            (Some(briefing), Some(pilot)) => briefing.ask_service(&mut **pilot, view),
            _ => Service::default(),
        }
    }

    fn reset(&mut self) {
        self.panics += 1;
        self.pilot = None;
        if self.panics < MOST_PANICS {
            self.pilot = self.briefing.as_ref().map(self.make);
        } else {
            log::error!("{} has panicked {MOST_PANICS} times, and stops", self.driver_name);
        }
    }

    fn driver(&self) -> Option<&Driver> {
        Some(self.pilot.as_ref()?.unstuck_at_the_wheel()?.0)
    }
}
