//! How Speed Dreams reads a car's figures.

use glam::Vec3;

use super::{aero, tyres};
use crate::car::{
    Axle, Balance, Car, Component, Conditions, Cooling, Coupling, Curve, Drive, Drivetrain, End,
    Engine, Features, Gear, Level, Part, Parts, Spec, Suspension, TorqueCurve, Wheel,
};

/// By skill level.
const DAMAGE_FACTORS: [f32; 6] = [0.0, 0.1, 0.3, 0.5, 0.8, 1.0];
/// In N/m, of a spring or an anti-roll bar that the car does not state.
const USUAL_SPRING: f32 = 175_000.0;

pub fn spec(car: &Car, conditions: Conditions) -> Result<Spec, String> {
    let (balance, body) = (Balance::read(car), car.part("Car"));
    let wheels = std::array::from_fn(|index| wheel(car, index, &balance, &conditions));
    let spread = body.number("mass repartition coefficient", 1.0).powi(2);
    let [length, width, height] = (spread * balance.spread).into();
    let engine = engine(car, &conditions);
    let has_traction_control = car.has_feature("enable tcl");
    let parts = Parts {
        damage_factor: DAMAGE_FACTORS[conditions.level as usize],
        features: Features {
            wheel_brakes: true,
            traction_brake: has_traction_control,
            traction_cut: has_traction_control
                && car.part("Engine").number("enable tcl", 0.0) > 0.0,
            stability_control: car.has_feature("enable esp"),
            static_friction: car.has_feature("fixed low speed grip"),
            axle_moves_wheels: car.has_feature("fixed wheel force")
                || End::BOTH.iter().any(|&end| heave_stiffness(car, end) > 0.0),
        },
        fuel_density: body.number("fuel mass mult", 1.0),
        inertia: Vec3::new(
            body.number("roll rotational inertia", width + height),
            body.number("pitch rotational inertia", length + height),
            body.number("yaw rotational inertia", width + length),
        ),
        axles: End::BOTH.map(|end| axle(car, end, &balance, &wheels)),
        aero: aero::read(car, &balance, conditions.level),
        drivetrain: drivetrain(car, engine.inertia),
        engine,
        wheels,
    };
    Spec::assemble(car, conditions, &balance, parts)
}

fn heave_stiffness(car: &Car, end: End) -> f32 {
    car.part(&Component::HeaveSpring(end).section()).number("spring", 0.0)
}

/// The load on a wheel's own spring at rest. The heave spring bears the rest.
fn spring_load(car: &Car, index: usize, balance: &Balance) -> f32 {
    let end = End::BOTH[index / 2];
    let own = car.part(&Component::Suspension(index).section()).number("spring", USUAL_SPRING);
    let on_right = 0.5 - balance.centre.y / balance.size.y;
    balance.axle_load(end) * [on_right, 1.0 - on_right][index % 2] * own
        / (own + 0.5 * heave_stiffness(car, end))
}

fn wheel(car: &Car, index: usize, balance: &Balance, conditions: &Conditions) -> Wheel {
    let sections = [Component::Wheel(index), Component::Suspension(index)].map(Component::section);
    let load = spring_load(car, index, balance);
    let ride_height = car.part(&sections[0]).number("ride height", 0.2);
    let spring = suspension(car.part(&sections[1]), ride_height, load);
    let tyre = tyres::read(car, &sections[0], load, conditions);
    Wheel {
        has_abs: car.has_feature("enable abs")
            && car.part(&Component::brake_section(index)).number("enable abs", 0.0) > 0.0,
        ..Wheel::read(car, index, balance, tyre, spring)
    }
}

fn suspension(part: Part, ride_height: f32, load: f32) -> Suspension {
    let mut spring =
        Suspension::read(part, ride_height, load, |stroke| format!("{stroke} limit velocity"), 0.0);
    spring.highest = spring.longest;
    spring
}

