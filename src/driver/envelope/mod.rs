//! The g-g-v envelope: what the car can do in a quasi-steady state. Planner and controller both ask
//! this one model, a bicycle with load transfer and a friction circle on each axle:
//!
//! ```text
//! load      Fz = weight share · m·(g + v²·dip) + downforce(v)
//! turn      Fy = weight share · m·(v²·κ + g·bank) ± Iz·v²·κ′ / wheelbase
//! capacity  C  = grip(Fz/2 + ΔFz) + grip(Fz/2 − ΔFz),  with ΔFz by the axle's roll stiffness,
//!                and no more than would tip the car
//! limit     (share · Fx)² + Fy² ≤ (C ± pitch transfer · Fx)²
//! ```

mod operating_point;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use operating_point::{OperatingPoint, STEEP_BANK};

use crate::car::{Aero, Curve, Drive, End, GRAVITY, Spec};

/// Faster than any car goes, in m/s.
pub const SPEED_OF_NO_LIMIT: f32 = 140.0;
/// Over a crest the plan counts on at least this share of the car's weight, so that a straight
/// jump limits no speed by itself.
const LEAST_WEIGHT_SHARE: f32 = 0.15;

/// The plan uses this share of the rear tyres' grip, since a car whose tail lets go first spins.
const REAR_SHARE: f32 = 0.965;
/// A turn may move this share of the inner wheels' load to the outer ones.
const UPRIGHT_SHARE: f32 = 0.75;
/// A top-heavy car's tyres can move this multiple of that.
const TOP_HEAVY: f32 = 1.2;

/// One point on a path, as far as it bears on grip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathPoint {
    pub curvature: f32,
    /// How the curvature grows per metre.
    pub tightening: f32,
    /// The vertical curvature: positive in a dip, negative on a crest.
    pub dip: f32,
    /// The rise per metre ahead, and per metre to the left.
    pub grade: f32,
    pub bank: f32,
    pub friction: f32,
    pub rolling_resistance: f32,
}

/// The limits of a car with its present fuel, damage and tyres.
#[derive(Clone, Debug)]
pub struct Envelope {
    pub spec: Arc<Spec>,
    /// With fuel.
    pub mass: f32,
    /// The share of the tyres' grip that may be used.
    pub effort: f32,
    /// The multiples of the braking and of the traction that are left at that effort which may be used.
    pub braking: f32,
    pub traction: f32,
    /// The speed that it keeps below wherever no steep bank needs more.
    pub top_speed: f32,
    /// What heat and wear leave of each tyre's grip.
    pub condition: [f32; 4],
    /// For each axle: the grip that it is found to have, as a share of the model's.
    pub grip: [f32; 2],
    /// For each axle: the share of its grip that may be used while its tyres have to cool.
    pub cooling: [f32; 2],
    /// The same share of the brakes' strength.
    pub brakes: f32,
    /// The slip at which the tyres are to work at the limit.
    pub best_slip: f32,
    drag: f32,
    /// For each axle: the share of its rated grip that it gives at `best_slip`, and its slip by
    /// the share of that which is used.
    peaks: [f32; 2],
    slips: [Curve; 2],
    /// The share of each axle's rated grip that is planned with.
    usable: [f32; 2],
    /// By speed: each axle's downforce, and the most that the engine pushes with in the best gear.
    downforce: [Curve; 2],
    thrust: Curve,
    /// By speed: the mass that would take as much force as all that turns.
    turning_mass: Curve,
    /// Each axle's share of the car's weight, of its driving force and of its braking force.
    weight_shares: [f32; 2],
    drive_shares: [f32; 2],
    /// None where the driver shares the braking out.
    brake_shares: Option<[f32; 2]>,
    full_braking: f32,
    /// The load that moves to the rear axle per newton of push, and across an axle per newton of side force.
    pitch_transfer: f32,
    roll_transfer: [f32; 2],
}

