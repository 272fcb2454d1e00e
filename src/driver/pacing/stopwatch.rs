//! Times a car through the parts of the lap.

use crate::driver::Situation;

/// A car that is slower than this, in m/s, tells nothing of when it entered a part.
const CREEPING: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Stopwatch {
    /// The part that the car is in, and when it came in from the part before.
    part: Option<usize>,
    entered: Option<f64>,
    /// Something else than its pace has decided how long this part takes.
    pub is_spoilt: bool,
}

/// One part, driven from end to end.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub part: usize,
    pub seconds: f32,
    pub is_spoilt: bool,
}

impl Stopwatch {
    /// Of a car at a distance along a lap that is timed in some parts.
    pub fn follow(
        &mut self,
        now: &Situation,
        distance: f32,
        speed: f32,
        parts: usize,
    ) -> Option<Split> {
        let length = now.track.length() / parts as f32;
        let (time, position) = (now.view.time, distance.rem_euclid(now.track.length()) / length);
        let reached = position as usize % parts;
        let part = *self.part.get_or_insert(reached);
        // A car that has rolled back has still to finish the part that it was in.
        let steps = (reached + parts - part) % parts;
        if steps == 0 || steps > parts / 2 {
            return None;
        }
        let crossed = time - f64::from(position.fract() * length / speed.max(CREEPING));
        let (before, entered) = (*self, (steps == 1).then_some(crossed));
        *self = Stopwatch { part: Some(reached), entered, is_spoilt: false };
        let seconds = (entered? - before.entered?) as f32;
        (seconds > 0.0).then_some(Split { part, seconds, is_spoilt: before.is_spoilt })
    }

    /// The furthest part that the car has reached.
    pub fn part(&self) -> usize {
        self.part.unwrap_or(0)
    }

    /// The part that is being timed, and its seconds so far.
    pub fn running(&self, time: f64) -> Option<(usize, f32)> {
        Some((self.part?, (time - self.entered?) as f32))
    }
}
