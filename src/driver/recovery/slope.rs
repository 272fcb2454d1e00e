//! Gradeability. At rest a tyre only has its sliding grip, so a car that drives up a bank with ease
//! may be unable to move off up it. A stall shows how steep is too steep.

use super::chassis::{Chassis, Direction};
use crate::geometry::Pose;
use crate::track::{Place, Track};

/// A stall is blamed on a grade above this, and from then on only this share of that grade is tried.
const STEEP: f32 = 0.1;
const RETRY_SHARE: f32 = 0.6;

/// The steepest grades that the car is taken to move off up, forwards and in reverse.
#[derive(Clone, Copy, Debug)]
pub struct Gradeability([f32; 2]);

impl Default for Gradeability {
    fn default() -> Gradeability {
        Gradeability([f32::INFINITY; 2])
    }
}

impl Gradeability {
    /// Here and below, `grade` is towards the car's nose.
    pub fn note_stall(&mut self, direction: Direction, grade: f32) {
        let (uphill, steepest) = (direction.sign() * grade, &mut self.0[direction as usize]);
        if uphill > STEEP {
            *steepest = steepest.min(RETRY_SHARE * uphill);
        }
    }

    pub fn allows(&self, direction: Direction, grade: impl FnOnce() -> f32) -> bool {
        let steepest = self.0[direction as usize];
        steepest.is_infinite() || direction.sign() * grade() <= steepest
    }
}

/// The ground's rise per metre towards the nose of a car, whose rear axle is at a pose near a place.
pub fn grade(track: &Track, chassis: &Chassis, axle: Pose, near: Place) -> f32 {
    let [rear, front] = [0.0, chassis.wheelbase].map(|ahead| {
        track.ground(track.locate(axle.position + ahead * axle.forward(), near.segment)).level
    });
    (front - rear) / chassis.wheelbase
}
