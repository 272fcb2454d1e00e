//! One car's laps, and the rules that void a lap or end its race.

use crate::physics::Vehicle;
use crate::race::{Event, Standing};
use crate::track::{CUTTING_LIMIT_WIDTHS, Track};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lap {
    pub seconds: f64,
    /// Whether the game counts it.
    pub is_valid: bool,
    /// Without hitting a barrier or cutting a corner, whatever the game makes of that.
    pub is_clean: bool,
}

/// How a car's race ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Finished,
    Wrecked,
    OutOfFuel,
    /// A lap took too long, or a penalty went unserved.
    Eliminated,
}

#[derive(Clone, Debug, Default)]
pub struct Timing {
    pub laps: Vec<Lap>,
    /// None while it races.
    pub outcome: Option<Outcome>,
    /// The car's, until its race was over.
    pub damage: f32,
    pub touched_wall: bool,
    pub touched_car: bool,
    /// When it last did either.
    pub last_wall_touch: Option<f64>,
    pub last_car_touch: Option<f64>,
    /// How often it has crossed the line, less how often it has crossed it backwards.
    crossings: i32,
    /// The most that `crossings` has been: the lap that it is on.
    lap: u32,
    /// The laps of a timed race that began before the time was up.
    timed_laps: u32,
    lap_began: f64,
    lap_is_void: bool,
    lap_is_marred: bool,
    distance: f32,
}

impl Timing {
    /// For a car that stands before the line, wherever that is.
    pub fn new(vehicle: &Vehicle, track: &Track) -> Timing {
        Timing { distance: track.distance(vehicle.place()), ..Timing::default() }
    }

    pub fn best_lap(&self) -> Option<f64> {
        self.laps.iter().filter(|lap| lap.is_valid).map(|lap| lap.seconds).min_by(f64::total_cmp)
    }

    /// From the start to the end of its last whole lap.
    pub fn total_time(&self) -> f64 {
        self.lap_began
    }

    /// The lap that it is on: 0 until it first crosses the line.
    pub fn lap(&self) -> u32 {
        self.lap
    }

    pub fn standing(&self, track: &Track, event: &Event) -> Standing {
        Standing {
            lap: self.lap,
            laps_left: (event.laps + self.timed_laps).saturating_sub(self.lap),
            raced: (self.crossings - 1) as f32 * track.length() + self.distance,
            finished: self.outcome == Some(Outcome::Finished),
            ..Standing::default()
        }
    }

    /// Follows the car through one step. `flag_is_out` once the winner has finished.
    #[inline]
    pub fn observe(
        &mut self,
        vehicle: &Vehicle,
        track: &Track,
        event: &Event,
        time: f64,
        flag_is_out: bool,
    ) {
        let distance = track.distance(vehicle.place());
        let jump = distance - std::mem::replace(&mut self.distance, distance);
        if jump.abs() > 0.5 * track.length() {
            self.crossings -= jump.signum() as i32;
        }
        if self.outcome.is_some() {
            return;
        }
        self.damage = vehicle.damage;
        if vehicle.touches.wall() {
            (self.touched_wall, self.last_wall_touch) = (true, Some(time));
        }
        if vehicle.touches.car {
            (self.touched_car, self.last_car_touch) = (true, Some(time));
        }
        let (rules, has_cut) = (&event.rules, is_cutting(vehicle, track));
        self.lap_is_marred |= vehicle.touches.barrier || has_cut;
        self.lap_is_void |= (vehicle.touches.barrier && rules.barrier_voids)
            || (has_cut && vehicle.spec().conditions.level >= rules.cutting_voids_from);
        if self.crossings > self.lap as i32 {
            self.begin_lap(time);
            self.timed_laps += u32::from(event.duration.is_some_and(|it| time < f64::from(it)));
            if self.lap > event.laps + self.timed_laps || flag_is_out {
                self.outcome = Some(Outcome::Finished);
            }
        } else if event.damage_limit.is_some_and(|limit| vehicle.damage > limit)
            || vehicle.is_broken()
        {
            self.outcome = Some(Outcome::Wrecked);
        } else if vehicle.fuel <= 0.0 && vehicle.velocity().length() < 1.0 {
            self.outcome = Some(Outcome::OutOfFuel);
        } else if time - self.lap_began > f64::from(event.rules.longest_lap(track)) {
            self.outcome = Some(Outcome::Eliminated);
        }
    }

    /// The first lap is timed from the start, not from the line.
    fn begin_lap(&mut self, time: f64) {
        if self.lap > 0 {
            let (is_valid, is_clean) = (!self.lap_is_void, !self.lap_is_marred);
            self.laps.push(Lap { seconds: time - self.lap_began, is_valid, is_clean });
            (self.lap_began, self.lap_is_void, self.lap_is_marred) = (time, false, false);
        }
        self.lap += 1;
    }
}

#[inline]
fn is_cutting(vehicle: &Vehicle, track: &Track) -> bool {
    let place = vehicle.place();
    let limit = track.segment(place).half_width() + CUTTING_LIMIT_WIDTHS * vehicle.spec().size.y;
    place.offset.abs() > limit
        && track.cutting_side(place).is_some_and(|side| side.sign() * place.offset > 0.0)
}
