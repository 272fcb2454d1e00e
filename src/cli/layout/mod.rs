//! Measures a game's memory layout from its headers, so that a new release needs no new build.

mod probe;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};

use super::interrupt::Temporary;
use crate::catalogue::installation::{Installation, folder_name};
use crate::plugin::table;
use crate::race::Game;

const VARIABLE: &str = "UNSTUCK_HEADERS";

/// Measures the headers that `--headers` or the environment names, for the game that they are of.
pub fn measure_named(games: &mut [Installation], option: Option<&Path>) -> Result<()> {
    let from_environment = env::var_os(VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from);
    let Some(headers) = option.or(from_environment.as_deref()) else { return Ok(()) };
    let (game, table) = measure(headers)?;
    ensure!(
        option.is_none() || games.iter().any(|installed| installed.game == game),
        "{} holds the headers of {game}, which is not the game that was found",
        headers.display()
    );
    for installed in games.iter_mut().filter(|installed| installed.game == game) {
        installed.layout = Some(table.clone());
    }
    Ok(())
}

/// Measures the headers that came with the game, unless others were named. Most releases have a
/// built-in table, so a failure is no more than a note.
pub fn measure_own(installed: &mut Installation) -> Result<()> {
    let headers = installed.prefix.join("include").join(folder_name(installed.game));
    if installed.layout.is_none() && headers.is_dir() {
        installed.layout = Some(measure(&headers)?.1);
    }
    Ok(())
}

fn measure(headers: &Path) -> Result<(Game, String)> {
    let (work, compiler) = (Temporary::folder()?, env::var_os("CXX").unwrap_or("c++".into()));
    let sealed = probe::measure(headers, Command::new(compiler), work.path()).and_then(|rows| {
        let text = table::seal(&rows);
        Ok((table::Release::unseal(&text)?.game(), text))
    });
    sealed.map_err(|cause| anyhow!(cause))
}
