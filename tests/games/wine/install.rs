//! Finding empty shells of the games, and installing in them.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use tempfile::TempDir;

use super::{command, drive_c, inventory, program, unstuck};
use crate::common::{Run, assert_has, put, repository};

const I386: &str = "\x4c\x01";

/// `machine` is the mark of the processor that the program is for.
fn put_game(root: &Path, program: &str, lib: &str, data: &str, machine: &str) {
    put(&root.join(program), &format!("{:60}\x40\0\0\0PE\0\0{machine}", "MZ"));
    for file in ["modules/simu/simuv2.dll", "drivers/stock/stock.dll"] {
        put(&root.join(lib).join(file), "");
    }
    for file in ["cars/p406/p406.xml", "drivers/stock/stock.xml"] {
        put(&root.join(data).join(file), "");
    }
}

fn put_torcs(root: &Path) {
    put_game(root, "wtorcs.exe", "", "", I386);
}

#[test]
#[ignore = "needs Wine, MinGW and UNSTUCK_EXE"]
fn games_are_found_by_the_registry_and_in_usual_folders_and_left_as_they_were() {
    let elsewhere = TempDir::with_prefix_in("Игры & more ", drive_c("")).unwrap();
    let [lib, data] = ["lib", "share"].map(|it| format!("{it}/games/speed-dreams-2"));
    put_game(elsewhere.path(), "bin/speed-dreams-2.exe", &lib, &data, I386);
    let key = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall\game";
    let uninstaller =
        format!(r"C:\{}\Uninstall.exe", elsewhere.path().file_name().unwrap().display());
    for (name, value) in [("DisplayName", "Speed Dreams 2"), ("UninstallString", &uninstaller)] {
        command("reg").args(["add", key, "/f", "/v", name, "/d", value]).exits(0);
    }
    let unpacked = TempDir::with_prefix_in("My TORCS é ", drive_c("")).unwrap();
    put_torcs(&unpacked.path().join("torcs"));

    let both = || [&elsewhere, &unpacked].map(|game| inventory(game.path()));
    let before = both();
    assert_has(&unstuck("install").exits(0).out, "Quick Race");
    for folder in [elsewhere.path().join(lib), unpacked.path().join("torcs")] {
        assert!(fs::read(folder.join("drivers/unstuck/unstuck.dll")).unwrap().starts_with(b"MZ"));
    }
    assert_eq!(unstuck("list").exits(0).out.matches("robots             stock").count(), 2);
    unstuck("uninstall").exits(0);
    assert_eq!(both(), before);
}

#[test]
#[ignore = "needs Wine, MinGW and UNSTUCK_EXE"]
fn a_game_that_cannot_take_the_robot_is_left_alone_with_the_reason() {
    let game = TempDir::new().unwrap();
    let refusal = || {
        let before = inventory(game.path());
        let said = unstuck("install --prefix").arg(game.path()).exits(1);
        assert_eq!(inventory(game.path()), before);
        said.err
    };
    assert_has(&refusal(), "drag its folder onto install.cmd");
    put_game(game.path(), "wtorcs.exe", "", "", "other");
    assert_has(&refusal(), "needs the 32-bit edition");
    put_torcs(game.path());
    let allow =
        |mode| fs::set_permissions(game.path().join("drivers"), Permissions::from_mode(mode));
    allow(0o555).unwrap();
    assert_has(&refusal(), "Run as administrator");
    allow(0o755).unwrap();
}

/// Wine has no Explorer to drag with, and its cmd.exe no CMDCMDLINE. Both are played here.
#[test]
#[ignore = "needs Wine, MinGW and UNSTUCK_EXE"]
fn a_dragged_path_keeps_its_ampersand_and_its_comma() {
    let folder = TempDir::with_prefix_in("drag", drive_c("")).unwrap();
    let within = |name| format!(r"C:\{}\{name}", folder.path().file_name().unwrap().display());
    let game = folder.path().join("Race&Rally,2");
    put_torcs(&game);
    fs::copy(program(), folder.path().join("unstuck.exe")).unwrap();
    // A build that does not carry the robot finds it there.
    symlink(program().with_file_name("deps"), folder.path().join("deps")).unwrap();
    let script = fs::read_to_string(repository("build/windows/script.cmd")).unwrap();
    for (name, leaves_robot) in [("install.cmd", true), ("uninstall.cmd", false)] {
        put(&folder.path().join(name), &script.replace('\n', "\r\n"));
        let line = format!(r#"cmd.exe /c ""{}" {}""#, within(name), within("Race&Rally,2"));
        let mut cmd = command("cmd");
        cmd.args(["/c", &within(name), &within("Race")]).env("CMDCMDLINE", line);
        let said = cmd.output().unwrap();
        assert_eq!(game.join("drivers/unstuck/unstuck.dll").exists(), leaves_robot, "{said:?}");
    }
}

/// Wine diverts nothing, so the files are put where Windows would put them.
#[test]
#[ignore = "needs Wine, MinGW and UNSTUCK_EXE"]
fn what_windows_diverts_from_an_old_torcs_is_found() {
    // Not named after the game, so that other tests do not find it.
    let game = TempDir::with_prefix_in("old", drive_c("Program Files")).unwrap();
    put_torcs(game.path());
    let below_drive = Path::new("Program Files").join(game.path().file_name().unwrap());
    let run = |verb| unstuck(verb).arg("--prefix").arg(Path::new("C:").join(&below_drive)).exits(0);
    assert_has(&run("list --json").out, r#""user_folder": null"#);

    let users = drive_c("users").read_dir().unwrap().flatten();
    let mut local = users.map(|user| user.path().join("AppData/Local"));
    let store = local.find(|it| it.exists()).unwrap().join("VirtualStore");
    let race = "<params name='race'><section name='Drivers'><section name='1'>\
        <attstr name='module' val='unstuck'/></section></section></params>";
    put(&store.join(&below_drive).join("config/raceman/quickrace.xml"), race);
    assert_has(&run("list --json").out, r"AppData\\Local\\VirtualStore\\Program Files\\old");
    // As the game saves it when it is run as administrator.
    put(&game.path().join("config/raceman/champ.xml"), race);
    run("install");
    let said = run("uninstall").out;
    assert_has(&said, "quickrace.xml");
    assert_has(&said, "champ.xml");
    fs::remove_dir_all(store).unwrap();
}
