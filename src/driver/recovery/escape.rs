//! Priority arbitration among the moves, with a tabu list: it remembers what has been tried, and
//! where, until the car has got away.

use glam::Vec2;

use super::Surroundings;
use super::chassis::Direction;
use super::detect::CRAWL;
use super::give_way::{GiveWay, Permit};
use super::lane::Goal;
use super::leg::Roll;
use super::moves::{Case, MOVES, Move, Step};
use super::senses::StallSensor;
use super::shove::ShoveSensor;
use crate::car::Controls;
use crate::driver::world::World;
use crate::driver::{Control, Mode, Reference, Situation};
use crate::geometry::{Pose, Rectangle, wrap_angle};

/// The car has got away once it is this many metres from where it last needed a move.
const AWAY: f32 = 25.0;
/// Within this many metres and radians, things are where they were.
const SAME_PLACE: f32 = 0.5;
const SAME_HEADING: f32 = 0.15;
/// A move that has been tried this often in a row lets a later one have a turn.
const MOST_IN_A_ROW: usize = 4;
/// With this acceleration to spare, in m/s², a car moves off at once.
const BRISK: f32 = 3.0;
/// In the pits it manoeuvres no faster than this, from which it can stop within the lane's width.
const AMONG_BOXES_M_S: f32 = 8.0;
/// Only after this long in one mishap may it rock against another car.
const LAST_RESORT_S: f64 = 30.0;
/// Older tries and snags are forgotten.
const MEMORY: usize = 64;

/// A move that was made. That it is still remembered means that it did not get the car away.
#[derive(Clone, Copy, Debug)]
struct Try {
    /// An index into [`MOVES`].
    kind: usize,
    axle: Pose,
    /// The sum of the positions of the cars nearby, which changes when one of them moves.
    cars: Vec2,
}

#[derive(Clone, Debug, Default)]
pub struct Escape {
    current: Option<Box<dyn Move>>,
    recent: Vec<Try>,
    tries: [usize; MOVES.len()],
    snags: Vec<Rectangle>,
    stall: StallSensor,
    shove: ShoveSensor,
    give_way: GiveWay,
    is_waiting: bool,
    /// When the first move was made.
    began_at: Option<f64>,
}

