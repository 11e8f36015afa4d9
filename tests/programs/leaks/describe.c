// belay_describe takes any pointer at all, and what it prints is no finding.
// RUN: belay-cc -O2 %s -o %t && %t 2>&1 | FileCheck %s %no_other_finding
#include "../Inputs/leaks.h"

#define DESCRIBE(label, pointer) (fputs("-- " label "\n", stderr), belay_describe(pointer))

static int global_table[10];

int main(void) {
  char local_buffer[12] = "", *block = malloc(77);
  // CHECK-LABEL: -- 1
  // CHECK-DAG: heap
  // CHECK-DAG: 77 bytes
  DESCRIBE("1", block + 70);
  free(block);
  // CHECK-LABEL: -- 2
  // CHECK: freed
  DESCRIBE("2", block);
  // CHECK-LABEL: -- 3
  // CHECK: global_table
  DESCRIBE("3", &global_table[3]);
  // CHECK-LABEL: -- 4
  // CHECK: local_buffer
  DESCRIBE("4", local_buffer + 1);
  // CHECK-LABEL: -- 5
  // CHECK-NEXT: {{[a-z]}}
  DESCRIBE("5", NULL);
  // CHECK-LABEL: -- 6
  // CHECK-NEXT: {{[a-z]}}
  DESCRIBE("6", (void*)0xdead0000beef0000);
}