impl Envelope {
    /// `most_slip` bounds the slip of tyres whose force never stops growing.
    pub fn new(spec: Arc<Spec>, most_slip: f32) -> Envelope {
        let tyres = [&spec.wheels[0].tyre, &spec.wheels[2].tyre];
        let best_slip =
            tyres.map(|tyre| tyre.peak_slip(most_slip)).into_iter().fold(most_slip, f32::min);
        let peaks = tyres.map(|tyre| tyre.shape(best_slip));
        let braking = [0, 2].map(|index| {
            let wheel = &spec.wheels[index];
            2.0 * if spec.features.wheel_brakes {
                wheel.own_brake_torque
            } else {
                wheel.brake_torque
            } / wheel.radius
        });
        let full_braking = braking[0] + braking[1];
        let on_front = -spec.axles[1].ahead / spec.wheelbase();
        let ride_height = spec.axles[0].ride_height.midpoint(spec.axles[1].ride_height);
        // Wheels that change their spin pitch the body too.
        let spinning: f32 = spec.wheels.iter().map(|wheel| wheel.inertia / wheel.radius).sum();
        let pitch_lever = spec.gravity_height + ride_height + spinning / spec.mass;
        let mut envelope = Envelope {
            mass: spec.mass,
            effort: 1.0,
            braking: 1.0,
            traction: 1.0,
            top_speed: f32::INFINITY,
            condition: [1.0; 4],
            grip: [1.0; 2],
            cooling: [1.0; 2],
            brakes: 1.0,
            best_slip,
            drag: 0.0,
            peaks,
            usable: [peaks[0], REAR_SHARE * peaks[1]],
            slips: [0, 1].map(|axle| {
                Curve::sample(0.0..=1.0, |used| tyres[axle].slip_for(used * peaks[axle], best_slip))
            }),
            downforce: [0, 1].map(|axle| {
                Curve::sample(0.0..=SPEED_OF_NO_LIMIT, |speed| downforce(&spec, speed)[axle])
            }),
            thrust: Curve::sample(0.0..=SPEED_OF_NO_LIMIT, |speed| {
                spec.thrust(spec.best_gear(speed), speed)
            }),
            turning_mass: Curve::sample(0.0..=SPEED_OF_NO_LIMIT, |speed| {
                spec.turning_mass(spec.best_gear(speed))
            }),
            weight_shares: [on_front, 1.0 - on_front],
            drive_shares: match spec.drivetrain.drive {
                Drive::Front(_) => [1.0, 0.0],
                Drive::Rear(_) => [0.0, 1.0],
                Drive::All { .. } => [0.5, 0.5],
            },
            brake_shares: (!spec.features.wheel_brakes)
                .then(|| braking.map(|force| force / full_braking)),
            full_braking,
            pitch_transfer: pitch_lever / spec.wheelbase(),
            roll_transfer: roll_transfer(&spec),
            spec,
        };
        envelope.carry(envelope.spec.starting_fuel, 0.0);
        envelope
    }

    /// The same car with a gearbox that keeps the engine at its most powerful at every speed.
    #[must_use]
    pub fn with_ideal_gears(self) -> Envelope {
        let (spec, top_gear) = (&self.spec, self.spec.drivetrain.top_gear());
        let revs = spec.engine.speed_of_most_power();
        let at_wheels = spec.force_per_torque(top_gear) / spec.engine_speed(top_gear, 1.0);
        let power = spec.engine.torque(revs, 1.0) * revs * at_wheels;
        Envelope {
            thrust: Curve::sample(0.0..=SPEED_OF_NO_LIMIT, |speed| power / speed.max(1.0)),
            ..self
        }
    }

    /// The same car with an empty tank, an ideal gearbox and no reserve of grip.
    pub fn ideal(&self) -> Envelope {
        let mut ideal = Envelope::new(Arc::clone(&self.spec), self.best_slip).with_ideal_gears();
        ideal.usable = self.peaks.map(|peak| peak.max(1.0));
        ideal.carry(0.0, 0.0);
        ideal
    }

    /// The share of its best grip that heat and wear leave the axle which is worse off.
    pub fn tyres_left(&self) -> f32 {
        let load = 0.25 * self.mass * GRAVITY;
        let left = |wheel: usize| {
            let tyre = &self.spec.wheels[wheel].tyre;
            tyre.grip_in(self.condition[wheel], load) / tyre.grip_in(1.0, load)
        };
        let [front, rear] = End::BOTH.map(|end| end.wheels().map(left));
        front[0].midpoint(front[1]).min(rear[0].midpoint(rear[1]))
    }

    /// Follows the car's fuel and damage.
    pub fn carry(&mut self, fuel: f32, damage: f32) {
        let aero = &self.spec.aero;
        self.mass = self.spec.mass_with(fuel);
        self.drag = (aero.body_drag + aero.wings[0].drag(0.0) + aero.wings[1].drag(0.0))
            * Aero::damage_drag(damage);
    }

