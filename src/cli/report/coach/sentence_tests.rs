//! The coach's sentences are read as a pupil would read them, and looked up in the laps' own ticks.

use std::sync::Arc;

use super::lesson::{self, Lesson};
use super::tests::number_before;
use crate::car::Controls;
use crate::cli::plan::bends::{self, Bend};
use crate::cli::report::lap::{Lap, STEPS};
use crate::driver::{Briefing, Driver};
use crate::fixtures;
use crate::geometry::Side;
use crate::race::View;
use crate::sim::Race;
use crate::telemetry::{Destination, Recorder, Run, Tick};

#[test]
fn every_sentence_is_borne_out_by_the_two_laps() {
    let (mut checked, mut untrue) = (0, Vec::new());
    for (briefing, driver) in fixtures::ON_EVERY_TRACK.iter().step_by(3) {
        let runs =
            [clumsy as Hands, |controls, _, _| controls].map(|it| race(briefing, driver, it));
        let laps = runs.each_ref().map(|run| Lap::all(run).remove(0));
        let (bends, length_m) = (bends::find(&briefing.track), briefing.track.length());
        let lessons = lesson::all(laps.each_ref(), &bends, length_m);
        let [theirs, ours] = laps.each_ref().map(|lap| lap.seconds.unwrap());
        let lost_s = lessons.iter().map(|it| it.lost_ms).sum::<i64>() as f64 / 1e3;
        assert!((lost_s - (theirs - ours)).abs() < 0.002, "{}", briefing.track.name());

        let traces = runs.each_ref().map(Trace::of_first_lap);
        for (index, lesson) in lessons.iter().enumerate() {
            let next_m = bends.get(index + 1).map_or(bends[0].from_m + length_m, |it| it.from_m);
            let step_m = length_m / STEPS as f32;
            let evidence = Evidence { traces: &traces, bend: bends[index], next_m, step_m };
            for sentence in [&lesson.title].into_iter().chain(&lesson.remarks) {
                let (track, title) = (briefing.track.name(), &lesson.title);
                if !evidence.bears_out(sentence, lesson) {
                    untrue.push(format!("{track}: {title} {sentence}"));
                }
                checked += 1;
            }
        }
    }
    assert!(checked > 400 && untrue.is_empty(), "of {checked}: {untrue:#?}");
}

/// Changes what our driver does, given the speed that it aims at.
type Hands = fn(Controls, &View, f32) -> Controls;

/// Brakes early, coasts through the corners, and dabs the brake now and then.
fn clumsy(controls: Controls, view: &View, target_speed: f32) -> Controls {
    let share = view.car.velocity.x / target_speed;
    let is_held = controls.throttle < 0.9;
    if view.time % 5.0 > 4.85 || (is_held && share > 0.9) {
        Controls { throttle: 0.0, brake: controls.brake.max(0.3), ..controls }
    } else {
        controls
    }
}

/// The first lap, and a little of the next.
fn race(briefing: &Briefing, driver: &Driver, hands: Hands) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    let destination = Destination { files: vec![file.path().to_owned()], ..Destination::default() };
    let mut recorder = Recorder::start(&destination, briefing, 0, "pupil").unwrap().unwrap();
    let (spec, mut driver) = (driver.spec(), driver.clone());
    let pilot = |view: &View| {
        let controls = hands(driver.drive(view), view, driver.explain(view).target_speed);
        recorder.record_other(view, &controls);
        controls
    };
    let mut race = Race::new(Arc::clone(&briefing.track), briefing.event);
    race.enter(pilot, spec);
    while race.entrants[0].timing.laps.is_empty() && race.entrants[0].timing.outcome.is_none() {
        race.tick();
    }
    drop(race);
    recorder.finish().unwrap();
    Run::read(file.path()).unwrap()
}

/// One lap's ticks, thrice over, each with its distance from the middle one's start.
struct Trace<'a>(Vec<(f32, &'a Tick)>);

