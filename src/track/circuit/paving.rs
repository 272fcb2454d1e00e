//! Lays road, run-offs and walls along a course, as far as there is room for them.

use std::f32::consts::TAU;

use glam::DVec2;

use super::bridges;
use super::course::{Course, Piece};
use crate::geometry::Side;
use crate::track::{Grid, Layout, Segment, Strip, Style, Surface, Verge};

const LONGEST_STEP_M: f64 = 5.0;
const SHARPEST_STEP: f64 = 10f64.to_radians();
/// Of grass, between the paving and the wall.
const RUN_OFF_M: f64 = 8.0;
const LEAST_RUN_OFF_M: f64 = 0.25;
/// A wall keeps this far from the middle between two parts of the road.
const WALL_CLEARANCE_M: f64 = 0.5;
/// By how much a wall may come in over a metre of road.
const STEEPEST_TAPER: f64 = 0.2;
/// A road that lies this much higher passes over another.
const HEADROOM_M: f64 = 3.0;
/// A car just fits.
pub const LEAST_HALF_WIDTH_M: f64 = 1.25;

const ASPHALT: u16 = 0;
const GRASS: u16 = 1;
const BARRIER: u16 = 2;

pub struct Paved {
    pub layout: Layout,
    /// The most that was cut off a side of the road for want of room, and at what share of the lap.
    pub narrowed: (f64, f64),
    pub has_bridge: bool,
}

/// `widths` gives the paving to the right and left at a share of the lap. The error is the share at
/// which there is no room for a road.
pub fn pave(name: &str, course: &Course, widths: impl Fn(f64) -> [f64; 2]) -> Result<Paved, f64> {
    let steps = course.steps(LONGEST_STEP_M, SHARPEST_STEP);
    let distances = sums(steps.iter().map(|step| step.length));
    let (count, lap) = (steps.len(), distances[steps.len()]);
    let heights = bridges::heights(&steps, &distances);
    let wanted: Vec<_> = distances[..count].iter().map(|it| widths(it / lap)).collect();
    if let Some(index) = second_pass(&steps, &distances, &heights) {
        return Err(distances[index] / lap);
    }
    let walls = Side::BOTH.map(|side| {
        let wall = |index: usize| {
            let room = room(&steps, &heights, index, side) - WALL_CLEARANCE_M;
            room.min(wanted[index][side as usize] + RUN_OFF_M)
        };
        tapered((0..count).map(wall).collect(), &steps)
    });
    let nearest_wall = |index: usize| walls[0][index].min(walls[1][index]);
    let tightest = (0..count).min_by(|&a, &b| nearest_wall(a).total_cmp(&nearest_wall(b)));
    if let Some(index) =
        tightest.filter(|&it| nearest_wall(it) < LEAST_HALF_WIDTH_M + LEAST_RUN_OFF_M)
    {
        return Err(distances[index] / lap);
    }
    let (mut segments, mut narrowed) = (Vec::with_capacity(count), (0.0, 0.0));
    for (index, step) in steps.iter().enumerate() {
        let ends = [index, (index + 1) % count];
        let walls = [0, 1].map(|side| ends.map(|end| walls[side][end]));
        let paved = [0, 1].map(|side| {
            let wanted = 0.5 * (wanted[ends[0]][side] + wanted[ends[1]][side]);
            let paved = wanted.min(walls[side][0].min(walls[side][1]) - LEAST_RUN_OFF_M);
            if wanted - paved > narrowed.0 {
                narrowed = (wanted - paved, distances[index] / lap);
            }
            paved
        });
        segments.push(segment(step, ends.map(|end| heights[end] as f32), paved, walls));
    }
    let layout = Layout {
        name: name.to_owned(),
        author: String::new(),
        surfaces: surfaces(),
        segments,
        pits: None,
        grid: Grid::default(),
        names: Vec::new(),
    };
    Ok(Paved { layout, narrowed, has_bridge: heights.iter().any(|&it| it > 0.0) })
}

