//! A small driver of one's own, raced against unstuck in the offline model:
//! `cargo run --release --example own_driver`.

use unstuck::{Controls, Error, Finish, Pilot, Race, View};

/// What it trusts the tyres with in a turn and under braking, in m/s² on a road of friction 1.
const CORNERING: f32 = 11.0;
const BRAKING: f32 = 7.0;

/// Follows the centre line, and brakes for each turn in sight.
struct CentreLiner;

impl Pilot for CentreLiner {
    fn drive(&mut self, view: &View) -> Controls {
        let [speed, _] = view.velocity();
        let [ahead, left] = view.road_point(5.0 + 0.3 * speed, 0.0);
        let too_fast_by = speed - safe_speed(view);
        let mut controls = Controls::default();
        controls.steer = left.atan2(ahead) / view.steer_lock();
        controls.throttle = (-0.3 * too_fast_by).min(0.5 + speed / 60.0);
        controls.brake = (0.1 * too_fast_by).min(0.3);
        controls.gear = match view.revs() {
            0.95.. => view.gear() + 1,
            ..0.5 => view.gear() - 1,
            _ => view.gear(),
        }
        .clamp(1, view.top_gear());
        controls
    }
}

/// The highest speed from which it can still slow down for all of the next 300 m.
fn safe_speed(view: &View) -> f32 {
    let allowed = |ahead: f32| {
        let in_turn = CORNERING / view.road_curvature(ahead).abs();
        (view.road_friction(ahead) * (in_turn + 2.0 * BRAKING * ahead)).sqrt()
    };
    (0..60).map(|step| allowed(5.0 * step as f32)).fold(f32::INFINITY, f32::min)
}

fn race() -> Result<Vec<Finish>, Error> {
    let mut race = Race::new("g-track-2", 3)?;
    race.enter("car1-trb1", CentreLiner)?;
    race.enter_unstuck("car1-trb1")?;
    Ok(race.run())
}

fn main() -> Result<(), Error> {
    for (name, finish) in ["centre liner", "unstuck"].iter().zip(race()?) {
        let best = finish.best_lap_s.map_or("none".to_owned(), |lap| format!("{lap:.2} s"));
        println!("{name}: position {}, best lap {best}, damage {}", finish.position, finish.damage);
    }
    Ok(())
}

#[test]
fn it_finishes_behind_unstuck() {
    let [own, unstuck] = &race().unwrap()[..] else { panic!("two cars started") };
    assert!(own.finished && own.best_lap_s.is_some(), "{own:?}");
    assert_eq!((unstuck.position, own.position), (1, 2));
}
