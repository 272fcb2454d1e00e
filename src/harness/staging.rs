//! Stages a mishap by moving the cars inside the physics module: in TORCS before each step, for any
//! robot, and in Speed Dreams in each tick of ours.

use std::ffi::{c_int, c_void};
use std::sync::Mutex;

use glam::Vec2;

use super::bodies::{Bodies, Body, CAR_TABLE, SIMUV5, set_floats};
use super::job::{Job, VERDICT};
use super::monitor::{HIT_BARRIER, HIT_CAR_OR_PIT_WALL};
use crate::car::Controls;
use crate::geometry::{Pose, wrap_angle};
use crate::mishap::{Cue, Mishap, Placing, Staging, Verdict};
use crate::plugin::bindings::{OnCar, TorcsCallbacks};
use crate::plugin::guard::lock;
use crate::plugin::memory::{Address, Identity, Lent, Readable};
use crate::plugin::os::{self, function};
use crate::plugin::race::{Race, RaceCar};
use crate::plugin::release::Release;
use crate::plugin::track::Reader;
use crate::track::{Place, Track};

pub const UNKNOWN_PHYSICS: &str = "no mishap can be staged: the physics is not that of TORCS 1.3.7, or of Speed Dreams of April 2025, on x86-64 Linux";

/// A car starts this far above the ground, in metres.
const DROP_HEIGHT: f32 = 0.25;

/// The game's `RtTrackGlobal2Local`: a segment to search from, x, y, the place to fill, and a mode.
type Locate = unsafe extern "C" fn(*mut c_void, f32, f32, *mut c_void, c_int);

/// The tested robot's own drive callback, and its slowest call so far in microseconds.
static TIMED: Mutex<(OnCar, f64)> = Mutex::new((None, 0.0));

pub struct Stager {
    staging: Staging,
    track: Track,
    /// The game's own segments, in the same order.
    segments: Vec<Identity>,
    locate: Locate,
    bodies: Bodies,
    verdict: Verdict,
    damage_before: f32,
}

impl Stager {
    /// # Safety
    /// `track` must be the running game's, and outlast the result.
    pub unsafe fn new(
        mishap: Mishap,
        track: Lent,
        bodies: Bodies,
        release: &Release,
    ) -> Option<Stager> {
        let (memory, at) = (Readable::during(track).ok()?, &release.layout);
        let track = track.address();
        let last = memory.block(track, at.track_size)?.get(at.track_last_segment);
        let track = Track::try_from(Reader::new(&memory, at, track)?.layout()?).ok()?;
        Stager::on(mishap, track, last, &memory, bodies, release)
    }

    /// For Speed Dreams, where the cars already stand on the grid. It moves them to their run-ups.
    pub fn in_mid_race(mishap: Mishap, track: Track, race: Race) -> Option<Stager> {
        // SAFETY: the game loads its physics for all to see, and keeps it for the race.
        let bodies = unsafe { Bodies::at(os::symbol(CAR_TABLE), &SIMUV5) };
        let car = race.cars().next()?;
        // SAFETY: the car has this layout.
        let segment = unsafe { car.block().follow(car.release().layout.car_segment) };
        let memory = Readable::during(segment).ok()?;
        let stager = Stager::on(mishap, track, segment.address(), &memory, bodies, car.release())?;
        for car in race.cars() {
            let place = mishap.start(&stager.track, car.index());
            stager.set_down(car, Placing { place, angle: 0.0, speed: 0.0 })?;
        }
        Some(stager)
    }

