#include "runtime/threads/traces.h"

#include <map>
#include <thread>
#include <utility>
#include <vector>

#include "fixture.h"

namespace belay::runtime {
namespace {

using Stack = std::vector<Address>;

Stack stackWith(TraceId id) {
  const std::span<const Address> pcs = traceWith(id).pcs;
  return {pcs.begin(), pcs.end()};
}

/// Captures made-up stacks, whose return addresses all count as checked code.
class Traces : public RuntimeTest {
 protected:
  static constexpr Range kCode{0x10000, 0x20000};

  /// Lays the stack out as a chain of frame pointers.
  static TraceId capture(const Stack& stack) {
    Address frames[2 * kMaxTraceDepth]{};
    for (std::size_t index = 1; index < stack.size(); ++index) {
      frames[2 * index - 2] = index + 1 < stack.size() ? addressOf(&frames[2 * index]) : 0;
      frames[2 * index - 1] = stack[index];
    }
    Thread& own = self();
    const Range real = std::exchange(own.stack, {addressOf(frames), addressOf(std::end(frames))});
    const TraceId id = captureTrace(own, {stack[0], addressOf(frames), stack.size() > 1 ? addressOf(frames) : 0});
    own.stack = real;
    return id;
  }

  /// Few addresses are in use, so that many stacks differ only in their order or length.
  Stack anyStack(unsigned longest) {
    Stack stack(1 + below(longest));
    for (Address& pc : stack) pc = kCode.start + 5 * below(6);
    return stack;
  }

  void TearDown() override {
    checkedCode = savedCode;
    traceDepth = savedDepth;
  }

  Range savedCode = std::exchange(checkedCode, kCode);
  unsigned savedDepth = std::exchange(traceDepth, kMaxTraceDepth);
};

TEST_F(Traces, EachStackHasOneIdThatGivesItBack) {
  std::map<Stack, TraceId> ids;
  for (unsigned step = 0; step < 50000; ++step) {
    const Stack stack = anyStack(step % 8 == 0 ? kMaxTraceDepth : 7);
    const TraceId id = capture(stack);
    ASSERT_EQ(ids.emplace(stack, id).first->second, id);
  }
  for (const auto& [stack, id] : ids) {
    ASSERT_EQ(stackWith(id), stack);
    ASSERT_EQ(traceWith(id).thread, thread.number);
  }
}

TEST_F(Traces, KeepTheInnermostCalls) {
  const Stack stack{kCode.start + 1, kCode.start + 2, kCode.start + 3, kCode.start + 4};
  for (traceDepth = 1; traceDepth <= stack.size(); ++traceDepth) {
    EXPECT_EQ(stackWith(capture(stack)), Stack(stack.begin(), stack.begin() + traceDepth));
  }
}

TEST_F(Traces, ThreadsKeepTheirOwn) {
  std::vector<Stack> stacks(5000);
  for (Stack& stack : stacks) stack = anyStack(12);
  const auto captureAll = [&stacks] {
    for (const Stack& stack : stacks) {
      const TraceId id = capture(stack);
      ASSERT_EQ(stackWith(id), stack);
      ASSERT_EQ(traceWith(id).thread, self().number);
    }
  };
  std::jthread threads[4];
  for (std::jthread& other : threads) other = std::jthread(captureAll);
}

TEST_F(Traces, NoneIsEmpty) { EXPECT_TRUE(traceWith(TraceId::None).pcs.empty()); }

}  // namespace
}  // namespace belay::runtime
