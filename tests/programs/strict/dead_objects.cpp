// flags: --belay-checks=strict
// The destructor has changed the object's class, but the fault is the use.
struct Shape {
  virtual ~Shape() = default;
  virtual int corners() const { return 0; }
};
struct Square : Shape {
  int corners() const override { return 0; }
};

int main() {
  Square* volatile square = new Square;
#ifndef MENDED
  delete square;
#endif
  const int corners = square->corners();  // expect: use-after-free
  delete square;                          // expect: double-free
  return corners;
}
