//! Files that would give figures without a meaning.

use std::fs;

use tempfile::TempDir;

use crate::common::{Run, assert_has, put, repository};
use crate::{json, read, unstuck_in, workshop};

/// A workshop with one of the files in `faulty/` as well.
fn workshop_with(name: &str) -> TempDir {
    let folder = workshop();
    fs::copy(repository("tests/workbench/faulty").join(name), folder.path().join(name)).unwrap();
    folder
}

#[test]
fn no_command_races_on_an_open_loop() {
    let folder = workshop_with("open-loop.xml");
    for command in ["plan --out p.html", "sim", "tune --evaluations 1", "serve --port 0"] {
        let said = unstuck_in(&folder, &format!("{command} --track open-loop.xml")).exits(1);
        assert_has(&said.err, "error: open-loop.xml:17: the loop does not close");
        assert_eq!((said.out.as_str(), said.err.lines().count()), ("", 1), "{}", said.err);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 5);
}

#[test]
fn a_search_in_which_no_lap_is_driven_fails() {
    let folder = workshop();
    let xml = read(&folder.path().join("narrow.xml"));
    let ice = xml.replace(r#""friction" val="1.2""#, r#""friction" val="0.002""#);
    put(&folder.path().join("ice.xml"), &ice);
    let tune = "tune --track ice.xml --laps 1 --evaluations 0 --prefix nowhere";
    assert_has(&unstuck_in(&folder, tune).exits(1).err, "drives no lap of ice");
}

#[test]
fn a_pinched_hairpin_is_named_once() {
    let folder = workshop_with("pinched-hairpin.xml");
    let findings = json(&unstuck_in(&folder, "check pinched-hairpin.xml --json").exits(0).out);
    let [finding] = &findings.as_array().unwrap()[..] else { panic!("{findings:#}") };
    assert_eq!((&finding["severity"], &finding["line"]), (&"warning".into(), &18.into()));
    assert_has(finding["message"].as_str().unwrap(), "\"s5\" has a radius of 0.7 m");
}

#[test]
fn an_undefined_surface_is_named_even_if_it_is_the_default() {
    let folder = workshop_with("undefined-grass.xml");
    let file = folder.path().join("undefined-grass.xml");
    let check = || unstuck_in(&folder, "check undefined-grass.xml").exits(0).out;
    assert_has(&check(), "undefined-grass.xml:12: warning: the surface \"grass\" is unknown");
    put(&file, &read(&file).replace(r#"<attstr name="surface" val="grass"/>"#, ""));
    assert_has(&check(), "where none is named, the surface \"grass\" is unknown");
}

#[test]
fn the_way_to_include_the_games_surfaces_works_as_it_is_told() {
    let folder = workshop_with("undefined-grass.xml");
    let file = folder.path().join("undefined-grass.xml");
    let advice = unstuck_in(&folder, "check undefined-grass.xml").exits(0).out;
    let doctype =
        &advice[advice.find("<!DOCTYPE").unwrap()..advice.find(" before <params>").unwrap()];
    assert_has(&advice, "&default-surfaces; in the section \"Surfaces\"");
    assert_has(&read(&repository("docs/authoring.md")), doctype);
    let mended = read(&file)
        .replace("<params", &format!("{doctype}<params"))
        .replace("</params>", "<section name='Surfaces'>&default-surfaces;</section></params>");
    put(&file, &mended);
    let surfaces = "<section name='asphalt'/><section name='grass'/>";
    put(&folder.path().join("game/data/tracks/surfaces.xml"), surfaces);
    unstuck_in(&folder, "check undefined-grass.xml --strict --data game").exits(0);
}

#[test]
fn another_robots_setup_gives_its_garages_figures_and_names_the_rest() {
    let folder = workshop_with("robot-setup.xml");
    let sim = |file: &str| {
        unstuck_in(&folder, &format!("sim --track narrow.xml --laps 1 --params {file}"))
    };
    assert_has(&sim("robot-setup.xml").exits(1).err, "`unstuck import-setup robot-setup.xml`");
    let more = r#"<section name="Front Wing"><attnum name="angle" unit="deg" val="80"/></section>
        <section name="Car"><attnum name="initial fuel" val="2"/></section></params>"#;
    let file = folder.path().join("robot-setup.xml");
    put(&file, &read(&file).replace("</params>", more));
    let said = unstuck_in(&folder, "import-setup robot-setup.xml").exits(0).out;
    for left_out in ["Rear Differential/type", "myrobot private/bravery", "Car/initial fuel"] {
        assert_has(&said, &format!("\"{left_out}\" is left out"));
    }
    assert_has(&said, "robot-setup.xml:6: \"Front Wing/angle\" becomes 12 deg");
    let written = read(&folder.path().join("setup.xml"));
    assert_has(&written, r#"<attnum name="angle" unit="deg" val="10"/>"#);
    assert_eq!(written.matches("<attnum").count(), 2, "{written}");
    sim("setup.xml").exits(0);
    let track = unstuck_in(&folder, "import-setup narrow.xml --car p406").exits(1);
    assert_has(&track.err, "sets nothing that a garage may change");
}

#[test]
#[ignore = "needs TORCS"]
fn the_setups_of_torcss_own_robots_become_sound_tuning_files() {
    let folder = workshop();
    for robot in ["berniw/3", "bt/2", "inferno/3", "lliaw/3", "olethros/3", "tita/3"] {
        let file = format!("/usr/share/games/torcs/drivers/{robot}/default.xml");
        unstuck_in(&folder, &format!("import-setup {file} --car car1-trb1")).exits(0);
        unstuck_in(&folder, "check setup.xml --car car1-trb1 --strict").exits(0);
    }
}
