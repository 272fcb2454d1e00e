//! The go-to-pose state machine: settle, turn, move, measure, correct once, align, report.

use super::Surroundings;
use super::chassis::Direction;
use super::leg::{Fix, Leg, Roll};
use crate::car::Controls;
use crate::driver::Control;
use crate::geometry::Pose;

/// Below this speed, in m/s, the car is at rest.
const AT_REST: f32 = 0.3;
/// A car has lost a planned leg once it is this many metres or radians off it.
const MOST_POSITION_ERROR: f32 = 3.0;
const MOST_HEADING_ERROR: f32 = 0.9;
/// The way is checked this many metres past the end of a leg that ends at speed.
const RUN_OUT: f32 = 1.0;
/// The room at which the car stops for whatever is in its way: on a leg, and in a shunt.
const LEG_ROOM_M: f32 = 0.06;
const SHUNT_ROOM_M: f32 = 0.2;
/// The car turns first if it points further than this from the way to the goal.
const FACING: f32 = 0.9;
/// The longest shunt, in metres, while it turns and while it aligns.
const TURNING_SHUNT: f32 = 6.0;
const ALIGNING_SHUNT: f32 = 0.5;
const MOST_SHUNTS: u32 = 12;
/// The run-up of the correcting pass is this many metres longer than a swerve at full lock.
const RUN_UP: f32 = 4.0;

/// How near to its goal a car has to stand.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// In metres along the goal's heading, and across it.
    pub along: f32,
    pub across: f32,
    pub angle: f32,
}

/// What the machine tells the one above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report<Command = Controls> {
    Driving(Command),
    /// At rest within the tolerance.
    Arrived,
    /// Something is in the way, or the correcting pass missed too.
    Missed,
    /// The car has taken the flag.
    RaceOver,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// Stops rolling the wrong way.
    Settle,
    /// Shunts until the car faces the way to the goal.
    Turn(Shunt),
    /// Drives along the leg to its end.
    Move,
    /// Comes to rest, and compares its pose with the goal.
    Measure,
    /// Backs off along the goal's axis, until it is this far short, to make the correcting pass.
    BackOff(f32),
    /// Shunts to and fro on the spot until the heading is right.
    Align(Shunt),
    Done(End),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Arrived,
    Missed,
    RaceOver,
}

/// One arc of a turn in several moves.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Shunt {
    direction: Direction,
    left_to_roll: f32,
    count: u32,
}

/// Takes the car to a pose, and never into a wall or a standing car.
#[derive(Clone, Debug)]
pub struct GoToPose {
    leg: Leg,
    fix: Fix,
    tolerance: Tolerance,
    speed: f32,
    /// A planned leg is driven as it is, since the plan's maker can correct a miss better.
    is_planned: bool,
    /// The last leg of a plan ends at speed.
    drives_on: bool,
    has_corrected: bool,
    /// Fixed as it sets off. Allowed anew in each tick, it would let the car edge along a wall.
    least_room: f32,
    state: State,
}

impl GoToPose {
    /// To a pose of the centre of gravity, arriving along its heading in a direction, at up to `speed`.
    pub fn new(
        around: &Surroundings,
        goal: Pose,
        direction: Direction,
        tolerance: Tolerance,
        speed: f32,
    ) -> GoToPose {
        let leg = Leg::straight_to(around.chassis.axle(goal), direction);
        GoToPose { speed, is_planned: false, ..GoToPose::along(leg, tolerance, false) }
    }

    /// To the end of a planned leg.
    pub(super) fn along(leg: Leg, tolerance: Tolerance, drives_on: bool) -> GoToPose {
        GoToPose {
            leg,
            fix: Fix::default(),
            tolerance,
            speed: f32::INFINITY,
            is_planned: true,
            drives_on,
            has_corrected: false,
            least_room: 0.0,
            state: State::Settle,
        }
    }

    pub(super) fn leg(&self) -> &Leg {
        &self.leg
    }

