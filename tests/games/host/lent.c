/* The functions that the stand-in game lends to a robot. A handle holds nothing: the car's is a file.
 *
 * On Linux they are in the host, under their C++ names. For Windows this is a library: Speed Dreams'
 * libtgf.dll with those names, or with TORCS_DLL defined a tgf.dll that has only what the real one
 * of TORCS 1.3.4 has, under plain names. With TORCS_DLL=137 it has one function more, as in 1.3.7.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"
#include "world.h"

#ifdef TORCS_DLL
#define LEND(result, name, mangled, parameters) EXPORT result name parameters
#else
/* The linker exports them all, as none is marked. */
#define LEND(result, name, mangled, parameters) \
    result name parameters __asm__(SYMBOL_PREFIX mangled); result name parameters
#endif

static Game *running(void) { return find_symbol(this_program(), "game"); }

static int set(void *handle, const char *section, const char *key, const char *unit) {
    CHECK(handle != running() && *section && *key && !unit);
    return 0;
}

LEND(const char *, GetDataDir, "_Z10GetDataDirv", (void)) { return running()->data_folder; }
LEND(const char *, GetLocalDir, "_Z11GetLocalDirv", (void)) { return running()->user_folder; }
LEND(const char *, GfParmGetStr, "_Z12GfParmGetStrPvPKcS1_S1_", (void)) { return NULL; }
LEND(float, GfParmGetNum, "_Z12GfParmGetNumPvPKcS1_S1_f", (void)) { return NAN; }
LEND(int, GfParmGetNumBoundaries, "_Z22GfParmGetNumBoundariesPvPcS0_PfS1_", (void)) { return -1; }

LEND(int, GfParmWriteFile, "_Z15GfParmWriteFilePKcPvS0_", (const char *file, void *handle)) {
    FILE *in = fopen(running()->car_xml, "r"), *out = fopen(file, "w");
    CHECK(handle == running() && in && out);
    for (int byte; (byte = getc(in)) != EOF;) putc(byte, out);
    return fclose(in) | fclose(out);
}

#if TORCS_DLL != 1
LEND(int, GfParmSetNumEx, "_Z12GfParmSetNumPvPKcS1_S1_fff",
     (void *handle, const char *section, const char *key, const char *unit, float value, float min, float max)) {
    CHECK(min <= value && value <= max);
    return set(handle, section, key, unit);
}
#endif

#ifndef TORCS_DLL
LEND(const char *, GfDataDir, "_Z9GfDataDirv", (void)) { return running()->data_folder; }
LEND(const char *, GfLocalDir, "_Z10GfLocalDirv", (void)) { return running()->user_folder; }
LEND(void *, GfParmReadFileBoth, "_Z18GfParmReadFileBothPKci", (void)) { return NULL; }
LEND(void *, GfParmReadBuf, "_Z13GfParmReadBufPc", (char *xml)) { return strdup(xml); }
#else
/* All that this allocator has given out. Wine, unlike Windows, would overlook a foreign block. */
enum { MOST_BLOCKS = 4096 };
static char *given[MOST_BLOCKS];

static char **place_of(const char *block) {
    for (int index = 0; index < MOST_BLOCKS; index++)
        if (given[index] == block) return &given[index];
    fprintf(stderr, "the game frees a block that it did not allocate\n");
    exit(1);
}

EXPORT char *_tgf_win_strdup(const char *text) { return *place_of(NULL) = strdup(text); }

EXPORT void _tgf_win_free(char *block) {
    *place_of(block) = NULL;
    free(block);
}

EXPORT int GfParmSetNum(void *handle, const char *section, const char *key, const char *unit, float value) {
    CHECK(isfinite(value));
    return set(handle, section, key, unit);
}

/* Without the second mode, the game would give every car the same handle. */
EXPORT void *GfParmReadFile(const char *file, int mode) {
    enum { CREATE = 4, PRIVATE = 8 };
    CHECK(mode & PRIVATE);
    return mode & CREATE ? _tgf_win_strdup(file) : NULL;
}
#endif
