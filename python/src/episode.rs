//! One race with its learners, and a log from which it can be played again.

use std::sync::Arc;

use fastrand::Rng;
use unstuck::Error;
use unstuck::unstable::Arena;

use crate::action::Action;
use crate::learner::Learner;
use crate::task::{Origin, Task};

/// All that was done to an episode: the seed, start and track that it was reset with, and then each
/// learner's action in each step, or none for a question to the experts.
pub type History = (u64, Origin, Option<usize>, Vec<Option<Action>>);

#[derive(Clone)]
pub struct Episode {
    task: Arc<Task>,
    /// Which of the task's arenas it is in.
    pub drawn: usize,
    pub arena: Arena,
    pub learners: Vec<Learner>,
    pub history: History,
    /// Goes on from one episode to the next, so that one seed decides them all.
    dice: Rng,
}

impl Episode {
    pub fn new(task: &Arc<Task>, seed: u64) -> Result<Episode, Error> {
        Episode::begin(task, seed, task.origin.clone(), None)
    }

    pub fn replay(task: &Arc<Task>, (seed, origin, track, log): History) -> Result<Episode, Error> {
        let (mut episode, mut actions) = (Episode::begin(task, seed, origin, track)?, Vec::new());
        for entry in log {
            match entry {
                Some(action) => actions.push(action),
                None => drop(episode.experts()),
            }
            if actions.len() == task.learners {
                episode.step(&std::mem::take(&mut actions));
            }
        }
        Ok(episode)
    }

    /// What is not given is as the task says, or as the dice fall.
    pub fn reset(
        &mut self,
        seed: Option<u64>,
        origin: Option<&Origin>,
        track: Option<usize>,
    ) -> Result<(), Error> {
        let origin = origin.unwrap_or(&self.task.origin).clone();
        *self = Episode::begin(&self.task, seed.unwrap_or(self.dice.get_seed()), origin, track)?;
        Ok(())
    }

    /// With an action for each learner. One of several leaves the race once its episode has ended.
    pub fn step(&mut self, actions: &[Action]) {
        let Episode { task, arena, learners, history, .. } = self;
        history.3.extend(actions.iter().copied().map(Some));
        let has_left = |learner: &Learner| task.learners > 1 && learner.is_done();
        let top_gear = arena.venue().top_gear();
        for _ in 0..task.rules.ticks_per_step {
            for index in (0..task.learners).filter(|&index| !has_left(&learners[index])) {
                let controls = task.pedals.controls(actions[index], arena.speed(index), top_gear);
                arena.hold(index, controls);
            }
            arena.tick();
        }
        let mut leaving = Vec::new();
        for (index, learner) in learners.iter_mut().enumerate().filter(|(_, it)| !has_left(it)) {
            let reading = arena.read(index);
            learner.conclude(task, arena.venue(), reading);
            leaving.extend(has_left(learner).then_some(index));
        }
        leaving.into_iter().for_each(|index| arena.dismiss(index));
    }

    pub fn experts(&mut self) -> Vec<Action> {
        let Episode { task, arena, history, .. } = self;
        history.3.push(None);
        let ask = |index| task.pedals.action(arena.expert(index), arena.speed(index));
        (0..task.learners).map(ask).collect()
    }

    pub fn is_done(&self) -> bool {
        self.learners.iter().all(Learner::is_done)
    }

    fn begin(
        task: &Arc<Task>,
        seed: u64,
        origin: Origin,
        track: Option<usize>,
    ) -> Result<Episode, Error> {
        let mut dice = Rng::with_seed(seed);
        let drawn = dice.u32(..task.arenas.len() as u32) as usize;
        let drawn = track.map_or(drawn, |track| track * task.cars + drawn % task.cars);
        let mut arena = task.arenas[drawn].clone();
        origin.reset(&mut arena, dice.u64(..))?;
        let seat = |index| {
            if let Some(factors) = task.ranges.draw(&mut dice) {
                arena.vary(index, factors);
            }
            let reading = arena.read(index);
            Learner::new(task, arena.venue(), reading)
        };
        let learners = (0..task.learners).map(seat).collect();
        let history = (seed, origin, track, Vec::new());
        Ok(Episode { task: Arc::clone(task), drawn, arena, learners, history, dice })
    }
}
