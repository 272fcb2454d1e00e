//! `package`, `install`, `uninstall` and `doctor`, on empty shells of the games.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put, unstuck};

const NOBODY: u32 = 65534;

/// A prefix with both games in it, and a home.
struct Machine {
    root: TempDir,
    /// Whether the user may not write to the games' folders.
    is_restricted: bool,
}

impl Machine {
    fn new() -> Machine {
        let machine = Machine { root: TempDir::new().unwrap(), is_restricted: false };
        for game in ["torcs", "speed-dreams-2"] {
            let starter = machine.path(&format!("usr/games/{game}"));
            put(&starter, "#!/bin/sh\nprintf '[%s]' \"$@\"\n");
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
    fn restricted() -> Machine {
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

    fn path(&self, within: &str) -> PathBuf {
        self.root.path().join(within)
    }

    fn home(&self, within: &str) -> PathBuf {
        self.path("a user's home").join(within)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = unstuck(arguments);
        if self.is_restricted {
            command = Command::new(self.path("bin/unstuck"));
            command.args(arguments.split(' '));
            if self.root.path().metadata().unwrap().uid() == 0 {
                command.uid(NOBODY).gid(NOBODY);
            }
        }
        command.arg("--prefix").arg(self.path("usr")).current_dir(self.root.path());
        command.env("HOME", self.home("")).env_remove("XDG_DATA_HOME");
        command
    }

    /// Every file, link and folder.
    fn all(&self) -> BTreeSet<PathBuf> {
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

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_package_holds_the_library_and_ten_unlike_drivers() {
    let folder = TempDir::new().unwrap();
    unstuck("package --game torcs").arg(folder.path()).exits(0);
    let robot = folder.path().join("unstuck");
    assert!(fs::read(robot.join("unstuck.so")).unwrap().starts_with(b"\x7fELF"));
    assert_has(&read(&robot.join("default.xml")), "name=\"pace\"");
    let list = read(&robot.join("unstuck.xml"));
    for key in ["\"name\"", "\"car name\""] {
        assert_eq!(
            list.lines().filter(|line| line.contains(key)).collect::<BTreeSet<_>>().len(),
            10
        );
    }
}

#[test]
fn a_missing_game_is_an_error_that_says_how_to_get_it() {
    let empty = TempDir::new().unwrap();
    for command in ["race --game torcs", "record --game torcs", "install", "doctor"] {
        let said = unstuck(command).arg("--prefix").arg(empty.path()).exits(1);
        assert_has(&said.err, "apt-get install torcs");
    }
}

#[test]
fn a_dry_run_changes_nothing_and_uninstall_undoes_install() {
    for machine in [Machine::new(), Machine::restricted()] {
        let before = machine.all();
        assert_has(&machine.command("install --dry-run").exits(0).out, "would write");
        assert_eq!(machine.all(), before);
        assert_has(&machine.command("install").exits(0).out, "Quick Race");
        assert_eq!(machine.all().iter().filter(|path| path.ends_with("unstuck.so")).count(), 2);
        let installed = machine.all();
        machine.command("install").exits(0);
        machine.command("uninstall --dry-run").exits(0);
        assert_eq!(machine.all(), installed);
        machine.command("uninstall").exits(0);
        assert_eq!(machine.all(), before);
    }
}

#[test]
fn the_users_own_files_outlive_an_upgrade_and_an_uninstall() {
    let machine = Machine::new();
    machine.command("install --game torcs").exits(0);
    let library = machine.path("usr/lib/torcs/drivers/unstuck/unstuck.so");
    let folder = machine.path("usr/share/games/torcs/drivers/unstuck");
    let own = [folder.join("default.xml"), folder.join("p406/default.xml")];
    own.iter().for_each(|file| put(file, "mine"));
    put(&library, "an older release");
    assert_has(
        &machine.command("install --game torcs").exits(0).out,
        "default.xml, which was edited",
    );
    assert!(fs::read(&library).unwrap().starts_with(b"\x7fELF"));
    machine.command("uninstall --game torcs").exits(0);
    assert!(own.iter().all(|file| read(file) == "mine"));
    assert!(!library.exists() && !folder.join("unstuck.xml").exists());
}

#[test]
fn a_failed_installation_leaves_nothing_behind() {
    let machine = Machine::new();
    put(&machine.path("usr/share/games/torcs/drivers/unstuck/7"), "a file where a folder must go");
    let before = machine.all();
    assert_has(&machine.command("install --game torcs").exits(1).err, "nothing was changed");
    assert_eq!(machine.all(), before);
}

#[test]
fn without_root_the_launcher_names_a_library_folder_with_all_robots() {
    let machine = Machine::restricted();
    machine.command("install --game torcs").exits(0);
    let lib = machine.home(".local/share/unstuck/torcs");
    let said = Command::new(machine.home(".local/bin/torcs-unstuck")).arg("a b").exits(0);
    assert_eq!(said.out, format!("[-L][{}/][a b]", lib.display()));
    for file in ["drivers/unstuck/unstuck.so", "drivers/stock/stock.so", "modules/simu/simuv2.so"] {
        assert!(lib.join(file).exists(), "{file}");
    }
    assert!(machine.home(".torcs/drivers/unstuck/unstuck.xml").exists());
}

#[test]
fn drivers_are_found_by_name_after_speed_dreams_has_renumbered_them() {
    let machine = Machine::restricted();
    machine.command("install --game speed-dreams").exits(0);
    let folder = machine.home(".speed-dreams-2/drivers/unstuck");
    fs::rename(folder.join("0"), folder.join("10")).unwrap();
    let made_up = read(&folder.join("10/driver.xml")).replace("unstuck 1", "A. Nother");
    put(&folder.join("0/driver.xml"), &made_up);
    let before = machine.all();
    machine.command("install --game speed-dreams").exits(0);
    assert_eq!(machine.all(), before);
    machine.command("uninstall --game speed-dreams").exits(0);
    assert_eq!(read(&folder.join("0/driver.xml")), made_up);
    assert_eq!(folder.read_dir().unwrap().count(), 1);
}

#[test]
fn the_doctor_says_why_a_driver_is_not_listed_or_a_file_not_read() {
    let machine = Machine::new();
    assert_has(&machine.command("doctor --game torcs").exits(1).out, "run `unstuck install`");
    machine.command("install").exits(0);
    let folder = machine.home(".torcs/drivers/unstuck");
    put(&folder.join("p406/default.xml"), &one_number("Driver", "pase", "%", "90"));
    put(&folder.join("p407/default.xml"), &one_number("Driver", "pace", "%", "90"));
    put(&machine.home(".speed-dreams-2/drivers/unstuck/default.xml"), "<params/>");
    let report = machine.command("doctor").exits(1).out;
    assert_has(&report, "\"unstuck 1\" is hidden: the game has no car \"car1-trb1\"");
    assert_has(&report, "p406/default.xml, for p406");
    assert_has(&report, "p406/default.xml:3: section \"Driver\" has no key \"pase\"");
    assert_has(&report, "is never read: TORCS has no car \"p407\"; did you mean \"p406\"?");
    assert_has(&report, "lists only the N/driver.xml files");
}
