//! The one picture of the other cars: what each does now, how it usually drives, where it will be,
//! and who waits for whom. Traffic, the pit stop, recovery and the safety check all read it.

mod excursion;
mod forecast;
mod narrows;
mod neighbour;
mod opponent;
mod queue;
mod trails;

pub use forecast::{Forecaster, Prediction};
pub use narrows::Narrows;
pub use neighbour::{AT_REST_M_S, Neighbour, STANDING_M_S};
use opponent::Opponent;
pub use queue::Queue;
use trails::Trail;

use super::Situation;
use super::plan::Line;

/// Cars that are further off along the road cannot matter within the longest forecast.
const IN_SIGHT_M: f32 = 600.0;
/// Habits change slowly, so they are learnt in one tick of this many.
const TICKS_PER_LESSON: u32 = 4;

#[derive(Clone, Debug, Default)]
pub struct World {
    /// The cars in sight, from the furthest behind to the furthest ahead.
    neighbours: Vec<Neighbour>,
    /// Every car that has been seen, by its id.
    opponents: Vec<Opponent>,
    /// How fast the whole field takes each place.
    field: Trail,
    ticks: u32,
}

impl World {
    /// Looks at the other cars. It comes first in every tick.
    pub fn observe(&mut self, now: &Situation) {
        let is_lesson = self.ticks.is_multiple_of(TICKS_PER_LESSON);
        self.ticks = self.ticks.wrapping_add(1);
        self.neighbours.clear();
        self.neighbours.reserve(now.view.others.len());
        for car in now.view.others {
            if self.opponents.len() <= car.id {
                self.opponents.resize_with(car.id + 1, Opponent::default);
            }
            let opponent = &mut self.opponents[car.id];
            let gap = now.track.gap(now.car.distance, car.distance);
            opponent.motion.measure(now, car);
            if is_lesson {
                opponent.learn(now, car, gap, &mut self.field);
            }
            if gap.abs() > IN_SIGHT_M {
                continue;
            }
            let has_right_of_way = opponent.has_right_of_way(now, car);
            let neighbour = Neighbour::new(now, car, &opponent.motion, has_right_of_way);
            if is_lesson {
                opponent.check_forecast(now, &neighbour, &self.field);
            }
            self.neighbours.push(neighbour);
        }
        self.neighbours.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
    }

    /// The cars in sight, from the furthest behind to the furthest ahead.
    pub fn neighbours(&self) -> &[Neighbour] {
        &self.neighbours
    }

    /// Those whose centre is further down the road than ours, the nearest first.
    pub fn ahead(&self) -> &[Neighbour] {
        &self.neighbours[self.neighbours.partition_point(|it| it.gap <= 0.0)..]
    }

    /// Where a car will be now and after each step of time, in the frame of a line.
    pub fn forecast<'a>(
        &'a self,
        now: &'a Situation<'a>,
        neighbour: &'a Neighbour,
        line: &'a Line,
        step_s: f32,
    ) -> Forecaster<'a> {
        let model = &self.opponents[neighbour.car.id].model;
        Forecaster::new(now, neighbour, model, &self.field, line, step_s)
    }

    /// The slow cars that ours has to wait for, if it is slow too.
    pub fn queue(&self) -> Queue {
        Queue::of(self.ahead())
    }
}
