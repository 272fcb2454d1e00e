//! What a driver is shown of the rarer parts of a race, in each release's layout.

use super::*;
use crate::plugin::bindings::TEXT_BYTES;
use crate::plugin::memory::Field;
use crate::plugin::release::known_releases;

/// Zeroed memory that is never freed.
fn block(size: i32) -> Writable<'static> {
    let pointer = Box::leak(Box::new(vec![0u8; size as usize].leak().as_mut_ptr()));
    // SAFETY: it holds that many bytes for good.
    unsafe { Writable::new(Lent::new(pointer), size) }.unwrap()
}

fn car(release: &'static Release) -> RaceCar<'static> {
    RaceCar { block: block(release.layout.car_size), release }
}

fn race(cars: &[RaceCar<'static>]) -> Race<'static> {
    let (release, count) = (cars[0].release, cars.len() as i32);
    let (race, list) = (block(release.layout.race_size), block(count * POINTER_BYTES));
    for (index, car) in (0..).zip(cars) {
        put(car.block, release.layout.car_index, index);
        put(list, PointerAt::from(index * POINTER_BYTES), car.block.address());
    }
    put(race, release.layout.race_car_count, count);
    put(race, release.layout.race_cars, list.address());
    Race { block: race, release }
}

fn put<F: Field>(block: Writable<'static>, field: F, value: F::Value<'static>) {
    // SAFETY: the block is the test's own.
    unsafe { block.set(field, value) }
}

fn releases() -> impl Iterator<Item = &'static Release> {
    [Game::Torcs, Game::SpeedDreams].into_iter().flat_map(known_releases)
}

#[test]
fn others_are_those_still_on_the_track() {
    const LIFTED: i32 = 0x4;
    for release @ Release { layout: at, .. } in releases() {
        let cars @ [mate, own, gone, rival] = [(); 4].map(|()| car(release));
        put(mate.block, at.car_state, state::IN_PIT);
        put(mate.block, at.car_velocity_x, 0.9);
        put(gone.block, at.car_state, LIFTED);
        put(rival.block, at.car_state, state::FINISHED);
        put(rival.block, at.car_velocity_x, 30.0);
        put(rival.block, at.car_team, [b'x'; TEXT_BYTES as usize]);
        let others = race(&cars).others(own);
        let seen: Vec<_> =
            others.map(|it| (it.id, it.is_team_mate, it.is_in_pit, it.velocity.x)).collect();
        assert_eq!(seen, [(0, true, true, 0.0), (3, false, false, 30.0)], "{}", release.name);
    }
}

#[test]
fn a_shared_box_and_a_penalty_show_in_the_standing() {
    for release @ Release { layout: at, .. } in releases() {
        let (car, boxes) = (car(release), block(3 * at.box_size));
        let seen = || {
            let standing = car.standing(boxes.address().identity());
            (standing.pit_box, standing.pit_box_taken, standing.penalty)
        };
        assert_eq!(seen(), (None, false, None));

        let (own_box, penalty) = (boxes.element(2, at.box_size), block(at.penalty_size));
        put(car.block, at.car_box, own_box.address());
        put(car.block, at.car_penalty, penalty.address());
        put(own_box, at.box_occupant, FREE_BOX);
        put(penalty, at.penalty_kind, 1);
        assert_eq!(seen(), (Some(2), false, Some(Penalty::DriveThrough)));

        put(own_box, at.box_occupant, 1);
        put(penalty, at.penalty_kind, 2);
        assert_eq!(seen(), (Some(2), true, Some(Penalty::StopAndGo)));

        const SLOW_DOWN: i32 = 5;
        put(penalty, at.penalty_kind, SLOW_DOWN);
        assert_eq!(seen().2, None);
    }
}

#[test]
fn tyres_wear_only_in_speed_dreams() {
    for release @ Release { layout: at, .. } in releases() {
        let car = car(release);
        put(car.block.element(3, at.wheel_size), at.wheel_condition, 0.8);
        put(car.block.element(3, at.wheel_size), at.wheel_tread, 0.5);
        let wheel = car.state().wheels[3];
        let expected = if release.game() == Game::Torcs { (1.0, 1.0) } else { (0.8, 0.5) };
        assert_eq!((wheel.condition, wheel.tread), expected, "{}", release.name);
    }
}

#[test]
fn a_newer_torcs_shows_its_wear_and_keeps_its_offer_of_tyres() {
    let mut layout = known_releases(Game::Torcs).next().unwrap().layout;
    (layout.wheel_wear, layout.wheel_condition) = (layout.wheel_condition, (-1).into());
    layout.service_new_tyres = (layout.car_callbacks.offset - 4).into();
    let car = car(Box::leak(Box::new(Release { name: "newer", layout })));
    put(car.block, layout.wheel_wear, 0.25);
    put(car.block, layout.service_new_tyres, 1);
    car.set_service(Service::default());
    assert_eq!((car.state().wheels[0].tread, car.block.get(layout.service_new_tyres)), (0.75, 1));
}
