//! What every episode of an environment shares.

use fastrand::Rng;
use pyo3::prelude::*;
use unstuck::unstable::{Arena, Factors};
use unstuck::{Error, Settings, Start};

use crate::action::Pedals;
use crate::observation::Layout;
use crate::verdict::Rules;

pub struct Task {
    /// For each track, one with each car. They are never stepped.
    pub arenas: Vec<Arena>,
    pub cars: usize,
    pub learners: usize,
    /// But for track and car.
    pub settings: Settings,
    pub origin: Origin,
    pub ranges: Ranges,
    pub pedals: Pedals,
    pub layout: Layout,
    pub rules: Rules,
}

/// A start as Python gives it: a name, or distance, offset, angle and speed.
#[derive(Clone, FromPyObject, IntoPyObject)]
pub enum Origin {
    Named(String),
    At([f32; 4]),
}

/// The least and the most of each factor, in the order of [`Factors`].
pub struct Ranges(pub [[f32; 2]; 5]);

impl Origin {
    pub fn reset(&self, arena: &mut Arena, seed: u64) -> Result<(), Error> {
        let start = match self {
            Origin::Named(name) => match name.as_str() {
                "grid" => Start::Grid,
                "shuffled" => {
                    arena.reset_shuffled(seed);
                    return Ok(());
                }
                "random" => Start::Random,
                "mishap" => Start::RandomMishap,
                _ => Start::Mishap(name.clone()),
            },
            &Origin::At([distance, offset, angle, speed]) => {
                Start::At { distance, offset, angle, speed }
            }
        };
        arena.reset(&start, seed)
    }
}

impl Ranges {
    /// None, and the dice untouched, if the car is to stay as it is.
    pub fn draw(&self, dice: &mut Rng) -> Option<Factors> {
        (self.0 != [[1.0; 2]; 5]).then(|| {
            let [friction, mass, power, brakes, drag] =
                self.0.map(|[least, most]| least + (most - least) * dice.f32());
            Factors { friction, mass, power, brakes, drag }
        })
    }
}
