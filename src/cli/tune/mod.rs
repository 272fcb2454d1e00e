//! `unstuck tune`: searches for the constants and setup that lap quickest.

mod budget;
mod knobs;
mod output;
mod search;
mod strategy;
mod summary;
mod task;
mod venue;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;

use super::entry::Entry;
use super::game::Installation;
use crate::catalogue::builtin;
use crate::plugin::Game;
use budget::{Budget, Limit};
use output::Output;
use search::Search;
use summary::Summary;
use task::Task;
use venue::Venue;

const USUAL_LAPS: u32 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The tracks to be quick on: names, files, or `all`
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = builtin::DEFAULT_TRACK)]
    track: Vec<String>,
    #[command(flatten)]
    entry: Entry,
    /// What to vary: keys such as "Rear Wing/angle", or whole sections such as "Line"
    /// [default: the few that pay most often]
    #[arg(long, value_name = "SECTION[/KEY]", num_args = 1.., value_delimiter = ',')]
    vary: Vec<String>,
    /// The length of each candidate's race
    #[arg(long, value_name = "N", default_value_t = USUAL_LAPS, value_parser = value_parser!(u32).range(1..=10_000))]
    laps: u32,
    /// How long to search
    #[arg(long, value_name = "N", default_value = "5", value_parser = minutes)]
    minutes: Duration,
    /// How many candidates to race, in place of a time; with a seed, this repeats exactly
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    evaluations: Option<usize>,
    /// Another seed gives another search
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// With --game, race every candidate in the offline model of that game, not in the game itself
    #[arg(long)]
    offline: bool,
    /// Where the game is installed, such as /usr/local [default: found from PATH]
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
    /// The tuning file to write; the search is stored beside it, in FILE.search
    #[arg(long, value_name = "FILE", default_value = "tuned.xml")]
    out: PathBuf,
    /// Go on with the stored search, with a fresh budget
    #[arg(long)]
    resume: bool,
    /// Overwrite the files if they exist
    #[arg(long)]
    force: bool,
    /// Print before and after as JSON
    #[arg(long)]
    json: bool,
}

fn minutes(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(60.0 * text.parse::<f64>()?)?)
}

pub fn run(args: &Args) -> Result<()> {
    let task = Task::new(args)?;
    let mut output = Output::claim(&args.out, args.resume, args.force)?;
    let stored =
        args.resume.then(|| output.resume(&task.description, task.knobs.len())).transpose()?;
    let before = task.venue.race(&task.xml(&[]))?;
    let mut search = stored.unwrap_or_else(|| {
        Search::new(task.description.clone(), task.knobs.len(), args.seed, venue::cost(&before))
    });
    let limit = args.evaluations.map_or(Limit::Time(args.minutes), Limit::Evaluations);
    let budget = Budget::begin(limit)?;
    task.pursue(&mut search, venue::cost(&before), &budget, &mut output)?;

    let (mut best, mut in_game) = (search.leaders[0].point.clone(), None);
    if let Some(game) = (!budget.is_interrupted()).then(|| game_to_check_in(args)).flatten() {
        let outcome = task.play_off(&search, &game);
        if !budget.is_interrupted() {
            let (winner, results) = outcome?;
            output.save(&mut search, task.xml(&winner))?;
            (best, in_game) = (winner, Some((game.name(), results)));
        }
    }
    if budget.is_interrupted() {
        eprintln!("stopped: the best so far is in {}, and --resume goes on", args.out.display());
    }
    let mut summary = Summary::new(&output.tuning, search.evaluations, &task.knobs, &best);
    summary.compare(&task.venue.name(), before, task.venue.race(&task.xml(&best))?);
    if let Some((game, [before, after])) = in_game {
        summary.compare(&game, before, after);
    }
    summary.print(args.json)
}

impl Args {
    /// The real game in which every candidate races, if any.
    fn real_game(&self) -> Option<Game> {
        self.entry.game.filter(|_| !self.offline)
    }
}

/// The game whose model an offline search races in, if it can run the same races.
fn game_to_check_in(args: &Args) -> Option<Venue> {
    if args.real_game().is_some() {
        return None;
    }
    let venue = || {
        let (game, _) = args.entry.game_and_car(&args.track)?;
        let installed = Installation::find(game, args.prefix.as_deref())?;
        let venue = Venue::in_game(installed, &args.track, &args.entry, args.laps)?;
        ensure!(
            !args.track.iter().any(|it| crate::catalogue::is_recording(it)),
            "a game cannot load a recording"
        );
        venue.first_briefing().map(|_| venue)
    };
    venue().inspect_err(|error| eprintln!("not checked in the game: {error:#}")).ok()
}
