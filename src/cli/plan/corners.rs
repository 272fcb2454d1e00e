//! The track's corners, and how the plan takes each.

use std::ops::Range;

use serde::Serialize;

use crate::cli::page::rounded;
use crate::driver::{LimitedSpeed, Reason, Waypoint};
use crate::geometry::Side;
use crate::track::Track;

/// A wider arc counts as straight, and a bend of less is no corner.
const WIDEST_RADIUS_M: f32 = 1500.0;
const LEAST_TURN_DEG: f32 = 10.0;
/// Two bends to one side are one corner if no more straight lies between them.
const LONGEST_LINK_M: f32 = 10.0;
/// In m/s: a smaller change of speed is a ripple.
const LEAST_SLOWING: f32 = 1.5;
/// Within this share of the least speed, a station may be what sets it.
const NEAR_THE_LEAST: f32 = 0.02;
/// What may set a corner's speed, from the most telling.
const LIMITS: [Reason; 5] =
    [Reason::Margin, Reason::SteeringLock, Reason::Crest, Reason::Wall, Reason::Grip];

/// Distances are along the centre line, from the start line.
#[derive(Debug, Serialize)]
pub struct Corner {
    pub number: u32,
    /// As the track's file names them.
    pub segments: Vec<String>,
    pub direction: Side,
    pub from_m: f64,
    pub to_m: f64,
    /// Of the centre line, at its tightest.
    pub radius_m: f64,
    /// None where the car need not slow for it.
    pub braking_m: Option<f64>,
    pub braking_speed_m_s: Option<f64>,
    pub slowest_m: f64,
    pub least_speed_m_s: f64,
    pub gear: i32,
    pub limited_by: &'static str,
    /// The least speed and its limit, were there no margins from the rehearsal.
    pub modelled_speed_m_s: f64,
    pub modelled_limit: &'static str,
    /// Its slowest point, as an index into the line.
    #[serde(skip)]
    pub station: usize,
}

/// Stations of the line, whose indices may run on beyond the lap's end.
struct Bend {
    side: Side,
    stations: Range<usize>,
}

/// In driving order, from the start line.
pub fn find(track: &Track, line: &[Waypoint]) -> Vec<Corner> {
    let curvatures: Vec<f32> =
        line.iter().map(|it| track.segment(track.place(it.distance, 0.0)).curvature).collect();
    let bends = bends(&curvatures, track.length() / line.len() as f32);
    let corner = |(Bend { side, stations }, number): (Bend, u32)| {
        let at = |index: usize| &line[index % line.len()];
        let (slowest, planned) = least(stations.clone().map(|index| at(index).planned));
        let (_, modelled) = least(stations.clone().map(|index| at(index).modelled));
        let slowest = stations.start + slowest;
        let braking = braking_point(line, slowest % line.len());
        let name = |it: &Waypoint| track.segment_name(track.place(it.distance, 0.0)).to_owned();
        let mut segments: Vec<_> = stations.clone().map(at).map(name).collect();
        segments.retain(|name| !name.is_empty());
        segments.dedup();
        let tightest = stations.clone().map(|index| curvatures[index % line.len()].abs());
        Corner {
            number,
            segments,
            direction: side,
            from_m: rounded(at(stations.start).distance, 0),
            to_m: rounded(at(stations.end).distance, 0),
            radius_m: rounded(tightest.fold(0.0, f32::max).recip(), 1),
            braking_m: braking.map(|it| rounded(it.distance, 0)),
            braking_speed_m_s: braking.map(|it| rounded(it.planned.speed, 2)),
            slowest_m: rounded(at(slowest).distance, 0),
            least_speed_m_s: rounded(planned.speed, 2),
            gear: at(slowest).gear,
            limited_by: planned.reason.name(),
            modelled_speed_m_s: rounded(modelled.speed, 2),
            modelled_limit: modelled.reason.name(),
            station: slowest % line.len(),
        }
    };
    bends.into_iter().zip(1..).map(corner).collect()
}

/// Which of a corner's speeds is the least, with what limits the car about there.
fn least(speeds: impl Iterator<Item = LimitedSpeed> + Clone) -> (usize, LimitedSpeed) {
    let slowest = speeds.clone().enumerate().min_by(|a, b| a.1.speed.total_cmp(&b.1.speed));
    let (index, LimitedSpeed { speed, reason }) = slowest.expect("a bend has a station");
    let near = speeds.filter(|it| it.speed < speed * (1.0 + NEAR_THE_LEAST));
    let limit = LIMITS.into_iter().find(|&limit| near.clone().any(|it| it.reason == limit));
    (index, LimitedSpeed { speed, reason: limit.unwrap_or(reason) })
}

/// `curvatures` are the centre line's round a lap, `spacing` apart.
fn bends(curvatures: &[f32], spacing: f32) -> Vec<Bend> {
    let count = curvatures.len();
    let is_linked = |bend: &Bend, side: Side, start: usize| {
        bend.side == side && (start - bend.stations.end) as f32 * spacing <= LONGEST_LINK_M
    };
    let mut bends: Vec<Bend> = Vec::new();
    for index in (0..count).filter(|&index| curvatures[index].abs() * WIDEST_RADIUS_M > 1.0) {
        let side = Side::of(curvatures[index]);
        match bends.last_mut() {
            Some(last) if is_linked(last, side, index) => last.stations.end = index + 1,
            _ => bends.push(Bend { side, stations: index..index + 1 }),
        }
    }
    if let [first, .., last] = bends.as_mut_slice()
        && is_linked(last, first.side, first.stations.start + count)
    {
        last.stations.end = first.stations.end + count;
        bends.remove(0);
    }
    bends.retain(|bend| {
        let turn: f32 = bend.stations.clone().map(|it| curvatures[it % count] * spacing).sum();
        turn.abs() >= LEAST_TURN_DEG.to_radians()
    });
    bends
}

/// Where the speed last peaked, before it fell to a station's; none if only a hill or the drag slowed it.
fn braking_point(line: &[Waypoint], station: usize) -> Option<&Waypoint> {
    let backwards = line[..station].iter().rev().chain(line[station..].iter().rev());
    let (mut peak, mut is_flat_out) = (&line[station], true);
    for earlier in backwards {
        if earlier.planned.speed < peak.planned.speed - LEAST_SLOWING {
            break;
        } else if earlier.planned.speed > peak.planned.speed {
            peak = earlier;
            is_flat_out &= earlier.planned.reason == Reason::Power;
        }
    }
    (!is_flat_out && peak.planned.speed > line[station].planned.speed + LEAST_SLOWING)
        .then_some(peak)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bends_join_over_short_straights_and_the_line_but_not_over_a_change_of_side() {
        let (left, right, kink) = (0.05, -0.05, 0.01);
        let lap = [left, 0.0, 0.0, 0.0, kink, 0.0, 0.0, 0.0, left, 0.0, left, right, 0.0, left];
        let found: Vec<_> = bends(&lap, 5.0).into_iter().map(|it| (it.side, it.stations)).collect();
        assert_eq!(found, [(Side::Left, 8..11), (Side::Right, 11..12), (Side::Left, 13..15)]);
    }
}
