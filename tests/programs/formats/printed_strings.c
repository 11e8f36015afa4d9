// A string that is printed is held to its block, and so is the buffer that it is printed to.
#include <string.h>
#include <wchar.h>

#include "../Inputs/twin.h"

struct user {
  char name[4];
  int id;
};

int main(void) {
  char out[64], small[8], guard[8] = "guard", unset[8], open[3] = {'a', 'b', PICK('c', 0)};
  char *gone = strdup("gone"), *near = strdup("near");
  struct user user = {{'a', 'b', 'c', PICK('d', 0)}, 0};
  wchar_t wide[4];
  if (FAULT) free(gone);
  if (!FAULT) unset[0] = 0;
  printf("%s\n", gone);                                           // expect: use-after-free
  printf("%d %s\n", 1, open);                                     // expect: out-of-bounds
  printf("%s\n", user.name);                                      // expect: out-of-bounds
  printf("%.4s\n", open);                                         // expect: out-of-bounds
  printf("[%s]\n", near + FAULT * gap(near, guard));              // expect: out-of-bounds
  printf("[%s]\n", unset);                                        // expect: uninitialized
  printf("[%s]\n", (char*)hidden(PICK(NULL, "")));                // expect: bad-argument
  printf(open, 0);                                                // expect: out-of-bounds
  sprintf(small, "%ld", opaque(PICK(12345678, 1234567)));         // expect: out-of-bounds
  REQUIRE(strcmp(small, "1234567") == 0 && strcmp(guard, "guard") == 0);
  sprintf(small, "%*s", (int)opaque(PICK(4000, 7)), "");          // expect: out-of-bounds
  sprintf(user.name, "%s", (char*)hidden(PICK("four", "two")));   // expect: out-of-bounds
  REQUIRE(user.id == 0);
  snprintf(user.name, PICK(sizeof user, 4), "%d", 1);             // expect: out-of-bounds
  swprintf(wide, PICK(sizeof wide, 4), L"%d", 1);                 // expect: out-of-bounds
  strcpy(out, "path");
  sprintf(out + PICK(0, 8), "%s/file", out);                      // expect: bad-argument
  if (!FAULT) free(gone);
  free(near);
}
