//! Runs a game to its end, or until it has stopped making progress.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};

use crate::cli::interrupt::Group;
use crate::cli::platform::time_queued;

/// Names the seconds that a game may go without progress.
const PATIENCE_VARIABLE: &str = "UNSTUCK_PATIENCE";
/// Many times what the longest track takes to load and plan.
const USUAL_PATIENCE_S: u64 = 30;
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// A game that has printed more is repeating itself.
const MOST_LOG_BYTES: u64 = 64 << 20;

/// Gives why the game failed, if it did. A change in `progress` or `log` shows that it is alive,
/// and it needs no sign of life while it `is_excused`.
pub fn run(
    mut game: Command,
    progress: &Path,
    log: &Path,
    is_excused: impl Fn() -> bool,
) -> Result<Option<String>> {
    let patience = env::var(PATIENCE_VARIABLE).map_or(Ok(USUAL_PATIENCE_S), |it| it.parse());
    let patience =
        patience.with_context(|| format!("{PATIENCE_VARIABLE} must be whole seconds"))?;
    let (group, mut child) = Group::spawn(&mut game)
        .with_context(|| format!("cannot run {}", game.get_program().display()))?;
    let (id, (sender, ended)) = (child.id(), mpsc::channel());
    thread::spawn(move || sender.send(child.wait()));
    let signs = || {
        let printed = log.metadata().map_or(0, |it| it.len().min(MOST_LOG_BYTES));
        (fs::read(progress).unwrap_or_default(), printed)
    };
    // Looks are counted, not timed, so that a suspended program does not lose patience.
    let (mut last_signs, mut silence, mut queued_before) =
        (signs(), Duration::ZERO, Duration::ZERO);
    loop {
        if let Ok(status) = ended.recv_timeout(BETWEEN_LOOKS) {
            return Ok(failure(status?));
        }
        silence += BETWEEN_LOOKS;
        let (now, queued) = (signs(), time_queued(id));
        if now != last_signs || is_excused() {
            (last_signs, silence, queued_before) = (now, Duration::ZERO, queued);
        }
        if (silence + queued_before).saturating_sub(queued).as_secs() >= patience {
            drop(group);
            let _ = ended.recv();
            return Ok(Some(format!("was ended after {patience} s without progress")));
        }
    }
}

fn failure(status: ExitStatus) -> Option<String> {
    (!status.success()).then(|| format!("failed ({status})"))
}
