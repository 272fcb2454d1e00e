//! The options that pick a game.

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
    /// Where the game is installed, such as /usr/local [default: found from PATH]
    #[arg(long, value_name = "DIR")]
    pub prefix: Option<PathBuf>,
}

impl Choice {
    pub fn find(&self) -> Result<Installation> {
        Installation::find(self.game, self.prefix.as_deref())
    }
}
