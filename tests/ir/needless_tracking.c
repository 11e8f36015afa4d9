// RUN: belay-cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// Values that are plainly set need no shadow, and copies of pointers that stay in memory need no stamp.

struct node {
  struct node* next;
};

// CHECK-LABEL: @sum_to(
// CHECK-NOT: __belay_
// CHECK: ret i32
int sum_to(int last) {
  struct {
    int sum, next;
  } state;
  for (state.sum = state.next = 0; state.next < last; state.next++) state.sum += state.next;
  return state.sum;
}

// CHECK-LABEL: @length_of(
// CHECK-NOT: __belay_words
// CHECK-LABEL: @drop_second(
// CHECK: __belay_words
int length_of(struct node* first) {
  int length = 0;
  for (struct node* node = first; node; node = node->next) length++;
  return length;
}

void drop_second(struct node* first) { first->next = first->next->next; }
