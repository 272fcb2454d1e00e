//! What differs in each corner, in plain words. A corner's stretch runs from its braking point to the
//! next one's, so it has the straight behind it, and all together make the lap.

use std::cmp::Ordering;

use super::passage::{Passage, tick, time};
use crate::cli::plan::corners::Corner;
use crate::cli::report::lap::{Lap, STEPS};
use crate::cli::report::subject::KM_H;
use crate::geometry::Side;

/// Smaller differences are not worth a word: along the road, and across it.
const LEAST_ALONG_M: f32 = 5.0;
const LEAST_ACROSS_M: f32 = 1.0;
const LAP: i32 = STEPS as i32;

pub struct Lesson {
    pub number: u32,
    /// Of a second, lost by the pupil.
    pub hundredths: i64,
    pub title: String,
    pub remarks: Vec<String>,
}

/// In driving order. `laps` are the pupil's and ours, both whole.
pub fn all(laps: [&Lap; 2], corners: &[Corner], lap_length: f32) -> Vec<Lesson> {
    let step_m = lap_length / STEPS as f32;
    let step = |metres: f64| (metres as f32 / step_m).round() as i32;
    // Where each begins, has its middle, and ends; the last may run on over the line.
    let marks = |index: i32| {
        let count = corners.len() as i32;
        let corner = &corners[index.rem_euclid(count) as usize];
        let from = step(corner.from_m) + LAP * index.div_euclid(count);
        let ahead = (step(corner.to_m) - step(corner.from_m)).rem_euclid(LAP);
        let length = if ahead == 0 && count == 1 { LAP } else { ahead };
        [from, from + length / 2, from + length]
    };
    let passages = |index: i32| {
        let [from, _, to] = marks(index);
        laps.map(|lap| Passage::new(lap, from..=to, marks(index - 1)[1]..=marks(index + 1)[1]))
    };
    let start = |index: i32| {
        let braking = passages(index).into_iter().filter_map(|it| it.braking);
        braking.fold(marks(index)[0], i32::min)
    };
    // Each lap's times are rounded as its total is, so the corners add up to the very gap that is shown.
    let behind = |at: i32| {
        let [theirs, ours] = laps.map(|lap| {
            i64::from(at.div_euclid(LAP)) * hundredths(time(lap, LAP))
                + hundredths(time(lap, at.rem_euclid(LAP)))
        });
        theirs - ours
    };
    let lesson = |(corner, index): (&Corner, i32)| {
        let ([theirs, ours], [from, middle, to]) = (passages(index), marks(index));
        let (first, last) = (start(index), start(index + 1));
        let apex = ours.slowest.min(last).max(first);
        let (way_in, way_out) = (behind(apex) - behind(first), behind(last) - behind(apex));
        let mut remarks = vec![format!(
            "On the way in you {}, and on the way out you {}.",
            loss(way_in),
            loss(way_out)
        )];
        remarks.extend(braking(&theirs, &ours, step_m, from));
        let [their_speed, our_speed] = [&theirs, &ours].map(|it| KM_H * it.least_speed);
        remarks.push(format!(
            "Your least speed is {their_speed:.0} km/h, and ours {our_speed:.0} km/h."
        ));
        remarks.extend(line(laps, corner.direction, [from, middle, to]));
        remarks.extend(throttle(&theirs, &ours, step_m));
        let side = if corner.direction == Side::Left { "left" } else { "right" };
        let (number, hundredths) = (corner.number, way_in + way_out);
        let title = format!(
            "Corner {number}, to the {side} at {:.0} m: you {}.",
            corner.from_m,
            loss(hundredths)
        );
        Lesson { number, hundredths, title, remarks }
    };
    corners.iter().zip(0..).map(lesson).collect()
}

pub fn hundredths(seconds: f64) -> i64 {
    (100.0 * seconds).round() as i64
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

fn sooner_or_later(theirs: i32, ours: i32, step_m: f32) -> String {
    match (theirs - ours) as f32 * step_m {
        metres if metres <= -LEAST_ALONG_M => format!("{:.0} m earlier than we do", -metres),
        metres if metres >= LEAST_ALONG_M => format!("{metres:.0} m later than we do"),
        _ => "where we do".to_owned(),
    }
}

fn braking(theirs: &Passage, ours: &Passage, step_m: f32, corner: i32) -> Option<String> {
    let place = |step: i32| match (corner - step) as f32 * step_m {
        metres if metres >= 0.0 => format!("{metres:.0} m before the corner"),
        metres => format!("{:.0} m into the corner", -metres),
    };
    match (theirs.braking, ours.braking) {
        (Some(theirs), Some(ours)) => Some(format!(
            "You brake {}; we brake {}.",
            sooner_or_later(theirs, ours, step_m),
            place(ours)
        )),
        (Some(theirs), None) => Some(format!("You brake {}, and we do not brake.", place(theirs))),
        (None, Some(ours)) => Some(format!("You do not brake, and we do {}.", place(ours))),
        (None, None) => None,
    }
}

fn line(laps: [&Lap; 2], inside: Side, steps: [i32; 3]) -> Option<String> {
    let difference = |(step, place): (i32, &str)| {
        let inwards = inside.sign() * (tick(laps[1], step).offset() - tick(laps[0], step).offset());
        let way = if inwards > 0.0 { "inside" } else { "outside" };
        (inwards.abs() >= LEAST_ACROSS_M)
            .then(|| format!("{:.1} m further {way} {place}", inwards.abs()))
    };
    let places = steps.into_iter().zip(["at the entry", "in the middle", "at the exit"]);
    let differences: Vec<_> = places.filter_map(difference).collect();
    (!differences.is_empty()).then(|| format!("Our line is {}.", differences.join(", ")))
}

fn throttle(theirs: &Passage, ours: &Passage, step_m: f32) -> Option<String> {
    let words = match (theirs.full_throttle, ours.full_throttle) {
        _ if theirs.is_flat_out && ours.is_flat_out => return None,
        _ if ours.is_flat_out => "We stay at full throttle, and you do not",
        _ if theirs.is_flat_out => "You stay at full throttle, and we do not",
        (Some(theirs), Some(ours)) => {
            &format!("You get back to full throttle {}", sooner_or_later(theirs, ours, step_m))
        }
        (None, Some(_)) => "We get back to full throttle before the next corner, and you do not",
        (Some(_), None) => "You get back to full throttle before the next corner, and we do not",
        (None, None) => return None,
    };
    Some(format!("{words}."))
}
