/* The tables through which TORCS and Speed Dreams call a module. Unlike the race's own
 * structures (see layout.h), they have kept their shape in every release of each game. */
#ifndef UNSTUCK_HOST_H
#define UNSTUCK_HOST_H

#define TORCS_SLOTS 10

/* Asks the module to fill one of the callback tables below. */
typedef int (*Connect)(int slot, void *callbacks);

/* One driver that a module offers. */
typedef struct {
    char *name;
    char *description;
    Connect connect;
    unsigned framework;
    int slot;
    int priority;
    int magic;
} ModuleEntry;

/* Speed Dreams introduces itself, and learns how many entries to make room for. */
typedef struct {
    unsigned major_version;
    unsigned minor_version;
    const char *module_name;
} Greeting;

typedef struct {
    unsigned entries;
} GreetingReply;

typedef void (*OnTrack)(int slot, void *track, void *car_params, void **setup, void *race);
typedef void (*OnCar)(int slot, void *car, void *race);
typedef int (*OnPit)(int slot, void *car, void *race);
typedef void (*OnShutdown)(int slot);

typedef struct {
    OnTrack new_track;
    OnCar new_race;
    OnCar end_race;
    OnCar drive;
    OnPit pit;
    OnShutdown shutdown;
    int slot;
} TorcsCallbacks;

typedef struct {
    OnTrack new_track;
    OnCar new_race;
    OnCar pause;
    OnCar resume;
    OnCar end_race;
    OnCar drive;
    OnPit pit;
    OnShutdown shutdown;
    int slot;
} SpeedDreamsCallbacks;

/* A physics module of TORCS. Release 1.3.7 has no tyre factor, and ignores it. */
typedef struct {
    void (*start)(int cars, void *track, float fuel_factor, float damage_factor, float tyre_factor);
    void (*add_car)(void *car, void *engine);
    void (*service_car)(void *car);
    void (*step)(void *race, double seconds, int telemetry_car);
    void (*shutdown)(void);
} TorcsPhysics;

#endif
