//! How one lap takes one corner.

use std::ops::Range;

use super::corner::{LAP, Neighbours, milliseconds, tick};
use crate::cli::report::lap::Lap;
use crate::telemetry::Tick;

/// A pedal counts as pressed from the first share, and as fully so from the second.
const PRESSED: f32 = 0.05;
const FULL: f32 = 0.95;
/// Once the throttle has been full, a lift goes on only if it falls below this share again.
const HALF: f32 = 0.5;
/// A pedal that comes back sooner is only being pumped, as on a keyboard or against wheelspin.
const PUMPING_MS: i64 = 300;

/// Steps in which a pedal is worked in one way.
pub type Spell = Range<i32>;

/// The spells of a whole lap, in the lap before and after too.
pub struct Pedals<'a> {
    lap: &'a Lap,
    brakings: Vec<Spell>,
    /// Off full throttle.
    lifts: Vec<Spell>,
}

pub struct Passage {
    /// Of the brakings that are for this corner, the one that takes off the most speed.
    pub braking: Option<Spell>,
    pub slowest: i32,
    pub least_speed: f32,
    /// None if no one thing can be said of it.
    pub throttle: Option<Throttle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Throttle {
    /// From the entry to the exit.
    StaysFull,
    /// At the end of the corner's longest lift.
    FullAgainAt(i32),
    /// Nowhere between its middle and the next corner.
    NotFullAgain,
}

impl<'a> Pedals<'a> {
    pub fn new(lap: &'a Lap) -> Pedals<'a> {
        let brakings = spells(lap, is_braking, is_braking);
        let lifts = spells(lap, is_lifting, |tick| tick.throttle < HALF);
        Pedals { lap, brakings, lifts }
    }

    /// Whether the brake is pressed at any of those steps.
    pub fn brakes_in(&self, mut steps: Spell) -> bool {
        steps.any(|step| is_braking(tick(self.lap, step)))
    }

    /// A braking is for the corner in or before which it ends. One that coincides with one of
    /// `ours` goes with that, so that both laps' brakings for one place are set against each other.
    pub fn passage(&self, corners: Neighbours, ours: &Pedals) -> Passage {
        let Neighbours { before, this, .. } = corners;
        let speed = |step: i32| tick(self.lap, step).speed;
        let is_for_this = |braking: &&Spell| {
            let counterpart = longest_within(&ours.brakings, braking).unwrap_or(braking);
            (before.exit + 1..=this.exit).contains(&(counterpart.end - 1))
        };
        let shed = |braking: &Spell| speed(braking.start - 1) - speed(braking.end);
        let brakings = self.brakings.iter().filter(is_for_this);
        let steps = this.entry..=this.exit;
        let slowest = steps.min_by(|&a, &b| speed(a).total_cmp(&speed(b))).unwrap_or(this.entry);
        Passage {
            braking: brakings.max_by(|a, b| shed(a).total_cmp(&shed(b))).cloned(),
            slowest,
            least_speed: speed(slowest),
            throttle: self.throttle(corners),
        }
    }

    fn throttle(&self, Neighbours { this, after, .. }: Neighbours) -> Option<Throttle> {
        let is_off = |step: i32| is_lifting(tick(self.lap, step));
        if !(this.entry..=this.exit).any(is_off) {
            return Some(Throttle::StaysFull);
        }
        if (this.middle..=after.entry).all(is_off) {
            return Some(Throttle::NotFullAgain);
        }
        let lift = longest_within(&self.lifts, &(this.entry..this.exit + 1))?;
        (lift.end <= after.entry).then_some(Throttle::FullAgainAt(lift.end))
    }
}

fn is_braking(tick: &Tick) -> bool {
    tick.brake >= PRESSED
}

fn is_lifting(tick: &Tick) -> bool {
    tick.throttle < FULL
}

/// Where something `holds`. A spell goes on over a short break if it then `resumes`.
fn spells(lap: &Lap, holds: fn(&Tick) -> bool, resumes: fn(&Tick) -> bool) -> Vec<Spell> {
    let mut spells: Vec<Spell> = Vec::new();
    for step in (-LAP..3 * LAP).filter(|&step| holds(tick(lap, step))) {
        let goes_on = |spell: &Spell| {
            let break_ms = milliseconds(lap, step) - milliseconds(lap, spell.end);
            step == spell.end || (break_ms < PUMPING_MS && resumes(tick(lap, step)))
        };
        match spells.last_mut() {
            Some(last) if goes_on(last) => last.end = step + 1,
            _ => spells.push(step..step + 1),
        }
    }
    spells
}

/// How many steps two spells share.
pub fn overlap(one: &Spell, other: &Spell) -> usize {
    (one.start.max(other.start)..one.end.min(other.end)).len()
}

/// The spell that shares the most of those steps, if any does.
fn longest_within<'a>(spells: &'a [Spell], steps: &Spell) -> Option<&'a Spell> {
    spells.iter().filter(|it| overlap(it, steps) > 0).max_by_key(|it| overlap(it, steps))
}
