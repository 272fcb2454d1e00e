//! A running race, read and written through a table that has passed its checks.

use glam::Vec2;

use super::Game;
use super::bindings::{Layout, PointerAt, TextAt};
use super::memory::{Block, Identity, Lent, POINTER_BYTES, Writable};
use super::release::Release;
use crate::car::{CarState, Controls, Level, WheelState, ZERO_CELSIUS};
use crate::geometry::Pose;
use crate::race::{Event, EventKind, OtherCar, Penalty, Rules, Service, Standing, View};

/// Bits of a car's state.
pub mod state {
    pub const IN_PIT: i32 = 0x1;
    /// Being lifted away, or gone.
    pub const OFF_TRACK: i32 = 0xfe;
    pub const FINISHED: i32 = 0x100;
}

const HUMAN: i32 = 1;
const FREE_BOX: i32 = -1;
const DRIVE_THROUGH: i32 = 1;
/// The second is Speed Dreams' ten-second kind. The game itself serves its slow-down penalty, 5.
const STOP_AND_GO: [i32; 2] = [2, 3];

/// The kind and length of the race that is about to start; none if the table makes no sense of it.
pub fn event(race: Block, at: &Layout, rules: Rules) -> Option<Event> {
    let kinds = [EventKind::Practice, EventKind::Qualifying, EventKind::Race];
    let damage_limit = u32::try_from(race.get(at.race_damage_limit)).ok()?;
    Some(Event {
        kind: *kinds.get(race.get(at.race_kind) as usize)?,
        laps: race.get(at.race_laps).max(0) as u32,
        duration: race.get_if_present(at.race_duration).filter(|&s| s > 0.0).map(|s| s as f32),
        damage_limit: (damage_limit > 0).then_some(damage_limit as f32),
        rules,
    })
}

#[derive(Clone, Copy)]
pub struct Race<'call> {
    block: Writable<'call>,
    release: &'static Release,
}

#[derive(Clone, Copy)]
pub struct RaceCar<'call> {
    block: Writable<'call>,
    release: &'static Release,
}

impl<'call> Race<'call> {
    /// # Safety
    /// The address must be null or the running race's, and the game must be of that release.
    pub unsafe fn new(address: Lent<'call>, release: &'static Release) -> Option<Self> {
        // SAFETY: as the caller promises.
        Some(Race { block: unsafe { Writable::new(address, release.layout.race_size) }?, release })
    }

    #[cfg(feature = "harness")]
    pub fn identity(self) -> (Identity, &'static Release) {
        (self.block.address().identity(), self.release)
    }

    pub fn time(self) -> f64 {
        self.block.get(self.release.layout.race_time)
    }

    pub fn dt(self) -> f32 {
        self.block.get(self.release.layout.race_tick) as f32
    }

    /// In the order of their places.
    pub fn cars(self) -> impl Iterator<Item = RaceCar<'call>> {
        let at = &self.release.layout;
        let count = self.block.get(at.race_car_count);
        // SAFETY: the race lists that many cars.
        let list = unsafe { Writable::new(self.block.follow(at.race_cars), count * POINTER_BYTES) };
        // SAFETY: likewise.
        (0..count).filter_map(move |index| unsafe {
            RaceCar::new(list?.follow(PointerAt::from(index * POINTER_BYTES)), self.release)
        })
    }

    /// What the driver of `own` sees. `others` is room for the other cars.
    pub fn view<'a>(
        self,
        own: RaceCar,
        first_box: Identity,
        others: &'a mut Vec<OtherCar>,
    ) -> View<'a> {
        others.clear();
        others.extend(self.others(own));
        let (time, dt) = (self.time(), self.dt());
        View { time, dt, car: own.state(), standing: own.standing(first_box), others }
    }

    /// What the driver of `own` sees of the others.
    pub fn others(self, own: RaceCar) -> impl Iterator<Item = OtherCar> {
        let team = own.block.get(self.release.layout.car_team);
        let others = self.cars().filter(move |car| car.index() != own.index());
        others.filter(|car| !car.is(state::OFF_TRACK)).map(move |car| car.seen_by_team(&team))
    }
}

