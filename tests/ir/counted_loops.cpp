// RUN: belay-c++ -O2 -S -emit-llvm %s -o - | FileCheck %s
// A counted loop has a vectorised copy without checks, and `std::min` keeps no local in memory.
#include <algorithm>
#include <vector>

// CHECK-LABEL: define {{.*}} @scale(
// CHECK: @__belay_areSet
// CHECK: {{^}}vector.body:
// CHECK-NOT: belay_
// CHECK: fmul <4 x float>
// CHECK-NOT: belay_
// CHECK: br i1
extern "C" void scale(std::vector<float>& to, const float* from, int count) {
  for (int i = 0; i < count; i++) to[i] = from[i] * 3;
}

// CHECK-LABEL: define {{.*}} @clamp(
// CHECK-NOT: alloca
// CHECK: ret i32
extern "C" int clamp(const int* value, int low) { return std::max({std::min(*value, low + 9), low, 0}); }
