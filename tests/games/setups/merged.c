/* Preloaded into a game. When it lays a driver's setup, which has no mass, over a whole car, this
 * writes the result to the file that MERGED names, and ends the game. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

static int has_mass(void *file) {
    float (*number)(void *, const char *, const char *, const char *, float) =
        dlsym(RTLD_NEXT, "_Z12GfParmGetNumPvPKcS1_S1_f");
    return number(file, "Car", "mass", NULL, 0) > 0;
}

void *_Z18GfParmMergeHandlesPvS_i(void *car, void *setup, int mode) {
    void *(*merge)(void *, void *, int) = dlsym(RTLD_NEXT, "_Z18GfParmMergeHandlesPvS_i");
    int (*save)(const char *, void *, const char *) = dlsym(RTLD_NEXT, "_Z15GfParmWriteFilePKcPvS0_");
    int is_setup = has_mass(car) && !has_mass(setup);
    void *merged = merge(car, setup, mode);
    if (is_setup) _exit(save(getenv("MERGED"), merged, "car"));
    return merged;
}
