// A lost list, tree or ring is one finding, with the total of its blocks and bytes.
// RUN: for level in -O0 -O2; do \
// RUN:   belay-cc $level %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding || exit 1; \
// RUN:   belay-cc $level -DMENDED %s -o %t && %t 2>&1 | diff /dev/null - || exit 1; \
// RUN: done
#include "../Inputs/leaks.h"

struct node {
  struct node *left, *right;
};

static struct node* join(struct node* left, struct node* right) {
  struct node* node = malloc(sizeof *node);
  *node = (struct node){left, right};
  return node;
}

static struct node* make_list(long length, struct node* tail) {
  while (length--) tail = join(NULL, tail);
  return tail;
}

static struct node* make_tree(int depth) { return depth ? join(make_tree(depth - 1), make_tree(depth - 1)) : NULL; }

static void release(struct node* node) {
  while (node) {
    struct node* right = node->right;
    release(node->left);
    free(node);
    node = right;
  }
}

int main(void) {
  struct node* list = make_list(10, NULL);
  MEND(release(list));
  // CHECK: structures.c:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}`list`{{.*}} [belay:leak]
  // CHECK: {{[^0-9]10 blocks.*[^0-9]160 bytes|[^0-9]160 bytes.*[^0-9]10 blocks}}
  list = NULL;
  REQUIRE_LOST(10);

  struct node* tree = make_tree(5);
  MEND(release(tree->left));
  // CHECK: structures.c:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}`tree->left`{{.*}} [belay:leak]
  // CHECK: {{[^0-9]15 blocks.*[^0-9]240 bytes|[^0-9]240 bytes.*[^0-9]15 blocks}}
  tree->left = NULL;
  REQUIRE_LOST(15);

  // What is still held from elsewhere is no part of the total.
  list = make_list(3, tree);
  MEND(list->right->right->right = NULL, release(list));
  // CHECK: structures.c:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  // CHECK: {{[^0-9]3 blocks.*[^0-9]48 bytes|[^0-9]48 bytes.*[^0-9]3 blocks}}
  list = NULL;
  REQUIRE_LOST(3);
  release(tree);

  // A block that two others point at counts once.
  list = join(make_list(1, join(NULL, NULL)), NULL);
  list->right = make_list(1, list->left->right);
  MEND(list->right->right = NULL, release(list));
  // CHECK: structures.c:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  // CHECK: {{[^0-9]4 blocks.*[^0-9]64 bytes|[^0-9]64 bytes.*[^0-9]4 blocks}}
  list = NULL;
  REQUIRE_LOST(4);

  list = make_list(5, NULL);
  if (FAULT) list->right->right->right->right->right = list;
  MEND(release(list));
  // CHECK: structures.c:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  // CHECK: {{[^0-9]5 blocks.*[^0-9]80 bytes|[^0-9]80 bytes.*[^0-9]5 blocks}}
  list = NULL;
  REQUIRE_LOST(5);

  list = make_list(1000000, NULL);
  SCAN();
  MEND(release(list));
  // CHECK: structures.c:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  // CHECK: {{[^0-9]1,?000,?000 blocks}}
  list = NULL;
  REQUIRE_LOST(1000000);
}
