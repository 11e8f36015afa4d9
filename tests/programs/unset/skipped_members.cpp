// runs: apart
// Members that a constructor skipped, in each storage.
#include <memory>
#include <new>
#include <string>

#include "../Inputs/unset.h"

struct Door {
  Door() : width(80) {}
  int width;
  bool locked MEND(= false);
};
struct Named {
  virtual ~Named() = default;
  explicit Named(const char* name) : name(name) {}
  std::string name;
  long visits MEND(= 0);
};
struct Room : Named {
  Room() : Named("hall") {}
  Door doors[2];
};
struct Forgetful {
  Forgetful() : kept(1), dropped(2) {}
  Forgetful(const Forgetful& other) : kept(other.kept) {}
  int kept, dropped MEND(= 0);
};
struct Plain {
  int number;
};

static void enter(const Door& temporary) {
  if (CHOSEN && temporary.locked) taken();  // expect: uninitialized
}

int main() {
  Door local;
  Room room;
  const auto unique = std::make_unique<Door>();
  const auto shared = std::make_shared<Room>();
  const std::unique_ptr<Door[]> array(new Door[3]);
  const std::unique_ptr<Plain> plain(new Plain MEND(())), zeroed(new Plain());
  const std::unique_ptr<int[]> numbers(new (std::nothrow) int[5] MEND(()));
  alignas(Door) char storage[sizeof(Door)];
  const Door* placed = new (storage) Door;
  const Forgetful original, copy = original;
  REQUIRE(local.width == 80 && room.name == "hall" && array[2].width == 80 && !zeroed->number && copy.kept == 1);

  if (CHOSEN && local.locked) taken();          // expect: uninitialized
  if (CHOSEN && room.visits) taken();           // expect: uninitialized
  if (CHOSEN && room.doors[1].locked) taken();  // expect: uninitialized
  if (CHOSEN && unique->locked) taken();        // expect: uninitialized
  if (CHOSEN && shared->visits) taken();        // expect: uninitialized
  if (CHOSEN && array[2].locked) taken();       // expect: uninitialized
  if (CHOSEN && plain->number) taken();         // expect: uninitialized
  if (CHOSEN && numbers[4]) taken();            // expect: uninitialized
  if (CHOSEN && placed->locked) taken();        // expect: uninitialized
  if (CHOSEN && copy.dropped) taken();          // expect: uninitialized
  if (CHOSEN && Door().locked) taken();         // expect: uninitialized
  enter(Door());
  try {
    throw Door();
  } catch (const Door& thrown) {
    REQUIRE(thrown.width == 80);
  }
}
