//! What the games and their players do to an installation.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::common::{Run, assert_has, put};
use crate::machine::{Machine, put_car, read};

/// Speed Dreams 2.4 with the robot in the user's folder, and that folder.
fn installed() -> (Machine, PathBuf) {
    let machine = Machine::restricted();
    put(&machine.path("usr/lib/speed-dreams-2/lib/libtgf.so"), "_Z18GfParmReadFileBothPKci");
    machine.command("install --game speed-dreams").exits(0);
    let folder = machine.home(".speed-dreams-2/drivers/unstuck");
    (machine, folder)
}

fn rename_driver(folder: PathBuf, old: &str, new: &str) {
    let file = folder.join("driver.xml");
    let name = |name| format!("name=\"name\" val=\"{name}\"");
    assert_has(&read(&file), &name(old));
    put(&file, &read(&file).replace(&name(old), &name(new)));
}

/// The drivers that the game will show, which panics on a folder that would stop it.
fn names(robot: PathBuf) -> Vec<String> {
    let folders = robot.read_dir().unwrap().map(|it| it.unwrap());
    let numbered = folders.filter(|it| it.file_name().to_str().unwrap().parse::<u32>().is_ok());
    let name = |xml: String| {
        xml.split("name=\"name\" val=\"").nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    let mut names: Vec<_> = numbered.map(|it| name(read(&it.path().join("driver.xml")))).collect();
    names.sort();
    names
}

#[test]
fn drivers_that_the_game_lost_over_a_typing_mistake_are_brought_back() {
    let (machine, robot) = installed();
    let all = names(robot.clone());
    rename_driver(robot.join("3"), "unstuck 4", "Tom & Jerry");
    put(&robot.join("12/default.xml"), "mine");
    for slot in 4..10 {
        fs::rename(robot.join(slot.to_string()), robot.join(format!("f{slot}").repeat(32)))
            .unwrap();
    }
    put(&robot.join("f9".repeat(32)).join("default.xml"), "tuned");
    Command::new("chmod").args(["-R", "a+rwX"]).arg(&robot).exits(0);

    let report = machine.command("doctor --game speed-dreams").exits(1).out;
    assert_has(&report, "3/driver.xml:");
    assert_has(
        &report,
        "12 makes the game lose other drivers when it starts: it has no driver.xml",
    );
    assert_eq!(report.matches("the game has lost the driver").count(), 6, "{report}");

    machine.command("install --game speed-dreams").exits(0);
    assert_eq!(names(robot.clone()), all);
    assert_has(&read(&robot.join("3.old-1/driver.xml")), "Tom & Jerry");
    assert_eq!(read(&robot.join("12.old-1/default.xml")), "mine");

    machine.command("uninstall --game speed-dreams").exits(0);
    assert!(names(robot.clone()).is_empty());
    let kept = machine.all().into_iter().filter(|it| it.starts_with(&robot) && it.is_file());
    assert_eq!(kept.filter(|file| read(file) == "tuned").count(), 1);
}

#[test]
fn an_empty_value_counts_as_missing_as_it_does_for_the_game() {
    let (machine, robot) = installed();
    let (all, file) = (names(robot.clone()), robot.join("3/driver.xml"));
    put(&file, &read(&file).replace("unstuck team 2", ""));
    let report = machine.command("doctor --game speed-dreams").exits(1).out;
    assert_has(
        &report,
        "lose other drivers when it starts: its driver.xml has no text for \"team\"",
    );
    machine.command("install --game speed-dreams").exits(0);
    assert_eq!(names(robot.clone()), all);
    assert_has(&read(&robot.join("3.old-1/driver.xml")), "name=\"team\" val=\"\"");
}

#[test]
fn uninstall_names_the_saved_races_that_list_the_stock_drivers_which_it_removes() {
    let machine = Machine::new();
    let data = machine.path("usr/share/games/speed-dreams-2");
    put_car(&data, "sc-cavallo-360", &[]);
    fs::remove_file(data.join("drivers/stock/stock.xml")).unwrap();
    machine.command("install --game speed-dreams").exits(0);
    for (race, name) in [("quickrace", "stock Supercars 2"), ("practice", "The game's own")] {
        let driver = format!(
            r#"<attstr name="module" val="stock"/><attstr name="driver name" val="{name}"/>"#
        );
        let xml = format!(
            "<params><section name='Drivers'><section name='1'>{driver}</section></section></params>"
        );
        put(&machine.home(&format!(".speed-dreams-2/config/raceman/{race}.xml")), &xml);
    }
    let said = machine.command("uninstall --game speed-dreams").exits(0).out;
    assert_has(&said, "quickrace.xml still lists drivers that `install` had added");
    assert!(!said.contains("practice.xml"));
}

#[test]
fn a_renamed_driver_is_not_installed_a_second_time() {
    let (machine, robot) = installed();
    rename_driver(robot.join("0"), "unstuck 1", "Tom");
    // As an earlier release wrote it.
    let earlier = read(&robot.join("1/driver.xml"));
    let earlier: Vec<_> = earlier.lines().filter(|line| !line.contains("installed as")).collect();
    put(&robot.join("1/driver.xml"), &earlier.join("\n"));
    rename_driver(robot.join("1"), "unstuck 2", "Jerry");
    let before = names(robot.clone());
    machine.command("install --game speed-dreams").exits(0);
    assert_eq!(names(robot), before);
}

#[test]
fn uninstall_names_the_saved_races_that_torcs_would_cut_short() {
    let machine = Machine::new();
    machine.command("install --game torcs").exits(0);
    for (race, robot) in [("quickrace", "unstuck"), ("practice", "stock")] {
        let driver = format!("<section name='1'><attstr name='module' val='{robot}'/></section>");
        let xml = format!("<params><section name='Drivers'>{driver}</section></params>");
        put(&machine.home(&format!(".torcs/config/raceman/{race}.xml")), &xml);
    }
    let said = machine.command("uninstall --game torcs").exits(0).out;
    assert_has(&said, "quickrace.xml still lists our drivers");
    assert!(!said.contains("practice.xml"));
}

#[test]
fn a_downloaded_track_takes_the_place_of_the_games_own() {
    let machine = Machine::new();
    for root in [machine.path("usr/share/games/speed-dreams-2"), machine.home(".speed-dreams-2")] {
        put(&root.join("tracks/circuit/jarama/jarama.xml"), "");
    }
    assert_has(
        &machine.command("list --game speed-dreams").exits(0).out,
        "downloaded tracks  jarama",
    );
}
