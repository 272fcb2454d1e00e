//! Finds an installed game, and what it has.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::contents::{self, Item};
use super::packages::{self, APP_RUN, FLATPAK_ID, FLATPAK_PREFIX, Package};
use crate::plugin::MODULE;
use crate::race::Game;

const USUAL_PREFIXES: [&str; 2] = ["/usr/local", "/usr"];

/// Its paths are as we see them; [`Installation::inside`] gives the game's view.
#[derive(Clone, Debug)]
pub struct Installation {
    pub game: Game,
    pub package: Package,
    /// The folder above its `lib` and `share`.
    pub prefix: PathBuf,
    /// What a user runs, which for TORCS is a script.
    pub starter: PathBuf,
    /// What runs a race.
    pub program: PathBuf,
    /// The folder of its modules and robots.
    pub lib: PathBuf,
    pub data: PathBuf,
    /// The folder of the user's settings and downloads.
    pub user: Option<PathBuf>,
    /// A layout table that has just been measured from its headers.
    pub layout: Option<String>,
}

impl Installation {
    pub fn find(game: Game, prefix: Option<&Path>) -> Result<Installation> {
        Ok(Installation::all(game, prefix)?.remove(0))
    }

    /// The game in each form in which it is installed; an error if in none.
    pub fn all(game: Game, prefix: Option<&Path>) -> Result<Vec<Installation>> {
        let whole = prefix.map(std::path::absolute).transpose()?;
        let choices = match (game, whole) {
            (Game::SpeedDreams, Some(image)) if image.is_file() => {
                vec![vec![packages::unpack(&image).with_context(|| image.display().to_string())?]]
            }
            (_, Some(prefix)) => vec![vec![prefix]],
            (Game::Torcs, None) => vec![usual_prefixes()],
            (Game::SpeedDreams, None) => {
                let image = packages::newest_app_image().into_iter().collect();
                vec![usual_prefixes(), packages::flatpak_prefixes(), image]
            }
        };
        let first = |each: &Vec<PathBuf>| each.iter().find_map(|it| Installation::under(game, it));
        let found: Vec<_> = choices.iter().filter_map(first).collect();
        (!found.is_empty()).then_some(found).ok_or_else(|| {
            let place = prefix.map_or(String::new(), |it| format!(" under {}", it.display()));
            let source = match game {
                Game::Torcs => "On Debian or Ubuntu, `apt-get install torcs` installs it",
                Game::SpeedDreams => "It is at https://www.speed-dreams.net",
            };
            anyhow!("{game} is not installed{place}. {source}; --prefix names another installation")
        })
    }

    fn under(game: Game, root: &Path) -> Option<Installation> {
        let (package, prefix, home) = if root.iter().any(|it| it == FLATPAK_ID) {
            (Package::Flatpak, root.to_owned(), packages::flatpak_home())
        } else if root.join(APP_RUN).exists() {
            (Package::AppImage, root.join("usr"), packages::home())
        } else {
            (Package::Plain, root.to_owned(), packages::home())
        };
        let name = folder_name(game);
        let multiarch = format!("lib/{}-linux-gnu", env::consts::ARCH);
        let first = |parents: &[&str], holding: &str| {
            let games =
                parents.iter().flat_map(|it| [prefix.join(it).join("games"), prefix.join(it)]);
            games.map(|parent| parent.join(name)).find(|path| path.join(holding).exists())
        };
        let lib = first(&["lib", "lib64", &multiarch], "modules")?;
        let data = first(&["share"], "cars")?;
        let starters = ["games", "bin"].map(|folder| prefix.join(folder).join(name));
        let starter = starters.into_iter().find(|file| file.is_file())?;
        let starter = if package == Package::AppImage { root.join(APP_RUN) } else { starter };
        let program = if game == Game::Torcs { lib.join("torcs-bin") } else { starter.clone() };
        let (user, layout) = (home.map(|home| home.join(format!(".{name}"))), None);
        let found =
            Installation { game, package, prefix, starter, program, lib, data, user, layout };
        found.program.is_file().then_some(found)
    }

