//! The columns of telemetry. Released ones keep their names, order and meaning; new ones go last.

use std::sync::Arc;

use glam::Vec2;
use serde::Serialize;

use super::{FORMULA_STARTS, TEXT_MARK, VERSION, game_name};
use crate::car::{Controls, Level};
use crate::driver::{Briefing, Driver};
use crate::geometry::{Side, wrap_angle};
use crate::race::View;
use crate::track::{SegmentName, Track};

const MOST_NAME_CHARACTERS: usize = 100;

/// Whose race it is.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub driver: &'a str,
    pub car: &'a str,
    pub level: Level,
}

/// Makes the rows of one car's race.
pub struct Rows {
    track: Arc<Track>,
    /// These four are ready for a cell.
    track_name: String,
    car_name: String,
    driver_name: String,
    segment_names: Vec<String>,
    level: Level,
    rain: f32,
    game: &'static str,
    /// The time of the row before, and the car's velocity then in the world's frame.
    last: Option<(f64, Vec2)>,
}

/// The columns, in order.
#[derive(Serialize)]
pub struct Row<'a> {
    time_s: f64,
    lap: u32,
    distance_m: f32,
    offset_m: f32,
    x_m: f32,
    y_m: f32,
    heading_rad: f32,
    speed_m_s: f32,
    forward_m_s: f32,
    leftward_m_s: f32,
    yaw_rate_rad_s: f32,
    spin_fr_rad_s: f32,
    spin_fl_rad_s: f32,
    spin_rr_rad_s: f32,
    spin_rl_rad_s: f32,
    engaged_gear: i32,
    engine_rad_s: f32,
    fuel_l: f32,
    damage: f32,
    range_left_m: Option<f32>,
    range_front_m: Option<f32>,
    range_right_m: Option<f32>,
    range_rear_m: Option<f32>,
    mode: &'a str,
    recovering: u8,
    steer: f32,
    throttle: f32,
    brake: f32,
    clutch: f32,
    gear: i32,
    wants_pit: u8,
    road_heading_rad: f32,
    road_width_m: f32,
    wall_left_m: f32,
    wall_right_m: f32,
    barrier_left_m: f32,
    barrier_right_m: f32,
    lap_length_m: f32,
    track: &'a str,
    car: &'a str,
    format: u32,
    driver: &'a str,
    segment: &'a str,
    target_speed_m_s: Option<f32>,
    target_offset_m: Option<f32>,
    limited_by: &'a str,
    grip: Option<f32>,
    forward_m_s2: f32,
    leftward_m_s2: f32,
    slip_fr: Option<f32>,
    slip_fl: Option<f32>,
    slip_rr: Option<f32>,
    slip_rl: Option<f32>,
    heat_fr_c: f32,
    heat_fl_c: f32,
    heat_rr_c: f32,
    heat_rl_c: f32,
    tread_fr: f32,
    tread_fl: f32,
    tread_rr: f32,
    tread_rl: f32,
    engine_heat_c: f32,
    level: &'a str,
    rain: f32,
    game: &'a str,
}

impl Rows {
    pub fn new(briefing: &Briefing, Entrant { driver, car, level }: Entrant) -> Rows {
        let names = &briefing.track.layout().names;
        Rows {
            track: Arc::clone(&briefing.track),
            track_name: as_text(briefing.track.name()),
            car_name: as_text(car),
            driver_name: as_text(driver),
            segment_names: names.iter().map(|SegmentName { name, .. }| as_text(name)).collect(),
            level,
            rain: briefing.conditions.weather.rain,
            game: game_name(briefing.conditions.model),
            last: None,
        }
    }

