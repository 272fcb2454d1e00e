//! Generated from `include/` by `cargo check --features bindgen`. Do not edit.

pub const TORCS_SLOTS: u32 = 10;
pub const ABSENT: i32 = -1;
pub const TEXT_BYTES: u32 = 32;
#[doc = " Asks the module to fill one of the callback tables below."]
pub type Connect = ::core::option::Option<
    unsafe extern "C" fn(
        slot: ::core::ffi::c_int,
        callbacks: *mut ::core::ffi::c_void,
    ) -> ::core::ffi::c_int,
>;
#[doc = " One driver that a module offers."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ModuleEntry {
    pub name: *mut ::core::ffi::c_char,
    pub description: *mut ::core::ffi::c_char,
    pub connect: Connect,
    pub framework: ::core::ffi::c_uint,
    pub slot: ::core::ffi::c_int,
    pub priority: ::core::ffi::c_int,
    pub magic: ::core::ffi::c_int,
}
#[doc = " Speed Dreams introduces itself, and learns how many entries to make room for."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct Greeting {
    pub major_version: ::core::ffi::c_uint,
    pub minor_version: ::core::ffi::c_uint,
    pub module_name: *const ::core::ffi::c_char,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct GreetingReply {
    pub entries: ::core::ffi::c_uint,
}
pub type OnTrack = ::core::option::Option<
    unsafe extern "C" fn(
        slot: ::core::ffi::c_int,
        track: *mut ::core::ffi::c_void,
        car_params: *mut ::core::ffi::c_void,
        setup: *mut *mut ::core::ffi::c_void,
        race: *mut ::core::ffi::c_void,
    ),
>;
pub type OnCar = ::core::option::Option<
    unsafe extern "C" fn(
        slot: ::core::ffi::c_int,
        car: *mut ::core::ffi::c_void,
        race: *mut ::core::ffi::c_void,
    ),
>;
pub type OnPit = ::core::option::Option<
    unsafe extern "C" fn(
        slot: ::core::ffi::c_int,
        car: *mut ::core::ffi::c_void,
        race: *mut ::core::ffi::c_void,
    ) -> ::core::ffi::c_int,
