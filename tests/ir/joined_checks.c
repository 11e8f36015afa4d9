// RUN: belay-cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// Neighbouring accesses share a check, until a call that may release their block.

struct point {
  int x, y, z;
};

void unknown(void);

// CHECK-LABEL: define {{.*}} @together(
// CHECK-COUNT-1: call {{.*}} @__belay_access
// CHECK-NOT: call {{.*}} @__belay_access
int together(const struct point* p) { return p->x + p->y + p->z; }

// CHECK-LABEL: define {{.*}} @apart(
// CHECK-COUNT-2: call {{.*}} @__belay_access
// CHECK-NOT: call {{.*}} @__belay_access
int apart(const struct point* p) {
  const int x = p->x;
  unknown();
  return x + p->x;
}
