//! With no plan, and facing the wrong way: lets the go-to-pose machine shunt the car round.

use std::f32::consts::FRAC_PI_2;

use super::{Case, Move, Step};
use crate::driver::recovery::{Direction, GoToPose, Report, Surroundings, Tolerance};
use crate::driver::{Control, Mode};
use crate::track::Place;

/// It makes for the middle of its lane this many metres down the road, at up to this speed.
const AHEAD: f32 = 15.0;
const SPEED: f32 = 4.0;
/// Facing down the road is all that matters.
const TOLERANCE: Tolerance = Tolerance { along: 2.0 * AHEAD, across: f32::INFINITY, angle: 0.5 };

#[derive(Clone, Debug)]
struct TurnRound(GoToPose);

pub fn offer(case: &Case) -> Option<Box<dyn Move>> {
    let now = case.around.now;
    if case.tries_here > 0 || now.angle_to_road().abs() < FRAC_PI_2 || now.view.standing.finished {
        return None;
    }
    let place = now.track.place(now.car.distance + AHEAD, 0.0);
    let [right, left] = case.goal.lane.bounds(now.track, place);
    let goal = now.track.pose(Place { offset: right.midpoint(left), ..place });
    Some(Box::new(TurnRound(GoToPose::new(
        case.around,
        goal,
        Direction::Forward,
        TOLERANCE,
        SPEED,
    ))))
}

impl Move for TurnRound {
    fn mode(&self) -> Mode {
        Mode::TurnRound
    }

    fn step(&mut self, around: &Surroundings, control: &Control) -> Step {
        match self.0.step(around, control) {
            Report::Driving(roll) => Step::Roll(roll),
            Report::Arrived if around.obstacles(2.0 * AHEAD).next().is_none() => Step::Done,
            _ => Step::Failed,
        }
    }
}
