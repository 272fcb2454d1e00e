//! A learner's car in a real game: SCR's states in, its actions out. The socket is the caller's.

use std::sync::Arc;

use super::arena::TICK;
use super::error::Error;
use super::gearbox::Gearbox;
use super::reading::{Exit, Motion, Reading, Report};
use super::settings::Settings;
use super::venue::Venue;
use crate::car::{self, CarState};
use crate::geometry::wrap_angle;
use crate::pilot::Controls;
use crate::scr::Sensors;
use crate::sight::{Body, Sight};

/// The games take out a car with more damage than this.
const MOST_DAMAGE: f32 = 10_000.0;
/// No state tells of an empty tank, and the last before it has fewer litres than this.
const LAST_DROP: f32 = 0.01;

/// One race of one car.
#[derive(Debug)]
pub struct Remote {
    venue: Arc<Venue>,
    laps: usize,
    gearbox: Option<Gearbox>,
    report: Report,
    car: CarState,
    motion: Motion,
    /// The steering control of the last action.
    steer: f32,
    started_at: f32,
    /// When the present lap began, in seconds.
    lap_began: f64,
}

impl Remote {
    /// From the state in which the race starts.
    pub fn new(venue: &Arc<Venue>, settings: &Settings, state: &str) -> Result<Remote, Error> {
        let sensors = Sensors::parse(state).map_err(Error)?;
        let (car, time) = (sensors.car(), sensors.cur_lap_time.into());
        Ok(Remote {
            venue: Arc::clone(venue),
            laps: settings.laps as usize,
            gearbox: settings.automatic.then(Gearbox::default),
            report: Report { time, sensors, laps: 0, best_lap_s: None, exit: None },
            car,
            motion: Motion::default(),
            steer: 0.0,
            started_at: car.distance,
            lap_began: 0.0,
        })
    }

    /// Forwards, in m/s.
    pub fn speed(&self) -> f32 {
        self.car.velocity.x
    }

    /// The message that holds these controls for the next tick.
    pub fn action(&mut self, controls: Controls) -> String {
        let mut controls = controls.inner();
        if let Some(gearbox) = &mut self.gearbox {
            controls = gearbox.work(&self.venue.spec, &self.car, controls, TICK);
        }
        let car::Controls { steer, throttle, brake, clutch, gear, .. } = controls.limited();
        self.steer = steer;
        // A focus beyond 90 degrees asks for none.
        format!(
            "(accel {throttle})(brake {brake})(steer {steer})(gear {gear})(clutch {clutch})(focus 360)"
        )
    }

    /// Takes the next state.
    pub fn hear(&mut self, state: &str) -> Result<(), Error> {
        let (sensors, report) = (Sensors::parse(state).map_err(Error)?, &mut self.report);
        if sensors.cur_lap_time < report.sensors.cur_lap_time && report.exit.is_none() {
            let lap = f64::from(sensors.last_lap_time);
            (self.lap_began, report.laps) = (self.lap_began + lap, report.laps + 1);
            report.best_lap_s = Some(report.best_lap_s.map_or(lap, |best| best.min(lap)));
            report.exit = (report.laps >= self.laps).then_some(Exit::Finished);
        }
        let time = self.lap_began + f64::from(sensors.cur_lap_time);
        // The games' ticks are 20 or 22 ms long.
        let dt = ((time - report.time) as f32).max(TICK);
        let car = sensors.car();
        let yaw_rate = wrap_angle(car.pose.heading - self.car.pose.heading) / dt;
        self.car = CarState { yaw_rate, ..car };
        self.motion.follow(&self.venue.spec, sensors.in_the_world().1, self.steer, dt);
        (report.time, report.sensors) = (time, sensors);
        Ok(())
    }

    /// The game has ended the car's race with that damage, and does not say why.
    pub fn hear_no_more(&mut self, damage: f32) {
        self.report.sensors.damage = damage;
        self.report.exit.get_or_insert(match self.car {
            _ if damage > MOST_DAMAGE => Exit::Wrecked,
            CarState { fuel, .. } if fuel < LAST_DROP => Exit::OutOfFuel,
            _ => Exit::Eliminated,
        });
    }

    /// SCR does not tell where other cars are, so camera and lidar see none.
    pub fn read(&self) -> Reading {
        let (Venue { track, spec, .. }, car) = (&*self.venue, &self.car);
        let sensors = &self.report.sensors;
        let place = track.locate(car.pose.position, track.place(car.distance, 0.0).segment);
        let point = car.pose.position.extend(track.ground(place).height() + sensors.z);
        let own = Body::new(spec, point, sensors.in_the_world().0, car.distance);
        let sight = Sight { own, others: Vec::new() };
        Reading::new(track, spec, self.report.clone(), car, &self.motion, self.started_at, sight)
    }
}
