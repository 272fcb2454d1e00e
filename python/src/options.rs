//! Reads and checks what Python passes in.

use std::path::PathBuf;

use pyo3::conversion::FromPyObjectOwned;
use pyo3::prelude::*;
use unstuck::unstable::{Arena, Fan};
use unstuck::{Session, Settings};

use crate::action::Pedals;
use crate::errors::bad;
use crate::observation::{Layout, Part};
use crate::task::{Origin, Ranges, Task};
use crate::verdict::{Reward, Rules};
use crate::workers::Workers;

/// In seconds.
const LONGEST_STEP: f64 = 10.0;
/// In metres.
const LONGEST_LOOK: f32 = 10_000.0;
const MOST_PIXELS_ACROSS: usize = 4096;

/// Plans a race on each track with each car, on up to that many threads.
pub fn task(options: &Bound<PyAny>, learners: u32, threads: usize) -> PyResult<Task> {
    let (rules, settings) = (rules(options)?, settings(options)?);
    let pedals = choose(options, "pedals", &[("two", Pedals::Two), ("one", Pedals::One)])?;
    if pedals == Pedals::One && !settings.automatic {
        return Err(bad("one pedal takes automatic gears; for manual ones pass pedals=\"two\""));
    }
    let (ranges, mut layout) = (Ranges(get(options, "factors")?), layout(options)?);
    let (tracks, cars): (Vec<String>, Vec<Option<String>>) =
        (get(options, "tracks")?, get(options, "cars")?);
    let paces: Vec<f32> = get(options, "paces")?;
    if tracks.is_empty() || cars.is_empty() {
        return Err(bad("it takes at least one track and one car"));
    }
    let pairs = tracks.iter().flat_map(|track| cars.iter().map(move |car| (track, car)));
    let workers = Workers::new(threads.min(tracks.len() * cars.len()))?;
    let arenas = workers.map(options.py(), pairs, |(track, car)| {
        let mut settings = settings.clone();
        (settings.track, settings.car) = (track.clone(), car.clone());
        Arena::new(&settings, learners, &paces)
    })?;
    let origin: Origin = get(options, "origin")?;
    // A start that fits only some of the tracks is to fail now, and not in the midst of training.
    for arena in &arenas {
        origin.reset(&mut arena.clone(), 0).map_err(bad)?;
    }
    let example = arenas[0].clone().read(0).report.sensors;
    for name in get::<Vec<String>>(options, "sensors")? {
        layout.parts.push(Part::named(&name, &example).map_err(bad)?);
    }
    if layout.parts.is_empty() {
        return Err(bad("sensors is empty"));
    }
    let (cars, learners) = (cars.len(), learners as usize);
    Ok(Task { arenas, cars, learners, settings, origin, ranges, pedals, layout, rules })
}

/// A value of the wrong type is a `ValueError` too, which names the option.
fn get<'py, T: FromPyObjectOwned<'py>>(options: &Bound<'py, PyAny>, name: &str) -> PyResult<T> {
    let value = options.getattr(name)?;
    value.extract::<T>().map_err(|cause| {
        bad(format!("{name} cannot be {value:?}: {}", cause.into().value(options.py())))
    })
}

/// For any track and car.
fn settings(options: &Bound<PyAny>) -> PyResult<Settings> {
    let mut settings = Settings::default();
    settings.params = get::<Option<PathBuf>>(options, "params")?;
    settings.game = get(options, "game")?;
    settings.level = get(options, "level")?;
    settings.rain = get(options, "rain")?;
    settings.laps = get(options, "laps")?;
    settings.opponents = get(options, "opponents")?;
    settings.expert_pace = get(options, "expert_pace")?;
    settings.expert_on_road = get(options, "expert_on_road")?;
    settings.stock_setup = choose(options, "setup", &[("unstuck", false), ("stock", true)])?;
    settings.automatic = choose(options, "gears", &[("automatic", true), ("manual", false)])?;
    settings.rays = get::<Option<_>>(options, "rays")?.unwrap_or(settings.rays);
    settings.noisy = get(options, "noisy")?;
    Ok(settings)
}

fn rules(options: &Bound<PyAny>) -> PyResult<Rules> {
    let seconds: f64 = get(options, "step_seconds")?;
    let ticks = seconds / f64::from(Session::STEP);
    if !(ticks > 0.5 && seconds <= LONGEST_STEP && (ticks - ticks.round()).abs() < 1e-3) {
        let step = Session::STEP;
        return Err(bad(format!(
            "step_seconds is {seconds}, and must be a multiple of {step} up to {LONGEST_STEP}"
        )));
    }
    let max_seconds = get::<Option<f64>>(options, "max_seconds")?.unwrap_or(f64::INFINITY);
    if max_seconds <= 0.0 || max_seconds.is_nan() {
        return Err(bad(format!("max_seconds is {max_seconds}, and must be above 0")));
    }
    let max_steps = get::<Option<u64>>(options, "max_episode_steps")?.unwrap_or(u64::MAX);
    if max_steps == 0 {
        return Err(bad("max_episode_steps is 0, and must be above 0"));
    }
    let rewards =
        [("gym_torcs", Reward::GymTorcs), ("progress", Reward::Progress), ("race", Reward::Race)];
    Ok(Rules {
        ticks_per_step: ticks.round() as u32,
        max_seconds,
        max_steps,
        reward: choose(options, "reward", &rewards)?,
        stops_early: get(options, "early_stop")?,
        ends_on_recovery: get(options, "until_recovered")?,
    })
}

/// Without its parts.
fn layout(options: &Bound<PyAny>) -> PyResult<Layout> {
    let look_ahead: Vec<f32> = get(options, "look_ahead")?;
    let rises = [0.0].iter().chain(&look_ahead).is_sorted_by(|a, b| a < b);
    if !rises || look_ahead.last().is_none_or(|&last| last > LONGEST_LOOK) {
        return Err(bad(format!(
            "look_ahead is {look_ahead:?}, and must rise from above 0 to at most {LONGEST_LOOK} m"
        )));
    }
    let angles: Vec<f32> = get(options, "lidar_angles")?;
    if angles.is_empty() || !angles.iter().all(|angle| angle.abs() <= 180.0) {
        return Err(bad("lidar_rays must be a number of rays, or angles from -180 to 180 degrees"));
    }
    let camera: Option<[usize; 2]> = get(options, "camera")?;
    if let Some(size) = camera
        && !size.iter().all(|side| (1..=MOST_PIXELS_ACROSS).contains(side))
    {
        return Err(bad(format!(
            "camera is {size:?}, and its height and width must be 1 to {MOST_PIXELS_ACROSS}"
        )));
    }
    let camera = camera.map(|[height, width]| [width, height]);
    Ok(Layout { parts: Vec::new(), look_ahead, fan: Fan::new(&angles), camera })
}

fn choose<T: Copy>(options: &Bound<PyAny>, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let word: String = get(options, name)?;
    let found = choices.iter().find(|(each, _)| *each == word);
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
        bad(format!("{name} is \"{word}\", and must be {}", words.join(" or ")))
    })
}