/// 0, and then the sum of all the lengths so far.
pub fn sums(lengths: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sums = vec![0.0];
    lengths.for_each(|length| sums.push(sums[sums.len() - 1] + length));
    sums
}

/// The first step that runs on the line of an earlier one, where no circle would tell.
fn second_pass(steps: &[Piece], distances: &[f64], heights: &[f64]) -> Option<usize> {
    let lap = distances[steps.len()];
    let meet = |early: usize, late: usize| {
        steps[early].start.distance_squared(steps[late].start) < (0.6 * LONGEST_STEP_M).powi(2)
            && (2.0 * LONGEST_STEP_M..lap - 2.0 * LONGEST_STEP_M)
                .contains(&(distances[late] - distances[early]))
            && (heights[late] - heights[early]).abs() < HEADROOM_M
    };
    (0..steps.len()).find(|&late| (0..late).any(|early| meet(early, late)))
}

/// The radius of the largest circle that touches the centre line at the start of a step and holds
/// none of it. Both a tight corner and another part of the road make it small.
fn room(steps: &[Piece], heights: &[f64], index: usize, side: Side) -> f64 {
    let (own, sign) = (steps[index], f64::from(side.sign()));
    let outwards = sign * DVec2::from_angle(own.heading).perp();
    let before = steps[(index + steps.len() - 1) % steps.len()];
    let mut curvature = (sign * own.curvature).max(sign * before.curvature).max(0.0);
    for (other, _) in
        steps.iter().zip(heights).filter(|(_, it)| (*it - heights[index]).abs() < HEADROOM_M)
    {
        let apart = other.start - own.start;
        let (across, squared) = (2.0 * apart.dot(outwards), apart.length_squared());
        // The rounding of a point that is very near would pass for a corner.
        if across > curvature * squared && squared > 1.0 {
            curvature = across / squared;
        }
    }
    curvature.recip()
}

fn tapered(mut walls: Vec<f64>, steps: &[Piece]) -> Vec<f64> {
    let count = walls.len();
    // Twice round in each direction, to get past the start line.
    for index in (0..2 * count).chain((0..2 * count).rev()) {
        let (this, next) = (index % count, (index + 1) % count);
        let most = walls[this].min(walls[next]) + STEEPEST_TAPER * steps[this].length;
        (walls[this], walls[next]) = (walls[this].min(most), walls[next].min(most));
    }
    walls
}

/// The road lies evenly about the centre line, so what one side has more is a paved border.
fn segment(step: &Piece, height: [f32; 2], paved: [f64; 2], walls: [[f64; 2]; 2]) -> Segment {
    let strip = |surface, width: [f64; 2]| Strip {
        surface,
        width: width.map(|it| it as f32),
        height,
        slope: [0.0; 2],
        style: Style::Flat,
    };
    let half_width = paved[0].min(paved[1]);
    let verge = |side: usize| {
        let border =
            (paved[side] > half_width).then(|| strip(ASPHALT, [paved[side] - half_width; 2]));
        let run_off = strip(GRASS, walls[side].map(|wall| wall - paved[side]));
        Verge { strips: border.into_iter().chain([run_off]).collect(), barrier: BARRIER }
    };
    Segment {
        start: step.start.as_vec2(),
        heading: step.heading as f32,
        length: step.length as f32,
        curvature: step.curvature as f32,
        road: strip(ASPHALT, [2.0 * half_width; 2]),
        verges: [verge(0), verge(1)],
    }
}

/// With the figures of TORCS's surfaces of those names.
fn surfaces() -> Vec<Surface> {
    let surface =
        |name: &str, friction, rolling_resistance, roughness, wavelength_m: f32| Surface {
            name: name.to_owned(),
            friction,
            rolling_resistance,
            roughness,
            wavenumber: TAU / wavelength_m,
            rebound: 0.5,
            damage: 10.0,
        };
    vec![
        surface("asphalt", 1.2, 0.001, 0.0, 1.0),
        surface("grass", 0.4, 0.01, 0.025, 0.5),
        surface("barrier", 0.0, 0.001, 0.015, 4.0),
    ]
}
