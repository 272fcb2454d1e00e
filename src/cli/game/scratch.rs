//! The folder that one race runs in: `lib` and `data` are mostly links into the installed game,
//! and `home` stands in for the user's settings.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::race::Race;
use super::watchdog;
use crate::catalogue::installation::{Installation, names_in};
use crate::cli::interrupt::Temporary;
use crate::cli::robot;
use crate::cli::xml::Section;
use crate::harness::job::{self, Job, Report};
use crate::params::Document;
use crate::plugin::{Game, MODULE};
use crate::telemetry::CUT_SHORT;

const LOG: &str = "game.log";
const LAST_WORDS_LINES: usize = 8;

/// It is removed when dropped.
pub struct Scratch {
    root: Temporary,
}

impl Scratch {
    /// Lays out what both games need, with our robot in it.
    pub(super) fn new(installed: &Installation, race: &Race) -> Result<Scratch> {
        let scratch =
            Scratch { root: Temporary::folder().context("cannot make a scratch folder")? };
        scratch.link_all_but("data", &installed.data, &["drivers", "tracks"])?;
        scratch.link_all_but("lib", &installed.lib, &["drivers", "modules"])?;
        scratch.link_all_but("lib/modules", &installed.lib.join("modules"), &["simu"])?;
        scratch.link_all_but("lib/modules/simu", &installed.lib.join("modules/simu"), &[])?;
        scratch.write(&Scratch::library(), &robot::harness()?)?;
        for (file, contents) in robot::data_files(installed.game, &race.entries(installed.game)) {
            scratch.write(&format!("data/drivers/{MODULE}/{}", file.display()), &contents)?;
        }
        if let Some(file) = &race.tuning {
            let tuning =
                fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
            scratch.write(&Scratch::tuning(), &tuning)?;
        }
        Ok(scratch)
    }

    /// A file that the job was to leave.
    pub fn delivered(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path(name)).ok().with_context(|| self.last_words())
    }

    pub fn report(&self) -> Result<Report> {
        Ok(serde_json::from_slice(&self.delivered(job::REPORT)?)?)
    }

    pub(super) fn library() -> String {
        format!("lib/drivers/{MODULE}/{}", robot::library_name())
    }

    fn tuning() -> String {
        format!("data/drivers/{MODULE}/default.xml")
    }

    pub(super) fn path(&self, within: &str) -> PathBuf {
        self.root.path().join(within)
    }

    pub(super) fn write(&self, within: &str, contents: &[u8]) -> Result<()> {
        let path = self.path(within);
        // A link in its place leads into the installed game.
        let _ = fs::remove_file(&path);
        let written =
            fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, contents));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Does nothing where there is a file or a link already.
    pub(super) fn link(&self, within: &str, target: &Path) -> Result<()> {
        let path = self.path(within);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        if path.symlink_metadata().is_err() {
            symlink(target, &path).with_context(|| format!("cannot make {}", path.display()))?;
        }
        Ok(())
    }

    /// Makes a real folder of links to what another holds.
    pub(super) fn link_all_but(&self, within: &str, folder: &Path, but: &[&str]) -> Result<()> {
        let mut names = names_in(folder).into_iter().filter(|name| !but.contains(&name.as_str()));
        names.try_for_each(|name| self.link(&format!("{within}/{name}"), &folder.join(name)))
    }

    /// Puts the track where the game looks, and gives its entry for the race manager's file.
    pub(super) fn lay_track(&self, installed: &Installation, track: &str) -> Result<Section> {
        let entry = |name, category| Section::new(1).text("name", name).text("category", category);
        let tracks = installed.tracks();
        if let Some((name, category)) = tracks.iter().find(|(name, _)| name == track) {
            self.link("data/tracks", &installed.data.join("tracks"))?;
            return Ok(entry(name, category));
        }
        if !track.contains('/') && !track.ends_with(".xml") {
            installed.check_track(track)?;
        }
        let file =
            Path::new(track).canonicalize().with_context(|| format!("cannot read {track}"))?;
        if installed.game == Game::Torcs {
            refuse_newer_track(&file, installed)?;
        }
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let category = if installed.game == Game::Torcs { "road" } else { "circuit" };
        let folder = format!("data/tracks/{category}/{name}");
        self.write(&format!("{folder}/{name}.xml"), &fs::read(&file)?)?;
        self.link_all_but(&folder, file.parent().unwrap_or(&file), &[])?;
        // Speed Dreams lists a category only with its description.
        self.link_all_but("data/tracks", &installed.data.join("tracks"), &[category])?;
        Ok(entry(&name, category))
    }

    /// Runs the game to its end, and passes on what our robot logged.
    pub(super) fn play(&self, mut game: Command, job: &Job, race: &Race) -> Result<()> {
        Job { telemetry: race.telemetry.clone(), ..job.clone() }.save(self.root.path())?;
        let log = File::create(self.path(LOG))?;
        game.current_dir(self.path("data"))
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);
        game.env("HOME", self.root.path()).env(job::VARIABLE, self.root.path());
        let failure = watchdog::run(&mut game, &self.path(job::PROGRESS), &self.path(LOG))?;
        self.relay_log(race)?;
        let Some(failure) = failure else { return Ok(()) };
        let activity = fs::read_to_string(self.path(job::PROGRESS));
        let activity = activity.as_deref().unwrap_or("starting, or loading the track and the cars");
        bail!("the game {failure} on {}, while {activity}. {}", race.track, self.last_words())
    }

    /// In the game a flaw in the tuning file or a full disk is a warning, but here it is an error.
    fn relay_log(&self, race: &Race) -> Result<()> {
        let copy = self.path(&Scratch::tuning()).display().to_string();
        let log = self.log();
        let tag = format!(" {MODULE}::");
        for line in log.lines().filter(|line| line.starts_with('[') && line.contains(&tag)) {
            if let Some((_, failure)) =
                line.strip_suffix(CUT_SHORT).and_then(|it| it.split_once("] "))
            {
                bail!("{failure}");
            }
            match (line.split_once(&format!("] {copy}")), &race.tuning) {
                (Some((_, problem)), Some(file)) => bail!("{}{problem}", file.display()),
                _ => eprintln!("{line}"),
            }
        }
        Ok(())
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.path(LOG)).unwrap_or_default()).into_owned()
    }

    pub(super) fn last_words(&self) -> String {
        let log = self.log();
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        match &lines[lines.len().saturating_sub(LAST_WORDS_LINES)..] {
            [] => "The game said nothing.".to_owned(),
            last => format!("The game's last words:\n  {}", last.join("\n  ")),
        }
    }
}

/// TORCS crashes on a track of a later version. Any other flaw is left for the game to judge.
fn refuse_newer_track(file: &Path, torcs: &Installation) -> Result<()> {
    const NEWEST: f32 = 4.0;
    let document = Document::read_with_data(file, std::slice::from_ref(&torcs.data)).ok();
    let stated = document.as_ref().and_then(|it| it.root.section("Header")?.attribute("version"));
    match stated.filter(|stated| stated.quantity("").is_ok_and(|version| version > NEWEST)) {
        Some(stated) => bail!(stated.problem(format!(
            "TORCS reads tracks up to format version {NEWEST}; race this one in Speed Dreams or with `unstuck sim`"
        ))),
        None => Ok(()),
    }
}
