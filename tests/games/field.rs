//! How `install` sets the field, and what it and `doctor` say of that.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use flate2::read::GzDecoder;

use crate::common::{Run, assert_has, one_number, put, repository};
use crate::machine::{Machine, put_car, read};

const HUMAN: &str = r#"<attstr name="match" val="human"/>"#;

fn torcs_file(machine: &Machine, name: &str) -> PathBuf {
    machine.path("usr/share/games/torcs/drivers/unstuck").join(name)
}

fn matching(rival: &str) -> String {
    format!(
        "<params><section name='Driver'><attstr name='match' val='{rival}'/></section></params>"
    )
}

fn install(machine: &Machine, options: &str) -> String {
    machine.command(format!("install --game torcs {options}").trim_end()).exits(0).out
}

#[test]
fn install_and_doctor_say_in_a_few_lines_how_the_field_is_set() {
    let machine = Machine::new();
    let said = install(&machine, "--match human --telemetry");
    for said in [said, machine.command("doctor --game torcs").exits(1).out] {
        assert_has(&said, r#""unstuck 1" to "unstuck 10" in car1-trb1, 0 to 25 % slower"#);
        assert_has(&said, "match      human");
        assert_has(&said, "telemetry  on");
        assert!(said.lines().filter(|line| !line.contains("PROBLEM")).count() < 15, "{said}");
    }
    put(
        &machine.home(".torcs/drivers/unstuck/9/default.xml"),
        &one_number("Driver", "slower", "%", "40"),
    );
    assert_has(&install(&machine, ""), "0 to 40 % slower");
}

#[test]
fn the_switches_outlive_an_upgrade_and_work_beside_an_edited_default_xml() {
    let machine = Machine::new();
    let (own, set) = (torcs_file(&machine, "default.xml"), torcs_file(&machine, "installed.xml"));
    machine.command("install --game torcs").args(["--match", "Tom & Jerry"]).exits(0);
    let edited = one_number("Driver", "telemetry", "", "1");
    put(&own, &edited);
    assert_has(&install(&machine, ""), "match      Tom & Jerry");
    assert_has(&read(&set), r#"<attstr name="match" val="Tom &amp; Jerry"/>"#);

    let said = install(&machine, "--match nobody --telemetry off");
    assert_has(&said, "match      nobody");
    assert_has(&said, "default.xml, which says on");
    assert!(read(&set).contains(r#"name="telemetry" val="0""#) && !read(&set).contains("match"));
    assert_eq!(read(&own), edited);

    put(&set, "mine");
    install(&machine, "--match human");
    assert_has(&read(&set), HUMAN);
    assert_eq!(read(&torcs_file(&machine, "installed.xml.old-1")), "mine");
}

#[test]
fn no_file_overrules_a_switch_in_silence() {
    let machine = Machine::new();
    put(&machine.home(".torcs/drivers/unstuck/default.xml"), &matching("bt"));
    put(&machine.home(".torcs/drivers/unstuck/p406/forza.xml"), &matching("nobody"));
    assert_has(&install(&machine, ""), "match      bt, as ");
    let said = install(&machine, "--match human");
    assert_has(&said, "unstuck/default.xml, which says bt");
    assert_has(&said, "But it is nobody wherever ");
    assert_has(&said, "p406/forza.xml applies");
}

/// What `install --match human --car all` of that release wrote, but for the library.
fn installed_by_5906964() -> Machine {
    let machine = Machine::new();
    put_car(&machine.path("usr/share/games/speed-dreams-2"), "sc-lynx-220", &[]);
    let files = repository("tests/released/0.1.0-5906964/installation.json.gz");
    let files: BTreeMap<String, String> =
        serde_json::from_reader(GzDecoder::new(File::open(files).unwrap())).unwrap();
    let root = machine.path("").display().to_string();
    let moved = |text: &str| text.replace("/tmp/machine/", &root);
    files.iter().for_each(|(path, text)| put(moved(path).as_ref(), &moved(text)));
    machine
}

#[test]
fn the_rival_and_cars_that_release_5906964_stored_stay_in_force() {
    let machine = installed_by_5906964();
    assert_has(&read(&torcs_file(&machine, "default.xml")), &format!("\n    {HUMAN}"));
    let said = machine.command("install").exits(0).out;
    assert!(said.matches("match      human, as `unstuck").count() == 2 && !said.contains("edited"));
    assert_has(&said, r#""unstuck 11" and "unstuck 12" in sc-lynx-220"#);
    assert_has(&read(&torcs_file(&machine, "installed.xml")), HUMAN);
    assert_has(&install(&machine, "--match nobody"), "match      nobody");
    machine.command("uninstall").exits(0);
    assert!(machine.all().iter().all(|path| !path.ends_with("unstuck")));
}

#[test]
fn a_default_xml_of_release_5906964_that_was_edited_keeps_its_say_until_an_option_overrules_it() {
    let machine = installed_by_5906964();
    let own = torcs_file(&machine, "default.xml");
    let edited = read(&own).replace(HUMAN, &HUMAN.replace("human", "bt"));
    put(&own, &edited);
    assert_has(&install(&machine, ""), "match      bt, as ");
    assert_has(&install(&machine, "--match nobody"), "match      nobody, as `unstuck");
    assert_eq!(read(&own), edited);
}

#[test]
fn one_car_gets_a_whole_field_whose_names_show_pace_and_car() {
    let machine = Machine::new();
    let data = machine.path("usr/share/games/speed-dreams-2");
    put_car(&data, "sc-lynx-220", &[]);
    let before = machine.all();
    machine.command("install --car sc-lynx-220").exits(0);
    install(&machine, "--car p406");
    machine.command("install").exits(0);

    let list = read(&torcs_file(&machine, "unstuck.xml"));
    assert_eq!(list.matches(r#""car name" val="p406""#).count(), 10);
    assert_has(&list, r#""name" val="unstuck 10 +25% p406""#);
    let list = read(&data.join("drivers/unstuck/unstuck.xml"));
    assert_eq!(list.matches(r#""car name" val="sc-lynx-220""#).count(), 10);
    // Saved races know the first ten by these names.
    assert_has(&list, r#""name" val="unstuck 1""#);
    assert_has(&list, r#""name" val="unstuck 12 +3% sc-lynx-220""#);
    assert_has(&read(&data.join("drivers/unstuck/11/default.xml")), r#"val="2.8""#);
    machine.command("uninstall").exits(0);
    assert_eq!(machine.all(), before);
}

#[test]
fn a_close_field_has_characters_and_outlives_an_upgrade() {
    let machine = Machine::new();
    let has_character = |slot: u32| {
        read(&torcs_file(&machine, &format!("{slot}/default.xml"))).contains("Character")
    };
    install(&machine, "");
    assert_eq!([0, 1, 9].map(has_character), [false, true, true]);
    install(&machine, "--field 8..11 --car p406");
    assert_has(&install(&machine, ""), r#""unstuck 10 +11% p406" in p406, 8 to 11 % slower"#);
    assert!(has_character(0));
    assert_has(&install(&machine, "--field 0..25"), "0 to 25 % slower");
    assert!(!has_character(0));
}
