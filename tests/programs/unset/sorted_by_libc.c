// qsort moves set and unset bytes about, and the keys are set wherever they land.
#include "../Inputs/unset.h"

struct entry {
  unsigned char key;
  long cache;
  unsigned char has_cache;
};

static int by_key(const void* left, const void* right) {
  const struct entry *a = left, *b = right;
  return a->key - b->key;
}

int main(void) {
  for (int count = 8; count <= 2048; count *= 4) {
    struct entry *entries = malloc(count * sizeof *entries), wanted;
    for (int i = 0; i < count; i++) {
      entries[i].key = i * 37;
      entries[i].has_cache = i % 2;
      if (i % 2) memset(&entries[i].cache, entries[i].key, sizeof(long));
    }
    qsort(entries, count, sizeof *entries, by_key);
    for (int i = 0; i < count; i++)
      if (entries[i].has_cache) REQUIRE((entries[i].cache & 0xff) == entries[i].key);
    wanted.key = 37;
    REQUIRE(bsearch(&wanted, entries, count, sizeof wanted, by_key));
    free(entries);
  }
}
