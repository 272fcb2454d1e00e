//! The figures of everything between engine and wheels.

use std::ops::Range;

use super::setting::MOST_GEARS;
use super::{Car, Component, End, Part};

#[derive(Clone, Debug)]
pub struct Drivetrain {
    pub drive: Drive,
    /// Reverse, neutral, first and so on.
    gears: Vec<Gear>,
    pub shift_time: f32,
    /// Whether a shift passes through neutral, whatever the clutch does.
    pub shifts_through_neutral: bool,
    /// The share of the gearbox's torque that the differentials pass on.
    pub efficiency: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Drive {
    Front(Differential),
    Rear(Differential),
    All { centre: Differential, axles: [Differential; 2] },
}

#[derive(Clone, Copy, Debug)]
pub struct Gear {
    /// Engine turns per wheel turn: negative in reverse, 0 in neutral.
    pub ratio: f32,
    /// The share of the engine's torque that gets through.
    pub torque_share: f32,
    /// What multiplies the inertia of the driven wheels.
    pub inertia_factor: f32,
    /// What the gearbox adds to that inertia, and what the engine does through a closed clutch.
    pub inertia: f32,
    pub engine_inertia: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Differential {
    pub ratio: f32,
    pub inertia: f32,
    pub efficiency: f32,
    pub coupling: Coupling,
}

#[derive(Clone, Copy, Debug)]
pub enum Coupling {
    Free,
    /// The same in TORCS 1.3.4, whose gears pass on twice as much of the shafts' resistance.
    EarlyFree,
    Spool,
    /// The speeds may differ by `most_slip` of their sum, less with torque, and not at all beyond
    /// the locking torques.
    LimitedSlip {
        most_slip: f32,
        driving_lock: f32,
        braking_lock: f32,
    },
    /// The same in TORCS 1.3.4, where it never locks under braking, and the slower shaft always gets
    /// `bias` more than half of the torque.
    Biased {
        most_slip: f32,
        driving_lock: f32,
        bias: f32,
    },
    /// Up to `bias` of the torque moves to the slower shaft, or `coast_bias` of it when the engine
    /// brakes; less while the torque is not well above `preload`.
    TorqueSensing {
        bias: f32,
        coast_bias: f32,
        preload: f32,
    },
    /// The first shaft's share of torque grows from `least_share` to `most_share` as it falls behind.
    Viscous {
        least_share: f32,
        most_share: f32,
        viscosity: f32,
    },
    /// The same in TORCS 1.3.4, where `viscosity` scales only the first shaft's speed. At any
    /// speed the share then leaps as soon as that shaft is the slower.
    EarlyViscous {
        least_share: f32,
        most_share: f32,
        viscosity: f32,
    },
}

impl Drivetrain {
    /// What the games agree on, with gears that lose nothing. `coupling` reads a differential's
    /// section, and `gear` finishes a gear that has an efficiency.
    pub fn read(
        car: &Car,
        coupling: fn(Part) -> Coupling,
        gear: impl Fn(Gear, f32) -> Gear,
    ) -> Drivetrain {
        let sections = [
            Component::Differential(End::Front),
            Component::Differential(End::Rear),
            Component::CentralDifferential,
        ]
        .map(Component::section);
        let [front, rear, centre] = sections.each_ref().map(|section| {
            let part = car.part(section);
            Differential {
                ratio: part.number("ratio", 1.0),
                inertia: part.number("inertia", 0.1),
                efficiency: part.number("efficiency", 1.0),
                coupling: coupling(part),
            }
        });
        let (drive, final_ratio) = match car.text("Drivetrain", "type") {
            Some("FWD") => (Drive::Front(front), front.ratio),
            Some("4WD") => (Drive::All { centre, axles: [front, rear] }, centre.ratio),
            _ => (Drive::Rear(rear), rear.ratio),
        };
        let read_gear = |number: i32| {
            let section = Component::Gear(number).section();
            let part = car.part(&section);
            let ratio = part.number("ratio", 0.0) * final_ratio;
            let inertia = part.number("inertia", 0.0) * ratio * ratio;
            let lossless = Gear {
                ratio,
                torque_share: 1.0,
                inertia_factor: 1.0,
                inertia,
                engine_inertia: 0.0,
            };
            gear(lossless, part.number("efficiency", 1.0).clamp(0.01, 1.0))
        };
        let forward = (1..=MOST_GEARS).map(read_gear).take_while(|gear| gear.ratio > 0.0);
        Drivetrain {
            drive,
            gears: [read_gear(-1), read_gear(0)].into_iter().chain(forward).collect(),
            shift_time: car.part("Gearbox").number("shift time", 0.2),
            shifts_through_neutral: false,
            efficiency: 1.0,
        }
    }

    /// The highest gear; 0 if there is none.
    #[inline]
    pub fn top_gear(&self) -> i32 {
        self.gears.len() as i32 - 2
    }

    /// The gear of that number, or the nearest that there is.
    #[inline]
    pub fn gear(&self, number: i32) -> &Gear {
        &self.gears[(number.clamp(-1, self.top_gear()) + 1) as usize]
    }

    /// Whether a driven axle has a torque-sensing differential.
    pub fn senses_torque(&self) -> bool {
        let axles = match self.drive {
            Drive::Front(axle) | Drive::Rear(axle) => [axle; 2],
            Drive::All { axles, .. } => axles,
        };
        axles.iter().any(|axle| matches!(axle.coupling, Coupling::TorqueSensing { .. }))
    }

    /// The indices of the driven wheels.
    #[inline]
    pub fn driven_wheels(&self) -> Range<usize> {
        match self.drive {
            Drive::Front(_) => 0..2,
            Drive::Rear(_) => 2..4,
            Drive::All { .. } => 0..4,
        }
    }
}
