//! `unstuck list`: the games, tracks, cars and robots that commands take by name.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::install::Games;
use crate::catalogue::builtin::{CARS, SPEED_DREAMS_CARS, SPEED_DREAMS_TRACKS, TRACKS};
use crate::catalogue::contents::Item;
use crate::catalogue::installation::{self, Installation};
use crate::catalogue::packages::Package;
use crate::race::Game;

const VERSION: u32 = 1;
const LINE_WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing {
    version: u32,
    games: Vec<Found>,
    built_in: BuiltIn,
}

#[derive(Serialize)]
struct Found {
    /// As `--game` takes it.
    game: &'static str,
    package: Package,
    program: PathBuf,
    data: PathBuf,
    user_folder: Option<PathBuf>,
    tracks: Vec<Entry>,
    cars: Vec<Entry>,
    robots: Vec<String>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    file: PathBuf,
    downloaded: bool,
}

#[derive(Serialize)]
struct BuiltIn {
    tracks: Vec<&'static str>,
    cars: Vec<&'static str>,
}

pub fn run(args: &Args) -> Result<()> {
    let installed =
        if args.games.are_named() { args.games.find()? } else { installation::everywhere() };
    let names = |all: [&[(&'static str, &[u8])]; 2]| all.concat().iter().map(|it| it.0).collect();
    let built_in = BuiltIn {
        tracks: names([TRACKS, SPEED_DREAMS_TRACKS]),
        cars: names([CARS, SPEED_DREAMS_CARS]),
    };
    let listing =
        Listing { version: VERSION, games: installed.iter().map(found).collect(), built_in };
    if args.json {
        println!("{}", serde_json::to_string_pretty(&listing)?);
        return Ok(());
    }
    for (Installation { game, .. }, found) in installed.iter().zip(&listing.games) {
        println!("{game}, {}", found.program.display());
        for (topic, entries) in [("tracks", &found.tracks), ("cars", &found.cars)] {
            let those = |downloaded| {
                entries.iter().filter(move |it| it.downloaded == downloaded).map(|it| &it.name)
            };
            print_names(topic, those(false));
            print_names(&format!("downloaded {topic}"), those(true));
        }
        print_names("robots", &found.robots);
    }
    println!("Built in, for the offline model");
    print_names("tracks", &listing.built_in.tracks);
    print_names("cars", &listing.built_in.cars);
    Ok(())
}

fn found(installed: &Installation) -> Found {
    let entry =
        |Item { name, file }| Entry { downloaded: installed.is_downloaded(&file), name, file };
    Found {
        game: if installed.game == Game::Torcs { "torcs" } else { "speed-dreams" },
        package: installed.package,
        program: installed.starter.clone(),
        data: installed.data.clone(),
        user_folder: installed.user.clone(),
        tracks: installed.tracks().into_iter().map(entry).collect(),
        cars: installed.car_items().into_iter().map(entry).collect(),
        robots: installed.robots(),
    }
}

fn print_names(mut topic: &str, names: impl IntoIterator<Item = impl AsRef<str>>) {
    const TOPIC_WIDTH: usize = 18;
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        let name = name.as_ref();
        match lines.last_mut().filter(|it| it.len() + name.len() + TOPIC_WIDTH + 4 < LINE_WIDTH) {
            Some(line) => *line += &format!(" {name}"),
            None => lines.push(name.to_owned()),
        }
    }
    for line in lines {
        println!("  {:TOPIC_WIDTH$} {line}", std::mem::take(&mut topic));
    }
}
