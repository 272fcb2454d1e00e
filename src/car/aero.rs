//! Drag and downforce. Coefficients give newtons when multiplied by the squared speed.

use super::Part;
use super::curve::Curve;

/// In kg/m³.
pub const AIR_DENSITY: f32 = 1.29;
/// The damage that doubles drag.
const DAMAGE_FOR_DOUBLE_DRAG: f32 = 10_000.0;
/// How far the airflow may tilt from the body's axis before a wing's forces stop changing.
const MOST_TILT: f32 = 0.8;

#[derive(Clone, Debug)]
pub struct Aero {
    pub body_drag: f32,
    /// The floor's downforce at the front and rear axle, before [`Aero::ground_effect`].
    pub floor: [f32; 2],
    /// How far ahead of the centre of gravity each of those acts.
    pub floor_ahead: [f32; 2],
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
    /// `body` is the car's section on aerodynamics.
    pub fn new(body: Part, floor: [f32; 2], floor_ahead: [f32; 2], wings: [Wing; 2]) -> Aero {
        Aero {
            body_drag: 0.5 * AIR_DENSITY * body.number("Cx", 0.4) * body.number("front area", 2.5),
            floor,
            floor_ahead,
            wings,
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
    /// `coefficients` gives drag and downforce by the tilt of the airflow.
    pub fn new(ahead: f32, above: f32, coefficients: impl Fn(f32) -> (f32, f32)) -> Wing {
        Wing {
            ahead,
            above,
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
