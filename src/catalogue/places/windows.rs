//! The games where an installer has registered them, or where people unpack them.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
#[cfg(not(feature = "cli"))]
use dirs as player;
use winreg::RegKey;
use winreg::enums::{
    HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE, KEY_READ, KEY_WOW64_32KEY, KEY_WOW64_64KEY,
};

use crate::catalogue::contents::names_in;
use crate::catalogue::installation::{Installation, folder_name};
use crate::catalogue::packages::Package;
// Only the program is ever run as an administrator.
#[cfg(feature = "cli")]
use crate::plugin::os::windows_player as player;
use crate::race::Game;

const TORCS_PROGRAM: &str = "wtorcs.exe";
/// How many folders that are named after a game may lie within each other.
const MOST_DEPTH: usize = 3;

impl Installation {
    /// Every copy.
    pub(in crate::catalogue) fn search(game: Game, prefix: Option<PathBuf>) -> Result<Vec<Self>> {
        let folders = match prefix.map(|given| dragged().unwrap_or(given)) {
            Some(program) if program.is_file() => with_parent(&program.with_file_name("")),
            Some(folder) => within(game, folder, MOST_DEPTH),
            None => [registered(game), usual_folders(game)].concat(),
        };
        let (found, mut seen) = (folders.iter().filter_map(|it| under(game, it)), BTreeSet::new());
        Ok(found.filter(|it| seen.insert(it.program.canonicalize().unwrap_or_default())).collect())
    }

    pub(in crate::catalogue) fn how_to_get(_: Game) -> String {
        "If you have it, drag its folder onto install.cmd, or name that with --prefix".to_owned()
    }
}

/// The whole of a path that was dragged onto `install.cmd` or `uninstall.cmd`. They pass on the line
/// that Explorer started them with: `cmd.exe /c ""C:\unstuck\install.cmd" C:\Race&Rally"`.
fn dragged() -> Option<PathBuf> {
    let line = env::var("UNSTUCK_CMD_LINE").ok()?;
    let (_, arguments) = line.split_once("install.cmd\" ")?;
    let path = PathBuf::from(arguments.trim_matches(['"', ' ']));
    (path.is_absolute() && path.exists()).then_some(path)
}

fn under(game: Game, root: &Path) -> Option<Installation> {
    let (prefix, name) = (root.components().collect::<PathBuf>(), folder_name(game));
    let (program, lib, data) = match game {
        Game::Torcs => (prefix.join(TORCS_PROGRAM), prefix.clone(), prefix.clone()),
        Game::SpeedDreams => {
            let [lib, data] = ["lib", "share"].map(|it| prefix.join(it).join("games").join(name));
            (prefix.join("bin").join(format!("{name}.exe")), lib, data)
        }
    };
    (program.is_file() && lib.join("modules").exists() && data.join("cars").exists()).then(|| {
        let (starter, user) = (program.clone(), user_folder(game, &program));
        let (package, layout) = (Package::Plain, None);
        Installation { game, package, prefix, starter, program, lib, data, user, layout }
    })
}

/// None while a TORCS keeps the user's files among its own.
fn user_folder(game: Game, program: &Path) -> Option<PathBuf> {
    /// Only a TORCS that keeps the user's settings apart from its own files has this text in it.
    const MARK: &[u8] = b"%s/torcs/";
    if game == Game::SpeedDreams {
        return Some(player::document_dir()?.join("speed-dreams-2.settings"));
    }
    let keeps_apart = fs::read(program).ok()?.windows(MARK.len()).any(|it| it == MARK);
    let local = player::data_local_dir()?;
    if keeps_apart {
        return Some(local.join("torcs"));
    }
    // It has no manifest, so under Program Files Windows diverts what it writes to a folder of the
    // user's, and shows it that folder's files in place of its own.
    let below_drive =
        program.parent()?.components().filter(|it| matches!(it, Component::Normal(_)));
    let diverted = local.join("VirtualStore").join(below_drive.collect::<PathBuf>());
    diverted.is_dir().then_some(diverted)
}

/// The folders of TORCS's program, and of the uninstallers that are named after the game.
fn registered(game: Game) -> Vec<PathBuf> {
    let views = [
        (HKEY_CURRENT_USER, KEY_WOW64_32KEY),
        (HKEY_LOCAL_MACHINE, KEY_WOW64_32KEY),
        (HKEY_LOCAL_MACHINE, KEY_WOW64_64KEY),
    ];
    let mut programs: Vec<String> = Vec::new();
    for (hive, view) in views {
        let open = |key: &str| {
            let key = format!(r"Software\Microsoft\Windows\CurrentVersion\{key}");
            RegKey::predef(hive).open_subkey_with_flags(key, KEY_READ | view).ok()
        };
        let text = |key: &str, name: &str| open(key)?.get_value::<String, _>(name).ok();
        programs.extend(text(&format!(r"App Paths\{TORCS_PROGRAM}"), ""));
        for key in open("Uninstall").iter().flat_map(RegKey::enum_keys).flatten() {
            let key = format!(r"Uninstall\{key}");
            if text(&key, "DisplayName").is_some_and(|name| is_named_after(game, &name)) {
                programs.extend(text(&key, "UninstallString"));
            }
        }
    }
    let unquoted = programs.iter().map(|line| line.split('"').nth(1).unwrap_or(line));
    unquoted.filter_map(|program| Path::new(program).parent()).flat_map(with_parent).collect()
}

/// A program may lie in a folder `bin`.
fn with_parent(folder: &Path) -> Vec<PathBuf> {
    folder.ancestors().take(2).map(Path::to_owned).collect()
}

fn usual_folders(game: Game) -> Vec<PathBuf> {
    let variables = ["ProgramFiles", "ProgramFiles(x86)", "ProgramW6432"];
    let programs = variables.into_iter().filter_map(env::var_os).map(PathBuf::from);
    let drive = env::var("SystemDrive").map(|drive| PathBuf::from(drive + r"\"));
    // Our archive may have been unpacked into the game's folder, or beside it.
    let own = env::current_exe().unwrap_or_default();
    let near = own.ancestors().skip(1).take(3).map(Path::to_owned);
    // In these, the game often lies within a project that has a name of its own.
    let personal = [player::desktop_dir(), player::download_dir(), player::document_dir()];
    let projects = personal
        .into_iter()
        .flatten()
        .flat_map(|folder| names_in(&folder).into_iter().map(move |name| folder.join(name)));
    let starts = programs.chain(drive).chain(near).chain(player::home_dir()).chain(projects);
    starts.flat_map(|start| within(game, start, MOST_DEPTH)).collect()
}

/// A folder, and those within it that are named after the game.
fn within(game: Game, folder: PathBuf, depth: usize) -> Vec<PathBuf> {
    let named = names_in(&folder).into_iter().filter(|it| depth > 0 && is_named_after(game, it));
    let inner = named.flat_map(|name| within(game, folder.join(name), depth - 1));
    [folder.clone()].into_iter().chain(inner).collect()
}

fn is_named_after(game: Game, name: &str) -> bool {
    let letters = name.to_lowercase().replace(|it: char| !it.is_alphabetic(), "");
    letters.contains(if game == Game::Torcs { "torcs" } else { "speeddreams" })
}
