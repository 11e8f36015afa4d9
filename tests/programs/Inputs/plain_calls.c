// Plain code that moves pointers, and lends its own frames to checked callbacks.
#include <string.h>

char* pass_back(char* pointer) { return pointer; }
void copy_pointer(char** to, char** from) { *to = *from; }
void set_pointer(char** holder, char* value) { *holder = value; }
int call_with(int (*callback)(char*), char* pointer) { return callback(pointer) + 1; }

int lend_frame(int (*callback)(char*, int)) {
  char frame[16384];
  memset(frame, 1, sizeof frame);
  return callback(frame, sizeof frame) + frame[0] - 1;
}
