//! A computer with empty shells of both games on it, to install the robot in.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Run, put, unstuck};

const NOBODY: u32 = 65534;

/// A prefix with both games in it, and a home.
pub struct Machine {
    root: TempDir,
    /// Whether the user may not write to the games' folders.
    is_restricted: bool,
}

impl Machine {
    pub fn new() -> Machine {
        let machine = Machine { root: TempDir::new().unwrap(), is_restricted: false };
        for game in ["torcs", "speed-dreams-2"] {
            let starter = machine.path(&format!("usr/games/{game}"));
            // TORCS's script splits its arguments at spaces. Each that is a folder is shown as where it leads.
            let arguments = if game == "torcs" { "$*" } else { "\"$@\"" };
            let show = "printf '[%s]' \"$(cd -P -- \"$it\" 2>/dev/null && pwd || echo \"$it\")\"";
            put(&starter, &format!("#!/bin/sh\nfor it in {arguments}; do {show}; done\n"));
            allow(&starter, 0o755);
            for file in ["modules/simu/simuv2.so", "drivers/stock/stock.so", "torcs-bin"] {
                put(&machine.path(&format!("usr/lib/{game}/{file}")), "");
            }
            for file in ["cars/p406/p406.xml", "drivers/stock/stock.xml"] {
                put(&machine.path(&format!("usr/share/games/{game}/{file}")), "");
            }
        }
        fs::create_dir(machine.home("")).unwrap();
        machine
    }

    /// Root may write anywhere, so it hands over to a user who gets a copy of the program.
    pub fn restricted() -> Machine {
        let mut machine = Machine::new();
        machine.is_restricted = true;
        let program = Path::new(env!("CARGO_BIN_EXE_unstuck"));
        let (library, deps) =
            (program.with_file_name("deps/libunstuck.so"), machine.path("bin/deps"));
        fs::create_dir_all(&deps).unwrap();
        // Copied by another process, since a file that this one has open for writing cannot be run.
        Command::new("cp").arg(program).arg(machine.path("bin")).exits(0);
        let _ = fs::copy(library, deps.join("libunstuck.so"));
        allow(machine.root.path(), 0o755);
        allow(&machine.home(""), 0o777);
        for game in ["torcs", "speed-dreams-2"] {
            allow(&machine.path(&format!("usr/lib/{game}/drivers")), 0o555);
        }
        machine
    }

    pub fn path(&self, within: &str) -> PathBuf {
        self.root.path().join(within)
    }

    pub fn home(&self, within: &str) -> PathBuf {
        self.path("a user's home").join(within)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.unprefixed(arguments);
        command.arg("--prefix").arg(self.path("usr"));
        command
    }

    pub fn unprefixed(&self, arguments: &str) -> Command {
        let mut command = unstuck(arguments);
        if self.is_restricted {
            command = Command::new(self.path("bin/unstuck"));
            command.args(arguments.split(' '));
            if self.root.path().metadata().unwrap().uid() == 0 {
                command.uid(NOBODY).gid(NOBODY);
            }
        }
        command.current_dir(self.root.path()).env("FLATPAK_SYSTEM_DIR", self.path("flatpak"));
        command.env("HOME", self.home("")).env_remove("XDG_DATA_HOME");
        command
    }

    /// Every file, link and folder.
    pub fn all(&self) -> BTreeSet<PathBuf> {
        let (mut found, mut open) = (BTreeSet::new(), vec![self.root.path().to_owned()]);
        while let Some(path) = open.pop() {
            if path.is_dir() && !path.is_symlink() {
                open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            }
            found.insert(path);
        }
        found
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        for game in ["torcs", "speed-dreams-2"] {
            allow(&self.path(&format!("usr/lib/{game}/drivers")), 0o755);
        }
    }
}

fn allow(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

pub fn crc32(text: &str) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(text.as_bytes());
    crc.sum()
}

/// Puts a car of the category Supercars, with these liveries, into a folder of Speed Dreams.
pub fn put_car(root: &Path, name: &str, liveries: &[&str]) {
    let folder = root.join("cars/models").join(name);
    let xml =
        "<params><section name='Car'><attstr name='category' val='Supercars'/></section></params>";
    put(&folder.join(format!("{name}.xml")), xml);
    liveries.iter().for_each(|livery| put(&folder.join(format!("{name}-{livery}.png")), livery));
}
