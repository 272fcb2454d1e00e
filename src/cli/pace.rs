//! How quick each driver of a field is, and the ten characters that the robot comes with.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::driver::Tuning;
use crate::geometry::lerp;
use crate::params::xml::Section;

/// Each has the keys of the section `Character` in their order and units: unused road, late apex,
/// braking, exits, fast corners, lap scatter, form scatter, reaction, attack, defence and mistakes.
#[rustfmt::skip]
const CHARACTERS: [[f32; 11]; 10] = [
    [0.0,  0.0,   0.0,   0.0,   0.0, 0.40, 0.6, 0.15, 5.0,    0.0, 1.0], // The professional.
    [0.6, -1.0,  90.0, -50.0, -40.0, 0.55, 0.8, 0.10, 7.5,   40.0, 3.0], // The late braker.
    [1.2,  1.2, -70.0,  90.0,   0.0, 0.40, 0.6, 0.25, 5.0,  -40.0, 1.5], // Slow in, fast out.
    [0.2,  0.6,  20.0, -20.0,  90.0, 0.55, 0.8, 0.30, 6.5,    0.0, 2.5], // Brave where it is fast.
    [2.0,  0.0, -30.0,  30.0, -80.0, 0.35, 0.6, 0.20, 4.5,  100.0, 1.0], // Tidy, and hard to pass.
    [0.0, -1.4,  60.0,  60.0,  30.0, 0.60, 0.8, 0.10, 9.0,   60.0, 4.0], // The hothead.
    [1.6, -0.8, -60.0, -60.0,  60.0, 0.45, 0.7, 0.45, 4.5, -100.0, 1.5], // Smooth and polite.
    [0.8,  1.6,  70.0,  40.0, -90.0, 0.55, 0.8, 0.15, 7.0,   20.0, 2.5], // Point and squirt.
    [1.0,  0.0, -20.0, -80.0,  20.0, 0.60, 0.9, 0.35, 6.5,  -20.0, 3.0], // Has good days and bad.
    [2.4,  0.9,  30.0,  70.0, -30.0, 0.45, 0.8, 0.40, 6.0,  -60.0, 3.0], // The newcomer.
];

/// How one of our drivers is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    /// In per cent.
    pub slower: f32,
    /// Which of the characters it has; none if it is exact.
    character: Option<usize>,
}

/// The first and the last driver of a field, each in per cent slower than our best.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread([f32; 2]);

impl Pace {
    pub fn exact(slower: f32) -> Pace {
        Pace { slower, character: None }
    }

    /// A driver that does its best has no time to spend on a character.
    pub fn with_character(slower: f32, slot: usize) -> Pace {
        Pace { slower, character: (slower > 0.0).then_some(slot % CHARACTERS.len()) }
    }

    /// For the file of its slot.
    pub fn character_section(self) -> Option<Section> {
        let (figures, mut traits) = (CHARACTERS[self.character?], Tuning::default().character);
        let entries = traits.entries();
        let mut section = Section::new(entries[0].0.section);
        for ((key, _), figure) in entries.iter().zip(figures) {
            section = section.quantity(key.name, figure, key.unit);
        }
        Some(section)
    }

    pub fn apply(self, tuning: &mut Tuning) {
        tuning.driver.slower = 0.01 * self.slower;
        let figures = self.character.into_iter().flat_map(|index| CHARACTERS[index]);
        for ((key, value), figure) in tuning.character.entries().into_iter().zip(figures) {
            *value = key.to_si(figure);
        }
    }
}

impl Spread {
    /// That of the drivers that the robot comes with.
    pub const USUAL: Spread = Spread([0.0, 25.0]);

    /// Evenly spread, to a tenth of a per cent.
    pub fn pace(self, slot: usize, drivers: usize) -> Pace {
        let share = (slot % drivers) as f32 / (drivers - 1).max(1) as f32;
        Pace::with_character((10.0 * lerp(self.0, share)).round() / 10.0, slot)
    }

    pub fn paces(self, drivers: usize) -> Vec<Pace> {
        (0..drivers).map(|slot| self.pace(slot, drivers)).collect()
    }
}

impl FromStr for Spread {
    type Err = String;

    fn from_str(text: &str) -> Result<Spread, String> {
        // With a third dot, "8...11" might mean 0.11 as well as 11.
        let ends = text.split_once("..").filter(|(_, last)| !last.starts_with('.'));
        let (first, last) =
            ends.ok_or("it takes two figures with two dots between, such as 8..11")?;
        Ok(Spread([per_cent(first)?, per_cent(last)?]))
    }
}

pub fn per_cent(text: &str) -> Result<f32, String> {
    let figure = text.trim().trim_end_matches('%').trim_end().parse().ok();
    figure
        .filter(|it| (0.0..=50.0).contains(it))
        .ok_or_else(|| "it must be from 0 to 50".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::params::Document;

    #[test]
    fn a_spread_is_even_and_what_is_unclear_is_refused() {
        for text in ["8..11", "8%..11%", " 8 .. 11 %"] {
            let paces = text.parse::<Spread>().unwrap().paces(4);
            assert!(paces.iter().map(|it| it.slower).eq([8.0, 9.0, 10.0, 11.0]), "{text}");
        }
        for text in ["8", "8-11", "8...11", "..11", "8..51", "8,5..11", "nan..11"] {
            assert!(text.parse::<Spread>().is_err(), "{text}");
        }
    }

    #[test]
    fn each_character_is_the_same_offline_as_from_its_file_in_a_game() {
        for pace in Spread([8.0, 11.0]).paces(CHARACTERS.len()) {
            let xml = Section::new("a slot").with_all(pace.character_section()).into_file("1");
            let (mut read, mut applied) = (Tuning::default(), Tuning::default());
            assert_eq!(read.apply(&Document::parse(&xml, "slot".as_ref()).unwrap(), None), []);
            pace.apply(&mut applied);
            assert_eq!(read.character.entries().len(), CHARACTERS[0].len());
            let applied = applied.character.entries();
            for ((key, read), (_, applied)) in read.character.entries().into_iter().zip(applied) {
                assert!((*read - *applied).abs() < 1e-6, "{}", key.name);
            }
        }
        assert_eq!(Spread::USUAL.pace(0, 10), Pace::exact(0.0));
    }
}
