//! What the games call during a race. Speed Dreams does so from more than one thread.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::Mutex;

use super::Game;
use super::bindings::{SpeedDreamsCallbacks, TorcsCallbacks};
use super::guard::{guard, lock};
use super::library::Library;
use super::memory::Lent;
use super::seat::{Connection, Seat};

/// Tells the game to carry out the stop without showing its pit menu.
const SERVE_AT_ONCE: c_int = 0;

enum Stage {
    Connected(Connection),
    Seated(Box<Seat>),
}

/// Each slot's own state. A slot that was refused has none, and its callbacks do nothing.
static SLOTS: Mutex<BTreeMap<c_int, Stage>> = Mutex::new(BTreeMap::new());

pub fn clear_seats() {
    lock(&SLOTS).clear();
}

/// Fills the game's table of callbacks for a slot.
///
/// # Safety
/// `table` must be null or that table, in this game's form.
pub unsafe fn connect(
    game: Game,
    library: &'static dyn Library,
    slot: c_int,
    table: *mut c_void,
) -> c_int {
    if table.is_null() {
        return -1;
    }
    // SAFETY: as the caller promises.
    if let Some(status) = guard(|| unsafe { library.divert(game, slot, table) }).flatten() {
        return status;
    }
    // SAFETY: as the caller promises.
    let callbacks = unsafe {
        match game {
            Game::Torcs => table.cast::<TorcsCallbacks>().write(TorcsCallbacks {
                new_track: Some(new_track),
                new_race: Some(new_race),
                end_race: None,
                drive: Some(drive),
                pit: Some(pit),
                shutdown: Some(shutdown),
                slot,
            }),
            Game::SpeedDreams => table.cast::<SpeedDreamsCallbacks>().write(SpeedDreamsCallbacks {
                new_track: Some(new_track),
                new_race: Some(new_race),
                pause: Some(ignore),
                resume: Some(ignore),
                end_race: Some(ignore),
                drive: Some(drive),
                pit: Some(pit),
                shutdown: Some(shutdown),
                slot,
            }),
        }
        Lent::new(&table).identity()
    };
    let connection = Connection { game, slot, callbacks, library };
    guard(|| lock(&SLOTS).insert(slot, Stage::Connected(connection)));
    0
}

unsafe extern "C" fn new_track(
    slot: c_int,
    track: *mut c_void,
    car_params: *mut c_void,
    setup: *mut *mut c_void,
    race: *mut c_void,
) {
    let made = guard(|| {
        let mut slots = lock(&SLOTS);
        let connection = match slots.remove(&slot)? {
            Stage::Connected(connection) => connection,
            Stage::Seated(seat) => seat.connection(),
        };
        // SAFETY: these are the callback's arguments, with the handle of the car's figures.
        let seated = unsafe {
            let [track, car_params, race] = [&track, &car_params, &race].map(|it| Lent::new(it));
            Seat::new(connection, track, car_params, race)
        };
        let (seat, handle) = seated.inspect_err(|cause| refuse(slot, cause)).ok()?;
        slots.insert(slot, Stage::Seated(Box::new(seat)));
        Some(handle)
    });
    // SAFETY: the game passes the place for a handle, and reads it even if we have none.
    if let Some(setup) = unsafe { setup.as_mut() } {
        *setup = made.flatten().unwrap_or(ptr::null_mut());
    }
}

unsafe extern "C" fn new_race(slot: c_int, car: *mut c_void, race: *mut c_void) {
    // SAFETY: these are the callback's arguments.
    let (car, race) = unsafe { (Lent::new(&car), Lent::new(&race)) };
    with_seat(slot, |seat| {
        if let Err(cause) = seat.take_car(car, race) {
            refuse(slot, &cause);
        }
        // SAFETY: the game passes this slot's car and the race, which has all its cars by now.
        unsafe { seat.meet_rival(car, race) };
    });
}

unsafe extern "C" fn drive(slot: c_int, car: *mut c_void, race: *mut c_void) {
    // SAFETY: these are the callback's arguments.
    let (car, race) = unsafe { (Lent::new(&car), Lent::new(&race)) };
    // SAFETY: the game passes this slot's car and the race.
    if with_seat(slot, |seat| unsafe { seat.drive(car, race) }).is_none() {
        // SAFETY: likewise.
        with_seat(slot, |seat| unsafe { seat.get_over_panic(car, race) });
    }
}

unsafe extern "C" fn pit(slot: c_int, car: *mut c_void, race: *mut c_void) -> c_int {
    // SAFETY: the game passes this slot's car and the race.
    with_seat(slot, |seat| unsafe { seat.order_service(Lent::new(&car), Lent::new(&race)) });
    SERVE_AT_ONCE
}

extern "C" fn ignore(_: c_int, _: *mut c_void, _: *mut c_void) {}

unsafe extern "C" fn shutdown(slot: c_int) {
    // SAFETY: the games shut their robots down before they free the race.
    with_seat(slot, |seat| unsafe { seat.leave() });
    guard(|| lock(&SLOTS).remove(&slot));
}

/// Works on the slot's seat if it has one, and gives nothing after a panic.
fn with_seat(slot: c_int, work: impl FnOnce(&mut Seat)) -> Option<()> {
    guard(|| {
        if let Some(Stage::Seated(seat)) = lock(&SLOTS).get_mut(&slot) {
            work(seat);
        }
    })
}

fn refuse(slot: c_int, cause: &str) {
    log::error!("the driver in slot {slot} will not drive: {cause}");
}
