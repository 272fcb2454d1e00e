//! The cars that matter to a plan, each with its forecast in the frame of our route.

use super::horizon::Ego;
use super::steps::{LAST_STEP, STEPS};
use crate::driver::world::{Neighbour, Prediction, STANDING_M_S, World};
use crate::geometry::ramp;

/// It plans with this many other cars at the most.
pub const MOST_CARS: usize = 6;

/// A pass with these differences in speed is over before an error can be mended, so it takes up to
/// this much more room: about as far as ours strays from a path at its limit.
const FAST_PASS_M_S: [f32; 2] = [12.0, 35.0];
const FAST_PASS_ROOM_M: f32 = 0.7;

/// One value for each of those cars.
pub type PerCar<T> = [T; MOST_CARS];

#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub id: usize,
    /// With `ahead` counted from where our car is now.
    pub steps: [Prediction; STEPS],
    /// How far apart, along and across, its centre and ours are when the bodies touch.
    pub length: f32,
    pub width: f32,
    /// How far to the side it has lately been from its forecast after a second.
    pub error: f32,
    /// From 0 for a car that does just as it is forecast, to 1.
    pub unsteadiness: f32,
    pub has_right_of_way: bool,
    /// Whether it races us for a place.
    pub is_rival: bool,
    pub is_oncoming: bool,
    /// As in [`Neighbour::may_reverse`].
    pub may_reverse: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Nearby {
    pub forecasts: Vec<Forecast>,
    /// Indices into the world's neighbours, each after the seconds until it matters.
    urgent: Vec<(f32, usize)>,
}

impl Nearby {
    /// Forecasts the cars that could be in the way soonest.
    pub fn survey(&mut self, ego: &Ego, world: &World, is_traffic: impl Fn(&Neighbour) -> bool) {
        let neighbours = world.neighbours();
        self.urgent.clear();
        self.urgent.reserve(ego.now.view.others.len());
        for (index, neighbour) in neighbours.iter().enumerate() {
            if let Some(seconds) = seconds_to_meet(ego, neighbour)
                && is_traffic(neighbour)
            {
                self.urgent.push((seconds, index));
            }
        }
        self.urgent.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.forecasts.clear();
        self.forecasts.reserve(MOST_CARS);
        for &(_, index) in self.urgent.iter().take(MOST_CARS) {
            self.forecasts.push(Forecast::new(ego, world, &neighbours[index]));
        }
    }
}

/// A rough time until a car is in the way, if that can happen within the horizon.
fn seconds_to_meet(ego: &Ego, neighbour: &Neighbour) -> Option<f32> {
    /// How much faster a car ahead, and one behind, may come to close than it does now.
    const SURPRISE_AHEAD_M_S: f32 = 18.0;
    const SURPRISE_BEHIND_M_S: f32 = 3.0;
    /// A standing car that is this far outside the room of the frame is no matter.
    const WELL_CLEAR_M: f32 = 5.0;
    /// Cars that are all but abreast are ranked by this share of their distance.
    const ABREAST_SHARE: f32 = 0.1;
    let (line, car) = (&ego.way.route.line, &neighbour.car);
    let mark = line.mark(car.distance);
    let [right, left] = ego.way.frenet.room(mark);
    let lateral = car.offset - line.stations[mark.index].offset;
    let room = right.min(ego.lateral) - WELL_CLEAR_M..=left.max(ego.lateral) + WELL_CLEAR_M;
    if !room.contains(&lateral) && neighbour.speed() < STANDING_M_S {
        return None;
    }
    let closing = if neighbour.gap < 0.0 {
        (neighbour.velocity.x - ego.speed).max(0.0) + SURPRISE_BEHIND_M_S
    } else {
        (ego.speed - neighbour.velocity.x).max(0.0) + SURPRISE_AHEAD_M_S
    };
    let apart = neighbour.gap.abs();
    let seconds = (apart - 2.0 * car.size.x).max(ABREAST_SHARE * apart) / closing;
    (seconds < ego.seconds() || neighbour.has_right_of_way).then_some(seconds)
}

impl Forecast {
    fn new(ego: &Ego, world: &World, neighbour: &Neighbour) -> Forecast {
        let (now, line, frenet) = (ego.now, &ego.way.route.line, ego.way.frenet);
        let forecaster = world.forecast(now, neighbour, line, ego.step_s());
        let (mark, error) = (forecaster.mark(), forecaster.error());
        let unsteadiness = forecaster.unsteadiness();
        let ahead = frenet.gap(ego.along, frenet.along(line, mark));
        let mut steps = [Prediction::default(); STEPS];
        for (step, prediction) in steps.iter_mut().zip(forecaster) {
            *step = Prediction { ahead: ahead + prediction.ahead, ..prediction };
        }
        // A moving car's slope accounts for its heading, unless it slides.
        let is_moving = steps[0].speed.abs() > STANDING_M_S;
        let course = if is_moving { neighbour.car.velocity.to_angle() } else { line.heading(mark) };
        let contact = neighbour.contact(now.spec.size, course);
        let contact = if neighbour.excursion.share > 0.0 {
            contact.max(neighbour.contact(now.spec.size, line.heading(mark)))
        } else {
            contact
        };
        // A car that slides in a turn has its tail out.
        let sideslip = now.car.velocity.y.abs() / now.car.velocity.length().max(STANDING_M_S);
        let tail_out = 0.5 * now.spec.size.x * sideslip;
        let for_speed = FAST_PASS_ROOM_M * ramp(ego.speed - steps[0].speed, FAST_PASS_M_S);
        let (length, width) = (contact.x, contact.y + tail_out + for_speed);
        Forecast {
            id: neighbour.car.id,
            steps,
            length,
            width,
            error,
            unsteadiness,
            has_right_of_way: neighbour.has_right_of_way,
            is_rival: neighbour.is_rival(now),
            is_oncoming: neighbour.is_oncoming(),
            may_reverse: neighbour.may_reverse(now),
        }
    }

    /// The car as it is now.
    #[inline]
    pub fn present(&self) -> &Prediction {
        &self.steps[0]
    }

    /// Whether its tail is ahead of our nose.
    pub fn is_ahead(&self) -> bool {
        self.present().ahead > self.length
    }

    /// Whether its nose is behind our tail.
    pub fn is_behind(&self) -> bool {
        self.present().ahead < -self.length
    }

    /// How far it moves to the left for each metre along the route, at a step.
    #[inline]
    pub fn slope(&self, step: usize) -> f32 {
        let first = step.min(LAST_STEP - 1);
        let (from, to) = (&self.steps[first], &self.steps[first + 1]);
        if from.speed.abs() < STANDING_M_S {
            return 0.0;
        }
        let run = to.ahead - from.ahead;
        (to.lateral - from.lateral) / run.abs().max(1.0).copysign(run)
    }

    /// The step just before it passes a distance ahead, and the share of the way to the next.
    pub fn passes(&self, ahead: f32) -> (usize, f32) {
        let way = if self.is_oncoming { -1.0 } else { 1.0 };
        let next = self.steps.partition_point(|step| way * step.ahead < way * ahead);
        let step = next.clamp(1, LAST_STEP) - 1;
        let (from, to) = (self.steps[step].ahead, self.steps[step + 1].ahead);
        (step, (way * (ahead - from) / (way * (to - from)).max(0.1)).clamp(0.0, 1.0))
    }
}
