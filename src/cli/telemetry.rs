//! `--telemetry`: the files that a race is recorded in.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use super::console;
use super::interrupt::Temporary;
use super::output::{self, Draft};
use crate::catalogue::contents::names_in;
use crate::telemetry::{self, Destination};

/// The option by which a command records its race.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Telemetry {
    /// Record every tick of our first car, and of each further one in FILE.unstuck-N.csv
    #[arg(long, value_name = "FILE.csv")]
    telemetry: Option<PathBuf>,
}

/// Where a race is being recorded. The user's file appears only when it is kept.
pub struct Recording {
    pub destination: Destination,
    drafts: Vec<Draft>,
    /// Holds the other robots' files, whose names only the game knows.
    others: Option<Temporary>,
}

impl Telemetry {
    pub fn is_asked_for(&self) -> bool {
        self.telemetry.is_some()
    }

    /// Call it once the inputs have been read. What a tuning file switches on goes below the
    /// working folder.
    pub fn begin(&self, tracks: usize, cars: usize) -> Result<Recording> {
        self.begin_for(crate::MODULE, tracks, cars)
    }

    /// The same for the cars of any robot.
    pub fn begin_for(&self, robot: &str, tracks: usize, cars: usize) -> Result<Recording> {
        let (mut drafts, mut names) = (Vec::new(), Vec::new());
        if let Some(first) = &self.telemetry {
            ensure!(tracks == 1, "--telemetry takes one track or scene, and {tracks} are given");
            let further = (2..=cars).map(|car| first.with_extension(format!("{robot}-{car}.csv")));
            for file in std::iter::once(first.clone()).chain(further) {
                output::claim(&file)?;
                drafts.push(Draft::new(&file)?);
                names.push(file);
                // Nothing can lie beside a device or a pipe.
                if drafts[0].is_direct() {
                    break;
                }
            }
        }
        let files = drafts.iter().map(|draft| draft.path().to_owned()).collect();
        let folder = Some(path::absolute(telemetry::FOLDER)?);
        Ok(Recording {
            destination: Destination { files, names, folder, ..Destination::default() },
            drafts,
            others: None,
        })
    }
}

impl Recording {
    /// Has the cars that are not ours recorded too, each beside the first file.
    pub fn include_others(&mut self) -> Result<()> {
        let has_room = self.drafts.first().is_some_and(|draft| !draft.is_direct());
        ensure!(
            has_room,
            "--everyone writes beside the file of --telemetry, which is no plain file"
        );
        self.destination.others = Some(self.others.insert(Temporary::folder()?).path().to_owned());
        Ok(())
    }

    /// Call it once every recorder has finished. One that has failed leaves its file empty.
    pub fn keep(self) {
        let is_whole = |draft: &Draft| draft.path().metadata().is_ok_and(|it| it.len() > 0);
        self.drafts.into_iter().filter(is_whole).map(Draft::commit).for_each(console::carry_on);
        let Some(folder) = &self.others else { return };
        for name in names_in(folder.path()) {
            let file = self.destination.names[0].with_extension(&name);
            console::carry_on(copy_unless_empty(&folder.path().join(name), &file));
        }
    }
}

fn copy_unless_empty(from: &Path, to: &Path) -> Result<()> {
    let rows = fs::read(from)?;
    if rows.is_empty() { Ok(()) } else { output::claim(to).and_then(|()| output::write(to, rows)) }
}
