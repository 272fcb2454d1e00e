use std::os::unix::fs::MetadataExt;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Run, assert_has, one_number, put};
use crate::{json, read, unstuck_in, workshop};

const INTRUDER: &str = "</title></script><intruder>";

/// Races into `a.csv`, and more slowly into `b.csv`. Gives both best laps.
fn two_runs(folder: &TempDir) -> [f64; 2] {
    put(&folder.path().join("slow.xml"), &one_number("Driver", "pace", "%", "80"));
    ["a.csv", "b.csv --params slow.xml"].map(|rest| {
        let arguments = format!("sim --track narrow.xml --laps 2 --json --telemetry {rest}");
        json(&unstuck_in(folder, &arguments).exits(0).out)[0]["best_lap_s"].as_f64().unwrap()
    })
}

/// What `probe.js` finds in the page. `CHROMIUM` names the browser if it is not on the path.
fn open(folder: &TempDir, page: &str) -> serde_json::Value {
    let probed = folder.path().join("probed.html");
    put(
        &probed,
        &format!(
            "{}<script>{}</script>",
            read(&folder.path().join(page)),
            include_str!("probe.js")
        ),
    );
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    // It will not start as root with its sandbox.
    browser.args((probed.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let dump = browser.arg("--dump-dom").arg(&probed).exits(0).out;
    json(dump.split("SEEN").nth(1).unwrap())
}

fn number_in(cell: &serde_json::Value) -> f64 {
    cell.as_str().unwrap().split(' ').find_map(|word| word.parse().ok()).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_shows_two_runs_and_their_names_as_text() {
    let folder = workshop();
    let best_laps = two_runs(&folder);
    let first = folder.path().join("a.csv");
    let rows = read(&first).replace(",narrow,car1-trb1,", &format!(",{INTRUDER},{INTRUDER},"));
    let rows = rows.lines().enumerate().map(|(index, row)| match index {
        300..350 | 900..950 => row.replace(",race,0,", &format!(",{INTRUDER},1,")) + "\n",
        _ => row.replace(",avoid_wall,1,", ",race,0,") + "\n",
    });
    put(&first, &rows.collect::<String>());
    unstuck_in(&folder, "report a.csv b.csv").exits(0);

    let seen = open(&folder, "a.html");
    assert_eq!([&seen["title"], &seen["summary"][0][2]], [INTRUDER; 2]);
    assert_eq!([&seen["intruders"], &seen["fetched"], &seen["lines"], &seen["maps"]], [0, 0, 9, 2]);
    assert_eq!(seen["overflows"], false);
    assert_eq!(seen["summary"][0][7], "2");
    assert_has(seen["recoveries"][1].as_str().unwrap(), INTRUDER);
    for (run, best) in best_laps.into_iter().enumerate() {
        assert!((number_in(&seen["summary"][run][4]) - best).abs() < 0.015, "{seen:#}");
        let halfway = number_in(&seen["readout"][run][1]);
        assert!((0.3 * best..0.7 * best).contains(&halfway), "{seen:#}");
    }
    let gain = |row: &serde_json::Value| {
        number_in(&row[2]) * if row[2].as_str().unwrap().starts_with('A') { 1.0 } else { -1.0 }
    };
    let gained: f64 = seen["swings"].as_array().unwrap().iter().map(gain).sum();
    assert!((gained - (best_laps[1] - best_laps[0])).abs() < 0.05, "{seen:#}");
}

#[test]
fn two_tracks_of_one_length_are_told_apart_by_their_shapes() {
    let folder = workshop();
    for track in ["dirt-1", "dirt-5"] {
        let race = format!("sim --track {track} --laps 1 --telemetry {track}.csv");
        unstuck_in(&folder, &race).exits(0);
    }
    let refusal = unstuck_in(&folder, "report dirt-1.csv dirt-5.csv").exits(1).err;
    assert_has(&refusal, "different tracks: dirt-1 (1073 m) and dirt-5 (1073 m)");
    let renamed = read(&folder.path().join("dirt-1.csv")).replace(",dirt-1,", ",my-copy,");
    put(&folder.path().join("copy.csv"), &renamed);
    unstuck_in(&folder, "report dirt-1.csv copy.csv").exits(0);
}

#[test]
fn it_takes_any_part_of_a_run_but_not_two_tracks() {
    let folder = workshop();
    unstuck_in(&folder, "sim --track narrow.xml --laps 1 --telemetry a.csv").exits(0);
    let whole = read(&folder.path().join("a.csv"));
    for rows in [2, 100, 600] {
        put(
            &folder.path().join("part.csv"),
            &whole.split_inclusive('\n').take(rows).collect::<String>(),
        );
        unstuck_in(&folder, "report part.csv a.csv").exits(0);
        let page = read(&folder.path().join("part.html"));
        assert!(page.contains("<td>none") && !page.contains("NaN"));
    }
    unstuck_in(&folder, "sim --track dirt.xml --laps 1 --telemetry b.csv").exits(0);
    assert_has(&unstuck_in(&folder, "report a.csv b.csv").exits(1).err, "different tracks");
    assert_has(&unstuck_in(&folder, "report a.csv --out a.csv").exits(1).err, "would overwrite");
}

/// The seconds that a line of the coach says are lost.
fn lost_s(line: &str) -> f64 {
    let words: Vec<_> = line.rsplit_once("you ").unwrap().1.split(' ').collect();
    let seconds = words[1].parse().unwrap_or(0.0);
    if words[0] == "gain" { -seconds } else { seconds }
}

#[test]
fn the_coach_prints_the_three_worst_corners_and_the_page_has_all() {
    let folder = workshop();
    put(&folder.path().join("slow.xml"), &one_number("Driver", "pace", "%", "80"));
    let race = "sim --track narrow.xml --laps 2 --json --params slow.xml --telemetry b.csv";
    let pupil = json(&unstuck_in(&folder, race).exits(0).out)[0]["best_lap_s"].as_f64().unwrap();
    let refusal = unstuck_in(&folder, "report b.csv --coach").exits(1);
    assert_has(&refusal.err, "--track and --car name their files");

    let advice = unstuck_in(&folder, "report b.csv --coach --track narrow.xml").exits(0).out;
    let printed: Vec<_> =
        advice.lines().filter(|it| it.starts_with("Corner ")).map(lost_s).collect();
    let page = read(&folder.path().join("b.html"));
    let titles = page.split("</button>").filter_map(|it| it.rsplit_once("\">Corner "));
    let mut all: Vec<_> = titles.map(|(_, title)| lost_s(title)).collect();
    all.sort_by(|a, b| b.total_cmp(a));
    assert!(all.len() > 3 && printed == all[..3], "{all:?}: {advice}");
    let gap = lost_s(advice.lines().next().unwrap());
    let rounding = 0.005 * (all.len() + 2) as f64;
    assert!(gap > 0.5 && (all.iter().sum::<f64>() - gap).abs() <= rounding, "{all:?}: {advice}");
    let lap: f64 =
        advice.split(" took ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!((lap - pupil).abs() < 0.02, "{advice}");
}

#[test]
fn the_coach_finds_the_game_and_the_circuit_of_our_own_run_or_says_what_it_assumes() {
    let folder = workshop();
    let race = "sim --track random:5 --car car1-trb1 --game speed-dreams --telemetry a.csv";
    unstuck_in(&folder, race).exits(0);
    let advice = unstuck_in(&folder, "report a.csv --coach").exits(0).out;
    assert_has(&advice, "of random-5 took");
    assert_eq!(lost_s(advice.lines().next().unwrap()), 0.0, "{advice}");
    assert!(!advice.contains("assumed") && !advice.contains("Corner"), "{advice}");

    let run = read(&folder.path().join("a.csv"));
    let older = run.replace(",game\n", "\n").replace(",speed-dreams\n", "\n");
    put(&folder.path().join("older.csv"), &older);
    let advice = unstuck_in(&folder, "report older.csv --coach").exits(0).out;
    assert_has(&advice, "does not name its game, so TORCS is assumed");
}
