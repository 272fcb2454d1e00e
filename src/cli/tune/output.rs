//! The tuning file that a search writes, and the stored search beside it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::knobs::Knob;
use super::search::Search;
use crate::cli::{console, output};
use crate::recording::Recorded;

pub struct Output {
    pub tuning: PathBuf,
    search: PathBuf,
    /// Whether the tuning file may be replaced, whatever it holds, when it is next written.
    may_overwrite: bool,
}

impl Output {
    /// Fails at once if a user's file would be lost.
    pub fn claim(tuning: &Path, is_resuming: bool, force: bool) -> Result<Output> {
        let mut search = tuning.as_os_str().to_owned();
        search.push(".search");
        let output =
            Output { tuning: tuning.to_owned(), search: search.into(), may_overwrite: force };
        for file in [&output.tuning, &output.search] {
            output::claim(file)?;
            ensure!(
                force || is_resuming || file.symlink_metadata().is_err(),
                "{} exists: --resume goes on with its search, --force begins anew, and --out names another file",
                file.display()
            );
        }
        Ok(output)
    }

    /// The stored search, if it is for this task.
    pub fn resume(&self, task: &str, knobs: &[Knob]) -> Result<Search> {
        let file = self.search.display();
        let bytes = fs::read(&self.search).with_context(|| format!("cannot resume from {file}"))?;
        let search = Search::from_recording(&bytes, &self.search)?;
        // A varied key's starting value may differ, since a later release may choose another.
        let varied = |line: &str| {
            knobs.iter().any(|it| {
                line.contains(&format!(
                    "name=\"{}\"",
                    it.name.rsplit('/').next().unwrap_or_default()
                ))
            })
        };
        let fixed = |task: &str| -> Vec<String> {
            let is_fixed = |line: &&str| !(line.contains("<attnum") && varied(line));
            task.lines().filter(is_fixed).map(str::to_owned).collect()
        };
        let (stored, asked) = (fixed(&search.task), fixed(task));
        let difference = stored.iter().zip(&asked).find(|(then, now)| then != now);
        let difference = difference.map(|(then, now)| (then.as_str(), now.as_str()));
        let (then, now) = difference.unwrap_or_default();
        ensure!(
            stored == asked,
            "{file} is another search: it has {then:.200}, and this one {now:.200}"
        );
        ensure!(search.is_sound(knobs.len()), "{file} is damaged");
        Ok(search)
    }

    /// Writes the tuning file, unless someone else has changed it, and stores the search.
    pub fn save(&mut self, search: &mut Search, xml: Vec<u8>) -> Result<()> {
        let (xml, found) = (output::sealed("tune", xml), fs::read(&self.tuning).ok());
        let is_ours = found.as_ref().is_none_or(|found| {
            *found == xml || search.written.as_ref().is_some_and(|it| it.as_bytes() == found)
        });
        ensure!(
            self.may_overwrite || is_ours,
            "{} has been changed since the search wrote it; --resume --force moves it aside",
            self.tuning.display()
        );
        let written = output::write(&self.tuning, &xml);
        if written.is_ok() {
            (search.written, self.may_overwrite) = (Some(String::from_utf8(xml)?), false);
        }
        console::carry_on(written);
        console::carry_on(output::write(&self.search, search.to_recording()?));
        Ok(())
    }
}
