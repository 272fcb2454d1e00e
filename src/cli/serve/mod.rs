//! `unstuck serve`: the SCR server, on the offline model.

mod args;
mod crane;
mod heat;
pub mod in_game;
mod options;
mod port;
mod server;

use anyhow::{Result, bail};
pub use args::Args;
use heat::Grid;
pub use options::Options;
use server::{Ending, Server};

use super::{console, interrupt, offline, replay, results};

pub fn run(args: &Args) -> Result<()> {
    let briefing = args.briefing()?;
    let recording = args.telemetry.begin(1, 1)?;
    let replay = args.replay.claim(1)?;
    let car = briefing.car.name.clone();
    let mut grid = Grid::new(briefing, args, &recording.destination, replay.is_some())?;
    // Only now, so that no repeated handshakes pile up while the opponents plan.
    let mut server = Server::listen(&args.options, args.bind, args.clients)?;
    interrupt::defer();
    if args.options.end_on_input {
        interrupt::on_input();
    }

    let (mut last, mut ending) = (None, Ending::Restart);
    while ending == Ending::Restart {
        ending = match server.await_clients(last.is_some())? {
            Some(ending) => ending,
            None => {
                // The race before has to close the telemetry that this one opens.
                drop(last.take());
                server.serve(last.insert(grid.start()?))?
            }
        };
    }
    server.shut_down();
    if let Some(heat) = last {
        let (race, footage) = heat.finish();
        recording.keep();
        let name = |entrant| args.driver_name(entrant);
        results::print(&[offline::result_of(&race, &car, name)], args.json)?;
        if let Some((file, footage)) = replay.zip(footage) {
            let names: Vec<_> = (0..race.entrants.len()).map(name).collect();
            let title = format!("{}, {car}", race.track.name());
            let reel = footage.into_reel();
            console::carry_on(replay::save("serve", file, &title, &race.track, &names, reel));
        }
    }
    match ending {
        Ending::Gone(why) => bail!("{why}"),
        _ => Ok(()),
    }
}
