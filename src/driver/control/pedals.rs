//! From a wanted force to throttle and brake, with traction control and ABS that hold a slip.

use std::array;

use glam::Vec2;

use super::Tyres;
use crate::car::{Controls, Spec, Wheel, ZERO_CELSIUS};
use crate::driver::Situation;
use crate::geometry::{lerp, ramp};

/// A tyre that already slides sideways still gets this share of its slip for braking or driving.
const LEAST_SLIP_SHARE: f32 = 0.2;
/// In the air a wheel keeps this share of its slip and of its force, so that it lands rolling.
const SHARE_IN_AIR: f32 = 0.3;
/// An error in a wheel's speed is to be undone in this many seconds: two ticks.
const SLIP_SETTLING: f32 = 0.04;
/// One pedal serves both wheels of an axle. This is how far it leans to the one with more grip.
const STRONGER_WHEEL_SHARE: f32 = 0.3;
/// A tyre at its limit in a turn still counts as having this much of its squared grip to brake with.
const LEAST_SPARE: f32 = 0.05;
/// Wheelspin heats a tyre, and the last tenth of its grip takes half of the slip. So between these
/// degrees above its best, the slip that drives it falls to this share.
const HOT: [f32; 2] = [0.0, 30.0];
const HOT_SLIP_SHARE: f32 = 0.4;
/// Below this speed, in m/s, locked wheels do no harm.
const ABS_FROM: f32 = 2.0;

/// What the feet do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pedals {
    pub throttle: f32,
    pub brake: f32,
    pub wheel_brakes: Option<[f32; 4]>,
}

/// A force that is wanted of the tyres, in the direction in which the gear drives, and the
/// resistance that it works against. In newtons.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub force: f32,
    pub resistance: f32,
}

pub fn press(now: &Situation, tyres: &Tyres, gear: i32, demand: Demand) -> Pedals {
    let Demand { force, resistance } = demand;
    let (spec, direction) = (now.spec, if gear < 0 { -1.0 } else { 1.0 });
    let driven = spec.drivetrain.driven_wheels();
    let engine = [0.0, 1.0].map(|throttle| {
        spec.engine.torque(now.car.engine_speed, throttle) * spec.force_per_torque(gear)
    });
    let slip = -direction * drive_slip(now);
    let traction: f32 =
        driven.clone().map(|wheel| direction * bearable(now, tyres, wheel, slip)).sum();
    let inertial = inertial_forces(now, tyres, gear, force.min(traction.max(0.0)) - resistance);
    let (coasting, demand) = (engine[0], force + inertial.iter().sum::<f32>());
    if demand >= coasting {
        let most = traction + inertial[driven].iter().sum::<f32>();
        return Pedals { throttle: ramp(demand.min(most), engine), ..Pedals::default() };
    }
    if spec.features.wheel_brakes && now.car.velocity.x > ABS_FROM {
        return brake_each_wheel(now, tyres, engine, force, inertial);
    }
    let full_braking: f32 = (0..4).map(|wheel| brake_force(now, wheel)).sum();
    let brake =
        ((coasting - demand) / full_braking).min(brake_limit(now, tyres, coasting, inertial));
    // On slippery ground the engine alone may hold the driven wheels back too hard.
    let relief = (-brake).max(0.0) * driven.map(|wheel| brake_force(now, wheel)).sum::<f32>();
    let throttle = ramp((coasting + relief).min(0.0), engine);
    Pedals { throttle, brake: brake.max(0.0), wheel_brakes: None }
}

/// The force with which sound brakes would hold the wheels back under some controls, in newtons.
pub fn nominal_braking(spec: &Spec, controls: &Controls) -> f32 {
    let force = |(index, wheel): (usize, &Wheel)| {
        let torque = match controls.wheel_brakes {
            Some(shares) => shares[index] * wheel.own_brake_torque,
            None => controls.brake * wheel.brake_torque,
        };
        torque / wheel.radius
    };
    spec.wheels.iter().enumerate().map(force).sum()
}

/// What traction control holds, as a share of the slip at the limit.
fn drive_slip(now: &Situation) -> f32 {
    let above_best = now.spec.drivetrain.driven_wheels().filter_map(|wheel| {
        let best = now.spec.wheels[wheel].tyre.compound.heat?.best;
        Some(now.car.wheels[wheel].temperature + ZERO_CELSIUS - best)
    });
    let heat = ramp(above_best.fold(HOT[0], f32::max), HOT);
    now.briefing.tuning.control.drive_slip * lerp([1.0, HOT_SLIP_SHARE], heat)
}

/// What each wheel, with its share of the drivetrain, takes to keep up with a car under a net force.
/// In a kart that is more than the body takes.
fn inertial_forces(now: &Situation, tyres: &Tyres, gear: i32, force: f32) -> [f32; 4] {
    let grip: f32 = tyres.each.iter().map(|tyre| tyre.grip * tyre.footing()).sum();
    let acceleration = force.clamp(-grip, grip) / now.envelope.mass;
    now.spec.turning_masses(gear).map(|mass| mass * acceleration)
}

