// Each conversion is held to the size and class of its argument, though the format is known only at run time.
#include <stddef.h>
#include <string.h>
#include <wchar.h>

#include "../Inputs/twin.h"

#define F(faulty, mended) ((const char*)hidden(PICK(faulty, mended)))

struct pair {
  int first, second;
};

int main(void) {
  char out[256];
  wchar_t wide[32];
  size_t size = 3;
  struct pair pair = {1, 2};
  snprintf(out, sizeof out, F("%d", "%zu"), size);                        // expect: bad-format
  snprintf(out, sizeof out, F("%lld", "%d"), 1);                          // expect: bad-format
  snprintf(out, sizeof out, F("%f", "%ld"), 1L);                          // expect: bad-format
  snprintf(out, sizeof out, F("%ld", "%g"), 1.5F);                        // expect: bad-format
  snprintf(out, sizeof out, F("%f", "%Lf"), 1.5L);                        // expect: bad-format
  snprintf(out, sizeof out, F("%s", "%c"), 'x');                          // expect: bad-format
  snprintf(out, sizeof out, F("%s", "%ld"), 12L);                         // expect: bad-format
  snprintf(out, sizeof out, F("%x", "%p"), out + 200);                    // expect: bad-format
  snprintf(out, sizeof out, F("%ls", "%s"), "narrow");                    // expect: bad-format
  snprintf(out, sizeof out, F("%.*s", "%zu%s"), size, "text");            // expect: bad-format
  snprintf(out, sizeof out, F("%d %s", "%d"), 1);                         // expect: bad-format
  snprintf(out, sizeof out, F("%3$d", "%2$d %1$d"), 1, 2);                // expect: bad-format
  snprintf(out, sizeof out, F("%2$d %1$d", "%2$f %1$d"), 1, 2.0);         // expect: bad-format
  snprintf(out, sizeof out, F("100%", "100%%"), 0);                       // expect: bad-format
  snprintf(out, sizeof out, F("%y", "%m"), 0);                            // expect: bad-format
  snprintf(out, sizeof out, F("%ld", "%d"), PICK(pair, pair.first));      // expect: bad-format
  snprintf(out, sizeof out, F("%n", "%ln"), &size);                       // expect: bad-format
  swprintf(wide, 32, (wchar_t*)hidden(PICK(L"%d", L"%ls")), L"wide");     // expect: bad-format
  printf(PICK("%s\n", "%d\n"), 42);                                       // expect: bad-format
  fprintf(stdout, PICK("%d\n", "none\n"));                                // expect: bad-format
}
