#include "runtime/blocks/arguments.h"

#include <elf.h>

#include <cstring>

namespace belay::runtime {
namespace {

/// No more than this lies above the vectors, since the kernel limits it to three quarters of 8 MiB.
constexpr std::uint64_t kMostStringBytes = 8 * MiB;

Range vectors, strings;

void paint(Range block, Address end) {
  forEachChunkPart({block.start, end}, [block](Range part) {
    mapGranules(part.start);
    paintGranules(part, block.start, block.end);
  });
}

}  // namespace

void addArguments(int count, char** arguments) {
  if (count < 1 || arguments == nullptr || at<long>(addressOf(arguments))[-1] != count) return;
  const Range above{addressOf(arguments), addressOf(arguments) + kMostStringBytes};
  Range text{above.end, 0};
  const auto addString = [&](const char* string) {
    if (!above.contains(addressOf(string))) return;  // an earlier constructor has replaced it
    text = {std::min(text.start, addressOf(string)), std::max(text.end, addressOf(string) + std::strlen(string) + 1)};
  };
  for (const char* argument : std::span(arguments, count)) addString(argument);
  char** next = arguments + count + 1;
  for (; *next != nullptr; ++next) addString(*next);
  while (*next == nullptr) ++next;  // `unsetenv` leaves more than one
  const auto* auxiliary = at<const Elf64_auxv_t>(addressOf(next));
  for (; auxiliary->a_type != AT_NULL; ++auxiliary) {
    if (auxiliary->a_type == AT_EXECFN) addString(at<char>(auxiliary->a_un.a_val));
  }
  // The kernel's other strings may start in the vectors' last granule, which is therefore left blank.
  vectors = {roundDown(addressOf(arguments - 1), kGranuleSize), addressOf(auxiliary + 1)};
  paint(vectors, roundDown(vectors.end, kGranuleSize));
  if (text.empty() || roundDown(text.start, kGranuleSize) < vectors.end) return;
  strings = {roundDown(text.start, kGranuleSize), text.end};
  paint(strings, roundUp(strings.end, kGranuleSize));
}

Block argumentsStartingAt(Address start) {
  if (start != vectors.start && start != strings.start) return {};
  return {.state = Block::State::Live,
          .range = start == vectors.start ? vectors : strings,
          .origin = {.allocator = start == vectors.start ? Allocator::ArgumentVectors : Allocator::ArgumentStrings}};
}

}  // namespace belay::runtime
