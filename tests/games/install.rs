//! `package`, `install`, `uninstall` and `doctor`, on empty shells of the games.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use flate2::read::GzDecoder;
use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put, repository, unstuck};
use crate::machine::{Machine, crc32, put_car, read};

#[test]
fn a_package_holds_the_library_and_ten_unlike_drivers() {
    let folder = TempDir::new().unwrap();
    unstuck("package --game torcs").arg(folder.path()).exits(0);
    let robot = folder.path().join("unstuck");
    assert!(fs::read(robot.join("unstuck.so")).unwrap().starts_with(b"\x7fELF"));
    assert_has(&read(&robot.join("default.xml")), "name=\"pace\"");
    let list = read(&robot.join("unstuck.xml"));
    let slots: String = (0..10).map(|it| read(&robot.join(format!("{it}/default.xml")))).collect();
    for (file, key) in [(list, "\"name\""), (slots, "\"slower\"")] {
        assert_eq!(
            file.lines().filter(|line| line.contains(key)).collect::<BTreeSet<_>>().len(),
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
fn one_game_that_fails_does_not_stop_the_other() {
    let machine = Machine::new();
    put(&machine.path("usr/share/games/torcs/drivers/unstuck/7"), "a file where a folder must go");
    assert_has(&machine.command("install").exits(1).err, "error: TORCS, ");
    assert!(machine.path("usr/lib/speed-dreams-2/drivers/unstuck/unstuck.so").exists());
}

#[test]
fn without_root_the_launcher_names_a_library_folder_with_all_robots() {
    let machine = Machine::restricted();
    machine.command("install --game torcs").exits(0);
    let lib = machine.home(".local/share/unstuck/torcs");
    let said = Command::new(machine.home(".local/bin/torcs-unstuck")).arg("-s").exits(0);
    assert_eq!(said.out, format!("[-L][{}][-s]", lib.display()));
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

    let report = machine.command("doctor").exits(1).out;
    assert_has(&report, "\"unstuck 1\" is hidden: the game has no car \"car1-trb1\"");
    assert_has(&report, "p406/default.xml, for p406");
    assert_has(&report, "p406/default.xml:3: section \"Driver\" has no key \"pase\"");
    assert_has(&report, "is never read: TORCS has no car \"p407\"; did you mean \"p406\"?");
}

#[test]
fn without_root_the_desktop_gets_an_entry_for_the_launcher() {
    let machine = Machine::restricted();
    machine.command("install --game torcs").exits(0);
    let entry = read(&machine.home(".local/share/applications/torcs-unstuck.desktop"));
    assert_has(
        &entry,
        &format!("\nExec=\"{}\"\n", machine.home(".local/bin/torcs-unstuck").display()),
    );
}

#[test]
fn installations_at_the_same_time_take_turns() {
    for machine in [Machine::new(), Machine::restricted()] {
        let before = machine.all();
        let start = |_| machine.command("install").stdout(Stdio::null()).spawn().unwrap();
        for mut install in [(); 6].map(start) {
            assert!(install.wait().unwrap().success());
        }
        machine.command("uninstall").exits(0);
        assert_eq!(machine.all(), before);
    }
}

#[test]
fn a_closed_pipe_does_not_stop_an_installation_halfway() {
    let machine = Machine::new();
    let closed = Stdio::from(std::io::pipe().unwrap().1);
    assert_eq!(machine.command("install").stdout(closed).exits(0).err, "");
    assert_eq!(machine.all().iter().filter(|path| path.ends_with("unstuck.so")).count(), 2);
}

#[test]
fn a_downloaded_car_gets_drivers_with_its_liveries_and_the_game_keeps_its_own() {
    let machine = Machine::new();
    let (data, user) =
        (machine.path("usr/share/games/speed-dreams-2"), machine.home(".speed-dreams-2"));
    put_car(&data, "sc-cavallo-360", &["bee", "int"]);
    put_car(&user, "sc-lynx-220", &["green"]);
    for file in ["drivers/stock/stock.xml", "cars/p406/p406.xml"] {
        fs::remove_file(data.join(file)).unwrap();
    }
    let before = machine.all();
    let said = machine.command("install --car lynx").exits(1);
    assert_has(&said.err, "did you mean \"sc-lynx-220\"?");
    let said = machine.command("install --car all").exits(0);
    assert_has(&said.out, "\"unstuck 11\" and \"unstuck 12\" in sc-lynx-220, 0 to 10 % slower");
    let installed = machine.all();
    machine.command("install").exits(0);
    assert_eq!(machine.all(), installed);

    let ours = data.join("drivers/unstuck");
    let livery = |file: &str| fs::read_to_string(ours.join(file)).ok();
    let liveries = [
        "0/sc-cavallo-360.png",
        "1/sc-cavallo-360.png",
        "2/sc-cavallo-360.png",
        "11/sc-lynx-220.png",
    ];
    assert_eq!(liveries.map(livery), [None, Some("bee".into()), None, Some("green".into())]);
    assert_has(&read(&ours.join("11/driver.xml")), "name=\"race number\" val=\"12\"");
    assert_eq!(user.join("drivers/stock").read_dir().unwrap().count(), 5);
    let listing = machine.command("list --game speed-dreams").exits(0).out;
    assert_has(&listing, "downloaded cars    sc-lynx-220\n");

    // As the game does when it starts.
    let made_up = read(&user.join("drivers/stock/0/driver.xml"));
    put(&user.join("drivers/unstuck/0/driver.xml"), &made_up);
    put(&user.join("drivers/unstuck/0/skill.xml"), "");
    put(&user.join("drivers/unstuck/unstuck.xml"), "<!DOCTYPE params SYSTEM \"params.dtd\">");
    machine.command("uninstall").exits(0);
    assert_eq!(machine.all(), before);
}

#[test]
fn repainting_a_driver_leaves_the_games_own_car_alone_even_after_an_upgrade() {
    let machine = Machine::new();
    let data = machine.path("usr/share/games/speed-dreams-2");
    put_car(&data, "sc-cavallo-360", &["bee"]);
    let games = data.join("cars/models/sc-cavallo-360/sc-cavallo-360-bee.png");
    let ours = data.join("drivers/unstuck/1/sc-cavallo-360.png");
    machine.command("install --game speed-dreams").exits(0);

    // Earlier releases made a link, and noted the checksum of its target's path.
    fs::remove_file(&ours).unwrap();
    symlink(&games, &ours).unwrap();
    let record = machine.path("usr/lib/speed-dreams-2/drivers/unstuck/installed.json");
    let noted = |text: &str| format!("\"crc32\": {}", crc32(text));
    put(&record, &read(&record).replacen(&noted("bee"), &noted(games.to_str().unwrap()), 1));
    machine.command("install --game speed-dreams").exits(0);

    put(&ours, "repainted");
    machine.command("uninstall --game speed-dreams").exits(0);
    assert_eq!([read(&games), read(&ours)], ["bee", "repainted"]);
}

#[test]
fn an_installation_by_release_0_1_0_is_upgraded_and_removed() {
    let machine = Machine::restricted();
    let before = machine.all();
    let files = File::open(repository("tests/released/0.1.0/installation.json.gz")).unwrap();
    let files: BTreeMap<String, String> = serde_json::from_reader(GzDecoder::new(files)).unwrap();
    let home = machine.home("").display().to_string();
    let moved = |text: &str| text.replace("/tmp/machine/home/", &home);
    files.iter().for_each(|(path, text)| put(moved(path).as_ref(), &moved(text)));
    let tuning = machine.home(".speed-dreams-2/drivers/unstuck/default.xml");
    fs::copy(repository("tests/released/0.1.0/default.xml"), &tuning).unwrap();
    let modules = machine.home(".local/share/unstuck/speed-dreams-2/modules");
    symlink(machine.path("usr/lib/speed-dreams-2/modules"), modules).unwrap();
    Command::new("chmod").args(["-R", "a+rwX", &home]).exits(0);

    let said = machine.command("install --game speed-dreams").exits(0);
    assert!(!said.out.contains("edited"), "{}", said.out);
    assert_has(&read(&tuning), "<!-- <attnum name=\"pace\"");
    machine.command("uninstall --game speed-dreams").exits(0);
    assert_eq!(machine.all(), before);
}

#[test]
#[cfg_attr(not(embedded_robot), ignore = "needs a build that carries the players' library")]
fn the_packaged_library_has_none_of_the_harness() {
    let folder = TempDir::new().unwrap();
    unstuck("package --game torcs").arg(folder.path()).exits(0);
    let library = fs::read(folder.path().join("unstuck/unstuck.so")).unwrap();
    let holds = |text: &str| library.windows(text.len()).any(|it| it == text.as_bytes());
    assert!(holds("UNSTUCK_LOG") && !holds("UNSTUCK_JOB") && !holds("unstuck_physics"));
}

#[test]
fn an_upgrade_leaves_each_driver_the_car_that_it_had() {
    let machine = Machine::new();
    machine.command("install --game torcs").exits(0);
    let list = machine.path("usr/share/games/torcs/drivers/unstuck/unstuck.xml");
    let record = machine.path("usr/lib/torcs/drivers/unstuck/installed.json");
    let (new, old) = (read(&list), read(&list).replacen("car1-trb1", "p406", 1));
    put(&list, &old);
    put(&record, &read(&record).replace(&crc32(&new).to_string(), &crc32(&old).to_string()));
    assert!(!machine.command("install --game torcs").exits(0).out.contains("edited"));
    assert_eq!(read(&list), old);
}
