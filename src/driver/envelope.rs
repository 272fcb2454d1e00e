//! What the car can do in a steady state. Planner and controller both ask this one model.

use std::sync::Arc;

use crate::car::{Aero, Curve, Drive, GRAVITY, Spec};

/// Faster than any car goes, in m/s.
pub const SPEED_OF_NO_LIMIT: f32 = 140.0;
/// Over a crest the plan counts on at least this share of the car's weight, so that a straight
/// jump limits no speed by itself.
const LEAST_WEIGHT_SHARE: f32 = 0.15;
/// The share by which grip grows with load: less than all, since friction falls.
const GRIP_PER_LOAD: f32 = 0.72;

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
    /// The share of the tyres' grip that may be used: pace, heat and wear together.
    pub effort: f32,
    /// The slip at which the tyres are to work at the limit.
    pub best_slip: f32,
    drag: f32,
    /// For each axle: the share of its rated grip that it gives at `best_slip`, and its slip by
    /// the share of that which is used.
    peaks: [f32; 2],
    slips: [Curve; 2],
    /// By speed: each axle's downforce, and the most that the engine pushes with in the best gear.
    downforce: [Curve; 2],
    thrust: Curve,
    /// Each axle's share of the car's weight, of its driving force and of its braking force.
    weight_shares: [f32; 2],
    drive_shares: [f32; 2],
    brake_shares: [f32; 2],
    full_braking: f32,
    /// The load that moves to the rear axle per newton of push, and across an axle per newton of side force.
    pitch_transfer: f32,
    roll_transfer: f32,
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
}

impl Envelope {
    /// `most_slip` bounds the slip of tyres whose force never stops growing.
    pub fn new(spec: Arc<Spec>, most_slip: f32) -> Envelope {
        let tyres = [&spec.wheels[0].tyre, &spec.wheels[2].tyre];
        let best_slip =
            tyres.map(|tyre| tyre.peak_slip(most_slip)).into_iter().fold(most_slip, f32::min);
        let peaks = tyres.map(|tyre| tyre.shape(best_slip));
        let braking =
            [0, 2].map(|wheel| 2.0 * spec.wheels[wheel].brake_torque / spec.wheels[wheel].radius);
        let full_braking = braking[0] + braking[1];
        let on_front = -spec.axles[1].ahead / spec.wheelbase();
        let ride_height =
            spec.wheels.iter().map(|wheel| 0.25 * wheel.suspension.ride_height()).sum::<f32>();
        let mut envelope = Envelope {
            mass: spec.mass,
            effort: 1.0,
            best_slip,
            drag: 0.0,
            peaks,
            slips: [0, 1].map(|axle| {
                Curve::sample(0.0..=1.0, |used| tyres[axle].slip_for(used * peaks[axle], best_slip))
            }),
            downforce: [0, 1].map(|axle| {
                Curve::sample(0.0..=SPEED_OF_NO_LIMIT, |speed| downforce(&spec, speed)[axle])
            }),
            thrust: Curve::sample(0.0..=SPEED_OF_NO_LIMIT, |speed| {
                spec.thrust(spec.best_gear(speed), speed)
            }),
            weight_shares: [on_front, 1.0 - on_front],
            drive_shares: match spec.drivetrain.drive {
                Drive::Front(_) => [1.0, 0.0],
                Drive::Rear(_) => [0.0, 1.0],
                Drive::All { .. } => [0.5, 0.5],
            },
            brake_shares: braking.map(|force| force / full_braking),
            full_braking,
            pitch_transfer: (spec.gravity_height + ride_height) / spec.wheelbase(),
            roll_transfer: 0.25 * (spec.axles[0].roll_lever + spec.axles[1].roll_lever)
                / spec.track_width(),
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

    /// Follows the car's fuel and damage.
    pub fn carry(&mut self, fuel: f32, damage: f32) {
        let aero = &self.spec.aero;
        self.mass = self.spec.mass + fuel;
        self.drag = (aero.body_drag + aero.wings[0].drag(0.0) + aero.wings[1].drag(0.0))
            * Aero::damage_drag(damage);
    }

    /// The slip at which an axle gives a share of its rated grip; at most [`Envelope::best_slip`].
    #[inline]
    pub fn slip_for(&self, axle: usize, share: f32) -> f32 {
        self.slips[axle].at(share / self.peaks[axle])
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

    #[inline]
    pub fn operating_point(&self, point: &PathPoint, speed: f32) -> OperatingPoint<'_> {
        let (spec, squared) = (&*self.spec, speed * speed);
        let loads = self.axle_loads(speed, point.dip);
        let side_force = self.mass * (squared * point.curvature + GRAVITY * point.bank);
        let turning_in = spec.inertia.z * squared * point.tightening / spec.wheelbase();
        let axles = [0, 1].map(|axle| {
            let (tyre, half) = (&spec.wheels[2 * axle].tyre, 0.5 * loads[axle]);
            let across = (side_force.abs() * self.roll_transfer).min(half);
            let capacity = (tyre.grip(half + across) + tyre.grip(half - across))
                * self.peaks[axle]
                * point.friction
                * self.effort;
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
        self.spare(self.envelope.brake_shares, -1.0).min(self.envelope.full_braking)
    }

    pub fn is_traction_limited(&self) -> bool {
        self.traction() < self.envelope.thrust.at(self.speed)
    }

    /// The greatest acceleration.
    #[inline]
    pub fn acceleration(&self) -> f32 {
        (self.traction().min(self.envelope.thrust.at(self.speed)) - self.resistance())
            / self.envelope.mass
    }

    /// The greatest deceleration.
    #[inline]
    pub fn deceleration(&self) -> f32 {
        (self.braking_force() + self.resistance()) / self.envelope.mass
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
        let heights = [0, 1].map(|axle| {
            let spring = &spec.wheels[2 * axle].suspension;
            (spring.ride_height() - 0.5 * on_axles[axle] / spring.wheel_rate()).max(spring.packers)
        });
        let tilt = (heights[1] - heights[0]) / spec.wheelbase();
        on_axles = aero
            .floor
            .map(|floor| floor * pressure * aero.ground_effect(2.0 * (heights[0] + heights[1])));
        for wing in &aero.wings {
            let (down, drag) = (wing.downforce(tilt) * pressure, wing.drag(tilt) * pressure);
            let on_front =
                (down * (wing.ahead - spec.axles[1].ahead) + drag * wing.above) / spec.wheelbase();
            on_axles = [on_axles[0] + on_front, on_axles[1] + down - on_front];
        }
    }
    on_axles
}
