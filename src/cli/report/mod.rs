//! `unstuck report`: one or two runs' telemetry as a page of HTML that needs no other file.

mod coach;
mod data;
mod lap;
mod map;
mod page;
mod recoveries;
mod subject;
mod tables;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output;
use coach::Advice;
use map::Survey;
use subject::{COLOURS, Subject};

/// Two games' copies of one track differ by less.
const SAME_LENGTH_SHARE: f32 = 0.002;
/// Their centre lines come no further apart than that and this.
const SAME_ROAD_M: f32 = 5.0;

#[derive(clap::Args)]
pub struct Args {
    /// A run's telemetry
    #[arg(value_name = "A.csv")]
    first: PathBuf,
    /// Another run on the same track, to compare it with
    #[arg(value_name = "B.csv")]
    second: Option<PathBuf>,
    /// The page to write [default: A.html]
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
    #[command(flatten)]
    coaching: coach::Options,
}

pub fn run(args: &Args) -> Result<()> {
    let files = std::iter::once(&args.first).chain(&args.second);
    let subjects = files.zip(['A', 'B'].into_iter().zip(COLOURS));
    let subjects = subjects.map(|(file, (letter, colour))| Subject::read(file, letter, colour));
    let mut subjects = subjects.collect::<Result<Vec<_>>>()?;
    let coach = args.coaching.coach.then(|| args.coaching.drive(&subjects[0])).transpose()?;
    let (ours, setting) = coach.unzip();
    subjects.extend(ours);
    let surveys: Vec<Survey> = subjects.iter().map(Survey::new).collect();
    if let [Subject { run: a, .. }, Subject { run: b, .. }] = subjects.as_slice() {
        let leeway = SAME_LENGTH_SHARE * a.lap_length;
        ensure!(
            (a.lap_length - b.lap_length).abs() < leeway
                && surveys[0].distance_from(&surveys[1]) < leeway + SAME_ROAD_M,
            "the runs are on different tracks: {} ({:.0} m) and {} ({:.0} m)",
            a.track,
            a.lap_length,
            b.track,
            b.lap_length
        );
    }
    let out = args.out.clone().unwrap_or_else(|| args.first.with_extension("html"));
    let advice = setting.map(|it| Advice::new(&subjects[0], &subjects[1], it)).transpose()?;
    advice.iter().for_each(|it| println!("{}", it.to_text()));
    output::write(
        &out,
        output::sealed("report", page::html(&subjects, &surveys, advice.as_ref())),
    )?;
    println!("wrote {}", out.display());
    Ok(())
}
