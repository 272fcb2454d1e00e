//! A track and the learners' car, and what a reading shows of that track.

use std::sync::{Arc, OnceLock};

use super::reading::Reading;
use crate::car::{Model, Spec};
use crate::sight::{Camera, Fan, Lidar};
use crate::track::Track;

#[derive(Debug)]
pub struct Venue {
    pub(super) track: Arc<Track>,
    /// As it was planned for.
    pub(super) spec: Arc<Spec>,
    /// How far the road has turned to the left by each segment's start, and by the lap's end.
    turns: Vec<f32>,
    camera: OnceLock<Camera>,
    lidar: OnceLock<Lidar>,
}

impl Venue {
    pub(super) fn new(track: Arc<Track>, spec: Arc<Spec>) -> Venue {
        let mut turns = vec![0.0];
        for (index, segment) in track.segments().iter().enumerate() {
            turns.push(turns[index] + segment.length * segment.curvature);
        }
        Venue { track, spec, turns, camera: OnceLock::new(), lidar: OnceLock::new() }
    }

    /// As on the command line.
    pub fn game(&self) -> &'static str {
        match self.spec.conditions.model {
            Model::Simuv2 | Model::EarlySimuv2 => "torcs",
            Model::Simuv5 => "speed-dreams",
        }
    }

    pub fn top_gear(&self) -> i32 {
        self.spec.drivetrain.top_gear()
    }

    /// The centre line's mean curvature up to each of those rising distances ahead, from the one before.
    pub fn curvatures(&self, reading: &Reading, aheads: &[f32]) -> Vec<f32> {
        let turn_by = |ahead: f32| self.turn_by(reading.sight.own.distance + ahead);
        let mut last = (0.0, turn_by(0.0));
        let mean = |&ahead: &f32| {
            let (before, turned) = std::mem::replace(&mut last, (ahead, turn_by(ahead)));
            (last.1 - turned) / (ahead - before)
        };
        aheads.iter().map(mean).collect()
    }

    /// The road's width at each of those distances ahead.
    pub fn widths(&self, reading: &Reading, aheads: &[f32]) -> Vec<f32> {
        let place = |ahead: &f32| self.track.place(reading.sight.own.distance + ahead, 0.0);
        aheads.iter().map(|ahead| 2.0 * self.track.segment(place(ahead)).half_width()).collect()
    }

    pub fn ranges(&self, reading: &Reading, fan: &Fan) -> Vec<f32> {
        self.lidar.get_or_init(|| Lidar::new(&self.track)).ranges(&reading.sight, fan)
    }

    /// Of that width and height, in RGB rows from the top.
    pub fn picture(&self, reading: &Reading, size: [usize; 2]) -> Vec<u8> {
        self.camera.get_or_init(|| Camera::new(&self.track)).picture(&reading.sight, size)
    }

    fn turn_by(&self, distance: f32) -> f32 {
        let (place, laps) =
            (self.track.place(distance, 0.0), distance.div_euclid(self.track.length()));
        let in_segment = place.along * self.track.segment(place).curvature;
        laps * self.turns[self.turns.len() - 1] + self.turns[place.segment] + in_segment
    }
}
