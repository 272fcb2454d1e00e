//! What a model-based controller needs to know, as named columns of SI figures.

use super::arena::Arena;
use super::venue::Venue;
use crate::car::{GRAVITY, Spec, Wheel};
use crate::geometry::{Side, wrap_angle};
use crate::sim::{Entrant, Seat};
use crate::track::Place;

/// The columns need not be equally long.
pub type Table = Vec<(&'static str, Vec<f32>)>;

/// Curves are given at this many even steps.
const STEPS: usize = 100;

impl Venue {
    /// With a row for each point of the centre line. They lie evenly, at most `spacing` metres apart.
    pub fn geometry(&self, spacing: f32) -> Table {
        let track = &self.track;
        let count = (track.length() / spacing).ceil().max(1.0);
        let distances = (0..count as usize).map(|index| track.length() * index as f32 / count);
        let places: Vec<Place> = distances.map(|distance| track.place(distance, 0.0)).collect();
        let column = |figure: &dyn Fn(Place) -> f32| places.iter().copied().map(figure).collect();
        let level = |place: Place, offset: f32| track.ground(Place { offset, ..place }).level;
        vec![
            ("distance", column(&|it| track.distance(it))),
            ("x", column(&|it| track.pose(it).position.x)),
            ("y", column(&|it| track.pose(it).position.y)),
            ("z", column(&|it| level(it, 0.0))),
            ("heading", column(&|it| wrap_angle(track.heading(it)))),
            ("curvature", column(&|it| track.segment(it).curvature)),
            ("banking", column(&|it| (level(it, 0.5) - level(it, -0.5)).atan())),
            ("width", column(&|it| 2.0 * track.segment(it).half_width())),
            ("wall_left", column(&|it| track.to_wall(it, Side::Left))),
            ("wall_right", column(&|it| track.to_wall(it, Side::Right))),
            ("friction", column(&|it| track.ground(it).surface.friction)),
        ]
    }
}

impl Arena {
    /// Of a learner's car as it is now, with its fuel and any factors.
    pub fn figures(&self, learner: usize) -> Table {
        let vehicle = &self.race().entrants[learner].vehicle;
        figures(vehicle.spec(), vehicle.fuel)
    }

    /// With a row for each car, the learners' first.
    pub fn states(&self) -> Table {
        let race = self.race();
        let column =
            |figure: &dyn Fn(&Entrant<Seat>) -> f32| race.entrants.iter().map(figure).collect();
        let state = |it: &Entrant<Seat>| it.vehicle.state(&race.track);
        vec![
            ("x", column(&|it| it.vehicle.pose().position.x)),
            ("y", column(&|it| it.vehicle.pose().position.y)),
            ("z", column(&|it| it.vehicle.height())),
            ("roll", column(&|it| it.vehicle.attitude().x)),
            ("pitch", column(&|it| it.vehicle.attitude().y)),
            ("heading", column(&|it| it.vehicle.attitude().z)),
            ("speed_ahead", column(&|it| state(it).velocity.x)),
            ("speed_left", column(&|it| state(it).velocity.y)),
            ("yaw_rate", column(&|it| state(it).yaw_rate)),
            ("distance", column(&|it| state(it).distance)),
            ("offset", column(&|it| it.vehicle.place().offset)),
            ("gear", column(&|it| state(it).gear as f32)),
            ("engine_speed", column(&|it| state(it).engine_speed)),
            ("fuel", column(&|it| it.vehicle.fuel)),
            ("damage", column(&|it| it.vehicle.damage)),
            ("on_track", column(&|it| it.is_running().into())),
        ]
    }
}

fn figures(spec: &Spec, fuel: f32) -> Table {
    let (mass, aero) = (spec.mass_with(fuel), &spec.aero);
    let wheels = |figure: &dyn Fn(&Wheel) -> f32| spec.wheels.iter().map(figure).collect();
    let load_at_rest =
        |wheel: &Wheel| 0.5 * mass * GRAVITY * (1.0 - wheel.position.x.abs() / spec.wheelbase());
    let steps = |end: f32| (0..=STEPS).map(move |step| end * step as f32 / STEPS as f32);
    let gears = 1..=spec.drivetrain.top_gear();
    let ride_heights = 2.0 * (spec.axles[0].ride_height + spec.axles[1].ride_height);
    let suction = aero.ground_effect(ride_heights) * (aero.floor[0] + aero.floor[1]);
    let [front, rear] = &aero.wings;
    let is_driven = |index| spec.drivetrain.driven_wheels().contains(&index).into();
    vec![
        ("mass", vec![mass]),
        ("yaw_inertia", vec![spec.inertia.z]),
        ("length", vec![spec.size.x]),
        ("width", vec![spec.size.y]),
        ("gravity_height", vec![spec.gravity_height]),
        ("steer_lock", vec![spec.steer_lock]),
        ("steer_rate", vec![spec.steer_rate]),
        ("drag", vec![aero.body_drag + front.drag(0.0) + rear.drag(0.0)]),
        ("downforce", vec![suction + front.downforce(0.0) + rear.downforce(0.0)]),
        ("wheel_ahead", wheels(&|it| it.position.x)),
        ("wheel_left", wheels(&|it| it.position.y)),
        ("wheel_radius", wheels(&|it| it.radius)),
        ("wheel_driven", (0..4).map(is_driven).collect()),
        ("brake_torque", wheels(&|it| it.brake_torque)),
        ("tyre_friction", wheels(&|it| it.tyre.grip(load_at_rest(it)) / load_at_rest(it))),
        ("tyre_slip", steps(1.0).collect()),
        ("tyre_share_front", steps(1.0).map(|it| spec.wheels[0].tyre.shape(it)).collect()),
        ("tyre_share_rear", steps(1.0).map(|it| spec.wheels[2].tyre.shape(it)).collect()),
        ("gear_ratio", gears.map(|gear| spec.drivetrain.gear(gear).ratio).collect()),
        ("engine_speed", steps(spec.engine.limiter).collect()),
        (
            "engine_torque",
            steps(spec.engine.limiter).map(|it| spec.engine.torque(it, 1.0)).collect(),
        ),
    ]
}
