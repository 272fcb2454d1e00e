//! Faults that show only once the track is built.

use super::pits;
use super::road::Stretch;
use super::source::Source;
use super::verge::edge_heights;
use crate::geometry::{Side, wrap_angle};
use crate::params::{Finding, Problem, Severity};
use crate::track::{Pits, Place, Track};

/// Between the end and the start, these earn a warning and an error. TORCS's own tracks leave gaps
/// of up to 0.26 m.
const GAPS_M: [f32; 2] = [0.5, 2.0];
const STEPS_M: [f32; 2] = [0.25, 0.5];
const KINKS: [f32; 2] = [1f32.to_radians(), 2f32.to_radians()];
/// An ordinary car.
const CAR_LENGTH_M: f32 = 4.5;
const CAR_WIDTH_M: f32 = 1.9;

pub fn inspect(source: &Source, track: &Track, stretches: &[Stretch]) {
    let inspector = source.main.inspector;
    if let Some((last, (severity, cause))) = stretches.last().zip(opening(track)) {
        inspector.note(Finding { severity, problem: last.section.problem(cause) });
    }
    pinches(track, stretches).into_iter().for_each(|problem| inspector.warn(problem));
    if let Some(Err(problem)) = track.pits().map(|pits| pit_lane(source, track, pits)) {
        inspector.warn(problem);
    }
}

/// Whether the end lies near enough to the start for a car to get across. Otherwise the games may
/// look for the segment under a car for ever.
pub fn is_circuit(track: &Track) -> bool {
    let (Some(first), Some(last)) = (track.segments().first(), track.segments().last()) else {
        return false;
    };
    let end = last.start_pose().advanced(last.length, last.curvature);
    end.position.distance(first.start) < 2.0 * first.half_width()
        && wrap_angle(end.heading - first.heading).abs() < std::f32::consts::FRAC_PI_4
}

/// How the loop fails to close, seen by a car that drives over the start line.
fn opening(track: &Track) -> Option<(Severity, String)> {
    let (first, last) = (track.segments().first()?, track.segments().last()?);
    let end = last.start_pose().advanced(last.length, last.curvature);
    let gap = first.start_pose().to_local(end.position);
    let kink = wrap_angle(end.heading - first.heading);
    let [right, left] = Side::BOTH
        .map(|side| edge_heights(&last.road, side)[1] - edge_heights(&first.road, side)[0]);
    let step = if left.abs() > right.abs() { left } else { right };
    let told = |value: f32, unit: &str, [more, less]: [&str; 2]| {
        format!("{:.2}{unit} {}", value.abs(), if value > 0.0 { more } else { less })
    };
    let exceeds = |level: usize| {
        gap.length() > GAPS_M[level] || step.abs() > STEPS_M[level] || kink.abs() > KINKS[level]
    };
    exceeds(0).then(|| {
        let cause = format!(
            "the loop does not close: it ends {} the start, {} and {}, turned {}",
            told(gap.x, " m", ["beyond", "short of"]),
            told(gap.y, " m", ["to the left", "to the right"]),
            told(step, " m", ["higher", "lower"]),
            told(kink.to_degrees(), "°", ["to the left", "to the right"]),
        );
        (if exceeds(1) { Severity::Error } else { Severity::Warning }, cause)
    })
}

/// One for each turn whose centre lies on the road. Its walls then cut across what the games take
/// for the road.
fn pinches(track: &Track, stretches: &[Stretch]) -> Vec<Problem> {
    let curvature = |stretch: &Stretch| {
        let segments = track.segments()[stretch.segments.clone()].iter();
        segments.map(|it| it.curvature.abs()).fold(0.0, f32::max)
    };
    let half_width = |stretch: &Stretch| track.segments()[stretch.segments.start].half_width();
    let is_pinched = |stretch: &Stretch| curvature(stretch) * half_width(stretch) > 1.001;
    let turns = stretches.chunk_by(|a, b| is_pinched(a) == is_pinched(b));
    let tightest =
        turns.filter_map(|it| it.iter().max_by(|a, b| curvature(a).total_cmp(&curvature(b))));
    let problem = |stretch: &Stretch| {
        stretch.section.problem(format!(
            "\"{}\" has a radius of {:.1} m, less than half the road's width ({:.1} m): its inner \
             edge folds over, and cars may hit the inner wall",
            stretch.section.name,
            curvature(stretch).recip(),
            half_width(stretch)
        ))
    };
    tightest.filter(|it| is_pinched(it)).map(problem).collect()
}

fn pit_lane(source: &Source, track: &Track, pits: &Pits) -> Result<(), Problem> {
    let unreachable = |key, cause: String| {
        Err(pits::problem(source, key, format!("the pits cannot be reached: {cause}")))
    };
    // A centimetre allows for rounding where two marks coincide.
    let [start, end, exit] = [pits.start + 0.01, pits.end - 0.01, pits.exit - 0.005]
        .map(|mark| track.ahead(pits.entry, mark));
    if start > end || end > exit {
        return unreachable("entry", "entry, start, end and exit are not in driving order".into());
    }
    if pits.boxes.is_empty() {
        return unreachable("start", "there is no room for a box between start and end".into());
    }
    for each in &pits.boxes {
        let place = track.place(each.distance, 0.0);
        let room = lane_width(track, place, pits.side);
        if room < CAR_WIDTH_M {
            let cause =
                format!("at {:.0} m there is only {room:.1} m beside the road", each.distance);
            return unreachable("start", cause);
        }
    }
    let (first, last) = (pits.boxes[0].distance, pits.boxes[pits.boxes.len() - 1].distance);
    if !has_way_through(track, pits.side, pits.entry, first) {
        return unreachable(
            "entry",
            "the pit wall has no opening between the entry and the first box".into(),
        );
    }
    if !has_way_through(track, pits.side, last, pits.exit) {
        return unreachable(
            "exit",
            "the pit wall has no opening between the last box and the exit".into(),
        );
    }
    Ok(())
}

/// The ground beside the road that a car can stand on.
fn lane_width(track: &Track, place: Place, side: Side) -> f32 {
    let strips = track.segment(place).verge(side).strips.iter();
    strips.filter(|strip| !strip.is_wall()).map(|strip| strip.width_at(track.share(place))).sum()
}

/// Whether a car fits between road and lane anywhere from one distance to another.
fn has_way_through(track: &Track, side: Side, from: f32, to: f32) -> bool {
    let mut open_m = 0.0;
    (0..=track.ahead(from, to) as u32).any(|metre| {
        let place = track.place(from + metre as f32, 0.0);
        let is_walled = track.segment(place).verge(side).strips.iter().any(|it| it.is_wall());
        open_m = if is_walled { 0.0 } else { open_m + 1.0 };
        open_m >= CAR_LENGTH_M
    })
}
