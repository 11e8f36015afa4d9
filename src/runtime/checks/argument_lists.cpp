#include "runtime/checks/argument_lists.h"

#include <alloca.h>

#include <cstring>

#include "abi/entry_points.h"

namespace belay::runtime {
namespace {

std::span<const abi::Passed> passedIn(const abi::Rest& rest) { return {rest.arguments.get(), rest.count}; }

bool isSteppable(const abi::Passed& passed) { return passed.type.kind != abi::ValueClass::Other; }

const StartedList* startOf(const VariadicCursor& list) {
  for (const StartedList& started : self().lists) {
    if (started.frame > stackPointer() && started.start.registers == list.registers &&
        CallPoint::callerOf(started.frame).pc == started.returnAddress) {
      return &started;
    }
  }
  return nullptr;
}

}  // namespace

ArgumentList::ArgumentList(const abi::Call& call, Address arguments) : rest_(call.rest.get()) {
  if (rest_ != nullptr) {
    actuals_ = at<abi::Actual>(arguments);
    return;
  }
  start_ = cursor_ = *at<const VariadicCursor>(arguments);
  const StartedList* started = startOf(start_);
  if (started == nullptr || started->rest == nullptr) return;
  VariadicCursor replay = started->start;
  for (const abi::Passed& passed : passedIn(*started->rest)) {
    if (replay == start_ || !isSteppable(passed)) break;
    replay.take(passed.type);
    ++taken_;
  }
  if (replay == start_) rest_ = started->rest;
}

std::optional<std::span<const abi::Passed>> ArgumentList::passed() const {
  return rest_ != nullptr ? std::optional(passedIn(*rest_).subspan(taken_)) : std::nullopt;
}

std::optional<Operand> ArgumentList::fetch(unsigned index, abi::ValueType type) {
  const std::span<const abi::Passed> known = passed().value_or(std::span<const abi::Passed>());
  if (rest_ != nullptr ? index >= known.size() : index != next_) return std::nullopt;
  if (actuals_ != nullptr) return Operand{&known[index].argument, actuals_[index].value, actuals_[index].provenance};
  if (index < next_) {
    cursor_ = start_;
    next_ = 0;
  }
  for (; next_ < index; ++next_) {
    if (!isSteppable(known[next_])) return std::nullopt;
    cursor_.take(known[next_].type);
  }
  const Address location = cursor_.take(type);
  ++next_;
  Operand operand{rest_ != nullptr ? &known[index].argument : &kUnknownArgument, *at<const Address>(location)};
  if (type.kind == abi::ValueClass::Pointer)
    operand.provenance = abi::belay_recall(operand.value, location, abi::kBothBounds);
  return operand;
}

int ArgumentList::withList(int (*use)(VariadicCursor&, const void*), const void* context) const {
  VariadicCursor list = start_;
  if (actuals_ != nullptr) {
    list.stack = addressOf(alloca(rest_->count * sizeof(abi::Actual)));
    VariadicCursor filler = list;
    for (const abi::Actual* actual = actuals_; const abi::Passed& passed : passedIn(*rest_)) {
      std::memcpy(at<void>(filler.take(passed.type)), actual++, passed.type.size > 8 ? 16 : 8);
    }
  }
  return use(list, context);
}

void ArgumentList::wipe() const {
  if (actuals_ != nullptr) std::fill_n(actuals_, rest_->count, abi::Actual{});
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_beginList(Address list, const Rest* rest, Address frame) {
  // A frame that is lower on the stack is gone. Failing that, the outermost gives way.
  StartedList* lists = self().lists;
  StartedList* end = lists + Thread::kLists;
  StartedList* vacant = std::find_if(lists, end, [frame](const StartedList& each) { return each.frame <= frame; });
  if (vacant == end) vacant = std::ranges::max_element(lists, end, {}, &StartedList::frame);
  belay_endLists(frame);
  *vacant = {*at<const VariadicCursor>(list), rest, frame, CallPoint::callerOf(frame).pc};
}

void belay_endLists(Address frame) {
  for (StartedList& started : self().lists) {
    if (started.frame <= frame) started.frame = 0;
  }
}

}  // namespace belay::abi
