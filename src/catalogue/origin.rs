//! Which game a car or a track was made for.

use std::path::Path;

use super::builtin::{SPEED_DREAMS_TRACKS, TRACKS};
use super::lookup::installed_file;
use super::sources::{Sources, USUAL};
use crate::car::Car;
use crate::race::Game;

/// A car tells by figures that only Speed Dreams reads. A track tells only where no car does,
/// since the games share their format: by its name if it is built in, or else by its folder.
pub fn game_of(car: Option<&Car>, tracks: &[impl AsRef<str>], sources: Option<&Sources>) -> Game {
    let sources = sources.unwrap_or(&USUAL);
    let is_speed_dreams = car.is_some_and(has_speed_dreams_figures)
        || (car.is_none()
            && tracks.iter().any(|track| lies_in_speed_dreams(track.as_ref(), sources)));
    if is_speed_dreams { Game::SpeedDreams } else { Game::Torcs }
}

fn has_speed_dreams_figures(car: &Car) -> bool {
    const MARKS: [&str; 3] = [
        "Features/",
        "Brake System/emergency brake pressure",
        "Front Left Wheel/rolling resistance",
    ];
    let mut keys = car.numbers.keys().chain(car.texts.keys());
    keys.any(|key| MARKS.iter().any(|mark| key.starts_with(mark)))
}

fn lies_in_speed_dreams(track: &str, sources: &Sources) -> bool {
    let is_its_folder =
        |path: &Path| path.iter().any(|it| it.to_string_lossy().contains("speed-dreams"));
    SPEED_DREAMS_TRACKS.iter().any(|&(name, _)| name == track)
        || Path::new(track).canonicalize().is_ok_and(|path| is_its_folder(&path))
        || (TRACKS.iter().all(|&(name, _)| name != track)
            && installed_file(track, sources).is_ok_and(|path| is_its_folder(&path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::builtin::{CARS, SPEED_DREAMS_CARS};

    #[test]
    fn a_car_tells_its_game_even_if_it_states_no_features() {
        for (cars, game) in [(CARS, Game::Torcs), (SPEED_DREAMS_CARS, Game::SpeedDreams)] {
            for (name, _) in cars {
                let mut car = crate::catalogue::car(name, None).unwrap();
                car.numbers.retain(|key, _| !key.starts_with("Features/"));
                car.texts.retain(|key, _| !key.starts_with("Features/"));
                assert_eq!(game_of(Some(&car), &["forza"], None), game, "{name}");
            }
        }
    }
}
