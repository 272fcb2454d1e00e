/* Stands in for a game. It lays a race out in memory by one of the tables in include/layouts,
 * loads the robot, and calls it in the order that release does. There is no physics: each car is
 * placed beside the centre line at speed, and the host checks what the robot writes, and where.
 *
 * usage: host SCENARIO LAYOUT LIBRARY DATA_FOLDER USER_FOLDER CAR_XML CAR_LENGTH REV_LIMIT
 */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "system.h"
#include "world.h"

enum { TICKS = 100, CYCLES = 100, CYCLES_PER_RACE = 50 };

static const char *library;
/* How the game frees what a robot has handed over. */
static void (*take_back)(void *) = free;

typedef struct {
    void *handle;
    ModuleEntry entries[TORCS_SLOTS + 1];
} Module;

/* The callbacks of either game's table. */
typedef struct {
    void *table;
    OnTrack new_track;
    OnCar new_race, drive;
    OnPit pit;
    OnShutdown shutdown;
} Robot;

typedef struct {
    World *world;
    Robot *robots;
    int cars, driven, braked;
} Run;

static void *symbol(Module *module, const char *name) {
    void *address = find_symbol(module->handle, name);
    CHECK(address);
    return address;
}

static void load(Module *module) {
    *module = (Module){.handle = open_library(library)};
    CHECK(module->handle);
    if (at("speed_dreams")) {
        GreetingReply reply = {0};
        int (*welcome)(const Greeting *, GreetingReply *) = symbol(module, "moduleWelcome");
        CHECK(welcome(&(Greeting){1, 0, "unstuck"}, &reply) == 0 && reply.entries == TORCS_SLOTS);
    }
    int (*entry)(ModuleEntry *) = symbol(module, at("speed_dreams") ? "moduleInitialize" : "unstuck");
    CHECK(entry(module->entries) == 0);
    for (int slot = 0; slot < TORCS_SLOTS; slot++) {
        char name[32];
        snprintf(name, sizeof name, "unstuck %d", slot + 1);
        CHECK(module->entries[slot].slot == slot && !strcmp(module->entries[slot].name, name));
    }
    CHECK(!module->entries[TORCS_SLOTS].name);
}

/* TORCS's menu closes a module without shutting it. */
static void unload(Module *module, int after_race) {
    if (at("speed_dreams") || after_race) {
        int (*shut)(void) = symbol(module, at("speed_dreams") ? "moduleTerminate" : "unstuckShut");
        CHECK(shut() == 0);
    }
    for (int slot = 0; slot < TORCS_SLOTS && !at("speed_dreams"); slot++)
        take_back(module->entries[slot].name), take_back(module->entries[slot].description);
    CHECK(close_library(module->handle));
}

#define CONNECT(Table)                                                     \
    do {                                                                   \
        Table *t = calloc(1, sizeof *t);                                   \
        CHECK(entry->connect(entry->slot, t) == 0 && t->slot == entry->slot); \
        return (Robot){t, t->new_track, t->new_race, t->drive, t->pit, t->shutdown}; \
    } while (0)

static Robot connect_to(ModuleEntry *entry) {
    if (at("speed_dreams")) CONNECT(SpeedDreamsCallbacks);
    CONNECT(TorcsCallbacks);
}

/* Fails if the robot has changed anything in the car but the fields with this prefix. */
static void check_writes(char *before, const char *car, const char *prefix) {
    for (const Field *field = fields; *field->name; field++)
        if (!strncmp(field->name, prefix, strlen(prefix)) && field->value >= 0)
            memcpy(before + field->value, car + field->value, 4);
    CHECK(!memcmp(before, car, at("car_size")));
}

