//! The library in a small C host that plays each release's calls and memory layout.

mod layouts;
mod wine;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Run, Said, assert_has, one_number, put, repository, unstuck};

const TORCS: &str = "torcs-1.3.7";
const SPEED_DREAMS: &str = "speed-dreams-2025-04";
const RELEASES: [&str; 6] = [
    TORCS,
    "torcs-1.3.7-scr",
    "speed-dreams-2.3.0",
    "speed-dreams-2.4.0",
    SPEED_DREAMS,
    "speed-dreams-2026-04",
];

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("host");
    let own = program.with_extension(std::process::id().to_string());
    let sources =
        ["host.c", "world.c", "lent.c"].map(|name| repository("tests/games/host").join(name));
    let mut cc = Command::new("cc");
    cc.args(["-g", "-Wall", "-rdynamic", "-pthread", "-I"]).arg(repository("include"));
    cc.args(sources).args(["-lm", "-ldl", "-o"]).arg(&own).exits(0);
    // Another process may be running it.
    fs::rename(own, &program).unwrap();
    program
});

/// A stand-in game with the robot installed.
struct Host {
    root: TempDir,
    car: Value,
    valgrind: bool,
}

impl Host {
    fn new(release: &str) -> Host {
        let root = TempDir::with_prefix("Zoë's game ").unwrap();
        let game = if release.starts_with("torcs") { "torcs" } else { "speed-dreams" };
        unstuck(&format!("package --game {game}")).arg(root.path().join("data/drivers")).exits(0);
        let layout = repository(&format!("include/layouts/{release}.txt"));
        fs::copy(layout, root.path().join("layout.txt")).unwrap();
        let recording = File::open(repository("track-data/cars/car1-trb1.json.gz")).unwrap();
        let recording: Value = serde_json::from_reader(GzDecoder::new(recording)).unwrap();
        put(&root.path().join("car.xml"), &car_xml(&recording["data"]));
        Host { root, car: recording["data"]["numbers"].clone(), valgrind: false }
    }

    fn table(&self) -> BTreeMap<String, i32> {
        let text = fs::read_to_string(self.path("layout.txt")).unwrap();
        let row = |line: &str| {
            line.split_once(' ').and_then(|(name, n)| Some((name.to_owned(), n.parse().ok()?)))
        };
        text.lines().filter_map(row).collect()
    }

    /// Makes it a release with more bytes before a field, in the structure whose rows these are.
    fn grow(self, rows: &[&str], before: &str, more: i32) -> Host {
        let table = self.table();
        let grown = table.iter().map(|(name, &bytes)| {
            let moves = rows.iter().any(|it| name.starts_with(it)) && bytes >= table[before];
            format!("{name} {}\n", bytes + if moves { more } else { 0 })
        });
        put(&self.path("layout.txt"), &grown.collect::<String>());
        self
    }

    fn path(&self, within: &str) -> PathBuf {
        self.root.path().join(within)
    }

    fn command(&self, scenario: &str) -> Command {
        let mut command =
            Command::new(if self.valgrind { "valgrind".as_ref() } else { PROGRAM.as_os_str() });
        if self.valgrind {
            command.args(["-q", "--error-exitcode=9", "--leak-check=full"]);
            command.args(["--errors-for-leak-kinds=definite,indirect", "--show-possibly-lost=no"]);
            command.arg(&*PROGRAM);
        }
        self.with_arguments(command, scenario, "data/drivers/unstuck/unstuck.so")
    }

    fn with_arguments(&self, mut command: Command, scenario: &str, library: &str) -> Command {
        let paths = ["layout.txt", library, "data", "user", "car.xml"];
        let figures =
            ["Car/body length", "Engine/revs limiter"].map(|it| self.car[it]["value"].to_string());
        command.arg(scenario).args(paths.map(|path| self.path(path))).args(figures);
        command.env_remove("UNSTUCK_LOG");
        command
    }

    fn play(&self, scenario: &str) -> Said {
        self.command(scenario).exits(0)
    }

    fn log(&self, scenario: &str) -> String {
        self.command(scenario).env("UNSTUCK_LOG", "info").exits(0).err
    }

