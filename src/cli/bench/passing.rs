//! Offline races from the back of a field of slower cars that never look in their mirrors: the time that
//! ours loses against driving alone, and what it touches.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::value_parser;
use rayon::prelude::*;

use crate::car::Controls;
use crate::cli::distance::Distance;
use crate::cli::entry::Entry;
use crate::driver::{Briefing, Driver, ForecastRecord, Notebook};
use crate::geometry::lerp;
use crate::race::{OtherCar, Service, View};
use crate::sim::{Outcome, Pilot, Race};

/// The games' robots lap between these shares slower than ours, and keep this many metres from the edge.
const SLOWER: [f32; 2] = [0.15, 0.22];
const EDGE_MARGIN: f32 = 0.8;
/// A rival holds a line up to this many metres from its best for some seconds, and changes at this many m/s.
const WANDER: f32 = 1.0;
const HOLDS_FOR: [f32; 2] = [2.0, 6.0];
const WANDERING: f32 = 1.5;
/// A person makes a mistake every so many seconds, which lasts for so many.
const MISTAKE_EVERY: [f32; 2] = [8.0, 24.0];
const MISTAKE_LASTS: [f32; 2] = [0.4, 0.9];
/// No race counts as having lost more seconds than this.
const MOST_LOST: f64 = 60.0;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in tracks, track files, or `all`
    #[arg(long, value_name = "NAME|FILE", num_args = 1.., default_value = "all")]
    track: Vec<String>,
    /// How many cars start ahead of ours
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u32).range(1..=39))]
    rivals: u32,
    /// The rivals also lift, brake for nothing or hold the wheel a little off, as people do
    #[arg(long)]
    mistakes: bool,
    /// Deals the rivals' paces, lines and mistakes
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    distance: Distance,
    #[command(flatten)]
    entry: Entry,
}

struct Racer {
    driver: Driver,
    /// None for ours.
    habits: Option<Habits>,
}

struct Habits {
    dice: fastrand::Rng,
    /// In metres to the left of its best line: where it is, and where it is going until a time.
    aside: f32,
    heading_for: (f32, f64),
    /// When its next mistake begins and ends, and which it is; none if it makes none.
    mistake: Option<([f64; 2], u8, f32)>,
    ahead: Vec<OtherCar>,
}

struct Row {
    track: String,
    position: usize,
    lost: f64,
    touched_car: bool,
    touched_wall: bool,
    forecasts: ForecastRecord,
}

impl Pilot for Racer {
    fn drive(&mut self, view: &View) -> Controls {
        let Some(habits) = &mut self.habits else { return self.driver.drive(view) };
        let mut car = view.car;
        car.pose.position -= habits.wander(view) * car.pose.forward().perp();
        let is_ahead = |other: &&OtherCar| view.car.pose.to_local(other.pose.position).x > 0.0;
        habits.ahead.clear();
        habits.ahead.extend(view.others.iter().filter(is_ahead));
        let controls = self.driver.drive(&View { car, others: &habits.ahead, ..*view });
        habits.err(view, controls)
    }

    fn pit_service(&mut self, view: &View) -> Service {
        self.driver.pit_service(view)
    }
}

impl Habits {
    fn wander(&mut self, view: &View) -> f32 {
        if view.time > self.heading_for.1 {
            let until = view.time + f64::from(lerp(HOLDS_FOR, self.dice.f32()));
            self.heading_for = (lerp([-WANDER, WANDER], self.dice.f32()), until);
        }
        let most = WANDERING * view.dt;
        self.aside += (self.heading_for.0 - self.aside).clamp(-most, most);
        self.aside
    }

