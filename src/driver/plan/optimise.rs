//! The minimum-time line through a corridor, by iteratively reweighted minimum curvature. Each round
//! prices every bend and every metre by the lap time that it costs, and then takes one bounded
//! Gauss-Newton step in the offsets n:
//!
//! ```text
//! minimise  Σ bending · (κ² + (turn-in · v · κ′)²) + Σ length price · ds,   right ≤ n ≤ left
//! ```

use std::ops::Range;

use glam::DVec2;

use super::banded::Quadratic;
use super::line::curvature;
use super::sensitivity::{self, Cost};
use super::smoothing::blur;
use super::{Corridor, Line, VelocityProfile};
use crate::car::Spec;
use crate::driver::envelope::Envelope;
use crate::geometry::Side;
use crate::track::Track;

/// Rounds with the same price everywhere, which give a smooth line to start from.
const SMOOTHING_ROUNDS: usize = 4;
const FIRST_COST: Cost = Cost { bending: 60.0, length: 0.01 };
const FIRST_SPEED: f32 = 30.0;
/// The gates that a round leaves where they are, which cuts the loop open for the solver.
const PINNED: usize = 3;
/// In metres: how far the first and the later rounds may move the line.
const FIRST_REACH: f64 = 6.0;
const REACH: f64 = 1.5;
/// Rounds of blurring that spread a bend's price over about 7 m either way.
const PRICE_BLUR: usize = 16;
/// What bending costs even where the speed passes find it free.
const LEAST_BENDING_PRICE: f32 = 2.0;
/// A change of curvature costs as much as the curvature that it builds up in this many seconds.
const TURN_IN: f32 = 0.25;

/// The offset at each gate, after some rounds.
pub fn quickest_offsets(
    track: &Track,
    corridor: &Corridor,
    envelope: &Envelope,
    rounds: usize,
) -> Vec<f64> {
    let mut search = LineSearch::new(track, corridor.clone());
    search.refine(envelope, rounds);
    search.offsets
}

/// A line on its way to the quickest. The corridor and the car may change between rounds.
#[derive(Clone)]
pub struct LineSearch<'a> {
    track: &'a Track,
    pub corridor: Corridor,
    offsets: Vec<f64>,
    prices: Vec<Cost>,
    speeds: Vec<f32>,
    rounds: usize,
}

