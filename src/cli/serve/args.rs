//! The server's options.

use std::net::IpAddr;
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use clap::value_parser;

use super::options::{Dialect, LOOPBACK, Options};
use crate::catalogue::builtin;
use crate::cli::distance::Distance;
use crate::cli::entry::Entry;
use crate::cli::offline;
use crate::cli::replay::Replay;
use crate::cli::telemetry::Telemetry;
use crate::driver::Briefing;
use crate::track::Track;

/// The race that gym_torcs starts: its laps, its cars abreast, and the metres to the start line.
const GYM_TORCS_LAPS: &str = "20";
const GYM_TORCS_ABREAST: u32 = 1;
const GYM_TORCS_TO_START_M: f32 = 100.0;

#[derive(Debug, clap::Args)]
#[command(mut_arg("telemetry", |it| it.help("Record every tick of the first client's car")))]
#[command(mut_arg("replay", |it| it.visible_alias("out")))]
#[command(mut_arg("laps", |it| it.default_value_if("dialect", "gym-torcs", GYM_TORCS_LAPS)))]
pub struct Args {
    /// A built-in track, an XML or CSV file, a recording, or random:SEED
    #[arg(long, value_name = "NAME|FILE", default_value = builtin::DEFAULT_TRACK)]
    track: String,
    #[command(flatten)]
    entry: Entry,
    #[command(flatten)]
    distance: Distance,
    /// How many clients race, each on the port after the last
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=40))]
    pub clients: u16,
    /// How many of our drivers start ahead of them
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=100))]
    pub cars: u32,
    /// Those drivers' share of full cornering and braking effort: 50 to 100, or 0.5 to 1
    #[arg(long, value_name = "PERCENT", default_value = "100", value_parser = pace)]
    pub pace: f32,
    #[command(flatten)]
    pub options: Options,
    /// The address to listen on. Whoever can reach it can take over a car
    #[arg(long, value_name = "ADDRESS", default_value_t = LOOPBACK)]
    pub bind: IpAddr,
    /// Add gym_torcs's `img` to each state: 64 by 64 pixels, in flat colours
    #[arg(long)]
    pub vision: bool,
    /// No car burns fuel
    #[arg(long, default_value_if("dialect", "gym-torcs", "true"))]
    pub nofuel: bool,
    /// No car is harmed, though the damage sensor still rises
    #[arg(long, default_value_if("dialect", "gym-torcs", "true"))]
    pub nodamage: bool,
    /// No car is taken out for a slow lap
    #[arg(long, default_value_if("dialect", "gym-torcs", "true"))]
    pub nolaptime: bool,
    #[command(flatten)]
    pub telemetry: Telemetry,
    #[command(flatten)]
    pub replay: Replay,
    /// Print the result as JSON, as `sim` does
    #[arg(long)]
    pub json: bool,
}

impl Args {
    pub fn briefing(&self) -> Result<Briefing> {
        let mut briefings =
            self.entry.briefings(std::slice::from_ref(&self.track), self.distance)?;
        ensure!(briefings.len() == 1, "serve takes one track, and {} are given", briefings.len());
        let mut briefing = briefings.remove(0);
        if self.options.dialect == Dialect::GymTorcs {
            // As in the games, what the track says of its grid comes first.
            let mut layout = briefing.track.layout().clone();
            layout.grid.abreast.get_or_insert(GYM_TORCS_ABREAST);
            layout.grid.to_start.get_or_insert(GYM_TORCS_TO_START_M);
            briefing.track = Arc::new(Track::try_from(layout).map_err(Error::msg)?);
        }
        Ok(briefing)
    }

    /// The entrants are the clients, and then our drivers.
    pub fn driver_name(&self, entrant: usize) -> String {
        match entrant.checked_sub(self.clients.into()) {
            None => format!("client {}", entrant + 1),
            Some(opponent) => offline::driver_name(opponent),
        }
    }
}

fn pace(text: &str) -> Result<f32, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(share @ 0.5..=1.0) => Ok(share),
        Ok(percent @ 50.0..=100.0) => Ok(percent / 100.0),
        _ => Err("it must be 50 to 100, or 0.5 to 1"),
    }
}
