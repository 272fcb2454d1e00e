use crate::common::{Run, assert_has, one_number, put};
use crate::{json, read, unstuck_in, workshop};

#[test]
fn sound_files_pass() {
    let folder = workshop();
    put(&folder.path().join("wing.xml"), &one_number("Rear Wing", "angle", "deg", "10"));
    let said =
        unstuck_in(&folder, "check dirt.xml hairpins.xml hilly.xml narrow.xml wing.xml").exits(0);
    assert_eq!(said.out.matches(": fine\n").count(), 5);
    assert_has(&said.out, "of 15.0 by 4.0 m. A trial stop was served, and lost ");
}

#[test]
fn mistakes_in_tuning_are_named_with_their_line() {
    let folder = workshop();
    for (xml, cause) in [
        (one_number("Driver", "pase", "%", "85"), "did you mean \"pace\"?"),
        (one_number("Driver", "pace", "%", "120"), "outside 50 to 100 %"),
        (one_number("Driver", "pace", "m", "1"), "is given in \"m\""),
        (one_number("Rear Wing", "angle", "deg", "900"), "is 900 deg, outside"),
        (
            one_number("Driver", "pace", "%", "85").replace("<attnum", "attnum"),
            "outside any element",
        ),
    ] {
        put(&folder.path().join("mine.xml"), &xml);
        let said = unstuck_in(&folder, "check mine.xml").exits(1);
        assert_has(&said.out, "mine.xml:3: error: ");
        assert_has(&said.out, cause);
    }
}

#[test]
fn a_hairpin_can_be_too_tight_for_the_car() {
    let folder = workshop();
    let file = folder.path().join("hairpins.xml");
    let narrowed =
        read(&file).replacen(r#""width" unit="m" val="9""#, r#""width" unit="m" val="4""#, 1);
    let xml = narrowed.replacen(r#""radius" unit="m" val="8""#, r#""radius" unit="m" val="3""#, 1);
    put(&file, &xml);
    let findings = json(&unstuck_in(&folder, "check hairpins.xml --json").exits(1).out);
    assert_has(findings[0]["message"].as_str().unwrap(), "\"third\" is too tight for car1-trb1");
    assert_eq!(
        findings[0]["line"],
        xml.lines().position(|line| line.contains("third")).unwrap() + 1
    );
    assert_has(findings[1]["message"].as_str().unwrap(), "the loop does not close");
}

#[test]
fn a_car_is_known_by_its_category_and_told_of_each_figure_that_this_moves() {
    let folder = workshop();
    let car = |body: &str| format!("<params><section name='Car'>\n{body}\n</section></params>");
    let limits = "<attnum name='mass' unit='kg' val='1400' min='800' max='2000'/>";
    let own = "<attstr name='category' val='Heavy'/>\n<attnum name='mass' unit='kg' val='400'/>";
    put(&folder.path().join("Heavy.xml"), &car(limits));
    put(&folder.path().join("light.xml"), &car(own));
    let said = unstuck_in(&folder, "check light.xml --strict").exits(1).out;
    assert_has(&said, "light.xml:3: warning: \"mass\" is below its category's range");
    assert_has(&said, "lifts it to 800 kg");
}

#[test]
fn pit_boxes_that_serve_no_stop_are_told_of_and_no_stop_is_promised() {
    let folder = workshop();
    let plan = |more| json(&unstuck_in(&folder, &format!("plan --json {more}")).exits(0).out);
    let sound = plan("--track hilly.xml --km 300");
    assert!(sound["stops"].as_u64() > Some(0) && sound["pits"]["served"] == true, "{sound}");
    // Standing for the crew takes 2 s, and braking and starting again take at least as long.
    assert!((4.0..60.0).contains(&sound["pits"]["lost_s"].as_f64().unwrap()), "{sound}");

    let length = |metres| format!(r#"name="length" unit="m" val="{metres}""#);
    let short = read(&folder.path().join("hilly.xml")).replace(&length(15), &length(3));
    put(&folder.path().join("short.xml"), &short);
    let said = unstuck_in(&folder, "check short.xml --strict").exits(1).out;
    assert_has(&said, "of 3.0 by 4.0 m. No stop can be served, since the car is 4.5 m long");
    put(&folder.path().join("dry.xml"), &one_number("Car", "initial fuel", "l", "1"));
    let race = "--track short.xml --laps 30 --params dry.xml";
    let broken = plan(race);
    assert!(broken["stops"] == 0 && broken["pits"]["served"] == false, "{broken}");
    let result = unstuck_in(&folder, &format!("sim {race}")).exits(0).out;
    assert_has(&result, "did not finish (out of fuel)");
}

#[test]
fn surfaces_come_from_the_data_folder_that_is_named() {
    let folder = workshop();
    let file = folder.path().join("narrow.xml");
    let entity = "<!DOCTYPE params [<!ENTITY all SYSTEM '../../../data/tracks/moon.xml'>]>";
    let xml = read(&file)
        .replace("<params", &format!("{entity}<params"))
        .replace(r#"<section name="Surfaces">"#, r#"<section name="Surfaces">&all;"#)
        .replace(r#"val="tarmac""#, r#"val="moon dust""#);
    put(&file, &xml);
    put(&folder.path().join("game/data/tracks/moon.xml"), "<section name='moon dust'/>");
    put(&folder.path().join("game/data/tracks/surfaces.xml"), "");
    let said = unstuck_in(&folder, "check narrow.xml").exits(0);
    assert_has(&said.out, "warning: the surface \"moon dust\" is unknown");
    assert_has(&unstuck_in(&folder, "check narrow.xml --strict").exits(1).err, "found 2 warnings");
    unstuck_in(&folder, "check narrow.xml --strict --data game").exits(0);
    assert_has(
        &unstuck_in(&folder, "check narrow.xml --data .").exits(1).err,
        "no game's data folder",
    );
}

#[test]
#[ignore = "needs TORCS"]
fn every_track_and_car_of_torcs_passes_by_its_name() {
    let folder = workshop();
    let listing = json(&unstuck_in(&folder, "list --game torcs --json").exits(0).out);
    let items = ["tracks", "cars"].map(|kind| listing["games"][0][kind].as_array().unwrap());
    let names: Vec<_> =
        items.into_iter().flatten().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(names.len(), 38 + 17);
    unstuck_in(&folder, "check").args(&names).exits(0);
    unstuck_in(&folder, "check --strict").args(&names).exits(1);
}
