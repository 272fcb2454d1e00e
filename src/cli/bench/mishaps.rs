//! `unstuck bench mishaps`: how well a robot gets out of seeded mishaps.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use clap::value_parser;
use serde::Serialize;

use crate::catalogue::builtin;
use crate::cli::entry::Entry;
use crate::cli::game::{Entrant, Installation, Length, Race};
use crate::cli::guest::Guest;
use crate::cli::progress::in_parallel;
use crate::cli::sim::scene;
use crate::cli::{console, picture};
use crate::driver::Driver;
use crate::harness::job::{Task, VERDICT};
use crate::mishap::{Kind, Mishap, PATIENCE, Verdict};
use crate::plugin::{Game, MODULE};
use crate::sim::scenes::play_mishap;

/// The length of the race that the robot is told of.
const LAPS: u32 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Ours, any robot that is installed in TORCS, or a library that was built with `unstuck::robot!`
    #[arg(long, value_name = "NAME|FILE", default_value = MODULE, conflicts_with = "offline")]
    robot: String,
    /// The tracks that the mishaps are spread over
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = "all")]
    track: Vec<String>,
    #[command(flatten)]
    entry: Entry,
    /// How many mishaps
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u32).range(1..=1_000_000))]
    cases: u32,
    /// The kinds of mishap, which take turns; pit, spin and anywhere run only when named [default: all]
    #[arg(long, value_delimiter = ',')]
    kind: Vec<Kind>,
    /// The same seed gives the same mishaps
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Only this mishap, written as the benchmark prints those that fail
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["cases", "kind", "seed"])]
    mishap: Option<Mishap>,
    /// In the offline model, with no game
    #[arg(long)]
    offline: bool,
    /// Draw that mishap
    #[arg(long, visible_alias = "out", value_name = "FILE.svg|png", requires_all = ["offline", "mishap"])]
    picture: Option<PathBuf>,
    /// Print the figures, and every case, as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Serialize)]
struct Case {
    track: String,
    #[serde(serialize_with = "as_text")]
    mishap: Mishap,
    #[serde(flatten)]
    verdict: Verdict,
    /// Whether no driver could have kept it out of the wall, or been served. Only the offline model can tell.
    beyond_saving: Option<bool>,
}

#[derive(Serialize)]
struct Summary {
    kind: &'static str,
    cases: usize,
    recovered: usize,
    /// A car that stays stuck counts with the whole time that it was given.
    mean_s: f64,
    mean_damage: f64,
    hit_wall: usize,
    beyond_saving: Option<usize>,
    hit_car: usize,
    worst_tick_p95_us: Option<f64>,
}

fn as_text<S: serde::Serializer>(mishap: &Mishap, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(mishap)
}

pub fn run(args: &Args) -> Result<()> {
    let cases = if args.offline { run_offline(args) } else { run_in_game(args) }?;
    let of_kind =
        |kind: Kind| summary(kind.name(), cases.iter().filter(|case| case.mishap.kind == kind));
    let summaries: Vec<_> =
        Kind::KNOWN.into_iter().filter_map(of_kind).chain(summary("all", cases.iter())).collect();
    let text = if args.json {
        serde_json::to_string_pretty(&serde_json::json!({ "summary": summaries, "cases": cases }))?
    } else {
        table(&cases, &summaries)
    };
    println!("{text}");
    Ok(())
}

fn draw_cases(args: &Args, tracks: &[String]) -> Result<Vec<Case>> {
    let case = |track: &String, mishap| Case {
        track: track.clone(),
        mishap,
        verdict: Verdict::default(),
        beyond_saving: None,
    };
    if let Some(mishap) = args.mishap {
        ensure!(tracks.len() == 1, "--mishap takes one --track, and {} are given", tracks.len());
        return Ok(vec![case(&tracks[0], mishap)]);
    }
    let mut dice = fastrand::Rng::with_seed(args.seed);
    let kinds = if args.kind.is_empty() { &Kind::ALL[..] } else { &args.kind };
    let draw = |&kind| {
        case(&tracks[dice.u32(..tracks.len() as u32) as usize], Mishap::draw(kind, &mut dice))
    };
    Ok(kinds.iter().cycle().take(args.cases as usize).map(draw).collect())
}

fn run_in_game(args: &Args) -> Result<Vec<Case>> {
    let game = args.entry.game.unwrap_or(Game::Torcs);
    let installed = Installation::find(game, args.entry.sources.prefix.as_deref())?;
    let car = args.entry.car_name(game);
    // A robot's name has neither a folder nor an extension.
    let file = Some(Path::new(&args.robot)).filter(|it| it.file_stem() != Some(it.as_os_str()));
    let guest = file.map(Guest::read).transpose()?;
    let robot = guest.as_ref().map_or(&args.robot, |guest| &guest.name);
    let is_stock = guest.is_none() && robot != MODULE;
    ensure!(
        !is_stock || args.entry.params.is_none(),
        "--params tunes our own robot only, or a library of yours"
    );
    ensure!(
        !is_stock || game == Game::Torcs,
        "in Speed Dreams, mishaps are staged for our own robot only, or a library of yours"
    );
    let mut kinds = args.kind.iter().copied().chain(args.mishap.map(|it| it.kind));
    if let Some(kind) = kinds.find(|kind| matches!(kind, Kind::Pit | Kind::Spin)) {
        bail!("a mishap of the kind {} is staged only with --offline", kind.name());
    }
    if args.entry.params.is_some() && guest.is_none() {
        args.entry.tuning(&args.entry.game_and_car(&[])?.1)?;
    }
    in_parallel(&draw_cases(args, &installed.select_tracks(&args.track)?)?, |case| {
        let entrant =
            |(robot, car): (&str, &str)| Entrant { robot: robot.to_owned(), car: car.to_owned() };
        let parked = case.mishap.kind.has_parked_car().then_some(parked_in(game));
        let scratch = installed.run(&Race {
            grid: [(robot.as_str(), car)].into_iter().chain(parked).map(entrant).collect(),
            length: Length::Laps(LAPS),
            level: args.entry.level,
            rain: args.entry.rain,
            guest: guest.clone(),
            tuning: args.entry.params.clone(),
            task: Task::Mishap(case.mishap),
            ..Race::alone(&case.track, car, LAPS)
        })?;
        Ok(Case { verdict: serde_json::from_slice(&scratch.delivered(VERDICT)?)?, ..case.clone() })
    })
}