    fn err(&mut self, view: &View, controls: Controls) -> Controls {
        let Some(([from, until], kind, steer)) = self.mistake else { return controls };
        if view.time > until {
            let from = view.time + f64::from(lerp(MISTAKE_EVERY, self.dice.f32()));
            let until = from + f64::from(lerp(MISTAKE_LASTS, self.dice.f32()));
            self.mistake = Some(([from, until], self.dice.u8(..3), 2.0 * self.dice.f32() - 1.0));
        }
        match kind {
            _ if !(from..until).contains(&view.time) => controls,
            0 => Controls { throttle: 0.0, ..controls },
            1 => Controls {
                throttle: 0.0,
                brake: controls.brake.max(0.2),
                wheel_brakes: None,
                ..controls
            },
            // Less at speed, so that the car moves aside by about as much.
            _ => Controls {
                steer: controls.steer + steer * 30.0 / view.car.velocity.x.max(15.0).powi(2),
                ..controls
            },
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let briefings = args.entry.briefings(&args.track, args.distance)?;
    let rows = briefings.par_iter().map(|it| race(it, args)).collect::<Result<Vec<_>>>()?;
    let yes = |is_so: bool| if is_so { "yes" } else { "no" };
    println!(
        "{:<14}{:>9}{:>8}{:>13}{:>14}",
        "track", "position", "lost s", "touched car", "touched wall"
    );
    for Row { track, position, lost, touched_car, touched_wall, .. } in &rows {
        println!(
            "{track:<14}{position:>9}{lost:>8.1}{:>13}{:>14}",
            yes(*touched_car),
            yes(*touched_wall)
        );
    }
    let count = |is_so: fn(&Row) -> bool| rows.iter().filter(|row| is_so(row)).count();
    println!(
        "won {} of {}, lost {:.1} s on average, touched a car in {} and a wall in {}",
        count(|row| row.position == 1),
        rows.len(),
        rows.iter().map(|row| row.lost).sum::<f64>() / rows.len() as f64,
        count(|row| row.touched_car),
        count(|row| row.touched_wall),
    );
    let [checked, missed] = [|it: ForecastRecord| it.checked, |it: ForecastRecord| it.missed]
        .map(|figure| rows.iter().map(|row| figure(row.forecasts)).sum::<u32>());
    println!(
        "a rival left its set and the side room in {missed} of {checked} forecasts for a second"
    );
    Ok(())
}

fn race(briefing: &Briefing, args: &Args) -> Result<Row> {
    let (notebook, mut dice) = (Notebook::default(), fastrand::Rng::with_seed(args.seed));
    let plan =
        |briefing: Briefing| Driver::sharing(briefing, &notebook).map_err(|cause| anyhow!(cause));
    let new_race = || Race::new(Arc::clone(&briefing.track), briefing.event);
    let (mut race, mut alone) = (new_race(), new_race());
    for _ in 0..args.rivals {
        let mut rival = briefing.clone();
        (rival.tuning.line.edge_margin, rival.tuning.line.most_run_off) = (EDGE_MARGIN, 0.0);
        rival.tuning.line.wall_margin += WANDER;
        rival.tuning.driver.slower = lerp(SLOWER, dice.f32());
        let mistake = args.mistakes.then_some(([0.0; 2], 0, 0.0));
        let habits = Habits {
            dice: dice.fork(),
            aside: 0.0,
            heading_for: (0.0, 0.0),
            mistake,
            ahead: Vec::new(),
        };
        let driver = plan(rival)?;
        let spec = driver.spec();
        race.enter(Racer { driver, habits: Some(habits) }, spec);
    }
    let (driver, ours) = (plan(briefing.clone())?, args.rivals as usize);
    for race in [&mut race, &mut alone] {
        race.enter(Racer { driver: driver.clone(), habits: None }, driver.spec());
        while race.entrants[race.entrants.len() - 1].timing.outcome.is_none() {
            race.tick();
        }
    }
    let timing = &race.entrants[ours].timing;
    let lost = timing.total_time() - alone.entrants[0].timing.total_time();
    Ok(Row {
        track: briefing.track.name().to_owned(),
        position: race.position(ours),
        lost: if timing.outcome == Some(Outcome::Finished) {
            lost.min(MOST_LOST)
        } else {
            MOST_LOST
        },
        touched_car: timing.touched_car,
        touched_wall: timing.touched_wall,
        forecasts: race.entrants[ours].pilot.driver.forecast_record(),
    })
}
