//! The setup that a player is given.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Run, assert_has, put, repository, unstuck};
use crate::machine::{Machine, read};

const CHOICE: &str = "--game torcs --track dirt-1 --car p406";

#[test]
fn a_players_own_setup_is_replaced_only_by_force_and_then_kept() {
    let machine = Machine::new();
    put(&machine.path("usr/share/games/torcs/tracks/dirt/dirt-1/dirt-1.xml"), "");
    let export = |more: &str| machine.command(&format!("export-setup {CHOICE}{more}"));
    let file =
        |end: &str| machine.home(&format!(".torcs/drivers/human/setups/p406_dirt-1_1_{end}.xml"));
    put(&file("race"), "mine");
    assert_has(&export("").exits(1).err, "p406_dirt-1_1_race.xml is a setup of your own");
    assert!(!file("practice").exists());
    export(" --force").exits(0);
    assert_eq!(
        (read(&file("race.old-1")), read(&file("race"))),
        ("mine".into(), read(&file("practice")))
    );
    let said = export("").exits(0);
    assert_eq!(said.err, "");
    assert_has(&said.out, "It changes these of the car's own figures:\n  ");
    assert_has(&said.out, " -> ");

    put(
        &machine.path("usr/lib/torcs/drivers/human/human.so"),
        "%sdrivers/human/tracks/%s/car-%s.xml",
    );
    assert_has(&export("").exits(0).out, "drivers/human/tracks/dirt-1/car-p406.xml");
}

#[test]
#[ignore = "needs TORCS"]
fn torcs_gives_the_players_car_the_exported_setup() {
    let home = TempDir::new().unwrap();
    let path = |within: &str| home.path().join(within);
    unstuck(&format!("export-setup {CHOICE}")).env("HOME", home.path()).exits(0);
    put(&path(".torcs/drivers/human/human.xml"), &player("p406"));
    fs::copy(repository("tests/games/setups/race.xml"), path("race.xml")).unwrap();
    let mut game = Command::new("/usr/games/torcs");
    let changed = check_setup(game.arg("-r").arg(path("race.xml")), home.path(), CHOICE);
    assert!(changed > 10);
}

mod speed_dreams {
    use super::*;

    #[test]
    #[cfg_attr(not(speed_dreams), ignore = "needs Speed Dreams")]
    fn it_gives_the_players_car_the_exported_setup() {
        let (home, prefix) =
            (TempDir::new().unwrap(), std::env::var("UNSTUCK_SPEED_DREAMS").unwrap());
        let choice =
            format!("--game speed-dreams --track jarama --car sc-cavallo-360 --prefix {prefix}");
        unstuck(&format!("export-setup {choice}")).env("HOME", home.path()).exits(0);
        let own = |within: &str| home.path().join(".speed-dreams-2").join(within);
        put(&own("drivers/human/human.xml"), &player("sc-cavallo-360"));
        let race = read(&repository("tests/games/setups/race.xml"));
        let race = race.replace("dirt-1", "jarama").replace("dirt", "circuit");
        put(&own("config/raceman/quickrace.xml"), &race);
        let mut game = Command::new("unshare");
        game.current_dir(&prefix).args(["--map-root-user", "--net"]);
        game.arg(format!("{prefix}/games/speed-dreams-2")).args(["-x", "-s", "quickrace", "-nr"]);
        // This car lets little be changed.
        assert!(check_setup(&mut game, home.path(), &choice) > 0);
    }
}

/// It lacks the type "human", which neither game lets into a race without a display.
fn player(car: &str) -> String {
    let player = format!("<attstr name='name' val='Player'/><attstr name='car name' val='{car}'/>");
    let list = format!("<section name='index'><section name='1'>{player}</section></section>");
    format!("<params name='human' version='99.99'><section name='Robots'>{list}</section></params>")
}

/// The game's own module for players reads the setup, and `merged.c` notes the car that comes of it.
/// Each figure must be the plan's. Returns how many of them are not the stock car's.
fn check_setup(game: &mut Command, home: &Path, choice: &str) -> usize {
    let path = |within: &str| home.join(within);
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-o"]).arg(path("merged.so"));
    cc.arg(repository("tests/games/setups/merged.c")).exits(0);
    game.env("HOME", home).env("LD_PRELOAD", path("merged.so"));
    game.env("MERGED", path("car.xml")).exits(0);

    let plan: Value =
        serde_json::from_str(&unstuck(&format!("plan --json {choice}")).exits(0).out).unwrap();
    let (car, mut changed) = (figures(&path("car.xml")), 0);
    for it in plan["setup"].as_array().unwrap().iter().filter(|it| it["key"] != "initial fuel") {
        let [section, key, unit] =
            ["section", "key", "unit"].map(|name| it[name].as_str().unwrap());
        let units = [
            ("deg", 0.017_453_3),
            ("mm", 1e-3),
            ("kPa", 1e3),
            ("lbs/in", 17.858),
            ("lbs/in/s", 17.858),
        ];
        let in_si = units.into_iter().find(|it| it.0 == unit).map_or(1.0, |it| it.1);
        let (ours, theirs) =
            (it["value"].as_f64().unwrap(), car[&format!("{section}/{key}")] / in_si);
        assert!((ours - theirs).abs() <= 1e-3 * (1.0 + ours.abs()), "{it} is {theirs}");
        changed += usize::from(it["value"] != it["stock"]);
    }
    changed
}

/// By their paths, from a file that the game has written in SI, with one element on each line.
fn figures(file: &Path) -> BTreeMap<String, f64> {
    let (mut sections, mut figures) = (Vec::new(), BTreeMap::new());
    for line in read(file).lines().map(str::trim) {
        let text = |key: &str| line.split(&format!(" {key}=\"")).nth(1)?.split('"').next();
        if line.starts_with("<section") {
            sections.push(text("name").unwrap().to_owned());
        } else if line.starts_with("</section") {
            sections.pop();
        } else if line.starts_with("<attnum") && text("unit").is_none() {
            let path = format!("{}/{}", sections.join("/"), text("name").unwrap());
            figures.insert(path, text("val").unwrap().parse().unwrap());
        }
    }
    figures
}
