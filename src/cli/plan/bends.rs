//! A track's corners, by its shape alone, so that they have the same numbers for every car and page.

use crate::geometry::Side;
use crate::track::Track;

/// A wider arc counts as straight, and a bend of less is no corner.
const WIDEST_RADIUS_M: f32 = 1500.0;
const LEAST_TURN_DEG: f32 = 10.0;
/// Two bends to one side are one corner if no more straight lies between them.
const LONGEST_LINK_M: f32 = 10.0;
/// An arc between two corners, such as an oval's curved "straight", parts them if its radius is so
/// many times theirs, and it is this long.
const SWEEP_RADIUS_RATIO: f32 = 2.0;
const SHORTEST_SWEEP_M: f32 = 100.0;

/// Distances are along the centre line. The last bend may end beyond the lap's length.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub side: Side,
    pub from_m: f32,
    pub to_m: f32,
    /// The mean of its places, each weighted by how sharply it turns there.
    pub middle_m: f32,
    /// At its tightest.
    pub radius_m: f32,
    turn_rad: f32,
}

/// A piece of the centre line.
#[derive(Clone, Copy)]
struct Arc {
    curvature: f32,
    length_m: f32,
}

/// In driving order, from the start line.
pub fn find(track: &Track) -> Vec<Bend> {
    let arcs =
        track.segments().iter().map(|it| Arc { curvature: it.curvature, length_m: it.length });
    among(&arcs.collect::<Vec<_>>())
}

fn among(arcs: &[Arc]) -> Vec<Bend> {
    let mut bends: Vec<Bend> = Vec::new();
    let mut lap_m = 0.0;
    for (arc, is_sweep) in arcs.iter().zip(sweeps(arcs)) {
        let from_m = lap_m;
        lap_m += arc.length_m;
        let Some(side) = arc.side().filter(|_| !is_sweep) else { continue };
        let (radius_m, turn_rad) =
            (arc.curvature.abs().recip(), arc.curvature.abs() * arc.length_m);
        let bend = Bend {
            side,
            from_m,
            to_m: lap_m,
            middle_m: from_m.midpoint(lap_m),
            radius_m,
            turn_rad,
        };
        match bends.last_mut() {
            Some(last) if last.leads_into(&bend) => last.join(&bend),
            _ => bends.push(bend),
        }
    }
    if let [first, .., last] = bends.as_mut_slice() {
        let [from_m, to_m, middle_m] =
            [first.from_m, first.to_m, first.middle_m].map(|m| m + lap_m);
        let next = Bend { from_m, to_m, middle_m, ..*first };
        if last.leads_into(&next) {
            last.join(&next);
            bends.remove(0);
        }
    }
    bends.retain(|bend| bend.turn_rad >= LEAST_TURN_DEG.to_radians());
    bends
}

/// Whether each arc is part of a long and gentle curve between two tighter ones.
fn sweeps(arcs: &[Arc]) -> Vec<bool> {
    let count = arcs.len();
    // The indices of the other arcs, going forwards from one and going backwards.
    let both_ways = |index: usize| {
        [1, count - 1].map(|stride| (1..count).map(move |steps| (index + steps * stride) % count))
    };
    let is_gentle = |index: usize| {
        let arc = arcs[index];
        let comes_to_tighter = both_ways(index).map(|others| {
            let mut same_bend = others.map(|it| arcs[it]).take_while(|it| it.side() == arc.side());
            same_bend.any(|it| it.curvature.abs() > SWEEP_RADIUS_RATIO * arc.curvature.abs())
        });
        comes_to_tighter == [true; 2]
    };
    let gentle: Vec<bool> =
        (0..count).map(|it| arcs[it].side().is_some() && is_gentle(it)).collect();
    let is_long = |index: usize| {
        let others = both_ways(index).into_iter().flat_map(|way| way.take_while(|&it| gentle[it]));
        others.chain([index]).map(|it| arcs[it].length_m).sum::<f32>() >= SHORTEST_SWEEP_M
    };
    (0..count).map(|index| gentle[index] && is_long(index)).collect()
}

impl Arc {
    /// None if it counts as straight.
    fn side(self) -> Option<Side> {
        (self.curvature.abs() * WIDEST_RADIUS_M > 1.0).then(|| Side::of(self.curvature))
    }
}

impl Bend {
    fn leads_into(&self, next: &Bend) -> bool {
        self.side == next.side && next.from_m - self.to_m <= LONGEST_LINK_M
    }

    fn join(&mut self, next: &Bend) {
        self.to_m = next.to_m;
        self.radius_m = self.radius_m.min(next.radius_m);
        self.turn_rad += next.turn_rad;
        self.middle_m += (next.middle_m - self.middle_m) * next.turn_rad / self.turn_rad;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures;

    #[test]
    fn bends_join_over_short_straights_and_the_line_but_not_over_a_change_of_side() {
        let (left, right, kink) = (0.05, -0.05, 0.01);
        let lap = [left, 0.0, 0.0, 0.0, kink, 0.0, 0.0, 0.0, left, 0.0, left, right, 0.0, left];
        let bends = among(&lap.map(|curvature| Arc { curvature, length_m: 5.0 }));
        let found: Vec<_> = bends.iter().map(|it| (it.side, it.from_m, it.to_m)).collect();
        let expected =
            [(Side::Left, 40.0, 55.0), (Side::Right, 55.0, 60.0), (Side::Left, 65.0, 75.0)];
        assert_eq!(found, expected);
    }

    #[test]
    fn an_ovals_curved_straight_parts_its_two_turns() {
        for (name, radius_m) in [("michigan", 120.0), ("d-speedway", 300.0), ("g-speedway", 250.0)]
        {
            let radii: Vec<_> =
                find(&fixtures::track(name)).iter().map(|it| it.radius_m.round()).collect();
            assert_eq!(radii, [radius_m; 2], "{name}");
        }
    }

    #[test]
    fn a_corner_that_opens_only_briefly_stays_one() {
        let lap = [(0.0, 500.0), (0.02, 40.0), (0.004, 60.0), (0.02, 40.0), (0.0, 500.0)];
        assert_eq!(among(&lap.map(|(curvature, length_m)| Arc { curvature, length_m })).len(), 1);
    }
}
