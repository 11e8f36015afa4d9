// Reports an element that a container does not have, and finds something to go on with.
#include "abi/entry_points.h"
#include "runtime/findings/report.h"
#include "runtime/platform/memory.h"
#include "runtime/platform/text.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kLongestRunaway = 16 * MiB;

alignas(kPageSize) char standIn[64 * KiB];

void reportElement(const abi::Remark& access, std::uint64_t index, std::uint64_t size, CallPoint caller) {
  char buffer[384];
  Text message(buffer);
  const char* accessor = access.texts[abi::kAccessor].get();
  const char* container = access.texts[abi::kContainer].get();
  const char* expression = access.site.text.get();
  if (expression != nullptr || accessor != nullptr)
    message << '`' << (expression != nullptr ? expression : accessor) << "` ";
  if (accessor != nullptr) {
    message << "asks for an element of ";
  } else {
    message << "uses index " << static_cast<std::int64_t>(index) << " of ";
  }
  const bool isNamed = container != nullptr && std::strlen(container) < 80 && std::strchr(container, '\n') == nullptr;
  isNamed ? message << '`' << container << '`' : message << "a container";
  message << ", whose size is " << size;
  // Whatever else goes wrong on its line follows from it, but its own repeats count.
  const abi::Site*& cause = self().unset.lastUse;
  if (cause == &access.site) cause = nullptr;
  report({.kind = Kind::OutOfBounds, .caller = caller, .site = &access.site, .message = message.view()});
  cause = &access.site;
}

/// A search that only a value can end will never find it among stand-ins.
void stopRunaway(Thread& thread, std::uint64_t index) {
  const bool walksOn = index != thread.lastFault.start && index - thread.lastFault.start + 64 < 128;
  thread.faultyReadsInARow = walksOn ? thread.faultyReadsInARow + 1 : 0;
  thread.lastFault = {index, index};
  if (thread.faultyReadsInARow != kLongestRunaway) return;
  if (const int status = conclude(0); status != 0) {
    printError("belay: the program cannot go on: it is indexing ever farther past that container\n");
    exitNow(status);
  }
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_missingElement(const Remark* access, std::uint64_t index, std::uint64_t size, std::uint64_t elementSize,
                          Address element, std::uint32_t isCleared) {
  if (isTurnedOff(Kind::OutOfBounds, true)) return;
  reportElement(*access, index, size, BELAY_CALLER());
  if (elementSize == 0) return;
  // That it is unset, destroyed or outside its block is the same fault.
  self().missingElement = {element, element + elementSize};
  const Address storage = element - index * elementSize;
  if (isCleared != 0 && kHeapSpace.contains(storage) && recordAt(storage).admits(element, elementSize)) {
    std::memset(at<void>(element), 0, elementSize);
  }
  if (element <= kAddressMask) markSet(element, elementSize);
}

Address belay_replaceElement(const Remark* access, std::uint64_t index, std::uint64_t size, std::uint64_t elementSize) {
  if (isTurnedOff(Kind::OutOfBounds, true)) return 0;
  reportElement(*access, index, size, BELAY_CALLER());
  if (elementSize > sizeof standIn) return 0;
  stopRunaway(self(), index);
  std::memset(standIn, 0, elementSize);
  markSet(addressOf(standIn), elementSize);
  return addressOf(standIn);
}

}  // namespace belay::abi
