//! From the points of a loop to straights and arcs: a spline through them is smoothed a little, and
//! followed by the longest biarcs that stay close to it. Each biarc ends where and as the next
//! begins, so the loop closes by construction.

use glam::DVec2;

use super::course::{Course, Piece, wrapped};

const SAMPLE_SPACING_M: f64 = 2.0;
/// The most take out wiggles that are shorter than about 15 m. Fewer spare a sharp hairpin.
const SMOOTHING_PASSES: [usize; 3] = [30, 10, 3];
/// How far the smoothing may move the line, and then the biarcs.
const MOST_SHIFT_M: f64 = 0.17;
const TOLERANCE_M: f64 = 0.1;
/// Bounds the search, whose cost grows with the square of it.
const MOST_SAMPLES_IN_A_BIARC: usize = 150;

/// `distances` lead from the first point to each, and last round to the first again.
pub fn course(points: &[DVec2], distances: &[f64]) -> Course {
    let rough = resample(points, distances);
    let choices =
        SMOOTHING_PASSES.map(|passes| (0..passes).fold(rough.clone(), |it, _| smoothed(&it)));
    let is_near =
        |it: &&Vec<DVec2>| it.iter().zip(&rough).all(|(a, b)| a.distance(*b) < MOST_SHIFT_M);
    // If none stays near, the points are noisy, and a smooth road is worth more than a close one.
    let samples = choices.iter().find(is_near).unwrap_or(&choices[0]);
    let count = samples.len();
    let at = |index: usize| samples[index % count];
    let heading = |index: usize| (at(index + 1) - at(index + count - 1)).to_angle();
    let join = |from, to| biarc([at(from), at(to)], [heading(from), heading(to)]);
    let (mut course, mut from) = (Course::default(), 0);
    while from < count {
        let fits = |&to: &usize| {
            let pieces = join(from, to);
            let is_near = |it| pieces.iter().any(|piece| piece.distance_to(at(it)) < TOLERANCE_M);
            (from + 1..to).all(is_near)
        };
        let furthest = count.min(from + MOST_SAMPLES_IN_A_BIARC.min(count / 4));
        let to = (from + 2..=furthest).take_while(fits).last().unwrap_or(from + 1);
        join(from, to).into_iter().for_each(|piece| course.push(piece));
        from = to;
    }
    course
}

/// Evenly along a Catmull-Rom spline, which keeps a long straight between two points straight.
fn resample(points: &[DVec2], distances: &[f64]) -> Vec<DVec2> {
    let (count, lap) = (points.len(), distances[points.len()]);
    let at = |index: usize| points[index % count];
    let tangent = |index: usize| (at(index + 1) - at(index + count - 1)).normalize_or_zero();
    let samples = (lap / SAMPLE_SPACING_M).ceil();
    let sample = |number: u32| {
        let distance = lap * f64::from(number) / samples;
        let index = distances.partition_point(|&it| it <= distance) - 1;
        let chord = distances[index + 1] - distances[index];
        let share = (distance - distances[index]) / chord;
        let bulge = (1.0 - share) * tangent(index) - share * tangent(index + 1);
        at(index).lerp(at(index + 1), share * share * (3.0 - 2.0 * share))
            + chord * share * (1.0 - share) * bulge
    };
    (0..samples as u32).map(sample).collect()
}

/// By the fourth difference, since a plain mean would shrink every corner.
fn smoothed(samples: &[DVec2]) -> Vec<DVec2> {
    let count = samples.len();
    let each = |index: usize| {
        let both =
            |away: usize| samples[(index + away) % count] + samples[(index + count - away) % count];
        (10.0 * samples[index] + 4.0 * both(1) - both(2)) / 16.0
    };
    (0..count).map(each).collect()
}

/// Two arcs with equal chords, from one point and heading to another.
fn biarc([start, end]: [DVec2; 2], headings: [f64; 2]) -> Vec<Piece> {
    let apart = end - start;
    let [leaving, arriving] = headings.map(|it| wrapped(it - apart.to_angle()));
    let joint = start.midpoint(end) + 0.5 * (0.25 * (leaving - arriving)).tan() * apart.perp();
    let first = Piece::arc(start, headings[0], joint);
    let second = Piece::arc(joint, first.end().heading, end);
    [first.tightened(), second.tightened()].concat()
}
