// flags: --belay-checks=strict
#include <memory>
#include <sstream>
#include <stdexcept>

#ifdef MENDED
#define PICK(right, wrong) (right)
#else
#define PICK(right, wrong) (wrong)
#endif

struct Shape {
  virtual ~Shape() = default;
  virtual int corners() const { return 0; }
};
struct Named {
  virtual ~Named() = default;
  virtual int length() const { return 1; }
};
struct Circle : Shape, Named {};
struct Square : Shape, Named {
  int corners() const override { return 4; }
};
struct Tile : Square {};
namespace {
template <int>
struct Polygon : Shape {};
}  // namespace

struct Left : virtual Shape {
  Left() { sides = static_cast<Shape*>(this)->corners(); }
  int sides;
};
struct Right : virtual Shape {};
struct Diamond : Named, Left, Right {};

static const void* volatile kept;
static volatile int sink;

int main() {
  Circle circle, second, third;
  Tile tile;
  Polygon<3> triangle;
  Polygon<5> pentagon;
  Shape& shape = PICK(static_cast<Shape&>(tile), circle);
  Named* named = PICK(static_cast<Named*>(&tile), &second);
  Square* square = static_cast<Square*>(&shape);  // expect: bad-cast
  sink = square->corners();
  kept = &static_cast<Square&>(shape);  // expect: bad-cast
  kept = (Square*)named;                // expect: bad-cast
  kept = static_cast<Polygon<5>*>(static_cast<Shape*>(&PICK(pentagon, triangle)));  // expect: bad-cast
  void* erased = PICK(static_cast<Named*>(&third), static_cast<Shape*>(&third));
  sink = static_cast<Named*>(erased)->length();  // expect: bad-cast
  const std::shared_ptr<Shape> shared = PICK(std::make_shared<Square>(), std::make_shared<Circle>());
  kept = std::static_pointer_cast<Square>(shared).get();  // expect: bad-cast

  Diamond diamond;
  Right* right = &diamond;
  sink = static_cast<Diamond*>(right)->corners() + right->corners();
  kept = static_cast<Square*>(static_cast<Named*>(nullptr));
  kept = static_cast<Square*>(reinterpret_cast<Shape*>(-1));
  std::stringstream stream;
  kept = static_cast<std::stringstream*>(static_cast<std::ostream*>(&stream));
  try {
    stream.exceptions(std::ios::failbit);
    stream.get();
  } catch (const std::exception& error) {
    kept = static_cast<const std::runtime_error&>(error).what();
  }
}
