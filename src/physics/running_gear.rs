//! What a physics model has to provide.

use glam::Vec2;

use super::body::Body;
use crate::car::{CarState, Controls, Spec};
use crate::track::{Place, Track};

/// Engine, drivetrain, brakes, wheels, springs and wings in motion, by one game's laws.
#[cfg_attr(not(feature = "sim"), expect(dead_code))]
pub trait RunningGear {
    /// Sets the wheels down on their springs, rolling at a speed.
    fn put(&mut self, spec: &Spec, place: Place, speed: f32);

    /// One step before the start, when only the engine and the gearbox move.
    fn idle(&mut self, spec: &Spec, controls: &Controls, fuel: &mut f32);

    /// Moves itself and the body on by one step, and gives the damage that bottoming did.
    fn step(&mut self, inputs: &Inputs, body: &mut Body, fuel: &mut f32) -> f32;

    /// Fills in the wheels, the gear and the engine.
    fn show(&self, state: &mut CarState);

    /// Takes them from there: [`RunningGear::show`] undone.
    fn adopt(&mut self, spec: &Spec, state: &CarState);

    /// The most throttle that it leaves of these controls, from now until they are renewed.
    fn throttle_limit(&self, _controls: &Controls) -> f32 {
        1.0
    }

    /// What a pit stop does besides fuel and repairs.
    fn service(&mut self, _spec: &Spec, _new_tyres: bool) {}

    /// What any repair mends besides the points of damage.
    fn repair(&mut self) {}

    /// Whether the engine has broken for good.
    fn is_broken(&self) -> bool {
        false
    }

    fn contact_law(&self) -> &'static ContactLaw;
}

/// All that stays the same during a step.
pub struct Inputs<'a> {
    pub spec: &'a Spec,
    pub track: &'a Track,
    pub controls: &'a Controls,
    /// Where the right and left front wheel point.
    pub steering: [Vec2; 2],
    /// What other cars' slipstreams leave of the body's drag.
    pub drag_share: f32,
    pub damage: f32,
}

/// Where the games' collisions differ.
pub struct ContactLaw {
    /// The damage of scraping along a barrier, per m/s.
    pub scrape: f32,
    /// In rad/s, after hitting a car or a pit wall.
    pub fastest_spin: f32,
    /// The points that a hit by a car costs, from those that its impulse is worth.
    #[cfg_attr(not(feature = "sim"), expect(dead_code))]
    pub car_damage: fn(f32) -> f32,
}
