//! Speed Dreams' floor and its three kinds of wing.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, FRAC_PI_6, PI};

use glam::{Vec2, Vec3};

use crate::car::{AIR_DENSITY, Aero, Balance, Car, Component, End, Level, Part, Wing};
use crate::physics::body::{Body, Load};
use crate::physics::running_gear::Inputs;

/// By skill level: what multiplies the downforce of the floor and of flat wings.
const DOWNFORCE_FACTORS: [f32; 6] = [4.0, 4.0, 3.0, 2.0, 1.0, 1.0];

pub fn read(car: &Car, balance: &Balance, level: Level) -> Aero {
    let factor = DOWNFORCE_FACTORS[level as usize];
    // Unless the car says so, the game takes the wings' positions as if from the centre of gravity.
    let centre = Vec2::new(balance.centre.x, car.part("Car").number("GC height", 0.5));
    let origin = if car.has_feature("shifting aero coordinates") { centre } else { Vec2::ZERO };
    let wings =
        End::BOTH.map(|end| wing(car.part(&Component::Wing(end).section()), origin, factor));
    let floor_ahead = wings.each_ref().map(|wing| wing.ahead);
    Aero::new(car.part("Aerodynamics"), floor(car, factor), floor_ahead, wings)
}

/// What the air does to the body, given the sum of the four ride heights.
#[inline]
pub fn load(inputs: &Inputs, body: &Body, ride_heights: f32) -> Load {
    let (aero, speed) = (&inputs.spec.aero, body.local_velocity.x);
    let (pressure, worn) = (speed * speed, Aero::damage_drag(inputs.damage));
    let on_wings = if speed > 0.0 { pressure } else { 0.0 };
    let suction = pressure * aero.ground_effect(ride_heights);
    let tilt = body.climb / speed.max(1.0) + body.attitude.y;
    let mut load = Load::default();
    load.force.x = -aero.body_drag * speed * speed.abs() * worn * inputs.drag_share;
    for (wing, floor) in aero.wings.iter().zip(aero.floor) {
        let drag = wing.drag(tilt) * on_wings * worn;
        let downforce = wing.downforce(tilt) * on_wings + floor * suction;
        load.force -= Vec3::new(drag, 0.0, downforce);
        load.moment.y += downforce * wing.ahead + drag * wing.above;
    }
    load
}

fn floor(car: &Car, factor: f32) -> [f32; 2] {
    let body = car.part("Aerodynamics");
    let [front, rear] = [body.number("front Clift", 0.0), body.number("rear Clift", 0.0)];
    let stated = body.number("Clift", 2.0 * (front + rear));
    let on_front =
        body.number("Clift bias", if stated == 0.0 { 0.0 } else { 2.0 * front / stated });
    let mut total = factor * stated;
    if car.has_feature("enable cliftlimit") {
        // The most lift that the air's momentum allows at that drag.
        let kept = 1.0 - body.number("Cx", 0.4);
        total = total
            .min(0.5 * AIR_DENSITY * body.number("front area", 2.5) * (1.0 - kept * kept).sqrt());
    }
    [0.5 * total * on_front, 0.5 * total * (1.0 - on_front)]
}

fn wing(wing: Part, origin: Vec2, factor: f32) -> Wing {
    let (scale, angle) = (AIR_DENSITY * wing.number("area", 0.0), wing.number("angle", 0.0));
    let coefficients: Box<dyn Fn(f32) -> (f32, f32)> = match wing.text("wing type") {
        Some("PROFILE") => Box::new(profiled(wing, angle)),
        Some("THIN") => Box::new(thin(wing)),
        _ => Box::new(move |attack| flat(attack, factor)),
    };
    Wing::new(wing.number("xpos", 0.0) - origin.x, wing.number("zpos", 0.0) - origin.y, |tilt| {
        let (drag, downforce) = coefficients(angle + tilt);
        (scale * drag, scale * downforce)
    })
}

/// Drag and downforce of a plate at an angle of attack.
fn flat(attack: f32, factor: f32) -> (f32, f32) {
    let lift = match attack.abs() {
        ..FRAC_PI_6 => attack.sin(),
        ..FRAC_PI_2 => 0.25 * (1.0 - ((attack - FRAC_PI_3) / FRAC_PI_6).powi(3)),
        _ => 0.0,
    };
    (attack.sin().abs().max(0.02), factor * lift.max(0.0))
}

/// The same of a profiled wing, whose lift depends on its setting alone, and is gone beyond its best.
fn profiled(wing: Part, angle: f32) -> impl Fn(f32) -> (f32, f32) + use<> {
    let (best, offset) = (wing.number("aoa at max", FRAC_PI_2), wing.number("aoa offset", 0.0));
    let (most, liftless) = (wing.number("clift max", 4.0), wing.number("aoa at zero", 0.0));
    let rise = |angle: f32| (FRAC_PI_2 * (angle + offset) / (best + offset)).sin().powi(2);
    let lowering = 1.8 * (rise(0.0) * most - wing.number("clift at zero", 0.0));
    let lift = if angle <= best { rise(angle) * (most + lowering) - lowering } else { 0.0 };
    move |attack| ((attack - liftless).sin().abs().max(0.02), lift.max(0.0))
}

/// The same by thin-aerofoil theory, with a stall and induced drag.
fn thin(wing: Part) -> impl Fn(f32) -> (f32, f32) + use<> {
    const DEGREE: f32 = PI / 180.0;
    let aspect = wing.number("aspect ratio", 0.0);
    let liftless = wing.number("aoa at zero", 0.0).clamp(-FRAC_PI_6, 0.0);
    let stall = wing.number("angle of stall", 15.0 * DEGREE).clamp(DEGREE, FRAC_PI_4);
    let stall_width = wing.number("stall width", 2.0 * DEGREE).min(stall).max(DEGREE);
    let is_finite = aspect > 0.001;
    let lift_slope = 2.0 * PI * if is_finite { aspect / (aspect + 2.0) } else { 1.0 };
    move |attack| {
        let into_stall = (attack.abs() - stall + stall_width).max(0.0).powi(2);
        let stalled = into_stall / (into_stall + stall_width.powi(2));
        let lift = (1.0 - stalled) * lift_slope * (attack - liftless)
            + stalled * (1.05 * (2.0 * attack).sin() + 0.05 * attack.signum());
        let form_drag = if attack.abs() < stall {
            0.6 * attack.powi(2) + 0.006
        } else {
            1.0 - 0.9 * (2.0 * attack).cos()
        };
        let induced_drag = if is_finite { lift.powi(2) / (0.9 * PI * aspect) } else { 0.0 };
        (0.5 * (form_drag + induced_drag), 0.5 * lift)
    }
}
