// A search that finds nothing returns null.
#include <string.h>

int main(void) {
  char setting[] = "verbose";
  char* equals = strchr(setting, '=');
#ifndef MENDED
  *equals = 0;  // expect: null-dereference
#else
  if (equals != NULL) *equals = 0;
#endif
}
