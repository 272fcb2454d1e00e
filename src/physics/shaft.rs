use super::STEP;

/// A wheel or an axle, as its drive feels it.
#[derive(Clone, Copy, Debug)]
pub struct Shaft {
    pub spin: f32,
    /// With which the ground holds it back.
    pub ground_torque: f32,
    pub brake_torque: f32,
    pub inertia: f32,
}

impl Shaft {
    /// Its spin after a step under a driving torque. Brakes stop it, but never turn it round.
    #[inline]
    pub fn turned(self, torque: f32) -> f32 {
        let per_torque = STEP / self.inertia;
        let spin = self.spin + (torque - self.ground_torque) * per_torque;
        (spin.abs() - self.brake_torque * per_torque).max(0.0).copysign(spin)
    }

    /// Two shafts as one, turning at their mean speed.
    #[inline]
    pub fn joined([one, other]: [Shaft; 2]) -> Shaft {
        Shaft {
            spin: 0.5 * (one.spin + other.spin),
            ground_torque: one.ground_torque + other.ground_torque,
            brake_torque: one.brake_torque + other.brake_torque,
            inertia: one.inertia + other.inertia,
        }
    }
}

/// How hard a viscous coupler drives the first of two shafts, from 0 to about 1, by the law of
/// TORCS 1.3.4. Speed Dreams has kept it.
#[inline]
pub fn early_viscous_grip([first, second]: [Shaft; 2], viscosity: f32) -> f32 {
    if first.spin >= second.spin {
        return 0.0;
    }
    let shear = (viscosity * first.spin - second.spin).abs();
    (1.0 - (-shear).exp()) / (1.0 - (-viscosity).exp())
}
