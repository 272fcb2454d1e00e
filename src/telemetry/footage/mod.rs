//! A whole race as seen from above, for a replay: every car ten times a second, and what happened.

mod contact;
mod marks;
mod reel;
mod sighting;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use marks::Marks;
pub use reel::Reel;
use reel::{CarReel, pack};
use sighting::PATH_POINTS;
pub use sighting::{Intent, Sighting, Status};

use crate::geometry::{Pose, wrap_angle};
use crate::track::Track;

const FRAME_S: f64 = 0.1;
/// Frames times cars. It bounds the memory here, and the time that a page takes to open.
const MOST_SAMPLES: usize = 1_300_000;
/// With marks and map, the page stays under 20 MB.
const MOST_BYTES: usize = 16_000_000;

/// Raced, ahead of that and to its left in cm; the heading against the road's in mrad; the speed
/// in km/h; the status. In the road's frame, cars follow the bends between frames however thin.
type MotionRow = [i32; 6];
/// Mode, limit, target speed in km/h, throttle and brake in %; the first of the car's escape rows
/// that lies ahead, and their number; and 1 if there is a path. Then for each point of that its
/// distance from the last along the road, and its offset, in dm.
type IntentRow = [i32; 8 + 2 * PATH_POINTS];
/// A pose of an escape plan: x and y in cm, and the heading in mrad.
type EscapeRow = [i32; 3];

pub struct Footage {
    track: Arc<Track>,
    frame_s: f64,
    next_frame: f64,
    /// In milliseconds.
    times: Vec<[i32; 1]>,
    /// In the order of the grid.
    cars: Vec<Filmed>,
    words: Vec<&'static str>,
    marks: Marks,
}

#[derive(Default)]
struct Filmed {
    size: [f32; 2],
    motion: Vec<MotionRow>,
    /// Empty until its driver first tells one.
    intents: Vec<IntentRow>,
    intent: Option<Intent>,
    /// Its escape plans, one after another. Frames share a plan for as long as it is followed.
    escapes: Vec<EscapeRow>,
}

impl Footage {
    pub fn new(track: Arc<Track>) -> Footage {
        Footage {
            marks: Marks::new(Arc::clone(&track)),
            track,
            frame_s: FRAME_S,
            next_frame: 0.0,
            times: Vec::new(),
            cars: Vec::new(),
            words: vec![""],
        }
    }

    /// Takes what the driver of a car, by its place on the grid, means to do from now on.
    pub fn note(&mut self, car: usize, intent: Intent) {
        if self.cars.len() <= car {
            self.cars.resize_with(car + 1, Filmed::default);
        }
        self.cars[car].intent = Some(intent);
    }

    /// Takes every car, in the order of the grid. Contacts are seen only if that is in every tick.
    pub fn observe(&mut self, time: f64, cars: &[Sighting]) {
        if time < 0.0 {
            return;
        }
        self.cars.resize_with(cars.len(), Filmed::default);
        self.fill_in_stop(time, cars);
        self.take(time, cars);
    }

    /// Speed Dreams is seen only in our drivers' ticks, and a car in its box gets none. So a gap
    /// is a stop of each of ours that races before and after it.
    fn fill_in_stop(&mut self, time: f64, cars: &[Sighting]) {
        const TICK_S: f64 = 0.02;
        const LEAST_GAP_S: f64 = 0.2;
        if time - self.marks.time < LEAST_GAP_S {
            return;
        }
        let (then, mut before) = self.marks.last_seen();
        let mut after = cars.to_vec();
        let mut has_stopped = false;
        for ((before, after), filmed) in before.iter_mut().zip(&mut after).zip(&self.cars) {
            if filmed.intent.is_some() && [before.status, after.status] == [Status::Racing; 2] {
                (before.status, after.status, has_stopped) = (Status::InPit, Status::InPit, true);
            }
        }
        if has_stopped {
            self.take(then + TICK_S, &before);
            self.take(time - TICK_S, &after);
        }
    }

    fn take(&mut self, time: f64, cars: &[Sighting]) {
        let marks = self.marks.all.len();
        self.marks.observe(time, cars, self.cars.iter().map(|car| car.intent.as_ref()));
        // A mark has a frame of its own, so that the page can show its very moment.
        if time >= self.next_frame || self.marks.all.len() > marks {
            self.take_frame(time, cars);
            if self.times.len() * cars.len() > MOST_SAMPLES {
                self.thin();
            }
            self.next_frame = ((time / self.frame_s).floor() + 1.0) * self.frame_s;
        }
    }

    pub fn into_reel(self) -> Reel {
        self.into_reel_of(MOST_BYTES)
    }

