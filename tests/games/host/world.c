#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"
#include "world.h"

enum { MOST_FIELDS = 256, SEGMENTS = 4, LEFT_TURN = 2, STRAIGHT = 3, RACE = 2 };
static const float STRAIGHT_M = 150, RADIUS_M = 25, WIDTH_M = 12, SPEED = 10, CAR_GAP_M = 12;
static const double TICK_S = 0.02;

Field fields[MOST_FIELDS];
EXPORT Game game;

void read_layout(const char *file) {
    FILE *in = fopen(file, "r");
    CHECK(in);
    char line[256];
    for (Field *field = fields; fgets(line, sizeof line, in);)
        field += *line != '#' && sscanf(line, "%63s %d", field->name, &field->value) == 2;
    fclose(in);
}

int at(const char *name) {
    const Field *field = fields;
    while (*field->name && strcmp(field->name, name)) field++;
    CHECK(*field->name);
    return field->value;
}

static float lap_length(void) { return 2 * (STRAIGHT_M + M_PI * RADIUS_M); }

static void lay_segment(World *world, int index) {
    char *segment = world->segments + index * at("segment_size");
    int is_arc = index % 2, is_back = index / 2;
    float left = is_back ? -WIDTH_M / 2 : WIDTH_M / 2, y = is_back * 2 * RADIUS_M;
    INT(segment, "segment_turn") = is_arc ? LEFT_TURN : STRAIGHT;
    FLOAT(segment, "segment_distance") = is_back * lap_length() / 2 + is_arc * STRAIGHT_M;
    FLOAT(segment, "segment_length") = is_arc ? M_PI * RADIUS_M : STRAIGHT_M;
    FLOAT(segment, "segment_radius") = is_arc * RADIUS_M;
    FLOAT(segment, "segment_arc") = is_arc * M_PI;
    FLOAT(segment, "segment_heading") = is_back * M_PI;
    FLOAT(segment, "segment_left_x") = FLOAT(segment, "segment_right_x") = (is_arc != is_back) * STRAIGHT_M;
    FLOAT(segment, "segment_left_y") = y + left;
    FLOAT(segment, "segment_right_y") = y - left;
    FLOAT(segment, "segment_width") = WIDTH_M;
    POINTER(segment, "segment_surface") = world->surface;
    POINTER(segment, "segment_left_barrier") = POINTER(segment, "segment_right_barrier") = world->barrier;
    POINTER(segment, "segment_next") = world->segments + (index + 1) % SEGMENTS * at("segment_size");
    POINTER(world->track, "track_last_segment") = segment;
}

World *make_world(int cars) {
    World *world = malloc(sizeof *world);
    *world = (World){
        .track = calloc(1, at("track_size")),
        .segments = calloc(SEGMENTS, at("segment_size")),
        .surface = calloc(1, at("surface_size")),
        .barrier = calloc(1, at("barrier_size")),
        .race = calloc(1, at("race_size")),
        .cars = calloc(cars, at("car_size")),
        .car_list = calloc(cars, sizeof(void *)),
        .car_count = cars,
    };
    FLOAT(world->surface, "surface_friction") = 1.2f;
    POINTER(world->barrier, "barrier_surface") = world->surface;
    for (int index = 0; index < SEGMENTS; index++) lay_segment(world, index);
    POINTER(world->track, "track_name") = "oval";
    INT(world->track, "track_segments") = SEGMENTS;
    FLOAT(world->track, "track_length") = lap_length();
    INT(world->race, "race_kind") = RACE;
    INT(world->race, "race_laps") = 3;
    return world;
}

char *car_at(World *world, int index) { return world->cars + index * at("car_size"); }

void line_up(World *world) {
    INT(world->race, "race_car_count") = world->car_count;
    POINTER(world->race, "race_cars") = world->car_list;
    for (int index = 0; index < world->car_count; index++) {
        char *car = world->car_list[index] = car_at(world, index);
        INT(car, "car_index") = index;
        FLOAT(car, "car_length") = game.car_length;
        FLOAT(car, "car_width") = 2;
        FLOAT(car, "car_steer_lock") = 0.37f;
        if (at("setup_steer_lock") >= 0) FLOAT(car, "setup_steer_lock") = 0.37f;
        if (at("setup_last_limit") >= 0) FLOAT(car, "setup_last_limit") = 1;
        FLOAT(car, "car_rev_limit") = game.rev_limit;
        POINTER(car, "car_segment") = world->segments;
    }
}

void advance(World *world, int tick) {
    DOUBLE(world->race, "race_time") = tick * TICK_S;
    DOUBLE(world->race, "race_tick") = TICK_S;
    for (int index = 0; index < world->car_count; index++) {
        char *car = car_at(world, index);
        float x = (world->car_count - index) * CAR_GAP_M + SPEED * tick * TICK_S;
        FLOAT(car, "car_x") = FLOAT(car, "car_distance") = FLOAT(car, "car_raced") = x;
        FLOAT(car, "car_y") = FLOAT(car, "car_offset") = 1;
        FLOAT(car, "car_forward_speed") = FLOAT(car, "car_velocity_x") = SPEED;
        FLOAT(car, "car_fuel") = 50;
        FLOAT(car, "car_engine_speed") = 400;
        INT(car, "car_gear") = INT(car, "car_lap") = 1;
        for (int wheel = 0; wheel < 4; wheel++) {
            FLOAT(car + wheel * at("wheel_size"), "wheel_spin") = SPEED / 0.33f;
            FLOAT(car + wheel * at("wheel_size"), "wheel_condition") = 1;
            FLOAT(car + wheel * sizeof(float), "wheel_load") = 3000;
        }
    }
}

void free_world(World *world) {
    void *blocks[] = {world->track, world->segments, world->surface,  world->barrier,
                      world->race,  world->cars,     world->car_list, world};
    for (size_t index = 0; index < sizeof blocks / sizeof *blocks; index++) free(blocks[index]);
}

void *car_handle(void) { return &game; }
