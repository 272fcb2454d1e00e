//! A car's figures in the form that physics and driver compute with.

use glam::{Vec2, Vec3};

use super::{Aero, Car, Component, Conditions, Drivetrain, End, Engine, Suspension, Tyre};
use crate::geometry::{Pose, Rectangle};

pub const GRAVITY: f32 = 9.806_65;

/// A car, set up, under given conditions. Positions are measured from its centre of gravity.
#[derive(Clone, Debug)]
pub struct Spec {
    pub conditions: Conditions,
    /// Multiplies all damage.
    pub damage_factor: f32,
    pub features: Features,
    /// Without fuel.
    pub mass: f32,
    /// In roll, pitch and yaw.
    pub inertia: Vec3,
    /// The body's length and width, by which the games judge contact with cars and corner cutting.
    pub size: Vec2,
    /// The width by which they judge contact with barriers.
    pub overall_width: f32,
    /// Where the middle of the body lies.
    pub body_centre: Vec2,
    /// Of the centre of gravity above the floor.
    pub gravity_height: f32,
    pub tank: f32,
    /// In kg per litre.
    pub fuel_density: f32,
    pub starting_fuel: f32,
    /// The largest angle of the inner front wheel.
    pub steer_lock: f32,
    pub steer_rate: f32,
    pub wheels: [Wheel; 4],
    /// Front, then rear.
    pub axles: [Axle; 2],
    pub aero: Aero,
    pub engine: Engine,
    pub drivetrain: Drivetrain,
}

#[derive(Clone, Debug)]
pub struct Wheel {
    pub position: Vec2,
    pub radius: f32,
    pub mass: f32,
    /// With its half of the axle.
    pub inertia: f32,
    pub toe: f32,
    pub camber: f32,
    /// With the pedal fully down, and with the whole pressure on this wheel alone.
    pub brake_torque: f32,
    pub own_brake_torque: f32,
    /// Whether the game eases its brake when it slips.
    pub has_abs: bool,
    pub tyre: Tyre,
    pub suspension: Suspension,
}

#[derive(Clone, Debug)]
pub struct Axle {
    pub ahead: f32,
    /// The lever with which its tyres' side forces roll the body.
    pub roll_lever: f32,
    /// Newtons per metre by which its two springs differ.
    pub anti_roll: f32,
    /// A third spring that both wheels press together.
    pub heave: Option<Suspension>,
    /// Where its floor settles at rest, and the newtons for each metre that it sinks from there.
    pub ride_height: f32,
    pub heave_rate: f32,
}

/// What a car does beyond the basics. It has none of these unless its game and its file say so.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    /// Each brake can be worked on its own.
    pub wheel_brakes: bool,
    /// The game brakes a spinning wheel, and also cuts the engine for it.
    pub traction_brake: bool,
    pub traction_cut: bool,
    /// The game brakes one side of a sliding car. It also ties the two rear wheel brakes together.
    pub stability_control: bool,
    /// Tyres hold a car that is at rest.
    pub static_friction: bool,
    /// The anti-roll bar and the heave spring move a free wheel too, not only its own spring.
    pub axle_moves_wheels: bool,
}

/// Where a car's weight lies.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    pub mass: f32,
    /// The body's length and width.
    pub size: Vec2,
    /// The share on the front axle, and each axle's share on its right wheel.
    pub on_front: f32,
    pub on_right: [f32; 2],
    /// The centre of gravity, from the middle of the body.
    pub centre: Vec2,
    /// What its length, width and height each add to the moments of inertia of an even block.
    pub spread: Vec3,
}

/// The parts of a car that each physics model reads in its own way.
pub struct Parts {
    pub damage_factor: f32,
    pub features: Features,
    pub fuel_density: f32,
    pub inertia: Vec3,
    pub wheels: [Wheel; 4],
    pub axles: [Axle; 2],
    pub aero: Aero,
    pub engine: Engine,
    pub drivetrain: Drivetrain,
}

impl Spec {
    /// Fails, with the cause, on figures that no car could drive with.
    pub fn assemble(
        car: &Car,
        conditions: Conditions,
        balance: &Balance,
        parts: Parts,
    ) -> Result<Spec, String> {
        let Parts {
            damage_factor,
            features,
            fuel_density,
            inertia,
            wheels,
            axles,
            aero,
            engine,
            drivetrain,
        } = parts;
        let body = car.part("Car");
        let tank = body.number("fuel tank", 80.0);
        let spec = Spec {
            conditions,
            damage_factor,
            features,
            mass: balance.mass,
            inertia,
            size: balance.size,
            overall_width: body.number("overall width", balance.size.y),
            body_centre: -balance.centre,
            gravity_height: body.number("GC height", 0.5),
            tank,
            fuel_density,
            starting_fuel: body.number("initial fuel", 80.0).min(tank),
            steer_lock: car.part("Steer").number("steer lock", 0.43),
            steer_rate: car.part("Steer").number("max steer speed", 1.0),
            wheels,
            axles,
            aero,
            engine,
            drivetrain,
        };
        spec.check().map_err(|cause| format!("car {}: {cause}", car.name))?;
        Ok(spec)
    }

