//! What a step earns, and whether it ends the episode.

use unstuck::unstable::{Exit, Reading, Report};

/// gym_torcs's reward for a step that does damage or ends off the road.
const PENALTY: f32 = -1.0;
/// A car has stalled if it is slower than this many km/h, once this many seconds have passed.
const LEAST_PROGRESS: f32 = 5.0;
const TIME_TO_START: f64 = 10.0;
/// The quickest line uses kerbs and run-offs, so a car is off the road only on ground with less than
/// this share of the road's grip, and after this many seconds.
const POOR_GRIP: f32 = 0.8;
const LONGEST_ON_POOR_GROUND: f64 = 0.3;
/// The clock is a sum of steps, and may fall short by this many seconds.
const ROUNDING: f64 = 1e-6;
/// In metres of the reward `race`. A failure costs as much as standing until a stall, and a wreck
/// more than standing for a minute, so that giving up never pays.
const COST_OF_A_SECOND: f32 = 5.0;
const COST_OF_FAILURE: f32 = COST_OF_A_SECOND * TIME_TO_START as f32;
const COST_OF_A_DAMAGE_POINT: f32 = 0.05;

pub struct Rules {
    pub ticks_per_step: u32,
    pub max_seconds: f64,
    pub max_steps: u64,
    pub reward: Reward,
    pub stops_early: bool,
    pub ends_on_recovery: bool,
}

#[derive(Clone, Copy)]
pub enum Reward {
    GymTorcs,
    /// Metres along the centre line.
    Progress,
    /// The same, less the costs.
    Race,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Finished,
    Recovered,
    Wrecked,
    OutOfFuel,
    Eliminated,
    OffRoad,
    Backwards,
    Stalled,
    TimeLimit,
}

#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub reward: f32,
    pub terminated: bool,
    pub truncated: bool,
    pub is_success: bool,
    pub ending: Option<Ending>,
    steps: u64,
    /// When the car last had good ground under it, in seconds since the start.
    last_on_good_ground: f64,
}

impl Ending {
    /// That of no ending, and then each one's in their order.
    pub const NAMES: [&str; 10] = [
        "",
        "finished",
        "recovered",
        "wrecked",
        "out_of_fuel",
        "eliminated",
        "off_road",
        "backwards",
        "stalled",
        "time_limit",
    ];

    fn of(exit: Exit) -> Ending {
        match exit {
            Exit::Finished => Ending::Finished,
            Exit::Wrecked => Ending::Wrecked,
            Exit::OutOfFuel => Ending::OutOfFuel,
            Exit::Eliminated => Ending::Eliminated,
        }
    }
}

impl Verdict {
    /// On the step after this one's.
    pub fn next(&self, rules: &Rules, before: &Report, reading: &Reading) -> Verdict {
        let (Report { time, sensors: now, exit, .. }, steps) = (&reading.report, self.steps + 1);
        let [ground, road] = reading.friction;
        let last_on_good_ground =
            if ground >= POOR_GRIP * road { *time } else { self.last_on_good_ground };
        let progress = now.speed[0] * now.angle.cos();
        let hopeless = [
            (time - last_on_good_ground > LONGEST_ON_POOR_GROUND, Ending::OffRoad),
            (now.angle.cos() < 0.0, Ending::Backwards),
            (*time > TIME_TO_START && progress < LEAST_PROGRESS, Ending::Stalled),
        ];
        let early = hopeless.into_iter().find(|&(holds, _)| holds && rules.stops_early);
        let has_recovered = rules.ends_on_recovery && reading.has_recovered;
        let has_finished = *exit == Some(Exit::Finished);
        let is_success = if rules.ends_on_recovery { has_recovered } else { has_finished };
        let ending = has_recovered.then_some(Ending::Recovered).or(exit.map(Ending::of));
        let ending = ending.or(early.map(|(_, ending)| ending));
        let terminated = ending.is_some();
        // Gymnasium's own limit on steps holds even in a step that terminates.
        let truncated =
            (!terminated && time + ROUNDING >= rules.max_seconds) || steps >= rules.max_steps;
        let (gained, damage) =
            (now.dist_raced - before.sensors.dist_raced, now.damage - before.sensors.damage);
        let reward = match rules.reward {
            Reward::GymTorcs if now.track_pos.abs() > 1.0 || damage > 0.0 => PENALTY,
            Reward::GymTorcs => progress,
            Reward::Progress => gained,
            Reward::Race => {
                let earned = |metres: f32, seconds: f32| metres - COST_OF_A_SECOND * seconds;
                // What follows the flag in the last step does not count.
                let beyond = if has_finished && before.exit.is_none() {
                    earned(now.dist_from_start, now.cur_lap_time)
                } else {
                    0.0
                };
                let has_failed = terminated && !is_success && !has_finished;
                earned(gained, (time - before.time) as f32)
                    - beyond
                    - COST_OF_A_DAMAGE_POINT * damage
                    - if has_failed { COST_OF_FAILURE } else { 0.0 }
            }
        };
        let ending = ending.or(truncated.then_some(Ending::TimeLimit));
        Verdict { reward, terminated, truncated, is_success, ending, steps, last_on_good_ground }
    }
}
