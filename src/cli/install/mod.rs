//! `unstuck install` and `unstuck uninstall`.

mod change;
mod manifest;
mod site;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use change::Change;
use manifest::{Item, Manifest};
pub use site::{Site, user_folder};

use super::game::Installation;
use crate::plugin::{Game, MODULE};

/// The options by which a command picks among the installed games.
#[derive(clap::Args)]
pub struct Games {
    /// The game [default: each one that is installed]
    #[arg(long)]
    game: Option<Game>,
    /// Where the game is installed, such as /usr/local [default: found from PATH]
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// Say what would be done, and do nothing
    #[arg(long)]
    dry_run: bool,
}

impl Games {
    pub fn find(&self) -> Result<Vec<Installation>> {
        let games = self.game.map_or(vec![Game::Torcs, Game::SpeedDreams], |game| vec![game]);
        let (mut found, mut errors) = (Vec::new(), Vec::new());
        for game in games {
            match Installation::find(game, self.prefix.as_deref()) {
                Ok(installed) => found.push(installed),
                Err(error) => errors.push(error.to_string()),
            }
        }
        ensure!(!found.is_empty(), "{}", errors.join("\n"));
        Ok(found)
    }
}

pub fn install(args: &Args) -> Result<()> {
    for installed in args.games.find()? {
        let site = Site::for_installing(&installed)?;
        let (old, wanted) = (Manifest::read(&site)?, site.contents()?);
        let (mut changes, mut items) = (Vec::new(), Vec::new());
        for (place, content) in wanted {
            let path = site.locate(&place);
            let item = Item::new(place, &content);
            let before = old.items.iter().find(|it| it.place == item.place);
            // A file that was there before the first installation is not ours to remove later.
            let is_ours = before.is_some() || path.symlink_metadata().is_err();
            let is_edited = path.exists() && !before.is_some_and(|it| it.is_intact(&path));
            if item.is_intact(&path) {
                items.extend(is_ours.then_some(item));
            } else if is_edited && !path.ends_with(super::robot::library_name()) {
                changes.push(Change::Keep(path));
                items.extend(before.cloned());
            } else {
                changes.push(Change::Write(path, content));
                items.push(item);
            }
        }
        let stale = old.items.iter().filter(|it| !items.iter().any(|new| new.place == it.place));
        changes.extend(stale.filter_map(|item| removal(&site, item)));
        let mut folders = old.folders;
        folders.extend(change::missing_folders(&changes));
        changes.push(Manifest::new(items, folders).write(&site)?);
        carry_out(&changes, args.dry_run)?;
        if !args.dry_run {
            println!("\n{}", how_to_race(&site));
        }
    }
    Ok(())
}

pub fn uninstall(args: &Args) -> Result<()> {
    // Backwards, since the first game's installation made the folders that both share.
    for installed in args.games.find()?.into_iter().rev() {
        let mut sites = Site::all(&installed);
        sites.retain(|site| Manifest::path(site).exists());
        if sites.is_empty() {
            println!("{MODULE} was not installed for {} by `{MODULE} install`.", installed.game);
        }
        // Another user's installation is left alone, unless it is the only one.
        if sites.iter().any(Site::is_writable) {
            sites.retain(Site::is_writable);
        }
        for site in sites {
            let manifest = Manifest::read(&site)?;
            let mut changes: Vec<_> =
                manifest.items.iter().filter_map(|item| removal(&site, item)).collect();
            changes.push(Change::Remove(Manifest::path(&site)));
            let mut folders = manifest.folders;
            folders.extend(manifest.items.iter().filter_map(|it| site.driver_folder(&it.place)));
            changes.extend(folders.into_iter().rev().map(Change::RemoveIfEmpty));
            carry_out(&changes, args.dry_run)?;
        }
    }
    Ok(())
}

fn removal(site: &Site, item: &Item) -> Option<Change> {
    let path = site.locate(&item.place);
    path.symlink_metadata().ok()?;
    Some(if item.is_intact(&path) { Change::Remove(path) } else { Change::Keep(path) })
}

fn carry_out(changes: &[Change], dry_run: bool) -> Result<()> {
    if !dry_run {
        super::interrupt::held_off(|| change::apply(changes))?;
    }
    changes
        .iter()
        .filter_map(|change| change.describe(dry_run))
        .for_each(|line| println!("{line}"));
    Ok(())
}

fn how_to_race(site: &Site) -> String {
    let game = site.installed.game;
    let start =
        site.launcher.as_ref().map_or("as usual".to_owned(), |it| format!("with {}", it.display()));
    let menu = match game {
        Game::Torcs => "Race > Quick Race > Configure Race, and accept a track",
        Game::SpeedDreams => "Race > Quick Race > Configure, and go past the track",
    };
    format!(
        "Start {game} {start}. Choose {menu}: the drivers are \"{MODULE} 1\", the fastest, to \"{MODULE} 10\"."
    )
}
