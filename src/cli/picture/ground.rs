//! A track as flat shapes in the world's metres, for pictures and replays to draw.

use glam::Vec2;

use crate::geometry::{Rectangle, Side, lerp};
use crate::track::{PitBox, Pits, Place, Strip, Style, Track};

pub const ROAD: &str = "#b4b7bb";
pub const VERGE: &str = "#dadce0";
pub const WALL: &str = "#202124";
const PIT_LANE: &str = "#c6d4ea";
const PIT_BOX: &str = "#5b7bb0";

/// Arcs are drawn as chords that turn by no more than this.
const CHORD_TURN: f32 = 0.05;
/// Shapes span few segments, so that a close-up can leave out those beyond its sight.
const MOST_JOINED: usize = 24;

pub struct Shape {
    pub colour: &'static str,
    /// None for an area.
    pub line_px: Option<f32>,
    pub points: Vec<Vec2>,
}

/// The ground between two edges of a segment, each given by its offsets at start and end.
struct Band {
    colour: &'static str,
    edges: [[f32; 2]; 2],
}

/// Later shapes cover earlier ones.
pub fn shapes(track: &Track) -> Vec<Shape> {
    let count = track.segments().len();
    let bands: Vec<_> = (0..count).map(|segment| (segment, bands(track, segment))).collect();
    let is_alike = |a: &[Band], b: &[Band]| {
        a.iter().map(|band| band.colour).eq(b.iter().map(|band| band.colour))
    };
    let mut shapes = Vec::new();
    for run in bands.chunk_by(|a, b| is_alike(&a.1, &b.1)).flat_map(|it| it.chunks(MOST_JOINED)) {
        for (index, &Band { colour, .. }) in run[0].1.iter().enumerate() {
            let [one, other] = [0, 1].map(|side| {
                run.iter().flat_map(move |(at, bands)| edge(track, *at, bands[index].edges[side]))
            });
            shapes.push(Shape::new(colour, None, one.chain(other.rev())));
        }
    }
    for first in (0..count).step_by(MOST_JOINED) {
        for side in Side::BOTH {
            let segments = (first..=count.min(first + MOST_JOINED)).map(|it| it % count);
            let points = segments.flat_map(|segment| barrier(track, segment, side));
            shapes.push(Shape::new(WALL, Some(1.0), points));
        }
    }
    if let Some(pits) = track.pits() {
        shapes.extend(pits.boxes.iter().map(|it| pit_box(track, pits, it)));
    }
    let half = track.segments()[0].half_width();
    let start_line = [-half, half].map(|offset| track.pose(track.place(0.0, offset)).position);
    shapes.push(Shape::new("#fff", Some(3.0), start_line));
    shapes
}

impl Shape {
    fn new(
        colour: &'static str,
        line_px: Option<f32>,
        points: impl IntoIterator<Item = Vec2>,
    ) -> Shape {
        const SAME_POINT_M: f32 = 0.02;
        let mut points: Vec<Vec2> = points.into_iter().collect();
        points.dedup_by(|a, b| a.distance(*b) < SAME_POINT_M);
        Shape { colour, line_px, points }
    }
}

fn pit_box(track: &Track, pits: &Pits, &PitBox { distance, offset }: &PitBox) -> Shape {
    let size = Vec2::new(pits.box_length, pits.box_width);
    let corners = Rectangle::new(track.pose(track.place(distance, offset)), size).corners();
    Shape::new(PIT_BOX, Some(1.0), corners.into_iter().chain([corners[0]]))
}

fn bands(track: &Track, segment: usize) -> Vec<Band> {
    let middle = Place { segment, along: 0.5 * track.segments()[segment].length, offset: 0.0 };
    let segment = &track.segments()[segment];
    let half = segment.half_width();
    let road = Band { colour: road_colour(track, &segment.road), edges: [[-half; 2], [half; 2]] };
    let mut bands = vec![road];
    for side in Side::BOTH {
        let mut inner = [side.sign() * half; 2];
        for strip in &segment.verge(side).strips {
            let outer = [0, 1].map(|end| inner[end] + side.sign() * strip.width[end].abs());
            let colour = match verge_colour(track, strip) {
                VERGE if track.is_by_pit_lane(middle, side) => PIT_LANE,
                colour => colour,
            };
            bands.push(Band { colour, edges: [inner, outer] });
            inner = outer;
        }
    }
    bands
}

/// A line along a segment, from one offset at its start to another at its end.
fn edge(track: &Track, segment: usize, offsets: [f32; 2]) -> impl DoubleEndedIterator<Item = Vec2> {
    let each = &track.segments()[segment];
    let chords = ((each.length * each.curvature).abs() / CHORD_TURN) as usize + 1;
    (0..=chords).map(move |index| {
        let share = index as f32 / chords as f32;
        let offset = lerp(offsets, share);
        track.pose(Place { segment, along: share * each.length, offset }).position
    })
}

fn barrier(track: &Track, segment: usize, side: Side) -> impl Iterator<Item = Vec2> {
    let offset =
        |along| side.sign() * track.to_barrier(Place { segment, along, offset: 0.0 }, side);
    edge(track, segment, [0.0, track.segments()[segment].length].map(offset))
}

fn road_colour(track: &Track, road: &Strip) -> &'static str {
    if track.surface(road.surface).name.contains("dirt") { "#c4ab8c" } else { ROAD }
}

fn verge_colour(track: &Track, strip: &Strip) -> &'static str {
    let name = track.surface(strip.surface).name.to_lowercase();
    match strip.style {
        Style::Wall(_) => WALL,
        Style::Kerb(_) => "#e8a9a4",
        _ if name.contains("grass") => "#d3e5c3",
        _ if ["sand", "dirt", "gravel"].iter().any(|loose| name.contains(loose)) => "#efe2bd",
        _ => VERGE,
    }
}
