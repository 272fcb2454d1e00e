/* Where a release of a game keeps the fields that the robot uses. probe.cpp measures such a
 * table from the game's own headers, and layouts/ holds those of the known releases. */
#ifndef UNSTUCK_LAYOUT_H
#define UNSTUCK_LAYOUT_H

/* The offset of a field that a release does not have. */
#define ABSENT -1

/* The length of a name that lies within its structure. */
#define TEXT_BYTES 32

/* Offsets in bytes, each with the type of the field that it leads to. */
typedef struct { int offset; } FlagAt;
typedef struct { int offset; } IntAt;
typedef struct { int offset; } FloatAt;
typedef struct { int offset; } DoubleAt;
typedef struct { int offset; } PointerAt;
typedef struct { int offset; } TextAt;

typedef struct {
    /* 1 for Speed Dreams and 0 for TORCS. */
    int speed_dreams;

    /* A track. */
    int track_size;
    PointerAt track_name;
    PointerAt track_author;
    PointerAt track_params;
    IntAt track_segments;
    FloatAt track_length;
    PointerAt track_last_segment;
    IntAt track_rain;
    FloatAt track_air_pressure;
    FloatAt track_air_temperature;
    IntAt pits_kind;
    IntAt pits_side;
    IntAt pits_box_count;
    FloatAt pits_box_length;
    FloatAt pits_box_width;
    FloatAt pits_speed_limit;
    PointerAt pits_entry;
    PointerAt pits_start;
    PointerAt pits_end;
    PointerAt pits_exit;
    PointerAt pits_boxes;

    /* A pit box. */
    int box_size;
    PointerAt box_segment;
    FloatAt box_along;
    FloatAt box_from_right;
    IntAt box_occupant;

    /* A segment of the road, or a strip beside it. */
    int segment_size;
    PointerAt segment_name;
    IntAt segment_turn;
    IntAt segment_style;
    FloatAt segment_distance;
    FloatAt segment_length;
    FloatAt segment_radius;
    FloatAt segment_arc;
    FloatAt segment_heading;
    FloatAt segment_left_x;
    FloatAt segment_left_y;
    FloatAt segment_right_x;
    FloatAt segment_right_y;
    FloatAt segment_right_z;
    FloatAt segment_rise;
    FloatAt segment_banking;
    FloatAt segment_twist;
    FloatAt segment_width;
    FloatAt segment_start_width;
    FloatAt segment_taper;
    FloatAt segment_height;
    PointerAt segment_surface;
    PointerAt segment_next;
    PointerAt segment_right_strip;
    PointerAt segment_left_strip;
    PointerAt segment_right_barrier;
    PointerAt segment_left_barrier;

    /* A barrier. */
    int barrier_size;
    PointerAt barrier_surface;

    /* A surface. */
    int surface_size;
    PointerAt surface_name;
    FloatAt surface_friction;
    FloatAt surface_rebound;
    FloatAt surface_rolling_resistance;
    FloatAt surface_roughness;
    FloatAt surface_wavenumber;
    FloatAt surface_damage;

    /* A race. */
    int race_size;
    IntAt race_car_count;
    IntAt race_laps;
    DoubleAt race_duration;
    IntAt race_kind;
    IntAt race_damage_limit;
    DoubleAt race_tick;
    DoubleAt race_time;
    PointerAt race_cars;

    /* A car. */
    int car_size;
    IntAt car_index;
    TextAt car_driver;
    TextAt car_team;
    TextAt car_model;
    IntAt car_driver_kind;
    IntAt car_level;
    FloatAt car_length;
    FloatAt car_width;
    FloatAt car_steer_lock;
    FloatAt car_x;
    FloatAt car_y;
    FloatAt car_heading;
    FloatAt car_forward_speed;
    FloatAt car_leftward_speed;
    FloatAt car_yaw_rate;
    FloatAt car_velocity_x;
    FloatAt car_velocity_y;
    PointerAt car_segment;
    FloatAt car_offset;
    IntAt car_state;
    DoubleAt car_best_lap;
    DoubleAt car_last_lap;
    IntAt car_lap;
    FlagAt car_lap_is_valid;
    IntAt car_laps_left;
    IntAt car_pit_stops;
    FloatAt car_raced;
    FloatAt car_distance;
    PointerAt car_box;
    PointerAt car_penalty;
    FloatAt car_penalty_time;
    IntAt car_gear;
    FloatAt car_fuel;
    FloatAt car_engine_speed;
    FloatAt car_engine_temperature;
    FloatAt car_rev_limit;
    IntAt car_collisions;
    IntAt car_step_collisions;
    IntAt car_damage;
    PointerAt car_callbacks;

    /* A car's first wheel. The others' loads follow at once, and the rest at steps of `wheel_size`. */
    int wheel_size;
    FloatAt wheel_spin;
    FloatAt wheel_condition;
    FloatAt wheel_tread;
    FloatAt wheel_wear;
    FloatAt wheel_temperature;
    FloatAt wheel_load;

    /* A car's controls and its orders to the pit crew: all that the robot ever writes. */
    FloatAt control_steer;
    FloatAt control_throttle;
    FloatAt control_brake;
    FloatAt control_clutch;
    FloatAt control_brake_front_right;
    FloatAt control_brake_front_left;
    FloatAt control_brake_rear_right;
    FloatAt control_brake_rear_left;
    IntAt control_wheel_brakes;
    IntAt control_gear;
    IntAt control_pit_request;
    FloatAt service_fuel;
    IntAt service_repair;
    IntAt service_kind;
    IntAt service_new_tyres;
    IntAt service_compound;

    /* Values in a car's setup that are known beforehand, and lie next to what the robot writes. */
    FloatAt setup_steer_lock;
    FloatAt setup_last_limit;

    /* A penalty. */
    int penalty_size;
    IntAt penalty_kind;
} Layout;

#endif
