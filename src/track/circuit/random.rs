//! A circuit from a seed: a tour of random points that does not cross itself, with its corners
//! rounded.

use std::ops::Range;

use fastrand::Rng;
use glam::DVec2;

use super::centre_line::{Circuit, narrowing};
use super::course::{Course, Piece};
use super::paving;
use super::points::WIDTHS_M;
use crate::params::Problem;
use crate::track::Track;

const CORNERS: Range<u32> = 9..21;
/// The ground that each corner has to itself, on average.
const AREA_M2: Range<f64> = 25_000.0..60_000.0;
const WIDTH_M: Range<f64> = 10.0..15.0;
/// From a hairpin to a bend that is taken flat out. They are drawn evenly in their logarithm.
const RADIUS_M: Range<f64> = 18.0..300.0;
/// The straight behind the start line holds ten cars.
const GRID_M: f64 = 130.0;

/// The same seed gives the same circuit.
pub fn random(seed: u64) -> Track {
    drawn(seed).1
}

/// The same course with a road of another width.
pub fn random_with_width(seed: u64, width_m: f64) -> Result<Circuit, Problem> {
    let problem = |cause: String| Problem::in_file(name(seed).as_ref(), cause);
    if !WIDTHS_M.contains(&width_m) {
        let (least, most) = WIDTHS_M.into_inner();
        return Err(problem(format!("the cars need a road of {least} to {most} m")));
    }
    let paved = paving::pave(&name(seed), &drawn(seed).0, |_| [0.5 * width_m; 2])
        .map_err(|_| problem("it has no room for that road".to_owned()))?;
    let remarks = Vec::from_iter(narrowing(paved.narrowed.0).map(problem));
    Ok(Circuit { track: Track::try_from(paved.layout).map_err(problem)?, remarks })
}

fn name(seed: u64) -> String {
    format!("random-{seed}")
}

fn drawn(seed: u64) -> (Course, Track) {
    let mut dice = Rng::with_seed(seed);
    loop {
        let half_width = 0.5 * draw(&mut dice, WIDTH_M);
        let Some(course) = rounded(&tour(&mut dice), &mut dice) else { continue };
        let paved = paving::pave(&name(seed), &course, |_| [half_width; 2]);
        let whole = paved.ok().filter(|it| it.narrowed.0 == 0.0 && !it.has_bridge);
        if let Some(track) = whole.and_then(|it| Track::try_from(it.layout).ok()) {
            return (course, track);
        }
    }
}

fn draw(dice: &mut Rng, range: Range<f64>) -> f64 {
    range.start + dice.f64() * (range.end - range.start)
}

/// Its longest leg leads from the last point to the first.
fn tour(dice: &mut Rng) -> Vec<DVec2> {
    let count = dice.u32(CORNERS) as usize;
    let (side, stretch) = ((count as f64 * draw(dice, AREA_M2)).sqrt(), draw(dice, 1.0..1.5));
    let size = side * DVec2::new(stretch, stretch.recip());
    let mut points: Vec<_> =
        (0..count).map(|_| size * DVec2::new(dice.f64(), dice.f64())).collect();
    let leg = |points: &[DVec2], from: usize, to: usize| points[from].distance(points[to % count]);
    // 2-opt: two legs that cross are longer than the two that join their ends the other way.
    let pairs = || (0..count).flat_map(|a| (a + 2..count).map(move |b| (a, b)));
    while let Some((a, b)) = pairs().find(|&(a, b)| {
        let leg = |from, to| leg(&points, from, to);
        leg(a, b) + leg(a + 1, b + 1) + 1e-6 < leg(a, a + 1) + leg(b, b + 1)
    }) {
        points[a + 1..=b].reverse();
    }
    let longest =
        (0..count).max_by(|&a, &b| leg(&points, a, a + 1).total_cmp(&leg(&points, b, b + 1)));
    points.rotate_left(longest.unwrap_or(0) + 1);
    points
}

/// None if a corner has no room for the least radius, or the grid none on the first straight.
fn rounded(points: &[DVec2], dice: &mut Rng) -> Option<Course> {
    let count = points.len();
    let corner = |index: usize| {
        let point = points[index];
        let (before, after) =
            (point - points[(index + count - 1) % count], points[(index + 1) % count] - point);
        let per_radius = (0.5 * before.angle_to(after)).abs().tan();
        let widest = (0.5 * before.length().min(after.length()) / per_radius).min(RADIUS_M.end);
        let reach =
            per_radius * draw(dice, RADIUS_M.start.ln()..RADIUS_M.end.ln()).exp().min(widest);
        let [start, end] = [-before, after].map(|leg| point + reach * leg.normalize());
        (widest >= RADIUS_M.start).then(|| Piece::arc(start, before.to_angle(), end))
    };
    let corners: Vec<Piece> = (0..count).map(corner).collect::<Option<_>>()?;
    let main = Piece::straight(corners[count - 1].end().start, corners[0].start);
    if main.length < 2.0 * GRID_M {
        return None;
    }
    let (mut course, line) = (Course::default(), main.after(GRID_M).start);
    let mut from = line;
    for corner in corners {
        course.push(Piece::straight(from, corner.start));
        course.push(corner);
        from = corner.end().start;
    }
    course.push(Piece::straight(from, line));
    Some(course)
}
