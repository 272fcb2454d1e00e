//! The cars inside a game's physics module. No header declares them, so their layout is held
//! against what the game shows of each car before anything is written.

use std::ffi::{CStr, c_void};
use std::iter::repeat_n;

use glam::Vec2;

use crate::plugin::bindings::{FloatAt, PointerAt};
use crate::plugin::memory::{Address, Identity, Lent, POINTER_BYTES, Readable, Writable};
use crate::plugin::race::RaceCar;

/// Where a physics module keeps what is moved, in bytes. A motion is a pose, a velocity and an
/// acceleration; a wheel's spin is followed by that of the step before.
pub struct BodyLayout {
    size: i32,
    local_motion: i32,
    world_motion: i32,
    motion_before: i32,
    place: i32,
    first_wheel_spin: i32,
    wheel_size: i32,
    /// The numbers in each part of a motion that are not used, between position and rotation.
    padding: usize,
}

/// Of TORCS 1.3.7.
pub const SIMUV2: BodyLayout = BodyLayout {
    size: 3472,
    local_motion: 2700,
    world_motion: 2772,
    motion_before: 2868,
    place: 2944,
    first_wheel_spin: 548,
    wheel_size: 384,
    padding: 0,
};

/// Of Speed Dreams' code of April 2025.
pub const SIMUV5: BodyLayout = BodyLayout {
    size: 6024,
    local_motion: 5124,
    world_motion: 5208,
    motion_before: 5320,
    place: 5408,
    first_wheel_spin: 876,
    wheel_size: 840,
    padding: 1,
};

const FLOAT_BYTES: i32 = 4;

/// Near enough for any car, in metres: the wheels soon find their own speed.
const WHEEL_RADIUS: f32 = 0.33;
/// More than a step, or a collision's push, moves a car, in metres.
const MOST_DRIFT: f32 = 1.0;

/// The module's variable that points to its array of cars. It is not exported on Windows.
pub const CAR_TABLE: &CStr = c"SimCarTable";

/// That variable.
#[derive(Clone, Copy)]
pub struct Bodies(Identity, &'static BodyLayout);

/// One car of that array, known to have that layout.
#[derive(Clone, Copy)]
pub struct Body<'call>(Writable<'call>, &'static BodyLayout);

impl Bodies {
    /// # Safety
    /// `table` must be null or the [`CAR_TABLE`] of a physics module that stays loaded.
    pub unsafe fn at(table: *mut c_void, layout: &'static BodyLayout) -> Bodies {
        // SAFETY: as the caller promises.
        Bodies(unsafe { Lent::new(&table) }.identity(), layout)
    }

    /// Works on a car's body, unless that disagrees with the car as the last step left it.
    pub fn with_body(self, car: RaceCar, work: impl FnOnce(Body)) -> Option<()> {
        let variable = self.0.pointer();
        // SAFETY: the module stays loaded, and does not run meanwhile.
        let variable = unsafe { Lent::new(&variable) };
        let memory = Readable::during(variable).ok()?;
        let first = memory.block(variable.address(), POINTER_BYTES)?.pointer_at(0);
        let so_far = memory.block(first, (car.index() as i32 + 1) * self.1.size)?;
        let start = so_far.element(car.index(), self.1.size).address().pointer();
        // SAFETY: it can be read, and leaves here only if it proves to be the module's body.
        let body = Body(unsafe { Writable::new(Lent::new(&start), self.1.size) }?, self.1);
        body.agrees_with(car).then(|| work(body))
    }
}

impl<'call> Body<'call> {
    fn agrees_with(self, car: RaceCar) -> bool {
        let (at, state) = (&car.release().layout, car.state());
        let pair = |offset| Vec2::new(self.float(offset), self.float(offset + FLOAT_BYTES));
        let is_near = |motion| pair(motion).distance(state.pose.position) < MOST_DRIFT;
        let mut spins = (0..).zip(state.wheels);
        [self.1.local_motion, self.1.world_motion, self.1.motion_before].into_iter().all(is_near)
            && pair(self.1.local_motion + (6 + self.1.padding as i32) * FLOAT_BYTES)
                == state.velocity
            && self.segment() == car.block().get(at.car_segment).identity()
            && spins.all(|(index, it)| {
                self.float(self.1.first_wheel_spin + index * self.1.wheel_size) == it.spin
            })
    }

    fn float(self, offset: i32) -> f32 {
        self.0.get(FloatAt::from(offset))
    }

    pub fn position(self) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.float(self.1.world_motion + axis * FLOAT_BYTES))
    }

    pub fn segment(self) -> Identity {
        self.0.get(PointerAt::from(self.1.place)).identity()
    }

    /// Where it keeps its place on the track.
    pub fn place(self) -> Address<'call> {
        self.0.element(1, self.1.place).address()
    }

    /// Puts it into a pose (position, roll, pitch and yaw), rolling straight ahead.
    pub fn set_motion(self, pose: [f32; 6], speed: f32) {
        let velocity = speed * Vec2::from_angle(pose[5]);
        let motions = [
            (self.1.world_motion, velocity),
            (self.1.motion_before, velocity),
            (self.1.local_motion, speed * Vec2::X),
        ];
        for (offset, velocity) in motions {
            let (position, rotation, padding) = (&pose[..3], &pose[3..], self.1.padding);
            let pose = position.iter().chain(repeat_n(&0.0, padding)).chain(rotation).copied();
            let motion = pose.chain(velocity.to_array()).chain(repeat_n(0.0, 10 + 2 * padding));
            // SAFETY: the body was found to have this layout.
            unsafe { set_floats(self.0, offset, motion) };
        }
        for spin in (0..4).map(|wheel| self.1.first_wheel_spin + wheel * self.1.wheel_size) {
            // SAFETY: likewise.
            unsafe { set_floats(self.0, spin, [speed / WHEEL_RADIUS; 2]) };
        }
    }
}

/// # Safety
/// That many numbers must lie at that offset in the block.
pub unsafe fn set_floats(block: Writable, offset: i32, values: impl IntoIterator<Item = f32>) {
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
            let (mut car, mut body) =
                (vec![0u8; at.car_size as usize], [0u8; SIMUV2.size as usize]);
            let (car, mut body) = (car.as_mut_ptr(), body.as_mut_ptr());
            // SAFETY: the test owns all this memory, and the offsets lie within it.
            let (car, bodies) = unsafe {
                let car = RaceCar::new(Lent::new(&car), release).unwrap();
                set_floats(car.block(), at.car_x.offset, [120.0, 45.0]);
                for motion in [SIMUV2.local_motion, SIMUV2.world_motion, SIMUV2.motion_before] {
                    let block = Writable::new(Lent::new(&body), SIMUV2.size).unwrap();
                    set_floats(block, motion + shift, [120.0, 45.0]);
                }
                (car, Bodies(Lent::new(&&raw mut body).identity(), &SIMUV2))
            };
            assert_eq!(bodies.with_body(car, |_| ()).is_some(), is_accepted);
        }
    }
}
