//! A circuit from the CSV of TUM's and F1TENTH's tools: points of its centre line, each with the
//! road's width to the right and left.

use std::ops::RangeInclusive;
use std::path::Path;

use glam::DVec2;

use super::fit;
use super::paving::{self, LEAST_HALF_WIDTH_M, Paved};
use crate::params::Problem;
use crate::table::{Row, Table};
use crate::track::Track;

const COLUMNS: [&str; 4] = ["x_m", "y_m", "w_tr_right_m", "w_tr_left_m"];
const FEWEST_POINTS: usize = 8;
/// A point that is nearer than this to the one before repeats it.
const SAME_POINT_M: f64 = 1e-3;
/// Of the road, in the median.
const WIDTHS_M: RangeInclusive<f64> = 4.0..=60.0;
/// Finding room for the walls takes time with the square of it.
const LAPS_M: RangeInclusive<f64> = 100.0..=50_000.0;
/// A loop is open if its ends lie this many times further apart than any two points in a row.
const WIDEST_GAP: f64 = 3.0;
/// A line that leaves one side less than this share of the road is no centre line.
const LEAST_SIDE_SHARE: f64 = 0.3;
/// What earns a remark, in the course and in the road's width.
const TOLERANCE_M: f64 = 0.3;
/// Beyond it, `f32` is coarser than a millimetre.
const FURTHEST_START_M: f64 = 10_000.0;

/// What makes up for a file that is no circuit as it stands.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args), group(skip))]
pub struct Remedies {
    /// Multiply the file's coordinates and widths by this
    #[cfg_attr(feature = "cli", arg(long, value_name = "FACTOR", value_parser = positive))]
    pub scale: Option<f64>,
    /// The road's width, in place of the file's
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRES", value_parser = positive))]
    pub width: Option<f64>,
    /// Join the last point to the first, however far apart they lie
    #[cfg_attr(feature = "cli", arg(long))]
    pub close: bool,
}

#[derive(Debug)]
pub struct Circuit {
    pub track: Track,
    /// Where it differs from the file.
    pub remarks: Vec<Problem>,
}

#[derive(Clone, Copy)]
struct Point {
    position: DVec2,
    /// Right, then left.
    widths: [f64; 2],
    line: u32,
}

/// `file` names the track, and the source in messages.
pub fn from_centre_line(bytes: &[u8], file: &Path, remedies: Remedies) -> Result<Circuit, Problem> {
    let mut points = read(bytes, file, remedies)?;
    check(&points, file, remedies)?;
    let mut remarks = Vec::from_iter(centre(&mut points, file));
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
    if narrowed_m > TOLERANCE_M {
        let cause = format!(
            "the road would overlap itself, and loses up to {narrowed_m:.1} m of one side, near here"
        );
        remarks.push(problem_at(share, cause));
    }
    remarks.extend(straying(&track, &points, file));
    let bridge = "it crosses itself, so its later pass gets a bridge";
    remarks.extend(has_bridge.then(|| Problem::in_file(file, bridge)));
    Ok(Circuit { track, remarks })
}

fn read(bytes: &[u8], file: &Path, remedies: Remedies) -> Result<Vec<Point>, Problem> {
    let scale = remedies.scale.unwrap_or(1.0);
    let widths = |row: &Row| match remedies.width {
        Some(width) => Ok([0.5 * width; 2]),
        None if row.text(2).is_empty() && row.text(3).is_empty() => Err(format!(
            "it has no widths: add the columns {} and {}, or give one for the whole road, as in \
             `unstuck convert --width 12`",
            COLUMNS[2], COLUMNS[3]
        )),
        None => Ok([scale * row.number(2)?, scale * row.number(3)?]),
    };
    let is_repeat = |a: &Point, b: &Point| a.position.distance(b.position) < SAME_POINT_M;
    let mut points: Vec<Point> = Vec::new();
    let table = Table::new(bytes, file, &COLUMNS)?.optional_from(2).loosely_headed();
    table.each_row("centre line", |row| {
        let position = scale * DVec2::from(row.numbers()?);
        points.push(Point { position, widths: widths(&row)?, line: row.line });
        Ok(())
    })?;
    if points.len() < FEWEST_POINTS {
        let cause = format!("it has {} points, and a circuit needs {FEWEST_POINTS}", points.len());
        return Err(Problem::in_file(file, cause));
    }
    points.dedup_by(|a, b| is_repeat(a, b));
    while points.len() > 1 && is_repeat(&points[0], &points[points.len() - 1]) {
        points.pop();
    }
    Ok(points)
}

