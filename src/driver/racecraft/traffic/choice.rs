//! The choices among the cars ahead: on which side each is passed, or that it is followed.

use super::nearby::{Forecast, PerCar};
use crate::driver::world::STANDING_M_S;
use crate::geometry::Side;

/// How generously a car is passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Berth {
    /// Beyond the side room.
    pub extra_m: f32,
    /// The path stays aside for a pass that gains this much more slowly than it would on the route.
    pub slack_m_s: f32,
}

const BERTHS: [Berth; 3] = [
    Berth { extra_m: 0.7, slack_m_s: 3.0 },
    Berth { extra_m: 0.18, slack_m_s: 2.0 },
    Berth { extra_m: 0.42, slack_m_s: 8.0 },
];

#[derive(Clone, Copy, PartialEq)]
enum Go {
    /// On the side that the choice begins with.
    Same,
    Opposite,
    Behind,
}

/// For the nearest car ahead, the next and all further ones.
const PATTERNS: [[Go; 3]; 6] = [
    [Go::Same, Go::Same, Go::Same],
    [Go::Same, Go::Behind, Go::Behind],
    [Go::Same, Go::Opposite, Go::Opposite],
    [Go::Behind, Go::Same, Go::Same],
    [Go::Same, Go::Same, Go::Behind],
    [Go::Same, Go::Same, Go::Opposite],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// Where our car is to be, seen from each forecast car; none to stay behind it.
    pub sides: PerCar<Option<Side>>,
    pub berth: Berth,
}

impl Default for Berth {
    fn default() -> Berth {
        BERTHS[0]
    }
}

impl Choice {
    /// The choices that differ for these cars. The first follows them all.
    pub fn all(others: &[Forecast]) -> impl Iterator<Item = Choice> + Clone {
        let ahead = others.iter().filter(|other| other.is_ahead());
        let distinct = match ahead.clone().count() {
            0 => 0,
            1 => 1,
            2 => 4,
            _ => PATTERNS.len(),
        };
        // Going by a car that the nearest has yet to pass is safe only if that car stands.
        let has_obstacle = ahead.clone().any(|other| other.present().speed < STANDING_M_S);
        let patterns =
            PATTERNS[..distinct].iter().filter(move |it| it[0] != Go::Behind || has_obstacle);
        let passes = BERTHS.into_iter().flat_map(move |berth| {
            patterns.clone().flat_map(move |pattern| {
                Side::BOTH.map(|first| Choice { sides: sides(others, pattern, first), berth })
            })
        });
        let following = Choice { sides: PerCar::default(), berth: Berth::default() };
        std::iter::once(following).chain(passes)
    }
}

fn sides(others: &[Forecast], pattern: &[Go; 3], first: Side) -> PerCar<Option<Side>> {
    let mut sides = PerCar::default();
    for (side, other) in sides.iter_mut().zip(others).filter(|(_, other)| other.is_ahead()) {
        let is_nearer =
            |it: &&Forecast| it.is_ahead() && it.present().ahead < other.present().ahead;
        let rank = others.iter().filter(is_nearer).count();
        *side = match pattern[rank.min(pattern.len() - 1)] {
            Go::Same => Some(first),
            Go::Opposite => Some(first.opposite()),
            Go::Behind => None,
        };
    }
    sides
}
