// status: 23
// The last pointer is a parameter, or lies inside a local struct or array.
#include "../Inputs/leaks.h"

struct text {
  char* bytes;
  long length;
};

struct request {
  long id[8];
  struct text headers[2];
};

static void consume(char* message) {
  use(message[0]);
  MEND(free(message));
}  // expect: leak

static int consume_small(struct text text) {
  MEND(free(text.bytes));
  return text.length;  // expect: leak
}

static void replace(char* message) {
  MEND(free(message));
  message = NULL;  // expect: leak
}

static NOINLINE void borrow(const char* message) { use(message[0]); }

static void lends(void) {
  char* message = fresh();
  borrow(message);
  MEND(free(message));
}  // expect: leak

static void in_a_struct(void) {
  struct text text = {malloc(8), 8};
  MEND(free(text.bytes));
}  // expect: leak

static NOINLINE void fill(struct request* request) { request->headers[1].bytes = fresh(); }

static int filled_by_a_callee(void) {
  struct request request = {0};
  fill(&request);
  MEND(free(request.headers[1].bytes));
  return 0;  // expect: leak
}

static void in_an_array(void) {
  char* words[5];
  for (int i = 0; i < 5; i++) words[i] = fresh();
  for (int i = 0; i < opaque(5 - FAULT); i++) free(words[i]);
}  // expect: leak

static void in_a_variable_length_array(long count) {
  char* words[count];
  words[count - 1] = fresh();
  MEND(free(words[count - 1]));
}  // expect: leak

static struct text make_text(void) { return (struct text){fresh(), 10}; }

static void returned_in_a_struct(void) {
  struct text text = make_text();
  MEND(free(text.bytes));
}  // expect: leak

int main(void) {
  consume(fresh());
  consume_small(make_text());
  replace(fresh());
  lends();
  in_a_struct();
  filled_by_a_callee();
  in_an_array();
  in_a_variable_length_array(opaque(3));
  returned_in_a_struct();
}
