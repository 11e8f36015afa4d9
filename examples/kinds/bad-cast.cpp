// flags: --belay-checks=strict
// `static_cast` trusts the program, and this shape is no square.
struct Shape { virtual ~Shape() = default; };
struct Circle : Shape { int radius = 1; };
struct Square : Shape { int side = 2; };

int sideOf(Shape* shape) {
#ifndef MENDED
  Square* square = static_cast<Square*>(shape);  // expect: bad-cast
#else
  Square* square = dynamic_cast<Square*>(shape);
#endif
  return square != nullptr ? square->side : 0;
}

int main() {
  Circle circle;
  return sideOf(&circle);
}