    fn play_with_panic(&self) -> Said {
        self.play_drill(r#"{"panic_at": 1.0}"#)
    }

    fn play_drill(&self, task: &str) -> Said {
        put(&self.path("job.json"), &format!(r#"{{"task": {task}}}"#));
        // The drill is the harness's, whose library is the robot with hooks.
        let harness = Path::new(env!("CARGO_BIN_EXE_unstuck")).with_file_name("deps/libunstuck.so");
        fs::copy(harness, self.path("data/drivers/unstuck/unstuck.so")).unwrap();
        self.command("one-car").env("UNSTUCK_JOB", self.root.path()).exits(0)
    }
}

/// A recorded car as a game would write it, but with a section of its own for each figure.
fn car_xml(car: &Value) -> String {
    let nest = |path: &str, element: &dyn Fn(&str) -> String| {
        let (sections, key) = path.rsplit_once('/').unwrap();
        let wrap = |inner, name| format!("<section name=\"{name}\">{inner}</section>\n");
        sections.rsplit('/').fold(element(key), wrap)
    };
    let numbers = car["numbers"].as_object().unwrap().iter().map(|(path, it)| {
        let (value, min, max) = (&it["value"], &it["min"], &it["max"]);
        nest(path, &|key| {
            format!(r#"<attnum name="{key}" val="{value}" min="{min}" max="{max}"/>"#)
        })
    });
    let texts = car["texts"].as_object().unwrap().iter();
    let texts =
        texts.map(|(path, it)| nest(path, &|key| format!(r#"<attstr name="{key}" val={it}/>"#)));
    format!("<params name=\"car\">\n{}</params>\n", numbers.chain(texts).collect::<String>())
}

fn with_unknown_car(release: &str) -> Host {
    Host::new(release).grow(&["car_", "control_", "service_", "setup_"], "control_steer", 16)
}

fn with_unknown_track(release: &str) -> Host {
    Host::new(release).grow(&["segment_"], "segment_rise", 16)
}

#[test]
fn each_release_is_recognised_and_ten_cars_drive() {
    for release in RELEASES {
        let said = Host::new(release).command("ten-cars").env("UNSTUCK_LOG", "info").exits(0);
        assert_eq!(said.out, "setups 10, driving 10, ticks parked 0\n");
        assert_eq!(
            said.err.matches(&format!("the layout {release}\n")).count(),
            10,
            "{}",
            said.err
        );
    }
}

#[test]
fn a_hundred_loads_leave_it_working_and_quiet() {
    for release in RELEASES {
        let said = Host::new(release).play("cycles");
        assert_eq!(said.out, "setups 1, driving 1, ticks parked 0\n".repeat(2));
        assert_eq!(said.err, "");
    }
}

#[test]
fn callbacks_may_come_from_a_second_thread() {
    assert_eq!(
        Host::new(SPEED_DREAMS).play("ten-cars-on-a-thread").out,
        "setups 10, driving 10, ticks parked 0\n"
    );
}

#[test]
fn an_unknown_layout_is_refused_and_nothing_is_written() {
    for release in [TORCS, SPEED_DREAMS] {
        for (host, setups) in [(with_unknown_car(release), 1), (with_unknown_track(release), 0)] {
            let said = host.play("one-car");
            assert_eq!(said.out, format!("setups {setups}, driving 0, ticks parked 0\n"));
            assert_has(&said.err, "unstuck install --headers");
            assert_eq!(said.err.lines().count(), 1, "{}", said.err);
        }
    }
}

#[test]
fn a_panic_is_logged_and_costs_one_tick() {
    for release in [TORCS, SPEED_DREAMS] {
        let said = Host::new(release).play_with_panic();
        assert_eq!(said.out, "setups 1, driving 1, ticks parked 1\n");
        assert_has(&said.err, "panicked at src/harness/");
    }
}

#[test]
fn a_panic_in_planning_gives_the_car_the_careful_driver() {
    let said = Host::new(TORCS).play_drill(r#""panic_in_planning""#);
    assert_eq!(said.out, "setups 0, driving 1, ticks parked 0\n");
    assert_has(&said.err, "unstuck 1 drives the car carefully");
}

#[test]
fn the_users_file_wins_and_a_slots_pace_multiplies_it() {
    let host = Host::new(TORCS);
    let pace = |value| one_number("Driver", "pace", "%", value);
    put(&host.path("data/drivers/unstuck/default.xml"), &pace("60"));
    put(&host.path("user/drivers/unstuck/default.xml"), &pace("90"));
    put(&host.path("user/drivers/unstuck/1/default.xml"), &pace("50"));
    assert_has(&host.log("two-cars"), "unstuck 2 drives at a pace of 45.0 %");
    put(&host.path("data/drivers/unstuck/car1-trb1/oval.xml"), &pace("80"));
    let log = host.log("two-cars");
    assert_has(&log, "car1-trb1/oval.xml");
    assert_has(&log, "unstuck 1 drives at a pace of 80.0 %");
    assert_has(&log, "unstuck 2 drives at a pace of 40.0 %");
}

#[test]
fn a_bad_file_is_a_warning_and_the_layer_below_applies() {
    let host = Host::new(TORCS);
    put(&host.path("data/drivers/unstuck/default.xml"), &one_number("Driver", "pace", "%", "70"));
    put(&host.path("user/drivers/unstuck/default.xml"), &one_number("Driver", "pace", "%", "fast"));
    put(&host.path("user/drivers/unstuck/0/default.xml"), "<params>\n<section");
    let log = host.log("one-car");
    assert_has(&log, "user/drivers/unstuck/default.xml:3: ");
    assert_has(&log, "user/drivers/unstuck/0/default.xml:");
    assert_has(&log, "pace of 70.0 %");
}

#[test]
fn speed_dreams_difficulty_lengthens_the_lap_and_a_drivers_skill_lowers_its_pace() {
    let host = Host::new(SPEED_DREAMS);
    put(&host.path("user/config/raceman/extra/skill.xml"), &one_number("skill", "level", "", "5"));
    put(&host.path("user/drivers/unstuck/1/skill.xml"), &one_number("skill", "level", "", "1"));
    let log = host.log("two-cars");
    assert_has(&log, "unstuck 1 drives at a pace of 100.0 %, and the difficulty adds 7.0 %");
    assert_has(&log, "unstuck 2 drives at a pace of 92.0 %, and the difficulty adds 7.0 %");
}

#[test]
fn the_humans_car_is_matched_and_recorded_once_with_its_controls() {
    for release in [TORCS, SPEED_DREAMS] {
        let host = Host::new(release);
        let keys = "<attnum name='telemetry' val='1'/><attstr name='match' val='human'/>";
        let tuning = format!("<params><section name='Driver'>{keys}</section></params>");
        put(&host.path("user/drivers/unstuck/default.xml"), &tuning);
        assert_eq!(host.log("two-cars-and-guests").matches(" matches =Zoë\n").count(), 2);
        let folder = host.path("user/unstuck-telemetry");
        assert_eq!(folder.read_dir().unwrap().count(), 3);
        let mut reader = csv::Reader::from_path(folder.join("oval--Zoë-1.csv")).unwrap();
        let rows: Vec<BTreeMap<String, String>> =
            reader.deserialize().map(Result::unwrap).collect();
        let cells = ["driver", "car", "steer", "throttle", "brake", "speed_m_s", "limited_by"];
        assert_eq!(
            cells.map(|it| &*rows[99][it]),
            ["'=Zoë", "p406", "-0.25", "0.5", "0.125", "10.0", ""]
        );
        assert_eq!(rows.len(), 100);
    }
}

fn under_valgrind(host: Host) -> Host {
    Host { valgrind: true, ..host }
}

// Planning takes seconds under Valgrind, so each scene is played in one release only.
#[test]
#[ignore = "needs Valgrind"]
fn valgrind_finds_nothing_in_loading_refusing_or_a_panic() {
    for release in [TORCS, SPEED_DREAMS] {
        assert_has(&under_valgrind(Host::new(release)).play("cycles").out, "driving 1");
        assert_has(&under_valgrind(with_unknown_track(release)).play("one-car").out, "driving 0");
    }
    assert_has(&under_valgrind(with_unknown_car(SPEED_DREAMS)).play("one-car").out, "driving 0");
    assert_has(&under_valgrind(Host::new(TORCS)).play_with_panic().out, "driving 1");
}

#[test]
#[ignore = "needs Valgrind"]
fn valgrind_finds_nothing_with_ten_cars_on_a_second_thread() {
    let host = under_valgrind(Host::new("speed-dreams-2.3.0"));
    assert_has(&host.play("ten-cars-on-a-thread").out, "driving 10");
}
