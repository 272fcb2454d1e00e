//! The points in a centre line's file, and whether they can be a circuit.

use std::ops::RangeInclusive;
use std::path::Path;

use glam::DVec2;

use super::foreign;
use super::paving::{self, LEAST_HALF_WIDTH_M};
use crate::params::Problem;
use crate::table::Table;

const COLUMNS: [&str; 4] = ["x_m", "y_m", "w_tr_right_m", "w_tr_left_m"];
const FEWEST_POINTS: usize = 8;
/// A point that is nearer than this to the one before repeats it.
const SAME_POINT_M: f64 = 1e-3;
/// Of the road, in the median.
pub const WIDTHS_M: RangeInclusive<f64> = 4.0..=60.0;
/// Few real circuits are wider than this for long.
const USUAL_MOST_WIDTH_M: f64 = 16.0;
/// Finding room for the walls takes time with the square of it.
const LAPS_M: RangeInclusive<f64> = 100.0..=50_000.0;
/// A loop is open if its ends lie this many times further apart than any two points in a row.
const WIDEST_GAP: f64 = 3.0;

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

#[derive(Clone, Copy)]
pub struct Point {
    pub position: DVec2,
    /// Right, then left.
    pub widths: [f64; 2],
    pub line: u32,
}

impl Point {
    pub fn width(&self) -> f64 {
        self.widths[0] + self.widths[1]
    }
}

pub fn read(bytes: &[u8], file: &Path, remedies: Remedies) -> Result<Vec<Point>, Problem> {
    let scale = remedies.scale.unwrap_or(1.0);
    let (mut points, mut first_without_widths) = (Vec::<Point>::new(), None);
    let table = Table::new(bytes, file, &COLUMNS)?.optional_from(2).loosely_headed();
    table.each_row("centre line", |row| {
        let widths = match remedies.width {
            Some(width) => [0.5 * width; 2],
            None if row.text(2).is_empty() && row.text(3).is_empty() => {
                first_without_widths.get_or_insert(row.line);
                [0.0; 2]
            }
            None => [scale * row.number(2)?, scale * row.number(3)?],
        };
        let position = scale * DVec2::from(row.numbers()?);
        points.push(Point { position, widths, line: row.line });
        Ok(())
    })?;
    if points.len() < FEWEST_POINTS {
        let cause = format!("it has {} points, and a circuit needs {FEWEST_POINTS}", points.len());
        return Err(Problem::in_file(file, cause));
    }
    if are_degrees(&points, scale) {
        return Err(Problem::in_file(file, foreign::cannot_take(foreign::DEGREES)));
    }
    if let Some(line) = first_without_widths {
        let cause = format!(
            "it has no widths: add the columns {} and {}, or give one for the whole road, as in \
             `unstuck convert --width 12`",
            COLUMNS[2], COLUMNS[3]
        );
        return Err(Problem::at(file, line, cause));
    }
    let is_repeat = |a: &Point, b: &Point| a.position.distance(b.position) < SAME_POINT_M;
    points.dedup_by(|a, b| is_repeat(a, b));
    while points.len() > 1 && is_repeat(&points[0], &points[points.len() - 1]) {
        points.pop();
    }
    Ok(points)
}

/// A circuit spans a small part of a degree, and lies many times that from the origin.
fn are_degrees(points: &[Point], scale: f64) -> bool {
    const MOST_SPAN: f64 = 0.5;
    let first = points[0].position / scale;
    let span = points.iter().map(|it| first.distance(it.position / scale)).fold(0.0, f64::max);
    span > 0.0
        && span < MOST_SPAN
        && first.length() > 10.0 * span
        && first.abs().max_element() <= 180.0
}

/// Whether what was read as widths is a second line, which runs beside the first.
fn are_edges(points: &[Point]) -> bool {
    points.iter().all(|it| it.position.distance(it.widths.into()) < *WIDTHS_M.end())
}

pub fn check(points: &[Point], file: &Path, remedies: Remedies) -> Result<(), Problem> {
    let distances = distances(points);
    let (last, lap) = (points.len() - 1, distances[points.len()]);
    let width = median_width(points);
    let below_zero = points.iter().find(|it| it.widths.iter().any(|&width| width < 0.0));
    let has_odd_widths = below_zero.is_some() || width > *WIDTHS_M.end();
    if has_odd_widths && LAPS_M.contains(&lap) && are_edges(points) {
        return Err(Problem::in_file(file, foreign::cannot_take(foreign::EDGES)));
    }
    if let Some(point) = below_zero {
        return Err(Problem::at(file, point.line, "a width is below 0; both count outwards"));
    }
    if !WIDTHS_M.contains(&width) || !LAPS_M.contains(&lap) {
        return Err(Problem::in_file(file, wrong_size(width, lap, remedies)));
    }
    let is_narrow = |it: &&Point| it.width() < 2.0 * LEAST_HALF_WIDTH_M;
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
        // A model circuit's road is far wider than its scale would make it.
        Some(factor)
            if remedies.width.is_none() && factor > 1.0 && factor * width > USUAL_MOST_WIDTH_M =>
        {
            format!(
                "scale it up and give it a real road's width, as `unstuck convert --scale {} --width 12` does",
                factor * remedies.scale.unwrap_or(1.0)
            )
        }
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

pub fn median_width(points: &[Point]) -> f64 {
    let mut widths: Vec<f64> = points.iter().map(Point::width).collect();
    *widths.select_nth_unstable_by((points.len() - 1) / 2, f64::total_cmp).1
}

/// From the first point to each, and last round to the first again.
pub fn distances(points: &[Point]) -> Vec<f64> {
    let following = points.iter().cycle().skip(1);
    paving::sums(points.iter().zip(following).map(|(a, b)| a.position.distance(b.position)))
}

#[cfg(feature = "cli")]
fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (1e-6..=1e6).contains(it)).ok_or("it must be a number above 0")
}
