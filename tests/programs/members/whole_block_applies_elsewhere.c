// Member and row bounds apply only to a subscript on that array and to a buffer named directly.
#include <string.h>

#include "../Inputs/twin.h"

struct packet {
  char head[4];
  char body[4];
  char flag;
  int length;
};
union word {
  char bytes[8];
  short halves[4];
};

NOINLINE static int sum(const int* from, const int* to) {
  int total = 0;
  while (from != to) total += *from++;
  return total;
}

int main(void) {
  int grid[3][4];
  int* flat = &grid[0][0];
  for (int i = 0; i < 12; i++) flat[i] = 1;
  REQUIRE(sum(&grid[0][0], &grid[2][4]) == 12);
  REQUIRE(sum(grid[1], &grid[1][opaque(4)]) == 4);
  memset(grid, 0, sizeof grid);
  memset(&grid[0][0], 0, sizeof grid);

  struct packet packet, copy;
  memset(&packet, 0, sizeof packet);
  char* cursor = packet.head;
  cursor[opaque(6)] = 7;
  REQUIRE(packet.body[2] == 7 && &packet.head[opaque(4)] == packet.body);
  for (size_t i = 0; i < sizeof packet; i++) ((char*)&copy)[i] = ((char*)&packet)[i];
  REQUIRE(memcmp(&copy, &packet, sizeof copy) == 0);
  REQUIRE(sizeof packet.head[100] == 1);

  union word word = {0};
  word.bytes[opaque(7)] = 1;
  REQUIRE(word.halves[opaque(3)] == 256);
}
