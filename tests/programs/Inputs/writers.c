#include "writers.h"

#include <stdlib.h>
#include <string.h>

static unsigned char* remembered;

static void store(volatile unsigned char* to, int value, int length) {
  while (length--) *to++ = (unsigned char)value;
}

void set_byte(unsigned char* to, int value) { *to = (unsigned char)value; }
void set_int(int* to, int value) { *to = value; }
void set_first(struct switches* to, int value) { to->first = value; }
void set_middle(struct switches* to, int value) { to->middle = value; }
void set_last(struct switches* to, int value) { to->last = value; }
void remember(unsigned char* to) { remembered = to; }
void set_remembered(int value) { *remembered = (unsigned char)value; }
int is_seven(const int* number) { return *number == 7 ? 1 : 0; }

void produce(struct output* output, int value) {
  store(output->next, value, output->length);
  output->next += output->length;
}

unsigned char* allocate_filled(int value, int length) {
  unsigned char* block = malloc(length);
  store(block, value, length);
  return block;
}

struct point make_point(int value) {
  struct point point;
  memset(&point, value, sizeof point);
  return point;
}

void lend_bytes(void (*callback)(const unsigned char*, int), int value) {
  unsigned char frame[2048];
  store(frame, value, sizeof frame);
  callback(frame, sizeof frame);
}

void lend_point(void (*callback)(struct point), int value) { callback(make_point(value)); }

struct point ask_for_point(struct point (*callback)(void)) {
  callback();
  return make_point(1);
}
