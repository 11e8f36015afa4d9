// What programs do to their mappings works as in a plain build.
// plain: Inputs/plain_mappings.c
#define _GNU_SOURCE
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../Inputs/mapped.h"

char* plain_map(size_t size, char** end);

static void trim_to_align(void) {
  const long size = 1 << 21;
  char* raw = map(2 * size + PAGE);
  char* aligned = raw + size - ((uintptr_t)raw & (size - 1));
  REQUIRE(munmap(raw, aligned - raw) == 0 && munmap(aligned + size, raw + size + PAGE - aligned) == 0);
  memset(hidden(aligned), 1, size);
  REQUIRE(((char*)hidden(raw))[opaque(aligned - raw)] == 1 && munmap(aligned, size) == 0);
}

static void ring(int unmaps_first) {
  const int file = memfd_create("ring", 0);
  REQUIRE(ftruncate(file, PAGE) == 0);
  char* room = map_at(NULL, 2 * PAGE, PROT_NONE, ANONYMOUS, -1);
  if (unmaps_first) munmap(room, 2 * PAGE);
  const int flags = MAP_SHARED | (unmaps_first ? MAP_FIXED_NOREPLACE : MAP_FIXED);
  char* first = map_at(room, PAGE, READ_WRITE, flags, file);
  REQUIRE(first == room && map_at(room + PAGE, PAGE, READ_WRITE, flags, file) == room + PAGE);
  strcpy(room + PAGE - 2, "ring");
  REQUIRE(strcmp(first, "ng") == 0 && munmap(room, 2 * PAGE) == 0 && close(file) == 0);
}

static void two_views(void) {
  const int file = memfd_create("code", 0);
  REQUIRE(ftruncate(file, PAGE) == 0);
  char* code = map_at(NULL, PAGE, PROT_READ, MAP_SHARED, file);
  char* placed = map_at(NULL, PAGE, READ_WRITE, MAP_SHARED, file);
  char* hinted = map_at((void*)(1L << 40), PAGE, READ_WRITE, MAP_SHARED, file);
  code[gap(code, placed)] = 1;
  code[gap(code, hinted) + 1] = 2;
  REQUIRE(code[0] == 1 && code[1] == 2);
}

static void grow_by_hints(void) {
  char* start = map(PAGE);
  long size = PAGE;
  for (; size < 200 * PAGE; size += PAGE) {
    char* more = map_at(start + size, PAGE, READ_WRITE, ANONYMOUS, -1);
    more[0] = 1;
    if (more != start + size) break;
    REQUIRE(start[size] == 1);
  }
  REQUIRE(munmap(start, size) == 0);
}

static void move(void) {
  char* old = map(PAGE);
  char* inner = old + 10;
  *inner = 7;
  for (long size = PAGE; size < 1L << 33; size *= 8) {
    char* moved = mremap(old, size, 8 * size, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED) break;  // more than the system will promise
    inner += moved - old;
    old = moved;
    REQUIRE(*inner == 7 && moved[8 * size - 1] == 0);
  }

  char* source = map(PAGE);
  char* target = map(4 * PAGE);
  source[0] = 3;
  REQUIRE(mremap(source, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, target + PAGE) == target + PAGE);
  REQUIRE(target[PAGE] == 3 && target[3 * PAGE] == 0);
  char* shared = map_at(NULL, PAGE, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1);
  char* twin = mremap(shared, 0, PAGE, MREMAP_MAYMOVE);
  shared[0] = 5;
  REQUIRE(twin[0] == 5);
}

static void reserve(void) {
  for (long size = 1L << 30; size <= 1L << 40; size <<= 5) {
    char* room = map_at(NULL, size, PROT_NONE, ANONYMOUS | MAP_NORESERVE, -1);
    REQUIRE(madvise(room, PAGE, MADV_DONTNEED) == 0 && mprotect(room + size - PAGE, PAGE, READ_WRITE) == 0);
    room[size - 1] = 1;
    REQUIRE(munmap(room, size) == 0);
  }
}

static void behind_the_library(void) {
  char* start = map(PAGE);
  if (syscall(SYS_mremap, start, PAGE, 2 * PAGE, 0) == (long)start) start[opaque(PAGE)] = 1;
  munmap(start, PAGE);
  REQUIRE(syscall(SYS_mmap, start, PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0) == (long)start);
  start[0] = 1;
}

static void fail(void) {
  REQUIRE(mmap(NULL, 0, READ_WRITE, ANONYMOUS, -1, 0) == MAP_FAILED && errno == EINVAL);
  REQUIRE(mmap(NULL, PAGE, READ_WRITE, MAP_PRIVATE, -1, 0) == MAP_FAILED && errno == EBADF);
  REQUIRE(mmap(NULL, -1UL, READ_WRITE, ANONYMOUS, -1, 0) == MAP_FAILED && errno == ENOMEM);
  char* start = map(PAGE);
  REQUIRE(mmap(start, PAGE, READ_WRITE, ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED && errno == EEXIST);
  REQUIRE(munmap(start + 1, PAGE) == -1 && errno == EINVAL);
  REQUIRE(mremap(start, PAGE, 0, MREMAP_MAYMOVE) == MAP_FAILED && errno == EINVAL);
  start[0] = 1;
}

int main(void) {
  trim_to_align();
  ring(0);
  ring(1);
  two_views();
  grow_by_hints();
  move();
  reserve();
  behind_the_library();
  fail();
  for (long size = PAGE; size <= 1 << 20; size *= 2) {
    char* end;
    plain_map(size, &end);
    end[-1] = 1;
  }
}
