// The attributes work on templates, methods and lambdas, in both syntaxes.
#include "../Inputs/twin.h"

template <typename T>
__attribute__((belay_unchecked)) T beyond(const T* p) {
  return p[1];
}

struct Scanner {
  const char* p;
  [[clang::no_sanitize("address")]] char standard() const { return p[1]; }
  [[gnu::no_sanitize_address]] char gnu() const { return p[1]; }
  char checked() const {
    return p[FAULT];  // expect: out-of-bounds
  }
};

int main() {
  char* block = new char();
  const Scanner scanner{block};
  beyond(block), scanner.standard(), scanner.gnu(), scanner.checked();
  [block]() __attribute__((no_sanitize("address"))) { return block[1]; }
  ();
  delete block;
}
