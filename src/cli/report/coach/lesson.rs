//! What differs in each corner, in plain words.

use std::cmp::Ordering;
use std::ops::Range;

use super::corner::{Corner, Neighbours, milliseconds, tick};
use super::passage::{Passage, Pedals, Throttle, overlap};
use crate::cli::page::rounded;
use crate::cli::plan::bends::Bend;
use crate::cli::report::lap::{Lap, STEPS};
use crate::cli::report::subject::KM_H;
use crate::geometry::Side;

/// Smaller differences are not worth a word: along the road, and across it.
const LEAST_ALONG_M: f32 = 5.0;
const LEAST_ACROSS_M: f32 = 1.0;

pub struct Lesson {
    pub corner: Corner,
    /// The steps from its braking point to the next corner's. So it has the straight behind it, and
    /// all together make the lap.
    pub stretch: Range<i32>,
    /// By the pupil, in that stretch.
    pub lost_ms: i64,
    pub title: String,
    pub remarks: Vec<String>,
}

/// Two whole laps. Each pair is the pupil's, and then ours.
struct Comparison<'a> {
    laps: [&'a Lap; 2],
    pedals: [Pedals<'a>; 2],
    bends: &'a [Bend],
    step_m: f32,
}

/// In driving order. `laps` are the pupil's and ours, both whole.
pub fn all(laps: [&Lap; 2], bends: &[Bend], lap_length: f32) -> Vec<Lesson> {
    let step_m = lap_length / STEPS as f32;
    let comparison = Comparison { laps, pedals: laps.map(Pedals::new), bends, step_m };
    (0..bends.len() as i32).map(|index| comparison.lesson(index)).collect()
}

/// Words that follow "you".
pub fn loss(hundredths: i64) -> String {
    let seconds = hundredths.abs() as f64 / 100.0;
    match hundredths.cmp(&0) {
        Ordering::Greater => format!("lose {seconds:.2} s"),
        Ordering::Less => format!("gain {seconds:.2} s"),
        Ordering::Equal => "lose nothing".to_owned(),
    }
}

/// Of a second.
pub fn hundredths(milliseconds: i64) -> i64 {
    (milliseconds as f64 / 10.0).round() as i64
}

impl Comparison<'_> {
    fn lesson(&self, index: i32) -> Lesson {
        let (Neighbours { this: corner, .. }, passages) = self.passages(index);
        let stretch = self.start_of_stretch(index)..self.start_of_stretch(index + 1);
        let lost_ms = self.lost_ms(stretch.clone());
        let apex = passages[1].slowest.min(stretch.end);
        let on_the_way_in = hundredths(self.lost_ms(stretch.start..apex));
        let [way_in, way_out] = [on_the_way_in, hundredths(lost_ms) - on_the_way_in].map(loss);
        // In two steps, as the page's tables round it.
        let km_h = |passage: &Passage| rounded(KM_H * passage.least_speed, 1).round();
        let [their_speed, our_speed] = passages.each_ref().map(km_h);
        let remarks = [
            Some(format!("On the way in you {way_in}, and on the way out you {way_out}.")),
            self.braking(&corner, &passages),
            Some(format!(
                "Your least speed is {their_speed:.0} km/h, and ours {our_speed:.0} km/h."
            )),
            self.line(&corner),
            self.throttle(&passages),
        ];
        let Corner { number, side, from_m, .. } = corner;
        let side = if side == Side::Left { "left" } else { "right" };
        let loss = loss(hundredths(lost_ms));
        let title = format!("Corner {number}, to the {side} at {from_m:.0} m: you {loss}.");
        Lesson { corner, stretch, lost_ms, title, remarks: remarks.into_iter().flatten().collect() }
    }

    fn passages(&self, index: i32) -> (Neighbours, [Passage; 2]) {
        let corners = Neighbours::new(self.bends, index, self.step_m);
        (corners, self.pedals.each_ref().map(|it| it.passage(corners, &self.pedals[1])))
    }

    /// Where the first of the two brakes, but the corner before keeps its own first half.
    fn start_of_stretch(&self, index: i32) -> i32 {
        let (Neighbours { before, this, .. }, passages) = self.passages(index);
        let braking_points = passages.into_iter().filter_map(|it| Some(it.braking?.start));
        braking_points.fold(this.entry, i32::min).max(before.middle)
    }

    fn lost_ms(&self, steps: Range<i32>) -> i64 {
        let taken = |lap| milliseconds(lap, steps.end) - milliseconds(lap, steps.start);
        let [theirs, ours] = self.laps.map(taken);
        theirs - ours
    }

    fn braking(&self, corner: &Corner, [theirs, ours]: &[Passage; 2]) -> Option<String> {
        let place = |step: i32| match (corner.entry - step) as f32 * self.step_m {
            0.0 => "at the entry".to_owned(),
            metres if metres > 0.0 => format!("{metres:.0} m before the corner"),
            metres => format!("{:.0} m into the corner", -metres),
        };
        // A lap with no braking for this corner may still brake here for another.
        let brakes =
            |pedals: &Pedals, from: i32| pedals.brakes_in(from.min(corner.entry)..corner.exit + 1);
        Some(match (&theirs.braking, &ours.braking) {
            (Some(theirs), Some(ours)) if overlap(theirs, ours) > 0 => {
                let when = self.earlier_or_later(theirs.start, ours.start);
                format!("You brake {when}; we brake {}.", place(ours.start))
            }
            (Some(theirs), Some(ours)) => {
                format!("You brake {}; we brake {}.", place(theirs.start), place(ours.start))
            }
            (Some(theirs), None) if brakes(&self.pedals[1], theirs.start) => {
                format!("You brake {}.", place(theirs.start))
            }
            (Some(theirs), None) => format!("You brake {}; we do not brake.", place(theirs.start)),
            (None, Some(ours)) if brakes(&self.pedals[0], ours.start) => {
                format!("We brake {}.", place(ours.start))
            }
            (None, Some(ours)) => format!("You do not brake; we brake {}.", place(ours.start)),
            (None, None) => return None,
        })
    }

    fn line(&self, corner: &Corner) -> Option<String> {
        let difference = |(step, place): (i32, &str)| {
            let [theirs, ours] = self.laps.map(|lap| tick(lap, step).offset());
            let inwards = corner.side.sign() * (ours - theirs);
            let way = if inwards > 0.0 { "inside" } else { "outside" };
            (inwards.abs() >= LEAST_ACROSS_M)
                .then(|| format!("{:.1} m further {way} {place}", inwards.abs()))
        };
        let places = [
            (corner.entry, "at the entry"),
            (corner.middle, "in the middle"),
            (corner.exit, "at the exit"),
        ];
        let differences: Vec<_> = places.into_iter().filter_map(difference).collect();
        (!differences.is_empty()).then(|| format!("Our line is {}.", differences.join(", ")))
    }

    fn throttle(&self, [theirs, ours]: &[Passage; 2]) -> Option<String> {
        use Throttle::{FullAgainAt, NotFullAgain, StaysFull};
        let words = match (theirs.throttle, ours.throttle) {
            (Some(StaysFull), Some(StaysFull)) => return None,
            (_, Some(StaysFull)) => "We stay at full throttle through the corner, and you do not",
            (Some(StaysFull), _) => "You stay at full throttle through the corner, and we do not",
            (Some(FullAgainAt(theirs)), Some(FullAgainAt(ours))) => {
                &format!("You get back to full throttle {}", self.earlier_or_later(theirs, ours))
            }
            (Some(NotFullAgain), Some(FullAgainAt(_))) => {
                "We get back to full throttle before the next corner, and you do not"
            }
            (Some(FullAgainAt(_)), Some(NotFullAgain)) => {
                "You get back to full throttle before the next corner, and we do not"
            }
            _ => return None,
        };
        Some(format!("{words}."))
    }

    fn earlier_or_later(&self, theirs: i32, ours: i32) -> String {
        match (theirs - ours) as f32 * self.step_m {
            metres if metres <= -LEAST_ALONG_M => format!("{:.0} m earlier than we do", -metres),
            metres if metres >= LEAST_ALONG_M => format!("{metres:.0} m later than we do"),
            _ => "where we do".to_owned(),
        }
    }
}
