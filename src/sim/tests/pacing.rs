//! Keeping to a set lap, and to another driver's pace.

use super::*;
use crate::driver::{Notebook, Tuning};

/// Drivers for a short track, which share their preparation with the first, at full pace.
struct Stable {
    briefing: Briefing,
    notebook: Notebook,
    best: Driver,
}

impl Stable {
    fn new(laps: u32) -> Stable {
        let (briefing, notebook) =
            (briefing(&fixtures::track("g-track-1"), laps), Notebook::default());
        Stable { best: Driver::sharing(briefing.clone(), &notebook).unwrap(), briefing, notebook }
    }

    fn seat(&self, tune: impl FnOnce(&mut Tuning)) -> Seat {
        let mut briefing = self.briefing.clone();
        tune(&mut briefing.tuning);
        Seat { driver: Driver::sharing(briefing, &self.notebook).unwrap(), overruled: None }
    }

    /// A race in which the second car matches the first, whose way of being slow is another than its own.
    fn duel(&self, margin: f32) -> Race<Seat> {
        let mut ours = self.seat(|it| (it.rival, it.driver.margin) = (Some("it".into()), margin));
        ours.driver.match_with(0);
        grid(&self.briefing, [self.seat(|it| it.driver.pace = 0.6), ours])
    }
}

fn lap(race: &Race<Seat>, car: usize, index: usize) -> f64 {
    race.entrants[car].timing.laps[index].seconds
}

#[test]
fn it_laps_in_the_time_that_it_is_set_but_never_beats_its_best() {
    let stable = Stable::new(3);
    let best_of = |seat| grid(&stable.briefing, [seat]).finish().timing.best_lap().unwrap();
    let best = best_of(Seat { driver: stable.best.clone(), overruled: None });
    let cases =
        [(0.0, 0.02, 1.02 * best), (0.0, 0.25, 1.25 * best), (45.0, 0.0, 45.0), (10.0, 0.0, best)];
    for (lap_time, slower, wanted) in cases {
        let lap =
            best_of(stable.seat(|it| (it.driver.lap_time, it.driver.slower) = (lap_time, slower)));
        assert!((lap - wanted).abs() < 0.005 * best, "{lap} for {wanted}");
    }
}

#[test]
fn it_stays_with_a_driver_who_quickens_and_drops_back_by_its_margin() {
    let stable = Stable::new(5);
    for margin in [0.0, 0.04] {
        let mut race = stable.duel(margin);
        race.run_until(200.0, |race| race.entrants[0].timing.lap() == 3);
        race.entrants[0].pilot = stable.seat(|it| it.driver.pace = 0.75);
        race.run();
        let [rival, ours] = [0, 1].map(|car| race.entrants[car].timing.total_time());
        assert!(lap(&race, 0, 3) < 0.96 * lap(&race, 0, 1));
        assert!((ours - rival * f64::from(1.0 + margin)).abs() < 3.0, "{ours} and {rival}");
    }
}

#[test]
fn it_neither_waits_for_a_driver_who_stops_nor_learns_from_that() {
    let mut race = Stable::new(5).duel(0.0);
    race.run_until(200.0, |race| race.entrants[0].timing.lap() == 3);
    race.entrants[0].pilot.overruled = Some(Controls::PARKED);
    let until = race.time() + 15.0;
    race.run_until(16.0, |race| race.time() > until);
    race.entrants[0].pilot.overruled = None;
    race.run_until(200.0, |race| race.entrants[1].timing.outcome.is_some());
    let usual = lap(&race, 0, 1);
    for index in [3, 4] {
        assert!(
            (lap(&race, 1, index) / usual - 1.0).abs() < 0.02,
            "{} for {usual}",
            lap(&race, 1, index)
        );
    }
}
