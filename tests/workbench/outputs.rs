//! No command loses a file, or panics over where it prints.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put};
use crate::{json, read, unstuck_in, workshop};

#[test]
fn no_output_replaces_an_input_by_any_path() {
    let folder = workshop();
    let at = |name: &str| folder.path().join(name);
    let entity = "<!DOCTYPE params [<!ENTITY more SYSTEM 'more.xml'>]>";
    let track = read(&at("narrow.xml"))
        .replace("<params", &format!("{entity}<params"))
        .replace("</params>", "&more;</params>");
    let inputs = [
        ("narrow.xml", track),
        ("more.xml", "<section name='More'/>".to_owned()),
        ("slow.xml", one_number("Driver", "pace", "%", "70")),
    ];
    inputs.iter().for_each(|(name, text)| put(&at(name), text));
    symlink("narrow.xml", at("soft.svg")).unwrap();
    fs::hard_link(at("narrow.xml"), at("hard.svg")).unwrap();
    for command in ["sim --picture", "sim --telemetry", "tune --evaluations 0 --force --out"] {
        for output in ["narrow.xml", "./soft.svg", "hard.svg", "more.xml", "slow.xml"] {
            let arguments = format!("{command} {output} --track narrow.xml --params slow.xml");
            assert_has(&unstuck_in(&folder, &arguments).exits(1).err, "would overwrite the input");
        }
    }
    inputs.iter().for_each(|(name, text)| assert_eq!(&read(&at(name)), text));
}

/// Runs a command that writes `name` where `held` lies, and then again.
fn assert_moves_aside_once(folder: &TempDir, command: &str, name: &str, held: &[u8]) {
    let at = |name: &str| folder.path().join(name);
    let (stem, ending) = name.rsplit_once('.').unwrap();
    let [taken, aside] = [1, 2].map(|number| format!("{stem}.old-{number}.{ending}"));
    fs::write(at(name), held).unwrap();
    put(&at(&taken), "taken");
    let warning = unstuck_in(folder, command).exits(0).err;
    assert_has(&warning, &format!("warning: {name} held something else"));
    assert_has(&warning, aside.trim_start_matches("./"));
    assert!(fs::read(at(&aside)).unwrap() == held && fs::read(at(name)).unwrap() != held);
    assert_eq!(read(&at(&taken)), "taken");
    fs::remove_file(at(&aside)).unwrap();
    unstuck_in(folder, command).exits(0);
    assert!(!at(&aside).exists(), "{command} moves its own {name} aside");
}

#[test]
fn whatever_is_no_earlier_output_of_its_kind_is_moved_aside() {
    let folder = workshop();
    let bytes = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let (plan, sim) = ("plan --track narrow.xml", "sim --scene unseen-obstacle");
    let outs = "--out x.html --out x.svg --out x.png --out line.csv --out setup.xml";
    unstuck_in(&folder, &format!("{plan} {outs}")).exits(0);
    assert_eq!(unstuck_in(&folder, &format!("{plan} {outs} --car p406")).exits(0).err, "");
    let edited = read(&folder.path().join("setup.xml")).replacen("val=\"", "val=\"0", 1);
    let page = bytes("x.html");
    for (command, name, held) in [
        (&*format!("{plan} --out dirt.xml"), "dirt.xml", bytes("dirt.xml")),
        (&format!("{plan} --out setup.xml"), "setup.xml", edited.into_bytes()),
        (&format!("{sim} --telemetry x.csv"), "x.csv", bytes("line.csv")),
        (&format!("{sim} --out x.png"), "x.png", bytes("x.png")),
        (&format!("{sim} --out race.html"), "race.html", page.clone()),
        ("report x.csv", "x.html", page),
        ("report x.csv --out other.csv", "other.csv", b"time_s,lap,note\n".to_vec()),
        (
            "tune --track narrow.xml --laps 1 --evaluations 0 --prefix none --force --out hilly.xml",
            "hilly.xml",
            bytes("hilly.xml"),
        ),
        ("package --game torcs .", "./unstuck/default.xml", b"edited".to_vec()),
    ] {
        fs::create_dir_all(folder.path().join("unstuck")).unwrap();
        assert_moves_aside_once(&folder, command, name, &held);
    }
}

#[test]
fn a_persons_laps_and_a_run_with_notes_are_moved_aside() {
    let (folder, sim) = (workshop(), "sim --scene unseen-obstacle --telemetry");
    unstuck_in(&folder, &format!("{sim} run.csv")).exits(0);
    let run = read(&folder.path().join("run.csv"));
    let lines: Vec<&str> = run.lines().collect();
    let with_line = |new: String| [&lines[..9], &[new.as_str()], &lines[10..]].concat().join("\n");
    let mode = lines[0].split(',').position(|it| it == "mode").unwrap();
    let without_mode = |line: &&str| {
        let mut cells: Vec<&str> = line.split(',').collect();
        cells[mode] = "";
        cells.join(",").replace("unstuck 1", "Player") + "\n"
    };
    let persons =
        format!("{}\n{}", lines[0], lines[1..].iter().map(without_mode).collect::<String>());
    for (name, held) in [
        ("player.csv", persons),
        ("beside.csv", with_line(format!("{},braked too late", lines[9]))),
        ("between.csv", with_line(format!("# braked too late\n{}", lines[9]))),
        ("within.csv", with_line(lines[9].replacen(',', " too late,", 1))),
    ] {
        assert_moves_aside_once(&folder, &format!("{sim} {name}"), name, held.as_bytes());
    }
}

