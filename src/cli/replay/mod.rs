//! `--replay`: one page that plays a whole race from above.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::output;
use super::page::{Page, rounded};
use super::picture::ground::{self, Shape};
use crate::telemetry::footage::Reel;
use crate::track::{Place, Track};

/// The option by which a command films its race.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Replay {
    /// Write a page that plays the whole race from above
    #[arg(long, value_name = "FILE.html")]
    replay: Option<PathBuf>,
}

impl Replay {
    /// The file, if one is asked for and can take that many races.
    pub fn claim(&self, races: usize) -> Result<Option<&Path>> {
        self.replay.as_deref().map(|file| claim(file, races)).transpose()
    }
}

/// Fails now, before the work, unless the file can take the replay of that many races.
pub fn claim(file: &Path, races: usize) -> Result<&Path> {
    ensure!(races == 1, "a replay takes one track or scene, and {races} are given");
    let ending = file.extension().map(|it| it.to_string_lossy().to_lowercase());
    let is_page = ending.is_none_or(|it| it == "html" || it == "htm");
    ensure!(is_page, "{}: a replay is a page, and ends in .html", file.display());
    output::claim(file).map(|()| file)
}

/// `drivers` are names, in the order of the grid.
pub fn save(
    command: &str,
    file: &Path,
    title: &str,
    track: &Track,
    drivers: &[String],
    reel: Reel,
) -> Result<()> {
    let page = Page {
        title,
        style: include_str!("replay.css"),
        body: include_str!("body.html"),
        data: json!({ "track": outline(track), "drivers": drivers, "reel": reel }),
        scripts: &[
            include_str!("road.js"),
            include_str!("reel.js"),
            include_str!("camera.js"),
            include_str!("marks.js"),
            include_str!("panel.js"),
            include_str!("player.js"),
            include_str!("controls.js"),
            include_str!("page.js"),
        ],
    };
    output::write(file, output::sealed(command, page.to_html()))
}

/// The track, as `road.js` reads it.
fn outline(track: &Track) -> Value {
    let start_of = |segment| track.distance(Place { segment, ..Place::default() });
    let arcs = track.segments().iter().enumerate().map(|(index, it)| {
        let [distance, x, y] = [start_of(index), it.start.x, it.start.y].map(|m| rounded(m, 3));
        [distance, x, y, rounded(it.heading, 5), rounded(it.curvature, 7)]
    });

    let shapes = ground::shapes(track).into_iter().map(|Shape { colour, line_px, points }| {
        let points: Vec<_> = points.iter().map(|it| [it.x, it.y].map(|m| rounded(m, 2))).collect();
        json!({ "colour": colour, "line_px": line_px, "points": points })
    });
    json!({
        "length": track.length(),
        "arcs": arcs.collect::<Value>(),
        "names": track.named_distances().collect::<Vec<_>>(),
        "shapes": shapes.collect::<Value>(),
    })
}