impl<'call> RaceCar<'call> {
    /// # Safety
    /// The address must be null or a car's in the running race, and the game of that release.
    pub unsafe fn new(address: Lent<'call>, release: &'static Release) -> Option<Self> {
        // SAFETY: as the caller promises.
        Some(RaceCar {
            block: unsafe { Writable::new(address, release.layout.car_size) }?,
            release,
        })
    }

    pub fn block(self) -> Writable<'call> {
        self.block
    }

    pub fn release(self) -> &'static Release {
        self.release
    }

    /// Its place on the grid, from 0.
    pub fn index(self) -> usize {
        self.block.get(self.release.layout.car_index) as usize
    }

    pub fn driver_name(self) -> String {
        self.text(self.release.layout.car_driver)
    }

    /// The name of its car's file.
    pub fn model(self) -> String {
        self.text(self.release.layout.car_model)
    }

    pub fn is_human(self) -> bool {
        self.block.get_if_present(self.release.layout.car_driver_kind) == Some(HUMAN)
    }

    pub fn level(self) -> Level {
        self.release.game().level(self.block.get(self.release.layout.car_level))
    }

    /// What its driver last asked of it. It is for telemetry: our driver is never shown this.
    pub fn controls(self) -> Controls {
        let (car, at) = (self.block, &self.release.layout);
        let controls = Controls {
            steer: car.get(at.control_steer),
            throttle: car.get(at.control_throttle),
            brake: car.get(at.control_brake),
            clutch: car.get(at.control_clutch),
            gear: car.get(at.control_gear),
            wants_pit: car.get(at.control_pit_request) != 0,
            ..Controls::default()
        };
        controls.limited()
    }

    /// Whether any of these bits of its [`state`] is set.
    pub fn is(self, bits: i32) -> bool {
        self.block.get(self.release.layout.car_state) & bits != 0
    }

    pub fn state(self) -> CarState {
        let (car, at) = (self.block, &self.release.layout);
        CarState {
            pose: self.pose(),
            distance: car.get(at.car_distance),
            velocity: Vec2::new(car.get(at.car_forward_speed), car.get(at.car_leftward_speed)),
            yaw_rate: car.get(at.car_yaw_rate),
            wheels: std::array::from_fn(|index| self.wheel(index)),
            gear: car.get(at.car_gear),
            engine_speed: car.get(at.car_engine_speed),
            engine_temperature: car.get_if_present(at.car_engine_temperature).unwrap_or(0.0),
            fuel: car.get(at.car_fuel),
            damage: car.get(at.car_damage) as f32,
        }
    }

    /// `first_box` is the start of the track's array of pit boxes.
    pub fn standing(self, first_box: Identity) -> Standing {
        let (car, at) = (self.block, &self.release.layout);
        // SAFETY: the car points to its box, if it has one.
        let pit_box = unsafe { Writable::new(car.follow(at.car_box), at.box_size) };
        let is_taken = pit_box.is_some_and(|it| it.get(at.box_occupant) != FREE_BOX);
        Standing {
            lap: car.get(at.car_lap).max(0) as u32,
            laps_left: car.get(at.car_laps_left).max(0) as u32,
            raced: car.get(at.car_raced),
            finished: self.is(state::FINISHED),
            penalty: self.penalty(),
            pit_box: pit_box.and_then(|it| it.address().index_from(first_box, at.box_size)),
            pit_box_taken: is_taken && !self.is(state::IN_PIT),
        }
    }

    pub fn set_controls(self, controls: Controls) {
        let (car, at, controls) = (self.block, &self.release.layout, controls.limited());
        let wheels = [
            at.control_brake_front_right,
            at.control_brake_front_left,
            at.control_brake_rear_right,
            at.control_brake_rear_left,
        ];
        // SAFETY: the car has this layout.
        unsafe {
            car.set(at.control_steer, controls.steer);
            car.set(at.control_throttle, controls.throttle);
            car.set(at.control_brake, controls.brake);
            car.set(at.control_wheel_brakes, controls.wheel_brakes.is_some().into());
            for (field, share) in wheels.into_iter().zip(controls.wheel_brakes.unwrap_or_default())
            {
                car.set(field, share);
            }
            car.set(at.control_clutch, controls.clutch);
            car.set(at.control_gear, controls.gear);
            car.set(at.control_pit_request, controls.wants_pit.into());
        }
    }

    pub fn set_service(self, service: Service) {
        let (car, at) = (self.block, &self.release.layout);
        // SAFETY: the car has this layout.
        unsafe {
            car.set(at.service_fuel, service.fuel.max(0.0));
            car.set(at.service_repair, service.repair.max(0.0) as i32);
            car.set(at.service_kind, service.stop_and_go.into());
            // Where TORCS's tyres wear, it offers new ones at each stop, and the driver has no view on it.
            if service.new_tyres || self.release.game() == Game::SpeedDreams {
                car.set(at.service_new_tyres, service.new_tyres.into());
            }
            car.set(at.service_compound, service.compound.map_or(0, i32::from));
        }
    }

    fn text(self, field: TextAt) -> String {
        let bytes = self.block.get_if_present(field).unwrap_or_default();
        String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
            .into_owned()
    }

    fn pose(self) -> Pose {
        let (car, at) = (self.block, &self.release.layout);
        let position = Vec2::new(car.get(at.car_x), car.get(at.car_y));
        Pose { position, heading: car.get(at.car_heading) }
    }

    fn wheel(self, index: usize) -> WheelState {
        let at = &self.release.layout;
        let wheel = self.block.element(index, at.wheel_size);
        // TORCS 1.3.7 has a field for the tyre's condition too, but its physics never uses it.
        let wears = self.release.game() == Game::SpeedDreams;
        let wear = wheel.get_if_present(at.wheel_wear).unwrap_or(0.0);
        let kelvin = wheel.get_if_present(at.wheel_temperature).filter(|&it| wears && it > 0.0);
        WheelState {
            spin: wheel.get(at.wheel_spin),
            load: self.block.element(index, size_of::<f32>() as i32).get(at.wheel_load),
            condition: if wears { wheel.get(at.wheel_condition) } else { 1.0 },
            tread: wheel.get_if_present(at.wheel_tread).unwrap_or(1.0 - wear),
            temperature: kelvin.map_or(0.0, |kelvin| kelvin - ZERO_CELSIUS),
        }
    }

    fn penalty(self) -> Option<Penalty> {
        let at = &self.release.layout;
        // SAFETY: the car points to its oldest penalty, if it has one.
        let penalty = unsafe { Writable::new(self.block.follow(at.car_penalty), at.penalty_size) }?;
        match penalty.get(at.penalty_kind) {
            DRIVE_THROUGH => Some(Penalty::DriveThrough),
            kind => STOP_AND_GO.contains(&kind).then_some(Penalty::StopAndGo),
        }
    }

    pub fn seen_by_team(self, team: &[u8]) -> OtherCar {
        let (car, at) = (self.block, &self.release.layout);
        let is_in_pit = self.is(state::IN_PIT);
        let velocity = Vec2::new(car.get(at.car_velocity_x), car.get(at.car_velocity_y));
        OtherCar {
            id: self.index(),
            pose: self.pose(),
            // During a stop the games leave the car's last speed standing.
            velocity: if is_in_pit { Vec2::ZERO } else { velocity },
            yaw_rate: if is_in_pit { 0.0 } else { car.get(at.car_yaw_rate) },
            size: Vec2::new(car.get(at.car_length), car.get(at.car_width)),
            distance: car.get(at.car_distance),
            offset: car.get(at.car_offset),
            raced: car.get(at.car_raced),
            is_team_mate: car.get(at.car_team) == team,
            is_in_pit,
        }
    }
}

#[cfg(test)]
mod tests;
