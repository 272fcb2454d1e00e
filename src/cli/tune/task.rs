//! The steps of a search.

use crate::car::Model;
use crate::race::Rain;
use anyhow::{Result, anyhow};

use super::args::Args;
use super::budget::Budget;
use super::knobs::{self, Knob};
use super::output::Output;
use super::scatter::{self, Gain};
use super::search::{Search, Verdict};
use super::venue::{self, Venue};
use crate::catalogue::builtin;
use crate::cli::game::{Installation, Length};
use crate::cli::progress::in_parallel;
use crate::cli::results::RaceResult;
use crate::cli::tuning_file::Settings;
use crate::driver::{Briefing, Driver};

/// What a knob costs that is one step outside its range: a tenth of a per cent.
const RANGE_PENALTY: f64 = 0.001;

/// What is searched, and where.
pub struct Task {
    pub venue: Venue,
    /// From `--params`.
    base: Settings,
    pub knobs: Vec<Knob>,
    /// One line for each thing that the costs depend on.
    pub description: String,
}

impl Task {
    pub fn new(args: &Args) -> Result<Task> {
        let entry = &args.offline_entry();
        let venue = match args.real_game() {
            Some(game) => {
                let installed = Installation::find(game, args.entry.sources.prefix.as_deref())?;
                Venue::in_game(installed, &args.track, entry, args.distance.into())?
            }
            None => Venue::Offline(entry.briefings(&args.track, args.distance)?),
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
        let base = Settings::read(entry.params.as_deref())?;
        let mut task = Task { venue, base, knobs, description: String::new() };
        task.description = task.describe(args, &first);
        Ok(task)
    }

    fn describe(&self, args: &Args, first: &Briefing) -> String {
        let names: Vec<&str> = self.knobs.iter().map(|knob| knob.name.as_str()).collect();
        let mut venue = self.venue.name();
        if args.offline && first.conditions.model == Model::Simuv5 {
            venue += " as in Speed Dreams";
        }
        if args.entry.rain != Rain::None {
            venue += &format!(" with --rain {:?}", args.entry.rain);
        }
        let length = match args.distance.into() {
            Length::Laps(laps) => format!("--laps {laps}"),
            Length::Km(km) => format!("--km {km}"),
        };
        let start = self.xml(&vec![0.0; names.len()]);
        format!(
            "--track {}\n--car {}\n--level {:?}\n{length}\n--seed {}\nraces {}\n--vary {}\n{}",
            args.track.join(","),
            args.entry.car.as_ref().unwrap_or(&first.car.name),
            args.entry.level,
            args.seed,
            venue,
            names.join(","),
            String::from_utf8_lossy(&start),
        )
    }

    /// The tuning file for a point of the search, or for the empty starting point.
    pub fn xml(&self, point: &[f64]) -> Vec<u8> {
        knobs::turned(&self.base, &self.knobs, point).into_xml()
    }

    /// Searches until the budget is spent, and saves after each generation.
    pub fn pursue(
        &self,
        search: &mut Search,
        starting_cost: f64,
        budget: &Budget,
        output: &mut Output,
    ) -> Result<()> {
        loop {
            let best = search.leaders[0].clone();
            output.save(search, self.xml(&best.point))?;
            let gain = 100.0 * (starting_cost - best.cost);
            budget.bar.set_message(format!(
                "seems {gain:.2} % better after {} tries",
                search.evaluations
            ));
            match budget.left() {
                0 => break,
                left => search.advance(left, |point| self.judge(point, budget))?,
            }
        }
        budget.bar.finish_and_clear();
        Ok(())
    }

    /// The model is not the game, so the game chooses among the model's best and the starting point.
    /// Gives the winner, and the results of the starting point and of the winner.
    pub fn play_off(
        &self,
        search: &Search,
        game: &Venue,
    ) -> Result<(Vec<f64>, [Vec<RaceResult>; 2])> {
        let mut points = vec![Vec::new()];
        points.extend(search.leaders.iter().map(|it| it.point.clone()).filter(|it| !it.is_empty()));
        let results = in_parallel(&points, |point| game.race(&self.xml(point)))?;
        let costs = results.iter().map(|it| venue::cost(it)).enumerate();
        let winner = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        Ok((points.swap_remove(winner), [0, winner].map(|index| results[index].clone())))
    }

    /// What a point gains over the starting values on each of so many tracks, in runs that the search
    /// has not seen.
    pub fn gains(&self, point: &[f64], venue: &Venue, tracks: usize) -> Result<Vec<Gain>> {
        if point.is_empty() {
            return Ok((0..tracks).map(|_| Gain::none()).collect());
        }
        let mut files = scatter::nudged(&self.base)?;
        files.extend(scatter::nudged(&knobs::turned(&self.base, &self.knobs, point))?);
        let runs = in_parallel(&files, |xml| venue.race(xml))?;
        let gain = |track: usize| {
            let laps: Vec<_> = runs.iter().map(|run| run[track].ours.best_lap_s).collect();
            let (before, after) = laps.split_at(scatter::RUNS);
            Gain::between(before, after)
        };
        Ok((0..tracks).map(gain).collect())
    }

    /// None once the budget has run out.
    fn judge(&self, point: &[f64], budget: &Budget) -> Result<Option<Verdict>> {
        if budget.is_cut_off() {
            return Ok(None);
        }
        let results = self.venue.race(&self.xml(point))?;
        budget.count_evaluation();
        let excess = self.knobs.iter().zip(point).map(|(knob, &at)| knob.excess(at).powi(2));
        Ok(Some(Verdict {
            cost: venue::cost(&results),
            penalty: RANGE_PENALTY * excess.sum::<f64>(),
        }))
    }
}