    /// Fits the compound of that number, if there is one.
    pub fn fit_compound(&mut self, number: u8) {
        for Wheel { tyre, .. } in &mut self.wheels {
            tyre.compound =
                *tyre.compounds.get(usize::from(number).wrapping_sub(1)).unwrap_or(&tyre.compound);
        }
    }

    #[inline]
    pub fn mass_with(&self, fuel: f32) -> f32 {
        self.mass + self.fuel_density * fuel
    }

    #[inline]
    pub fn wheelbase(&self) -> f32 {
        self.axles[0].ahead - self.axles[1].ahead
    }

    /// The mean distance between the two wheels of an axle.
    #[inline]
    pub fn track_width(&self) -> f32 {
        let [front_right, front_left, rear_right, rear_left] =
            self.wheels.each_ref().map(|wheel| wheel.position.y);
        0.5 * (front_left - front_right + rear_left - rear_right)
    }

    /// The engine's speed in a gear, when the driven wheels roll at a speed.
    #[inline]
    pub fn engine_speed(&self, gear: i32, speed: f32) -> f32 {
        speed * self.drivetrain.gear(gear).ratio.abs() / self.driven_radius()
    }

    /// The force at the driven wheels per unit of the engine's torque.
    #[inline]
    pub fn force_per_torque(&self, gear: i32) -> f32 {
        let gear = self.drivetrain.gear(gear);
        gear.ratio.abs() * gear.torque_share * self.drivetrain.efficiency / self.driven_radius()
    }

    /// The force at full throttle in a gear. In first, a slipping clutch keeps the engine's speed up.
    #[inline]
    pub fn thrust(&self, gear: i32, speed: f32) -> f32 {
        let least = if gear == 1 { 0.5 * self.engine.limiter } else { self.engine.idle };
        let revs = self.engine_speed(gear, speed).max(least);
        if revs > self.engine.limiter {
            0.0
        } else {
            self.engine.torque(revs, 1.0) * self.force_per_torque(gear)
        }
    }

    /// The mass that takes as much force to speed up as the wheels and the drivetrain do in a gear.
    pub fn turning_mass(&self, gear: i32) -> f32 {
        self.turning_masses(gear).iter().sum()
    }

    /// Each wheel's part of that.
    pub fn turning_masses(&self, gear: i32) -> [f32; 4] {
        let (gear, driven) = (self.drivetrain.gear(gear), self.drivetrain.driven_wheels());
        let drivetrain = (gear.inertia + gear.engine_inertia) / driven.len() as f32;
        std::array::from_fn(|index| {
            let Wheel { inertia, radius, .. } = self.wheels[index];
            (inertia + if driven.contains(&index) { drivetrain } else { 0.0 }) / (radius * radius)
        })
    }

    /// The same car on tyres that neither heat nor wear.
    #[must_use]
    pub fn with_ideal_tyres(&self) -> Spec {
        let mut spec = self.clone();
        spec.wheels.iter_mut().for_each(|wheel| wheel.tyre.compound.heat = None);
        spec
    }

    /// The forward gear that pulls hardest at a speed; the highest, beyond the reach of all.
    pub fn best_gear(&self, speed: f32) -> i32 {
        self.best_gear_below(f32::INFINITY, speed)
    }

    /// The same among those that keep the engine below a speed.
    pub fn best_gear_below(&self, revs: f32, speed: f32) -> i32 {
        let top_gear = self.drivetrain.top_gear();
        let gears = (1..=top_gear).filter(|&gear| self.engine_speed(gear, speed) <= revs);
        let thrusts = gears.map(|gear| (gear, self.thrust(gear, speed)));
        thrusts.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(top_gear, |(gear, _)| gear)
    }

    #[inline]
    pub fn driven_radius(&self) -> f32 {
        self.wheels[self.drivetrain.driven_wheels().start].radius
    }

    /// The curvature of the rear axle's path at full lock and walking pace.
    pub fn tightest_curvature(&self) -> f32 {
        (self.wheelbase() / self.steer_lock.tan() + 0.5 * self.track_width()).recip()
    }

    /// The body's outline with the centre of gravity at a pose.
    pub fn body(&self, pose: Pose) -> Rectangle {
        Rectangle::new(Pose { position: pose.to_world(self.body_centre), ..pose }, self.size)
    }

    /// The outline that must stay inside the barriers, which the games centre on the centre of gravity.
    pub fn barrier_outline(&self, pose: Pose) -> Rectangle {
        Rectangle::new(pose, Vec2::new(self.size.x, self.overall_width))
    }

