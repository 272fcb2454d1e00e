//! `unstuck package`: writes the robot's folder, for a packager or a manual installation.

use std::path::PathBuf;

use anyhow::Result;

use super::guest::Guest;
use super::{output, robot};
use crate::plugin::{Game, MODULE};

#[derive(clap::Args)]
pub struct Args {
    /// The game to write it for
    #[arg(long)]
    game: Game,
    /// A library of your own, built with `unstuck::robot!`, to write in place of unstuck
    #[arg(long, value_name = "FILE")]
    robot: Option<PathBuf>,
    /// Where to write the robot's folder
    dir: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let game = args.game;
    let (folder, files) = match args.robot.as_deref().map(Guest::read).transpose()? {
        Some(guest) => {
            let mut files = guest.data_files(game, &guest.entries(game));
            files.push((guest.library_name().into(), guest.library()));
            (args.dir.join(guest.name), files)
        }
        None => {
            let mut files = robot::data_files(game, &robot::entries(game));
            files.push((robot::library_name().into(), robot::library()?));
            (args.dir.join(MODULE), files)
        }
    };
    files.iter().try_for_each(|(path, _)| output::claim_with_folders(&folder.join(path)))?;
    files.iter().try_for_each(|(path, contents)| output::write(&folder.join(path), contents))?;
    println!("{}", folder.display());
    Ok(())
}
