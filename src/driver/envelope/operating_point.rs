//! The forces on a car that passes one point at one speed, and what the turn leaves of its grip.

use glam::Vec2;

use super::{Envelope, PathPoint, per_axle};
use crate::car::{GRAVITY, TyreWork};

/// The share by which grip grows with load: less than all, since friction falls.
const GRIP_PER_LOAD: f32 = 0.61;
/// Braking may move this share of the rear axle's load to the front.
const PITCH_SHARE: f32 = 0.7;
/// Once the load has moved, the tyres brake with about this share of what they had to spare before.
const BRAKING_SHARE: f32 = 0.9;
/// A turn that is banked by more, as a slope, needs speed to hold the car up.
pub const STEEP_BANK: f32 = 0.4;

/// What one axle has to give at a point, and what the turn takes of that.
#[derive(Clone, Copy, Debug)]
struct AxleWork {
    capacity: f32,
    side_force: f32,
    /// How its capacity grows per newton of push.
    per_push: f32,
}

/// The forces on a car that passes a point at some speed.
#[derive(Clone, Copy, Debug)]
pub struct OperatingPoint<'a> {
    envelope: &'a Envelope,
    speed: f32,
    axles: [AxleWork; 2],
    /// Air, rolling and slope, against the direction of travel.
    resistance: f32,
    /// The braking force and the side force that would each unload the inner rear wheel too far.
    tipping: [f32; 2],
}

impl PathPoint {
    /// The speed at which a steeply banked turn leaves the tyres this much of its slope to hold the
    /// car against. It is 0 anywhere else.
    #[inline]
    fn balancing_speed(&self, held_slope: f32) -> f32 {
        let inwards = -self.bank * self.curvature.signum();
        if inwards <= STEEP_BANK {
            return 0.0;
        }
        (GRAVITY * (inwards - held_slope) / self.curvature.abs()).sqrt()
    }
}

impl Envelope {
    #[inline]
    pub fn operating_point(&self, point: &PathPoint, speed: f32) -> OperatingPoint<'_> {
        let (spec, squared) = (&*self.spec, speed * speed);
        let loads = self.axle_loads(speed, point.dip);
        let side_force = self.mass * (squared * point.curvature + GRAVITY * point.bank);
        let turning_in = spec.inertia.z * squared * point.tightening / spec.wheelbase();
        // What a lifting inner wheel cannot give up, the other axle has to.
        let across = per_axle(|axle| side_force.abs() * self.roll_transfer[axle]);
        let lifted = per_axle(|axle| (across[axle] - 0.5 * loads[axle]).max(0.0));
        let tipping = self.tipping_force(loads[0] + loads[1]);
        let upright = tipping * self.effort * point.friction.min(1.0);
        let is_held_up = self.effort < 1.0 && speed < point.balancing_speed(0.0);
        let axles = per_axle(|axle| {
            let (tyre, half) = (&spec.wheels[2 * axle].tyre, 0.5 * loads[axle]);
            let to_right = (across[axle] + lifted[1 - axle]).min(half).copysign(side_force);
            let grip = |wheel: usize, load: f32| tyre.grip_in(self.condition[wheel], load);
            let capacity = (grip(2 * axle, half + to_right) + grip(2 * axle + 1, half - to_right))
                * self.usable[axle]
                * self.grip[axle]
                * self.cooling[axle]
                * point.friction
                * self.effort;
            let mut capacity = capacity.min(self.weight_shares[axle] * upright);
            if is_held_up {
                // Holding a slow car on the bank is no effort of the driver's, and may take all the grip.
                let holding = side_force * self.weight_shares[axle];
                capacity = capacity.hypot(holding).min(capacity / self.effort);
            }
            let rearwards = if axle == 0 { -1.0 } else { 1.0 };
            AxleWork {
                capacity: capacity.max(1.0),
                side_force: (side_force * self.weight_shares[axle] - rearwards * turning_in).abs(),
                per_push: rearwards * self.pitch_transfer * GRIP_PER_LOAD * capacity / loads[axle],
            }
        });
        let rolling = (loads[0] + loads[1]) * point.rolling_resistance;
        OperatingPoint {
            envelope: self,
            speed,
            axles,
            tipping: [PITCH_SHARE * loads[1] / self.pitch_transfer, tipping],
            resistance: self.drag * squared + rolling + self.mass * GRAVITY * point.grade,
        }
    }

    /// The highest speed at which the car holds its path through a point, if that is below `enough`.
    pub fn cornering_speed(&self, point: &PathPoint, enough: f32) -> f32 {
        /// A squared speed, and the newtons by which the turn then takes more than the grip.
        #[derive(Clone, Copy)]
        struct Probe {
            squared: f32,
            excess: f32,
        }
        const REFINEMENTS: usize = 6;
        /// Easing the end that stays, by this factor, keeps it from holding the search back.
        const EASING: f32 = 0.8;
        let probe = |squared: f32| Probe {
            squared,
            excess: self.operating_point(point, squared.sqrt()).excess_side_force(),
        };
        let enough = enough.min(self.top_speed.max(point.balancing_speed(STEEP_BANK)));
        // Steep banking can be too much for a slow car, but is no reason to stop.
        let slowest = if self.effort < 1.0 { point.balancing_speed(0.0) } else { 0.0 };
        let mut high = probe(enough * enough);
        if high.excess <= 0.0 || enough < slowest {
            return enough;
        }
        let mut low = probe(slowest.max(1.0).powi(2));
        low.excess = low.excess.min(-1.0);
        // The excess is nearly straight in the squared speed, so false position closes in quickly.
        let mut guess = low.squared;
        for _ in 0..REFINEMENTS {
            let span = high.squared - low.squared;
            guess = low.squared + span * low.excess / (low.excess - high.excess);
            let found = probe(guess);
            if found.excess.abs() < 1.0 {
                break;
            }
            if found.excess > 0.0 {
                high = found;
                low.excess *= EASING;
            } else {
                low = found;
                high.excess *= EASING;
            }
        }
        guess.sqrt()
    }
}