    /// Answers one tick. Once it reports anything but `Driving`, it keeps to that.
    pub fn drive(&mut self, around: &Surroundings, control: &mut Control) -> Report {
        match self.step(around, control) {
            Report::Driving(roll) => Report::Driving(roll.controls(around, control)),
            Report::Arrived => Report::Arrived,
            Report::Missed => Report::Missed,
            Report::RaceOver => Report::RaceOver,
        }
    }

    /// The same, for a machine above that has a say before the controls are worked.
    pub(super) fn step(&mut self, around: &Surroundings, control: &Control) -> Report<Roll> {
        self.fix = self.leg.fix(around.axle, self.fix.index);
        // A way out of trouble is still worth driving after the flag.
        let is_over = around.now.view.standing.finished && !self.is_planned;
        if is_over && !matches!(self.state, State::Done(_)) {
            self.state = State::Done(End::RaceOver);
        }
        // States that have nothing to do pass on within the tick. Shunts and passes are counted, so this ends.
        loop {
            let step = match self.state {
                State::Settle => self.settle(around),
                State::Turn(shunt) => self.turn(shunt, around, control),
                State::Move => self.approach(around, control),
                State::Measure => self.measure(around),
                State::BackOff(run_up) => self.back_off(run_up, around, control),
                State::Align(shunt) => self.align(shunt, around, control),
                State::Done(End::Arrived) => return Report::Arrived,
                State::Done(End::Missed) => return Report::Missed,
                State::Done(End::RaceOver) => return Report::RaceOver,
            };
            match step {
                Step::Roll(roll) => return Report::Driving(roll),
                Step::Enter(state) => {
                    self.state = state;
                    self.least_room = around.least_room(around.axle, LEG_ROOM_M);
                }
            }
        }
    }

    fn settle(&self, around: &Surroundings) -> Step {
        let direction = self.leg.direction;
        if direction.sign() * around.now.car.velocity.x < -AT_REST {
            Step::Roll(self.stand(around))
        } else if self.is_planned {
            Step::Enter(State::Move)
        } else {
            Step::Enter(State::Turn(Shunt { direction, left_to_roll: TURNING_SHUNT, count: 0 }))
        }
    }

    fn turn(&mut self, shunt: Shunt, around: &Surroundings, control: &Control) -> Step {
        if self.fix.heading_error.abs() < FACING {
            return Step::Enter(State::Move);
        }
        self.shunt(shunt, TURNING_SHUNT, State::Turn, around, control)
    }

    fn approach(&self, around: &Surroundings, control: &Control) -> Step {
        let remaining = self.leg.remaining(self.fix);
        if self.is_planned
            && (self.fix.cross_track_error.abs() > MOST_POSITION_ERROR
                || self.fix.heading_error.abs() > MOST_HEADING_ERROR)
        {
            return Step::Enter(State::Done(End::Missed));
        }
        if self.drives_on && remaining <= 0.0 {
            return Step::Enter(State::Done(End::Arrived));
        }
        let bends =
            self.leg.bend_speed(self.fix, Roll::grip(around, control), control.tyres().friction);
        let distance = if self.drives_on { remaining + RUN_OUT } else { remaining };
        match self.follow(distance, around, control) {
            Some(roll) if self.drives_on && roll.stop_in == distance => {
                Step::Roll(Roll { speed: bends, stop_in: f32::INFINITY, ..roll })
            }
            Some(roll) => Step::Roll(Roll { speed: self.speed.min(bends), ..roll }),
            None => Step::Enter(State::Measure),
        }
    }

