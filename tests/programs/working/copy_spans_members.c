// A deliberate copy over adjacent scalar members: outside ISO C, common in real code.
#include <stddef.h>
#include <string.h>

struct sprite {
  int id;
  float left, top, right, bottom;
  int layer;
};

int main(void) {
  struct sprite s = {.id = 1, .layer = 9};
  const float box[4] = {1, 2, 3, 4};
  memcpy(&s.left, box, sizeof box);
  if (s.bottom != 4) return 1;
  memset(&s.top, 0, offsetof(struct sprite, layer) - offsetof(struct sprite, top));
  return s.right == 0 && s.layer == 9 ? 0 : 2;
}
