//! Lends some of our slots in Speed Dreams to a guest's library. That game has no physics proxy, and a
//! guest has no hooks, so each call is passed on from here, where the race can be watched.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::sync::Mutex;

use super::hooks::JobHooks;
use super::job::{Guest, Job};
use super::module::Module;
use crate::plugin::Game;
use crate::plugin::bindings::SpeedDreamsCallbacks;
use crate::plugin::guard::{guard, lock};
use crate::plugin::hooks::Hooks;
use crate::plugin::memory::{Identity, Lent, Readable};
use crate::plugin::race::{Race, RaceCar};
use crate::plugin::release::Release;
use crate::plugin::survey::Survey;
use crate::race::OtherCar;
use crate::track::Track;

struct Relay {
    /// The guest's own callbacks, with its own number for the slot.
    guest: SpeedDreamsCallbacks,
    /// The game's table, which now holds ours.
    table: Identity,
    hooks: JobHooks,
    /// The releases that have made sense of the track, and then the one that has of the car.
    candidates: Vec<&'static Release>,
    release: Option<&'static Release>,
    first_box: Identity,
    others: Vec<OtherCar>,
}

static RELAYS: Mutex<BTreeMap<c_int, Relay>> = Mutex::new(BTreeMap::new());

fn with_relay<T>(slot: c_int, work: impl FnOnce(&mut Relay) -> Option<T>) -> Option<T> {
    guard(|| work(lock(&RELAYS).get_mut(&slot)?)).flatten()
}

/// # Safety
/// `table` must be Speed Dreams' table of callbacks, and the guest's library a robot.
pub unsafe fn connect(job: Job, guest: &Guest, slot: c_int, table: *mut c_void) -> Option<()> {
    let own_slot = slot - guest.first_slot;
    // SAFETY: as the caller promises.
    let (callbacks, identity) = unsafe {
        let entries = Module::load(&guest.library)?.greet()?;
        entries.iter().find(|entry| entry.slot == own_slot)?.connect?(own_slot, table);
        (table.cast::<SpeedDreamsCallbacks>().as_mut()?, Lent::new(&table).identity())
    };
    let relay = Relay {
        guest: *callbacks,
        table: identity,
        hooks: JobHooks::new(job, Game::SpeedDreams, slot),
        candidates: Vec::new(),
        release: None,
        first_box: Identity::default(),
        others: Vec::new(),
    };
    lock(&RELAYS).insert(slot, relay);
    *callbacks = SpeedDreamsCallbacks {
        new_track: Some(new_track),
        new_race: Some(new_race),
        pause: Some(ignore),
        resume: Some(ignore),
        end_race: Some(ignore),
        drive: Some(drive),
        pit: Some(pit),
        shutdown: Some(shutdown),
        slot,
    };
    Some(())
}

unsafe extern "C" fn new_track(
    slot: c_int,
    track: *mut c_void,
    car_params: *mut c_void,
    setup: *mut *mut c_void,
    race: *mut c_void,
) {
    with_relay(slot, |relay| {
        // SAFETY: these are the callback's arguments.
        let (track, race) = unsafe {
            relay.guest.new_track?(relay.guest.slot, track, car_params, setup, race);
            (Lent::new(&track), Lent::new(&race))
        };
        // The guest has said so if the release is unknown.
        let survey = Survey::take(Game::SpeedDreams, track, race).ok()?;
        relay.candidates = survey.candidates.iter().map(|it| it.release).collect();
        relay.first_box = survey.first_box;
        relay.hooks.watch(&Track::try_from(survey.layout).ok()?);
        Some(())
    });
}

unsafe extern "C" fn new_race(slot: c_int, car: *mut c_void, race: *mut c_void) {
    with_relay(slot, |relay| {
        // SAFETY: these are the callback's arguments.
        let car = unsafe {
            relay.guest.new_race?(relay.guest.slot, car, race);
            Lent::new(&car)
        };
        let memory = Readable::during(car).ok()?;
        let fitting = relay.candidates.iter().filter(|Release { layout, .. }| {
            let block = memory.block(car.address(), layout.car_size);
            block.is_some_and(|it| it.get(layout.car_callbacks).identity() == relay.table)
        });
        relay.release = fitting.min_by_key(|release| release.layout.car_size).copied();
        Some(())
    });
}

unsafe extern "C" fn drive(slot: c_int, car: *mut c_void, race: *mut c_void) {
    // SAFETY: the game passes this slot's car and the race, and its release is known.
    with_relay(slot, |relay| unsafe {
        let own = RaceCar::new(Lent::new(&car), relay.release?)?;
        let running = Race::new(Lent::new(&race), relay.release?)?;
        let view = running.view(own, relay.first_box, &mut relay.others);
        match relay.hooks.on_tick(running, &view) {
            Some(controls) => own.set_controls(controls),
            None => relay.guest.drive?(relay.guest.slot, car, race),
        }
        Some(())
    });
}

unsafe extern "C" fn pit(slot: c_int, car: *mut c_void, race: *mut c_void) -> c_int {
    // SAFETY: these are the callback's arguments.
    let answer = with_relay(slot, |it| Some(unsafe { it.guest.pit?(it.guest.slot, car, race) }));
    answer.unwrap_or_default()
}

extern "C" fn ignore(_: c_int, _: *mut c_void, _: *mut c_void) {}

unsafe extern "C" fn shutdown(slot: c_int) {
    // SAFETY: the game shuts its robots down before it frees the race.
    with_relay(slot, |relay| unsafe {
        relay.hooks.on_shutdown();
        relay.guest.shutdown?(relay.guest.slot);
        Some(())
    });
}