>;
pub type OnShutdown = ::core::option::Option<unsafe extern "C" fn(slot: ::core::ffi::c_int)>;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct TorcsCallbacks {
    pub new_track: OnTrack,
    pub new_race: OnCar,
    pub end_race: OnCar,
    pub drive: OnCar,
    pub pit: OnPit,
    pub shutdown: OnShutdown,
    pub slot: ::core::ffi::c_int,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct SpeedDreamsCallbacks {
    pub new_track: OnTrack,
    pub new_race: OnCar,
    pub pause: OnCar,
    pub resume: OnCar,
    pub end_race: OnCar,
    pub drive: OnCar,
    pub pit: OnPit,
    pub shutdown: OnShutdown,
    pub slot: ::core::ffi::c_int,
}
#[doc = " A physics module of TORCS. Release 1.3.7 has no tyre factor, and ignores it."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct TorcsPhysics {
    pub start: ::core::option::Option<
        unsafe extern "C" fn(
            cars: ::core::ffi::c_int,
            track: *mut ::core::ffi::c_void,
            fuel_factor: f32,
            damage_factor: f32,
            tyre_factor: f32,
        ),
    >,
    pub add_car: ::core::option::Option<
        unsafe extern "C" fn(car: *mut ::core::ffi::c_void, engine: *mut ::core::ffi::c_void),
    >,
    pub service_car: ::core::option::Option<unsafe extern "C" fn(car: *mut ::core::ffi::c_void)>,
    pub step: ::core::option::Option<
        unsafe extern "C" fn(
            race: *mut ::core::ffi::c_void,
            seconds: f64,
            telemetry_car: ::core::ffi::c_int,
        ),
    >,
    pub shutdown: ::core::option::Option<unsafe extern "C" fn()>,
}
#[doc = " Offsets in bytes, each with the type of the field that it leads to."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct FlagAt {
    pub offset: ::core::ffi::c_int,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct IntAt {
    pub offset: ::core::ffi::c_int,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct FloatAt {
    pub offset: ::core::ffi::c_int,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct DoubleAt {
    pub offset: ::core::ffi::c_int,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct PointerAt {
    pub offset: ::core::ffi::c_int,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct TextAt {
    pub offset: ::core::ffi::c_int,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct Layout {
    #[doc = " 1 for Speed Dreams and 0 for TORCS."]
    pub speed_dreams: ::core::ffi::c_int,
    #[doc = " A track."]
    pub track_size: ::core::ffi::c_int,
    pub track_name: PointerAt,
    pub track_author: PointerAt,
    pub track_params: PointerAt,
    pub track_segments: IntAt,
    pub track_length: FloatAt,
    pub track_last_segment: PointerAt,
    pub track_rain: IntAt,
    pub track_air_pressure: FloatAt,
    pub track_air_temperature: FloatAt,
    pub pits_kind: IntAt,
    pub pits_side: IntAt,
    pub pits_box_count: IntAt,
    pub pits_box_length: FloatAt,
    pub pits_box_width: FloatAt,
    pub pits_speed_limit: FloatAt,
    pub pits_entry: PointerAt,
    pub pits_start: PointerAt,
    pub pits_end: PointerAt,
    pub pits_exit: PointerAt,
    pub pits_boxes: PointerAt,
    #[doc = " A pit box."]
    pub box_size: ::core::ffi::c_int,
    pub box_segment: PointerAt,
    pub box_along: FloatAt,
    pub box_from_right: FloatAt,
    pub box_occupant: IntAt,
    #[doc = " A segment of the road, or a strip beside it."]
    pub segment_size: ::core::ffi::c_int,
    pub segment_name: PointerAt,
    pub segment_turn: IntAt,
    pub segment_style: IntAt,
    pub segment_distance: FloatAt,
    pub segment_length: FloatAt,
    pub segment_radius: FloatAt,
    pub segment_arc: FloatAt,
    pub segment_heading: FloatAt,
    pub segment_left_x: FloatAt,
    pub segment_left_y: FloatAt,
    pub segment_right_x: FloatAt,
    pub segment_right_y: FloatAt,
    pub segment_right_z: FloatAt,
    pub segment_rise: FloatAt,
    pub segment_banking: FloatAt,
    pub segment_twist: FloatAt,
    pub segment_width: FloatAt,
    pub segment_start_width: FloatAt,
    pub segment_taper: FloatAt,
    pub segment_height: FloatAt,
    pub segment_surface: PointerAt,
    pub segment_next: PointerAt,
    pub segment_right_strip: PointerAt,
    pub segment_left_strip: PointerAt,
    pub segment_right_barrier: PointerAt,
    pub segment_left_barrier: PointerAt,
    #[doc = " A barrier."]
    pub barrier_size: ::core::ffi::c_int,
    pub barrier_surface: PointerAt,
    #[doc = " A surface."]
    pub surface_size: ::core::ffi::c_int,
    pub surface_name: PointerAt,
    pub surface_friction: FloatAt,
    pub surface_rebound: FloatAt,
    pub surface_rolling_resistance: FloatAt,
    pub surface_roughness: FloatAt,
    pub surface_wavenumber: FloatAt,
    pub surface_damage: FloatAt,
    #[doc = " A race."]
    pub race_size: ::core::ffi::c_int,
    pub race_car_count: IntAt,
    pub race_laps: IntAt,
    pub race_duration: DoubleAt,
    pub race_kind: IntAt,
    pub race_damage_limit: IntAt,
    pub race_tick: DoubleAt,
    pub race_time: DoubleAt,
    pub race_cars: PointerAt,
    #[doc = " A car."]
    pub car_size: ::core::ffi::c_int,
    pub car_index: IntAt,
    pub car_driver: TextAt,
    pub car_team: TextAt,
    pub car_model: TextAt,
    pub car_driver_kind: IntAt,
    pub car_level: IntAt,
    pub car_length: FloatAt,
    pub car_width: FloatAt,
    pub car_steer_lock: FloatAt,
    pub car_x: FloatAt,
    pub car_y: FloatAt,
    pub car_heading: FloatAt,
    pub car_forward_speed: FloatAt,
    pub car_leftward_speed: FloatAt,
    pub car_yaw_rate: FloatAt,
    pub car_velocity_x: FloatAt,
    pub car_velocity_y: FloatAt,
    pub car_segment: PointerAt,
    pub car_offset: FloatAt,
    pub car_state: IntAt,
    pub car_best_lap: DoubleAt,
    pub car_last_lap: DoubleAt,
    pub car_lap: IntAt,
    pub car_lap_is_valid: FlagAt,
    pub car_laps_left: IntAt,
    pub car_pit_stops: IntAt,
    pub car_raced: FloatAt,
    pub car_distance: FloatAt,
    pub car_box: PointerAt,
    pub car_penalty: PointerAt,
    pub car_penalty_time: FloatAt,
    pub car_gear: IntAt,
    pub car_fuel: FloatAt,
    pub car_engine_speed: FloatAt,
    pub car_engine_temperature: FloatAt,
    pub car_rev_limit: FloatAt,
    pub car_collisions: IntAt,
    pub car_step_collisions: IntAt,
    pub car_damage: IntAt,
    pub car_callbacks: PointerAt,
    #[doc = " A car's first wheel. The others' loads follow at once, and the rest at steps of `wheel_size`."]
    pub wheel_size: ::core::ffi::c_int,
    pub wheel_spin: FloatAt,
    pub wheel_condition: FloatAt,
    pub wheel_tread: FloatAt,
    pub wheel_wear: FloatAt,
    pub wheel_temperature: FloatAt,
    pub wheel_load: FloatAt,
    #[doc = " A car's controls and its orders to the pit crew: all that the robot ever writes."]
    pub control_steer: FloatAt,
    pub control_throttle: FloatAt,
    pub control_brake: FloatAt,
    pub control_clutch: FloatAt,
    pub control_brake_front_right: FloatAt,
    pub control_brake_front_left: FloatAt,
    pub control_brake_rear_right: FloatAt,
    pub control_brake_rear_left: FloatAt,
    pub control_wheel_brakes: IntAt,
    pub control_gear: IntAt,
    pub control_pit_request: IntAt,
    pub service_fuel: FloatAt,
    pub service_repair: IntAt,
    pub service_kind: IntAt,
    pub service_new_tyres: IntAt,
    pub service_compound: IntAt,
    #[doc = " Values in a car's setup that are known beforehand, and lie next to what the robot writes."]
    pub setup_steer_lock: FloatAt,
    pub setup_last_limit: FloatAt,
    #[doc = " A penalty."]
    pub penalty_size: ::core::ffi::c_int,
    pub penalty_kind: IntAt,
}
