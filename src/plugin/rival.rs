//! The driver whom ours matches, as the game has it: its car, and its pace in earlier races.

use std::path::PathBuf;

use super::Game;
use super::paces::{self, Occasion};
use super::race::{Race, RaceCar};
use crate::car::{self, Car};
use crate::driver::{Briefing, Driver};
use crate::params::Document;

/// Where TORCS and Speed Dreams keep their cars.
const CAR_FOLDERS: [&str; 2] = ["cars", "cars/models"];

/// None if there is no one to match, or if that is our own driver.
pub fn find<'a>(briefing: &Briefing, own: RaceCar, race: Race<'a>) -> Option<RaceCar<'a>> {
    let (wanted, name) = (briefing.tuning.rival.as_ref()?, own.driver_name());
    let mut cars: Vec<_> = race.cars().collect();
    cars.sort_by_key(|car| car.index());
    let drivers: Vec<_> = cars.iter().map(|car| (car.driver_name(), car.is_human())).collect();
    let Some(found) = briefing.tuning.rival_among(&drivers) else {
        match briefing.tuning.remembered_pace {
            Some(_) => log::info!("{name} drives at the pace that \"{wanted}\" had before"),
            None => log::warn!("{name} drives at its own pace: there is no \"{wanted}\" to match"),
        }
        return None;
    };
    log::info!("{name} matches {}", drivers[found].0);
    Some(cars[found]).filter(|it| it.index() != own.index())
}

/// The figures of an installed car, within the limits of its category.
pub fn read_car(game: Game, name: &str) -> Result<Car, String> {
    let roots = game.folders();
    let folders = roots.iter().rev().flat_map(|root| CAR_FOLDERS.map(|it| root.join(it)));
    let mut files = folders.map(|folder| folder.join(name).join(format!("{name}.xml")));
    let file: PathBuf = files.find(|it| it.is_file()).ok_or(format!("there is no {name}.xml"))?;
    let document = Document::read(&file).map_err(|problem| problem.to_string())?;
    let mut car = Car::from_params(name, &document.root);
    let category = car.text("Car", "category").unwrap_or_default();
    if let Some(file) = car::find_category(category, &document, &roots) {
        car.limit_to(&Document::read(&file).map_err(|problem| problem.to_string())?);
    }
    Ok(car)
}

/// None for the driver whom the others match.
pub fn recall_pace(game: Game, briefing: &Briefing, driver_name: &str) -> Option<f32> {
    if briefing.tuning.rival_among(&[(driver_name.to_owned(), false)]).is_some() {
        return None;
    }
    let [_, user_folder] = game.folders();
    let recalled = paces::recall(&user_folder, &occasion(briefing)?);
    recalled.inspect_err(|problem| log::warn!("{problem}")).ok()?
}

/// Keeps what a driver has seen of its rival, if that was a whole lap.
pub fn remember_pace(game: Game, briefing: &Briefing, driver: &Driver) {
    let Some((occasion, pace)) = occasion(briefing).zip(driver.matched_pace()) else { return };
    let [_, user_folder] = game.folders();
    if let Err(problem) = paces::remember(&user_folder, occasion, pace) {
        log::warn!("the matched pace is not remembered: {problem}");
    }
}

fn occasion(Briefing { tuning, track, car, .. }: &Briefing) -> Option<Occasion> {
    let rival = tuning.rival.as_ref()?.to_lowercase();
    Some(Occasion { rival, track: track.name().to_owned(), car: car.name.clone() })
}
