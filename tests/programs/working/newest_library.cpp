// flags: -std=c++23 -pthread
// The parts of the C++ library that C++20 and C++23 added.
#include <algorithm>
#include <any>
#include <atomic>
#include <barrier>
#include <bit>
#include <charconv>
#include <chrono>
#include <expected>
#include <flat_map>
#include <format>
#include <functional>
#include <generator>
#include <map>
#include <mdspan>
#include <memory>
#include <print>
#include <ranges>
#include <spanstream>
#include <string>
#include <syncstream>
#include <thread>
#include <variant>
#include <vector>

#include "../Inputs/twin.h"

using namespace std::literals;
namespace views = std::views;

static void formats() {
  REQUIRE(std::format("{:>8.2f}|{:#x}|{:?}|{:é^7}", 3.14159, 255, "a\n", "ü") == "    3.14|0xff|\"a\\n\"|éééüééé");
  REQUIRE(std::format("{} {}", std::map<int, std::string>{{1, "x"}}, std::tuple{'c', 2.5L}) == "{1: \"x\"} ('c', 2.5)");
  REQUIRE(std::format("{:%F %T}", std::chrono::sys_days{2020y / 2 / 29} + 1500ms) == "2020-02-29 00:00:01.500");
  REQUIRE(std::format(L"{:600}", 1e100).size() == 600 && std::formatted_size("{:L}", 1234) == 4);
  char room[8];
  REQUIRE(std::format_to_n(room, 4, "{}", 123456).size == 6 && room[3] == '4');
  FILE* file = std::tmpfile();
  for (int line = 0; line < 500; ++line) std::println(file, "{:20} é", line);
  REQUIRE(std::ftell(file) == 500 * 24 && std::fclose(file) == 0);
  std::ospanstream out(room);
  std::osyncstream(out) << 42;
  REQUIRE(std::string_view(out.span()) == "42");
  std::chrono::sys_seconds time;
  REQUIRE(std::istringstream("1970-01-02") >> std::chrono::parse("%F", time) && time.time_since_epoch() == 24h);
}

static std::generator<std::string> words(int depth) {
  co_yield std::string(20 * depth, 'w');
  if (depth > 0) co_yield std::ranges::elements_of(words(depth - 1));
}

static void ranges() {
  const auto all = words(3) | views::join_with(',') | std::ranges::to<std::string>();
  REQUIRE(std::ranges::distance(all | views::split(',')) == 4);
  auto numbers = views::iota(0, 100) | views::reverse | views::stride(3) | std::ranges::to<std::vector>();
  auto names = numbers | views::transform([](int number) { return std::to_string(number); }) | std::ranges::to<std::vector>();
  std::ranges::sort(views::zip(numbers, names));
  std::ranges::stable_sort(names);
  names.insert_range(names.begin() + 1, words(2));
  int sum = 0;
  for (const auto [index, pair] : numbers | views::pairwise | views::enumerate) sum += std::get<1>(pair) - std::get<0>(pair);
  for (const auto chunk : numbers | views::chunk(5)) sum += chunk.size();
  REQUIRE(sum == 99 + 34 && names.size() == 37);
  std::flat_map<std::string, int> flat;
  for (const std::string& name : names) ++flat[name];
  REQUIRE(std::erase_if(flat, [](const auto& entry) { return entry.first.size() > 2; }) == 2);
  REQUIRE((std::mdspan(numbers.data(), 2, 17)[1, 16] == 99));
}

static void wrappers() {
  const auto parse = [](std::string_view text) -> std::expected<double, std::string> {
    double value;
    if (std::from_chars(text.begin(), text.end(), value).ec == std::errc()) return value;
    return std::unexpected(std::string(40, '!'));
  };
  auto good = parse("2.5"), bad = parse("x");
  std::swap(good, bad);
  REQUIRE(bad.transform([](double value) { return 2 * value; }) == 5 && good.error().size() == 40);
  std::move_only_function<int()> small = [] { return 1; }, large = [owned = std::make_unique<int>(2), pad = "p"s] { return *owned; };
  small.swap(large);
  REQUIRE(small() == 2 && large() == 1);
  std::variant<std::monostate, std::string, std::any> choice = std::string(30, 'v');
  choice.emplace<2>(std::vector{1, 2});
  std::string text;
  text.resize_and_overwrite(64, [](char* room, std::size_t) { return std::to_chars(room, room + 64, 1.5).ptr - room; });
  const auto shared = std::make_shared_for_overwrite<char[]>(9);
  std::unique_ptr<char, decltype(&std::free)> owner(nullptr, std::free);
  REQUIRE(asprintf(std::out_ptr(owner), "%s", text.c_str()) == 3 && owner.get() == "1.5"sv);
}

static void threads() {
  struct alignas(8) Padded {
    char small;
    int large;
  } expected{1, 2};
  std::atomic<Padded> padded(expected);
  REQUIRE(padded.compare_exchange_strong(expected, {3, 4}) && !padded.compare_exchange_strong(expected, {5, 6}));
  std::atomic<std::shared_ptr<int>> latest;
  std::atomic<int> done;
  std::barrier barrier(2);
  std::jthread other([&](const std::stop_token&) {
    latest = std::make_shared<int>(7);
    barrier.arrive_and_wait();
    done = 1;
    done.notify_one();
  });
  barrier.arrive_and_wait();
  done.wait(0);
  REQUIRE(*latest.load() == 7);
}

int main() {
  formats();
  ranges();
  wrappers();
  threads();
}
