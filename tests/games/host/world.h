/* The stand-in game's memory. */
#ifndef UNSTUCK_WORLD_H
#define UNSTUCK_WORLD_H

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

#define AT(type, block, name) (*(type *)((char *)(block) + at(name)))
#define INT(block, name) AT(int, block, name)
#define FLOAT(block, name) AT(float, block, name)
#define DOUBLE(block, name) AT(double, block, name)
#define POINTER(block, name) AT(void *, block, name)

/* The rows of the layout table, up to one without a name. */
typedef struct {
    char name[64];
    int value;
} Field;
extern Field fields[];

typedef struct {
    const char *data_folder, *user_folder, *car_xml;
    float car_length, rev_limit;
} Game;
extern Game game;

typedef struct {
    char *track, *segments, *surface, *barrier, *race, *cars;
    void **car_list;
    int car_count;
} World;

void read_layout(const char *file);
int at(const char *name);
void *car_handle(void);

/* An oval, and a race on it that has no cars yet. */
World *make_world(int cars);
void line_up(World *world);
void advance(World *world, int tick);
char *car_at(World *world, int index);
void free_world(World *world);

#endif
