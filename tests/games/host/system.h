/* What the stand-in game asks of Linux or Windows. */
#ifndef UNSTUCK_SYSTEM_H
#define UNSTUCK_SYSTEM_H

#ifdef _WIN32
#include <windows.h>

#define EXPORT __declspec(dllexport)
#define SYMBOL_PREFIX "_"
#define open_library(file) LoadLibraryA(file)
#define this_program() GetModuleHandleA(NULL)
#define find_symbol(library, name) ((void *)GetProcAddress(library, name))
#define close_library(library) FreeLibrary(library)
#else
#include <dlfcn.h>

#define EXPORT
#define SYMBOL_PREFIX ""
#define open_library(file) dlopen(file, RTLD_NOW)
#define this_program() NULL
#define find_symbol(library, name) dlsym(library, name)
#define close_library(library) (dlclose(library) == 0)
#endif

#endif
