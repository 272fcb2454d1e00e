//! One environment: a session with a reward, an end, and a log from which it can be played again.

use std::sync::Arc;

use fastrand::Rng;
use unstuck::{Controls, Error, Sensors, Session};

use crate::observation::Layout;
use crate::options::Origin;

/// gym_torcs's reward for a step that does damage or ends off the road.
const PENALTY: f32 = -1.0;
/// It gives up on a car that is slower than this many km/h, once this many seconds have passed.
const LEAST_PROGRESS: f32 = 5.0;
const TIME_TO_START: f64 = 10.0;
/// It also gives up as soon as a car is off the road, but the quickest line uses kerbs and run-offs.
/// So here it takes ground with less than this share of the road's grip, for this many seconds.
const POOR_GRIP: f32 = 0.8;
const LONGEST_ON_POOR_GROUND: f64 = 0.3;
/// The clock is a sum of steps, and may fall short by this many seconds.
const ROUNDING: f64 = 1e-6;

/// Steering, throttle, brake, gear and clutch.
pub type Action = [f32; 5];

/// What every episode of an environment shares.
pub struct Task {
    /// One on each track, never stepped.
    pub sessions: Vec<Session>,
    pub origin: Origin,
    pub layout: Layout,
    pub rules: Rules,
}

pub struct Rules {
    pub ticks_per_step: u32,
    pub max_seconds: f64,
    pub reward: Reward,
    pub stops_early: bool,
    pub ends_on_recovery: bool,
}

#[derive(Clone, Copy)]
pub enum Reward {
    GymTorcs,
    /// Metres along the centre line.
    Progress,
}

/// All that was done to an episode: the seed, start and track that it was reset with, and then each
/// action, or none for a question to the expert.
pub type History = (u64, Origin, Option<usize>, Vec<Option<Action>>);

#[derive(Clone)]
pub struct Episode {
    task: Arc<Task>,
    pub session: Session,
    pub sensors: Sensors,
    pub observation: Vec<f32>,
    pub history: History,
    /// Goes on from one episode to the next, so that one seed decides them all.
    dice: Rng,
    verdict: Verdict,
}

#[derive(Clone, Copy, Default)]
struct Verdict {
    reward: f32,
    terminated: bool,
    truncated: bool,
    is_success: bool,
    /// Seconds since the start, and when the car last had good ground under it.
    time: f64,
    last_on_good_ground: f64,
}

impl Episode {
    pub fn new(task: &Arc<Task>, seed: u64) -> Result<Episode, Error> {
        Episode::begin(task, seed, task.origin.clone(), None)
    }

    pub fn replay(task: &Arc<Task>, (seed, origin, track, log): History) -> Result<Episode, Error> {
        let mut episode = Episode::begin(task, seed, origin, track)?;
        for entry in log {
            match entry {
                Some(action) => episode.step(action),
                None => drop(episode.expert()),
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

    pub fn step(&mut self, action: Action) {
        self.history.3.push(Some(action));
        let mut controls = Controls::default();
        [controls.steer, controls.throttle, controls.brake, _, controls.clutch] = action;
        controls.gear = (action[3].round() as i32).clamp(-1, self.session.view().top_gear());
        for _ in 0..self.task.rules.ticks_per_step {
            self.session.step(controls);
        }
        let before = std::mem::replace(&mut self.sensors, self.session.sensors());
        self.task.layout.observe(&self.sensors, &mut self.observation);
        self.judge(&before);
    }

    pub fn expert(&mut self) -> Action {
        self.history.3.push(None);
        let Controls { steer, throttle, brake, gear, clutch, .. } = self.session.expert();
        [steer, throttle, brake, gear as f32, clutch]
    }

    pub fn is_done(&self) -> bool {
        self.verdict.terminated || self.verdict.truncated
    }

    /// The reward, whether it is terminated and truncated, and then what `INFO` in `_core.py` lists.
    pub fn facts(&self) -> [f64; 11] {
        let (verdict, sensors, result) = (&self.verdict, &self.sensors, self.session.result());
        [
            verdict.reward.into(),
            verdict.terminated.into(),
            verdict.truncated.into(),
            verdict.is_success.into(),
            (verdict.time * 1e3).round() / 1e3,
            sensors.dist_raced.into(),
            result.laps as f64,
            sensors.last_lap_time.into(),
            result.best_lap_s.unwrap_or(0.0),
            sensors.damage.into(),
            sensors.race_pos.into(),
        ]
    }

    fn begin(
        task: &Arc<Task>,
        seed: u64,
        origin: Origin,
        track: Option<usize>,
    ) -> Result<Episode, Error> {
        let mut dice = Rng::with_seed(seed);
        let drawn = dice.u32(..task.sessions.len() as u32) as usize;
        let mut session = task.sessions[track.unwrap_or(drawn)].clone();
        session.reset(&origin.start(), dice.u64(..))?;
        let (sensors, mut observation) = (session.sensors(), Vec::new());
        task.layout.observe(&sensors, &mut observation);
        let (history, verdict) = ((seed, origin, track, Vec::new()), Verdict::default());
        Ok(Episode {
            task: Arc::clone(task),
            session,
            sensors,
            observation,
            history,
            dice,
            verdict,
        })
    }

    fn judge(&mut self, before: &Sensors) {
        let (rules, now, view) = (&self.task.rules, &self.sensors, self.session.view());
        let (time, has_grip) =
            (view.time(), view.ground_friction() >= POOR_GRIP * view.road_friction(0.0));
        let progress = now.speed[0] * now.angle.cos();
        let is_on_road = now.track_pos.abs() <= 1.0;
        let last_on_good_ground = if has_grip { time } else { self.verdict.last_on_good_ground };
        let is_hopeless = time - last_on_good_ground > LONGEST_ON_POOR_GROUND
            || now.angle.cos() < 0.0
            || (time > TIME_TO_START && progress < LEAST_PROGRESS);
        let is_success = if rules.ends_on_recovery {
            self.session.has_recovered()
        } else {
            self.session.result().finished
        };
        let terminated = is_success || self.session.is_over() || (rules.stops_early && is_hopeless);
        let reward = match rules.reward {
            Reward::GymTorcs if !is_on_road || now.damage > before.damage => PENALTY,
            Reward::GymTorcs => progress,
            Reward::Progress => now.dist_raced - before.dist_raced,
        };
        let truncated = !terminated && time + ROUNDING >= rules.max_seconds;
        self.verdict =
            Verdict { reward, terminated, truncated, is_success, time, last_on_good_ground };
    }
}
