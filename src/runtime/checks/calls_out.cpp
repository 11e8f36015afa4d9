// What the runtime needs to know of a call that leaves checked code.
#include "abi/entry_points.h"
#include "runtime/blocks/passed_pointers.h"
#include "runtime/checks/access.h"
#include "runtime/leaks/plain_calls.h"
#include "runtime/unset/settle.h"

namespace belay::runtime {
namespace {

[[gnu::always_inline]] inline void noteCallOut(Thread& thread, Address callee, const abi::Site* site,
                                               bool hasPointers) {
  thread.lastIndirectCall = site;
  thread.lastIndirectCallee = callee;
  if (!hasPointers) return;
  ++thread.epoch;
  thread.lastCallOut = stackPointer();
}

[[gnu::noinline, clang::preserve_all]] void callOutSlowly(Address callee, const abi::Site* site, Address first,
                                                          Address second, Address third, std::uint32_t flags) {
  const Address pointers[] = {first, second, third};
  for (unsigned index = 0; index < std::size(pointers); ++index) {
    if ((flags >> index & 1) != 0) handOver(Provenance::ByValue, pointers[index]);
  }
  if (site != nullptr && callee < kChunkSize) {
    reportAccess({.kind = Kind::NullDereference,
                  .caller = BELAY_CALLER(),
                  .operation = "call",
                  .address = callee,
                  .site = site});
  }
  noteCallOut(self(), callee, site, (first | second | third) != 0);
  if (loadRelaxed(anyStrayNoted)) handToPlainCode(first, second, third);
  if ((flags & abi::kLendsBlocks) != 0) lendBlocks(pointers);
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_callOut(Address callee, const Site* site, Address first, Address second, Address third,
                   std::uint32_t flags) {
  Thread* thread = currentThread;
  if (flags != 0 || thread == nullptr || callee < kChunkSize || loadRelaxed(anyStrayNoted)) [[clang::musttail]]
    return callOutSlowly(callee, site, first, second, third, flags);
  noteCallOut(*thread, callee, site, (first | second | third) != 0);
}

void belay_handOver(Provenance holder, Address pointer) { handOver(holder, pointer); }

}  // namespace belay::abi
