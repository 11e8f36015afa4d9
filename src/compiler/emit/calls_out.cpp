#include "compiler/emit/calls_out.h"

#include "compiler/callees.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr unsigned kPointersPerCallOut = 3;

/// Parts of the system that are called often, and write none of the program's pointers.
bool storesNoPointers(StringRef function) {
  const StringRef kFamilies[] = {
      "__cxa_",        "_Unwind_",     "pthread_mutex_",       "pthread_cond_", "pthread_rwlock_",
      "pthread_spin_", "belay_piece_", "belay_pool_",          "belay_in_pool", "__asan_",
      "__msan_",       "__lsan_",      "__sanitizer_annotate_"};
  return any_of(kFamilies, [function](StringRef family) { return function.starts_with(family); });
}

/// Whether the callee could store this pointer, or store pointers through it, without writing notes.
bool isHandedOver(const CallBase& call, unsigned index) {
  return !onlyBorrows(call, index) || mayReceivePointer(call, index);
}

SmallVector<Value*> writableArguments(const CallBase& call, bool (*isWanted)(const CallBase&, unsigned)) {
  SmallVector<Value*> pointers;
  for (const Use& argument : call.args()) {
    if (!isPlainPointer(*argument->getType()) || isa<ConstantPointerNull, UndefValue, Function>(argument)) continue;
    const auto* global = dyn_cast<GlobalVariable>(argument->stripInBoundsOffsets());
    if ((global == nullptr || !global->isConstant()) && isWanted(call, argument.getOperandNo())) {
      pointers.push_back(argument);
    }
  }
  return pointers;
}

bool isHarmless(const CallBase& call) {
  const auto* known = dyn_cast<GlobalValue>(call.getCalledOperand());
  return known != nullptr && (!known->isDeclarationForLinker() || call.onlyReadsMemory() ||
                              heapCallOf(call) != HeapCall::None || storesNoPointers(known->getName()));
}

bool isSurelyPlain(const CallBase& call) {
  return call.isInlineAsm() ||
         (call.getCalledFunction() != nullptr && call.getCalledFunction()->hasFnAttribute(kLibraryAttribute));
}

/// Code that leaves the shadow alone is plain code to a caller that does not.
void ifLacksMark(Code& code, Value* callee, bool isIndirect, bool tracksUnset, Code::Lazy slow) {
  const std::uint32_t wanted = tracksUnset ? abi::kTracksUnsetMark : abi::kCheckedFunctionMark;
  const int distance = tracksUnset ? 2 * sizeof wanted : sizeof wanted;
  ifPrefixLacks(code, callee, isIndirect, distance, wanted, slow);
}

Value* siteOf(const Emission& emission, const CallBase& call) {
  const auto& calls = emission.compilation.facts.at(call.getDebugLoc()).calls;
  return emission.descriptors.site(call.getDebugLoc(), calls.empty() ? Excerpt{} : calls.back().callee);
}

struct CallOut {
  Value* callee;
  Value* site;
  ArrayRef<Value*> pointers, written;
  bool lends;
};

void tellRuntime(Code& code, Provenances& provenances, const CallOut& out) {
  const auto goesAlong = [&](Value* pointer) {
    return is_contained(out.written, pointer) && is_contained(out.pointers, pointer) &&
           !provenances.isInVariable(pointer);
  };
  for (Value* pointer : out.written) {
    if (!goesAlong(pointer)) code.call(Entry::handOver, {provenances.ofHolder(pointer), pointer});
  }
  for (ArrayRef<Value*> rest = out.pointers; !rest.empty(); rest = rest.drop_front(kPointersPerCallOut)) {
    std::uint32_t flags = out.lends ? abi::kLendsBlocks : 0;
    for (unsigned index = 0; index < kPointersPerCallOut; ++index) flags |= goesAlong(rest[index]) ? 1U << index : 0;
    code.call(Entry::callOut, {out.callee, out.site, rest[0], rest[1], rest[2], code.getInt32(flags)});
  }
}

}  // namespace

void ifPrefixLacks(Code& code, Value* callee, bool isIndirect, int distance, std::uint32_t wanted, Code::Lazy slow) {
  // Generated code may start a mapping, with nothing readable before it.
  const auto startsPage = [&] {
    return isIndirect ? code.CreateIsNull(code.CreateAnd(callee, 4096 - distance)) : nullptr;
  };
  const auto lacksMark = [&] {
    Value* mark = code.CreateIntToPtr(code.address(callee, -distance), code.getPtrTy());
    return code.CreateICmpNE(code.CreateAlignedLoad(code.getInt32Ty(), mark, Align(1)), code.getInt32(wanted));
  };
  code.ifAny({startsPage, lacksMark}, slow);
}

void emitCallOut(const Emission& emission, Provenances& provenances, CallBase& call) {
  if (isHarmless(call)) return;
  Code& code = emission.code;
  const Compilation& compilation = emission.compilation;
  const auto* known = dyn_cast<GlobalValue>(call.getCalledOperand());
  const bool isIndirect = known == nullptr && !call.isInlineAsm();
  SmallVector<Value*> pointers = writableArguments(call, isHandedOver);
  const SmallVector<Value*> written =
      compilation.tracksUnset() ? writableArguments(call, mayWriteUnseen) : SmallVector<Value*>();
  const bool lends =
      compilation.tracksLosses() && !isPartOfContainer(call) && (!pointers.empty() || !isSurelyPlain(call));
  if (pointers.empty() && (isIndirect || lends)) pointers.push_back(code.getInt64(0));
  if (pointers.empty() && written.empty()) return;
  pointers.resize(alignTo(pointers.size(), kPointersPerCallOut), code.getInt64(0));

  code.SetInsertPoint(&call);
  Value* callee = call.isInlineAsm() ? code.getInt64(0) : code.address(call.getCalledOperand());
  Value* site = isIndirect ? siteOf(emission, call) : ConstantPointerNull::get(code.getPtrTy());
  const auto callOut = [&] {
    tellRuntime(code, provenances, {callee, site, pointers, written, lends});
    return nullptr;
  };
  if (isSurelyPlain(call) || (known != nullptr && known->hasExternalWeakLinkage())) {
    callOut();
  } else {
    ifLacksMark(code, callee, isIndirect, compilation.tracksUnset(), callOut);
  }
}

}  // namespace belay::compiler