/// Each track is planned once, for all its cases.
fn run_offline(args: &Args) -> Result<Vec<Case>> {
    let tracks: Vec<_> = builtin::expand_all(&args.track).into_iter().map(str::to_owned).collect();
    let mut cases = draw_cases(args, &tracks)?;
    args.picture.as_deref().map(picture::claim).transpose()?;
    cases.sort_by(|a, b| a.track.cmp(&b.track));
    let by_track: Vec<_> = cases.chunk_by(|a, b| a.track == b.track).collect();
    let played = in_parallel(&by_track, |cases| {
        let briefing = args.entry.briefings(&[cases[0].track.clone()], LAPS)?.remove(0);
        let track = std::sync::Arc::clone(&briefing.track);
        let driver = Driver::new(briefing).map_err(|cause| anyhow!(cause))?;
        let play = |case: &Case| {
            let take = play_mishap(&track, &driver, case.mishap);
            if let Some(file) = &args.picture {
                let picture = scene::draw(&take, &case.mishap.to_string());
                console::carry_on(picture.save("bench", file));
            }
            let beyond_saving = Some(case.mishap.is_beyond_saving(&track, &driver.spec()));
            Ok(Case { verdict: take.verdict, beyond_saving, ..case.clone() })
        };
        cases
            .iter()
            .filter(|case| case.mishap.kind.fits(&track))
            .map(play)
            .collect::<Result<Vec<_>>>()
    })?;
    ensure!(
        played.iter().any(|it| !it.is_empty()),
        "a mishap of the kind pit needs a track with pits"
    );
    Ok(played.concat())
}

fn summary<'a>(kind: &'static str, cases: impl Iterator<Item = &'a Case>) -> Option<Summary> {
    let (verdicts, lost): (Vec<Verdict>, Vec<_>) =
        cases.map(|case| (case.verdict, case.beyond_saving.map(usize::from))).unzip();
    let count = |holds: fn(&Verdict) -> bool| verdicts.iter().filter(|each| holds(each)).count();
    let mean = |figure: fn(&Verdict) -> f64| {
        (100.0 * verdicts.iter().map(figure).sum::<f64>() / verdicts.len() as f64).round() / 100.0
    };
    let mut ticks: Vec<f64> = verdicts.iter().filter_map(|verdict| verdict.worst_tick_us).collect();
    ticks.sort_by(f64::total_cmp);
    (!verdicts.is_empty()).then(|| Summary {
        kind,
        cases: verdicts.len(),
        recovered: count(|verdict| verdict.seconds.is_some()),
        mean_s: mean(|verdict| verdict.seconds.unwrap_or(PATIENCE)),
        mean_damage: mean(|verdict| verdict.damage.into()),
        hit_wall: count(|verdict| verdict.hit_wall),
        beyond_saving: lost.into_iter().sum(),
        hit_car: count(|verdict| verdict.hit_car),
        worst_tick_p95_us: ticks.get(ticks.len() * 95 / 100).map(|micros| micros.round()),
    })
}

fn table(cases: &[Case], summaries: &[Summary]) -> String {
    const MOST_LISTED: usize = 20;
    let stuck = cases.iter().filter(|case| case.verdict.seconds.is_none()).take(MOST_LISTED);
    let mut lines: Vec<_> = stuck
        .map(|case| format!("stuck: --track {} --mishap '{}'", case.track, case.mishap))
        .collect();
    lines.push(
        "kind       cases  recovered  mean s  mean damage  hit wall  hit car  worst tick, p95 (µs)"
            .to_owned(),
    );
    for Summary {
        kind,
        cases,
        recovered,
        mean_s,
        mean_damage,
        hit_wall,
        hit_car,
        worst_tick_p95_us,
        ..
    } in summaries
    {
        let tick = worst_tick_p95_us.map_or("-".to_owned(), |micros| micros.to_string());
        lines.push(format!("{kind:9}{cases:7}{recovered:11}{mean_s:8.2}{mean_damage:13.0}{hit_wall:10}{hit_car:9}{tick:>22}"));
    }
    let lost = |kind: Kind| summaries.iter().find(|it| it.kind == kind.name())?.beyond_saving;
    if let Some(lost) = lost(Kind::Veer) {
        lines.push(format!("No driver could have kept {lost} of the veers out of the wall."));
    }
    if let Some(lost @ 1..) = lost(Kind::Pit) {
        lines.push(format!("In {lost} of the stops the car is too long to be served in its box."));
    }
    lines.join("\n")
}

/// The robot and car that stand in the way. Its driver's controls are overruled.
fn parked_in(game: Game) -> (&'static str, &'static str) {
    match game {
        Game::Torcs => ("bt", "car2-trb1"),
        Game::SpeedDreams => (MODULE, "sc-cavallo-360"),
    }
}