    fn measure(&mut self, around: &Surroundings) -> Step {
        if around.now.car.velocity.x.abs() > AT_REST {
            return Step::Roll(self.stand(around));
        }
        let is_in_place = self.leg.remaining(self.fix).abs() <= self.tolerance.along
            && self.fix.cross_track_error.abs() <= self.tolerance.across;
        let direction = self.leg.direction;
        Step::Enter(if is_in_place && self.fix.heading_error.abs() <= self.tolerance.angle {
            State::Done(End::Arrived)
        } else if self.is_planned {
            State::Done(End::Missed)
        } else if !std::mem::replace(&mut self.has_corrected, true) {
            // A car that has merely overshot needs no run-up.
            let is_in_line = self.fix.cross_track_error.abs() <= self.tolerance.across
                && self.fix.heading_error.abs() <= self.tolerance.angle;
            State::BackOff(if is_in_line {
                0.0
            } else {
                RUN_UP + 2.0 * (self.fix.cross_track_error.abs() / around.chassis.tightest).sqrt()
            })
        } else if is_in_place {
            State::Align(Shunt { direction, left_to_roll: 0.5 * ALIGNING_SHUNT, count: 0 })
        } else {
            State::Done(End::Missed)
        })
    }

    fn back_off(&mut self, run_up: f32, around: &Surroundings, control: &Control) -> Step {
        let left_to_roll = run_up - self.leg.remaining(self.fix);
        self.leg.direction = self.leg.direction.opposite();
        let roll = self.follow(left_to_roll, around, control);
        self.leg.direction = self.leg.direction.opposite();
        roll.map_or(Step::Enter(State::Settle), |roll| {
            Step::Roll(Roll { speed: self.speed, ..roll })
        })
    }

    fn align(&mut self, shunt: Shunt, around: &Surroundings, control: &Control) -> Step {
        if self.fix.heading_error.abs() > 0.5 * self.tolerance.angle {
            return self.shunt(shunt, ALIGNING_SHUNT, State::Align, around, control);
        }
        if around.now.car.velocity.x.abs() > AT_REST {
            return Step::Roll(self.stand(around));
        }
        Step::Enter(State::Measure)
    }

    /// Turns towards the goal's heading at full lock, changing gear when a shunt is over or blocked.
    fn shunt(
        &mut self,
        shunt: Shunt,
        length: f32,
        state: fn(Shunt) -> State,
        around: &Surroundings,
        control: &Control,
    ) -> Step {
        let Shunt { direction, left_to_roll, count } = shunt;
        let curvature =
            -direction.sign() * around.chassis.tightest.copysign(self.fix.heading_error);
        let roll = Roll { direction, curvature, speed: self.speed, stop_in: left_to_roll };
        if let Some(roll) = roll.short_of_obstacles(
            around.least_room(around.axle, SHUNT_ROOM_M),
            around,
            control,
            |_| curvature,
        ) {
            let rolled = direction.sign() * around.now.car.velocity.x * around.now.view.dt;
            self.state = state(Shunt { left_to_roll: left_to_roll - rolled, ..shunt });
            Step::Roll(roll)
        } else if count < MOST_SHUNTS {
            let direction = direction.opposite();
            Step::Enter(state(Shunt { direction, left_to_roll: length, count: count + 1 }))
        } else {
            Step::Enter(State::Done(End::Missed))
        }
    }

    /// Rolls along the leg for a distance; none once that is covered, or something is in the way.
    fn follow(&self, distance: f32, around: &Surroundings, control: &Control) -> Option<Roll> {
        let (leg, speed) = (&self.leg, around.now.car.velocity.x.abs());
        let mut ahead = self.fix;
        let steer = |axle: Pose| {
            ahead = leg.fix(axle, ahead.index);
            leg.steer(ahead, speed, &around.chassis)
        };
        let curvature = leg.steer(self.fix, speed, &around.chassis);
        let roll =
            Roll { direction: leg.direction, curvature, speed: f32::INFINITY, stop_in: distance };
        roll.short_of_obstacles(self.least_room, around, control, steer)
    }

    fn stand(&self, around: &Surroundings) -> Roll {
        Roll::stand(self.leg.direction, self.leg.steer(self.fix, 0.0, &around.chassis))
    }
}

enum Step {
    Roll(Roll),
    Enter(State),
}