    fn check(&self) -> Result<(), String> {
        let least_of_wheels = |figure: fn(&Wheel) -> f32| {
            self.wheels.iter().map(figure).fold(f32::INFINITY, f32::min)
        };
        let positive = [
            ("mass", self.mass),
            ("size", self.size.min_element()),
            ("inertia", self.inertia.min_element()),
            ("front axle's lead on the centre of gravity", self.axles[0].ahead),
            ("centre of gravity's lead on the rear axle", -self.axles[1].ahead),
            ("track width", self.track_width()),
            ("steer lock", self.steer_lock),
            ("steering speed", self.steer_rate),
            ("fuel tank", self.tank),
            ("wheel radius", least_of_wheels(|wheel| wheel.radius)),
            ("wheel mass", least_of_wheels(|wheel| wheel.mass)),
            ("wheel inertia", least_of_wheels(|wheel| wheel.inertia)),
            ("spring rate", least_of_wheels(|wheel| wheel.suspension.wheel_rate())),
            ("tyre grip", least_of_wheels(|wheel| wheel.tyre.grip(1000.0) * wheel.tyre.shape(0.1))),
            ("brake torque", self.wheels.iter().map(|wheel| wheel.brake_torque).sum()),
            ("rev range", self.engine.limiter - self.engine.idle),
            ("engine inertia", self.engine.inertia),
            ("engine torque", self.engine.torque(0.5 * self.engine.limiter, 1.0)),
            ("first gear's ratio", self.drivetrain.gear(1).ratio),
        ];
        match positive.into_iter().find(|&(_, value)| !(value > 0.0 && value.is_finite())) {
            Some((what, value)) => Err(format!("its {what} is {value}, and must be above 0")),
            None => Ok(()),
        }
    }
}

impl Balance {
    pub fn read(car: &Car) -> Balance {
        let body = car.part("Car");
        let size = Vec2::new(body.number("body length", 4.7), body.number("body width", 1.9));
        let mass = body.number("mass", 1500.0);
        let on_front = body.number("front-rear weight repartition", 0.5);
        let on_right = ["front", "rear"]
            .map(|end| body.number(&format!("{end} right-left weight repartition"), 0.5));
        let [front, rear] = End::BOTH.map(|end| axle_position(car, end));
        let centre = Vec2::new(
            front * on_front + rear * (1.0 - on_front),
            size.y * (0.5 - on_front * on_right[0] - (1.0 - on_front) * on_right[1]),
        );
        let sides = size.extend(body.number("body height", 1.2));
        Balance { mass, size, on_front, on_right, centre, spread: sides * sides * mass / 12.0 }
    }

    /// The weight on an axle.
    pub fn axle_load(&self, end: End) -> f32 {
        self.mass * GRAVITY * [self.on_front, 1.0 - self.on_front][end as usize]
    }

    /// How far an axle is ahead of the centre of gravity.
    pub fn axle_ahead(&self, car: &Car, end: End) -> f32 {
        axle_position(car, end) - self.centre.x
    }
}

fn axle_position(car: &Car, end: End) -> f32 {
    car.part(&Component::Axle(end).section()).number("xpos", 0.0)
}

impl Wheel {
    pub fn read(
        car: &Car,
        index: usize,
        balance: &Balance,
        tyre: Tyre,
        suspension: Suspension,
    ) -> Wheel {
        let end = End::BOTH[index / 2];
        let sections = [
            Component::Wheel(index).section(),
            Component::brake_section(index),
            Component::Axle(end).section(),
        ];
        let [wheel, brake, axle] = sections.each_ref().map(|section| car.part(section));
        let sidewall =
            wheel.number("tire width", 0.145) * wheel.number("tire height-width ratio", 0.75);
        let brakes = car.part("Brake System");
        let on_front = brakes.number("front-rear brake repartition", 0.5);
        let pad_force = brakes.number("max pressure", 1e6)
            * brake.number("piston area", 0.002)
            * brake.number("mu", 0.3);
        let own_brake_torque = pad_force * 0.5 * brake.number("disk diameter", 0.2);
        Wheel {
            position: Vec2::new(axle.number("xpos", 0.0), wheel.number("ypos", 0.0))
                - balance.centre,
            radius: 0.5 * wheel.number("rim diameter", 0.33)
                + wheel.number("tire height", sidewall),
            mass: wheel.number("mass", 20.0),
            inertia: wheel.number("inertia", 1.5) + 0.5 * axle.number("inertia", 0.15),
            toe: wheel.number("toe", 0.0),
            camber: wheel.number("camber", 0.0),
            brake_torque: own_brake_torque * [on_front, 1.0 - on_front][end as usize],
            own_brake_torque,
            has_abs: false,
            tyre,
            suspension,
        }
    }
}