    /// `segment` is any of the game's for that track.
    fn on<'call>(
        mishap: Mishap,
        track: Track,
        segment: Address<'call>,
        memory: &Readable<'call>,
        bodies: Bodies,
        release: &Release,
    ) -> Option<Stager> {
        let at = &release.layout;
        let block = |address| memory.block(address, at.segment_size);
        let lap = std::iter::successors(block(segment), |it| block(it.get(at.segment_next)));
        let mut segments: Vec<_> = lap.take(track.segments().len()).collect();
        let distance = |index: usize| segments[index].get(at.segment_distance);
        let first = (0..segments.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
        segments.rotate_left(first);
        // SAFETY: the name states the function's type.
        let locate = unsafe {
            function(&[
                c"_Z19RtTrackGlobal2LocalP8trackSegffP10tTrkLocPosi",
                c"_Z19RtTrackGlobal2LocalP8trackSegffP9TrkLocPosi",
            ])
        };
        let locate = locate.ok()?;
        let (segments, staging, verdict) = (
            segments.iter().map(|it| it.address().identity()).collect(),
            Staging::new(mishap),
            Verdict::default(),
        );
        Some(Stager { staging, track, segments, locate, bodies, verdict, damage_before: 0.0 })
    }

    /// Moves a car from the grid to the start of its run-up, before the physics first sees it.
    pub fn line_up(&self, car: RaceCar) {
        let (at, place) =
            (&car.release().layout, self.staging.mishap.start(&self.track, car.index()));
        // SAFETY: the car has this layout, in which its x begins its pose and its segment its place.
        unsafe {
            set_floats(car.block(), at.car_x.offset, self.lying_at(place, 0.0, DROP_HEIGHT));
            self.set_place(car.block().element(1, at.car_segment.offset).address(), place);
            let callbacks = car.block().get(at.car_callbacks).pointer().cast::<TorcsCallbacks>();
            if let Some(callbacks) = callbacks.as_mut().filter(|_| car.index() == 0) {
                *lock(&TIMED) = (callbacks.drive.replace(timed_drive), 0.0);
            }
        }
    }

    /// It ends the game once there is a verdict.
    pub fn before_step(&mut self, race: Race, job: &Job) -> Option<()> {
        let car = |index: usize| race.cars().find(|car| car.index() == index);
        let (tested, parked) = (car(0)?, car(1));
        let (at, state) = (&tested.release().layout, tested.state());
        parked.inspect(|&car| park(car));
        self.note_contact(tested, parked);
        self.verdict.damage = state.damage - self.damage_before;
        match self.staging.cue(&self.track, race.time(), &state) {
            Cue::Drive => {}
            Cue::SetDown => {
                let size =
                    Vec2::new(tested.block().get(at.car_length), tested.block().get(at.car_width));
                let placings = self.staging.mishap.placings(&self.track, size);
                for (car, placing) in [tested].into_iter().chain(parked).zip(placings) {
                    if self.set_down(car, placing).is_none() {
                        log::error!("{UNKNOWN_PHYSICS}");
                        job.end_game()
                    }
                }
                (self.verdict, self.damage_before) = (Verdict::default(), state.damage);
            }
            Cue::Over(seconds) => {
                self.deliver(seconds, job);
                job.end_game()
            }
        }
        Some(())
    }

    /// `seconds` is none for a car that is stuck, or that the game has taken out.
    pub fn deliver(&self, seconds: Option<f64>, job: &Job) {
        let (timed, micros) = *lock(&TIMED);
        let worst_tick_us = timed.map(|_| micros);
        let verdict = Verdict { seconds, worst_tick_us, ..self.verdict };
        job.deliver(VERDICT, serde_json::to_vec(&verdict).map_err(Into::into));
    }

    fn note_contact(&mut self, tested: RaceCar, parked: Option<RaceCar>) {
        let take_flags = |car: RaceCar| {
            let field = car.release().layout.car_collisions;
            let flags = car.block().get(field);
            // SAFETY: the car has this layout. Only the graphics would clear these flags.
            unsafe { car.block().set(field, 0) };
            flags
        };
        let flags = take_flags(tested);
        let has_partner = parked.is_some_and(|car| take_flags(car) & HIT_CAR_OR_PIT_WALL != 0);
        let hit_solid = flags & HIT_CAR_OR_PIT_WALL != 0;
        self.verdict.hit_wall |= flags & HIT_BARRIER != 0 || (hit_solid && !has_partner);
        self.verdict.hit_car |= hit_solid && has_partner;
    }

    fn set_down(&self, car: RaceCar, Placing { place, angle, speed }: Placing) -> Option<()> {
        if speed == 0.0 {
            park(car);
        }
        self.bodies.with_body(car, |body| {
            body.set_motion(self.lying_at(place, angle, self.ride_height(body)), speed);
            // SAFETY: that is one of the game's places.
            unsafe { self.set_place(body.place(), place) };
        })
    }

    /// How high a body is above the ground now.
    fn ride_height(&self, body: Body) -> f32 {
        let [x, y, z] = body.position();
        let near = self.segments.iter().position(|&each| each == body.segment()).unwrap_or(0);
        z - self.track.ground(self.track.locate(Vec2::new(x, y), near)).height()
    }

    /// Position, roll, pitch and yaw of a car that lies parallel to the ground.
    fn lying_at(&self, place: Place, angle: f32, height: f32) -> [f32; 6] {
        const HALF_SPAN: f32 = 0.7;
        let road = self.track.pose(place);
        let pose = Pose { heading: wrap_angle(road.heading + angle), ..road };
        let ground = |local: Vec2| {
            self.track.ground(self.track.locate(pose.to_world(local), place.segment)).height()
        };
        let tilt = |axis: Vec2| {
            (ground(HALF_SPAN * axis) - ground(-HALF_SPAN * axis)).atan2(2.0 * HALF_SPAN)
        };
        [
            pose.position.x,
            pose.position.y,
            ground(Vec2::ZERO) + height,
            tilt(Vec2::Y),
            -tilt(Vec2::X),
            pose.heading,
        ]
    }

    /// # Safety
    /// One of the game's places must lie at the target.
    unsafe fn set_place(&self, target: Address, place: Place) {
        let point = self.track.pose(place).position;
        // SAFETY: as the caller promises, and the segment is the game's.
        unsafe {
            (self.locate)(
                self.segments[place.segment].pointer(),
                point.x,
                point.y,
                target.pointer(),
                0,
            )
        }
    }
}

fn park(car: RaceCar) {
    let gear = car.block().get(car.release().layout.control_gear);
    car.set_controls(Controls { gear, ..Controls::PARKED });
}

unsafe extern "C" fn timed_drive(slot: c_int, car: *mut c_void, race: *mut c_void) {
    let (Some(drive), _) = *lock(&TIMED) else { return };
    let before = os::thread_time();
    // SAFETY: this is the call that the game meant to make.
    unsafe { drive(slot, car, race) };
    let spent = os::thread_time().zip(before).map(|(now, before)| now - before);
    let mut timed = lock(&TIMED);
    timed.1 = timed.1.max(spent.unwrap_or_default().as_secs_f64() * 1e6);
}
