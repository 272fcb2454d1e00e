//! The options of `unstuck tune`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::catalogue::builtin;
use crate::cli::distance::Distance;
use crate::cli::entry::Entry;
use crate::race::Game;

#[derive(clap::Args)]
pub struct Args {
    /// The tracks to be quick on: names, files, or `all`
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = builtin::DEFAULT_TRACK)]
    pub track: Vec<String>,
    #[command(flatten)]
    pub entry: Entry,
    /// What to vary: keys such as "Rear Wing/angle", or whole sections such as "Line"
    /// [default: the few that pay most often]
    #[arg(long, value_name = "SECTION[/KEY]", num_args = 1.., value_delimiter = ',')]
    pub vary: Vec<String>,
    #[command(flatten)]
    pub distance: Distance,
    /// How long to search
    #[arg(long, value_name = "N", default_value = "5", value_parser = minutes)]
    pub minutes: Duration,
    /// How many candidates to race, in place of a time; with a seed, this repeats exactly
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    pub evaluations: Option<usize>,
    /// Another seed gives another search
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// With --game, race every candidate in the offline model of that game, not in the game itself
    #[arg(long)]
    pub offline: bool,
    /// The tuning file to write; the search is stored beside it, in FILE.search
    #[arg(long, value_name = "FILE", default_value = "tuned.xml")]
    pub out: PathBuf,
    /// Go on with the stored search, with a fresh budget
    #[arg(long)]
    pub resume: bool,
    /// Begin anew although the files exist
    #[arg(long)]
    pub force: bool,
    /// Print before and after as JSON
    #[arg(long)]
    pub json: bool,
}

fn minutes(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(60.0 * text.parse::<f64>()?)?)
}

impl Args {
    /// A prefix that holds no game only means that the result is not checked there.
    pub fn offline_entry(&self) -> Entry {
        let mut entry = self.entry.clone();
        if entry.sources.named_games().is_empty() {
            entry.sources.prefix = None;
        }
        entry
    }

    /// The real game in which every candidate races, if any.
    pub fn real_game(&self) -> Option<Game> {
        self.entry.game.filter(|_| !self.offline)
    }
}
