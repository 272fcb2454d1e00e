//! Times a car through the parts of the lap, and through whole laps.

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

#[derive(Clone, Copy, Debug, Default)]
pub struct LapTimer {
    /// How often the car has crossed the start line, and when it last did.
    crossings: u32,
    crossed: Option<f64>,
    pub best: Option<f32>,
}

impl LapTimer {
    /// Of a car that has come so far from the start line, in all laps together.
    pub fn follow(&mut self, now: &Situation, raced: f32, speed: f32) {
        let beyond_line = raced - self.crossings as f32 * now.track.length();
        if beyond_line < 0.0 {
            return;
        }
        self.crossings += 1;
        // A car that is first seen far from the line, as after a reset, was not timed there.
        let late_s = beyond_line / speed.max(CREEPING);
        let crossed = (late_s < 1.0).then_some(now.view.time - f64::from(late_s));
        if let Some((from, to)) = std::mem::replace(&mut self.crossed, crossed).zip(crossed) {
            let lap = (to - from) as f32;
            self.best = Some(self.best.map_or(lap, |best| best.min(lap)));
        }
    }
}
