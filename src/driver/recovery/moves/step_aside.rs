//! Gets out of the path of a car that shoves ours. It waits for no traffic: a hit from that is
//! possible, and a wreck from standing is certain.

use super::{Case, Move, Step};
use crate::driver::recovery::Surroundings;
use crate::driver::recovery::chassis::Direction;
use crate::driver::recovery::leg::Roll;
use crate::driver::{Control, Mode};
use crate::geometry::Pose;

/// It rolls for so many metres at most, at up to so many m/s, and for no longer than so many seconds.
const REACH: f32 = 8.0;
const SPEED: f32 = 6.0;
const PATIENCE: f32 = 3.0;
/// A way that is shorter than this, in metres, is none.
const LEAST_RUN: f32 = 1.0;
/// The steering that it tries, as shares of the lock.
const LOCKS: [f32; 5] = [0.0, -0.5, 0.5, -1.0, 1.0];
/// Further than this from the other's path, in metres, is no better.
const CLEAR: f32 = 0.5;

#[derive(Clone, Debug)]
struct StepAside {
    /// Its `stop_in` is what is left of the way.
    roll: Roll,
    seconds: f32,
}

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let (around, other) = (case.around, case.shoved_by?);
    let margin = around.now.briefing.tuning.recovery.margin;
    let clearance = |axle: Pose| {
        let footprint = around.chassis.footprint(axle);
        let aside = other.pose.to_local(footprint.centre).y.abs();
        aside - footprint.reach(other.pose.forward().perp()) - 0.5 * other.size.y
    };
    let ways = Direction::BOTH.into_iter().flat_map(|direction| {
        LOCKS.into_iter().filter_map(move |lock| {
            let curvature = lock * around.chassis.tightest;
            let free = around.obstruction(around.axle, direction, REACH, margin, |_| curvature);
            let stop_in = free.unwrap_or(REACH);
            (stop_in > LEAST_RUN).then_some(Roll { direction, curvature, speed: SPEED, stop_in })
        })
    });
    // Of the ways that get clear, the one that leaves the car nearest an edge is least in the traffic.
    let worth = |roll: &Roll| {
        let end = around.axle.advanced(roll.direction.sign() * roll.stop_in, roll.curvature);
        let offset = around.now.track.locate(end.position, around.now.place.segment).offset;
        (clearance(end).min(CLEAR), offset.abs())
    };
    let roll = ways.max_by(|a, b| {
        let (a, b) = (worth(a), worth(b));
        a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
    })?;
    Some(Box::new(StepAside { roll, seconds: PATIENCE }))
}

impl Move for StepAside {
    fn mode(&self) -> Mode {
        Mode::GiveWay
    }

    fn heeds_traffic(&self) -> bool {
        false
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        let (now, Roll { direction, curvature, .. }) = (around.now, self.roll);
        self.seconds -= now.view.dt;
        self.roll.stop_in -= direction.sign() * now.car.velocity.x * now.view.dt;
        match self.roll.short_of_obstacles(0.0, around, control, |_| curvature) {
            Some(roll) if self.seconds > 0.0 => Step::Roll(roll),
            _ => Step::Failed,
        }
    }
}
