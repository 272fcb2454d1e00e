//! Drag and downforce. Coefficients give newtons when multiplied by the squared speed.

use std::f32::consts::{FRAC_PI_2, PI};

use super::curve::Curve;
use super::{Car, Conditions, Formulas, Part};

/// In kg/m³. TORCS alone takes thinner air for its wings.
const AIR_DENSITY: f32 = 1.29;
const TORCS_AIR_DENSITY: f32 = 1.23;
/// The damage that doubles drag.
const DAMAGE_FOR_DOUBLE_DRAG: f32 = 10_000.0;
/// How far the airflow may tilt from the body's axis before a wing's forces stop changing.
const MOST_TILT: f32 = 0.8;

#[derive(Clone, Debug)]
pub struct Aero {
    pub body_drag: f32,
    /// The floor's downforce at the front and rear axle, before [`Aero::ground_effect`].
    pub floor: [f32; 2],
    pub wings: [Wing; 2],
    ground_effect: Curve,
}

#[derive(Clone, Debug)]
pub struct Wing {
    /// Its levers about the centre of gravity.
    pub ahead: f32,
    pub above: f32,
    drag: Curve,
    downforce: Curve,
}

impl Aero {
    pub(super) fn read(car: &Car, centre_of_gravity: f32, conditions: &Conditions) -> Aero {
        let body = car.part("Aerodynamics");
        let mut floor = [body.number("front Clift", 0.0), body.number("rear Clift", 0.0)];
        if conditions.formulas == Formulas::SpeedDreams {
            let total = 0.5
                * conditions.downforce_factor
                * body.number("Clift", 2.0 * (floor[0] + floor[1]));
            let front = total
                * body.number("Clift bias", floor[0] / (floor[0] + floor[1]).max(f32::EPSILON));
            floor = [front, total - front];
        }
        Aero {
            body_drag: 0.5 * AIR_DENSITY * body.number("Cx", 0.4) * body.number("front area", 2.5),
            floor,
            wings: ["Front Wing", "Rear Wing"]
                .map(|name| Wing::read(car.part(name), centre_of_gravity, conditions)),
            ground_effect: Curve::sample(0.0..=1.0, |heights| {
                2.0 * (-3.0 * (1.5 * heights).powi(4)).exp()
            }),
        }
    }

    /// What multiplies the floor's downforce, given the sum of the four ride heights.
    #[inline]
    pub fn ground_effect(&self, ride_heights: f32) -> f32 {
        self.ground_effect.at(ride_heights)
    }

    /// What multiplies the drag of a damaged car.
    #[inline]
    pub fn damage_drag(damage: f32) -> f32 {
        1.0 + damage / DAMAGE_FOR_DOUBLE_DRAG
    }
}

impl Wing {
    fn read(wing: Part, centre_of_gravity: f32, conditions: &Conditions) -> Wing {
        let (area, angle) = (wing.number("area", 0.0), wing.number("angle", 0.0));
        let (kind, air_density) = match conditions.formulas {
            Formulas::Torcs => (None, TORCS_AIR_DENSITY),
            Formulas::SpeedDreams => (Some(wing.text("wing type").unwrap_or("FLAT")), AIR_DENSITY),
        };
        let coefficients = |tilt: f32| {
            let attack = angle + tilt;
            let (drag, downforce) = match kind {
                None => (attack.sin(), 4.0 * attack.sin()),
                Some("PROFILE") => profile_wing(wing, angle, attack),
                Some("THIN") => thin_wing(wing, attack),
                Some(_) => (
                    attack.sin().abs().max(0.02),
                    conditions.downforce_factor * attack.sin().clamp(0.0, 0.5),
                ),
            };
            (air_density * area * drag, air_density * area * downforce)
        };
        Wing {
            ahead: wing.number("xpos", 0.0) - centre_of_gravity,
            above: wing.number("zpos", 0.0),
            drag: Curve::sample(-MOST_TILT..=MOST_TILT, |tilt| coefficients(tilt).0),
            downforce: Curve::sample(-MOST_TILT..=MOST_TILT, |tilt| coefficients(tilt).1),
        }
    }

    /// `tilt` is how far the nose points below the direction of travel.
    #[inline]
    pub fn drag(&self, tilt: f32) -> f32 {
        self.drag.at(tilt)
    }

    #[inline]
    pub fn downforce(&self, tilt: f32) -> f32 {
        self.downforce.at(tilt)
    }
}

/// Drag and downforce of Speed Dreams' profiled wing, whose lift depends on its setting alone.
fn profile_wing(wing: Part, angle: f32, attack: f32) -> (f32, f32) {
    let (best, offset) = (wing.number("aoa at max", FRAC_PI_2), wing.number("aoa offset", 0.0));
    let most = wing.number("clift max", 4.0);
    let rise = |angle: f32| (FRAC_PI_2 * (angle + offset) / (best + offset)).sin().powi(2);
    let lowering = 1.8 * (rise(0.0) * most - wing.number("clift at zero", 0.0));
    let drag = (attack - wing.number("aoa at zero", 0.0)).sin().abs().max(0.02);
    (drag, (rise(angle.min(best)) * (most + lowering) - lowering).max(0.0))
}

/// Drag and downforce of Speed Dreams' thin aerofoil, which stalls.
fn thin_wing(wing: Part, attack: f32) -> (f32, f32) {
    let (aspect, stall) =
        (wing.number("aspect ratio", 0.0), wing.number("angle of stall", PI / 12.0));
    let stall_width = wing.number("stall width", 2f32.to_radians()).max(1f32.to_radians());
    let is_finite = aspect > 0.001;
    let lift_slope = 2.0 * PI * if is_finite { aspect / (aspect + 2.0) } else { 1.0 };
    let into_stall = (attack.abs() - stall + stall_width).max(0.0).powi(2);
    let stalled = into_stall / (into_stall + stall_width.powi(2));
    let lift = (1.0 - stalled) * lift_slope * (attack - wing.number("aoa at zero", 0.0))
        + stalled * (1.05 * (2.0 * attack).sin() + 0.05 * attack.signum());
    let form_drag = if attack.abs() < stall {
        0.6 * attack.powi(2) + 0.006
    } else {
        1.0 - 0.9 * (2.0 * attack).cos()
    };
    let induced_drag = if is_finite { lift.powi(2) / (0.9 * PI * aspect) } else { 0.0 };
    (0.5 * (form_drag + induced_drag), 0.5 * lift)
}
