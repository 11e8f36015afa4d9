// RUN: belay-c++ --belay-checks=strict -w "%s" -o "%t" && %exits 23 "%t" 2>&1 | FileCheck "%s" %no_other_finding
// RUN: belay-c++ --belay-checks=strict -w -O2 "%s" -o "%t" && %exits 23 "%t" 2>&1 | FileCheck "%s" %no_other_finding
#include <cstddef>

struct Shape { virtual ~Shape() = default; };
template <typename> struct Circle : Shape {};
struct Square : Shape {};
const void* volatile kept;
volatile long sink;

int main() {
  volatile int width = 70000, minus = -1, zero = 0;
  volatile long double huge = 1e20;
  sink = width * width;
  // CHECK: headlines.cpp:[[@LINE-1]]:10: error: `width * width` overflows `int`: 70000 * 70000 [belay:arithmetic]
  // CHECK-NEXT: sink = width * width;
  // CHECK-NEXT: | ^^^^^^^^^^^^^{{$}}
  sink = minus / zero;
  // CHECK: error: `minus / zero` divides the `int` -1 by zero
  sink = 1L << width;
  // CHECK: error: `1L << width` shifts 1 by 70000, which is undefined for the 64-bit type `long`
  std::size_t size = minus;
  // CHECK: error: the implicit conversion of `minus` from `int` to `std::size_t` changes -1 to 18446744073709551615
  short narrow = width + 1;
  // CHECK: error: the implicit conversion of `width + 1` from `int` to `short` changes 70001 to 4465
  sink = huge;
  // CHECK: error: the conversion of `huge` from `long double` to `long` is out of range for 1e+20

  Circle<int> circle;
  Shape* shape = &circle;
  kept = static_cast<Square*>(shape);
  // CHECK: error: `shape` is cast down to `Square`, but the object is of class `Circle<int>` [belay:bad-cast]

  char line[8];
  char* heap = new char[8];
  sink = heap - line;
  // CHECK: error: `heap - line` subtracts pointers into different blocks [belay:unrelated-pointers]
  // CHECK: heap block
  // CHECK-NEXT: and {{.*}}`line`
  kept = heap + 12;
  // CHECK: error: `heap + 12` points 4 bytes past the end of its block [belay:stray-pointer]
  delete[] heap;
  kept = heap;
  // CHECK: error: `heap` is stored, but points into a block that was freed [belay:stray-pointer]
  // CHECK: it was freed here
}
