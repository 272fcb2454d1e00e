//! Notices that another car keeps driving into ours while it stands. The games' robots do that to a
//! car on their line, and wreck it within twenty seconds.

use super::Surroundings;
use super::surroundings::outline;
use crate::race::OtherCar;

/// It is a shove at this damage, of which older points count little.
const BRUISE_POINTS: f32 = 60.0;
const FADING_S: f32 = 2.0;
/// A car within this many metres may be the cause.
const TOUCHING: f32 = 0.3;
/// A shove is answered for this many seconds, which is long enough to halt first.
const ALARM: f32 = 0.5;

/// A leaky integral of the damage that is taken while standing against a slow car.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShoveSensor {
    damage: Option<f32>,
    bruise: f32,
    alarm_for: f32,
}

impl ShoveSensor {
    /// Returns whether a shove is noticed in this tick.
    pub fn feel(&mut self, around: &Surroundings, is_standing: bool) -> bool {
        let (damage, dt) = (around.now.car.damage, around.now.view.dt);
        let taken = damage - self.damage.replace(damage).unwrap_or(damage);
        self.alarm_for -= dt;
        self.bruise *= 1.0 - dt / FADING_S;
        if is_standing && taken > 0.0 && touching(around).is_some() {
            self.bruise += taken;
        }
        let is_shove = self.bruise > BRUISE_POINTS;
        if is_shove {
            (self.bruise, self.alarm_for) = (0.0, ALARM);
        }
        is_shove
    }

    /// The car that has just shoved ours.
    pub fn culprit<'a>(&self, around: &Surroundings<'a>) -> Option<&'a OtherCar> {
        if self.alarm_for > 0.0 { touching(around) } else { None }
    }
}

fn touching<'a>(around: &Surroundings<'a>) -> Option<&'a OtherCar> {
    let footprint = around.chassis.footprint(around.axle);
    (around.obstacles(footprint.half_size.length() + TOUCHING))
        .find(|car| footprint.gap_to(&outline(car)) < TOUCHING)
}
