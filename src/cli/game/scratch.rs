//! The folder that one race runs in: `lib` and `data` are mostly links into the installed game,
//! and `home` stands in for the user's settings. TORCS for Windows has all its own in `data`.

use std::env::consts::DLL_SUFFIX;
use std::fs::{self, File};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{io, thread};

use anyhow::{Context, Result, anyhow, bail};

use super::race::Race;
use super::wire::Wire;
use super::{cars, tracks, watchdog};
use crate::catalogue::circuits;
use crate::catalogue::contents::names_in;
use crate::catalogue::installation::Installation;
use crate::catalogue::packages::Package;
use crate::cli::guest::Guest;
use crate::cli::interrupt::Temporary;
use crate::cli::robot::Files;
use crate::cli::{circuit_file, console, install, platform, robot};
use crate::harness::job::{self, Job, Report};
use crate::params::xml::Section;
use crate::plugin::guest::TELEMETRY_FILE;
use crate::plugin::table;
use crate::plugin::{Game, MODULE};
use crate::telemetry::CUT_SHORT;
use crate::track::circuit::Remedies;

const LOG: &str = "game.log";
const LAST_WORDS_LINES: usize = 8;

/// It is removed when dropped.
pub struct Scratch {
    /// As the game can spell it.
    root: PathBuf,
    _folder: Temporary,
    installed: Installation,
    wire: Option<Wire>,
}

impl Scratch {
    /// Lays out what both games need, with our robot in it.
    pub(super) fn new(
        installed: &Installation,
        race: &Race,
        wire: Option<Wire>,
    ) -> Result<Scratch> {
        platform::check_program(&installed.program)?;
        let folder = Temporary::folder().context("cannot make a scratch folder")?;
        let root = platform::for_game(folder.path())?;
        let scratch = Scratch { root, _folder: folder, installed: installed.clone(), wire };
        scratch.link_game()?;
        scratch.write(&scratch.library(), &robot::harness()?)?;
        let game = installed.game;
        scratch.lay_robot(
            MODULE,
            &scratch.library(),
            robot::data_files(game, &race.entries(game)),
        )?;
        if let Some(guest) = &race.guest {
            let library = scratch.guest_library(guest);
            scratch.write(&library, &guest.library())?;
            let files = guest.data_files(game, &race.guest_entries(game));
            scratch.lay_robot(&guest.name, &library, files)?;
            let destination = serde_json::to_vec(&race.telemetry)?;
            scratch.write(&beside(&library, TELEMETRY_FILE), &destination)?;
        }
        if let Some(file) = &race.tuning {
            let tuning =
                fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
            scratch.write(&Scratch::tuning(race), &tuning)?;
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

    /// Whether the game takes the folder of its program for both `lib` and `data`.
    pub(super) fn is_in_one_folder(&self) -> bool {
        self.installed.lib == self.installed.data
    }

    pub(super) fn lib(&self) -> &'static str {
        if self.is_in_one_folder() { "data" } else { "lib" }
    }

    pub(super) fn library(&self) -> String {
        format!("{}/drivers/{MODULE}/{}", self.lib(), robot::library_name())
    }

    /// TORCS loads it as any robot. In Speed Dreams the harness does, so that game is not to find it.
    pub(super) fn guest_library(&self, guest: &Guest) -> String {
        match self.installed.game {
            Game::Torcs => {
                format!("{}/drivers/{}/{}", self.lib(), guest.name, guest.library_name())
            }
            Game::SpeedDreams => format!("guest/{}", guest.library_name()),
        }
    }

    /// Writes all that goes with a robot's library.
    fn lay_robot(&self, name: &str, library: &str, files: Files) -> Result<()> {
        let installed = &self.installed;
        if let Some(table) = installed.layout.clone().or_else(|| install::stored_layout(installed))
        {
            self.write(&beside(library, table::FILE), table.as_bytes())?;
        }
        for (file, contents) in files {
            self.write(&format!("data/drivers/{name}/{}", file.display()), &contents)?;
        }
        Ok(())
    }

    fn link_game(&self) -> Result<()> {
        let Installation { lib, data, program, .. } = &self.installed;
        if self.is_in_one_folder() {
            let is_needed = |name: &String| {
                let is_code = name.ends_with(DLL_SUFFIX) || program.ends_with(name);
                is_code || ["config", "data"].contains(&name.as_str())
            };
            return self.link_those("data", data, is_needed);
        }
        self.link_all_but("data", data, &["cars", "categories", "drivers", "tracks"])?;
        self.link_all_but("lib", lib, &["drivers", "modules"])?;
        self.link_all_but("lib/modules", &lib.join("modules"), &["simu"])?;
        self.link_all_but("lib/modules/simu", &lib.join("modules/simu"), &[])
    }

    fn tuning(race: &Race) -> String {
        format!("data/drivers/{}/default.xml", race.subject())
    }

    pub(super) fn path(&self, within: &str) -> PathBuf {
        self.root.join(within)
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
            platform::link(self.installed.inside(target), &path)
                .with_context(|| format!("cannot make {}", path.display()))?;
        }
        Ok(())
    }

