//! Which car a command line means, and whether a game can be trusted with it.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::catalogue::contents::Item;
use crate::catalogue::import::{GameFile, with_warnings};
use crate::catalogue::installation::Installation;
use crate::catalogue::{Sources, is_recording};

impl Installation {
    /// Refuses a car's file that would make the game crash, and warns of its slips.
    pub fn vet_car(&self, car: &str) -> Result<()> {
        if is_file(car) {
            let file = self.car_file(car)?;
            with_warnings(true, |inspector| file.car(inspector))?;
            self.category_of(car)?;
        }
        Ok(())
    }

    pub(super) fn car_or_file(&self, car: &str) -> Result<Item> {
        if is_file(car) {
            return Ok(Item { name: name(car), file: path::absolute(car)? });
        }
        ensure!(
            !car.contains(std::path::is_separator) && !car.ends_with(".xml"),
            "there is no file {car}"
        );
        self.car(car)
    }

    /// The name and the file of the category that a car's file asks for.
    pub(super) fn category_of(&self, car: &str) -> Result<(String, PathBuf)> {
        let category = self.car_file(car)?.category();
        category
            .with_context(|| format!("{car}: {} cannot race it without its category", self.game))
    }

    fn car_file(&self, car: &str) -> Result<GameFile> {
        ensure!(!is_recording(car), "{car}: a game cannot load a recording");
        GameFile::read(car.as_ref(), &Sources { data: Some(self.data.clone()), prefix: None })
    }
}

/// A file wins over an installed car of the same name.
pub fn is_file(car: &str) -> bool {
    Path::new(car).is_file()
}

pub fn name(car: &str) -> String {
    let stem = Path::new(car).file_stem().filter(|_| is_file(car));
    stem.map_or(car.into(), |stem| stem.to_string_lossy().into_owned())
}
