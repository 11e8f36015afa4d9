// RUN: belay-cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// Accesses that cannot fail cost nothing, and their locals still reach registers.

struct point {
  int x, y;
};

static int sum(const struct point* p) { return p->x + p->y; }

// CHECK-LABEL: define {{.*}} @inlined(
// CHECK-NOT: alloca
// CHECK-NOT: __belay_
// CHECK: ret i32
int inlined(int x) {
  struct point p = {x, 2};
  return sum(&p);
}

// CHECK-LABEL: define {{.*}} @by_byte(
// CHECK-NOT: __belay_
// CHECK: ret i32
int by_byte(unsigned char index) {
  static const int table[256] = {1, 2, 3};
  return table[index];
}

// CHECK-LABEL: define {{.*}} @by_int(
// CHECK: __belay_stub_access
int by_int(int index) {
  static const int table[256] = {1, 2, 3};
  return table[index];
}
