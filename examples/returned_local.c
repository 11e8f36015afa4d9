// A local's address outlives its call inside a struct, where no compiler warning sees it.
#include <stdio.h>

struct request {
  const char* path;
};

static void route(struct request* request, int page) {
  char path[32];
  snprintf(path, sizeof path, "/page/%d", page);
  request->path = path;
}

int main(void) {
  struct request request;
  route(&request, 7);
  puts(request.path[0] == '/' ? "absolute" : "relative");
  return 0;
}
