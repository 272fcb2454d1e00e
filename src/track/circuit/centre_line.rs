//! A circuit from the CSV of TUM's and F1TENTH's tools: points of its centre line, each with the
//! road's width to the right and left.

use std::path::Path;

use glam::DVec2;

use super::paving::{self, Paved};
use super::points::{self, Point, Remedies, distances};
use super::{fit, foreign, mending};
use crate::params::Problem;
use crate::track::Track;

/// What earns a remark, in the course and in the road's width.
const TOLERANCE_M: f64 = 0.3;
/// Beyond it, `f32` is coarser than a millimetre.
const FURTHEST_START_M: f64 = 10_000.0;

#[derive(Debug)]
pub struct Circuit {
    pub track: Track,
    /// Where it differs from the file.
    pub remarks: Vec<Problem>,
}

/// `file` names the track, and the source in messages.
pub fn from_centre_line(bytes: &[u8], file: &Path, remedies: Remedies) -> Result<Circuit, Problem> {
    let mut points = points::read(bytes, file, remedies).map_err(|problem| {
        foreign::refusal(bytes).map_or(problem, |cause| Problem::in_file(file, cause))
    })?;
    let mut remarks = Vec::from_iter(mending::drop_overrun(&mut points, file));
    points::check(&points, file, remedies)?;
    remarks.extend(mending::centre(&mut points, file));
    let start = points[0].position;
    if start.length() > FURTHEST_START_M {
        points.iter_mut().for_each(|point| point.position -= start);
    }
    let (positions, distances) =
        (Vec::from_iter(points.iter().map(|it| it.position)), distances(&points));
    let lap = distances[points.len()];
    let index_at = |share: f64| distances[1..points.len()].partition_point(|&it| it <= share * lap);
    let problem_at = |share, cause: String| Problem::at(file, points[index_at(share)].line, cause);
    let widths = |share: f64| {
        let index = index_at(share);
        let along = (share * lap - distances[index]) / (distances[index + 1] - distances[index]);
        let [from, to] =
            [index, (index + 1) % points.len()].map(|it| DVec2::from(points[it].widths));
        from.lerp(to, along).to_array()
    };
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let paved = paving::pave(&name, &fit::course(&positions, &distances), widths);
    let Paved { layout, narrowed: (narrowed_m, share), has_bridge } = paved.map_err(|share| {
        let cause = "near here the line turns too sharply, or runs into itself, to leave room for \
                     a road; it must be one lap, with its points in order";
        problem_at(share, cause.to_owned())
    })?;
    let track = Track::try_from(layout).map_err(|cause| Problem::in_file(file, cause))?;
    remarks.extend(narrowing(narrowed_m).map(|cause| problem_at(share, cause + ", near here")));
    remarks.extend(straying(&track, &points, file));
    let bridge = "it crosses itself, so its later pass gets a bridge";
    remarks.extend(has_bridge.then(|| Problem::in_file(file, bridge)));
    Ok(Circuit { track, remarks })
}

/// What to say of a road that had to give up this much of one side.
pub(super) fn narrowing(metres: f64) -> Option<String> {
    let cause = format!(
        "the road would overlap itself, so its inner side is trimmed by up to {metres:.1} m"
    );
    (metres > TOLERANCE_M).then_some(cause)
}

fn straying(track: &Track, points: &[Point], file: &Path) -> Option<Problem> {
    let mut near = 0;
    let misses = points.iter().map(|point| {
        let place = track.locate(point.position.as_vec2(), near);
        near = place.segment;
        (f64::from(place.offset.abs()), point.line)
    });
    let (miss, line) = misses.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let cause = format!("the line is rough, and the road passes {miss:.1} m from this point");
    (miss > TOLERANCE_M).then(|| Problem::at(file, line, cause))
}
