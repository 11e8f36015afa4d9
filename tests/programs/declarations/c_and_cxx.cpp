// C and C++ agree on the names that they share, even at the strict level.
// RUN: belay-cc -w -c %S/Inputs/definitions.c --belay-checks=fast -o %t.o
// RUN: belay-c++ -O2 --belay-checks=strict %s %t.o -o %t && %t 2>&1 | diff /dev/null -
// RUN: belay-c++ -O2 -DWRONG %s %t.o -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
#include <array>
#include <atomic>

struct big {
  long words[4];
};
struct pair {
  double weight;
  long count;
};
struct packet;
enum class Colour : unsigned { Red, Green };

extern "C" {
extern std::atomic<int> ready;
extern Colour colour;
extern thread_local int level;
big make_big(long);
pair make_pair(long);
long last(big);
int first(const char&);
#ifdef WRONG
// CHECK: c_and_cxx.cpp:[[@LINE+3]]:{{.*}} error: `table` is declared as `std::array<int, 5>` (20 bytes), but defined
// CHECK-SAME: as `int[4]` (16 bytes) [belay:decl-conflict]
// CHECK: definitions.c:{{.*}} note: `table` is defined here
extern std::array<int, 5> table;
#else
extern std::array<int, 4> table;
#endif
}

int main() {
  const bool isRight = ready == 1 && colour == Colour::Green && level == 2 && table[1] == 2 && first(*"") == 1;
  return isRight && last(make_big(2)) == make_pair(2).count ? 0 : 1;
}
