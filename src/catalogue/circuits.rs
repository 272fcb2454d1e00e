//! The tracks that no game has a file of: a centre line's CSV, and `random:SEED`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::input;
use crate::track::Track;
use crate::track::circuit::{self, Circuit, Remedies};

const RANDOM: &str = "random:";
/// Of centre lines, and of the other forms of a circuit, which their reader refuses by name.
const ENDINGS: [&str; 9] = ["csv", "tsv", "txt", "geojson", "gpx", "kml", "npy", "npz", "xlsx"];
/// Half a million points.
const MOST_BYTES: usize = 32 << 20;

/// Whether a track's name or path is one of those.
pub fn is_circuit(track: &str) -> bool {
    let path = Path::new(track);
    path.extension().is_some_and(|it| ENDINGS.iter().any(|end| it.eq_ignore_ascii_case(end)))
        || (track.starts_with(RANDOM) && !path.is_file())
}

/// What the track is called in results and in a game's folders.
#[cfg(feature = "cli")]
pub fn name(track: &str) -> String {
    let stem = || Path::new(track).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    seed(track).and_then(Result::ok).map_or_else(stem, |seed| format!("random-{seed}"))
}

pub fn read(track: &str, remedies: Remedies) -> Result<Circuit> {
    if let Some(seed) = seed(track) {
        ensure!(
            remedies.scale.is_none() && !remedies.close,
            "--scale and --close are for a file; {track} takes only --width"
        );
        return Ok(match remedies.width {
            Some(width) => circuit::random_with_width(seed?, width)?,
            None => Circuit { track: circuit::random(seed?), remarks: Vec::new() },
        });
    }
    let bytes = input::read(track.as_ref(), MOST_BYTES).with_context(|| track.to_owned())?;
    Ok(circuit::from_centre_line(&bytes, track.as_ref(), remedies)?)
}

/// The same, with a warning of where it differs from its file.
pub fn with_warnings(track: &str, remedies: Remedies) -> Result<Track> {
    let Circuit { track, remarks } = read(track, remedies)?;
    remarks.iter().for_each(|remark| drop(writeln!(io::stderr(), "warning: {remark}")));
    Ok(track)
}

fn seed(track: &str) -> Option<Result<u64>> {
    let seed = track.strip_prefix(RANDOM).filter(|_| !Path::new(track).is_file())?;
    let wrong = || format!("\"{track}\": the seed must be a whole number, as in {RANDOM}7");
    Some(seed.parse().ok().with_context(wrong))
}