#[test]
fn two_inputs_with_one_default_output_do_not_replace_each_other() {
    let folder = workshop();
    let circle = |radius: f64| {
        let angles = (0..60).map(|index| f64::from(6 * index).to_radians());
        angles.map(|it| format!("{},{},6,6\n", radius * it.cos(), radius * it.sin())).collect()
    };
    let wing = |degrees| one_number("Rear Wing", "angle", "deg", degrees);
    let cases: [(_, _, [String; 2], _); 2] = [
        ("convert", "track.csv", [circle(90.0), circle(100.0)], "track.xml"),
        ("import-setup --car car1-trb1", "default.xml", [wing("9"), wing("12")], "setup.xml"),
    ];
    for (command, name, [first, second], output) in cases {
        put(&folder.path().join("a").join(name), &first);
        put(&folder.path().join("b").join(name), &second);
        unstuck_in(&folder, &format!("{command} a/{name}")).exits(0);
        let held = fs::read(folder.path().join(output)).unwrap();
        assert_moves_aside_once(&folder, &format!("{command} b/{name}"), output, &held);
    }
}

#[test]
fn telemetry_that_fills_the_disk_is_named_and_leaves_the_old_file() {
    let folder = workshop();
    put(&folder.path().join("run.csv"), "mine");
    let race = "sim --track narrow.xml --laps 2 --json --telemetry run.csv --out race.html";
    // In blocks of 512 bytes: room for the replay only.
    let limited = format!("trap '' XFSZ; ulimit -f 600; exec \"$0\" {race}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &limited, env!("CARGO_BIN_EXE_unstuck")]).current_dir(&folder);
    let said = shell.exits(1);
    assert_has(&said.err, "error: cannot write run.csv: ");
    assert!(!said.err.contains(".unstuck-"), "{}", said.err);
    assert_eq!(json(&said.out)[0]["finished"], true);
    assert_eq!(read(&folder.path().join("run.csv")), "mine");
    assert_has(&read(&folder.path().join("race.html")), "</html>");
    assert_eq!(folder.path().read_dir().unwrap().count(), 6);
}

#[test]
fn an_output_that_fails_costs_neither_the_others_nor_the_result() {
    let folder = workshop();
    symlink("/dev/full", folder.path().join("full.svg")).unwrap();
    for command in ["plan", "sim --laps 1"] {
        let arguments = format!("{command} --track narrow.xml --out full.svg --out whole.svg");
        let said = unstuck_in(&folder, &arguments).exits(1);
        assert_has(&said.err, "error: cannot write full.svg: ");
        assert_has(&said.out, "narrow");
        fs::remove_file(folder.path().join("whole.svg")).unwrap();
    }
}

#[test]
#[ignore = "needs TORCS"]
fn nor_does_it_in_a_game() {
    let folder = workshop();
    let race =
        "race --game torcs --track narrow.xml --laps 1 --telemetry /dev/full --out race.html";
    let said = unstuck_in(&folder, race).exits(1);
    assert_has(&said.err, "error: cannot write /dev/full: ");
    assert_has(&said.out, "narrow");
    assert_has(&read(&folder.path().join("race.html")), "</html>");
}

#[test]
fn a_bad_output_is_found_before_the_work_and_nothing_is_left() {
    let folder = workshop();
    put(&folder.path().join("old.csv"), "mine");
    symlink("new.svg", folder.path().join("link.csv")).unwrap();
    for (outputs, cause) in [
        ("--picture new.svg --telemetry link.csv", "named for two outputs"),
        ("--telemetry old.csv --picture nowhere/new.svg", "cannot write nowhere/new.svg"),
        ("--telemetry old.csv --picture .", "cannot write .: is a directory"),
    ] {
        let arguments = format!("sim --laps 10000 --cars 100 {outputs}");
        assert_has(&unstuck_in(&folder, &arguments).exits(1).err, cause);
    }
    assert_eq!(read(&folder.path().join("old.csv")), "mine");
    assert_eq!(folder.path().read_dir().unwrap().count(), 6);
}

#[test]
fn an_output_goes_through_a_link() {
    let folder = workshop();
    symlink("real.svg", folder.path().join("link.svg")).unwrap();
    unstuck_in(&folder, "sim --track narrow.xml --laps 1 --picture link.svg").exits(0);
    assert_has(&read(&folder.path().join("real.svg")), "<svg");
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_none() {
    let folder = workshop();
    let recording = "sim --track narrow.xml --laps 1 --telemetry /dev/full";
    assert_has(&unstuck_in(&folder, recording).exits(1).err, "error: cannot write /dev/full");
    for command in ["check narrow.xml", "package --game torcs .", "sim --scene boxed-in", "--help"]
    {
        let full = File::create("/dev/full").unwrap();
        let said = unstuck_in(&folder, command).stdout(full).exits(1);
        assert_has(&said.err, "cannot write to standard output");
        let closed = Stdio::from(std::io::pipe().unwrap().1);
        assert_eq!(unstuck_in(&folder, command).stdout(closed).exits(0).err, "");
    }
}

#[test]
fn a_path_that_exists_is_not_split_at_its_comma() {
    let folder = workshop();
    fs::rename(folder.path().join("narrow.xml"), folder.path().join("a,b.xml")).unwrap();
    for tracks in ["--track a,b.xml,dirt.xml", "--track=a,b.xml,dirt.xml"] {
        let said = unstuck_in(&folder, &format!("sim --laps 1 --json {tracks}")).exits(0);
        let results = json(&said.out);
        assert_eq!([&results[0]["track"], &results[1]["track"]], ["a,b", "dirt"]);
    }
}

#[test]
fn an_option_for_our_drivers_needs_one() {
    for option in ["--telemetry run.csv", "--params narrow.xml"] {
        let arguments = format!("race --game torcs --cars 0 --against bt {option}");
        assert_has(&unstuck_in(&workshop(), &arguments).exits(1).err, "--cars 0 starts none");
    }
}
