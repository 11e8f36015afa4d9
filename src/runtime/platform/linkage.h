// What differs between the shared runtime and the one that is linked into static programs.
#pragma once

#include <pthread.h>
#include "runtime/platform/text.h"

/// A function that takes the place of the C or C++ library's.
#define BELAY_EXPORT [[gnu::visibility("default")]]

// `BELAY_WRAPPER(f)` names the function that the program's calls to `f` reach, and `BELAY_REAL(f)` is the library's
// own. Static links get both from the linker's --wrap, which `static.flags` asks for by the same names.
#ifdef BELAY_STATIC
#define BELAY_WRAPPER(name) __asm__("__wrap_" #name)
#define BELAY_DECLARE_REAL(name) extern "C" decltype(name) __real_##name
#define BELAY_REAL(name) __real_##name
#else
#define BELAY_WRAPPER(name) __asm__(#name)
#define BELAY_DECLARE_REAL(name) static void* next_##name
#define BELAY_REAL(name) reinterpret_cast<decltype(&(name))>(::belay::runtime::nextDefinition(#name, next_##name))
#endif

namespace belay::runtime {

extern const bool kLinkedStatically;

/// The definition that the runtime's own hides, looked up once and kept in `cache`.
void* nextDefinition(const char* name, void*& cache);

/// A function of the C++ library, wherever it has been loaded; `linked` is a weak reference to it.
void* cxxLibraryFunction(const char* name, void* linked);

/// The C library's own `pthread_create` and `pthread_join`.
int createPlainThread(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*), void* argument);
int joinPlainThread(pthread_t handle, void** result);

/// Appends the path that the `belay` command should have.
void appendToolPath(Text& path);

}  // namespace belay::runtime
