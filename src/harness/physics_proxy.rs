//! Stands in for TORCS's physics module in the races that the program runs. It passes every call
//! on to the real one, and watches all cars at each step.

use std::ffi::{c_int, c_void};
use std::sync::Mutex;

use super::bodies::{Bodies, CAR_TABLE, SIMUV2};
use super::camera;
use super::job::{Job, Task};
use super::module::Module;
use super::monitor::Monitor;
use super::staging::Stager;
use crate::plugin::Game;
use crate::plugin::bindings::{Connect, ModuleEntry, TorcsPhysics};
use crate::plugin::guard::{guard, lock};
use crate::plugin::memory::{Identity, Lent, Readable};
use crate::plugin::race::{Race, RaceCar};
use crate::plugin::release::{Release, UNKNOWN, known_releases};
use crate::plugin::track::Reader;
use crate::track::Track;

struct Proxy {
    job: Job,
    connect: Connect,
    physics: Option<TorcsPhysics>,
    /// Known once the first car has been added.
    release: Option<&'static Release>,
    /// Known once the first step has been taken.
    race: Option<Identity>,
    monitor: Monitor,
    bodies: Bodies,
    track: Identity,
    /// Present while a mishap is staged.
    stager: Option<Stager>,
}

static PROXY: Mutex<Option<Proxy>> = Mutex::new(None);

fn with_proxy<T>(work: impl FnOnce(&mut Proxy) -> Option<T>) -> Option<T> {
    guard(|| work(lock(&PROXY).as_mut()?)).flatten()
}

/// # Safety
/// `entries` must point to ten zeroed entries.
#[unsafe(no_mangle)]
unsafe extern "C" fn unstuck_physics(entries: *mut ModuleEntry) -> c_int {
    let loaded = guard(|| {
        let job = Job::current()?;
        // SAFETY: the program names the game's modules, and the caller vouches for the entries.
        let (bodies, connect) = unsafe {
            let module = Module::load(&job.modules.join("simu/simuv2"))?;
            module.enter("simuv2", entries)?;
            (Bodies::at(module.symbol(CAR_TABLE), &SIMUV2), (*entries).connect.replace(connect))
        };
        *lock(&PROXY) = Some(Proxy {
            job,
            connect,
            physics: None,
            release: None,
            race: None,
            monitor: Monitor::default(),
            bodies,
            track: Identity::default(),
            stager: None,
        });
        Some(())
    });
    loaded.flatten().map_or(-1, |()| 0)
}

unsafe extern "C" fn connect(index: c_int, table: *mut c_void) -> c_int {
    // SAFETY: the game passes its table for a physics module.
    let connected = with_proxy(|proxy| unsafe {
        proxy.connect?(index, table);
        let physics = table.cast::<TorcsPhysics>().as_mut()?;
        proxy.physics = Some(*physics);
        physics.start = Some(start);
        physics.add_car = Some(add_car);
        physics.step = Some(step);
        physics.shutdown = Some(shutdown);
        Some(())
    });
    connected.map_or(-1, |()| 0)
}

unsafe extern "C" fn start(
    cars: c_int,
    track: *mut c_void,
    fuel_factor: f32,
    damage_factor: f32,
    tyre_factor: f32,
) {
    with_proxy(|proxy| {
        // SAFETY: the game passes what the real module expects.
        unsafe {
            proxy.track = Lent::new(&track).identity();
            proxy.physics?.start?(cars, track, fuel_factor, damage_factor, tyre_factor);
        }
        Some(())
    });
}

unsafe extern "C" fn add_car(car: *mut c_void, engine: *mut c_void) {
    with_proxy(|proxy| {
        let track = proxy.track.pointer();
        // SAFETY: the game passes a car, and keeps the track for the whole race.
        let (address, track) = unsafe { (Lent::new(&car), Lent::new(&track)) };
        let Some(release) = proxy.release.or_else(|| identify(address)) else {
            log::error!("{UNKNOWN}");
            proxy.job.end_game()
        };
        proxy.release = Some(release);
        camera::roll(&proxy.job, || {
            let memory = Readable::during(track).ok()?;
            Track::try_from(Reader::new(&memory, &release.layout, track.address())?.layout()?).ok()
        });
        // SAFETY: the game passes a car, and its release is known.
        unsafe {
            let entered = RaceCar::new(address, release)?;
            entered.block().set(release.layout.car_level, proxy.job.level);
            if let (Task::Mishap(mishap), None) = (&proxy.job.task, &proxy.stager) {
                proxy.stager = Stager::new(*mishap, track, proxy.bodies, release);
            }
            proxy.stager.as_ref().inspect(|stager| stager.line_up(entered));
            proxy.physics?.add_car?(car, engine);
        }
        Some(())
    });
}

/// The release whose table finds a robot's callbacks at the far end of a car.
fn identify(car: Lent) -> Option<&'static Release> {
    let memory = Readable::during(car).ok()?;
    let fitting = known_releases(Game::Torcs).filter(|Release { layout, .. }| {
        let car = memory.block(car.address(), layout.car_size);
        let callbacks = car.and_then(|car| memory.block(car.get(layout.car_callbacks), 8));
        callbacks.is_some_and(|table| memory.block(table.pointer_at(0), 1).is_some())
    });
    // A larger one has looked beyond the car.
    fitting.min_by_key(|release| release.layout.car_size)
}

unsafe extern "C" fn step(race: *mut c_void, seconds: f64, telemetry_car: c_int) {
    with_proxy(|proxy| {
        // SAFETY: the game passes the race, and what the real module expects.
        unsafe {
            let address = Lent::new(&race);
            proxy.race = Some(address.identity());
            proxy.observe();
            let running = Race::new(address, proxy.release?)?;
            proxy.job.announce_time(running.time());
            if let Some(stager) = &mut proxy.stager {
                stager.before_step(running, &proxy.job);
            }
            let step = proxy.physics?.step?;
            proxy.monitor.physics.time(|| {
                step(race, seconds, telemetry_car);
                seconds
            });
        }
        Some(())
    });
}

unsafe extern "C" fn shutdown() {
    // SAFETY: the game shuts its physics down before it frees the race.
    with_proxy(|proxy| unsafe {
        proxy.observe();
        proxy.monitor.deliver(&proxy.job);
        proxy.stager.as_ref().inspect(|stager| stager.deliver(None, &proxy.job));
        proxy.physics?.shutdown?();
        Some(())
    });
}

impl Proxy {
    /// Looks at what the last step, and the rules after it, have made of the race.
    ///
    /// # Safety
    /// The race must still exist.
    unsafe fn observe(&mut self) -> Option<()> {
        let race = self.race?.pointer();
        // SAFETY: as the caller promises.
        let race = unsafe { Race::new(Lent::new(&race), self.release?) }?;
        self.monitor.observe(race, |car| car.block().get(car.release().layout.car_step_collisions));
        Some(())
    }
}
