//! Making room while standing. On a bank a braked car creeps downhill by centimetres a second, until
//! it leans on its neighbour, and the games charge both for that in every step: a wreck in two minutes.
//! So a car that finds another closing in rolls to the nearest place with room, and waits there.

use super::Surroundings;
use super::chassis::Direction;
use super::leg::Roll;
use super::surroundings::outline;
use crate::driver::world::AT_REST_M_S;
use crate::race::OtherCar;

/// It stands for this long first. A car that is shoved has made its own way out by then.
const PATIENCE_S: f32 = 1.5;
/// It moves while it still has this much room, in which to steer away.
const TIGHT_M: f32 = 0.25;
/// The other car is closing in once the room has shrunk by this much.
const CREEP_M: f32 = 0.03;
/// Its tail needs this much when it steers away, even if it has no room left.
const SWING_M: f32 = 0.06;
/// It looks for this much room, and moves for no less than the second.
const ENOUGH_M: f32 = 0.8;
const WORTHWHILE_M: f32 = 0.2;
/// It tries each share of full lock, both ways, for this many steps of this length.
const LOCKS: [f32; 7] = [0.0, -0.2, 0.2, -0.5, 0.5, -1.0, 1.0];
const STEPS: u32 = 40;
const STEP_M: f32 = 0.25;
/// It rolls at this speed, and gives up after this time.
const ROLLING_M_S: f32 = 2.0;
const LONGEST_S: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub enum Sidestep {
    #[default]
    Idle,
    /// With the room that other cars left, and the damage, when it came to rest.
    Standing { seconds: f32, room: f32, damage: f32 },
    /// The roll's `stop_in` is what is left of the way, on which it keeps the least room.
    Rolling { seconds: f32, roll: Roll, least_room: f32 },
}

impl Sidestep {
    /// How to move in this tick; none while there is no need, or no way.
    pub fn roll(&mut self, around: &Surroundings, is_allowed: bool) -> Option<Roll> {
        *self = if is_allowed { self.next(around) } else { Sidestep::Idle };
        if let Sidestep::Rolling { roll, .. } = *self { Some(roll) } else { None }
    }

    /// Whether it moves, and so may brush the car that it leaves.
    pub fn is_rolling(self) -> bool {
        matches!(self, Sidestep::Rolling { .. })
    }

    fn next(self, around: &Surroundings) -> Sidestep {
        let (car, dt) = (around.now.car, around.now.view.dt);
        match self {
            Sidestep::Rolling { seconds, roll, least_room } => {
                let stop_in = roll.stop_in - roll.direction.sign() * car.velocity.x * dt;
                let steer = |_| roll.curvature;
                let is_barred = around
                    .run_until_room(around.axle, roll.direction, STEP_M, least_room, steer)
                    .is_some();
                if stop_in <= 0.0 || seconds > LONGEST_S || is_barred {
                    return Sidestep::Idle;
                }
                let roll = Roll { stop_in, ..roll };
                Sidestep::Rolling { seconds: seconds + dt, roll, least_room }
            }
            _ if !is_all_at_rest(around) => Sidestep::Idle,
            Sidestep::Idle => {
                Sidestep::Standing { seconds: 0.0, room: room_to_cars(around), damage: car.damage }
            }
            Sidestep::Standing { seconds, room, damage } => {
                let room_now = room_to_cars(around);
                let is_closing = room_now < room - CREEP_M || car.damage > damage;
                if seconds > PATIENCE_S && room_now < TIGHT_M && is_closing {
                    return set_off(around);
                }
                Sidestep::Standing { seconds: seconds + dt, room, damage }
            }
        }
    }
}

/// The slow cars that leave ours less than enough room, each with that room.
fn near<'a>(around: &Surroundings<'a>) -> impl Iterator<Item = (&'a OtherCar, f32)> {
    let footprint = around.chassis.footprint(around.axle);
    let cars = around.obstacles(footprint.half_size.length() + ENOUGH_M);
    cars.map(move |car| (car, footprint.gap_to(&outline(car)))).filter(|&(_, room)| room < ENOUGH_M)
}

/// A car that manoeuvres comes close on purpose, and counts on ours to stay where it is.
fn is_all_at_rest(around: &Surroundings) -> bool {
    around.now.car.velocity.length() < AT_REST_M_S
        && near(around).all(|(car, _)| car.velocity.length() < AT_REST_M_S)
}

fn room_to_cars(around: &Surroundings) -> f32 {
    near(around).map(|(_, room)| room).fold(ENOUGH_M, f32::min)
}

/// Of the ways that end with the most room, it takes the shortest.
fn set_off(around: &Surroundings) -> Sidestep {
    let room_here = around.room(around.axle);
    let least_room = (room_here - SWING_M).min(0.0);
    let mut most_room = room_here + WORTHWHILE_M;
    let mut best: Option<Roll> = None;
    for direction in Direction::BOTH {
        for curvature in LOCKS.map(|lock| lock * around.chassis.tightest) {
            for stop_in in (1..=STEPS).map(|step| step as f32 * STEP_M) {
                let axle = around.axle.advanced(direction.sign() * stop_in, curvature);
                let room = around.room(axle).min(ENOUGH_M);
                if room < least_room {
                    break;
                }
                let is_shorter = best.is_some_and(|it| stop_in < it.stop_in);
                if room > most_room || (room == most_room && is_shorter) {
                    most_room = room;
                    best = Some(Roll { direction, curvature, speed: ROLLING_M_S, stop_in });
                }
            }
        }
    }
    // It never follows the way exactly.
    let least_room = least_room - SWING_M;
    best.map_or(Sidestep::Idle, |roll| Sidestep::Rolling { seconds: 0.0, roll, least_room })
}