    /// Makes a real folder of links to what another holds.
    pub(super) fn link_all_but(&self, within: &str, folder: &Path, but: &[&str]) -> Result<()> {
        self.link_those(within, folder, |name| !but.contains(&name.as_str()))
    }

    /// For the folder of a track or car, which may hold any amount that is not worth copying.
    fn link_parts(&self, within: &str, folder: &Path) -> Result<()> {
        let is_part = |name: &String| [".xml", ".ac", ".acc"].iter().any(|it| name.ends_with(it));
        self.link_those(within, folder, |name| platform::HAS_LINKS || is_part(name))
    }

    fn link_those(
        &self,
        within: &str,
        folder: &Path,
        wanted: impl Fn(&String) -> bool,
    ) -> Result<()> {
        let mut names = names_in(folder).into_iter().filter(wanted);
        names.try_for_each(|name| self.link(&format!("{within}/{name}"), &folder.join(name)))
    }

    /// Puts the track where the game looks, and gives its entry for the race manager's file.
    pub(super) fn lay_track(&self, track: &str) -> Result<Section> {
        let Installation { game, data, .. } = &self.installed;
        let for_files = if *game == Game::Torcs { "road" } else { "circuit" }.to_owned();
        let (name, category, contents, parts) = if circuits::is_circuit(track) {
            let circuit = circuits::read(track, Remedies::default())?.track;
            (circuits::name(track), for_files, circuit_file::write(&circuit, circuit.name())?, None)
        } else {
            let mut item = self.installed.track_or_file(track)?;
            let category = if tracks::is_file(track) { for_files } else { item.category() };
            item.file = std::path::absolute(&item.file)?;
            let contents = fs::read(&item.file).with_context(|| format!("cannot read {track}"))?;
            (item.name.clone(), category, contents, Some(item.folder().to_owned()))
        };
        let folder = format!("data/tracks/{category}/{name}");
        self.write(&format!("{folder}/{name}.xml"), &contents)?;
        parts.iter().try_for_each(|parts| self.link_parts(&folder, parts))?;
        // Speed Dreams lists a category only with its description.
        self.link_all_but("data/tracks", &data.join("tracks"), &[&category])?;
        Ok(Section::new(1).text("name", &name).text("category", &category))
    }

    /// Puts the cars that are given as files, and their categories, in the game's folders for them.
    /// It comes before any link to the installed ones.
    pub(super) fn lay_car_files(&self, race: &Race, models: &str, categories: &str) -> Result<()> {
        let copy = |file: &Path, within: String| {
            let contents =
                fs::read(file).with_context(|| format!("cannot read {}", file.display()));
            self.write(&within, &contents?)
        };
        for car in race.grid.iter().map(|entrant| &entrant.car).filter(|car| cars::is_file(car)) {
            let item = self.installed.car_or_file(car)?;
            copy(&item.file, format!("{models}/{0}/{0}.xml", item.name))?;
            self.link_parts(&format!("{models}/{}", item.name), item.folder())?;
            let (category, file) = self.installed.category_of(car)?;
            copy(&file, format!("{categories}/{category}.xml"))?;
        }
        Ok(())
    }