    /// The path by which the running game finds one of ours.
    pub fn inside(&self, path: &Path) -> PathBuf {
        let moved = |from: &Path, to: &Path| Some(to.join(path.strip_prefix(from).ok()?));
        let in_sandbox = || {
            moved(&self.prefix, Path::new(FLATPAK_PREFIX))
                .or_else(|| moved(&packages::flatpak_home()?, &packages::home()?))
        };
        (self.package == Package::Flatpak).then(in_sandbox).flatten().unwrap_or(path.to_owned())
    }

    /// The command line that starts one of its programs. `sandbox` has options for `flatpak run`.
    pub fn command_line(&self, program: &Path, sandbox: Vec<OsString>) -> Vec<OsString> {
        if self.package != Package::Flatpak {
            return vec![program.into()];
        }
        // The Flatpak's usual command is a script that splits arguments at their spaces.
        let command = format!("--command={}", self.inside(program).display());
        let start = ["flatpak", "run", &command].map(OsString::from);
        start.into_iter().chain(sandbox).chain([FLATPAK_ID.into()]).collect()
    }

    /// The folders that hold its tracks and cars. Only Speed Dreams has downloads.
    pub fn roots(&self) -> Vec<PathBuf> {
        let downloads = self.user.clone().filter(|_| self.game == Game::SpeedDreams);
        [self.data.clone()].into_iter().chain(downloads).collect()
    }

    pub fn is_downloaded(&self, file: &Path) -> bool {
        self.user.as_ref().is_some_and(|user| file.starts_with(user))
    }

    pub fn tracks(&self) -> Vec<Item> {
        contents::tracks_in(&self.roots())
    }

    /// The game reads a downloaded car in place of its own of that name.
    pub fn car_items(&self) -> Vec<Item> {
        contents::cars_in(&self.roots().into_iter().rev().collect::<Vec<_>>())
    }

    pub fn cars(&self) -> Vec<String> {
        self.car_items().into_iter().map(|car| car.name).collect()
    }

    /// Its robots, without ours.
    pub fn robots(&self) -> Vec<String> {
        let names = self.robot_items().into_iter().map(|robot| robot.name);
        names.collect()
    }

    pub fn track(&self, name: &str) -> Result<Item> {
        self.pick("track", name, self.tracks())
    }

    pub fn car(&self, name: &str) -> Result<Item> {
        self.pick("car", name, self.car_items())
    }

    pub fn robot(&self, name: &str) -> Result<Item> {
        self.pick("robot", name, self.robot_items())
    }

    fn robot_items(&self) -> Vec<Item> {
        let mut robots = contents::modules_in(&self.lib.join("drivers"), "so");
        robots.retain(|robot| !robot.name.ends_with("human") && robot.name != MODULE);
        robots
    }

    fn pick(&self, kind: &str, name: &str, known: Vec<Item>) -> Result<Item> {
        known.iter().find(|item| item.name == name).cloned().ok_or_else(|| {
            let hint = contents::suggest(name, known.iter().map(|item| item.name.as_str()));
            anyhow!("{} has no {kind} \"{name}\"{hint}", self.game)
        })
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

/// Every installation that is found unasked.
pub fn everywhere() -> Vec<Installation> {
    let each = [Game::Torcs, Game::SpeedDreams].map(|game| Installation::all(game, None));
    each.into_iter().flatten().flatten().collect()
}

/// The folders above those in `PATH`, which seldom holds `/usr/games` for a script.
fn usual_prefixes() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let above =
        env::split_paths(&path).filter_map(|it| Some(it.canonicalize().ok()?.parent()?.to_owned()));
    above.chain(USUAL_PREFIXES.map(PathBuf::from)).collect()
}
