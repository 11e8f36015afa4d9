// Code that writes its caller's memory, or lends its own. Tests build it without the check for unset values.
#pragma once

struct switches {
  unsigned first : 1, middle : 7, wide : 16, last : 8;
};
struct output {
  unsigned char* next;
  int length;
};
struct point {
  int x, y;
};

void set_byte(unsigned char* to, int value);
void set_int(int* to, int value);
void set_first(struct switches* to, int value);
void set_middle(struct switches* to, int value);
void set_last(struct switches* to, int value);
void produce(struct output* output, int value);
void remember(unsigned char* to);
void set_remembered(int value);
unsigned char* allocate_filled(int value, int length);
struct point make_point(int value);
int is_seven(const int* number);
void lend_bytes(void (*callback)(const unsigned char*, int), int value);
void lend_point(void (*callback)(struct point), int value);
struct point ask_for_point(struct point (*callback)(void));
