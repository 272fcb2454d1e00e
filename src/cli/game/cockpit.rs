//! A race that runs in the background, and waits in every tick for the controls of some cars.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, bail};

use super::race::Race;
use super::wire::{Framed, Wire};
use crate::catalogue::installation::Installation;
use crate::cli::results::RaceResult;
use crate::harness::clients::Frame;
use crate::harness::script::Step;
use crate::track::Track;

/// Dropping it hangs up, which ends the game, and then waits until its folder is cleared up.
pub struct Cockpit {
    frames: Receiver<Framed>,
    answers: Sender<Vec<Step>>,
    running: Running,
}

struct Running(Option<JoinHandle<Result<RaceResult>>>);

impl Cockpit {
    /// Also gives the track as the game has built it, and the first frame.
    pub fn start(installed: &Installation, race: &Race) -> Result<(Cockpit, Arc<Track>, Frame)> {
        let ((to_cockpit, frames), (answers, to_wire)) = (mpsc::channel(), mpsc::channel());
        let (installed, race, wire) =
            (installed.clone(), race.clone(), Wire::new(to_cockpit, to_wire));
        let running = thread::spawn(move || installed.race_by_wire(&race, Some(wire)));
        let cockpit = Cockpit { frames, answers, running: Running(Some(running)) };
        let Ok((track, frame)) = cockpit.frames.recv() else {
            cockpit.result()?;
            bail!("the game ran its race without asking the clients' cars");
        };
        Ok((cockpit, track, frame))
    }

    /// Gives the next frame, or none once the game has ended.
    pub fn answer(&self, controls: Vec<Step>) -> Option<Frame> {
        self.answers.send(controls).ok()?;
        Some(self.frames.recv().ok()?.1)
    }

    /// Call it once the game has ended.
    pub fn result(mut self) -> Result<RaceResult> {
        self.running.0.take().and_then(|it| it.join().ok()).context("the race has broken off")?
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.take().map(JoinHandle::join));
    }
}