    /// The command that starts the game for this race, to which arguments can be added.
    pub(super) fn command(&self, race: &Race) -> Result<Command> {
        let (root, installed) = (self.root.as_path(), &self.installed);
        let mut shared = vec![root.to_owned()];
        let track = tracks::is_file(&race.track).then(|| PathBuf::from(&race.track));
        let folder = race.telemetry.folder.clone().filter(|_| race.tuning.is_some());
        let others = race.telemetry.others.as_ref().map(|folder| folder.join("any"));
        for file in [track, folder].iter().flatten().chain(&race.telemetry.files).chain(&others) {
            shared.extend(std::path::absolute(file)?.parent().map(Path::to_owned));
        }
        let mut sandbox: Vec<_> =
            shared.iter().map(|it| format!("--filesystem={}", it.display())).collect();
        sandbox.push(format!("--env={}={}", job::VARIABLE, root.display()));
        sandbox.extend(["--unshare=network", "--die-with-parent"].map(String::from));
        let copy =
            installed.program.strip_prefix(&installed.data).map(|it| self.path("data").join(it));
        let program = copy.ok().filter(|_| self.is_in_one_folder());
        let line = installed.command_line(
            program.as_ref().unwrap_or(&installed.program),
            sandbox.into_iter().map(Into::into).collect(),
        );
        let mut command = Command::new(&line[0]);
        command.args(&line[1..]).env(job::VARIABLE, root).current_dir(self.path("data"));
        // Flatpak finds the game through the real one.
        if installed.package != Package::Flatpak {
            command.env("HOME", root);
        }
        Ok(command)
    }

    /// Runs the game to its end, and passes on what our robot logged.
    pub(super) fn play(&self, mut game: Command, job: &Job, race: &Race) -> Result<()> {
        let is_ours = race.guest.is_none();
        Job {
            telemetry: if is_ours { race.telemetry.clone() } else { Default::default() },
            seed: race.seed,
            wants_replay: race.replay.is_some(),
            ..job.clone()
        }
        .save(&self.root)?;
        let log = File::create(self.path(LOG))?;
        game.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let failure = thread::scope(|scope| {
            if let Some(wire) = &self.wire {
                let ((input, told), (said, errors)) = (io::pipe()?, io::pipe()?);
                game.stdin(input).stderr(errors);
                scope.spawn(|| wire.carry(said, told, &log, &self.path(job::TRACK)));
            }
            let is_excused = || self.wire.as_ref().is_some_and(Wire::is_waiting);
            watchdog::run(game, &self.path(job::PROGRESS), &self.path(LOG), is_excused)
        })?;
        self.relay_log(race)?;
        let Some(failure) = failure else { return Ok(()) };
        let activity = fs::read_to_string(self.path(job::PROGRESS));
        let activity = activity.as_deref().unwrap_or("starting, or loading the track and the cars");
        bail!("the game {failure} on {}, while {activity}. {}", race.track, self.last_words())
    }

    /// In the game a flaw in the tuning file or a full disk is a warning, but here it is an error.
    fn relay_log(&self, race: &Race) -> Result<()> {
        // The game has its own way of spelling the folders above.
        let copy = Scratch::tuning(race).replace('/', MAIN_SEPARATOR_STR);
        let log = self.log();
        for line in log.lines().filter(|line| is_from_a_logger(line)) {
            if let Some((_, failure)) =
                line.strip_suffix(CUT_SHORT).and_then(|it| it.split_once("] "))
            {
                console::carry_on(Err(anyhow!("{failure}")));
                continue;
            }
            let native = line.replace('/', MAIN_SEPARATOR_STR);
            let problem = native.find(&format!("{copy}:")).map(|start| &line[start + copy.len()..]);
            match (problem, &race.tuning) {
                (Some(problem), Some(file)) => bail!("{}{problem}", file.display()),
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

fn beside(file: &str, name: &str) -> String {
    format!("{}/{name}", file.rsplit_once('/').unwrap_or_default().0)
}

/// Whether a line is of our robot's log or a guest's, such as `[WARN  unstuck::plugin] ...`.
fn is_from_a_logger(line: &str) -> bool {
    let level = line.strip_prefix('[').and_then(|rest| rest.split_once(' '));
    level.is_some_and(|(level, _)| log::Level::iter().any(|it| it.as_str() == level))
}
