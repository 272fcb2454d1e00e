//! The options that pick a game.

use crate::cli::layout;
use std::path::PathBuf;

use anyhow::Result;

use crate::catalogue::installation::Installation;
use crate::plugin::Game;

/// The options by which a command picks its game.
#[derive(Clone, Debug, clap::Args)]
pub struct Choice {
    /// The game to run
    #[arg(long)]
    pub game: Game,
    /// Where the game is installed, such as /usr/local, or its AppImage [default: looked for]
    #[arg(long, value_name = "DIR|FILE")]
    pub prefix: Option<PathBuf>,
    /// The game's headers or source, for a release that is new to the robot [default: its own]
    #[arg(long, value_name = "DIR")]
    pub headers: Option<PathBuf>,
}

impl Choice {
    pub fn find(&self) -> Result<Installation> {
        let mut found = [Installation::find(self.game, self.prefix.as_deref())?];
        layout::measure_named(&mut found, self.headers.as_deref())?;
        let [mut installed] = found;
        if let Err(error) = layout::measure_own(&mut installed) {
            log::info!("the built-in layouts apply, as {error}");
        }
        Ok(installed)
    }
}