static void *drive(void *argument) {
    Run *run = argument;
    char *before = malloc(at("car_size"));
    for (int tick = 0; tick < TICKS; tick++) {
        advance(run->world, tick);
        for (int slot = 0; slot < run->cars; slot++) {
            char *car = car_at(run->world, slot);
            /* As the games do before the start. */
            if (tick == 0) FLOAT(car, "control_brake") = 1;
            FLOAT(car, "control_steer") = NAN;
            memcpy(before, car, at("car_size"));
            run->robots[slot].drive(slot, car, run->world->race);
            int answered = !isnan(FLOAT(car, "control_steer"));
            check_writes(before, car, answered ? "control_" : "nothing");
            float throttle = FLOAT(car, "control_throttle"), steer = FLOAT(car, "control_steer");
            CHECK(!answered || (throttle >= 0 && throttle <= 1 && fabsf(steer) <= 1));
            run->braked += answered && FLOAT(car, "control_brake") == 1 && !INT(car, "control_gear");
            run->driven += tick == TICKS - 1 && answered && INT(car, "control_gear") > 0;
        }
    }
    char *car = car_at(run->world, 0);
    memcpy(before, car, at("car_size"));
    CHECK(run->robots[0].pit(0, car, run->world->race) == 0);
    check_writes(before, car, run->driven ? "service_" : "nothing");
    free(before);
    return NULL;
}

static void seat_human(char *car) {
    strcpy(car + at("car_driver"), "=Zoë");
    strcpy(car + at("car_model"), "p406");
    INT(car, "car_driver_kind") = 1;
    FLOAT(car, "control_steer") = -0.25f;
    FLOAT(car, "control_throttle") = 0.5f;
    FLOAT(car, "control_brake") = 0.125f;
}

/* TORCS loads a module once for each car, Speed Dreams once for all. Guests are not ours. */
static void race_with(int cars, int guests, int on_thread) {
    Module modules[TORCS_SLOTS];
    Robot robots[TORCS_SLOTS];
    Run run = {.world = make_world(cars + guests), .robots = robots, .cars = cars};
    int loads = at("speed_dreams") ? 1 : cars, setups = 0;
    for (int slot = 0; slot < cars; slot++) {
        if (slot < loads) load(&modules[slot]);
        robots[slot] = connect_to(&modules[slot % loads].entries[slot]);
        void *setup = &setup;
        robots[slot].new_track(slot, run.world->track, car_handle(), &setup, run.world->race);
        CHECK(setup != &setup && setup != car_handle());
        setups += setup != NULL;
        take_back(setup);
    }
    line_up(run.world);
    if (guests) seat_human(car_at(run.world, cars + guests - 1));
    for (int slot = 0; slot < cars; slot++) POINTER(car_at(run.world, slot), "car_callbacks") = robots[slot].table;
    for (int slot = 0; slot < cars; slot++) robots[slot].new_race(slot, car_at(run.world, slot), run.world->race);
    pthread_t thread;
    if (on_thread)
        CHECK(!pthread_create(&thread, NULL, drive, &run) && !pthread_join(thread, NULL));
    else
        drive(&run);
    for (int slot = 0; slot < cars; slot++) robots[slot].shutdown(slot), free(robots[slot].table);
    for (int index = 0; index < loads; index++) unload(&modules[index], 1);
    free_world(run.world);
    printf("setups %d, driving %d, ticks parked %d\n", setups, run.driven, run.braked);
}

static void race(int cars, int on_thread) { race_with(cars, 0, on_thread); }

static void cycle(void) {
    for (int count = 1; count <= CYCLES; count++) {
        Module module;
        load(&module);
        unload(&module, 0);
        if (count % CYCLES_PER_RACE == 0) race(1, 0);
    }
}

int main(int count, char **arguments) {
    CHECK(count == 9);
    const char *scenario = arguments[1];
    read_layout(arguments[2]);
    library = arguments[3];
#ifdef _WIN32
    HMODULE lent = open_library(at("speed_dreams") ? "libtgf.dll" : "tgf.dll");
    CHECK(lent);
    if (!at("speed_dreams")) take_back = find_symbol(lent, "_tgf_win_free");
#endif
    game = (Game){arguments[4], arguments[5], arguments[6], atof(arguments[7]), atof(arguments[8])};
    if (!strcmp(scenario, "cycles")) cycle();
    else if (!strcmp(scenario, "ten-cars")) race(TORCS_SLOTS, 0);
    else if (!strcmp(scenario, "ten-cars-on-a-thread")) race(TORCS_SLOTS, 1);
    else if (!strcmp(scenario, "two-cars")) race(2, 0);
    else if (!strcmp(scenario, "two-cars-and-guests")) race_with(2, 2, 0);
    else race(1, 0);
    return 0;
}