impl Escape {
    pub fn current(&self) -> Option<&dyn Move> {
        self.current.as_deref()
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    pub fn may_nudge(&self, now: &Situation) -> bool {
        let is_desperate = self.began_at.is_some_and(|it| now.view.time - it > LAST_RESORT_S);
        is_desperate
            && self.current().is_some_and(|it| matches!(it.mode(), Mode::Rock | Mode::Push))
    }

    /// Ends the move under way, since something else has moved the car.
    pub fn interrupt(&mut self) {
        self.current = None;
        self.is_waiting = false;
    }

    /// Forgets what was tried, once the car has got away.
    pub fn forget_if_away(&mut self, now: &Situation) {
        if self
            .recent
            .last()
            .is_some_and(|last| last.axle.position.distance(now.car.pose.position) > AWAY)
        {
            *self = Escape::default();
        }
    }

    /// Notes that something holds the car at its leading end, so that plans go round it.
    pub fn note_snag(&mut self, around: &Surroundings, direction: Direction) {
        /// It is taken to be this far off, and this much wider than the car, in metres.
        const BEYOND: Vec2 = Vec2::new(0.15, 1.0);
        let body = around.chassis.footprint(around.axle);
        let centre = body.centre + direction.sign() * (body.half_size.x + BEYOND.x) * body.forward;
        let half_size = Vec2::new(0.0, body.half_size.y + 0.5 * BEYOND.y);
        remember(&mut self.snags, Rectangle { centre, half_size, ..body });
    }

    /// Goes on with the move under way, or begins the next. None hands the car back.
    pub fn drive(
        &mut self,
        around: &Surroundings,
        world: &World,
        reference: &Reference,
        control: &mut Control,
    ) -> Option<Controls> {
        let Some(current) = &mut self.current else {
            return Some(self.begin(around, world, reference, control));
        };
        match current.step(around, control) {
            Step::Roll(mut roll) => {
                if reference.is_for_pits && roll.direction == Direction::Forward {
                    // A way out may end at speed, but not faster than the file that it joins.
                    roll.speed = roll.speed.min(reference.speed.clamp(CRAWL, AMONG_BOXES_M_S));
                }
                Some(self.apply(roll, false, around, world, control))
            }
            Step::Push(roll) => Some(self.apply(roll, true, around, world, control)),
            Step::Failed => Some(self.begin(around, world, reference, control)),
            Step::Done => {
                self.interrupt();
                None
            }
        }
    }

    /// Choosing a move is a tick's work, during which the car brakes.
    fn begin(
        &mut self,
        around: &Surroundings,
        world: &World,
        reference: &Reference,
        control: &mut Control,
    ) -> Controls {
        self.began_at.get_or_insert(around.now.view.time);
        let goal = Goal::new(around, world, reference);
        let cars = around.obstacles(AWAY).map(|car| car.pose.position).sum();
        let offered = MOVES.iter().enumerate().find_map(|(kind, offer)| {
            let now = Try { kind, axle: around.axle, cars };
            let tries_here = self.recent.iter().filter(|before| before.is_like(&now)).count();
            let case = Case {
                around,
                control,
                goal,
                tries: self.tries[kind],
                tries_here,
                snags: &self.snags,
                shoved_by: self.shove.culprit(around),
            };
            (!self.has_had_its_turn(kind)).then(|| Some((now, offer(&case)?))).flatten()
        });
        self.current = offered.map(|(made, chosen)| {
            log::debug!("{} at {:.1} s", chosen.mode().name(), around.now.view.time);
            self.tries[made.kind] += 1;
            remember(&mut self.recent, made);
            chosen
        });
        self.stall = StallSensor::default();
        control.manoeuvre(around.now, 0.0, 0.0)
    }

    /// Halting, the first move, only prepares the others, and the last has no successor.
    fn has_had_its_turn(&self, kind: usize) -> bool {
        let made = self.recent.iter().rev().filter(|made| made.kind != 0);
        kind + 1 < MOVES.len() && made.take_while(|made| made.kind == kind).count() >= MOST_IN_A_ROW
    }

    fn apply(
        &mut self,
        mut roll: Roll,
        is_pushing: bool,
        around: &Surroundings,
        world: &World,
        control: &mut Control,
    ) -> Controls {
        let now = around.now;
        let heeds_traffic = self.current().is_some_and(|current| current.heeds_traffic());
        let permit = if heeds_traffic && roll.speed > 0.0 {
            self.give_way.permit(around, world, &roll, control)
        } else {
            Permit::Go
        };
        if let Permit::Edge(speed) = permit {
            roll.speed = roll.speed.min(speed);
        }
        self.is_waiting = permit == Permit::Wait;
        if self.shove.feel(around, self.is_waiting || (heeds_traffic && roll.speed == 0.0)) {
            self.current = None;
        }
        if self.is_waiting && now.car.velocity.length() > CRAWL {
            // On locked wheels it would slide off its way, into a wall or out of the pit lane.
            let stop_in = Roll::horizon(around, control);
            return Roll { speed: 0.0, stop_in, ..roll }.controls(around, control);
        }
        if self.is_waiting {
            let ready = Roll::stand(roll.direction, roll.curvature).controls(around, control);
            // Keeping the revs up burns more fuel than racing does.
            let throttle = if self.give_way.is_ending() { ready.throttle } else { 0.0 };
            return Controls { throttle, ..ready };
        }
        let controls =
            if is_pushing { roll.pushed(around, control) } else { roll.controls(around, control) };
        let is_driving = roll.stop_in > 0.0 && controls.brake == 0.0;
        let way = roll.direction.sign() * now.car.pose.forward();
        // A car with little to spare takes longer to show that it moves.
        let dt = now.view.dt * (around.spare(roll.direction) / BRISK).clamp(1.0 / BRISK, 1.0);
        self.stall.feel(now.car.pose.position, way, is_driving && !is_pushing, dt);
        if self.stall.is_stalled(&now.briefing.tuning.recovery) {
            self.note_snag(around, roll.direction);
            self.current = None;
        }
        controls
    }
}

impl Try {
    fn is_like(&self, other: &Try) -> bool {
        self.kind == other.kind
            && self.axle.position.distance(other.axle.position) < SAME_PLACE
            && wrap_angle(self.axle.heading - other.axle.heading).abs() < SAME_HEADING
            && self.cars.distance(other.cars) < SAME_PLACE
    }
}

fn remember<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MEMORY {
        list.remove(0);
    }
    list.push(item);
}
