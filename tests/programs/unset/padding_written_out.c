// Structs whose members are all set may leave the process with their padding, from any storage and by any route.
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "../Inputs/unset.h"

struct inner {
  char kind;
  long stamp;
  short source;
};
struct outer {
  char version;
  struct inner pair[2];
  char last;
};
struct trailing {
  char kind;
  int count;
  struct inner items[];
};

static int file;
static struct inner global;

static void fill(struct inner* inner) { inner->kind = 'k', inner->stamp = 1, inner->source = 2; }

NOINLINE static struct inner make(void) {
  struct inner made;
  fill(&made);
  return made;
}

NOINLINE static void write_all(const void* data, size_t size) {
  for (const char *next = data, *end = next + size; next < end;) {
    const ssize_t written = write(file, next, end - next < 5 ? end - next : 5);
    REQUIRE(written > 0);
    next += written;
  }
}

NOINLINE static void write_copy(struct inner copy) { write_all(&copy, sizeof copy); }
NOINLINE static void* allocate(size_t size) { return malloc(size); }

int main(void) {
  FILE* stream = tmpfile();
  file = fileno(stream);

  struct outer nested;
  nested.version = nested.last = 1;
  fill(&nested.pair[0]), fill(&nested.pair[1]);
  write(file, &nested, sizeof nested);
  write_all(&nested.pair[1], sizeof nested.pair[1]);

  struct inner array[5], variable[opaque(5)], *heap = malloc(5 * sizeof *heap), *wrapped = allocate(5 * sizeof *heap);
  for (int i = 0; i < 5; i++) fill(&array[i]), fill(&variable[i]), fill(&heap[i]), fill(&wrapped[i]);
  fwrite(array, sizeof *array, 5, stream);
  write_all(variable, sizeof variable);
  pwrite(file, heap, 5 * sizeof *heap, 0);
  write_all(wrapped, 5 * sizeof *wrapped);
  heap = realloc(heap, 6 * sizeof *heap);
  fill(&heap[5]);
  write_all(heap, 6 * sizeof *heap);

  struct trailing* message = malloc(sizeof *message + 2 * sizeof *message->items);
  message->kind = message->count = 2;
  fill(&message->items[0]), fill(&message->items[1]);
  write_all(message, sizeof *message + 2 * sizeof *message->items);

  const struct inner listed = {'k', opaque(1), 2};
  write_all(&listed, sizeof listed);
  write_all(&(struct inner){.stamp = opaque(1)}, sizeof listed);
  global = make();
  write_all(&global, sizeof global);
  write_copy(make());

  char packet[1 + sizeof nested], *queued = malloc(sizeof packet);
  packet[0] = 'p';
  memcpy(packet + 1, &nested, sizeof nested);
  write_all(packet, sizeof packet);
  memcpy(queued, packet, opaque(sizeof packet));
  write_all(queued, sizeof packet);

  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  struct iovec parts[] = {{&nested, sizeof nested}, {heap, sizeof *heap}};
  writev(file, parts, 2);
  send(ends[0], array, sizeof array, 0);
  sendmsg(ends[0], &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, 0);
  free(heap), free(wrapped), free(message), free(queued), fclose(stream), close(ends[0]), close(ends[1]);
}
