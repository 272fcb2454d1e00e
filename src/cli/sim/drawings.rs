//! The pictures and replays that are asked for.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::args::Args;
use crate::cli::console;
use crate::cli::picture::{self, Picture};
use crate::cli::replay;
use crate::telemetry::footage::Footage;
use crate::track::Track;

pub struct Drawings<'a> {
    pictures: Vec<&'a Path>,
    replay: Option<&'a Path>,
}

impl<'a> Drawings<'a> {
    /// Fails unless the files can be written, and take that many races.
    pub fn claim(args: &'a Args, races: usize) -> Result<Drawings<'a>> {
        let mut drawings = Drawings {
            pictures: args.picture.iter().map(PathBuf::as_path).collect(),
            replay: args.replay.claim(races)?,
        };
        for file in &args.out {
            match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
                "svg" | "png" => drawings.pictures.push(file),
                "html" | "htm" => {
                    ensure!(drawings.replay.is_none(), "{}: a race has one replay", file.display());
                    drawings.replay = Some(replay::claim(file, races)?);
                }
                _ => bail!("{}: --out ends in .html, .svg or .png", file.display()),
            }
        }
        for file in &drawings.pictures {
            ensure!(races == 1, "a picture takes one track or scene, and {races} are given");
            picture::claim(file)?;
        }
        Ok(drawings)
    }

    pub fn has_picture(&self) -> bool {
        !self.pictures.is_empty()
    }

    pub fn has_replay(&self) -> bool {
        self.replay.is_some()
    }

    pub fn save_pictures(&self, draw: impl Fn() -> Picture) {
        self.pictures.iter().for_each(|file| console::carry_on(draw().save("sim", file)));
    }

    pub fn save_replay(&self, title: &str, track: &Track, names: &[String], film: Option<Footage>) {
        if let Some((file, film)) = self.replay.zip(film) {
            console::carry_on(replay::save("sim", file, title, track, names, film.into_reel()));
        }
    }
}
