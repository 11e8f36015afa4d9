// Times a search for leaks on a heap of small blocks, and then how long an idle program waits for a report.
//
//   large_heap MEBIBYTES
#include <belay/belay.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace {

struct Node {
  Node* left;
  Node* right;
  long payload[4];
};

Node* volatile root;
void* volatile doomed;

Node* grow(long count) {
  return count == 0 ? nullptr : new Node{grow(count / 2), grow(count - count / 2 - 1), {count, count, count, count}};
}

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

}  // namespace

int main(int argc, char** argv) {
  int ends[2];
  if (argc != 2 || pipe(ends) != 0 || dup2(ends[1], STDERR_FILENO) < 0) return 2;
  const long count = (std::strtol(argv[1], nullptr, 10) << 20) / static_cast<long>(sizeof(Node));
  root = grow(count);
  doomed = std::malloc(1);
  belay_check_leaks();  // so that the timed one waits for no other
  const double start = now();
  belay_check_leaks();
  const double searched = now();
  doomed = nullptr;
  char report = 0;
  if (read(ends[0], &report, 1) != 1) return 1;
  std::printf("%ld blocks: a search takes %.3f s, and the report came after %.2f s\n", count, searched - start,
              now() - searched);
}