impl OperatingPoint<'_> {
    /// The share of its grip that the turn takes on the busier axle; above 1 the car cannot hold it.
    pub fn cornering_share(&self) -> f32 {
        let [front, rear] = self.axles.map(|axle| axle.side_force / axle.capacity);
        front.max(rear)
    }

    /// All that slows a coasting car, with the drag of its slipping tyres.
    #[inline]
    pub fn resistance(&self) -> f32 {
        let scrub = |index: usize| {
            let AxleWork { capacity, side_force, .. } = self.axles[index];
            side_force.min(capacity)
                * self.envelope.slips[index].at(side_force / capacity * self.envelope.effort)
        };
        self.resistance + scrub(0) + scrub(1)
    }

    /// The most driving force that the tyres bear beside the turn.
    #[inline]
    pub fn traction(&self) -> f32 {
        self.envelope.traction * self.spare(self.envelope.drive_shares, 1.0)
    }

    /// The most braking force that tyres and brakes give beside the turn.
    #[inline]
    pub fn braking_force(&self) -> f32 {
        let shares = self.envelope.brake_shares.unwrap_or_else(|| self.best_brake_shares());
        self.spare(shares, -1.0).min(self.most_braking(self.side_force()))
    }

    /// What the brakes give, and leaves the car on its wheels beside a side force.
    #[inline]
    fn most_braking(&self, side_force: f32) -> f32 {
        let Envelope { brakes, full_braking, mass, turning_mass, .. } = self.envelope;
        let by_brakes = brakes * full_braking * mass / (mass + turning_mass.at(self.speed));
        by_brakes.min(self.tipping[0] * (1.0 - side_force / self.tipping[1]).max(0.0))
    }

    /// The braking that runs least wide of a turn that takes more than all the grip, by Klomp's law:
    /// the force leans back from the normal by the angle whose cosine is 1 / `share`.
    pub fn overspeed_braking(&self, share: f32) -> f32 {
        let grip = self.axles[0].capacity + self.axles[1].capacity;
        (grip * (1.0 - share.powi(-2)).max(0.0).sqrt()).min(self.most_braking(grip / share))
    }

    /// What a tyre of an axle does, in the mean of the two, while the car is pushed ahead by a force.
    pub fn tyre_work(&self, axle: usize, push: f32) -> TyreWork {
        let (envelope, AxleWork { capacity, side_force, .. }) = (self.envelope, self.axles[axle]);
        let shares = if push > 0.0 { envelope.drive_shares } else { self.best_brake_shares() };
        let force = Vec2::new(shares[axle] * push, side_force);
        let slip = envelope.slips[axle].at(force.length() / capacity);
        TyreWork {
            load: 0.5 * envelope.axle_loads(self.speed, 0.0)[axle],
            force: 0.5 * force,
            slip,
            speed: self.speed,
        }
    }

    pub fn is_traction_limited(&self) -> bool {
        self.traction() < self.thrust()
    }

    /// The most that the engine pushes with.
    #[inline]
    pub fn thrust(&self) -> f32 {
        self.envelope.thrust.at(self.speed)
    }

    /// The greatest acceleration.
    #[inline]
    pub fn acceleration(&self) -> f32 {
        let (envelope, resistance) = (self.envelope, self.resistance());
        let by_power =
            (self.thrust() - resistance) / (envelope.mass + envelope.turning_mass.at(self.speed));
        by_power.min((self.traction() - resistance) / envelope.mass)
    }

    /// The greatest deceleration.
    #[inline]
    pub fn deceleration(&self) -> f32 {
        let mut force = self.envelope.braking * self.braking_force();
        if self.envelope.braking > 1.0 {
            force = force.min(self.most_braking(self.side_force()));
        }
        (force + self.resistance()) / self.envelope.mass
    }

    #[inline]
    fn side_force(&self) -> f32 {
        self.axles[0].side_force + self.axles[1].side_force
    }

    /// Each axle brakes by what it has to spare, once about that much braking has moved the load.
    #[inline]
    fn best_brake_shares(&self) -> [f32; 2] {
        let spare = |braking: f32| {
            per_axle(|index| {
                let axle = self.axles[index];
                let capacity = axle.capacity - axle.per_push * braking;
                (capacity * capacity - axle.side_force * axle.side_force).max(1.0).sqrt()
            })
        };
        let [front, rear] = spare(0.0);
        let [front, rear] = spare(BRAKING_SHARE * (front + rear));
        [front / (front + rear), rear / (front + rear)]
    }

    fn excess_side_force(&self) -> f32 {
        let [front, rear] = self.axles.map(|axle| axle.side_force - axle.capacity);
        front.max(rear)
    }

    /// The largest force F in a direction, split between the axles by `shares`, that keeps each
    /// within its friction circle: (share·F)² + side² = (capacity + per_push·F)².
    #[inline]
    fn spare(&self, shares: [f32; 2], direction: f32) -> f32 {
        let [front, rear] = per_axle(|index| {
            let AxleWork { capacity, side_force, per_push } = self.axles[index];
            let (side, gain, share) =
                (side_force.min(0.999 * capacity), direction * per_push, shares[index]);
            let room = capacity * capacity - side * side;
            let divisor =
                (share * share * room + gain * gain * side * side).sqrt() - capacity * gain;
            if divisor > 0.0 { room / divisor } else { f32::INFINITY }
        });
        front.min(rear)
    }
}
