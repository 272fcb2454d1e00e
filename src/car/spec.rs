//! A car's figures in the form that physics and driver compute with.

use glam::{Vec2, Vec3};

use super::{Aero, Car, Conditions, Drive, Drivetrain, Engine, Formulas, Suspension, Tyre};
use crate::geometry::{Pose, Rectangle};

pub const GRAVITY: f32 = 9.806_65;
/// How the sections of a car's file name the wheels, in the order of all arrays of four.
pub const WHEEL_NAMES: [&str; 4] = ["Front Right", "Front Left", "Rear Right", "Rear Left"];
/// Speed Dreams' tyre compounds; their numbers start at 1.
const COMPOUNDS: [&str; 5] = ["soft", "medium", "hard", "wet", "extrem wet"];

/// A car, set up, under given conditions. Positions are measured from its centre of gravity.
#[derive(Clone, Debug)]
pub struct Spec {
    pub conditions: Conditions,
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
    /// With the pedal fully down.
    pub brake_torque: f32,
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
}

impl Spec {
    /// Fails, with the cause, on figures that no car could drive with.
    pub fn new(car: &Car, conditions: Conditions) -> Result<Spec, String> {
        let body = car.part("Car");
        let size = Vec2::new(body.number("body length", 4.7), body.number("body width", 1.9));
        let mass = body.number("mass", 1500.0);
        let on_front = body.number("front-rear weight repartition", 0.5);
        let on_right = ["front", "rear"]
            .map(|end| body.number(&format!("{end} right-left weight repartition"), 0.5));
        let shares = [on_right[0], 1.0 - on_right[0]].map(|side| on_front * side);
        let shares = [
            shares[0],
            shares[1],
            (1.0 - on_front) * on_right[1],
            (1.0 - on_front) * (1.0 - on_right[1]),
        ];
        let [front, rear] =
            ["Front Axle", "Rear Axle"].map(|axle| car.part(axle).number("xpos", 0.0));
        let centre = Vec2::new(
            front * on_front + rear * (1.0 - on_front),
            size.y * (0.5 - shares[0] - shares[2]),
        );
        let engine = Engine::read(car, &conditions);
        let tank = body.number("fuel tank", 80.0);
        let spec = Spec {
            conditions,
            mass,
            inertia: inertia(car, mass, size, conditions.formulas),
            size,
            overall_width: body.number("overall width", size.y),
            body_centre: -centre,
            gravity_height: body.number("GC height", 0.5),
            tank,
            starting_fuel: body.number("initial fuel", 80.0).min(tank),
            steer_lock: car.part("Steer").number("steer lock", 0.43),
            steer_rate: car.part("Steer").number("max steer speed", 1.0),
            wheels: std::array::from_fn(|i| {
                Wheel::read(car, i, centre, shares[i] * mass * GRAVITY, &conditions)
            }),
            axles: ["Front", "Rear"].map(|end| Axle::read(car, end, centre.x, conditions.formulas)),
            aero: Aero::read(car, centre.x, &conditions),
            drivetrain: Drivetrain::read(car, engine.inertia, conditions.formulas),
            engine,
        };
        spec.check().map_err(|cause| format!("car {}: {cause}", car.name))?;
        Ok(spec)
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
        // The games charge the road's resistance to the central differential and to the axles alike.
        let lost = if let Drive::All { centre, .. } = self.drivetrain.drive {
            centre.ratio.recip()
        } else {
            0.0
        };
        gear.ratio.abs() * gear.torque_share / (self.driven_radius() * (1.0 + lost))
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

    /// The forward gear that pulls hardest at a speed; the highest, beyond the reach of all.
    pub fn best_gear(&self, speed: f32) -> i32 {
        let thrusts = (1..=self.drivetrain.top_gear()).map(|gear| (gear, self.thrust(gear, speed)));
        thrusts.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |(gear, _)| gear)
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

fn inertia(car: &Car, mass: f32, size: Vec2, formulas: Formulas) -> Vec3 {
    let body = car.part("Car");
    let [length, width, height] =
        [size.x, size.y, body.number("body height", 1.2)].map(|side| side * side * mass / 12.0);
    let spread = body.number("mass repartition coefficient", 1.0).powi(2);
    match formulas {
        Formulas::Torcs => Vec3::new(width + height, length + height, width + spread * length),
        Formulas::SpeedDreams => Vec3::new(
            body.number("roll rotational inertia", spread * (width + height)),
            body.number("pitch rotational inertia", spread * (length + height)),
            body.number("yaw rotational inertia", spread * (width + length)),
        ),
    }
}

impl Wheel {
    fn read(
        car: &Car,
        index: usize,
        centre: Vec2,
        static_load: f32,
        conditions: &Conditions,
    ) -> Wheel {
        let sections =
            ["Wheel", "Suspension", "Brake"].map(|part| format!("{} {part}", WHEEL_NAMES[index]));
        let [wheel, suspension, brake] = sections.each_ref().map(|section| car.part(section));
        let is_front = index < 2;
        let axle = car.part(if is_front { "Front Axle" } else { "Rear Axle" });
        let sidewall =
            wheel.number("tire width", 0.145) * wheel.number("tire height-width ratio", 0.75);
        let brakes = car.part("Brake System");
        let on_front = brakes.number("front-rear brake repartition", 0.5);
        let pressure =
            brakes.number("max pressure", 1e6) * if is_front { on_front } else { 1.0 - on_front };
        let pad_force = pressure * brake.number("piston area", 0.002) * brake.number("mu", 0.3);
        let compound = (car.has_feature("tire compounds"))
            .then(|| {
                COMPOUNDS.get(
                    (car.part("Tires Set").number("compound set", 5.0) as usize).wrapping_sub(1),
                )
            })
            .flatten()
            .map(|name| format!("{}/Compounds/{name}", sections[0]));
        Wheel {
            position: Vec2::new(axle.number("xpos", 0.0), wheel.number("ypos", 0.0)) - centre,
            radius: 0.5 * wheel.number("rim diameter", 0.33)
                + wheel.number("tire height", sidewall),
            mass: wheel.number("mass", 20.0),
            inertia: wheel.number("inertia", 1.5) + 0.5 * axle.number("inertia", 0.15),
            toe: wheel.number("toe", 0.0),
            brake_torque: pad_force * 0.5 * brake.number("disk diameter", 0.2),
            tyre: Tyre::read(
                wheel,
                compound.as_deref().map(|section| car.part(section)),
                static_load,
                conditions,
            ),
            suspension: Suspension::read(suspension, wheel.number("ride height", 0.2), static_load),
        }
    }
}

impl Axle {
    fn read(car: &Car, end: &str, centre: f32, formulas: Formulas) -> Axle {
        let (section, bar) = (format!("{end} Axle"), format!("{end} Anti-Roll Bar"));
        let axle = car.part(&section);
        let course = axle.number("suspension course", 0.0);
        Axle {
            ahead: axle.number("xpos", 0.0) - centre,
            roll_lever: match formulas {
                Formulas::Torcs => axle.number("roll center height", 0.15),
                Formulas::SpeedDreams => {
                    car.part("Car").number("GC height", 0.5)
                        + car.part(&format!("{end} Left Wheel")).number("ride height", 0.2)
                }
            },
            anti_roll: car.part(&bar).number("spring", 0.0),
            heave: (course > 0.0).then(|| Suspension::read(axle, course, 0.0)),
        }
    }
}
