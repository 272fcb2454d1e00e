//! How clients are served, whether from the offline model or from a game.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;

use crate::physics;
use crate::scr::{Sensors, reply};

pub const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

#[derive(Debug, clap::Args)]
#[group(id = "serving", multiple = true)]
pub struct Options {
    /// The first client's UDP port; with 0, each gets any that is free [default: 3001, or 3101 for gym-torcs]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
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
    /// End as on Ctrl-C when standard input has anything to read, or is closed
    #[arg(long)]
    pub end_on_input: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Dialect {
    /// The championship's: a state every 20 ms
    #[default]
    Scr,
    /// gym_torcs's: a state every 200 ms
    GymTorcs,
}

impl Options {
    /// One for each client.
    pub fn ports(&self, clients: u16) -> Result<Vec<u16>> {
        let first = self.port.unwrap_or(match self.dialect {
            Dialect::Scr => 3001,
            Dialect::GymTorcs => 3101,
        });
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

impl Dialect {
    /// From one state to the next.
    pub fn ticks(self) -> u32 {
        match self {
            Dialect::Scr => 1,
            Dialect::GymTorcs => 10,
        }
    }

    /// The message for a car that is so many metres past the start line, in all laps together.
    pub fn state(self, mut sensors: Sensors, raced: f32) -> String {
        // The game notes it before the clock moves on.
        sensors.cur_lap_time -= physics::STEP;
        match self {
            Dialect::Scr => reply::state(&sensors),
            Dialect::GymTorcs => reply::gym_torcs_state(&sensors, raced),
        }
    }
}
