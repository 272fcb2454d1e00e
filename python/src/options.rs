//! Reads and checks what Python passes in.

use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use unstuck::{Session, Settings, Start};

use crate::episode::{Reward, Rules};

/// In seconds.
const LONGEST_STEP: f64 = 10.0;

/// A start as Python gives it: a name, or distance, offset, angle and speed.
#[derive(Clone, FromPyObject, IntoPyObject)]
pub enum Origin {
    Named(String),
    At([f32; 4]),
}

impl Origin {
    pub fn start(&self) -> Start {
        match self {
            Origin::Named(name) => match name.as_str() {
                "grid" => Start::Grid,
                "random" => Start::Random,
                "mishap" => Start::RandomMishap,
                _ => Start::Mishap(name.clone()),
            },
            &Origin::At([distance, offset, angle, speed]) => {
                Start::At { distance, offset, angle, speed }
            }
        }
    }
}

pub fn bad(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A value of the wrong type is a `ValueError` too, which names the option.
pub fn get<'py, T: FromPyObjectOwned<'py>>(options: &Bound<'py, PyAny>, name: &str) -> PyResult<T> {
    let value = options.getattr(name)?;
    value.extract::<T>().map_err(|cause| {
        bad(format!("{name} cannot be {value:?}: {}", cause.into().value(options.py())))
    })
}

/// For any track.
pub fn settings(options: &Bound<PyAny>) -> PyResult<Settings> {
    let mut settings = Settings::default();
    let path = |name| get::<Option<std::path::PathBuf>>(options, name);
    settings.car = path("car")?.map(|car| car.to_string_lossy().into_owned());
    settings.params = path("params")?;
    settings.game = get(options, "game")?;
    settings.level = get(options, "level")?;
    settings.rain = get(options, "rain")?;
    settings.laps = get(options, "laps")?;
    settings.opponents = get(options, "opponents")?;
    settings.pace = get(options, "pace")?;
    settings.expert_pace = get(options, "expert_pace")?;
    settings.expert_on_road = get(options, "expert_on_road")?;
    settings.stock_setup = either(options, "setup", ["unstuck", "stock"], [false, true])?;
    settings.automatic = either(options, "gears", ["automatic", "manual"], [true, false])?;
    settings.rays = get::<Option<_>>(options, "rays")?.unwrap_or(settings.rays);
    settings.noisy = get(options, "noisy")?;
    Ok(settings)
}

pub fn rules(options: &Bound<PyAny>) -> PyResult<Rules> {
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
    let rewards = [Reward::GymTorcs, Reward::Progress];
    Ok(Rules {
        ticks_per_step: ticks.round() as u32,
        max_seconds,
        reward: either(options, "reward", ["gym_torcs", "progress"], rewards)?,
        stops_early: get(options, "early_stop")?,
        ends_on_recovery: get(options, "until_recovered")?,
    })
}

fn either<T: Copy>(
    options: &Bound<PyAny>,
    name: &str,
    words: [&str; 2],
    choices: [T; 2],
) -> PyResult<T> {
    let (word, [one, other]) = (get::<String>(options, name)?, words);
    let choice = words.iter().position(|each| *each == word).map(|index| choices[index]);
    choice.ok_or_else(|| bad(format!("{name} is \"{word}\", and must be {one} or {other}")))
}
