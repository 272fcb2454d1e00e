//! `unstuck package`: writes the robot's folder, for a packager or a manual installation.

use std::path::PathBuf;

use anyhow::Result;

use super::{output, robot};
use crate::plugin::{Game, MODULE};

#[derive(clap::Args)]
pub struct Args {
    /// The game to write it for
    #[arg(long)]
    game: Game,
    /// Where to write the folder `unstuck`
    dir: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = args.dir.join(MODULE);
    let mut files = robot::data_files(args.game, &robot::entries(args.game), None);
    files.push((robot::library_name().into(), robot::library()?));
    files.iter().try_for_each(|(path, _)| output::claim_with_folders(&folder.join(path)))?;
    files.iter().try_for_each(|(path, contents)| output::write(&folder.join(path), contents))?;
    println!("{}", folder.display());
    Ok(())
}
