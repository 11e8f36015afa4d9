// RUN: belay-cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// Neighbouring accesses share a check, until a call that may release their block.

struct point {
  int x, y, z;
};

void unknown(void);

// CHECK-LABEL: define {{.*}} @together(
// CHECK-COUNT-1: __belay_stub_access
// CHECK-NOT: __belay_stub_access
int together(const struct point* p) { return p->x + p->y + p->z; }

// CHECK-LABEL: define {{.*}} @apart(
// CHECK-COUNT-2: __belay_stub_access
// CHECK-NOT: __belay_stub_access
int apart(const struct point* p) {
  const int x = p->x;
  unknown();
  return x + p->x;
}
