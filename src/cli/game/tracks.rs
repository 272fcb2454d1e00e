//! Which tracks a command line means, and whether a game can be trusted with them.

use std::path::{Path, is_separator};

use anyhow::{Context, Result, bail};

use crate::catalogue::circuits::{self, is_circuit};
use crate::catalogue::contents::Item;
use crate::catalogue::import::GameFile;
use crate::catalogue::installation::{Installation, expand_all};
use crate::input;
use crate::params::Inspector;
use crate::race::Game;
use crate::track::circuit::Remedies;

const NEWEST_FORMAT_IN_TORCS: f32 = 4.0;

impl Installation {
    /// `all` stands for every installed track, and none for a usual one.
    pub fn select_tracks(&self, asked: &[String]) -> Result<Vec<String>> {
        let installed: Vec<String> = self.tracks().into_iter().map(|track| track.name).collect();
        let mut tracks = expand_all(asked, &installed);
        if asked.is_empty() {
            let usual = installed.iter().find(|it| ["g-track-1", "jarama"].contains(&it.as_str()));
            let track = usual.or(installed.first());
            tracks.push(track.with_context(|| format!("{} has no tracks", self.game))?.clone());
        }
        for track in &tracks {
            if is_circuit(track) {
                circuits::with_warnings(track, Remedies::default())?;
                continue;
            }
            let Item { file, .. } = self.track_or_file(track)?;
            input::note(&file);
            if is_file(track) || self.is_downloaded(&file) {
                self.vet(&file)?;
            }
        }
        Ok(tracks)
    }

    pub(super) fn track_or_file(&self, track: &str) -> Result<Item> {
        let file = Path::new(track);
        if is_file(track) {
            let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            return Ok(Item { name, file: file.to_owned() });
        }
        if track.contains(is_separator) || track.ends_with(".xml") {
            bail!("there is no file {track}");
        }
        self.track(track)
    }

    /// Refuses what would make the game crash or hang.
    fn vet(&self, file: &Path) -> Result<()> {
        let file = GameFile::read_with(file, vec![self.data.clone()])?;
        let version = file.document.root.section("Header").and_then(|it| it.attribute("version"));
        if let Some(version) = version
            && self.game == Game::Torcs
            && version.as_the_games_read(&version.value) > NEWEST_FORMAT_IN_TORCS
        {
            bail!(version.problem(format!(
                "TORCS reads tracks up to format version {NEWEST_FORMAT_IN_TORCS}; \
                 race this one in Speed Dreams or with `unstuck sim`"
            )));
        }
        Ok(file.circuit(&Inspector::default()).map(drop)?)
    }
}

/// A file wins over an installed track of the same name.
pub fn is_file(track: &str) -> bool {
    Path::new(track).is_file()
}
