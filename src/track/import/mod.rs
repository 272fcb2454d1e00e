//! Builds a track from its XML file, as the games do. Versions 3, 4 and 5 are read.

mod audit;
mod pits;
mod profile;
mod road;
mod shape;
mod source;
mod surfaces;
#[cfg(test)]
mod tests;
mod verge;

use std::ops::Range;

use source::Source;

use super::{Grid, Layout, SegmentName, Track};
use crate::geometry::Side;
use crate::params::{Document, Fields, Inspector, Problem};

/// The outermost sections in which a missing file does no harm, or is made up for.
const DISPENSABLE: [&str; 4] = ["Surfaces", "Objects", "Graphic", "Cameras"];

#[derive(Clone, Debug)]
pub struct Imported {
    pub track: Track,
    /// One for each segment of the file.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub origins: Vec<Origin>,
    /// Whether a lap can be driven, even if the loop does not quite close.
    pub is_circuit: bool,
}

/// Which segment of the file some of the track's segments come from.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub struct Origin {
    pub name: String,
    pub file: std::sync::Arc<std::path::Path>,
    pub line: u32,
    pub segments: Range<usize>,
}

/// Fails where no track can be built. Whatever else is wrong goes to the inspector.
pub fn import(
    document: Document,
    has_speed_dreams_data: bool,
    inspector: &Inspector,
) -> Result<Imported, Problem> {
    let document = document.complete(&DISPENSABLE)?;
    document.root.refuse_repeats()?;
    document.oddities.iter().for_each(|oddity| inspector.warn(oddity.clone()));
    let built = build(&Source::new(&document, inspector, has_speed_dreams_data)?);
    // A number that was misread is the cause of whatever else went wrong.
    inspector.verdict().and(built)
}

fn build(source: &Source) -> Result<Imported, Problem> {
    let road = road::build(source)?;
    let pits = pits::read(source, &road);
    let name = source.document.file.file_stem().unwrap_or_default();
    let names = (road.stretches.iter())
        .map(|it| SegmentName { name: it.section.name.clone(), first: it.segments.start });
    let layout = Layout {
        names: names.collect(),
        name: name.to_string_lossy().into_owned(),
        author: source.root.child("Header").text("author").unwrap_or("none").to_owned(),
        surfaces: road.surfaces,
        segments: road.segments,
        pits,
        grid: grid(source.root.child("Starting Grid")),
    };
    let track = Track::try_from(layout).map_err(|cause| source.problem(cause))?;
    source.main.inspector.verdict()?;
    audit::inspect(source, &track, &road.stretches);
    let origins = road.stretches.into_iter().map(|road::Stretch { section, segments }| Origin {
        name: section.name.clone(),
        file: section.file.clone(),
        line: section.line,
        segments,
    });
    Ok(Imported { is_circuit: audit::is_circuit(&track), track, origins: origins.collect() })
}

fn grid(fields: Fields) -> Grid {
    let side = |word| if word == "left" { Side::Left } else { Side::Right };
    Grid {
        abreast: fields.number("rows", "").map(|rows| rows as u32),
        pole_side: fields.choice("pole position side", &["left", "right"]).map(side),
        to_start: fields.number("distance to start", "m"),
        between_ranks: fields.number("distance between columns", "m"),
        stagger: fields.number("offset within a column", "m"),
        drop_height: fields.number("initial height", "m"),
    }
}
