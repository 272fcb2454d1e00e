//! A rival that drives as the games' robots and people do. It minds only the cars ahead, uses part
//! of the road, and wanders. One that errs also brakes early, crosses the road, and spins, after
//! which it reverses without a look.

use std::sync::Arc;

use crate::car::Controls;
use crate::driver::Driver;
use crate::geometry::lerp;
use crate::race::{OtherCar, View};
use crate::sim::Pilot;
use crate::track::Track;

/// It leaves its best line for a lane of its own by these shares, and holds that for these times.
const LANE_PULL: [f32; 2] = [0.2, 0.6];
const HOLDS_FOR_S: [f32; 2] = [2.0, 6.0];
/// Its lanes keep this far from the edge.
const EDGE_MARGIN_M: f32 = 2.0;
/// How fast it moves across the road when it wanders, and when it crosses.
const WANDERING_M_S: f32 = 1.5;
const CROSSING_M_S: f32 = 4.0;
/// As in the referee's rivals, which err every 8 to 24 s, and not below this speed.
const ERRS_EVERY_S: [f32; 2] = [8.0, 24.0];
const ERRS_FROM_M_S: f32 = 15.0;
/// It minds the cars within this distance ahead.
const SEES_M: f32 = 80.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    BrakesEarly,
    Crosses,
    Spins,
    /// After a spin.
    Stops,
    Reverses,
}

impl Mistake {
    fn lasts_s(self) -> f32 {
        match self {
            Mistake::BrakesEarly => 0.7,
            Mistake::Crosses => 2.0,
            Mistake::Spins => 0.9,
            Mistake::Stops => 3.0,
            Mistake::Reverses => 2.0,
        }
    }
}

#[derive(Clone)]
pub struct ErringRival {
    driver: Driver,
    track: Arc<Track>,
    dice: fastrand::Rng,
    /// Its lane, from −1 at the right edge to 1 at the left; how strongly that pulls; and until when.
    lane: f32,
    pull: f32,
    lane_until: f64,
    /// How far it is to the left of where its driver believes it to be.
    shift: f32,
    mistake: Option<Mistake>,
    /// When that mistake ends, or the next begins.
    changes_at: f64,
    ahead: Vec<OtherCar>,
}

impl ErringRival {
    pub fn new(driver: Driver, track: &Arc<Track>, errs: bool, mut dice: fastrand::Rng) -> Self {
        let first_mistake = f64::from(lerp([0.0, ERRS_EVERY_S[1]], dice.f32()));
        ErringRival {
            driver,
            track: Arc::clone(track),
            dice,
            lane: 0.0,
            pull: 0.0,
            lane_until: 0.0,
            shift: 0.0,
            mistake: None,
            changes_at: if errs { first_mistake } else { f64::INFINITY },
            ahead: Vec::new(),
        }
    }

    fn change_mistake(&mut self, view: &View) {
        /// One mistake in this many is a spin.
        const SPIN_ODDS: u32 = 8;
        self.mistake = match self.mistake {
            Some(Mistake::Spins) => Some(Mistake::Stops),
            Some(Mistake::Stops) => Some(Mistake::Reverses),
            Some(_) => None,
            None if view.car.velocity.x < ERRS_FROM_M_S => None,
            None if self.dice.u32(..SPIN_ODDS) == 0 => Some(Mistake::Spins),
            None if self.dice.bool() => Some(Mistake::BrakesEarly),
            None => Some(Mistake::Crosses),
        };
        let seconds = self.mistake.map_or(lerp(ERRS_EVERY_S, self.dice.f32()), Mistake::lasts_s);
        self.changes_at = view.time + f64::from(seconds);
    }

    /// Moves the shift towards its lane, and returns how fast.
    fn wander(&mut self, view: &View) -> f32 {
        let near = self.track.place(view.car.distance, 0.0).segment;
        let place = self.track.locate(view.car.pose.position, near);
        let is_crossing = self.mistake == Some(Mistake::Crosses);
        if view.time > self.lane_until {
            self.lane = lerp([-1.0, 1.0], self.dice.f32());
            self.pull = lerp(LANE_PULL, self.dice.f32());
            self.lane_until = view.time + f64::from(lerp(HOLDS_FOR_S, self.dice.f32()));
        } else if is_crossing && self.pull < 1.0 {
            self.lane = -place.offset.signum();
            self.pull = 1.0;
            self.lane_until = self.changes_at;
        }
        let lane = self.lane * (self.track.segment(place).half_width() - EDGE_MARGIN_M);
        let own_line = place.offset - self.shift;
        let is_racing = view.car.velocity.x > ERRS_FROM_M_S && !self.driver.is_recovering();
        let wanted = if is_racing { self.pull * (lane - own_line) } else { 0.0 };
        let most = if is_crossing { CROSSING_M_S } else { WANDERING_M_S };
        // It closes on that within half a second.
        let rate = (2.0 * (wanted - self.shift)).clamp(-most, most);
        self.shift += rate * view.dt;
        rate
    }

    fn err(&self, view: &View, controls: Controls) -> Controls {
        let braking =
            |brake: f32| Controls { throttle: 0.0, brake, wheel_brakes: None, ..controls };
        match self.mistake {
            None | Some(Mistake::Crosses) => controls,
            Some(Mistake::BrakesEarly) => braking(controls.brake.max(0.3)),
            Some(Mistake::Spins) => {
                let steer = 0.6f32.copysign(view.car.yaw_rate);
                Controls { steer, throttle: 1.0, gear: 1, ..Controls::default() }
            }
            Some(Mistake::Stops) => Controls::PARKED,
            Some(Mistake::Reverses) => Controls { throttle: 0.4, gear: -1, ..Controls::default() },
        }
    }
}

impl Pilot for ErringRival {
    fn drive(&mut self, view: &View) -> Controls {
        if view.time > self.changes_at {
            self.change_mistake(view);
        }
        let rate = self.wander(view);
        let mut car = view.car;
        car.pose.position -= self.shift * car.pose.forward().perp();
        car.pose.heading -= rate / car.velocity.x.max(ERRS_FROM_M_S);
        let is_seen = |other: &&OtherCar| {
            let gap = self.track.gap(view.car.distance, other.distance);
            (0.5 * other.size.x..SEES_M).contains(&gap)
        };
        self.ahead.clear();
        self.ahead.extend(view.others.iter().filter(is_seen));
        let controls = self.driver.drive(&View { car, others: &self.ahead, ..*view });
        self.err(view, controls)
    }
}
