//! How TORCS reads a car's figures.

use glam::Vec3;

use super::early;
use crate::car::{
    Aero, Axle, Balance, Car, Component, Compound, Conditions, Coupling, Curve, Drive, Drivetrain,
    End, Engine, Features, Gear, Level, Model, Part, Parts, Spec, Suspension, TorqueCurve, Tyre,
    TyreLaw, Wheel, Wing,
};
use crate::geometry::ramp;

/// In kg/m³: wings meet thinner air than the body does.
const WINGS_AIR_DENSITY: f32 = 1.23;

pub fn spec(car: &Car, conditions: Conditions) -> Result<Spec, String> {
    let (slide_grip, damage_factor) = match conditions.level {
        Level::Arcade | Level::SemiRookie | Level::Rookie => (0.4, 0.0),
        Level::Amateur => (0.35, 0.5),
        Level::SemiPro => (0.3, 0.8),
        Level::Pro => (0.0, 1.0),
    };
    let law = TyreLaw { slide_grip, most_slip: 1.5, least_unloaded: 1.6, most_overloaded: 0.8 };
    let balance = Balance::read(car);
    let is_early = conditions.model == Model::EarlySimuv2;
    let wheels = std::array::from_fn(|index| wheel(car, index, &balance, &law, is_early));
    let mut axles = End::BOTH.map(|end| axle(car, end, &balance, &wheels));
    axles.iter_mut().filter(|_| is_early).for_each(|axle| axle.heave = None);
    let [length, width, height] = balance.spread.into();
    let spread = car.part("Car").number("mass repartition coefficient", 1.0).powi(2);
    let body = car.part("Aerodynamics");
    let parts = Parts {
        damage_factor,
        features: Features::default(),
        fuel_density: 1.0,
        inertia: Vec3::new(width + height, length + height, width + spread * length),
        aero: Aero::new(
            body,
            [body.number("front Clift", 0.0), body.number("rear Clift", 0.0)],
            [axles[0].ahead, axles[1].ahead],
            End::BOTH.map(|end| wing(car.part(&Component::Wing(end).section()), &balance)),
        ),
        engine: engine(car, conditions.fuel_factor),
        drivetrain: drivetrain(car, is_early),
        wheels,
        axles,
    };
    Spec::assemble(car, conditions, &balance, parts)
}

fn wheel(car: &Car, index: usize, balance: &Balance, law: &TyreLaw, is_early: bool) -> Wheel {
    let sections = [Component::Wheel(index), Component::Suspension(index)].map(Component::section);
    let [wheel, spring] = sections.each_ref().map(|section| car.part(section));
    let on_right = balance.on_right[index / 2];
    let load = balance.axle_load(End::BOTH[index / 2]) * [on_right, 1.0 - on_right][index % 2];
    let compound = Compound { mu: wheel.number("mu", 1.0), wet_bonus: 0.0, heat: None };
    let suspension = if is_early { early::suspension } else { suspension };
    let spring = suspension(spring, wheel.number("ride height", 0.2), load);
    Wheel::read(car, index, balance, Tyre::read(wheel, load, law, compound), spring)
}

fn suspension(part: Part, ride_height: f32, load: f32) -> Suspension {
    Suspension::read(part, ride_height, load, |stroke| format!("fast {stroke} threshold"), 1.0)
}

fn axle(car: &Car, end: End, balance: &Balance, wheels: &[Wheel; 4]) -> Axle {
    let sections = [Component::Axle(end), Component::AntiRollBar(end)].map(Component::section);
    let [axle, bar] = sections.each_ref().map(|section| car.part(section));
    let [right, left] = end.wheels().map(|index| &wheels[index].suspension);
    let course = axle.number("suspension course", 0.0);
    Axle {
        ahead: balance.axle_ahead(car, end),
        roll_lever: axle.number("roll center height", 0.15),
        anti_roll: bar.number("spring", 0.0),
        // It bears only once the car has sunk to its course.
        heave: (course > 0.0).then(|| suspension(axle, course, 0.0)),
        ride_height: right.ride_height().midpoint(left.ride_height()),
        heave_rate: right.wheel_rate() + left.wheel_rate(),
    }
}

fn wing(wing: Part, balance: &Balance) -> Wing {
    let (area, angle) = (wing.number("area", 0.0), wing.number("angle", 0.0));
    Wing::new(wing.number("xpos", 0.0) - balance.centre.x, wing.number("zpos", 0.0), |tilt| {
        let drag = WINGS_AIR_DENSITY * area * (angle + tilt).sin();
        (drag, 4.0 * drag)
    })
}

fn engine(car: &Car, fuel_factor: f32) -> Engine {
    let (part, curve) = (car.part("Engine"), TorqueCurve::read(car));
    let engine = Engine::read(car, &curve, part.number("revs maxi", 1000.0), fuel_factor);
    let (friction, range) =
        (part.number("brake coefficient", 0.33), [engine.idle, engine.top_speed]);
    let braking = |speed| curve.at(speed) * friction * ramp(speed, range);
    Engine { braking_torque: Curve::sample(0.0..=engine.top_speed, braking), ..engine }
}

fn drivetrain(car: &Car, is_early: bool) -> Drivetrain {
    let coupling: fn(Part) -> Coupling =
        if is_early { |part| early::coupling(part, coupling(part)) } else { coupling };
    // A gear's efficiency scales only inertia.
    let mut drivetrain = Drivetrain::read(car, coupling, |gear, efficiency| Gear {
        inertia_factor: efficiency.recip(),
        ..gear
    });
    // The road's resistance is charged to the central differential and to the axles alike.
    if let Drive::All { centre, .. } = drivetrain.drive {
        drivetrain.efficiency = (1.0 + centre.ratio.recip()).recip();
    }
    drivetrain
}

fn coupling(part: Part) -> Coupling {
    let driving_lock = part.number("locking input torque", 3000.0);
    match part.text("type") {
        Some("SPOOL") => Coupling::Spool,
        Some("FREE" | "NONE") | None => Coupling::Free,
        Some("VISCOUS COUPLER") => {
            let least_share = part.number("min torque bias", 0.05);
            let most_share = part.number("max torque bias", 0.8).max(least_share);
            Coupling::Viscous {
                least_share,
                most_share,
                viscosity: part.number("viscosity factor", 1.0),
            }
        }
        Some(_) => Coupling::LimitedSlip {
            most_slip: part.number("max slip bias", 0.03),
            driving_lock,
            braking_lock: part.number("locking brake input torque", 0.33 * driving_lock),
        },
    }
}
