//! A line along each edge of the road, for passing. Each is rehearsed, since bumps, crests and
//! banking differ across the road.

use super::rehearsal::{Effort, Rehearsal};
use super::snapshot::Disturbance;
use crate::driver::Briefing;
use crate::driver::envelope::Envelope;
use crate::driver::plan::{Correction, Corridor, LineSearch, Route, SideLine, SideLines};
use crate::geometry::Side;
use crate::track::{Place, Track};

/// A side line may swing over this share of the road, but at least over this many metres.
const BAND_SHARE: f32 = 0.12;
const LEAST_BAND: f32 = 1.1;
/// A car that changes lane strays further than one on the racing line. So a side line stays this
/// many metres inside that line's corridor.
const EDGE_MARGIN: f32 = 0.3;
/// In metres, between the car's side and a wall.
const WALL_MARGIN: f32 = 1.3;
const EFFORT: Effort = Effort { cures: 8.0, gains: 0 };

/// The rehearsals begin with the speeds of the racing route, on the off-line grip.
pub fn side_lines(
    briefing: &Briefing,
    envelope: &Envelope,
    corridor: &Corridor,
    route: &Route,
) -> SideLines {
    let (track, profile, width) = (&*briefing.track, &route.profile, envelope.spec.size.y);
    let untried = |station: usize| {
        let grip =
            briefing.tuning.racecraft.off_line_grip * profile.corrections[station].grip.min(1.0);
        let mut correction = Correction::new(grip);
        correction.speed_cap = profile.speed_limit[station];
        correction
    };
    let untried: Vec<Correction> = (0..corridor.gates.len()).map(untried).collect();
    let lines = Side::BOTH.map(|side| {
        let search = along_edge(track, corridor, side, width);
        let rehearsal = Rehearsal::new(envelope, search, untried.clone());
        let Route { line, profile } =
            rehearsal.lap(briefing, envelope, Disturbance::NONE, EFFORT).route;
        let stations = profile.corrections.iter().zip(&untried);
        let (grip, speed_cap) =
            stations.map(|(found, untried)| (found.grip / untried.grip, found.speed_cap)).unzip();
        SideLine { line, grip, speed_cap }
    });
    let mut corridor = corridor.clone();
    for gate in &mut corridor.gates {
        for side in Side::BOTH {
            let on_road = track.segment(gate.place).half_width() - 0.5 * width;
            let most = clear_of_wall(track, gate.place, side, width).min(on_road);
            gate.narrow(side, side.sign() * most);
        }
    }
    SideLines { lines, corridor }
}

/// The smoothest line within a band along one edge. From there on it may move inwards freely.
fn along_edge<'a>(
    track: &'a Track,
    corridor: &Corridor,
    side: Side,
    car_width: f32,
) -> LineSearch<'a> {
    /// In metres: no gate is quite closed.
    const CHINK: f32 = 0.01;
    let (outside, inside, sign) = (side as usize, 1 - side as usize, side.sign());
    let mut band = corridor.clone();
    for gate in &mut band.gates {
        let half_width = track.segment(gate.place).half_width();
        let [near, far] = [outside, inside].map(|edge| sign * gate.limits[edge]);
        let outer = (near - EDGE_MARGIN)
            .min(half_width - 0.5 * car_width)
            .min(clear_of_wall(track, gate.place, side, car_width))
            .max(far);
        let inner = (outer - (2.0 * BAND_SHARE * half_width).max(LEAST_BAND)).max(far) - CHINK;
        (gate.limits[outside], gate.limits[inside]) = (sign * outer, sign * inner);
    }
    let mut search = LineSearch::new(track, band);
    for (gate, whole) in search.corridor.gates.iter_mut().zip(&corridor.gates) {
        gate.limits[inside] = whole.limits[inside] - sign * CHINK;
    }
    search
}

/// How far from the centre line the car's centre may go towards a wall.
fn clear_of_wall(track: &Track, place: Place, side: Side, car_width: f32) -> f32 {
    track.to_wall(place, side) - 0.5 * car_width - WALL_MARGIN
}
