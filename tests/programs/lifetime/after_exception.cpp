// A frame that an exception unwinds has ended.
#include "../Inputs/twin.h"

struct Failure {
  const char* text;
};

NOINLINE static void fail() {
  PICK(, static) char text[16] = "failed";
  throw Failure{text};
}

int main() {
  try {
    fail();
  } catch (const Failure& failure) {
    use(failure.text[0]);  // expect: use-after-scope
  }
}
