//! How the plan takes each corner, and where else it slows the car.

use std::ops::Range;

use serde::Serialize;

use super::bends;
use crate::cli::page::rounded;
use crate::driver::{LimitedSpeed, Reason, Waypoint};
use crate::geometry::Side;
use crate::track::Track;

/// In m/s: a smaller change of speed is a ripple.
const LEAST_SLOWING: f32 = 1.5;
/// In m/s: a loss of so much speed has a row, in a corner or not.
const MARKED_SLOWING: f32 = 3.0;
/// Within this share of the least speed, a station may be what sets it.
const NEAR_THE_LEAST: f32 = 0.02;
/// What may set a corner's speed, from the most telling.
const LIMITS: [Reason; 5] =
    [Reason::Margin, Reason::SteeringLock, Reason::Crest, Reason::Wall, Reason::Grip];

/// Distances are along the centre line, from the start line.
#[derive(Debug, Serialize)]
pub struct Corner {
    pub number: u32,
    pub direction: Side,
    pub from_m: f64,
    pub to_m: f64,
    /// Of the centre line, at its tightest.
    pub radius_m: f64,
    #[serde(flatten)]
    pub slowing: Slowing,
}

/// How the car slows for a part of the track.
#[derive(Debug, Serialize)]
pub struct Slowing {
    /// As the track's file names them.
    pub segments: Vec<String>,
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

/// In driving order, from the start line.
pub fn find(track: &Track, line: &[Waypoint]) -> Vec<Corner> {
    let spacing_m = track.length() / line.len() as f32;
    let corner = |(bend, number): (bends::Bend, u32)| {
        let [first, end] = [bend.from_m, bend.to_m].map(|m| (m / spacing_m).ceil() as usize);
        Corner {
            number,
            direction: bend.side,
            from_m: rounded(bend.from_m, 0),
            to_m: rounded(bend.to_m % track.length(), 0),
            radius_m: rounded(bend.radius_m, 1),
            slowing: Slowing::new(track, line, first..end.max(first + 1)),
        }
    };
    bends::find(track).into_iter().zip(1..).map(corner).collect()
}

/// The marked losses of speed of which no corner tells, such as that for a jump on a straight.
pub fn slow_spots(track: &Track, line: &[Waypoint], corners: &[Corner]) -> Vec<Slowing> {
    let speed = |station: usize| line[station % line.len()].planned.speed;
    let spot = |station: usize| {
        let around = trough(line, station)?;
        let braking = braking_point(line, station)?;
        let is_marked = braking.planned.speed > speed(station) + MARKED_SLOWING;
        let mut of_corners = corners.iter().map(|corner| corner.slowing.station);
        let is_told = of_corners.any(|it| around.clone().any(|near| near % line.len() == it));
        (is_marked && !is_told).then(|| Slowing::new(track, line, around))
    };
    (0..line.len()).filter_map(spot).collect()
}

/// The stations about one, up to where the car is markedly faster; none unless that one is the
/// first at which it is slowest. They may run on beyond the lap's end.
fn trough(line: &[Waypoint], station: usize) -> Option<Range<usize>> {
    let speed = |station: usize| line[station % line.len()].planned.speed;
    let (bottom, least) = (station + line.len(), speed(station));
    let is_above = |it: &usize| speed(*it) > least + MARKED_SLOWING;
    let before = (station..bottom).rev().find(|it| is_above(it) || speed(*it) <= least)?;
    let after = (bottom..bottom + line.len()).find(|it| is_above(it) || speed(*it) < least)?;
    (is_above(&before) && is_above(&after)).then_some(before + 1..after)
}

impl Slowing {
    /// The stations may run on beyond the lap's end.
    fn new(track: &Track, line: &[Waypoint], stations: Range<usize>) -> Slowing {
        let waypoints = stations.clone().map(|index| &line[index % line.len()]);
        let (slowest, planned) = least(waypoints.clone().map(|it| it.planned));
        let (_, modelled) = least(waypoints.clone().map(|it| it.modelled));
        let station = (stations.start + slowest) % line.len();
        let braking = braking_point(line, station);
        let name = |it: &Waypoint| track.segment_name(track.place(it.distance, 0.0)).to_owned();
        let mut segments: Vec<_> = waypoints.map(name).collect();
        segments.retain(|name| !name.is_empty());
        segments.dedup();
        Slowing {
            segments,
            braking_m: braking.map(|it| rounded(it.distance, 0)),
            braking_speed_m_s: braking.map(|it| rounded(it.planned.speed, 2)),
            slowest_m: rounded(line[station].distance, 0),
            least_speed_m_s: rounded(planned.speed, 2),
            gear: line[station].gear,
            limited_by: planned.reason.name(),
            modelled_speed_m_s: rounded(modelled.speed, 2),
            modelled_limit: modelled.reason.name(),
            station,
        }
    }
}

/// Which of a corner's speeds is the least, with what limits the car about there.
fn least(speeds: impl Iterator<Item = LimitedSpeed> + Clone) -> (usize, LimitedSpeed) {
    let slowest = speeds.clone().enumerate().min_by(|a, b| a.1.speed.total_cmp(&b.1.speed));
    let (index, LimitedSpeed { speed, reason }) = slowest.expect("a bend has a station");
    let near = speeds.filter(|it| it.speed < speed * (1.0 + NEAR_THE_LEAST));
    let limit = LIMITS.into_iter().find(|&limit| near.clone().any(|it| it.reason == limit));
    (index, LimitedSpeed { speed, reason: limit.unwrap_or(reason) })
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
    use glam::Vec2;

    use super::*;
    use crate::fixtures;

    #[test]
    fn a_loss_of_speed_for_hillys_jump_has_a_row_and_one_for_a_corner_no_second() {
        // At 60 m/s, but for the jump, a corner that is slowest just beyond its end, and a ripple.
        let dips = [(330.0, 20.0), (520.0, 15.0), (1000.0, 2.0)];
        let track = fixtures::odd_track("hilly");
        let count = track.length() as usize / 2;
        let waypoint = |index: usize| {
            let distance = track.length() * index as f32 / count as f32;
            let loss = |(at, depth): (f32, f32)| (depth - 0.3 * (distance - at).abs()).max(0.0);
            let speed = 60.0 - dips.map(loss).iter().sum::<f32>();
            let planned = LimitedSpeed { speed, reason: Reason::Crest };
            Waypoint {
                position: Vec2::ZERO,
                heading: 0.0,
                curvature: 0.0,
                distance,
                offset: 0.0,
                gear: 3,
                planned,
                modelled: planned,
            }
        };
        let line: Vec<Waypoint> = (0..count).map(waypoint).collect();
        let spots = slow_spots(&track, &line, &find(&track, &line));
        let [spot] = &spots[..] else { panic!("{spots:?}") };
        assert!(
            (spot.slowest_m - 330.0).abs() <= 1.0 && spot.segments.contains(&"jump".to_owned())
        );
        assert_eq!((spot.braking_speed_m_s, spot.limited_by), (Some(60.0), "crest"));
    }
}
