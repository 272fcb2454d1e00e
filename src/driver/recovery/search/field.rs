//! What the search steers round, as it stood when the search began.

use crate::driver::recovery::Surroundings;
use crate::driver::recovery::chassis::Chassis;
use crate::driver::recovery::lane::{Goal, pit_lane_fence};
use crate::driver::recovery::surroundings::{AMPLE_ROOM, SQUEEZE, outline};
use crate::driver::recovery::traction::Traction;
use crate::driver::tuning::RecoveryTuning;
use crate::geometry::{Circle, Pose, Rectangle};
use crate::race::OtherCar;

/// The field reaches this far along the road, in metres: back from the car, and past the goal.
pub const BEHIND: f32 = 40.0;
pub const BEYOND: f32 = 45.0;
/// Other cars get this many margins more than walls, since they may move.
const CAR_MARGINS: f32 = 1.25;
/// A braked car creeps in Speed Dreams, so the search also keeps clear of where each will be after these
/// times, within this distance.
const CREEP_TIMES_S: [f32; 2] = [2.0, 5.0];
const MOST_CREEP_M: f32 = 1.6;

#[derive(Clone, Debug)]
pub struct Field {
    pub chassis: Chassis,
    pub traction: Traction,
    /// The share of the grip that may be used, and the highest speed in reverse.
    pub effort: f32,
    pub reverse_speed: f32,
    /// Walls, standing cars and snags.
    pub solids: Vec<Rectangle>,
    /// The room to keep, and the least that a car which starts with less may have on its way to that.
    pub margin: f32,
    least_room: f32,
}

impl Field {
    pub fn new(
        around: &Surroundings,
        goal: &Goal,
        margin: f32,
        snags: &[Rectangle],
        traction: Traction,
    ) -> Field {
        let ahead = goal.past.max(0.0) + BEYOND;
        let walls = around.walls_along(-BEHIND, ahead).iter().map(|wall| wall.edge.outline());
        let grown =
            |car: Rectangle| Rectangle { half_size: car.half_size + CAR_MARGINS * margin, ..car };
        let cars = around.obstacles(ahead).map(outline).map(grown);
        let footprint = around.chassis.footprint(around.axle);
        let crept =
            (around.obstacles(ahead).flat_map(|car| CREEP_TIMES_S.map(|it| crept(car, it))))
                .map(grown)
                .filter(|car| footprint.gap_to(car) > margin);
        let fence = pit_lane_fence(around, goal.lane, ahead);
        let solids =
            walls.chain(fence).chain(cars).chain(crept).chain(snags.iter().copied()).collect();
        let RecoveryTuning { effort, reverse_speed, .. } = around.now.briefing.tuning.recovery;
        let mut field = Field {
            chassis: around.chassis,
            traction,
            solids,
            margin,
            effort,
            reverse_speed,
            least_room: 0.0,
        };
        field.least_room = margin.min(field.room(around.axle, &field.solids) - SQUEEZE);
        field
    }

    /// The solids that the car could come near within a step of that length.
    pub fn gather_near(&self, axle: Pose, step: f32, nearby: &mut Vec<Rectangle>) {
        let footprint = self.chassis.footprint(axle);
        let Circle { centre, radius } = Circle::around(&footprint);
        let reach = radius + AMPLE_ROOM + step;
        nearby.clear();
        nearby.extend(
            self.solids
                .iter()
                .filter(|solid| solid.nearest(centre).distance_squared(centre) < reach * reach),
        );
    }

    /// As [`Surroundings::room`].
    pub fn room(&self, axle: Pose, solids: &[Rectangle]) -> f32 {
        let footprint = self.chassis.footprint(axle);
        solids.iter().map(|solid| footprint.gap_to(solid)).fold(AMPLE_ROOM, f32::min)
    }

    /// The room at the next pose of a path, if the path may go there: once the car has its margin,
    /// it keeps it.
    pub fn room_after(&self, before: f32, axle: Pose, solids: &[Rectangle]) -> Option<f32> {
        let least = if before < self.margin { self.least_room } else { self.margin };
        Some(self.room(axle, solids)).filter(|&room| room >= least)
    }
}

fn crept(car: &OtherCar, seconds: f32) -> Rectangle {
    let outline = outline(car);
    let centre = outline.centre + (seconds * car.velocity).clamp_length_max(MOST_CREEP_M);
    Rectangle { centre, ..outline }
}
