//! A track's pits as a race would find them: one stop, driven offline by the whole driver.

use std::sync::Arc;

use serde::Serialize;

use crate::driver::{Briefing, Driver};
use crate::race::{Event, Penalty};
use crate::sim::{Entrant, Outcome, Race};

/// The first brings the car to the pits, and the second back up to speed.
pub const LAPS: u32 = 2;

#[derive(Debug, Serialize)]
pub struct PitTrial {
    boxes: usize,
    box_length_m: f32,
    box_width_m: f32,
    /// None if the car does not get round the track at all.
    served: Option<bool>,
    /// With the crew's least time, and before any fuel, tyres or repair.
    lost_s: Option<f64>,
    #[serde(skip)]
    car_length_m: f32,
}

impl PitTrial {
    /// None for a track without pits.
    pub fn run(briefing: &Briefing, driver: &Driver) -> Option<PitTrial> {
        let pits = briefing.track.pits()?;
        let [without, with] = [false, true].map(|stops| race(briefing, driver, stops));
        let finished = |car: &Entrant<Driver>| car.timing.outcome == Some(Outcome::Finished);
        let is_served = !with.pits.stops.is_empty();
        let is_comparable =
            is_served && finished(&with) && finished(&without) && without.pits.stops.is_empty();
        let lost_s = with.timing.total_time() - without.timing.total_time()
            + f64::from(briefing.event.rules.crew.seconds_per_stop);
        Some(PitTrial {
            boxes: pits.boxes.len(),
            box_length_m: pits.box_length,
            box_width_m: pits.box_width,
            served: (is_served || finished(&without)).then_some(is_served),
            lost_s: is_comparable.then(|| (10.0 * lost_s).round() / 10.0),
            car_length_m: driver.spec().size.x,
        })
    }

    /// Whether a race would have to do without stops.
    pub fn has_failed(&self) -> bool {
        self.served == Some(false)
    }

    pub fn sentence(&self) -> String {
        let PitTrial { boxes, box_length_m, box_width_m, car_length_m, .. } = self;
        let outcome = match (self.served, self.lost_s) {
            (Some(true), Some(lost_s)) => {
                format!(
                    "A trial stop was served, and lost {lost_s:.1} s before fuel, tyres and repairs"
                )
            }
            (Some(true), None) => "A trial stop was served".to_owned(),
            (Some(false), _) if box_length_m <= car_length_m => {
                format!("No stop can be served, since the car is {car_length_m:.1} m long")
            }
            (Some(false), _) => "A trial stop was not served, so a race makes none".to_owned(),
            (None, _) => "The car did not get round to try a stop".to_owned(),
        };
        let noun = if *boxes == 1 { "box" } else { "boxes" };
        format!(
            "The pits have {boxes} {noun} of {box_length_m:.1} by {box_width_m:.1} m. {outcome}."
        )
    }
}

/// A stop-and-go penalty brings the car into its box, whatever its fuel and tyres.
fn race(briefing: &Briefing, driver: &Driver, stops: bool) -> Entrant<Driver> {
    let (spec, event) = (driver.spec(), Event::race(LAPS, briefing.event.rules));
    let mut race = Race::new(Arc::clone(&briefing.track), event);
    race.enter(driver.clone(), Arc::clone(&spec));
    let car = &mut race.entrants[0];
    if briefing.event.laps < LAPS {
        car.vehicle.fuel = (LAPS as f32 * spec.starting_fuel).min(spec.tank);
    }
    if stops {
        car.pits.penalise(Penalty::StopAndGo, 0);
    }
    race.run();
    race.entrants.remove(0)
}
