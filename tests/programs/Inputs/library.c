// A library with a global, a thread-local, an allocation and an access of its own.
#include <stdlib.h>

char library_table[8];
static _Thread_local char per_thread[8];

char* library_block(void) { return calloc(8, 1); }
char* library_global(void) { return library_table; }
char* library_thread_local(void) { return per_thread; }
char library_peek(const char* at) { return *at; }
