// The exact verdict on a call through a pointer whose callee does not have the very same shape.
#include "abi/entry_points.h"
#include "runtime/checks/mismatches.h"
#include "runtime/checks/symbols.h"
#include "runtime/findings/report.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kRemembered = 8192;

/// Hashes of the pairs of a call and a callee that have been judged.
std::uint64_t judged[kRemembered];

[[gnu::noinline, clang::preserve_all]] void judgeCall(const abi::Remark& call, std::uint64_t signature,
                                                      std::uint64_t pair, Address frame) {
  const SymbolsLocked locked;
  const abi::Remark* callee = nullptr;
  forEachSymbol(Side::Definitions, signature, [&callee](const IndexedSymbol& symbol) { callee = symbol.remark; });
  const abi::Mismatch mismatch = callee != nullptr ? judgeUse(Kind::BadCall, call, *callee) : abi::Mismatch::None;
  // A fault is counted once for each callee, so that a hot call stays quick.
  storeRelaxed(judged[pair % kRemembered], pair);
  if (mismatch == abi::Mismatch::None) return;
  reportMismatch(Kind::BadCall, mismatch, call, *callee, CallPoint::callerOf(frame));
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_indirectCall(const Remark* call, Address callee) {
  // Generated code may start a mapping, and a bad address is for other checks to report.
  if (callee % kPageSize < Signature::kDistance || callee < kChunkSize ||
      at<std::uint32_t>(callee)[-1] != kCheckedFunctionMark) {
    return;
  }
  const std::uint64_t signature = *at<std::uint64_t>(callee - Signature::kDistance);
  const std::uint64_t pair =
      hashFinish(hashStep(hashStep(symbolGeneration.load(std::memory_order_relaxed), addressOf(call)), signature));
  if (loadRelaxed(judged[pair % kRemembered]) != pair) judgeCall(*call, signature, pair, BELAY_FRAME());
}

}  // namespace belay::abi