impl<'a> LineSearch<'a> {
    pub fn new(track: &'a Track, corridor: Corridor) -> LineSearch<'a> {
        let count = corridor.gates.len();
        let mut search = LineSearch {
            track,
            corridor,
            offsets: vec![0.0; count],
            prices: vec![FIRST_COST; count],
            speeds: vec![FIRST_SPEED; count],
            rounds: 0,
        };
        (0..SMOOTHING_ROUNDS).for_each(|_| search.step(FIRST_REACH));
        search
    }

    /// Narrows the corridor round a gate, which moves the line `metres` away from one side there.
    /// Returns the first and the last gate at which it may have moved.
    pub fn keep_away(&mut self, gate: usize, side: Side, metres: f32) -> [usize; 2] {
        /// The gates either way over which the narrowing fades out.
        const FADE: isize = 10;
        for step in -FADE..=FADE {
            let (index, share) = (self.gate(gate, step), (step as f32 / (FADE + 1) as f32).powi(2));
            let offset = self.offsets[index] as f32 - side.sign() * metres * (1.0 - share);
            self.corridor.gates[index].narrow(side, offset);
        }
        self.settle(gate, -40..40, |_| None)
    }

    /// Moves the line from a gate on by about the `wanted` metres to the left. Returns the same.
    pub fn shift(&mut self, first: usize, wanted: &[f32]) -> [usize; 2] {
        let at = |step: isize| Some(wanted.get(step as usize).copied().unwrap_or(0.0));
        self.settle(first, -10..wanted.len() as isize + 10, at)
    }

    /// Brings the line into the corridor at some steps from a gate, and towards the moves that are
    /// wanted there, by the gentlest change to its bends. The rest of the lap stays as it is.
    fn settle(
        &mut self,
        gate: usize,
        steps: Range<isize>,
        wanted: impl Fn(isize) -> Option<f32>,
    ) -> [usize; 2] {
        /// What a third difference of the move costs, and a metre off the wanted one, against a second.
        const KINK_PRICE: f64 = 30.0;
        const MISS_PRICE: f64 = 0.002;
        let most = (self.offsets.len() - PINNED) as isize / 2;
        let steps = steps.start.max(-most)..steps.end.min(most);
        let mut problem = Quadratic::new(steps.len());
        for unknown in -2..steps.len() as isize {
            let step = steps.start + unknown;
            let price =
                f64::from(self.prices[self.gate(gate, step + 1)].bending + LEAST_BENDING_PRICE);
            problem.add_square(unknown, &[1.0, -2.0, 1.0], 0.0, price);
            problem.add_square(unknown, &[-1.0, 3.0, -3.0, 1.0], 0.0, price * KINK_PRICE);
            if let Some(metres) = wanted(step) {
                problem.add_square(unknown, &[1.0], -f64::from(metres), price * MISS_PRICE);
            }
        }
        let gates: Vec<usize> = steps.map(|step| self.gate(gate, step)).collect();
        let room = |&index: &usize| {
            self.corridor.gates[index].limits.map(|it| f64::from(it) - self.offsets[index])
        };
        let moves = problem.minimise(&gates.iter().map(room).collect::<Vec<_>>());
        for (&index, each) in gates.iter().zip(moves).filter(|(_, each)| each.is_finite()) {
            self.offsets[index] += each;
        }
        [gates[0], gates[gates.len() - 1]]
    }

    fn gate(&self, from: usize, steps: isize) -> usize {
        (from as isize + steps).rem_euclid(self.offsets.len() as isize) as usize
    }

    /// Lets the next rounds' prices outweigh those so far, as a different car needs.
    pub fn start_afresh(&mut self) {
        self.rounds = self.rounds.min(SMOOTHING_ROUNDS);
    }

    /// The quickest line of some more rounds. Where a corner is only just flat out, they swing to and fro.
    pub fn refine(&mut self, envelope: &Envelope, rounds: usize) -> Line {
        let mut best = (f32::INFINITY, Vec::new());
        for round in 0..=rounds {
            let line = self.line(&envelope.spec);
            let speeds = VelocityProfile::new(&line, envelope);
            // The first line may lie outside a corridor that has been narrowed.
            if round > 0 && speeds.lap_time(&line) < best.0 {
                best = (speeds.lap_time(&line), self.offsets.clone());
            }
            if round == rounds {
                break;
            }
            let costs = sensitivity::costs(&line, &speeds, envelope);
            // The cost of a corner sits on whichever station happens to be its slowest. Spreading it,
            // and averaging it over the rounds, evens the corner out where it would else be chased round.
            let mut bending: Vec<f32> = costs.iter().map(|cost| cost.bending).collect();
            surcharge(&mut bending, &line, &speeds, envelope);
            blur(&mut bending, PRICE_BLUR);
            let novelty = (2.0 / (self.rounds + 1) as f32).min(1.0);
            for ((price, cost), bending) in self.prices.iter_mut().zip(&costs).zip(bending) {
                price.bending += novelty * (bending - price.bending);
                price.length += novelty * (cost.length - price.length);
            }
            self.speeds = speeds.expected;
            self.step(REACH);
        }
        if best.0.is_finite() {
            self.offsets = best.1;
        }
        self.line(&envelope.spec)
    }

    pub fn line(&self, spec: &Spec) -> Line {
        Line::new(self.track, spec, &self.corridor, &self.offsets)
    }

    fn step(&mut self, reach: f64) {
        // Cuts at golden shares of the lap never fall on the same place twice.
        let cut = ((self.rounds as f64 * 0.618 + 0.3).fract() * self.offsets.len() as f64) as usize;
        for (offset, gate) in self.offsets.iter_mut().zip(&self.corridor.gates) {
            *offset = offset.clamp(gate.limits[0].into(), gate.limits[1].into());
        }
        improve(&self.corridor, &mut self.offsets, &self.prices, &self.speeds, cut, reach);
        self.rounds += 1;
    }
}

/// Makes bends dear where the speed passes do not see their harm: in flight, and beyond the steering lock.
fn surcharge(bending: &mut [f32], line: &Line, speeds: &VelocityProfile, envelope: &Envelope) {
    /// The wheels hang this far, in metres, before they lose the ground.
    const DROOP: f32 = 0.15;
    /// Per unit of squared speed, since the harm goes with the side force that is missing.
    const FLIGHT_PRICE: f32 = 10.0;
    /// The share of the tightest turn that leaves lock for the tyres' slip, and the price per share beyond it.
    const USABLE_LOCK: f32 = 0.7;
    const LOCK_PRICE: f32 = 1e4;
    let usable_curvature = USABLE_LOCK * envelope.spec.tightest_curvature();
    let (mut height, mut slope) = (0.0, line.stations[0].point.grade);
    for ((bending, station), &speed) in bending.iter_mut().zip(&line.stations).zip(&speeds.expected)
    {
        let [front, rear] = envelope.axle_loads(speed, 0.0);
        slope -= (front + rear) / envelope.mass * station.length / (speed * speed);
        height += (slope - station.point.grade) * station.length;
        if height <= 0.0 {
            (height, slope) = (0.0, station.point.grade);
        }
        *bending += FLIGHT_PRICE * speed * speed * (height / DROOP).min(1.0);
        *bending += LOCK_PRICE * (station.point.curvature.abs() / usable_curvature - 1.0).max(0.0);
    }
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
    let mut problem = Quadratic::new(free);
    let mut here = bend(-2);
    for unknown in -2..=free as isize {
        let (next, price) = (bend(unknown + 1), prices[gate(unknown)]);
        let bending = f64::from(price.bending + LEAST_BENDING_PRICE);
        problem.add_square(unknown - 1, &here.slopes, here.curvature, bending);
        // A car takes time to turn in, so a change of curvature has its price too.
        let change = [
            -here.slopes[0],
            next.slopes[0] - here.slopes[1],
            next.slopes[1] - here.slopes[2],
            next.slopes[2],
        ];
        let steps = f64::from(TURN_IN * speeds[gate(unknown)]) / here.length;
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
