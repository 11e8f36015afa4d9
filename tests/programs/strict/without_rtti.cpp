// RUN: clang++ -fno-rtti -DLIBRARY -c "%s" -o "%t.o"
// RUN: belay-c++ --belay-checks=strict "%s" "%t.o" -o "%t" && "%t"
// RUN: belay-c++ --belay-checks=strict -O2 -fno-rtti "%s" "%t.o" -o "%t" && "%t"
// A library without type information links, and its objects pass.
struct Shape {
  virtual int corners();
};
struct Square : Shape {
  int corners() override;
};
Shape* make();

#ifdef LIBRARY
int Shape::corners() { return 0; }
int Square::corners() { return 4; }
Shape* make() {
  static Square square;
  return &square;
}
#else
int main() { return static_cast<Square*>(make())->corners() - 4; }
#endif
