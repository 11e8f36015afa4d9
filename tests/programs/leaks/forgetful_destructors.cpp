// status: 23
// A destructor forgets a member, and the finding stands where the object's life ends.
#include <memory>

#include "../Inputs/leaks.h"

struct Buffer {
  ~Buffer() { MEND(delete[] bytes); }
  char* bytes = new char[16];
};

struct Plain {
  int* number;
};

struct Shape {
  virtual ~Shape() = default;
};

struct Polygon : Shape {
  ~Polygon() override { MEND(delete[] corners); }
  int* corners = new int[6];
};

struct Text {
  ~Text() { delete[] bytes; }
  Text& operator=(const Text&) {
    MEND(delete[] bytes);
    bytes = new char[8];  // expect: leak
    return *this;
  }
  char* bytes = new char[8];
};

static void on_the_stack() {
  Buffer buffer;
  use(buffer.bytes != nullptr);
}  // expect: leak

static void in_a_smart_pointer() {
  auto buffer = std::make_unique<Buffer>();
  use(buffer->bytes != nullptr);
}  // expect: leak

int main() {
  Buffer* buffer = new Buffer;
  delete buffer;  // expect: leak

  Buffer* buffers = new Buffer[3];
  delete[] buffers;  // expect: leak

  Plain* plain = new Plain{new int};
  MEND(delete plain->number);
  delete plain;  // expect: leak

  Shape* shape = static_cast<Shape*>(hidden(new Polygon));
  delete shape;  // expect: leak

  auto unique = std::make_unique<Buffer>();
  unique.reset();  // expect: leak

  auto shared = std::make_shared<Buffer>(), other = shared;
  shared = nullptr;
  other = nullptr;  // expect: leak

  Text text, source;
  text = source;

  on_the_stack();
  in_a_smart_pointer();
}
