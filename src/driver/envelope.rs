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

use std::sync::Arc;

use glam::Vec2;

use crate::car::{Aero, Curve, Drive, GRAVITY, Spec, TyreWork};

/// Faster than any car goes, in m/s.
pub const SPEED_OF_NO_LIMIT: f32 = 140.0;
/// Over a crest the plan counts on at least this share of the car's weight, so that a straight
/// jump limits no speed by itself.
const LEAST_WEIGHT_SHARE: f32 = 0.15;
/// The share by which grip grows with load: less than all, since friction falls.
const GRIP_PER_LOAD: f32 = 0.72;

/// The plan uses this share of the rear tyres' grip, since a car whose tail lets go first spins.
const REAR_SHARE: f32 = 0.98;
/// A turn may move this share of the inner wheels' load to the outer ones.
const UPRIGHT_SHARE: f32 = 0.75;
/// Braking may move this share of the rear axle's load to the front.
const PITCH_SHARE: f32 = 0.7;
/// A top-heavy car's tyres can move this multiple of that.
const TOP_HEAVY: f32 = 1.2;
/// Once the load has moved, the tyres brake with about this share of what they had to spare before.
const BRAKING_SHARE: f32 = 0.9;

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
    /// The shares of the engine's power, and of the braking that is left at that effort, that may be used.
    pub power: f32,
    pub braking: f32,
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
            power: 1.0,
            braking: 1.0,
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
        [0, 1].map(|axle| {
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

    #[inline]
    pub fn operating_point(&self, point: &PathPoint, speed: f32) -> OperatingPoint<'_> {
        let (spec, squared) = (&*self.spec, speed * speed);
        let loads = self.axle_loads(speed, point.dip);
        let side_force = self.mass * (squared * point.curvature + GRAVITY * point.bank);
        let turning_in = spec.inertia.z * squared * point.tightening / spec.wheelbase();
        // What a lifting inner wheel cannot give up, the other axle has to.
        let across = self.roll_transfer.map(|transfer| side_force.abs() * transfer);
        let lifted = [0, 1].map(|axle| (across[axle] - 0.5 * loads[axle]).max(0.0));
        let tipping = self.tipping_force(loads[0] + loads[1]);
        let upright = tipping * self.effort * point.friction.min(1.0);
        let axles = [0, 1].map(|axle| {
            let (tyre, half) = (&spec.wheels[2 * axle].tyre, 0.5 * loads[axle]);
            let to_right = (across[axle] + lifted[1 - axle]).min(half).copysign(side_force);
            let grip = |wheel: usize, load: f32| tyre.grip_in(self.condition[wheel], load);
            let capacity = (grip(2 * axle, half + to_right) + grip(2 * axle + 1, half - to_right))
                * self.usable[axle]
                * self.grip[axle]
                * self.cooling[axle]
                * point.friction
                * self.effort;
            let capacity = capacity.min(self.weight_shares[axle] * upright);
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
        const REFINEMENTS: usize = 6;
        // Nearly straight in the squared speed, so false position closes in quickly.
        let excess = |squared: f32| self.operating_point(point, squared.sqrt()).excess_side_force();
        let mut high = (enough * enough, excess(enough * enough));
        if high.1 <= 0.0 {
            return enough;
        }
        // Steep banking can be too much for a car at rest, but is no reason to stop.
        let mut low = (1.0, excess(1.0).min(-1.0));
        let mut guess = low.0;
        for _ in 0..REFINEMENTS {
            guess = low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1);
            let found = (guess, excess(guess));
            if found.1.abs() < 1.0 {
                break;
            }
            // Easing the end that stays keeps it from holding the search back.
            (low, high) = if found.1 > 0.0 {
                ((low.0, 0.8 * low.1), found)
            } else {
                (found, (high.0, 0.8 * high.1))
            };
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
        self.spare(self.envelope.drive_shares, 1.0)
    }

    /// The most braking force that tyres and brakes give beside the turn.
    #[inline]
    pub fn braking_force(&self) -> f32 {
        let shares = self.envelope.brake_shares.unwrap_or_else(|| self.best_brake_shares());
        let side_force = self.axles[0].side_force + self.axles[1].side_force;
        self.spare(shares, -1.0).min(self.most_braking(side_force))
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

    /// The most that the engine is to push with.
    #[inline]
    pub fn thrust(&self) -> f32 {
        self.envelope.power * self.envelope.thrust.at(self.speed)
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
        (self.envelope.braking * self.braking_force() + self.resistance()) / self.envelope.mass
    }

    /// Each axle brakes by what it has to spare, once about that much braking has moved the load.
    #[inline]
    fn best_brake_shares(&self) -> [f32; 2] {
        let spare = |braking: f32| {
            self.axles.map(|axle| {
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
        let [front, rear] = [0, 1].map(|index| {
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
