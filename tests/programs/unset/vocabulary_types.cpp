// flags: -std=c++20
// Standard types that keep unset storage beside a flag, a tag or a size, copied and passed by value.
#include <any>
#include <atomic>
#include <bit>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>

#include "../Inputs/unset.h"

struct Padded {
  char tag;
  int number;
};
struct Empty {};

template <typename T>
NOINLINE static T relay(T value) {
  return value;
}

template <typename T>
static void optionals(T value) {
  std::optional<T> none, some = value;
  REQUIRE(!relay(none) && relay(none).value_or(value) == value && relay(some) == value && none != some && none < some);
  std::swap(none, some);
  some = relay(some);
  REQUIRE(none && !some);
}

int main() {
  optionals('c'), optionals(true), optionals(1), optionals(2L), optionals(3.f), optionals(4.), optionals(5.L);
  optionals(std::string("short"));

  using Small = std::variant<std::monostate, char, double>;
  REQUIRE(relay(Small()).index() == 0 && relay(Small('c')) == Small('c'));
  std::variant<char, std::string> either = 'c';
  either = relay(either), either = "text";
  REQUIRE(std::visit([](const auto& held) { return sizeof held; }, relay(either)) == sizeof(std::string));

  std::function<int()> nothing, stateless = [] { return 1; }, small = [tag = 'c'] { return tag; };
  std::swap(nothing, stateless);
  REQUIRE(!relay(stateless) && relay(nothing)() == 1 && relay(small)() == 'c');
  REQUIRE(std::any_cast<char>(relay(std::any('c'))) == 'c' && !relay(std::any()).has_value());
  REQUIRE(std::get<2>(relay(std::tuple<char, Empty, long>('c', {}, 3))) == 3 && relay(std::pair('c', 4)).second == 4);
  relay(Empty());
  REQUIRE(std::bit_cast<int>(relay(0.f)) == 0);

  std::string a = "a", b;
  a.swap(b);
  a = std::move(b);
  a.reserve(100);
  a += relay(std::string("bc"));
  REQUIRE(a == "abc" && a.find('z') == a.npos && std::hash<std::string>()(a) == std::hash<std::string>()("abc"));

  std::atomic<Padded> atomic(Padded{'a', 1});
  Padded seen = atomic.load();
  atomic.store(Padded{'b', seen.number + 1});
  REQUIRE(atomic.exchange(seen).number == 2);

  const auto shared = std::make_shared<char>('s');
  REQUIRE(*std::weak_ptr(shared).lock() == 's');
}
