// flags: -ldl
// A library is loaded with RTLD_DEEPBIND, allocates, frees and is unloaded, twice.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>

typedef int (*compress_fn)(unsigned char*, unsigned long*, const char*, unsigned long);

int main(void) {
  for (int round = 0; round < 2; round++) {
    void* library = dlopen("libz.so.1", RTLD_NOW | RTLD_DEEPBIND);
    if (!library) return 1;
    compress_fn pack = (compress_fn)dlsym(library, "compress");
    unsigned char out[64];
    unsigned long size = sizeof out;
    int bad = !pack || pack(out, &size, "plug-in", 7) != 0;
    dlclose(library);
    if (bad || out[0] != 0x78) return 2;
  }
  return 0;
}