impl<'a> Trace<'a> {
    fn of_first_lap(run: &'a Run) -> Trace<'a> {
        let ticks = run.ticks.iter().filter(|tick| tick.lap == 1);
        let shifted =
            |laps: f32| ticks.clone().map(move |it| (it.distance + laps * run.lap_length, it));
        let mut trace: Vec<_> = [-1.0, 0.0, 1.0].into_iter().flat_map(shifted).collect();
        // Only new ground counts, should the car have stood or reversed.
        trace.dedup_by(|later, earlier| later.0 <= earlier.0);
        Trace(trace)
    }

    fn between(&self, from_m: f32, to_m: f32) -> impl Iterator<Item = &'a Tick> {
        self.0.iter().filter(move |(at, _)| (from_m..=to_m).contains(at)).map(|&(_, tick)| tick)
    }

    fn seconds(&self, from_m: f32, to_m: f32) -> f32 {
        let pairs = self.0.windows(2).map(|pair| {
            let metres = (pair[1].0.min(to_m) - pair[0].0.max(from_m)).max(0.0);
            let each_s = (pair[1].1.time - pair[0].1.time) as f32 / (pair[1].0 - pair[0].0);
            // Across the line the clock starts again.
            metres * if each_s > 0.0 { each_s } else { pair[0].1.speed.recip() }
        });
        pairs.sum()
    }

    /// Where something begins to hold.
    fn onsets(&self, holds: fn(&Tick) -> bool) -> impl Iterator<Item = f32> {
        let begins = move |pair: &&[(f32, &Tick)]| !holds(pair[0].1) && holds(pair[1].1);
        self.0.windows(2).filter(begins).map(|pair| pair[1].0)
    }
}

/// What the ticks show of one corner. Pairs are the pupil's, and then ours.
struct Evidence<'a> {
    traces: &'a [Trace<'a>; 2],
    bend: Bend,
    next_m: f32,
    step_m: f32,
}

