//! Keeps a host's nonsense away from the driver: numbers that are none, a clock that jumps, cars
//! that are nowhere.

use crate::car::CarState;
use crate::race::{OtherCar, View};

/// Nothing on a track is this far out, in metres, nor this fast, in m/s or rad/s.
const FURTHEST: f32 = 2e6;
const FASTEST: f32 = 1e3;
/// Longer than any pit stop, in seconds. The driver is not asked during one.
const LONGEST_PAUSE: f64 = 600.0;
const USUAL_TICK: f32 = 0.02;
const TICKS: std::ops::RangeInclusive<f32> = 0.001..=0.2;
/// Room for this many other cars is made before the race.
const USUAL_FIELD: usize = 64;

#[derive(Clone, Debug)]
pub struct Perception {
    /// The driver's own clock, which only ever runs forwards, and the host's at that moment.
    clocks: Option<(f64, f64)>,
    others: Vec<OtherCar>,
}

impl Default for Perception {
    fn default() -> Perception {
        Perception { clocks: None, others: vec![OtherCar::default(); USUAL_FIELD] }
    }
}

impl Perception {
    /// The view with only what can be true; none if the driver's own car is not among that.
    pub fn sift(&mut self, view: &View) -> Option<View<'_>> {
        let dt = if TICKS.contains(&view.dt) { view.dt } else { USUAL_TICK };
        let time = match self.clocks {
            Some((own, host)) if view.time > host && view.time - host < LONGEST_PAUSE => {
                view.time + (own - host)
            }
            Some((own, _)) => own + f64::from(dt),
            None if view.time.abs() < LONGEST_PAUSE => view.time,
            None => 0.0,
        };
        self.clocks = Some((time, view.time));
        self.others.clear();
        self.others.extend(view.others.iter().filter(|other| is_sound_other(other)));
        (is_sound_car(&view.car) && view.standing.raced.is_finite()).then_some(View {
            time,
            dt,
            others: &self.others,
            ..*view
        })
    }
}

fn within(most: f32, numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() <= most)
}

fn is_sound_car(car: &CarState) -> bool {
    let CarState { pose, velocity, .. } = car;
    within(
        FURTHEST,
        &[pose.position.x, pose.position.y, car.distance, car.engine_speed, car.engine_temperature],
    ) && within(FASTEST, &[pose.heading, velocity.x, velocity.y, car.yaw_rate])
        && [car.fuel, car.damage].iter().all(|amount| (0.0..1e9).contains(amount))
        && car.wheels.iter().all(|wheel| {
            within(1e9, &[wheel.spin, wheel.load])
                && (0.0..=2.0).contains(&wheel.condition)
                && within(2.0, &[wheel.tread])
        })
}

fn is_sound_other(other: &OtherCar) -> bool {
    let OtherCar { pose, velocity, size, .. } = other;
    within(FURTHEST, &[pose.position.x, pose.position.y, other.distance, other.offset])
        && within(FASTEST, &[pose.heading, velocity.x, velocity.y, other.yaw_rate])
        && size.min_element() > 0.0
        && within(100.0, &[size.x, size.y])
        && other.raced.is_finite()
}
