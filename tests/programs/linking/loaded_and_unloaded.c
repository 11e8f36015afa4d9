// A checked library is loaded and unloaded repeatedly, and a mapping that takes its place has no stale bounds.
// RUN: belay-cc -O2 -shared -fPIC %S/../Inputs/library.c -o %t.so
// RUN: belay-cc -O2 %s -o %t && %exits 23 %t %t.so 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O2 -DMENDED %s -o %t && %t %t.so 2>&1 | diff /dev/null -
#include <dlfcn.h>
#include <sys/mman.h>

#include "../Inputs/twin.h"

int main(int argc, char** argv) {
  for (int round = 0; round < 3; round++) {
    void* library = dlopen(argv[1], RTLD_NOW);
    REQUIRE(library);
    char* table = dlsym(library, "library_table");
    char* block = ((char* (*)(void))dlsym(library, "library_block"))();
    // CHECK: loaded_and_unloaded.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:out-of-bounds]
    use(table[7 + FAULT]);
    const uintptr_t place = (uintptr_t)table;
    REQUIRE(dlclose(library) == 0);
    // CHECK: loaded_and_unloaded.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:out-of-bounds]
    use(block[7 + FAULT]);
    free(block);

    char* page = mmap((void*)(place & -4096), 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 4096; i++) REQUIRE(*(char*)hidden(page + i) == 0);
    munmap(page, 4096);
  }
}