    /// The slip at which an axle gives a share of its rated grip; at most [`Envelope::best_slip`].
    #[inline]
    pub fn slip_for(&self, axle: usize, share: f32) -> f32 {
        self.slips[axle].at(share / self.peaks[axle])
    }

    /// The slip that an axle may work at. Near the peak it falls with about the cube of the grip used.
    pub fn most_slip(&self, axle: usize) -> f32 {
        self.best_slip * self.cooling[axle].powi(3)
    }

    /// The load on each axle at a speed, on a vertical curvature.
    #[inline]
    pub fn axle_loads(&self, speed: f32, dip: f32) -> [f32; 2] {
        let weight = self.mass * (GRAVITY + speed * speed * dip);
        let least = LEAST_WEIGHT_SHARE * self.mass * GRAVITY;
        per_axle(|axle| {
            let share = self.weight_shares[axle];
            (share * weight + self.downforce[axle].at(speed)).max(share * least)
        })
    }

    /// The load that a side force moves to an axle's outer wheel, until the inner one has none.
    pub fn moved_across(&self, axle: usize, side_force: f32, axle_load: f32) -> f32 {
        (side_force.abs() * self.roll_transfer[axle]).min(0.5 * axle_load)
    }

    /// Whether its tyres grip nearly well enough to roll it over.
    pub fn is_top_heavy(&self) -> bool {
        let loads = self.axle_loads(0.0, 0.0);
        let grip: f32 = (0..4).map(|i| self.spec.wheels[i].tyre.grip(0.5 * loads[i / 2])).sum();
        grip > TOP_HEAVY * self.tipping_force(loads[0] + loads[1])
    }

    /// The most side force that leaves the inner wheels some of a load.
    #[inline]
    pub fn tipping_force(&self, load: f32) -> f32 {
        UPRIGHT_SHARE * 0.5 * load / (self.roll_transfer[0] + self.roll_transfer[1])
    }
}

/// The front and the rear. Planning spends most of its time in such pairs, and `array::map` is not
/// inlined without link-time optimisation.
#[inline(always)]
fn per_axle<T>(of: impl Fn(usize) -> T) -> [T; 2] {
    [of(0), of(1)]
}

/// Each axle's downforce at a speed. It presses the car down, which changes it, so a few rounds settle it.
fn downforce(spec: &Spec, speed: f32) -> [f32; 2] {
    let (aero, pressure) = (&spec.aero, speed * speed);
    let mut on_axles = [0.0; 2];
    for _ in 0..4 {
        let heights = [0, 1].map(|end| {
            let (axle, spring) = (&spec.axles[end], &spec.wheels[2 * end].suspension);
            (axle.ride_height - on_axles[end] / axle.heave_rate)
                .min(spring.highest)
                .max(spring.packers)
        });
        let tilt = (heights[1] - heights[0]) / spec.wheelbase();
        let suction = pressure * aero.ground_effect(2.0 * (heights[0] + heights[1]));
        on_axles = [0.0; 2];
        for (end, wing) in aero.wings.iter().enumerate() {
            let (on_wing, on_floor) = (wing.downforce(tilt) * pressure, aero.floor[end] * suction);
            let moment = on_wing * wing.ahead
                + on_floor * aero.floor_ahead[end]
                + wing.drag(tilt) * pressure * wing.above;
            let down = on_wing + on_floor;
            let on_front = (moment - down * spec.axles[1].ahead) / spec.wheelbase();
            on_axles = [on_axles[0] + on_front, on_axles[1] + down - on_front];
        }
    }
    on_axles
}

/// The load that moves across each axle per newton of side force: the stiffer in roll takes more.
fn roll_transfer(spec: &Spec) -> [f32; 2] {
    let widths =
        [0, 2].map(|right| spec.wheels[right + 1].position.y - spec.wheels[right].position.y);
    let stiffness = [0, 1].map(|end| {
        let spring = &spec.wheels[2 * end].suspension;
        (spring.wheel_rate() + 2.0 * spec.axles[end].anti_roll * spring.bellcrank)
            * widths[end].powi(2)
    });
    let lever = spec.axles[0].roll_lever.midpoint(spec.axles[1].roll_lever);
    [0, 1].map(|end| lever / widths[end] * stiffness[end] / (stiffness[0] + stiffness[1]))
}
