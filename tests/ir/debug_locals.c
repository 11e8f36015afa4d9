// RUN: belay-cc -O2 -g -S -emit-llvm %s -o - | FileCheck %s
// A debugger finds a local that has moved into the frame's shared area.

void use(int*);

// CHECK: #dbg_value(ptr %belay.frame, {{.*}}DW_OP_plus_uconst, 32, DW_OP_deref
void caller(void) {
  int number = 42;
  use(&number);
}