/// Electronic brake-force distribution: each tyre gives the same share of what it has to spare
/// beside the turn, and none more than its own ABS allows.
fn brake_each_wheel(
    now: &Situation,
    tyres: &Tyres,
    engine: [f32; 2],
    force: f32,
    inertial: [f32; 4],
) -> Pedals {
    let (tuning, spec) = (&now.briefing.tuning.control, now.spec);
    let slips = [tuning.front_brake_slip, tuning.rear_brake_slip];
    let most: [f32; 4] = array::from_fn(|wheel| -bearable(now, tyres, wheel, slips[wheel / 2]));
    let spare: [f32; 4] = array::from_fn(|wheel| {
        let tyre = &tyres.each[wheel];
        // By its slip, since braking lowers the side force and so would seem to make room for more.
        let used = spec.wheels[wheel].tyre.shape(tyre.slip.y.abs()).powi(2);
        tyre.grip * (1.0 - used).max(LEAST_SPARE).sqrt()
    });
    let share = -force / spare.iter().sum::<f32>();
    let mut forces: [f32; 4] =
        array::from_fn(|wheel| (share * spare[wheel]).min(most[wheel]) - inertial[wheel]);
    let most: [f32; 4] = array::from_fn(|wheel| most[wheel] - inertial[wheel]);
    if spec.features.stability_control {
        // The game gives both rear wheels the right one's pressure.
        let both = for_both([forces[2], forces[3]]).min(for_both([most[2], most[3]]));
        forces[2..].fill(both);
    }
    // The engine brakes the driven wheels alike, and no harder than they bear on average.
    let driven = spec.drivetrain.driven_wheels();
    let by_engine = (-engine[0]).min(forces[driven.clone()].iter().sum::<f32>()).max(0.0);
    forces[driven.clone()].iter_mut().for_each(|force| *force -= by_engine / driven.len() as f32);
    let shares: [f32; 4] = array::from_fn(|index| {
        let wheel = &spec.wheels[index];
        (forces[index] * wheel.radius / (now.envelope.brakes * wheel.own_brake_torque).max(1.0))
            .clamp(0.0, 1.0)
    });
    Pedals {
        throttle: ramp(-by_engine, engine),
        brake: 0.5 * shares.iter().sum::<f32>(),
        wheel_brakes: Some(shares),
    }
}

/// ABS: the most pedal that both axles bear, beside the engine's force.
fn brake_limit(now: &Situation, tyres: &Tyres, from_engine: f32, inertial: [f32; 4]) -> f32 {
    if now.car.velocity.x.abs() < ABS_FROM {
        return 1.0;
    }
    let (tuning, driven) = (&now.briefing.tuning.control, now.spec.drivetrain.driven_wheels());
    let rolling = now.car.velocity.x.signum();
    let most_pedal = |wheel: usize, slip: f32| {
        let engine_share =
            if driven.contains(&wheel) { from_engine / driven.len() as f32 } else { 0.0 };
        let tyre_holds = -rolling * bearable(now, tyres, wheel, rolling * slip);
        (engine_share - inertial[wheel] + tyre_holds) / brake_force(now, wheel).max(1.0)
    };
    let front = for_both([0, 1].map(|wheel| most_pedal(wheel, tuning.front_brake_slip)));
    let rear = for_both([2, 3].map(|wheel| most_pedal(wheel, tuning.rear_brake_slip)));
    front.min(rear)
}

/// One value for two wheels that would each like their own.
fn for_both([right, left]: [f32; 2]) -> f32 {
    lerp([right.min(left), right.max(left)], STRONGER_WHEEL_SHARE)
}

/// A wheel's braking force at full pedal.
fn brake_force(now: &Situation, wheel: usize) -> f32 {
    now.envelope.brakes * now.spec.wheels[wheel].brake_torque / now.spec.wheels[wheel].radius
}

/// The force ahead that takes a tyre to a share of the slip at the limit; positive slip is braking.
fn bearable(now: &Situation, tyres: &Tyres, index: usize, slip_share: f32) -> f32 {
    let (tyre, wheel) = (&tyres.each[index], &now.spec.wheels[index]);
    let whole_slip = slip_share * now.envelope.most_slip(index / 2);
    let on_ground = lerp([SHARE_IN_AIR, 1.0], tyre.footing());
    let beside_turn = whole_slip.powi(2) - tyre.slip.y.powi(2);
    let left_over = beside_turn.max((LEAST_SLIP_SHARE * whole_slip).powi(2)).sqrt();
    let wanted = Vec2::new(on_ground * left_over.copysign(whole_slip), tyre.slip.y);

    // A tyre past its peak holds less than it would at the wanted slip. Given that much, it would
    // only spin, or lock, further.
    let mut held = wheel.tyre.force(wanted, tyre.grip).x;
    if tyre.slip.length() > wanted.length() {
        held *= (wheel.tyre.shape(tyre.slip.length()) / wheel.tyre.shape(wanted.length())).min(1.0);
    }
    let turning_mass = wheel.inertia / wheel.radius.powi(2);
    let to_settle = turning_mass * tyre.speed * (tyre.slip.x - wanted.x) / SLIP_SETTLING;
    on_ground * held + to_settle
}

/// Whether more throttle would only get less from every driven tyre.
pub fn is_past_peak(now: &Situation, tyres: &Tyres) -> bool {
    let limit = now.envelope.best_slip;
    now.spec.drivetrain.driven_wheels().all(|wheel| {
        let (slip, law) = (tyres.each[wheel].slip.length(), &now.spec.wheels[wheel].tyre);
        slip > limit && law.shape(slip) < law.shape(limit)
    })
}
