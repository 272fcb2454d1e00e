//! Scripted controls, and the trace of what a car does under them.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::car::Controls;
use crate::race::View;

/// The columns of a trace: a tick's state, then the controls that hold until the next.
#[cfg(feature = "cli")]
pub const TRACE_COLUMNS: &str = "time_s,x_m,y_m,heading_rad,forward_m_s,leftward_m_s,\
    yaw_rate_rad_s,spin_fr_rad_s,spin_fl_rad_s,spin_rr_rad_s,spin_rl_rad_s,engaged_gear,\
    engine_rad_s,fuel_l,damage,steer,throttle,brake,clutch,gear";

/// Its steps are in order of time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script(pub Vec<Step>);

/// Controls that hold from the end of the step before.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]

pub struct Step {
    pub until_s: f64,
    pub steer: f32,
    pub throttle: f32,
    pub brake: f32,
    pub clutch: f32,
    pub gear: i32,
}

impl Step {
    #[cfg(feature = "cli")]
    pub fn holding(Controls { steer, throttle, brake, clutch, gear, .. }: Controls) -> Step {
        Step { until_s: f64::MAX, steer, throttle, brake, clutch, gear }
    }

    pub fn controls(self) -> Controls {
        let Step { steer, throttle, brake, clutch, gear, .. } = self;
        Controls { steer, throttle, brake, clutch, gear, ..Controls::default() }
    }
}

impl Script {
    /// Answers a tick and adds its row to the trace; none once the script has ended.
    pub fn play(&self, view: &View, trace: &mut String) -> Option<Controls> {
        let step = self.0.iter().find(|step| view.time < step.until_s)?;
        let Step { steer, throttle, brake, clutch, gear, .. } = step;
        let car = &view.car;
        let (position, velocity) = (car.pose.position, car.velocity);
        let [fr, fl, rr, rl] = car.wheels.map(|wheel| wheel.spin);
        let _ = writeln!(
            trace,
            "{:.3},{:.3},{:.3},{:.4},{:.3},{:.3},{:.4},{fr:.2},{fl:.2},{rr:.2},{rl:.2},{},{:.1},\
             {:.3},{},{steer},{throttle},{brake},{clutch},{gear}",
            view.time,
            position.x,
            position.y,
            car.pose.heading,
            velocity.x,
            velocity.y,
            car.yaw_rate,
            car.gear,
            car.engine_speed,
            car.fuel,
            car.damage,
        );
        Some(step.controls())
    }
}
