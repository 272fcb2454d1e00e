//! The figures of everything between engine and wheels.

use std::ops::Range;

use super::{Car, Formulas, Part};

const MOST_FORWARD_GEARS: i32 = 8;

#[derive(Clone, Debug)]
pub struct Drivetrain {
    pub drive: Drive,
    /// Reverse, neutral, first and so on.
    gears: Vec<Gear>,
    pub shift_time: f32,
    /// Whether a shift passes through neutral, whatever the clutch does.
    pub shifts_through_neutral: bool,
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
    /// What the gearbox, and in Speed Dreams the engine, add to that inertia.
    pub inertia: f32,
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
    Spool,
    /// The speeds may differ by `most_slip` of their sum, less with torque, and not at all beyond
    /// the locking torques.
    LimitedSlip {
        most_slip: f32,
        driving_lock: f32,
        braking_lock: f32,
    },
    /// The first shaft's share of torque grows from `least_share` to `most_share` as it falls behind.
    Viscous {
        least_share: f32,
        most_share: f32,
        viscosity: f32,
    },
}

impl Drivetrain {
    pub(super) fn read(car: &Car, engine_inertia: f32, formulas: Formulas) -> Drivetrain {
        let [front, rear, centre] =
            ["Front Differential", "Rear Differential", "Central Differential"]
                .map(|name| Differential::read(car.part(name)));
        let (drive, final_ratio) = match car.text("Drivetrain", "type") {
            Some("FWD") => (Drive::Front(front), front.ratio),
            Some("4WD") => (Drive::All { centre, axles: [front, rear] }, centre.ratio),
            _ => (Drive::Rear(rear), rear.ratio),
        };
        let read_gear = |number: i32| {
            let section = gear_section(number);
            let gear = car.part(&section);
            let ratio = gear.number("ratio", 0.0) * final_ratio;
            let efficiency = gear.number("efficiency", 1.0).clamp(0.01, 1.0);
            let (torque_share, inertia_factor, engine) = match formulas {
                Formulas::Torcs => (1.0, efficiency.recip(), 0.0),
                Formulas::SpeedDreams => (efficiency, 1.0, engine_inertia),
            };
            Gear {
                ratio,
                torque_share,
                inertia_factor,
                inertia: (gear.number("inertia", 0.0) + engine) * ratio * ratio,
            }
        };
        let forward = (1..=MOST_FORWARD_GEARS).map(read_gear).take_while(|gear| gear.ratio > 0.0);
        Drivetrain {
            drive,
            gears: [read_gear(-1), read_gear(0)].into_iter().chain(forward).collect(),
            shift_time: car.part("Gearbox").number("shift time", 0.2),
            shifts_through_neutral: formulas == Formulas::SpeedDreams
                && car.has_feature("realistic gear change"),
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

/// The section of a car's file that describes a gear.
pub fn gear_section(number: i32) -> String {
    match number {
        -1 => "Gearbox/gears/r".to_owned(),
        0 => "Gearbox/gears/n".to_owned(),
        _ => format!("Gearbox/gears/{number}"),
    }
}

impl Differential {
    fn read(part: Part) -> Differential {
        let driving_lock = part.number("locking input torque", 3000.0);
        let coupling = match part.text("type") {
            Some("SPOOL") => Coupling::Spool,
            Some("FREE" | "NONE") | None => Coupling::Free,
            Some("VISCOUS COUPLER") => {
                let least_share = part.number("min torque bias", 0.05);
                let most_share = part.number("max torque bias", 0.8).max(least_share);
                Coupling::Viscous {
                    least_share,
                    most_share,
                    viscosity: part.number("viscosity factor", 1.0),
                }
            }
            Some(_) => Coupling::LimitedSlip {
                most_slip: part.number("max slip bias", 0.03),
                driving_lock,
                braking_lock: part.number("locking brake input torque", 0.33 * driving_lock),
            },
        };
        Differential {
            ratio: part.number("ratio", 1.0),
            inertia: part.number("inertia", 0.1),
            efficiency: part.number("efficiency", 1.0),
            coupling,
        }
    }
}
