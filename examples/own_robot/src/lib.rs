//! A robot for TORCS and Speed Dreams, to copy and make your own.

#![forbid(unsafe_code)]

use unstuck::{Briefing, Controls, NeverStuck, Pilot, RacingLine, View};

unstuck::robot!("follower", robot);

fn robot(briefing: &Briefing) -> NeverStuck<LineFollower> {
    let pilot = LineFollower {
        line: briefing.racing_line(),
        pace: briefing.constant("pace", 0.8),
        // Two laps' worth, at 0.8 litres a kilometre.
        reserve_litres: 1.6e-3 * briefing.lap_length(),
    };
    NeverStuck::new(briefing, pilot)
}

/// Steers for a point on unstuck's line, at a share of its speed, and queues behind other cars.
struct LineFollower {
    line: RacingLine,
    pace: f32,
    reserve_litres: f32,
}

impl Pilot for LineFollower {
    fn drive(&mut self, view: &View) -> Controls {
        let ([speed, _], here) = (view.velocity(), view.distance());
        let look_ahead = 5.0 + 0.3 * speed;
        let [ahead, left] = view.road_point(look_ahead, 0.7 * self.line.offset(here + look_ahead));

        let mut target = self.pace * self.line.speed_limit(here + look_ahead);
        for car in view.opponents() {
            if car.gap > 0.0 && (car.offset - view.offset()).abs() < 2.5 {
                target = target.min(car.velocity[0].abs() + 0.5 * (car.gap - 6.0));
            }
        }
        let wheelspin = view.wheel_speeds().into_iter().fold(speed, f32::max) - speed;

        let mut controls = Controls::default();
        controls.steer = left.atan2(ahead) / view.steer_lock();
        controls.throttle = (0.3 * (target - speed)).min(1.5 - 0.4 * wheelspin);
        controls.brake = (0.1 * (speed - target)).min(0.6);
        controls.gear = match view.revs() {
            0.95.. if wheelspin < 4.0 => view.gear() + 1,
            ..0.5 => view.gear() - 1,
            _ => view.gear(),
        }
        .clamp(1, view.top_gear());
        controls.wants_pit = view.fuel() < self.reserve_litres && view.laps_left() > 1;
        controls
    }
}

#[test]
fn it_finishes_with_a_stop_for_fuel_under_either_games_rules() -> Result<(), unstuck::Error> {
    for (game, track, car) in
        [("torcs", "g-track-1", "car1-trb1"), ("speed-dreams", "jarama", "sc-cavallo-360")]
    {
        let mut race = unstuck::Race::in_game(game, track, 4)?;
        race.enter_robot(car, Some("tuning.xml"), robot)?;
        let finish = &race.run()[0];
        assert!(finish.finished && finish.pit_stops == 1, "{game}: {finish:?}");
    }
    Ok(())
}
