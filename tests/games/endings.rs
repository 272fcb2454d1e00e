//! Every way in which a race can end badly, with a script in the game's place.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::common::{Run, assert_has, put, repository, unstuck};

/// It leaves the number of its process in `pid`, and never ends.
const HANG: &str = "echo $$ > $ROOT/p && mv $ROOT/p $ROOT/pid; echo so long; exec sleep 600";

struct Game(TempDir);

impl Game {
    fn that_runs(script: &str) -> Game {
        let game = Game(TempDir::new().unwrap());
        for file in ["games/torcs", "lib/torcs/modules/simu/simuv2.so", "tmp/other", "out/run.csv"]
        {
            put(&game.path(file), "as it was");
        }
        put(&game.path("share/torcs/cars/car1-trb1/car1-trb1.xml"), "");
        put(&game.path("share/torcs/tracks/road/oval/oval.xml"), "");
        put(&game.path("script"), &format!("#!/bin/sh\n{script}\n"));
        // Copied by another process, since a file that this one has open for writing cannot be run.
        let program = game.path("lib/torcs/torcs-bin");
        Command::new("cp").arg(game.path("script")).arg(&program).exits(0);
        fs::set_permissions(program, Permissions::from_mode(0o755)).unwrap();
        game
    }

    fn path(&self, within: &str) -> PathBuf {
        self.0.path().join(within)
    }

    fn race(&self) -> Command {
        let mut race = unstuck("race --game torcs --prefix . --telemetry out/run.csv");
        race.current_dir(&self.0).env("ROOT", self.0.path()).env("TMPDIR", self.path("tmp"));
        race
    }

    fn is_running(&self) -> bool {
        let pid = fs::read_to_string(self.path("pid")).unwrap_or_default();
        let status = fs::read_to_string(format!("/proc/{}/status", pid.trim()));
        status.is_ok_and(|status| !status.contains("zombie"))
    }

    #[track_caller]
    fn assert_nothing_is_left(&self) {
        wait_until(|| !self.is_running());
        for folder in ["tmp", "out"] {
            assert_eq!(self.path(folder).read_dir().unwrap().count(), 1, "{folder}");
        }
        assert_eq!(fs::read_to_string(self.path("out/run.csv")).unwrap(), "as it was");
    }
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_signal_ends_the_game_and_removes_the_scratch_files() {
    for signal in ["INT", "TERM", "KILL"] {
        let game = Game::that_runs(HANG);
        let mut race = game.race().stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| game.is_running());
        Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", race.id())).exits(0);
        assert!(!race.wait().unwrap().success());
        match signal {
            "KILL" => wait_until(|| !game.is_running()),
            _ => game.assert_nothing_is_left(),
        }
    }
}

#[test]
fn a_game_that_hangs_is_ended() {
    let game = Game::that_runs(HANG);
    let said = game.race().env("UNSTUCK_PATIENCE", "1").exits(1);
    assert_has(&said.err, "after 1 s without progress on oval, while starting");
    assert_has(&said.err, "last words:\n  so long");
    game.assert_nothing_is_left();
}

#[test]
fn a_game_that_dies_is_quoted() {
    let script = "printf racing > $UNSTUCK_JOB/progress.txt; echo oh no; kill -SEGV $$";
    let game = Game::that_runs(script);
    let said = game.race().exits(1);
    assert_has(&said.err, "(SIGSEGV)");
    assert_has(&said.err, "on oval, while racing. The game's last words:\n  oh no");
    game.assert_nothing_is_left();
}

#[test]
fn a_track_that_would_hang_or_crash_a_game_never_reaches_it() {
    let game = Game::that_runs("touch $ROOT/started");
    let sound = fs::read_to_string(repository("track-data/odd/narrow.xml")).unwrap();
    for (old, new, cause) in [
        (r#"val="120""#, r#"val="270""#, "the loop does not close"),
        (r#"<section name="link">"#, "<section>", "<section> has no name"),
    ] {
        put(&game.path("mine.xml"), &sound.replacen(old, new, 1));
        let said = game.race().args(["--track", "mine.xml"]).exits(1);
        assert_has(&said.err, "error: mine.xml:");
        assert_has(&said.err, cause);
    }
    assert!(!game.path("started").exists());
}
