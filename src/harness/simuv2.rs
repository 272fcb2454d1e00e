//! The cars inside TORCS 1.3.7's physics module. No header declares them, so their layout is held
//! against what the game shows of each car before anything is written.

use std::ffi::c_void;

use glam::Vec2;

use crate::plugin::bindings::{FloatAt, PointerAt};
use crate::plugin::memory::{Address, Block, Identity, POINTER_BYTES, Readable};
use crate::plugin::race::RaceCar;

// In bytes. A motion is a pose, a velocity and an acceleration of six numbers each; a wheel's spin
// is followed by that of the step before.
const SIZE: i32 = 3472;
const LOCAL_MOTION: i32 = 2700;
const WORLD_MOTION: i32 = 2772;
const MOTION_BEFORE: i32 = 2868;
const PLACE: i32 = 2944;
const FIRST_WHEEL_SPIN: i32 = 548;
const WHEEL_SIZE: i32 = 384;
const FLOAT_BYTES: i32 = 4;
const VELOCITY: i32 = 6 * FLOAT_BYTES;

/// Near enough for any car, in metres: the wheels soon find their own speed.
const WHEEL_RADIUS: f32 = 0.33;
/// More than a step, or a collision's push, moves a car, in metres.
const MOST_DRIFT: f32 = 1.0;

/// The module's variable that points to its array of cars.
#[derive(Clone, Copy)]
pub struct Bodies(Identity);

/// One car of that array, known to have this file's layout.
#[derive(Clone, Copy)]
pub struct Body<'call>(Block<'call>);

impl Bodies {
    /// # Safety
    /// `module` must be the handle of the physics module, which stays loaded.
    pub unsafe fn of(module: *mut c_void) -> Bodies {
        // SAFETY: as the caller promises.
        Bodies(unsafe { Address::lent(&libc::dlsym(module, c"SimCarTable".as_ptr())).identity() })
    }

    /// Works on a car's body, unless that disagrees with the car as the last step left it.
    pub fn with_body(self, car: RaceCar, work: impl FnOnce(Body)) -> Option<()> {
        let variable = self.0.pointer();
        // SAFETY: the module stays loaded, and does not run meanwhile.
        let variable = unsafe { Address::lent(&variable) };
        let memory = Readable::during(variable).ok()?;
        let first = memory.block(variable, POINTER_BYTES)?.pointer_at(0);
        let so_far = memory.block(first, (car.index() as i32 + 1) * SIZE)?;
        let body = Body(so_far.element(car.index(), SIZE));
        body.agrees_with(car).then(|| work(body))
    }
}

impl<'call> Body<'call> {
    fn agrees_with(self, car: RaceCar) -> bool {
        let (at, state) = (&car.release.layout, car.state());
        let pair = |offset| Vec2::new(self.float(offset), self.float(offset + FLOAT_BYTES));
        let is_near = |motion| pair(motion).distance(state.pose.position) < MOST_DRIFT;
        let mut spins = (0..).zip(state.wheels);
        [LOCAL_MOTION, WORLD_MOTION, MOTION_BEFORE].into_iter().all(is_near)
            && pair(LOCAL_MOTION + VELOCITY) == state.velocity
            && self.segment() == car.block.get(at.car_segment).identity()
            && spins.all(|(index, it)| self.float(FIRST_WHEEL_SPIN + index * WHEEL_SIZE) == it.spin)
    }

    fn float(self, offset: i32) -> f32 {
        self.0.get(FloatAt::from(offset))
    }

    pub fn position(self) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.float(WORLD_MOTION + axis * FLOAT_BYTES))
    }

    pub fn segment(self) -> Identity {
        self.0.get(PointerAt::from(PLACE)).identity()
    }

    /// Where it keeps its place on the track.
    pub fn place(self) -> Address<'call> {
        self.0.element(1, PLACE).address()
    }

    /// Puts it into a pose (position, roll, pitch and yaw), rolling straight ahead.
    pub fn set_motion(self, pose: [f32; 6], speed: f32) {
        let velocity = speed * Vec2::from_angle(pose[5]);
        let motions =
            [(WORLD_MOTION, velocity), (MOTION_BEFORE, velocity), (LOCAL_MOTION, speed * Vec2::X)];
        for (offset, velocity) in motions {
            let motion = pose.into_iter().chain(velocity.to_array()).chain([0.0; 10]);
            // SAFETY: the body was found to have this layout.
            unsafe { set_floats(self.0, offset, motion) };
        }
        for spin in (0..4).map(|wheel| FIRST_WHEEL_SPIN + wheel * WHEEL_SIZE) {
            // SAFETY: likewise.
            unsafe { set_floats(self.0, spin, [speed / WHEEL_RADIUS; 2]) };
        }
    }
}

/// # Safety
/// That many numbers must lie at that offset in the block.
pub unsafe fn set_floats(block: Block, offset: i32, values: impl IntoIterator<Item = f32>) {
    for (value, index) in values.into_iter().zip(0..) {
        // SAFETY: as the caller promises.
        unsafe { block.set(FloatAt::from(offset + index * FLOAT_BYTES), value) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plugin::Game;
    use crate::plugin::release::known_releases;

    #[test]
    fn a_body_that_lies_four_bytes_off_is_refused() {
        let release = known_releases(Game::Torcs).next().unwrap();
        let at = &release.layout;
        for (shift, is_accepted) in [(0, true), (4, false)] {
            let (mut car, mut body) = (vec![0u8; at.car_size as usize], [0u8; SIZE as usize]);
            let (car, mut body) = (car.as_mut_ptr(), body.as_mut_ptr());
            // SAFETY: the test owns all this memory, and the offsets lie within it.
            let (car, bodies) = unsafe {
                let car = RaceCar::new(Address::lent(&car), release).unwrap();
                set_floats(car.block, at.car_x.offset, [120.0, 45.0]);
                for motion in [LOCAL_MOTION, WORLD_MOTION, MOTION_BEFORE] {
                    let block = Block::new(Address::lent(&body), SIZE).unwrap();
                    set_floats(block, motion + shift, [120.0, 45.0]);
                }
                (car, Bodies(Address::lent(&&raw mut body).identity()))
            };
            assert_eq!(bodies.with_body(car, |_| ()).is_some(), is_accepted);
        }
    }
}
