// status: 23
// Blocks that only point at each other are lost where the last pointer from outside goes.
#include <functional>
#include <memory>
#include <vector>

#include "../Inputs/leaks.h"

struct Link {
  Link* next = nullptr;
};

struct Widget {
  PICK(std::shared_ptr, std::weak_ptr)<Widget> parent;
  std::vector<std::shared_ptr<Widget>> children;
  std::function<void()> on_click;
};

static void points_at_itself() {
  Link* link = new Link;
  link->next = link;
  MEND(delete link);
}  // expect: leak

static void raw_pair() {
  Link *first = new Link, *second = new Link{first};
  first->next = second;
  MEND(delete first, delete second);
  second = nullptr;
  first = nullptr;  // expect: leak
}

static void entered_at_its_newest_block() {
  Link *first = new Link, *second = new Link{first};
  first->next = second;
  MEND(delete first, delete second);
  first = nullptr;
  second = nullptr;  // expect: leak
}

static std::shared_ptr<Widget> make_window() {
  auto window = std::make_shared<Widget>();
  for (int i = 0; i < 3; i++) window->children.emplace_back(new Widget)->parent = window;
  return window;
}

static void shared_and_reset() {
  auto window = make_window();
  window.reset();  // expect: leak
}

static int shared_and_left() {
  const auto window = make_window();
  return int(window->children.size());  // expect: leak
}

static void captures_itself() {
  const auto button = std::make_shared<Widget>();
  button->on_click = [self = PICK(button, button.get())] { use(self->children.size()); };
}  // expect: leak

int main() {
  points_at_itself();
  raw_pair();
  entered_at_its_newest_block();
  shared_and_reset();
  shared_and_left();
  captures_itself();
}
