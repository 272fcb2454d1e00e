//! A closed centre line of straights and arcs. It is in `f64`, so that its ends meet exactly.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

/// The games draw an arc from its centre in `f32`, which blurs a wider one.
const WIDEST_RADIUS_M: f64 = 2000.0;
const SHORTEST_PIECE_M: f64 = 1e-3;

/// A straight or an arc.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub start: DVec2,
    pub heading: f64,
    pub length: f64,
    pub curvature: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Course(Vec<Piece>);

impl Piece {
    /// The straight between two points.
    pub fn straight(start: DVec2, end: DVec2) -> Piece {
        let apart = end - start;
        Piece { start, heading: apart.to_angle(), length: apart.length(), curvature: 0.0 }
    }

    /// The arc that sets out in a direction and ends at a point.
    pub fn arc(start: DVec2, heading: f64, end: DVec2) -> Piece {
        let half_turn = wrapped((end - start).to_angle() - heading);
        let length = start.distance(end) / sinc(half_turn);
        Piece { start, heading, length, curvature: 2.0 * half_turn / length }
    }

    /// What is left of it after so many metres.
    pub fn after(self, along: f64) -> Piece {
        let half_turn = 0.5 * along * self.curvature;
        let chord = along * sinc(half_turn) * DVec2::from_angle(self.heading + half_turn);
        Piece {
            start: self.start + chord,
            heading: self.heading + 2.0 * half_turn,
            length: self.length - along,
            ..self
        }
    }

    pub fn end(self) -> Piece {
        self.after(self.length)
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        let middle = self.after(0.5 * self.length);
        let local = DVec2::from_angle(-middle.heading).rotate(point - middle.start);
        let along = match self.curvature {
            0.0 => local.x,
            curvature => (local.x * curvature).atan2(1.0 - local.y * curvature) / curvature,
        };
        middle.after(along.clamp(-middle.length, middle.length)).start.distance(point)
    }

    /// With the same ends and no radius above the widest: a gentler arc becomes a shorter one
    /// between two straights.
    pub fn tightened(self) -> Vec<Piece> {
        let (curvature, turn) = (self.curvature.abs(), (self.curvature * self.length).abs());
        if curvature == 0.0 || curvature * WIDEST_RADIUS_M >= 1.0 {
            return vec![self];
        }
        let length = (curvature.recip() - WIDEST_RADIUS_M) * (0.5 * turn).tan();
        let before = Piece { length, curvature: 0.0, ..self };
        let curvature = self.curvature.signum() / WIDEST_RADIUS_M;
        let bend = Piece { length: turn * WIDEST_RADIUS_M, curvature, ..before.end() };
        vec![before, bend, Piece { length, curvature: 0.0, ..bend.end() }]
    }
}

impl Course {
    /// Adds a piece that goes on from the last one's end.
    pub fn push(&mut self, mut piece: Piece) {
        match self.0.last_mut() {
            _ if piece.length < SHORTEST_PIECE_M => {}
            Some(last) if last.curvature == piece.curvature => last.length += piece.length,
            last => {
                if let Some(before) = last.map(|it| it.end().heading) {
                    piece.heading = before + wrapped(piece.heading - before);
                }
                self.0.push(piece);
            }
        }
    }

    /// Each piece in equal steps, of at most that length and that turn.
    pub fn steps(&self, most_m: f64, most_turn: f64) -> Vec<Piece> {
        let cut = |&piece: &Piece| {
            let count =
                (piece.length * (piece.curvature.abs() / most_turn).max(1.0 / most_m)).ceil();
            let length = piece.length / count;
            (0..count as u32)
                .map(move |step| Piece { length, ..piece.after(length * f64::from(step)) })
        };
        self.0.iter().flat_map(cut).collect()
    }
}

/// The same direction as an angle within ±π.
pub fn wrapped(angle: f64) -> f64 {
    (angle + PI).rem_euclid(TAU) - PI
}

fn sinc(angle: f64) -> f64 {
    if angle == 0.0 { 1.0 } else { angle.sin() / angle }
}
