use super::*;

/// Checks on the grid that what it is shown fits together, and never moves.
struct Surveyor<'a>(&'a mut u32);

impl Pilot for Surveyor<'_> {
    fn drive(&mut self, view: &View) -> Controls {
        if view.time() < 0.0 {
            let [ahead, left] = view.road_point(10.0, 0.0);
            assert!((ahead - 10.0).abs() < 0.01 && (left + view.offset()).abs() < 0.01);
            assert!((view.offset().abs() - view.road_width(0.0) / 6.0).abs() < 0.01);
            assert!(view.angle_to_road().abs() < 1e-3 && view.road_curvature(0.0) == 0.0);
            let others: Vec<[f32; 2]> = view.others().collect();
            assert!(others.len() == 1 && (others[0][0] - 10.0).abs() < 0.01);
            *self.0 += 1;
        }
        Controls { brake: 1.0, throttle: f32::NAN, ..Controls::default() }
    }
}

#[test]
fn a_guest_sees_the_road_and_is_taken_out_if_it_does_not_drive() {
    let mut ticks_on_grid = 0;
    let mut race = Race::new("e-track-5", 1).unwrap();
    race.enter_unstuck("car1-trb1").unwrap();
    race.enter("p406", Surveyor(&mut ticks_on_grid)).unwrap();
    let results = race.run();
    assert_eq!(
        results.iter().map(|it| (it.position, it.finished)).collect::<Vec<_>>(),
        [(1, true), (2, false)]
    );
    assert!(ticks_on_grid > 40);
}

#[test]
fn a_misspelt_track_is_an_error_that_offers_the_right_name() {
    let message = Race::new("alborg", 1).err().unwrap().to_string();
    assert!(message.contains("did you mean \"aalborg\""), "{message}");
}
