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