fn axle(car: &Car, end: End, balance: &Balance, wheels: &[Wheel; 4]) -> Axle {
    let [right, left] = end.wheels().map(|index| &wheels[index].suspension);
    let nominal = right.ride_height().midpoint(left.ride_height());
    let on_wheels: f32 = end.wheels().map(|index| spring_load(car, index, balance)).iter().sum();
    let on_heave = balance.axle_load(end) - on_wheels;
    let mut heave = suspension(car.part(&Component::HeaveSpring(end).section()), nominal, on_heave);
    heave.stiffness = heave_stiffness(car, end);
    // The heave spring is as long as the wheels' springs, so unless its bellcrank is theirs it
    // moves the car off its nominal ride height.
    let bellcrank = right.bellcrank.midpoint(left.bellcrank);
    let lift = heave.force(bellcrank * nominal, 0.0) - on_heave;
    let heave_rate =
        right.wheel_rate() + left.wheel_rate() + heave.stiffness * heave.bellcrank * bellcrank;
    let ride_height = nominal + lift / heave_rate;
    Axle {
        ahead: balance.axle_ahead(car, end),
        roll_lever: car.part("Car").number("GC height", 0.5) + ride_height,
        anti_roll: car.part(&Component::AntiRollBar(end).section()).number("spring", USUAL_SPRING),
        heave: Some(heave),
        ride_height,
        heave_rate,
    }
}

fn engine(car: &Car, conditions: &Conditions) -> Engine {
    /// The share of TORCS's fuel that is burnt for the same work.
    const THIRST: f32 = 0.75;
    let (part, curve) = (car.part("Engine"), TorqueCurve::read(car));
    let top_speed = part.number("revs maxi", 1000.0).min(curve.0.last().map_or(0.0, |last| last.0));
    let engine = Engine::read(car, &curve, top_speed, THIRST * conditions.fuel_factor);
    let usable = curve.0.iter().filter(|point| (engine.idle..engine.limiter).contains(&point.0));
    let peak = usable.fold(0.0, |peak: f32, point| peak.max(point.1));
    let per_speed = part.number("brake linear coefficient", 0.03);
    let rated = part.number("max temperature water", 95.0);
    Engine {
        cut_time: if car.has_feature("realistic rev limiter") { 0.1 } else { 0.0 },
        braking_torque: Curve::sample(0.0..=top_speed, |speed| per_speed * speed),
        closed_friction: peak * part.number("brake coefficient", 0.03).max(0.0),
        cooling: (conditions.level >= Level::Amateur)
            .then(|| Cooling::new(rated, engine.limiter, conditions.weather)),
        ..engine
    }
}

fn drivetrain(car: &Car, engine_inertia: f32) -> Drivetrain {
    let mut drivetrain = Drivetrain::read(car, coupling, |gear, efficiency| Gear {
        torque_share: efficiency,
        engine_inertia: engine_inertia * gear.ratio * gear.ratio,
        ..gear
    });
    drivetrain.shifts_through_neutral = car.has_feature("realistic gear change");
    drivetrain.efficiency = match drivetrain.drive {
        Drive::Front(axle) | Drive::Rear(axle) => axle.efficiency,
        Drive::All { centre, axles } => {
            centre.efficiency * axles[0].efficiency.midpoint(axles[1].efficiency)
        }
    };
    drivetrain
}

fn coupling(part: Part) -> Coupling {
    let (bias, preload) =
        (part.number("max slip bias", 0.75), part.number("locking input torque", 300.0));
    match part.text("type") {
        Some("SPOOL") => Coupling::Spool,
        Some("LIMITED SLIP") => Coupling::TorqueSensing { bias, coast_bias: 0.0, preload },
        Some("1.5 WAY LSD" | "ELECTRONIC LSD") => Coupling::TorqueSensing {
            bias,
            coast_bias: part.number("coast max slip bias", bias),
            preload,
        },
        Some("VISCOUS COUPLER") => Coupling::Viscous {
            least_share: part.number("min torque bias", 0.05),
            most_share: part.number("max torque bias", 0.8),
            viscosity: part.number("viscosity factor", 2.0),
        },
        _ => Coupling::Free,
    }
}
