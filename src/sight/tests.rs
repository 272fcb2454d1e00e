use std::f32::consts::{FRAC_PI_2, PI};

use super::camera::{EYE_HEIGHT, FIELD_OF_VIEW};
use super::canvas::Colour;
use super::scenery::{LAND, ROAD, SKY};
use super::{Camera, Fan, Lidar, Sight};
use crate::car::{Conditions, Controls, Level};
use crate::fixtures;
use crate::geometry::Side;
use crate::physics::{self, Vehicle};
use crate::race::{Event, Rules};
use crate::sim::{Race, Seat};

const WIDTH: usize = 200;
const HEIGHT: usize = 120;

/// With a car at each distance, offset and angle.
fn staged(track: &str, cars: &[[f32; 3]]) -> Race<Seat> {
    let track = fixtures::track(track);
    let spec = physics::spec(&fixtures::car("car1-trb1"), Conditions::torcs(Level::SemiPro));
    let (spec, mut race) = (spec.unwrap(), Race::new(track.clone(), Event::race(1, Rules::TORCS)));
    for &[distance, offset, angle] in cars {
        let vehicle =
            Vehicle::new(spec.clone().into(), &track, track.place(distance, offset), angle);
        race.enter_at(Seat::Held(Controls::PARKED), vehicle);
    }
    race
}

fn picture(race: &Race<Seat>) -> Vec<Colour> {
    let bytes = Camera::new(&race.track).picture(&Sight::of(race, 0), [WIDTH, HEIGHT]);
    bytes.as_chunks().0.to_vec()
}

/// Where a pinhole camera in a level car shows a point, given from the middle of its floor.
fn pixel_of([ahead, left, up]: [f32; 3]) -> usize {
    let scale = 0.5 * WIDTH as f32 / (0.5 * FIELD_OF_VIEW).to_radians().tan() / ahead;
    let row = 0.5 * HEIGHT as f32 - scale * (up - EYE_HEIGHT);
    row as usize * WIDTH + (0.5 * WIDTH as f32 - scale * left) as usize
}

#[test]
fn the_road_ends_where_its_edge_is() {
    // The game's file makes this road 15 m wide, and straight and level here.
    let picture = picture(&staged("g-track-1", &[[20.0, 4.5, 0.0]]));
    let shown = |left: f32| picture[pixel_of([8.0, left, -0.1])];
    assert_eq!([shown(-5.0), shown(2.7), picture[0]], [ROAD, ROAD, SKY]);
    assert!(![ROAD, SKY, LAND].contains(&shown(3.4)));
}

#[test]
fn a_car_hides_what_is_behind_it_and_only_that() {
    let own = [20.0, 0.0, 0.0];
    let [alone, ahead, in_line, astern] = [
        &[own][..],
        &[own, [35.0, 3.0, 0.0]],
        &[own, [35.0, 3.0, 0.0], [42.5, 4.5, 0.0]],
        &[own, [10.0, 0.0, 0.0]],
    ]
    .map(|cars| picture(&staged("g-track-1", cars)));
    let (tail, mirrored) = (pixel_of([12.8, 3.0, 0.6]), pixel_of([12.8, -3.0, 0.6]));
    assert!(ahead[tail] != alone[tail] && ahead[mirrored] == alone[mirrored]);
    assert_eq!(in_line[pixel_of([20.2, 4.5, 0.3])], ahead[pixel_of([20.2, 4.5, 0.3])]);
    assert!(astern == alone);
}

#[test]
fn there_is_ground_before_the_car_all_round_a_hilly_lap() {
    let mut race = staged("corkscrew", &[[0.0; 3]]);
    let (track, camera) = (race.track.clone(), Camera::new(&race.track));
    for step in 0..300 {
        let place = track.place(track.length() * step as f32 / 300.0, 0.0);
        race.entrants[0].vehicle.put(&track, place, [0.0, FRAC_PI_2, PI][step % 3], 0.0);
        let bytes = camera.picture(&Sight::of(&race, 0), [64, 64]);
        assert_eq!(bytes.as_chunks().0[63 * 64..], [ROAD; 64], "{step}");
    }
    assert_eq!(camera.picture(&Sight::of(&race, 0), [1, 3]).len(), 9);
}

#[test]
fn the_lidar_meets_a_car_ahead_and_astern() {
    // The game's file makes the car 4.52 m long.
    let race = staged("g-track-1", &[[30.0, 0.0, 0.0], [50.0, 0.0, 0.0], [20.0, 0.0, 0.0]]);
    let fan = Fan::new(&[180.0, 0.0, -180.0, 179.0]);
    let ranges = Lidar::new(&race.track).ranges(&Sight::of(&race, 0), &fan);
    for (range, between_middles) in ranges.into_iter().zip([10.0, 20.0, 10.0, 10.0]) {
        assert!((range - (between_middles - 2.26)).abs() < 0.02, "{range}");
    }
}

#[test]
fn on_and_off_the_road_each_ray_ends_at_the_wall_that_a_car_would_hit() {
    let degrees: Vec<f32> = (0..36).map(|ray| 10.0 * ray as f32 - 177.0).collect();
    for name in ["aalborg", "corkscrew", "wheel-2"] {
        let mut race = staged(name, &[[0.0; 3]]);
        let (track, lidar) = (race.track.clone(), Lidar::new(&race.track));
        for step in 0..60 {
            let mut place = track.place(track.length() * step as f32 / 60.0, 0.0);
            let side = Side::BOTH[step % 2];
            place.offset = side.sign() * (track.segment(place).half_width() + 2.0);
            place.offset = side.sign() * place.offset.abs().min(track.to_wall(place, side) - 1.0);
            race.entrants[0].vehicle.put(&track, place, step as f32, 0.0);
            let (sight, heading) = (Sight::of(&race, 0), race.entrants[0].vehicle.pose().heading);
            for (ray, range) in degrees.iter().zip(lidar.ranges(&sight, &Fan::new(&degrees))) {
                let direction = glam::Vec2::from_angle(heading - ray.to_radians());
                let mut near = place;
                for share in (1..=50).map(|it| it as f32 / 50.0) {
                    let point = sight.own.frame.translation.truncate() + share * range * direction;
                    near = track.locate(point, near.segment);
                    let beyond = near.offset.abs() - track.to_barrier(near, Side::of(near.offset));
                    assert!(beyond < 0.3 || share == 1.0, "{name} {step} {ray}: through a wall");
                }
                let is_by_a_wall = [-0.3, 0.3].into_iter().any(|along| {
                    let at = track.place(track.distance(near) + along, 0.0);
                    near.offset.abs() > track.to_wall(at, Side::of(near.offset)) - 0.3
                });
                assert!(is_by_a_wall || range == 200.0, "{name} {step} {ray}: {range}");
            }
        }
    }
}
