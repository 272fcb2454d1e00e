//! The steward of the races that the program runs in TORCS. The game loads it as its physics
//! module; it passes every call on to the real one, and watches all cars at each step.

use std::ffi::{CString, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::sync::Mutex;

use super::Game;
use super::bindings::{Connect, ModuleEntry, TorcsPhysics};
use super::guard::{guard, lock};
use super::job::{Job, Task};
use super::memory::{Address, Readable};
use super::race::{Race, RaceCar};
use super::release::{Release, UNKNOWN, known_releases};
use super::staging::Director;
use super::watch::Watch;

struct Steward {
    job: Job,
    connect: Connect,
    physics: Option<TorcsPhysics>,
    /// Known once the first car has been added.
    release: Option<&'static Release>,
    /// Known once the first step has been taken.
    race: Option<Address>,
    watch: Watch,
    /// The handle of the real physics module, and the track that it was started on.
    module: Address,
    track: Address,
    /// Present while a mishap is staged.
    director: Option<Director>,
}

static STEWARD: Mutex<Option<Steward>> = Mutex::new(None);

fn with_steward<T>(work: impl FnOnce(&mut Steward) -> Option<T>) -> Option<T> {
    guard(|| work(lock(&STEWARD).as_mut()?)).flatten()
}

/// # Safety
/// `entries` must point to ten zeroed entries.
#[unsafe(no_mangle)]
unsafe extern "C" fn unstuck_steward(entries: *mut ModuleEntry) -> c_int {
    let loaded = guard(|| {
        let job = Job::current()?;
        let path = CString::new(job.physics.as_os_str().as_bytes()).ok()?;
        let name = CString::new(job.physics.file_stem()?.as_bytes()).ok()?;
        // SAFETY: the program names the game's physics module, whose entry has its file's name.
        let (module, connect) = unsafe {
            let module =
                Some(libc::dlopen(path.as_ptr(), libc::RTLD_NOW)).filter(|it| !it.is_null())?;
            let entry: Option<unsafe extern "C" fn(*mut ModuleEntry) -> c_int> =
                std::mem::transmute(libc::dlsym(module, name.as_ptr()));
            entry?(entries);
            (module.into(), (*entries).connect.replace(connect))
        };
        let watch = Watch::default();
        *lock(&STEWARD) = Some(Steward {
            job,
            connect,
            physics: None,
            release: None,
            race: None,
            watch,
            module,
            track: Address::default(),
            director: None,
        });
        Some(())
    });
    loaded.flatten().map_or(-1, |()| 0)
}

unsafe extern "C" fn connect(index: c_int, table: *mut c_void) -> c_int {
    // SAFETY: the game passes its table for a physics module.
    let connected = with_steward(|steward| unsafe {
        steward.connect?(index, table);
        let physics = table.cast::<TorcsPhysics>().as_mut()?;
        steward.physics = Some(*physics);
        physics.start = Some(start);
        physics.add_car = Some(add_car);
        physics.step = Some(step);
        physics.shutdown = Some(shutdown);
        Some(())
    });
    connected.map_or(-1, |()| 0)
}

unsafe extern "C" fn start(cars: c_int, track: *mut c_void, fuel_factor: f32, damage_factor: f32) {
    with_steward(|steward| {
        steward.track = track.into();
        // SAFETY: the game passes what the real module expects.
        unsafe { steward.physics?.start?(cars, track, fuel_factor, damage_factor) };
        Some(())
    });
}

unsafe extern "C" fn add_car(car: *mut c_void, engine: *mut c_void) {
    with_steward(|steward| {
        let Some(release) = steward.release.or_else(|| identify(car.into())) else {
            log::error!("{UNKNOWN}");
            steward.job.end_game()
        };
        steward.release = Some(release);
        // SAFETY: the game passes a car, and its release is known.
        unsafe {
            let entered = RaceCar::new(car.into(), release)?;
            entered.block.set(release.layout.car_level, steward.job.level);
            if let (Task::Mishap(mishap), None) = (&steward.job.task, &steward.director) {
                steward.director = Director::new(*mishap, steward.track, steward.module, release);
            }
            steward.director.as_ref().inspect(|director| director.line_up(entered));
            steward.physics?.add_car?(car, engine);
        }
        Some(())
    });
}

/// The release whose table finds a robot's callbacks at the far end of a car.
fn identify(car: Address) -> Option<&'static Release> {
    let memory = Readable::now().ok()?;
    known_releases(Game::Torcs).find(|Release { layout, .. }| {
        let car = memory.block(car, layout.car_size);
        let callbacks = car.and_then(|car| memory.block(car.get(layout.car_callbacks), 8));
        callbacks.is_some_and(|table| memory.block(table.pointer_at(0), 1).is_some())
    })
}

unsafe extern "C" fn step(race: *mut c_void, seconds: f64, telemetry_car: c_int) {
    with_steward(|steward| {
        steward.race = Some(race.into());
        // SAFETY: the game passes the race, and what the real module expects.
        unsafe {
            steward.observe();
            if let Some(director) = &mut steward.director {
                director.direct(Race::new(race.into(), steward.release?)?, &steward.job);
            }
            let step = steward.physics?.step?;
            steward.watch.physics.time(|| {
                step(race, seconds, telemetry_car);
                seconds
            });
        }
        Some(())
    });
}

unsafe extern "C" fn shutdown() {
    // SAFETY: the game shuts its physics down before it frees the race.
    with_steward(|steward| unsafe {
        steward.observe();
        steward.watch.deliver(&steward.job);
        steward.director.as_ref().inspect(|director| director.deliver(None, &steward.job));
        steward.physics?.shutdown?();
        Some(())
    });
}

impl Steward {
    /// Looks at what the last step, and the rules after it, have made of the race.
    ///
    /// # Safety
    /// The race must still exist.
    unsafe fn observe(&mut self) -> Option<()> {
        // SAFETY: as the caller promises.
        let race = unsafe { Race::new(self.race?, self.release?) }?;
        self.watch.observe(race, |car| car.block.get(car.release.layout.car_step_collisions));
        Some(())
    }
}
