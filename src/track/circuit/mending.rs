//! Slips in a centre line that have only one meaning, and are mended with a remark.

use std::path::Path;

use glam::DVec2;

use super::paving::LEAST_HALF_WIDTH_M;
use super::points::{Point, median_width};
use crate::params::Problem;

/// A line that leaves one side less than this share of the road is no centre line.
const LEAST_SIDE_SHARE: f64 = 0.3;

/// Drops the last points of a line that passes its start and runs on along its own beginning, as a
/// logged lap does.
pub fn drop_overrun(points: &mut Vec<Point>, file: &Path) -> Option<Problem> {
    let (start, last) = (points[0].position, points[points.len() - 1].position);
    let ahead = (points.get(1)?.position - start).normalize();
    let is_past_start = |index: usize| (points[index].position - start).dot(ahead) >= 0.0;
    let reach = 0.5 * median_width(points);
    let leg_passes = |end: usize, point: DVec2| {
        distance_to_leg(point, points[end - 1].position, points[end].position) < reach
    };
    let second_half = points.len() / 2 + 1..points.len();
    let crosses = |&end: &usize| !is_past_start(end - 1) && is_past_start(end);
    let end = second_half.filter(crosses).find(|&end| leg_passes(end, start))?;
    if !(1..points.len() / 2).any(|early| leg_passes(early, last)) {
        return None;
    }
    let cause = "the line runs on past its start, so the points from here on are left out";
    let remark = Problem::at(file, points[end].line, cause);
    points.truncate(end);
    Some(remark)
}

fn distance_to_leg(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// Moves a line that runs near an edge, such as a racing line, to the middle of the road. What one
/// side has beyond the road's usual width is a run-off or a slip of the survey, and does not count.
pub fn centre(points: &mut [Point], file: &Path) -> Option<Problem> {
    let usual_width = median_width(points);
    let is_lopsided = |point: &&Point| {
        let least = LEAST_SIDE_SHARE * point.width().min(usual_width);
        point.widths[0].min(point.widths[1]) < least.max(LEAST_HALF_WIDTH_M)
    };
    let line = points.iter().find(is_lopsided)?.line;
    let (before, count) = (points.to_vec(), points.len());
    for (index, point) in points.iter_mut().enumerate() {
        let ahead =
            before[(index + 1) % count].position - before[(index + count - 1) % count].position;
        let [right, left] = point.widths;
        let leftwards = 0.5 * (left.min(usual_width) - right.min(usual_width));
        point.position += leftwards * ahead.normalize_or_zero().perp();
        point.widths = [right + leftwards, left - leftwards];
    }
    let cause =
        "the line runs near an edge here, so the track follows the middle of the road instead";
    Some(Problem::at(file, line, cause))
}
