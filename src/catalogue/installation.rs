//! Finds an installed game, and what it has.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use crate::params::nearest_name;
use crate::plugin::{Game, MODULE};

const USUAL_PREFIXES: [&str; 2] = ["/usr/local", "/usr"];

#[derive(Clone, Debug)]
pub struct Installation {
    pub game: Game,
    /// What a user runs, which for TORCS is a script.
    pub starter: PathBuf,
    /// The executable itself.
    pub program: PathBuf,
    /// The folder of its modules and robots.
    pub lib: PathBuf,
    pub data: PathBuf,
}

impl Installation {
    pub fn find(game: Game, prefix: Option<&Path>) -> Result<Installation> {
        let prefixes = match prefix {
            Some(prefix) => vec![std::path::absolute(prefix)?],
            None => usual_prefixes(),
        };
        prefixes.iter().find_map(|prefix| Installation::under(game, prefix)).ok_or_else(|| {
            let place = prefix.map_or(String::new(), |it| format!(" under {}", it.display()));
            let source = match game {
                Game::Torcs => "On Debian or Ubuntu, `apt-get install torcs` installs it",
                Game::SpeedDreams => "It is at https://www.speed-dreams.net",
            };
            anyhow!("{game} is not installed{place}. {source}; --prefix names another installation")
        })
    }

    fn under(game: Game, prefix: &Path) -> Option<Installation> {
        let name = folder_name(game);
        let multiarch = format!("lib/{}-linux-gnu", env::consts::ARCH);
        let first = |parents: &[&str], holding: &str| {
            let games =
                parents.iter().flat_map(|it| [prefix.join(it).join("games"), prefix.join(it)]);
            games.map(|parent| parent.join(name)).find(|path| path.join(holding).exists())
        };
        let lib = first(&["lib", "lib64", &multiarch], "modules")?;
        let starters = ["games", "bin"].map(|folder| prefix.join(folder).join(name));
        let starter = starters.into_iter().find(|file| file.is_file())?;
        let program = if game == Game::Torcs { lib.join("torcs-bin") } else { starter.clone() };
        let data = first(&["share"], "cars")?;
        program.is_file().then_some(Installation { game, starter, program, lib, data })
    }

    /// The names of its tracks, each with its category, sorted by name.
    pub fn tracks(&self) -> Vec<(String, String)> {
        let folder = self.data.join("tracks");
        let mut tracks = Vec::new();
        for category in names_in(&folder) {
            let names = modules_in(&folder.join(&category), "xml");
            tracks.extend(names.into_iter().map(|name| (name, category.clone())));
        }
        tracks.sort();
        tracks
    }

    fn track_names(&self) -> Vec<String> {
        self.tracks().into_iter().map(|(name, _)| name).collect()
    }

    pub fn cars(&self) -> Vec<String> {
        let folder = match self.game {
            Game::Torcs => "cars",
            Game::SpeedDreams => "cars/models",
        };
        modules_in(&self.data.join(folder), "xml")
    }

    /// Its robots, without ours.
    pub fn robots(&self) -> Vec<String> {
        let mut robots = modules_in(&self.lib.join("drivers"), "so");
        robots.retain(|name| !name.ends_with("human") && name != MODULE);
        robots
    }

    /// The tracks that a command line means: `all` stands for every one, and none for a usual one.
    pub fn select_tracks(&self, asked: &[String]) -> Result<Vec<String>> {
        let installed = self.track_names();
        if asked.is_empty() {
            let usual =
                installed.iter().find(|name| ["g-track-1", "jarama"].contains(&name.as_str()));
            let track = usual.or(installed.first());
            return Ok(vec![track.ok_or_else(|| anyhow!("{} has no tracks", self.game))?.clone()]);
        }
        Ok(expand_all(asked, &installed))
    }

    pub fn check_track(&self, name: &str) -> Result<()> {
        self.check("track", name, &self.track_names())
    }

    pub fn check_car(&self, name: &str) -> Result<()> {
        self.check("car", name, &self.cars())
    }

    pub fn check(&self, kind: &str, name: &str, known: &[String]) -> Result<()> {
        if known.iter().any(|each| each == name) {
            return Ok(());
        }
        let hint = nearest_name(name, known.iter().map(String::as_str));
        ensure!(hint.is_empty(), "{} has no {kind} \"{name}\"{hint}", self.game);
        bail!("{} has no {kind} \"{name}\"; it has {}", self.game, known.join(", "))
    }
}

/// The names, with every known one in place of `all`.
pub fn expand_all(asked: &[String], known: &[String]) -> Vec<String> {
    let meant =
        asked.iter().flat_map(|it| if it == "all" { known } else { std::slice::from_ref(it) });
    meant.cloned().collect()
}

/// What the game calls its own folders.
pub fn folder_name(game: Game) -> &'static str {
    match game {
        Game::Torcs => "torcs",
        Game::SpeedDreams => "speed-dreams-2",
    }
}

/// The folders above those in `PATH`, which seldom holds `/usr/games` for a script.
fn usual_prefixes() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let above =
        env::split_paths(&path).filter_map(|it| Some(it.canonicalize().ok()?.parent()?.to_owned()));
    above.chain(USUAL_PREFIXES.map(PathBuf::from)).collect()
}

/// The sorted names of what a folder holds.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// Each NAME for which a folder holds `NAME/NAME.extension`.
fn modules_in(folder: &Path, extension: &str) -> Vec<String> {
    let mut names = names_in(folder);
    names.retain(|name| folder.join(name).join(format!("{name}.{extension}")).is_file());
    names
}
