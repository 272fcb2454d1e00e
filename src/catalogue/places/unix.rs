//! The games under a prefix such as `/usr`, and in packages.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::catalogue::installation::{Installation, folder_name};
use crate::catalogue::packages::{self, APP_RUN, FLATPAK_ID, Package};
use crate::race::Game;

const USUAL_PREFIXES: [&str; 2] = ["/usr/local", "/usr"];

impl Installation {
    /// The first of each form.
    pub(in crate::catalogue) fn search(game: Game, prefix: Option<PathBuf>) -> Result<Vec<Self>> {
        let choices = match (game, prefix) {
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
        Ok(choices.iter().filter_map(|each| each.iter().find_map(|it| under(game, it))).collect())
    }

    pub(in crate::catalogue) fn how_to_get(game: Game) -> String {
        let source = match game {
            Game::Torcs => "On Debian or Ubuntu, `apt-get install torcs` installs it",
            Game::SpeedDreams => "It is at https://www.speed-dreams.net",
        };
        format!("{source}; --prefix names another installation")
    }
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
        let games = parents.iter().flat_map(|it| [prefix.join(it).join("games"), prefix.join(it)]);
        games.map(|parent| parent.join(name)).find(|path| path.join(holding).exists())
    };
    let lib = first(&["lib", "lib64", &multiarch], "modules")?;
    let data = first(&["share"], "cars")?;
    let starters = ["games", "bin"].map(|folder| prefix.join(folder).join(name));
    let starter = starters.into_iter().find(|file| file.is_file())?;
    let starter = if package == Package::AppImage { root.join(APP_RUN) } else { starter };
    let program = if game == Game::Torcs { lib.join("torcs-bin") } else { starter.clone() };
    let (user, layout) = (home.map(|home| home.join(format!(".{name}"))), None);
    let found = Installation { game, package, prefix, starter, program, lib, data, user, layout };
    found.program.is_file().then_some(found)
}

/// The folders above those in `PATH`, which seldom holds `/usr/games` for a script.
fn usual_prefixes() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let above =
        env::split_paths(&path).filter_map(|it| Some(it.canonicalize().ok()?.parent()?.to_owned()));
    above.chain(USUAL_PREFIXES.map(PathBuf::from)).collect()
}
