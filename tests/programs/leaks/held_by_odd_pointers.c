// The only pointer to each block is not its start: it is inside, at the end, outside, tagged or unaligned.
#include <stddef.h>

#include "../Inputs/leaks.h"

struct item {
  char* name;
  struct link {
    struct link* next;
  } link;
};

struct __attribute__((packed)) record {
  char kind;
  char* text;
};

static char *inside, *end, *empty, *deep_inside, *tagged;
static double *from_one, *from_a_year;
static struct link* links;
static uintptr_t number, low_tag, high_tag, aligned;
static struct record global_record, *heap_records;
static char message[32];

static NOINLINE void hide(void) {
  inside = fresh() + 7;
  end = fresh() + 32;
  empty = malloc(0);
  deep_inside = (char*)malloc(10 << 20) + (9 << 20);
  from_one = (double*)calloc(8, sizeof(double)) - 1;
  from_a_year = (double*)calloc(8, sizeof(double)) - 1990;

  struct item* item = calloc(1, sizeof *item);
  item->name = fresh();
  links = &item->link;

  number = (uintptr_t)fresh();
  low_tag = (uintptr_t)fresh() | 3;
  high_tag = (uintptr_t)fresh() | 0x7ffc000000000000;
  tagged = (char*)((uintptr_t)fresh() | 0xab00000000000000);
  aligned = ((uintptr_t)malloc(256 + 63) + 63) & -64;

  global_record.text = fresh();
  heap_records = calloc(8, sizeof *heap_records);
  for (int i = 0; i < 8; i++) heap_records[i].text = fresh();
  char* block = fresh();
  memcpy(message + 3, &block, sizeof block);
}

static NOINLINE void fill(struct record* record) { record->text = fresh(); }

static NOINLINE void hold_in_locals(void) {
  struct record record;
  fill(&record);
  char *cursor = fresh() + 32, *biased = fresh() - opaque(5000);
  SCAN();
  finish(record.text);
  finish(cursor - 32);
  finish(biased + opaque(5000));
}

int main(void) {
  hide();
  hold_in_locals();
  idle();
  SCAN();
  finish(inside - 7);
  finish(end - 32);
  free(empty);
  free(deep_inside - (9 << 20));
  use(from_one[1] + from_a_year[1990]);
  free(from_one + 1);
  free(from_a_year + 1990);

  struct item* item = (struct item*)((char*)links - offsetof(struct item, link));
  finish(item->name);
  free(item);

  finish((void*)number);
  finish((void*)(low_tag & -4));
  finish((void*)(high_tag & 0xffffffffffff));
  finish((void*)((uintptr_t)tagged << 8 >> 8));

  finish(global_record.text);
  for (int i = 0; i < 8; i++) finish(heap_records[i].text);
  free(heap_records);
  char* block;
  memcpy(&block, message + 3, sizeof block);
  finish(block);
}
