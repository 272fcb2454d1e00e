//! What is learnt of the driver whom ours matches: the time that it takes for each part of the lap, as
//! its form times that part's shape. The form follows within a few parts, and a shape within a few laps.

use super::ladder::Ladder;
use super::stopwatch::{LapTimer, Split, Stopwatch};
use crate::driver::Situation;
use crate::race::OtherCar;

/// A remembered pace counts for as much as this many parts.
const REMEMBERED_PARTS: u32 = 4;
/// A start takes about this long, and says nothing of a driver's pace.
const START_S: f64 = 8.0;
/// The shares of a part's surprise that go into the form, and of the rest into a shape that is known.
const FORM_GAIN: f32 = 0.2;
const SHAPE_GAIN: f32 = 0.4;
/// A car has crashed or is in the pits if it has less than this share of the speed that goes with
/// its pace, or is this many metres beside the road and our line. Until its pace is known, it has to stand.
const STOPPED: f32 = 0.3;
const STANDING_M_S: f32 = 2.0;
const OFF_ROAD_M: f32 = 3.0;
/// So has one that takes this multiple of its usual time for a part, unless this many in a row take as long.
const OVERDUE: f32 = 1.25;
const MOST_OVERDUE: u32 = 3;
/// Within this many seconds of the rival the race is close, and nothing is done about the gap.
const CLOSE_S: f32 = 1.0;
/// A rival this close behind a car may be held up by it.
const HELD_UP_S: f32 = 0.6;
/// While that hides its pace, the guess quickens by this share with each part.
const PRESSED: f32 = 0.01;
/// A wider gap is closed over this time, but by driving no more than this share slower than the rival.
const CLOSING_S: f32 = 15.0;
const MOST_EASING: f32 = 0.05;

#[derive(Clone, Debug)]
pub struct Rival {
    /// As in [`OtherCar::id`].
    pub id: Option<usize>,
    /// Our best lap over that in the rival's car, if that is of another class.
    pub class_ratio: Option<f32>,
    is_remembered: bool,
    stopwatch: Stopwatch,
    laps: LapTimer,
    form: f32,
    /// For each part: seconds at a form of 1, and whether those have been measured.
    shapes: Vec<(f32, bool)>,
    /// The parts that have been learnt from, and the last ones in a row that were overdue or spoilt.
    learnt: u32,
    overdue: u32,
    /// In seconds: how far we are ahead, how far the margin has meant us to drop back, and the lead
    /// that the rival's crashes and stops have given us.
    lead: f32,
    conceded: f32,
    windfall: f32,
    /// The lead means nothing while the rival is in trouble, or gone.
    is_racing: bool,
}

impl Rival {
    /// `guess` is the lap that it is taken to need in our car, until it has been seen.
    pub fn new(ladder: &Ladder, guess: f32, is_remembered: bool) -> Rival {
        let parts = 0..ladder.parts();
        let rung = ladder.rung_for(parts.clone(), guess);
        Rival {
            id: None,
            class_ratio: None,
            is_remembered,
            stopwatch: Stopwatch::default(),
            laps: LapTimer::default(),
            form: 1.0,
            shapes: parts.map(|part| (ladder.seconds(part, rung), false)).collect(),
            learnt: 0,
            overdue: 0,
            lead: 0.0,
            conceded: 0.0,
            windfall: 0.0,
            is_racing: false,
        }
    }

    pub fn set_class(&mut self, ratio: f32) {
        self.form = ratio.recip();
        self.class_ratio = Some(ratio);
    }

    /// The lap that it drives just now, in its own car.
    pub fn lap_time(&self) -> f32 {
        self.form * self.shapes.iter().map(|it| it.0).sum::<f32>()
    }

    /// Its best lap so far, as that would be in our class.
    pub fn best_lap(&self) -> Option<f32> {
        Some(self.laps.best? * self.class_ratio.unwrap_or(1.0))
    }

    /// The seconds in which we are to drive a part, whose index may run on beyond the lap's end.
    pub fn wanted(&self, part: usize, margin: f32) -> f32 {
        let excess = self.lead + self.conceded - self.windfall;
        let beyond = if self.is_racing { excess - excess.clamp(-CLOSE_S, CLOSE_S) } else { 0.0 };
        self.usual(part) * (1.0 + margin) * (1.0 + (beyond / CLOSING_S).min(MOST_EASING))
    }

