//! What makes a driver a person: a line of its own, strengths, form, a will to attack, and mistakes.
//! All of it is paid for with the time that a slower driver has in hand. Its chance comes from the
//! seed that the host gives.

mod mistakes;
mod style;

use fastrand::Rng;
use mistakes::Mistakes;
pub use style::restyle;

use super::limits::{Limit, SpeedLimit};
use super::plan::Plan;
use super::tuning::CharacterTuning;
use super::world::World;
use super::{Reference, Situation};

/// A rival this close ahead is attacked, and one this close behind puts a driver under pressure.
const ATTACKS_WITHIN_S: f32 = 1.0;
const PRESSED_WITHIN_S: f32 = 0.6;
/// An attack lasts this long, and the rest after it as long, each give or take a half.
const ATTACK_LASTS_S: f32 = 20.0;

#[derive(Clone, Debug)]
pub struct Character {
    traits: CharacterTuning,
    chance: Rng,
    /// The shares by which this race and this lap are slower than its usual ones.
    form: f32,
    lap_form: f32,
    lap: u32,
    reaction_s: f32,
    attack: Attack,
    mistakes: Mistakes,
}

/// Each lasts until a time of the race.
#[derive(Clone, Copy, Debug)]
enum Attack {
    Resting(f64),
    Pushing(f64),
}

impl Character {
    /// For a plan that has the driver's own line and usual speeds.
    pub fn new(traits: CharacterTuning, seed: u64, plan: &Plan) -> Character {
        let mut chance = Rng::with_seed(seed);
        Character {
            form: traits.form_scatter * deviate(&mut chance),
            reaction_s: about(traits.reaction, &mut chance),
            lap_form: 0.0,
            lap: 0,
            attack: Attack::Resting(0.0),
            mistakes: Mistakes::new(plan, traits.mistakes),
            traits,
            chance,
        }
    }

    /// Bends the reference to what a person would do. `is_free` if that is the racing line's.
    pub fn drive(
        &mut self,
        now: &Situation,
        world: &World,
        is_free: bool,
        reference: &mut Reference,
    ) {
        if (0.0..f64::from(self.reaction_s)).contains(&now.view.time) {
            reference.obey(SpeedLimit::steady(Limit::Pace, 0.0));
        }
        if self.lap != now.view.standing.lap {
            self.lap = now.view.standing.lap;
            self.lap_form = self.traits.lap_scatter * deviate(&mut self.chance);
        }
        let speed = now.car.velocity.length();
        let has_rival = |from_s: f32, to_s: f32| {
            let reach = from_s * speed..to_s * speed;
            world.neighbours().iter().any(|it| reach.contains(&it.gap) && it.is_rival(now))
        };
        self.revise_attack(now.view.time, has_rival(0.0, ATTACKS_WITHIN_S));
        let is_pressed = has_rival(-PRESSED_WITHIN_S, 0.0);
        self.mistakes.meet_corner(now, is_pressed, &mut self.chance);
        self.mistakes.make(now, world, is_free, reference);
    }

    /// The multiple of its set time in which it drives just now. Alone, that comes to 1 in the mean,
    /// with what its mistakes cost.
    pub fn time_factor(&self) -> f32 {
        let push = if matches!(self.attack, Attack::Pushing(_)) { self.traits.attack } else { 0.0 };
        1.0 + self.form + self.lap_form - self.mistakes.usual_loss() - push
    }

    /// Whether a mistake is costing it time, which says nothing of its plan or its pace.
    pub fn is_erring(&self, time: f64) -> bool {
        self.mistakes.is_costing(time)
    }

    fn revise_attack(&mut self, time: f64, has_rival_ahead: bool) {
        let mut end = || time + f64::from(about(ATTACK_LASTS_S, &mut self.chance));
        self.attack = match self.attack {
            Attack::Resting(until) if time > until && has_rival_ahead => Attack::Pushing(end()),
            Attack::Pushing(until) if time > until => Attack::Resting(end()),
            unchanged => unchanged,
        };
    }
}

/// With a mean of 0 and a standard deviation of 1. It is bell-shaped, but never beyond 3.
fn deviate(chance: &mut Rng) -> f32 {
    2.0 * (chance.f32() + chance.f32() + chance.f32()) - 3.0
}

/// A figure, give or take a half.
fn about(mean: f32, chance: &mut Rng) -> f32 {
    mean * (0.5 + chance.f32())
}
