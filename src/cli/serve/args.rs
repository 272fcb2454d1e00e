//! The server's options.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;

use crate::catalogue::builtin;
use crate::cli::distance::Distance;
use crate::cli::entry::{self, Entry, Telemetry};
use crate::cli::replay::Replay;
use crate::driver::Briefing;

#[derive(Debug, clap::Args)]
#[command(mut_arg("telemetry", |it| it.help("Record every tick of the first client's car")))]
#[command(mut_arg("replay", |it| it.visible_alias("out")))]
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
    /// The first client's UDP port; with 0, each gets any that is free [default: 3001, or 3101 for gym-torcs]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on. Whoever can reach it can take over a car
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub bind: IpAddr,
    /// Whose server the clients were written for
    #[arg(long, value_enum, default_value_t)]
    pub dialect: Dialect,
    /// Keep to the wall clock, and go on without a client that is late
    #[arg(long)]
    pub real_time: bool,
    /// Repeat a client's last action after this long [default: never; with --real-time 10000, or 100000 for gym-torcs]
    #[arg(long, short, value_name = "MICROSECONDS", value_parser = value_parser!(u64).range(1..=u32::MAX.into()))]
    timeout: Option<u64>,
    /// Give up on a silent client after this long [default: when it has closed its socket, or 60 if it is on another machine]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    pub patience: Option<u32>,
    /// Add noise to the range sensors
    #[arg(long)]
    pub noisy: bool,
    /// The same seed gives the same noise
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// No car burns fuel
    #[arg(long, alias = "no-fuel")]
    pub nofuel: bool,
    /// No car is harmed, though the damage sensor still rises
    #[arg(long, alias = "no-damage")]
    pub nodamage: bool,
    /// No car is taken out for a slow lap
    #[arg(long, alias = "no-laptime")]
    pub nolaptime: bool,
    #[command(flatten)]
    pub telemetry: Telemetry,
    #[command(flatten)]
    pub replay: Replay,
    /// Print the result as JSON, as `sim` does
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Dialect {
    /// The championship's: a state every 20 ms
    #[default]
    Scr,
    /// gym_torcs's: a state every 200 ms
    GymTorcs,
}

impl Args {
    pub fn briefing(&self) -> Result<Briefing> {
        let mut briefings =
            self.entry.briefings(std::slice::from_ref(&self.track), self.distance)?;
        ensure!(briefings.len() == 1, "serve takes one track, and {} are given", briefings.len());
        Ok(briefings.remove(0))
    }

    /// The entrants are the clients, and then our drivers.
    pub fn driver_name(&self, entrant: usize) -> String {
        match entrant.checked_sub(self.clients.into()) {
            None => format!("client {}", entrant + 1),
            Some(opponent) => entry::driver_name(opponent),
        }
    }

    /// One for each client.
    pub fn ports(&self) -> Result<Vec<u16>> {
        let first = self.port.unwrap_or(match self.dialect {
            Dialect::Scr => 3001,
            Dialect::GymTorcs => 3101,
        });
        let clients = self.clients;
        ensure!(first.checked_add(clients - 1).is_some(), "{clients} ports do not follow {first}");
        Ok((0..clients).map(|index| if first == 0 { 0 } else { first + index }).collect())
    }

    /// None if every answer is waited for.
    pub fn timeout(&self) -> Option<Duration> {
        let originals = match self.dialect {
            Dialect::Scr => 10_000,
            Dialect::GymTorcs => 100_000,
        };
        self.timeout.or(self.real_time.then_some(originals)).map(Duration::from_micros)
    }
}

fn pace(text: &str) -> Result<f32, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(share @ 0.5..=1.0) => Ok(share),
        Ok(percent @ 50.0..=100.0) => Ok(percent / 100.0),
        _ => Err("it must be 50 to 100, or 0.5 to 1"),
    }
}
