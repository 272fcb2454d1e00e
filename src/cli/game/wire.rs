//! The program's end of the pipes by which it drives cars in a game.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex};

use crate::harness::clients::{FRAME_MARK, Frame};
use crate::harness::script::Step;
use crate::plugin::guard::lock;
use crate::recording::Recorded;
use crate::track::Track;

/// A frame, with the track as the game has built it.
pub type Framed = (Arc<Track>, Frame);

/// For the thread that runs the game.
pub struct Wire {
    frames: Sender<Framed>,
    answers: Mutex<Receiver<Vec<Step>>>,
    is_waiting: AtomicBool,
}

impl Wire {
    /// Each frame needs an answer. The game ends once none can come.
    pub(super) fn new(frames: Sender<Framed>, answers: Receiver<Vec<Step>>) -> Wire {
        Wire { frames, answers: Mutex::new(answers), is_waiting: false.into() }
    }

    /// Whether the game stands still for an answer, which is no fault of its own.
    pub(super) fn is_waiting(&self) -> bool {
        self.is_waiting.load(Ordering::Relaxed)
    }

    /// Passes frames and answers on until the game has ended. All else that it says goes to the log.
    pub(super) fn carry(&self, said: PipeReader, told: PipeWriter, mut log: &File, track: &Path) {
        let (mut told, mut built) = (Some(told), None);
        for line in BufReader::new(said).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            let Some((before, frame)) = line.split_once(FRAME_MARK) else {
                let _ = log.write_all(format!("{line}\n").as_bytes());
                continue;
            };
            let _ = log.write_all(before.as_bytes());
            let mut pass_on = || -> anyhow::Result<()> {
                let built = match &built {
                    Some(built) => built,
                    None => {
                        built.insert(Arc::new(Track::from_recording(&fs::read(track)?, track)?))
                    }
                };
                self.frames.send((Arc::clone(built), serde_json::from_str(frame)?))?;
                let answer = serde_json::to_string(&lock(&self.answers).recv()?)? + "\n";
                Ok(told.iter_mut().try_for_each(|told| told.write_all(answer.as_bytes()))?)
            };
            self.is_waiting.store(true, Ordering::Relaxed);
            if let Err(error) = pass_on() {
                let _ = writeln!(log, "the clients' cars are given up: {error}");
                told = None;
            }
            self.is_waiting.store(false, Ordering::Relaxed);
        }
    }
}