    pub fn watch(&mut self, now: &Situation, ladder: &Ladder, margin: f32) {
        let (time, length) = (now.view.time, now.track.length());
        let Some(car) = now.view.others.iter().find(|it| Some(it.id) == self.id) else {
            self.is_racing = false;
            return;
        };
        let laps = |raced: f32| {
            let mark = now.route.line.mark(raced.rem_euclid(length));
            f64::from(raced.div_euclid(length)) + f64::from(ladder.progress(mark))
        };
        let lap_time = self.lap_time();
        self.lead = (laps(now.view.standing.raced) - laps(car.raced)) as f32 * lap_time;
        self.conceded += margin * now.view.dt;

        let speed = car.velocity.length();
        self.laps.follow(now, car.raced, speed);
        if let Some(split) = self.stopwatch.follow(now, car.distance, speed, ladder.parts()) {
            self.learn(split, is_held_up(now, car));
        }
        self.stopwatch.is_spoilt |= time < START_S || self.is_in_trouble(now, ladder, car);
        let is_late = |(part, seconds)| self.is_overdue(part, seconds);
        self.is_racing = self.overdue == 0
            && !self.stopwatch.is_spoilt
            && !self.stopwatch.running(time).is_some_and(is_late);
        // A windfall is never chased: once our own stop has used it up, it is gone.
        self.windfall = self.windfall.min(self.lead + self.conceded + CLOSE_S).max(0.0);
    }

    fn usual(&self, part: usize) -> f32 {
        self.form * self.shapes[part % self.shapes.len()].0
    }

    fn is_overdue(&self, part: usize, seconds: f32) -> bool {
        // A beginner's parts are so unlike ours that one which was never measured may take any time.
        if !self.shapes[part].1 && self.overdue == 0 {
            return false;
        }
        // After trouble a car needs another part to get up to speed.
        let most = if self.overdue > 0 { OVERDUE.sqrt() } else { OVERDUE };
        self.learnt > 0 && self.overdue < MOST_OVERDUE && seconds > most * self.usual(part)
    }

    fn learn(&mut self, Split { part, seconds, is_spoilt }: Split, is_held_up: bool) {
        let (usual, is_known) = (self.usual(part), self.shapes[part].1);
        if is_spoilt || self.is_overdue(part, seconds) {
            self.overdue = if is_spoilt { 1 } else { self.overdue + 1 };
            // We lose as much at the start.
            self.windfall += if self.learnt > 0 { (seconds - usual).max(0.0) } else { 0.0 };
            return;
        }
        self.overdue = 0;
        // Learning the pace of a car that one of ours holds up would slow them all without end.
        if is_held_up && seconds > (1.0 - PRESSED) * usual {
            self.form *= if is_known { 1.0 } else { 1.0 - PRESSED };
            return;
        }
        self.learnt += 1;
        let known = self.learnt + if self.is_remembered { REMEMBERED_PARTS } else { 0 };
        let (surprise, gain) = (seconds / usual, FORM_GAIN.max(1.0 / known as f32));
        self.form *= surprise.powf(gain);
        let rest = (1.0 - gain) * if is_known { SHAPE_GAIN } else { 1.0 };
        self.shapes[part] = (self.shapes[part].0 * surprise.powf(rest), true);
    }

    fn is_in_trouble(&self, now: &Situation, ladder: &Ladder, car: &OtherCar) -> bool {
        let station = now.route.line.mark(car.distance).index;
        let edge = now.track.segment(now.track.place(car.distance, 0.0)).half_width();
        let pace = (ladder.lap_time(Default::default()) / self.lap_time()).min(1.0);
        let least_speed =
            if self.learnt == 0 { STANDING_M_S } else { STOPPED * pace * ladder.speed(station) };
        car.is_in_pit
            || car.velocity.length() < least_speed
            || car.offset.abs()
                > edge.max(now.route.line.stations[station].offset.abs()) + OFF_ROAD_M
    }
}

fn is_held_up(now: &Situation, car: &OtherCar) -> bool {
    let others = now.view.others.iter().filter(|it| it.id != car.id).map(|it| it.distance);
    let reach = 0.0..HELD_UP_S * car.velocity.length();
    others.chain([now.car.distance]).any(|it| reach.contains(&now.track.gap(car.distance, it)))
}
