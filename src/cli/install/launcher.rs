//! The script that starts a game with the user's library folder, and its entry in the desktop's menu.

use std::ffi::OsStr;
use std::path::Path;

use crate::catalogue::installation::Installation;
use crate::plugin::MODULE;
use crate::race::Game;

pub fn script(installed: &Installation, lib: &Path) -> String {
    let start = installed.command_line(&installed.starter, Vec::new());
    let start = start.iter().map(quoted).collect::<Vec<_>>().join(" ");
    let lib = installed.inside(lib);
    let is_plain = |it: char| !it.is_whitespace() && !"*?[".contains(it);
    let run = match installed.game {
        Game::SpeedDreams => format!("exec {start} --libdir {}/ \"$@\"", quoted(lib)),
        Game::Torcs if lib.to_string_lossy().chars().all(is_plain) => {
            format!("exec {start} -L {}/ \"$@\"", quoted(lib))
        }
        Game::Torcs => format!(
            "# The game's script splits its arguments at spaces, so the folder goes by its descriptor.\n\
             exec {start} -L /proc/self/fd/9/ \"$@\" 9<{}",
            quoted(lib)
        ),
    };
    format!("#!/bin/sh\n# Starts {} with the {MODULE} robot.\n{run}\n", installed.game)
}

pub fn desktop_entry(installed: &Installation, launcher: &Path) -> String {
    // The format unescapes twice: once as a string, and once as a quoted argument.
    let escape = |it: char| match it {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{it}"),
        '%' => "%%".to_owned(),
        '\n' => r"\n".to_owned(),
        _ => it.to_string(),
    };
    let program: String = launcher.to_string_lossy().chars().map(escape).collect();
    let icon = Some(installed.data.join("data/icons/icon.png")).filter(|icon| icon.exists());
    let icon = icon.map_or("applications-games".to_owned(), |icon| icon.display().to_string());
    format!(
        "[Desktop Entry]\nType=Application\nName={} with {MODULE}\nExec=\"{program}\"\nIcon={icon}\n\
         Terminal=false\nCategories=Game;Simulation;\n",
        installed.game
    )
}

fn quoted(text: impl AsRef<OsStr>) -> String {
    format!("'{}'", text.as_ref().to_string_lossy().replace('\'', r"'\''"))
}
