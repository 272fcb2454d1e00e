//! Where a line may go: clear of walls, on good ground and within the corner-cutting rule.

use glam::DVec2;

use crate::car::Spec;
use crate::driver::tuning::LineTuning;
use crate::geometry::Side;
use crate::track::{CUTTING_LIMIT_WIDTHS, Place, Strip, Style, Track};

/// Between two gates, in metres along the centre line.
const SPACING: f32 = 2.5;
/// A line keeps this share of a curve's radius from its centre, where the gates cross.
const LEAST_RADIUS_SHARE: f32 = 0.3;
/// A corridor is never narrower than this, in metres.
const LEAST_WIDTH: f32 = 0.02;

/// A line across the track, which a path crosses at some offset.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    /// On the centre line.
    pub place: Place,
    pub centre: DVec2,
    /// The unit vector to the left.
    pub across: DVec2,
    /// The least and the greatest offset for the car's centre of gravity.
    pub limits: [f32; 2],
}

/// Evenly spaced gates all round the lap, the first on the start line.
#[derive(Clone, Debug)]
pub struct Corridor {
    pub gates: Vec<Gate>,
}

impl Corridor {
    pub fn new(track: &Track, spec: &Spec, tuning: &LineTuning) -> Corridor {
        let count = (track.length() / SPACING).round() as usize;
        let spacing = track.length() / count as f32;
        let gate = |index: usize| {
            let distance = index as f32 * spacing;
            let place = track.place(distance, 0.0);
            let [right, left] = Side::BOTH.map(|side| {
                // The body reaches past the gate, and the line must be safe between the gates too.
                let reach = 0.5 * (spec.size.x + spacing);
                let around = [-1.0, -0.5, 0.0, 0.5, 1.0]
                    .map(|share| track.place(distance + share * reach, 0.0));
                around
                    .map(|place| room(track, place, side, spec, tuning))
                    .into_iter()
                    .fold(f32::INFINITY, f32::min)
            });
            let (middle, half) = (0.5 * (left - right), 0.5 * (left + right).max(LEAST_WIDTH));
            let pose = track.pose(place);
            Gate {
                place,
                centre: pose.position.into(),
                across: pose.forward().perp().into(),
                limits: [middle - half, middle + half],
            }
        };
        Corridor { gates: (0..count).map(gate).collect() }
    }
}

impl Gate {
    /// Lets the centre of gravity go no further to one side than `offset`, if that leaves a way through.
    pub fn narrow(&mut self, side: Side, offset: f32) {
        let [least, most] = &mut self.limits;
        match side {
            Side::Right => *least = least.max(offset.min(*most - LEAST_WIDTH)),
            Side::Left => *most = most.min(offset.max(*least + LEAST_WIDTH)),
        }
    }

    pub fn point(&self, offset: f64) -> DVec2 {
        self.centre + self.across * offset
    }
}

/// How far from the centre line the centre of gravity may go.
fn room(track: &Track, place: Place, side: Side, spec: &Spec, tuning: &LineTuning) -> f32 {
    let segment = track.segment(place);
    let half_track = spec.wheels.iter().map(|wheel| wheel.position.y.abs()).fold(0.0, f32::max);
    let usable = segment
        .verge(side)
        .strips
        .iter()
        .take_while(|strip| is_good_ground(track, strip, &segment.road, tuning));
    let verge: f32 = usable.map(|strip| strip.width_at(place.along / segment.length)).sum();
    let verge =
        if track.is_by_pit_lane(place, side) { 0.0 } else { verge.min(tuning.most_run_off) };
    let mut room = (segment.half_width() + verge - half_track - tuning.edge_margin).min(
        track.to_wall(place, side) - 0.5 * spec.overall_width.max(spec.size.y) - tuning.wall_margin,
    );
    if track.cutting_side(place) == Some(side) {
        room = room
            .min(segment.half_width() + CUTTING_LIMIT_WIDTHS * spec.size.y - tuning.cutting_margin);
    }
    if side.sign() * segment.curvature > 0.0 {
        room = room.min((1.0 - LEAST_RADIUS_SHARE) / segment.curvature.abs());
    }
    room
}

fn is_good_ground(track: &Track, strip: &Strip, road: &Strip, tuning: &LineTuning) -> bool {
    /// The most that a verge may be rougher than the road, in metres, and harder to roll on.
    const EXTRA_ROUGHNESS: f32 = 0.03;
    const EXTRA_ROLLING_RESISTANCE: f32 = 0.011;
    let (surface, road_surface) = (track.surface(strip.surface), track.surface(road.surface));
    let kink = (strip.slope[0] - road.slope[0]).abs();
    let steepness = match strip.style {
        Style::Flat => kink,
        Style::Kerb(height) => kink + height.atan2(strip.width[0]).abs(),
        Style::Wall(_) => return false,
    };
    steepness <= tuning.steepest_kerb
        && surface.friction >= tuning.least_verge_grip * road_surface.friction
        && surface.roughness <= road_surface.roughness + EXTRA_ROUGHNESS
        && surface.rolling_resistance <= road_surface.rolling_resistance + EXTRA_ROLLING_RESISTANCE
}
