//! `unstuck convert`: a circuit's centre line as a track for the games.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{circuit_file, output};
use crate::catalogue::circuits;
use crate::recording::Recorded;
use crate::track::circuit::Remedies;

/// A smaller change of the road's width is not worth a word.
const NOTABLE_M: f32 = 0.1;

#[derive(clap::Args)]
pub struct Args {
    /// A centre line with widths, as TUM and F1TENTH publish them, or a random circuit
    #[arg(value_name = "FILE.csv|random:SEED")]
    circuit: String,
    #[command(flatten)]
    remedies: Remedies,
    /// The games' XML, or with .json.gz a recording for the offline model [default: NAME.xml]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let track = circuits::with_warnings(&args.circuit, args.remedies)?;
    let out = args.out.clone().unwrap_or_else(|| format!("{}.xml", track.name()).into());
    let is_recording = out.to_string_lossy().ends_with(".json.gz");
    ensure!(
        is_recording || out.extension().is_some_and(|it| it == "xml"),
        "{} must end in .xml, or in .json.gz for a recording",
        out.display()
    );
    output::claim(&out)?;
    if is_recording {
        output::write(&out, track.to_recording()?)?;
    } else {
        let xml =
            circuit_file::write(&track, &out.file_stem().unwrap_or_default().to_string_lossy())?;
        output::write(&out, output::sealed_from("convert", args.circuit.as_ref(), xml))?;
    }
    println!("wrote {}: {:.0} m a lap, with no pit lane", out.display(), track.length());
    let [least, most] = circuit_file::widths(&track);
    if !is_recording && most - least > NOTABLE_M {
        println!(
            "The games cannot keep a changing width. The road is {least:.1} m wide throughout; \
             where the circuit has more, up to {most:.1} m, that is a paved border."
        );
    }
    Ok(())
}
