//! What a layout must satisfy so that no query on it can panic or run away.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use super::{Layout, Pits, Segment, Strip, Style, Surface};

pub const MOST_SEGMENTS: usize = 100_000;
/// Queries look at every segment near a car, so these must not be countless.
const MOST_SEGMENTS_PER_METRE: usize = 50;
const LAP_LENGTHS_M: RangeInclusive<f32> = 30.0..=200_000.0;
const COORDINATES_M: RangeInclusive<f32> = -1e6..=1e6;

pub fn layout(layout: &Layout) -> Result<(), String> {
    if layout.segments.len() > MOST_SEGMENTS {
        return Err(format!(
            "it has {} segments, and the limit is {MOST_SEGMENTS}",
            layout.segments.len()
        ));
    }
    for each in &layout.surfaces {
        surface(each).map_err(|cause| format!("surface \"{}\": {cause}", each.name))?;
    }
    for (index, each) in layout.segments.iter().enumerate() {
        segment(each, layout.surfaces.len())
            .map_err(|cause| format!("segment {index}: {cause}"))?;
    }
    let mut runs = layout.segments.chunks_exact(MOST_SEGMENTS_PER_METRE);
    if runs.any(|run| run.iter().map(|segment| segment.length).sum::<f32>() < 1.0) {
        return Err(format!(
            "it has more than the limit of {MOST_SEGMENTS_PER_METRE} segments in a metre"
        ));
    }
    let firsts = layout.names.iter().map(|it| it.first).chain([layout.segments.len()]);
    if !firsts.is_sorted_by(|a, b| a < b) {
        return Err("its names must each begin at one of its segments, in their order".to_owned());
    }
    let length = layout.segments.iter().map(|segment| segment.length).sum();
    within("the lap's length", [length], LAP_LENGTHS_M)?;
    layout
        .pits
        .iter()
        .try_for_each(|each| pits(each, length))
        .map_err(|cause| format!("pits: {cause}"))
}

fn within(
    what: &str,
    values: impl IntoIterator<Item = f32>,
    range: RangeInclusive<f32>,
) -> Result<(), String> {
    match values.into_iter().find(|value| !range.contains(value)) {
        Some(value) => {
            Err(format!("{what} is {value}, outside {} to {}", range.start(), range.end()))
        }
        None => Ok(()),
    }
}

fn known(surface: u16, surfaces: usize) -> Result<(), String> {
    if usize::from(surface) < surfaces {
        Ok(())
    } else {
        Err(format!("there is no surface {surface}"))
    }
}

fn surface(surface: &Surface) -> Result<(), String> {
    within("friction", [surface.friction], 0.0..=100.0)?;
    within("rolling resistance", [surface.rolling_resistance], 0.0..=100.0)?;
    within("roughness", [surface.roughness], -10.0..=10.0)?;
    within("rebound or damage", [surface.rebound, surface.damage], 0.0..=1e6)?;
    within("wavenumber", [surface.wavenumber], -1e6..=1e6)
}

pub fn segment(segment: &Segment, surfaces: usize) -> Result<(), String> {
    within("its start", segment.start.to_array(), COORDINATES_M)?;
    within("its heading", [segment.heading], -1e4..=1e4)?;
    within("its length", [segment.length], 1e-6..=*LAP_LENGTHS_M.end())?;
    within("its arc", [segment.curvature * segment.length], -1.001 * TAU..=1.001 * TAU)?;
    within("the road's width", segment.road.width, 1.0..=1000.0)?;
    strip(&segment.road, surfaces)?;
    segment.verges.iter().try_for_each(|verge| {
        known(verge.barrier, surfaces)?;
        verge.strips.iter().try_for_each(|each| strip(each, surfaces))
    })
}

fn strip(strip: &Strip, surfaces: usize) -> Result<(), String> {
    known(strip.surface, surfaces)?;
    within("a width", strip.width, -1e4..=1e4)?;
    within("a height", strip.height, COORDINATES_M)?;
    within("a slope", strip.slope, -100.0..=100.0)?;
    match strip.style {
        Style::Flat => Ok(()),
        Style::Kerb(height) | Style::Wall(height) => {
            within("a border's height", [height], -1e3..=1e3)
        }
    }
}

fn pits(pits: &Pits, lap_length: f32) -> Result<(), String> {
    let on_the_lap = -lap_length..=2.0 * lap_length;
    within("a distance", [pits.entry, pits.start, pits.end, pits.exit], on_the_lap.clone())?;
    within("a box's distance", pits.boxes.iter().map(|each| each.distance), on_the_lap)?;
    within("a box's offset", pits.boxes.iter().map(|each| each.offset), -1e4..=1e4)?;
    within("the speed limit", [pits.speed_limit], 0.1..=1e3)?;
    within("a box's size", [pits.box_length, pits.box_width], 0.0..=1e3)
}
