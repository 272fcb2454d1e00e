//! Staged mishaps, and the test of a recovery: the same offline and in the game.

#[cfg(feature = "cli")]
mod beyond_saving;
mod placing;
mod staging;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

pub use placing::Placing;
use serde::{Deserialize, Serialize};
pub use staging::has_recovered;
#[cfg(feature = "harness")]
pub use staging::{Cue, PATIENCE, Staging, Verdict};

use crate::geometry::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Kind {
    /// At rest beside a wall, at any heading
    Wall,
    /// At rest on the road, facing backwards
    Wrongway,
    /// At 20 m/s, 15 to 50 degrees towards the edge
    Veer,
    /// Nose to the wall, with a car parked behind
    Boxed,
    /// A car parked across the nose
    Blocked,
    /// At rest in or behind the pit lane, with a stop due (offline, and only when named)
    Pit,
    /// Spinning at racing speed in a corner (offline, and only when named)
    Spin,
    /// At rest on any ground, at any heading (only when named)
    Anywhere,
}

impl Kind {
    /// Those that are drawn unless others are named.
    #[cfg(feature = "sim")]
    pub const ALL: [Kind; 5] = [Kind::Wall, Kind::Wrongway, Kind::Veer, Kind::Boxed, Kind::Blocked];
    pub const KNOWN: [Kind; 8] = {
        use Kind::*;
        [Wall, Wrongway, Veer, Boxed, Blocked, Pit, Spin, Anywhere]
    };

    pub fn name(self) -> &'static str {
        ["wall", "wrongway", "veer", "boxed", "blocked", "pit", "spin", "anywhere"][self as usize]
    }

    #[cfg(feature = "cli")]
    pub fn has_parked_car(self) -> bool {
        matches!(self, Kind::Boxed | Kind::Blocked)
    }

    /// Whether it can happen on a track.
    #[cfg(feature = "cli")]
    pub fn fits(self, track: &crate::track::Track) -> bool {
        self != Kind::Pit || track.pits().is_some_and(|pits| !pits.boxes.is_empty())
    }

    /// The range of the heading in degrees, and of the gap.
    #[cfg(feature = "sim")]
    fn ranges(self) -> [[f32; 2]; 2] {
        match self {
            Kind::Wall => [[-180.0, 180.0], [0.0; 2]],
            Kind::Wrongway => [[90.0, 270.0], [0.0; 2]],
            Kind::Veer => [[15.0, 50.0], [0.0; 2]],
            Kind::Boxed => [[60.0, 120.0], [1.2, 2.5]],
            Kind::Blocked => [[-20.0, 20.0], [0.3, 1.0]],
            Kind::Pit | Kind::Anywhere => [[-180.0, 180.0], [0.0, 1.0]],
            Kind::Spin => [[20.0, 70.0], [1.0, 3.0]],
        }
    }
}

/// Its text is its five fields in order, such as `boxed 0.2500 -1 1.571 1.50`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mishap {
    pub kind: Kind,
    /// Where in the lap, from 0 to 1; for `pit`, where between the pit entry and just past the first box.
    pub share: f32,
    pub side: Side,
    /// From the road's direction, towards that side.
    pub heading: f32,
    /// In metres to the parked car. For `pit` and `anywhere`, the share of the way out to the barrier;
    /// for `spin`, the rate of yaw in rad/s.
    pub gap: f32,
}

impl Mishap {
    /// Its figures are rounded as in its text, so that the text replays it exactly.
    #[cfg(feature = "sim")]
    pub fn draw(kind: Kind, dice: &mut fastrand::Rng) -> Mishap {
        /// Clear of the start line, so that neither run-up nor recovery crosses it.
        const SHARES: [f32; 2] = [0.1, 0.85];
        let side = if dice.bool() { Side::Left } else { Side::Right };
        let mut draw = |range: [f32; 2], per_unit: f32| {
            (crate::geometry::lerp(range, dice.f32()) * per_unit).round() / per_unit
        };
        let [headings, gaps] = kind.ranges();
        let (share, heading) = (draw(SHARES, 1e4), draw(headings.map(f32::to_radians), 1e3));
        Mishap { kind, share, side, heading, gap: draw(gaps, 1e2) }
    }
}

impl fmt::Display for Mishap {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        let Mishap { kind, share, side, heading, gap } = self;
        write!(text, "{} {share:.4} {} {heading:.3} {gap:.2}", kind.name(), side.sign())
    }
}

impl FromStr for Mishap {
    type Err = String;

    fn from_str(text: &str) -> Result<Mishap, String> {
        let [kind, share, side, heading, gap] = text.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(
                "it takes five words: kind, share of the lap, side, heading and gap".to_owned()
            );
        };
        let number = |what: &str, word: &str, range: Range<f32>| {
            let number = word.parse().ok().filter(|number| range.contains(number));
            number.ok_or(format!(
                "the {what} is \"{word}\", and must be from {} to under {}",
                range.start, range.end
            ))
        };
        let kinds = || Kind::KNOWN.map(Kind::name).join(", ");
        Ok(Mishap {
            kind: (Kind::KNOWN.into_iter().find(|each| each.name() == kind))
                .ok_or_else(|| format!("the kind is \"{kind}\", and must be one of {}", kinds()))?,
            share: number("share of the lap", share, 0.0..1.0)?,
            side: match side {
                "1" => Side::Left,
                "-1" => Side::Right,
                _ => {
                    return Err(format!(
                        "the side is \"{side}\", and must be 1 (left) or -1 (right)"
                    ));
                }
            },
            heading: number("heading in radians", heading, -7.0..7.0)?,
            gap: number("gap in metres", gap, 0.0..20.0)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_text_replays_a_mishap_exactly() {
        let mut dice = fastrand::Rng::with_seed(1);
        for kind in Kind::KNOWN.repeat(20) {
            let mishap = Mishap::draw(kind, &mut dice);
            assert_eq!(mishap.to_string().parse(), Ok(mishap));
        }
    }

    #[test]
    fn a_bad_text_is_refused_with_the_cause() {
        let cases = [
            ("wall 0.5", "five words"),
            ("wal 0.5 1 0 0", "one of wall, wrongway"),
            ("wall NaN 1 0 0", "share of the lap"),
            ("wall 0.5 0 0 0", "1 (left)"),
            ("wall 0.5 1 90 0", "radians"),
        ];
        for (text, cause) in cases {
            assert!(text.parse::<Mishap>().unwrap_err().contains(cause), "{text}");
        }
    }
}
