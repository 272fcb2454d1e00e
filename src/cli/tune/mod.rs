//! `unstuck tune`: searches for the constants and setup that lap quickest.

mod budget;
mod knobs;
mod output;
mod search;
mod strategy;
mod summary;
mod venue;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::value_parser;

use super::builtin;
use super::entry::Entry;
use super::game::Installation;
use super::progress::in_parallel;
use crate::driver::{Briefing, Driver};
use crate::params::Document;
use crate::plugin::Game;
use budget::{Budget, Limit};
use knobs::{Knob, Settings};
use output::Output;
use search::{Search, Verdict};
use summary::Summary;
use venue::Venue;

const USUAL_LAPS: u32 = 3;
/// What a knob costs that is one step outside its range: a tenth of a per cent.
const RANGE_PENALTY: f64 = 0.001;

#[derive(clap::Args)]
pub struct Args {
    /// The tracks to be quick on: names, files, or `all`
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., value_delimiter = ',', default_value = builtin::DEFAULT_TRACK)]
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
    /// Race every candidate in the real game, not offline
    #[arg(long)]
    game: Option<Game>,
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

/// What is searched, and where.
struct Task {
    venue: Venue,
    /// From `--params`.
    base: Settings,
    knobs: Vec<Knob>,
    /// One line for each thing that the costs depend on.
    description: String,
}

fn minutes(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(60.0 * text.parse::<f64>()?)?)
}

pub fn run(args: &Args) -> Result<()> {
    let mut output = Output::claim(&args.out, args.resume, args.force)?;
    let task = Task::new(args)?;
    let stored =
        args.resume.then(|| output.resume(&task.description, task.knobs.len())).transpose()?;
    let before = task.venue.race(&task.xml(&[]))?;
    let mut search = stored.unwrap_or_else(|| {
        Search::new(task.description.clone(), task.knobs.len(), args.seed, venue::cost(&before))
    });
    let budget =
        Budget::begin(args.evaluations.map_or(Limit::Time(args.minutes), Limit::Evaluations))?;
    loop {
        let best = search.leaders[0].clone();
        output.save(&mut search, task.xml(&best.point))?;
        let gain = 100.0 * (venue::cost(&before) - best.cost);
        budget.bar.set_message(format!("{gain:.2} % better after {} tries", search.evaluations));
        match budget.left() {
            0 => break,
            left => search.advance(left, |point| task.judge(point, &budget))?,
        }
    }
    budget.bar.finish_and_clear();
    if budget.is_interrupted() {
        eprintln!("stopped: the best so far is in {}, and --resume goes on", args.out.display());
    }

    let mut points: Vec<Vec<f64>> = search.leaders.iter().map(|it| it.point.clone()).collect();
    let judge = (!budget.is_interrupted()).then(|| game_to_check_in(args)).flatten();
    let mut checked = None;
    if let Some(game) = &judge {
        // The model is not the game, so the game chooses among the model's best.
        points.retain(|point| !point.is_empty());
        points.insert(0, Vec::new());
        let mut results = in_parallel(&points, |point| game.race(&task.xml(point)))?;
        let costs = results.iter().map(|it| venue::cost(it)).enumerate();
        let winner = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        checked = Some((game.name(), results[0].clone(), results.swap_remove(winner)));
        points.swap(0, winner);
        output.save(&mut search, task.xml(&points[0]))?;
    }
    let mut summary = Summary::new(&output.tuning, search.evaluations, &task.knobs, &points[0]);
    summary.compare(&task.venue.name(), before, task.venue.race(&task.xml(&points[0]))?);
    if let Some((game, before, after)) = checked {
        summary.compare(&game, before, after);
    }
    summary.print(args.json)
}

/// TORCS, whose formulas the offline model has, if it can run the races of an offline search.
fn game_to_check_in(args: &Args) -> Option<Venue> {
    if args.game.is_some() {
        return None;
    }
    let venue = || {
        let torcs = Installation::find(Game::Torcs, args.prefix.as_deref())?;
        let Entry { car, level, .. } = &args.entry;
        let venue = Venue::in_game(torcs, &args.track, car, args.laps, *level)?;
        let is_recording = |track: &String| {
            Path::new(track).extension().is_some_and(|it| it == "gz" || it == "json")
        };
        ensure!(!args.track.iter().any(is_recording), "a game cannot load a recording");
        venue.first_briefing().map(|_| venue)
    };
    venue().inspect_err(|error| eprintln!("not checked in the game: {error:#}")).ok()
}

impl Task {
    fn new(args: &Args) -> Result<Task> {
        let entry = &args.entry;
        let venue = match args.game {
            Some(game) => {
                let installed = Installation::find(game, args.prefix.as_deref())?;
                Venue::in_game(installed, &args.track, &entry.car, args.laps, entry.level)?
            }
            None => Venue::Offline(entry.briefings(&args.track, args.laps)?),
        };
        let first = venue.first_briefing()?;
        let first = Briefing { tuning: entry.tuning(&first.car)?, ..first };
        let driver =
            Driver::new(first.clone()).map_err(|cause| anyhow!("{}: {cause}", first.car.name))?;
        let is_one_track = builtin::expand_all(&args.track).len() == 1;
        let knobs = knobs::choose(
            &args.vary,
            &first.tuning,
            &first.car.with_setup(driver.setup()),
            is_one_track,
        )?;
        let base = entry.params.as_deref().map(Document::read).transpose()?;
        let base = base.as_ref().map(Settings::of).unwrap_or_default();
        let mut task = Task { venue, base, knobs, description: String::new() };
        task.description = task.describe(args);
        Ok(task)
    }

    fn describe(&self, args: &Args) -> String {
        let names: Vec<&str> = self.knobs.iter().map(|knob| knob.name.as_str()).collect();
        let start = self.xml(&vec![0.0; names.len()]);
        format!(
            "--track {}\n--car {}\n--level {:?}\n--laps {}\n--seed {}\nraces {}\n--vary {}\n{}",
            args.track.join(","),
            args.entry.car,
            args.entry.level,
            args.laps,
            args.seed,
            self.venue.name(),
            names.join(","),
            String::from_utf8_lossy(&start),
        )
    }

    fn xml(&self, point: &[f64]) -> Vec<u8> {
        self.base.to_xml(&self.knobs, point)
    }

    /// None once the budget has run out.
    fn judge(&self, point: &[f64], budget: &Budget) -> Result<Option<Verdict>> {
        if budget.is_cut_off() {
            return Ok(None);
        }
        let results = match self.venue.race(&self.xml(point)) {
            // Ctrl-C ends the games too.
            Err(_) if budget.is_interrupted() => return Ok(None),
            results => results?,
        };
        budget.count_evaluation();
        let excess = self.knobs.iter().zip(point).map(|(knob, &at)| knob.excess(at).powi(2));
        Ok(Some(Verdict {
            cost: venue::cost(&results),
            penalty: RANGE_PENALTY * excess.sum::<f64>(),
        }))
    }
}
