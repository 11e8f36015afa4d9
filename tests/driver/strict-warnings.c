// RUN: belay-cc -c "%s" -o "%t.o" -Werror -Wno-return-type -Wno-array-bounds 2>&1 | not grep .
// RUN: belay-cc -c "%s" -o "%t.o" --belay-checks=strict 2>&1 | FileCheck "%s" --check-prefixes=CHECK,USUAL

// They break no build, and the user's flags win.
// RUN: belay-cc -c "%s" -o "%t.o" --belay-checks=strict -Werror -Wno-return-type -Wno-array-bounds 2>&1 \
// RUN:   | FileCheck "%s" --implicit-check-not=-Wreturn-type
// RUN: belay-cc -c "%s" -o "%t.o" --belay-checks=strict -w 2>&1 | not grep .
// RUN: belay-cc -c "%s" -o "%t.o" --belay-checks=strict -Wno-unused 2>&1 | not grep Wunused
// RUN: not belay-cc -c "%s" -o "%t.o" --belay-checks=strict -Werror -Wall 2>&1 | FileCheck "%s" --check-prefix=OWN
// OWN: error: unused variable

int idle(void) {
  int spare;  // CHECK-DAG: :[[@LINE]]:{{.*}} warning: unused variable
  return 0;
  idle();  // CHECK-DAG: :[[@LINE]]:{{.*}} warning: code will never be executed
}

int table[4];

int pick(int which) {
  if (which) return table[4];  // USUAL-DAG: :[[@LINE]]:{{.*}} warning: array index 4 is past the end
}  // USUAL-DAG: :[[@LINE]]:{{.*}} warning: non-void function does not return a value
