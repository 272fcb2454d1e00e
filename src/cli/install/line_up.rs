//! The drivers that `install` lists: the ten that the robot comes with, and those of `--car`.

use serde::{Deserialize, Serialize};

use crate::cli::pace::{Pace, Spread};
use crate::cli::robot::{self, DRIVERS, Entry};
use crate::race::Game;

/// How many per cent slower the two drivers of a pair are.
const PAIR: [f32; 2] = [0.0, 10.0];
/// The games keep no more of a driver's name.
const MOST_NAME_BYTES: usize = 31;

#[derive(Default, Serialize, Deserialize)]
pub struct LineUp {
    /// In TORCS, which takes no more than ten drivers: the car that they were all given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub car: Option<String>,
    /// Of the first ten, and of each further ten, if `--field` has set it.
    #[serde(rename = "field", default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    /// In Speed Dreams: the drivers after the first ten. Saved races know each by its number, so
    /// new ones go last.
    #[serde(default)]
    pub added: Vec<Group>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// Two drivers in a car.
    Pair(String),
    /// Ten drivers in a car, with the paces of the first ten.
    Field(String),
}

impl LineUp {
    pub fn add_field(&mut self, game: Game, car: &str) {
        let field = Group::Field(car.to_owned());
        if game == Game::Torcs {
            self.car = Some(car.to_owned());
        } else if robot::entry(game, 0).car != car && !self.added.contains(&field) {
            self.added.push(field);
        }
    }

    /// Only for a car that none of our drivers has.
    pub fn add_pair(&mut self, game: Game, car: &str) {
        if self.entries(game).iter().all(|entry| entry.car != car) {
            self.added.push(Group::Pair(car.to_owned()));
        }
    }

    pub fn entries(&self, game: Game) -> Vec<Entry> {
        let paces = self.spread.unwrap_or(Spread::USUAL).paces(DRIVERS);
        let usual = robot::entries(game).into_iter().zip(paces);
        let usual: Vec<Entry> = usual.map(|(entry, pace)| Entry { pace, ..entry }).collect();
        let mut all = match &self.car {
            Some(car) => usual.iter().map(|entry| labelled(entry.clone(), car)).collect(),
            None => usual.clone(),
        };
        for group in &self.added {
            let next = |all: &[Entry], pace| Entry { pace, ..robot::entry(game, all.len()) };
            match group {
                Group::Pair(car) => {
                    for slower in PAIR {
                        let pace = Pace::with_character(slower, all.len());
                        all.push(Entry { car: car.clone(), ..next(&all, pace) });
                    }
                }
                Group::Field(car) => {
                    for model in &usual {
                        all.push(labelled(next(&all, model.pace), car));
                    }
                }
            }
        }
        all
    }
}

/// The games' lists show only a driver's name, so its pace and car become part of that.
fn labelled(entry: Entry, car: &str) -> Entry {
    let mut label = format!("+{:.0}% {car}", entry.pace.slower);
    while entry.name.len() + 1 + label.len() > MOST_NAME_BYTES {
        label.pop();
    }
    Entry { car: car.to_owned(), label, ..entry }
}
