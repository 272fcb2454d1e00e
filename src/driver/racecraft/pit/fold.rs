//! A pit lane may run inside a corner, further from the centre line than the corner's radius. There
//! the gates have crossed, and a line through them would loop. So it is led across on a cubic instead.

use glam::DVec2;

use crate::driver::plan::Corridor;

/// A line that gains less than this share of the centre line's way between two gates is folded.
const LEAST_STRETCH: f64 = 0.2;
/// The cubic takes in at most this many gates to either side of a fold.
const MOST_GATES: usize = 40;

/// Moves the gates round each fold of a line, until it runs on with no turn tighter than a radius.
pub fn unfold(corridor: &mut Corridor, offsets: &[f64], radius: f64) {
    let count = offsets.len();
    let point =
        |corridor: &Corridor, it: usize| corridor.gates[it % count].point(offsets[it % count]);
    let forward = |corridor: &Corridor, it: usize| -corridor.gates[it % count].across.perp();
    let spacing = corridor.gates[0].centre.distance(corridor.gates[1].centre);
    let mut fold = count;
    while fold < 2 * count {
        let chord = |from: usize, to: usize| point(corridor, to) - point(corridor, from);
        if chord(fold, fold + 1).dot(forward(corridor, fold)) > LEAST_STRETCH * spacing {
            fold += 1;
            continue;
        }
        let ends = |reach: usize| [fold - reach, fold + 1 + reach];
        let headings = |[first, last]: [usize; 2]| [chord(first - 1, first), chord(last, last + 1)];
        let is_gentle = |&[first, last]: &[usize; 2]| {
            let across = chord(first, last);
            let [from, to] = headings([first, last]);
            let turns = [from.angle_to(across), across.angle_to(to)];
            // A cubic's curvature at an end is (4 · that end's angle − 2 · the other's) / chord.
            let sharpest = (4.0 * turns[0] - 2.0 * turns[1])
                .abs()
                .max((4.0 * turns[1] - 2.0 * turns[0]).abs());
            from.dot(forward(corridor, first)) > 0.0
                && to.dot(forward(corridor, last)) > 0.0
                && sharpest * radius < across.length()
        };
        let Some([first, last]) = (1..MOST_GATES.min(count / 4)).map(ends).find(is_gentle) else {
            return;
        };
        let [from, to] = [first, last].map(|it| point(corridor, it));
        let [out, into] =
            headings([first, last]).map(|it| it.normalize() * from.distance(to) / 3.0);
        for index in first + 1..last {
            let share = (index - first) as f64 / (last - first) as f64;
            let moved = bezier([from, from + out, to - into, to], share) - point(corridor, index);
            corridor.gates[index % count].centre += moved;
        }
        fold = last;
    }
}

fn bezier([a, b, c, d]: [DVec2; 4], share: f64) -> DVec2 {
    let [ab, bc, cd] = [a.lerp(b, share), b.lerp(c, share), c.lerp(d, share)];
    ab.lerp(bc, share).lerp(bc.lerp(cd, share), share)
}