fn check(points: &[Point], file: &Path, remedies: Remedies) -> Result<(), Problem> {
    let distances = distances(points);
    let (last, lap) = (points.len() - 1, distances[points.len()]);
    let mut widths: Vec<f64> = points.iter().map(|it| it.widths[0] + it.widths[1]).collect();
    if let Some(point) = points.iter().find(|it| it.widths.iter().any(|&width| width < 0.0)) {
        return Err(Problem::at(file, point.line, "a width is below 0; both count outwards"));
    }
    let width = *widths.select_nth_unstable_by(last / 2, f64::total_cmp).1;
    if !WIDTHS_M.contains(&width) || !LAPS_M.contains(&lap) {
        return Err(Problem::in_file(file, wrong_size(width, lap, remedies)));
    }
    let is_narrow = |it: &&Point| it.widths[0] + it.widths[1] < 2.0 * LEAST_HALF_WIDTH_M;
    if let Some(Point { widths: [right, left], line, .. }) = points.iter().find(is_narrow) {
        let cause =
            format!("the road is {:.2} m wide, which is too narrow for a car", right + left);
        return Err(Problem::at(file, *line, cause));
    }
    let gap = lap - distances[last];
    let longest = distances[..=last].windows(2).map(|it| it[1] - it[0]).fold(0.0, f64::max);
    if gap > (WIDEST_GAP * longest).max(width) && !remedies.close {
        let cause = format!(
            "the loop does not close: this last point is {gap:.0} m from the first; add the \
             missing ones, or join the ends with `unstuck convert --close`"
        );
        return Err(Problem::at(file, points[last].line, cause));
    }
    Ok(())
}

fn wrong_size(width: f64, lap: f64, remedies: Remedies) -> String {
    let suits = |factor: &f64| {
        LAPS_M.contains(&(factor * lap))
            && WIDTHS_M.contains(&(width * if remedies.width.is_some() { 1.0 } else { *factor }))
    };
    let remedy = match [10.0, 100.0, 0.1, 0.01, 0.001].into_iter().find(suits) {
        Some(factor) => format!(
            "multiply every column by {0}, as `unstuck convert --scale {0}` does",
            factor * remedies.scale.unwrap_or(1.0)
        ),
        None => "every column must be in metres".to_owned(),
    };
    format!(
        "the road is {width:.1} m wide and {lap:.0} m long, but the cars need {} to {} m by {} to \
         {} m; {remedy}",
        WIDTHS_M.start(),
        WIDTHS_M.end(),
        LAPS_M.start(),
        LAPS_M.end()
    )
}

/// Moves a line that runs near an edge, such as a racing line, to the middle of the road.
fn centre(points: &mut [Point], file: &Path) -> Option<Problem> {
    let is_lopsided = |Point { widths: [right, left], .. }: &&Point| {
        right.min(*left) < (LEAST_SIDE_SHARE * (right + left)).max(LEAST_HALF_WIDTH_M)
    };
    let line = points.iter().find(is_lopsided)?.line;
    let (before, count) = (points.to_vec(), points.len());
    for (index, point) in points.iter_mut().enumerate() {
        let ahead =
            before[(index + 1) % count].position - before[(index + count - 1) % count].position;
        let [right, left] = point.widths;
        point.position += 0.5 * (left - right) * ahead.normalize_or_zero().perp();
        point.widths = [0.5 * (right + left); 2];
    }
    let cause =
        "the line runs near an edge here, so the track follows the middle of the road instead";
    Some(Problem::at(file, line, cause))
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

/// From the first point to each, and last round to the first again.
fn distances(points: &[Point]) -> Vec<f64> {
    let following = points.iter().cycle().skip(1);
    paving::sums(points.iter().zip(following).map(|(a, b)| a.position.distance(b.position)))
}

#[cfg(feature = "cli")]
fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (1e-6..=1e6).contains(it)).ok_or("it must be a number above 0")
}