    /// What the driver has just seen, its answer and, if it is ours, its reasons.
    pub fn next(&mut self, view: &View, driver: Option<&Driver>, controls: &Controls) -> Row<'_> {
        let acceleration = self.acceleration(view);
        let why = driver.map(|it| it.explain(view));
        let [slip_fr, slip_fl, slip_rr, slip_rl] =
            [0, 1, 2, 3].map(|wheel| why.map(|it| fine(it.slips[wheel].length())));
        let [heat_fr_c, heat_fl_c, heat_rr_c, heat_rl_c] =
            view.car.wheels.map(|wheel| tenths(wheel.temperature));
        let [tread_fr, tread_fl, tread_rr, tread_rl] = view.car.wheels.map(|it| fine(it.tread));
        let (track, car) = (&*self.track, &view.car);
        let place = track.locate(car.pose.position, track.place(car.distance, 0.0).segment);
        let ranges = driver.map(|it| it.ranges(view).map(|it| coarse(it.ray.span().length())));
        let [left, front, right, rear] = [0, 1, 2, 3].map(|sensor| ranges.map(|it| it[sensor]));
        let [spin_fr, spin_fl, spin_rr, spin_rl] = car.wheels.map(|wheel| wheel.spin);
        Row {
            time_s: (view.time * 1e3).round() / 1e3,
            lap: view.standing.lap,
            distance_m: coarse(car.distance),
            offset_m: coarse(place.offset),
            x_m: coarse(car.pose.position.x),
            y_m: coarse(car.pose.position.y),
            heading_rad: fine(wrap_angle(car.pose.heading)),
            speed_m_s: coarse(car.velocity.length()),
            forward_m_s: coarse(car.velocity.x),
            leftward_m_s: coarse(car.velocity.y),
            yaw_rate_rad_s: fine(car.yaw_rate),
            spin_fr_rad_s: coarse(spin_fr),
            spin_fl_rad_s: coarse(spin_fl),
            spin_rr_rad_s: coarse(spin_rr),
            spin_rl_rad_s: coarse(spin_rl),
            engaged_gear: car.gear,
            engine_rad_s: coarse(car.engine_speed),
            fuel_l: coarse(car.fuel),
            damage: car.damage.round(),
            range_left_m: left,
            range_front_m: front,
            range_right_m: right,
            range_rear_m: rear,
            mode: driver.map_or("", |it| it.mode().name()),
            recovering: driver.is_some_and(Driver::is_recovering).into(),
            steer: fine(controls.steer),
            throttle: fine(controls.throttle),
            brake: fine(controls.brake),
            clutch: fine(controls.clutch),
            gear: controls.gear,
            wants_pit: controls.wants_pit.into(),
            road_heading_rad: fine(wrap_angle(track.heading(place))),
            road_width_m: coarse(2.0 * track.segment(place).half_width()),
            wall_left_m: coarse(track.to_wall(place, Side::Left)),
            wall_right_m: coarse(track.to_wall(place, Side::Right)),
            barrier_left_m: coarse(track.to_barrier(place, Side::Left)),
            barrier_right_m: coarse(track.to_barrier(place, Side::Right)),
            lap_length_m: coarse(track.length()),
            track: &self.track_name,
            car: &self.car_name,
            format: VERSION,
            driver: &self.driver_name,
            segment: track.name_index(place).map_or("", |index| &self.segment_names[index]),
            target_speed_m_s: why.map(|it| coarse(it.target_speed)),
            target_offset_m: why.map(|it| coarse(it.target_offset)),
            limited_by: why.map_or("", |it| it.limited_by.name()),
            grip: why.map(|it| coarse(it.grip)),
            forward_m_s2: coarse(acceleration.x),
            leftward_m_s2: coarse(acceleration.y),
            slip_fr,
            slip_fl,
            slip_rr,
            slip_rl,
            heat_fr_c,
            heat_fl_c,
            heat_rr_c,
            heat_rl_c,
            tread_fr,
            tread_fl,
            tread_rr,
            tread_rl,
            engine_heat_c: tenths(car.engine_temperature),
            level: self.level.name(),
            rain: coarse(self.rain),
            game: self.game,
        }
    }

    /// The mean since the row before, in the car's frame.
    fn acceleration(&mut self, view: &View) -> Vec2 {
        let forward = view.car.pose.forward();
        let velocity = forward.rotate(view.car.velocity);
        let last = self.last.replace((view.time, velocity)).filter(|&(time, _)| time < view.time);
        let mean =
            last.map_or(Vec2::ZERO, |(time, was)| (velocity - was) / (view.time - time) as f32);
        Vec2::new(forward.dot(mean), forward.perp_dot(mean))
    }
}

/// A name from a user's file, as a cell that no spreadsheet takes for a formula.
fn as_text(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    let mark = name.trim_start().starts_with(FORMULA_STARTS).then_some(TEXT_MARK);
    mark.into_iter().chain(name.trim().chars().take(MOST_NAME_CHARACTERS)).collect()
}

/// To a millimetre, for lengths and speeds. Adding 0 turns -0 into 0.
fn coarse(value: f32) -> f32 {
    (value * 1e3).round() / 1e3 + 0.0
}

/// For angles and controls.
fn fine(value: f32) -> f32 {
    (value * 1e4).round() / 1e4 + 0.0
}

/// For temperatures.
fn tenths(value: f32) -> f32 {
    (value * 10.0).round() / 10.0 + 0.0
}