    fn into_reel_of(mut self, most_bytes: usize) -> Reel {
        loop {
            // The end is shown whether or not a frame was due.
            let (time, cars) = self.marks.last_seen();
            if self.times.last().is_none_or(|&[last]| last < milliseconds(time)) {
                self.take_frame(time, &cars);
            }
            let reel = self.pack();
            if reel.bytes() <= most_bytes || self.times.len() <= 2 {
                return reel;
            }
            self.thin();
        }
    }

    fn take_frame(&mut self, time: f64, cars: &[Sighting]) {
        for (filmed, car) in self.cars.iter_mut().zip(cars) {
            filmed.size = car.size.into();
            filmed.motion.push(motion_row(&self.track, car));
            if let Some(intent) = &filmed.intent {
                filmed.intents.resize(self.times.len(), IntentRow::default());
                let escape = store_escape(&mut filmed.escapes, &intent.escape);
                filmed.intents.push(intent_row(&self.track, car, intent, escape, &mut self.words));
            }
        }
        self.times.push([milliseconds(time)]);
    }

    /// Drops every other frame, of those taken and of those to come.
    fn thin(&mut self) {
        fn halve<Row: Copy>(rows: &mut Vec<Row>) {
            *rows = rows.iter().copied().step_by(2).collect();
        }
        self.frame_s *= 2.0;
        halve(&mut self.times);
        for car in &mut self.cars {
            halve(&mut car.motion);
            halve(&mut car.intents);
        }
    }

    fn pack(&self) -> Reel {
        let pack_car = |car: &Filmed| CarReel {
            size: car.size,
            motion: pack(&car.motion),
            intent: (!car.intents.is_empty()).then(|| pack(&car.intents)),
            escapes: pack(&car.escapes),
        };
        Reel {
            times: pack(&self.times),
            thinned_to_s: (self.frame_s > FRAME_S).then_some(self.frame_s),
            words: self.words.iter().map(|&word| word.to_owned()).collect(),
            cars: self.cars.iter().map(pack_car).collect(),
            marks: self.marks.all.clone(),
            marks_left_out: self.marks.left_out,
        }
    }
}

fn milliseconds(seconds: f64) -> i32 {
    (seconds * 1e3).round() as i32
}

fn motion_row(track: &Track, car: &Sighting) -> MotionRow {
    let road = track.pose(track.place(car.raced, 0.0));
    let beside = road.to_local(car.pose.position);
    let heading = wrap_angle(car.pose.heading - road.heading);
    let (km_h, status) = (3.6 * car.velocity.length(), f32::from(car.status as u8));
    [100.0 * car.raced, 100.0 * beside.x, 100.0 * beside.y, 1e3 * heading, km_h, status]
        .map(|value| value.round() as i32)
}

/// Gives the index of the plan's first row, and the number of its rows.
fn store_escape(escapes: &mut Vec<EscapeRow>, plan: &[Pose]) -> [usize; 2] {
    let row = |Pose { position, heading }: &Pose| {
        [100.0 * position.x, 100.0 * position.y, 1e3 * heading].map(|value| value.round() as i32)
    };
    let rows: Vec<EscapeRow> = plan.iter().map(row).collect();
    if !escapes.ends_with(&rows) {
        escapes.extend(&rows);
    }
    [escapes.len() - rows.len(), rows.len()]
}

fn intent_row(
    track: &Track,
    car: &Sighting,
    intent: &Intent,
    escape: [usize; 2],
    words: &mut Vec<&'static str>,
) -> IntentRow {
    let [mode, limit] = [intent.mode, intent.limited_by].map(|word| {
        words.iter().position(|&known| known == word).unwrap_or_else(|| {
            words.push(word);
            words.len() - 1
        }) as f32
    });
    let (mut place, mut reached_dm) = (car.place(track), 0.0);
    let path = intent.path.into_iter().flatten().flat_map(|point| {
        place = track.locate(point, place.segment);
        let ahead_dm = (10.0 * track.gap(car.raced, track.distance(place))).round();
        [ahead_dm - std::mem::replace(&mut reached_dm, ahead_dm), 10.0 * place.offset]
    });
    let Intent { target_speed, throttle, brake, .. } = intent;
    let has_path = f32::from(intent.path.is_some());
    let figures = [mode, limit, 3.6 * target_speed, 100.0 * throttle, 100.0 * brake];
    let escape = escape.map(|rows| rows as f32);
    let mut values = figures.into_iter().chain(escape).chain([has_path]).chain(path);
    std::array::from_fn(|_| values.next().unwrap_or_default().round() as i32)
}
