// RUN: belay-cc -w -O2 %s %S/Inputs/definitions.c -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -w -O2 --belay-checks=fast %s %S/Inputs/definitions.c -o %t && %t 2>&1 | diff /dev/null -

// CHECK: wording.c:[[@LINE+2]]:14: error: `name` is declared as `char *`, but defined as `char[8]` [belay:decl-conflict]
// CHECK: definitions.c:{{.*}} note: `name` is defined here
extern char* name;
// CHECK: wording.c:[[@LINE+2]]:{{.*}} error: `settings` is declared as `struct settings` (4 bytes), but defined as
// CHECK-SAME: `struct settings` (12 bytes)
extern struct settings { int width; } settings;
int add(int, int);

int main(void) {
  volatile int isNull = name == 0;
  int (*volatile unary)(int) = (int (*)(int))add;
  // CHECK: wording.c:[[@LINE+3]]:3: error: `add` is called as `int (int)`, but defined as `int (int, int)`: too few
  // CHECK-SAME: arguments [belay:bad-call]
  // CHECK: definitions.c:{{.*}} note: `add` is defined here
  unary(1);
  return settings.width;
}
