//! Speed Dreams as a Flatpak and as an AppImage. Stand-ins play both.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::common::{Run, assert_has, put, repository};
use crate::machine::{Machine, read};

const FILES: &str = "flatpak/app/org.speed_dreams.SpeedDreams/current/active/files";
const USER: &str = ".var/app/org.speed_dreams.SpeedDreams/.speed-dreams-2";

fn add_flatpak(machine: &Machine, prefix: &Path) {
    fs::create_dir_all(machine.path(FILES).parent().unwrap()).unwrap();
    symlink(prefix, machine.path(FILES)).unwrap();
    fs::create_dir_all(machine.home(USER)).unwrap();
}

/// Copied by another process, since a file that this one has open for writing cannot be run.
fn copy_program(from: &Path, to: &Path) {
    Command::new("install").arg("-D").arg(from).arg(to).exits(0);
}

#[test]
fn the_flatpak_gets_a_library_folder_that_its_sandbox_can_see() {
    let machine = Machine::new();
    add_flatpak(&machine, &machine.path("usr"));
    assert_has(&machine.unprefixed("list --json").exits(0).out, "\"package\": \"flatpak\"");
    let before = machine.all();
    let run = |command| machine.unprefixed(command).arg(machine.path(FILES)).exits(0);
    run("install --game speed-dreams --prefix");
    let lib = machine.home(USER).join("unstuck-lib");
    assert_eq!(
        lib.join("modules").read_link().unwrap(),
        Path::new("/app/lib/speed-dreams-2/modules")
    );
    assert!(lib.join("drivers/unstuck/unstuck.so").exists());
    assert!(machine.home(USER).join("drivers/unstuck/0/driver.xml").exists());
    let launcher = read(&machine.home(".local/bin/speed-dreams-2-flatpak-unstuck"));
    assert_has(
        &launcher,
        "'flatpak' 'run' '--command=/app/games/speed-dreams-2' 'org.speed_dreams",
    );
    assert_has(&launcher, "home/.speed-dreams-2/unstuck-lib'/");
    run("uninstall --game speed-dreams --prefix");
    assert_eq!(machine.all(), before);
}

#[test]
fn an_app_image_is_unpacked_once_and_started_with_a_library_folder() {
    let machine = Machine::new();
    // As in the real one, the mark lies in the padding of the ELF header.
    let unpack = "mkdir squashfs-root && cd squashfs-root && cp -r $FROM usr && ln -s usr/games/speed-dreams-2 AppRun";
    let source = format!(
        "#include <stdlib.h>\n#include <string.h>\nint main(int count, char **words) {{\n\
         return strcmp(words[1], \"--appimage-extract\") || system(\"FROM={}; {unpack}\"); }}\n",
        machine.path("usr").display()
    );
    put(&machine.path("image.c"), &source);
    Command::new("cc").args(["image.c", "-o", "image"]).current_dir(machine.path("")).exits(0);
    let mut bytes = fs::read(machine.path("image")).unwrap();
    bytes[8..11].copy_from_slice(b"AI\x02");
    fs::write(machine.path("marked"), bytes).unwrap();
    copy_program(&machine.path("marked"), &machine.path("Speed Dreams.AppImage"));
    fs::create_dir_all(machine.home(".local/share")).unwrap();

    let before = machine.all();
    machine.unprefixed("install --prefix").arg("Speed Dreams.AppImage").exits(0);
    let said = Command::new(machine.home(".local/bin/speed-dreams-2-appimage-unstuck")).exits(0);
    let lib = machine.home(".local/share/unstuck/speed-dreams-2-appimage");
    assert_eq!(said.out, format!("[--libdir][{}]", lib.display()));
    assert!(lib.join("drivers/stock/stock.so").exists());
    assert_has(&machine.unprefixed("list --json").exits(0).out, "\"package\": \"appimage\"");
    machine.unprefixed("uninstall --prefix").arg("Speed Dreams.AppImage").exits(0);
    assert_eq!(machine.all(), before);
    let said = machine.unprefixed("install --prefix image").exits(1);
    assert_has(&said.err, "image: it is neither a folder nor an AppImage");
}

mod speed_dreams {
    use super::*;

    #[test]
    #[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams and bubblewrap")]
    fn it_races_in_a_sandbox_shaped_like_the_flatpak() {
        let machine = Machine::new();
        add_flatpak(&machine, std::env::var_os("UNSTUCK_SPEED_DREAMS").unwrap().as_ref());
        copy_program(&repository("tests/games/flatpak.sh"), &machine.path("path/flatpak"));
        let run = |arguments: &str| {
            let mut command = machine.unprefixed(arguments);
            command.args(["--game", "speed-dreams", "--prefix"]).arg(machine.path(FILES));
            command
                .env("PATH", format!("{}:/usr/bin:/bin", machine.path("path").display()))
                .exits(0)
        };
        run("install");
        assert_has(&run("doctor").out, "layout   ");
        assert_has(&run("race --laps 1 --json --telemetry run.csv").out, "\"finished\": true");
        assert!(read(&machine.path("run.csv")).lines().count() > 1000);
    }
}
