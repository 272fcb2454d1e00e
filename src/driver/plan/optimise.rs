//! The quickest line through a corridor. Each round prices every bend and every metre by the lap
//! time that it costs, and then moves the whole line to where the sum of those prices is least.

use glam::DVec2;

use super::banded::Quadratic;
use super::line::curvature;
use super::sensitivity::{self, Cost};
use super::{Corridor, Line, Speeds, blur};
use crate::driver::envelope::Envelope;
use crate::track::Track;

/// Rounds with the same price everywhere, which give a smooth line to start from.
const SMOOTHING_ROUNDS: usize = 4;
const FIRST_COST: Cost = Cost { bending: 60.0, length: 0.01 };
/// The gates that a round leaves where they are, which cuts the loop open for the solver.
const PINNED: usize = 3;
/// In metres: how far the first and the later rounds may move the line.
const FIRST_REACH: f64 = 6.0;
const REACH: f64 = 1.5;

/// The offset at each gate.
pub fn quickest_offsets(
    track: &Track,
    corridor: &Corridor,
    envelope: &Envelope,
    rounds: usize,
) -> Vec<f64> {
    let count = corridor.gates.len();
    let mut offsets: Vec<f64> = corridor
        .gates
        .iter()
        .map(|gate| f64::from(0f32.clamp(gate.limits[0], gate.limits[1])))
        .collect();
    let mut prices = vec![FIRST_COST; count];
    let mut speeds = vec![30.0; count];
    // Cuts at golden shares of the lap never fall on the same place twice.
    let cut = |round: usize| ((round as f64 * 0.618 + 0.3).fract() * count as f64) as usize;
    for round in 0..SMOOTHING_ROUNDS {
        improve(corridor, &mut offsets, &prices, &speeds, cut(round), FIRST_REACH);
    }
    for round in 0..rounds {
        let line = Line::new(track, &envelope.spec, corridor, &offsets);
        let plan = Speeds::new(&line, envelope);
        let costs = sensitivity::costs(&line, &plan, envelope);
        // The cost of a corner sits on whichever station happens to be its slowest. Spreading it,
        // and averaging it over the rounds, evens the corner out where it would else be chased round.
        let mut bending: Vec<f32> = costs.iter().map(|cost| cost.bending).collect();
        blur(&mut bending, 6);
        let novelty = 2.0 / (round as f32 + 5.0);
        for ((price, cost), bending) in prices.iter_mut().zip(&costs).zip(bending) {
            price.bending += novelty * (bending - price.bending);
            price.length += novelty * (cost.length - price.length);
        }
        speeds = plan.expected;
        improve(corridor, &mut offsets, &prices, &speeds, cut(SMOOTHING_ROUNDS + round), REACH);
    }
    offsets
}

/// One Gauss-Newton step, with the loop cut open before gate `cut`.
fn improve(
    corridor: &Corridor,
    offsets: &mut [f64],
    prices: &[Cost],
    speeds: &[f32],
    cut: usize,
    reach: f64,
) {
    let (count, free) = (offsets.len(), offsets.len() - PINNED);
    let gate = |unknown: isize| (cut as isize + unknown).rem_euclid(count as isize) as usize;
    let bend = |unknown: isize| {
        let gates = [-1, 0, 1].map(|step| gate(unknown + step));
        Bend::new(
            gates.map(|i| corridor.gates[i].point(offsets[i])),
            gates.map(|i| corridor.gates[i].across),
        )
    };
    let (turn_in, least) = (0.15, 2.0);
    let mut problem = Quadratic::new(free);
    let mut here = bend(-2);
    for unknown in -2..=free as isize {
        let (next, price) = (bend(unknown + 1), prices[gate(unknown)]);
        let bending = f64::from(price.bending + least);
        problem.add_square(unknown - 1, &here.slopes, here.curvature, bending);
        // A car takes time to turn in, so a change of curvature has its price too.
        let change = [
            -here.slopes[0],
            next.slopes[0] - here.slopes[1],
            next.slopes[1] - here.slopes[2],
            next.slopes[2],
        ];
        let steps = f64::from(turn_in * speeds[gate(unknown)]) / here.length;
        problem.add_square(
            unknown - 1,
            &change,
            next.curvature - here.curvature,
            bending * steps * steps,
        );
        problem.add_slope(unknown, &here.lengthening, f64::from(price.length));
        problem.add_square(unknown, &[-1.0, 1.0], 0.0, f64::from(price.length.abs()) / here.length);
        here = next;
    }
    let limits = |unknown: usize| {
        let index = gate(unknown as isize);
        let [least, most] =
            corridor.gates[index].limits.map(|limit| f64::from(limit) - offsets[index]);
        [least.max(-reach), most.min(reach)]
    };
    let moves = problem.minimise(&(0..free).map(limits).collect::<Vec<_>>());
    if moves.iter().all(|each| each.is_finite()) {
        moves
            .iter()
            .enumerate()
            .for_each(|(unknown, each)| offsets[gate(unknown as isize)] += each);
    }
}

/// The line at one gate, and how it answers to moves at that gate and its neighbours.
#[derive(Clone, Copy)]
struct Bend {
    curvature: f64,
    slopes: [f64; 3],
    /// To the next gate, and how that grows with a move at either end.
    length: f64,
    lengthening: [f64; 2],
}

impl Bend {
    fn new([before, here, after]: [DVec2; 3], across: [DVec2; 3]) -> Bend {
        let (from, to) = (here - before, after - here);
        let (curvature, span) = (curvature(from, to), from.length() + to.length());
        // The curvature is twice the turn over the span; these are its gradients by each chord.
        let by_from =
            (-2.0 * from.perp() / from.length_squared() - curvature * from.normalize()) / span;
        let by_to = (2.0 * to.perp() / to.length_squared() - curvature * to.normalize()) / span;
        Bend {
            curvature,
            slopes: [
                -by_from.dot(across[0]),
                (by_from - by_to).dot(across[1]),
                by_to.dot(across[2]),
            ],
            length: to.length(),
            lengthening: [-to.normalize().dot(across[1]), to.normalize().dot(across[2])],
        }
    }
}
