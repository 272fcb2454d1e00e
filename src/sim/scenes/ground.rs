//! The proving ground on which scenes are played: two straights and two bends, built to order.

use std::f32::consts::PI;
use std::sync::Arc;

use crate::geometry::{Pose, Side};
use crate::track::{Grid, Layout, Segment, Strip, Style, Surface, Track, Verge};

/// The first straight begins at the start line. Lengths are in metres.
const STRAIGHT: f32 = 300.0;
const BEND_RADIUS: f32 = 60.0;
const SEGMENT: f32 = 10.0;
const PIT_WALL: Style = Style::Wall(1.0);
const PIT_WALL_THICKNESS: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub enum Soil {
    Asphalt,
    Grass,
    Sand,
}

/// What lies beside one segment of the road.
#[derive(Clone, Copy, Debug)]
pub struct Beside {
    pub soil: Soil,
    /// At the segment's start and end.
    pub width: [f32; 2],
    /// How much it falls per metre, away from the road.
    pub fall: f32,
    pub has_pit_wall: bool,
}

impl Beside {
    pub const fn of(soil: Soil, width: f32) -> Beside {
        Beside { soil, width: [width; 2], fall: 0.0, has_pit_wall: false }
    }
}

/// `beside` is asked for each segment, by the distance at which that starts.
pub fn proving_ground(road_width: f32, beside: fn(f32, Side) -> Beside) -> Arc<Track> {
    let bend = PI * BEND_RADIUS;
    let (mut pose, mut distance, mut segments) = (Pose::default(), 0.0, Vec::new());
    for (whole, curvature) in [(STRAIGHT, 0.0), (bend, BEND_RADIUS.recip())].repeat(2) {
        let count = (whole / SEGMENT).round();
        for _ in 0..count as u32 {
            let (length, road) = (whole / count, flat(Soil::Asphalt, [road_width; 2]));
            let verges = Side::BOTH.map(|side| verge(beside(distance, side), side));
            segments.push(Segment {
                start: pose.position,
                heading: pose.heading,
                length,
                curvature,
                road,
                verges,
            });
            (pose, distance) = (pose.advanced(length, curvature), distance + length);
        }
    }
    let (name, author) = ("proving ground".to_owned(), String::new());
    let layout = Layout {
        name,
        author,
        surfaces: surfaces(),
        segments,
        pits: None,
        grid: Grid::default(),
        names: Vec::new(),
    };
    Arc::new(Track::try_from(layout).expect("the proving ground is a sound track"))
}

/// In the order of [`Soil`], and then the barrier's. The figures are usual ones in TORCS.
fn surfaces() -> Vec<Surface> {
    let figures =
        [("asphalt", 1.2, 0.001), ("grass", 0.6, 0.01), ("sand", 0.6, 0.15), ("barrier", 0.0, 0.0)];
    let surface = |(name, friction, rolling_resistance): (&str, f32, f32)| Surface {
        name: name.to_owned(),
        friction,
        rolling_resistance,
        roughness: 0.0,
        wavenumber: 0.0,
        rebound: 0.5,
        damage: 10.0,
    };
    figures.into_iter().map(surface).collect()
}

fn flat(soil: Soil, width: [f32; 2]) -> Strip {
    Strip { surface: soil as u16, width, height: [0.0; 2], slope: [0.0; 2], style: Style::Flat }
}

fn verge(Beside { soil, width, fall, has_pit_wall }: Beside, side: Side) -> Verge {
    const BARRIER: u16 = 3;
    let wall = Strip { style: PIT_WALL, ..flat(Soil::Asphalt, [PIT_WALL_THICKNESS; 2]) };
    let width = width.map(|width| if has_pit_wall { width - PIT_WALL_THICKNESS } else { width });
    // A strip's height is that of its right edge.
    let height = width.map(|width| if side == Side::Right { -fall * width } else { 0.0 });
    let ground = Strip { height, slope: [-side.sign() * fall; 2], ..flat(soil, width) };
    Verge {
        strips: has_pit_wall.then_some(wall).into_iter().chain([ground]).collect(),
        barrier: BARRIER,
    }
}