impl Evidence<'_> {
    fn bears_out(&self, sentence: &str, lesson: &Lesson) -> bool {
        if sentence.starts_with("Corner") || sentence.starts_with("On the way in") {
            let [from_m, to_m] =
                [lesson.stretch.start, lesson.stretch.end].map(|it| it as f32 * self.step_m);
            let [theirs, ours] = self.traces.each_ref().map(|it| it.seconds(from_m, to_m));
            let said = |verb| sentence.split(verb).skip(1).filter_map(first_number).sum::<f32>();
            (said("you lose ") - said("you gain ") - (theirs - ours)).abs() < 0.03
        } else if sentence.starts_with("Your least speed") {
            let said =
                ["speed is ", "ours "].map(|it| first_number(sentence.split(it).nth(1).unwrap()));
            said.into_iter()
                .zip(self.traces)
                .all(|(km_h, trace)| self.is_least(trace, km_h.unwrap()))
        } else if sentence.starts_with("Our line") {
            sentence.split(", ").all(|part| self.bears_out_line(part))
        } else if sentence.contains("brake") {
            self.bears_out_braking(sentence)
        } else {
            self.bears_out_throttle(sentence)
        }
    }

    /// The coach looks at a lap in steps, and the ticks lie up to 2 m apart.
    fn leeway_m(&self) -> f32 {
        self.step_m + 2.0
    }

    /// It is no less than any speed in the corner, and the car has it beside its slowest point.
    fn is_least(&self, trace: &Trace, km_h: f32) -> bool {
        let (Bend { from_m, to_m, .. }, leeway_m) = (self.bend, self.leeway_m());
        let inside = trace.0.iter().filter(|(at, _)| (from_m..=to_m).contains(at));
        let (slowest_m, _) = inside.min_by(|a, b| a.1.speed.total_cmp(&b.1.speed)).unwrap();
        let speeds = |from_m: f32, to_m: f32| {
            trace.between(from_m - leeway_m, to_m + leeway_m).map(|it| 3.6 * it.speed)
        };
        speeds(from_m, to_m).any(|it| it <= km_h + 1.0)
            && speeds(*slowest_m, *slowest_m).any(|it| it >= km_h - 1.0)
    }

    fn bears_out_line(&self, part: &str) -> bool {
        let Bend { from_m, to_m, side, .. } = self.bend;
        let places = [("entry", from_m), ("middle", self.bend.middle_m), ("exit", to_m)];
        let (_, at) = places.into_iter().find(|(word, _)| part.contains(word)).unwrap();
        let way = if part.contains("inside") == (side == Side::Left) { 1.0 } else { -1.0 };
        let to_the_left = way * number_before(part, " m further").unwrap();
        let [theirs, ours] = self.traces.each_ref().map(|trace| {
            let near = trace.between(at - self.leeway_m(), at + self.leeway_m());
            near.map(Tick::offset).collect::<Vec<_>>()
        });
        ours.iter().any(|our| theirs.iter().any(|their| (our - their - to_the_left).abs() < 0.2))
    }

    fn bears_out_braking(&self, sentence: &str) -> bool {
        let clauses: Vec<String> = sentence.split("; ").map(str::to_lowercase).collect();
        let place = |clause: &str| {
            let before = number_before(clause, " m before the corner").unwrap_or_default();
            self.bend.from_m - before
                + number_before(clause, " m into the corner").unwrap_or_default()
        };
        clauses.iter().all(|clause| {
            let trace = &self.traces[usize::from(clause.starts_with("we"))];
            if clause.contains("do not brake") {
                let pressed =
                    trace.between(self.bend.from_m, self.bend.to_m).filter(|it| is_braking(it));
                return pressed.map(|it| 0.02 * it.speed).sum::<f32>() < 2.0 * self.leeway_m();
            }
            let (at, leeway_m) = match later_by(clause) {
                Some([metres, vagueness]) => (place(&clauses[1]) + metres, vagueness),
                None => (place(clause), 0.0),
            };
            trace
                .onsets(is_braking)
                .any(|onset| (onset - at).abs() <= leeway_m + 1.5 * self.leeway_m())
        })
    }

    fn bears_out_throttle(&self, sentence: &str) -> bool {
        let (Bend { from_m, to_m, .. }, leeway_m) = (self.bend, self.leeway_m());
        let returns = |trace: &Trace| -> Vec<f32> {
            let within = from_m - leeway_m..=self.next_m + leeway_m;
            trace.onsets(is_full).filter(|at| within.contains(at)).collect()
        };
        if let Some([metres, vagueness]) = later_by(sentence) {
            let [theirs, ours] = self.traces.each_ref().map(returns);
            let is_as_said = |gap: f32| (gap - metres).abs() <= vagueness + leeway_m + 0.5;
            return theirs.iter().any(|their| ours.iter().any(|our| is_as_said(their - our)));
        }
        let first = usize::from(sentence.starts_with("We"));
        let (does, does_not) = (&self.traces[first], &self.traces[1 - first]);
        let metres_of = |trace: &Trace, [from_m, to_m]: [f32; 2], full: bool| -> f32 {
            trace
                .between(from_m, to_m)
                .filter(|it| is_full(it) == full)
                .map(|it| 0.02 * it.speed)
                .sum()
        };
        if sentence.contains("stay at full throttle") {
            metres_of(does, [from_m, to_m], false) < 2.0 * leeway_m
                && metres_of(does_not, [from_m - leeway_m, to_m + leeway_m], false) > 0.0
        } else {
            sentence.contains("back to full throttle before the next corner")
                && !returns(does).is_empty()
                && metres_of(does_not, [self.bend.middle_m, self.next_m], true) < 2.0 * leeway_m
        }
    }
}

fn is_braking(tick: &Tick) -> bool {
    tick.brake >= 0.05
}

fn is_full(tick: &Tick) -> bool {
    tick.throttle >= 0.95
}

/// The metres by which the pupil is said to be later, and how vague the words are.
fn later_by(words: &str) -> Option<[f32; 2]> {
    let earlier = number_before(words, " m earlier").map(|metres| [-metres, 0.0]);
    let later = number_before(words, " m later").map(|metres| [metres, 0.0]);
    earlier.or(later).or(words.contains("where we do").then_some([0.0, 5.0]))
}

fn first_number(text: &str) -> Option<f32> {
    text.split(' ').next()?.parse().ok()
}
