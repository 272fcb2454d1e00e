//! `unstuck tune`: searches for the constants and setup that lap quickest.

mod args;
mod budget;
mod knobs;
mod output;
mod scatter;
mod search;
mod strategy;
mod summary;
mod task;
mod venue;

use anyhow::{Result, anyhow, ensure};

use super::console;
use super::game::Installation;
pub use args::Args;
use budget::{Budget, Limit};
use output::Output;
use search::Search;
use summary::Summary;
use task::Task;
use venue::Venue;

pub fn run(args: &Args) -> Result<()> {
    let task = Task::new(args)?;
    let mut output = Output::claim(&args.out, args.resume, args.force)?;
    let stored = args.resume.then(|| output.resume(&task.description, &task.knobs)).transpose()?;
    let before = task.venue.race(&task.xml(&[]))?;
    let mut search = stored.unwrap_or_else(|| {
        Search::new(task.description.clone(), task.knobs.len(), args.seed, venue::cost(&before))
    });
    if search.task != task.description {
        eprintln!("the search now starts from other values, so its best candidates race again");
        let cost = |point: &[f64]| Ok(venue::cost(&task.venue.race(&task.xml(point))?));
        search.move_to(task.description.clone(), cost)?;
    }
    let limit = args.evaluations.map_or(Limit::Time(args.minutes), Limit::Evaluations);
    let budget = Budget::begin(limit)?;
    task.pursue(&mut search, venue::cost(&before), &budget, &mut output)?;

    let (mut best, mut in_game) = (search.leaders[0].point.clone(), None);
    if let Some(game) = (!budget.is_interrupted()).then(|| game_to_check_in(args)).flatten() {
        let outcome = task.play_off(&search, &game);
        if !budget.is_interrupted() {
            let (winner, results) = outcome?;
            output.save(&mut search, task.xml(&winner))?;
            (best, in_game) = (winner, Some((game, results)));
        }
    }
    if budget.is_interrupted() {
        eprintln!("stopped: the best so far is in {}, and --resume goes on", args.out.display());
    }
    let mut summary = Summary::new(&output.tuning, search.evaluations, &task.knobs, &best);
    // An empty point stands for the starting values.
    let after = if best.is_empty() { before.clone() } else { task.venue.race(&task.xml(&best))? };
    if let Some(race) = after.iter().find(|race| race.ours.laps.is_empty() && !race.ours.finished) {
        console::carry_on(Err(anyhow!("even the best candidate drives no lap of {}", race.track)));
    }
    let in_game = in_game.as_ref().map(|(game, results)| (game, results.clone()));
    for (venue, [before, after]) in [(&task.venue, [before, after])].into_iter().chain(in_game) {
        let gains = (!budget.is_interrupted()).then(|| task.gains(&best, venue, before.len()));
        // Ctrl-C also ends the games, and their errors then say nothing.
        let gains = gains.filter(|_| !budget.is_interrupted()).transpose()?;
        summary.compare(&venue.name(), before, after, gains.unwrap_or_default());
    }
    summary.print(args.json)
}

/// The game whose model an offline search races in, if it can run the same races.
fn game_to_check_in(args: &Args) -> Option<Venue> {
    if args.real_game().is_some() {
        return None;
    }
    let venue = || {
        let (game, _) = args.offline_entry().game_and_car(&args.track)?;
        let installed = Installation::find(game, args.entry.sources.prefix.as_deref())?;
        let venue = Venue::in_game(installed, &args.track, &args.entry, args.distance.into())?;
        ensure!(
            !args.track.iter().any(|it| crate::catalogue::is_recording(it)),
            "a game cannot load a recording"
        );
        venue.first_briefing().map(|_| venue)
    };
    venue().inspect_err(|error| eprintln!("not checked in the game: {error:#}")).ok()
}
