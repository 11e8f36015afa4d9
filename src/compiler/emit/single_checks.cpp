#include "compiler/emit/single_checks.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/callees.h"
#include "compiler/emit/checks.h"

namespace belay::compiler {

using namespace llvm;

namespace {

/// A range that overruns is cut to what fits, in the call that it stands for.
Use* sizeOperandOf(const Marker& marker) {
  unsigned distance = 0;
  for (Instruction* next = marker.call().getNextNode(); next != nullptr && ++distance < kReach;
       next = next->getNextNode()) {
    auto* call = dyn_cast<CallBase>(next);
    if (call == nullptr || isMarker(*call) || isa<LifetimeIntrinsic, NoAliasScopeDeclInst>(call)) continue;
    const abi::Model* model = modelOf(*call);
    if (!is_contained(call->args(), marker.pointer()) || (model == nullptr && !isa<MemIntrinsic>(call))) return nullptr;
    const auto count = [&](const abi::Effect& effect) {
      return effect.count != abi::Effect::kNone && call->getArgOperand(effect.buffer) == marker.pointer();
    };
    const int index = model == nullptr ? 2 : (count(model->effects[1]) ? model->effects[1] : model->effects[0]).count;
    if (index == abi::Effect::kNone || !call->getArgOperand(index)->getType()->isIntegerTy(64)) return nullptr;
    // The optimiser may have changed the call's size, or put another call here.
    const bool isSame = call->getArgOperand(index) == marker.size() || (model != nullptr && model->unit != 1);
    const bool mustBeConstant =
        call->getIntrinsicID() == Intrinsic::memcpy_inline || call->getIntrinsicID() == Intrinsic::memset_inline;
    return isSame && !mustBeConstant ? &call->getArgOperandUse(index) : nullptr;
  }
  return nullptr;
}

}  // namespace

SingleChecks::SingleChecks(const Emission& emission, Provenances& provenances, ArrayRef<Marker> markers)
    : emission_(emission), code_(emission.code), provenances_(provenances), markers_(markers) {
  for (const Marker& marker : markers) {
    if (marker.kind() == MarkerKind::Access) sizes_[&marker.call()] = sizeOperandOf(marker);
  }
}

void SingleChecks::emit() {
  for (const Marker& marker : markers_) {
    code_.SetInsertPoint(&marker.call());
    switch (marker.kind()) {
      case MarkerKind::Access: emitRange(marker); break;
      case MarkerKind::Subscript: emitSubscript(marker); break;
      default: emitLibraryCall(marker); break;
    }
  }
}

void SingleChecks::emitRange(const Marker& marker) {
  const Origin origin = emission_.origins.of(marker.pointer());
  const std::optional<std::uint64_t> limit = provenances_.fixedSize(origin.base);
  Value* record = limit ? nullptr : provenances_.record(origin.base);
  Value* start = code_.address(marker.pointer());
  Value* size = marker.size();
  const auto exactly = [&] {
    Constant* access = emission_.descriptors.accesses({{marker, 0, 0}});
    return code_.call(Entry::range, {limit ? provenances_.ofVariable(origin.base) : record, access, start, size});
  };
  Use* operand = sizes_.lookup(&marker.call());
  const auto unchanged = [size] { return size; };
  const Code::Lazy fast = operand == nullptr ? Code::Lazy() : Code::Lazy(unchanged);
  Value* end = nullptr;
  const auto wraps = [&](Value* from) {
    Value* sum = code_.CreateBinaryIntrinsic(Intrinsic::uadd_with_overflow, from, size);
    end = code_.CreateExtractValue(sum, 0);
    return code_.CreateExtractValue(sum, 1);
  };
  Value* allowed =
      limit ? code_.ifAny({[&] { return wraps(distanceFrom(code_, origin.base, marker.pointer())); },
                           [&] { return code_.CreateICmpUGT(end, code_.getInt64(*limit)); }},
                          exactly, fast)
            : code_.shortcut({[&] {
                                return emission_.origins.staysAboveStart(origin) ? nullptr
                                                                                 : code_.isBelowStart(start, 0, record);
                              },
                              [&] { return wraps(start); }, [&] { return code_.isPastEnd(end, 0, record); }},
                             exactly, fast);
  const abi::Model* model = marker.site(emission_.compilation).model;
  if (operand != nullptr) {
    const bool countsUnits = model != nullptr && !isa<MemIntrinsic>(operand->getUser());
    Value* count = countsUnits ? code_.CreateLShr(allowed, Log2_32(model->unit)) : allowed;
    // The call's other range may have been cut already.
    const auto [earlier, isFirst] = shortest_.try_emplace(operand, count);
    if (!isFirst) earlier->second = code_.CreateBinaryIntrinsic(Intrinsic::umin, earlier->second, count);
    operand->set(earlier->second);
  }
}

/// For a cold path, which must not need a look-up on the hot one.
Value* SingleChecks::provenanceForReport(Value* pointer) {
  Value* base = emission_.origins.of(pointer).base;
  if (provenances_.fixedSize(base)) return provenances_.ofVariable(base);
  Value* known = provenances_.knownRecord(base);
  return known != nullptr ? known : code_.call(Entry::resolve, base);
}

void SingleChecks::emitSubscript(const Marker& marker) {
  code_.ifAny({[&] { return code_.CreateICmpUGE(marker.index(), marker.count()); }}, [&] {
    return code_.call(Entry::subscript, {provenanceForReport(marker.pointer()), emission_.descriptors.subscript(marker),
                                         marker.pointer(), marker.index(), marker.count()});
  });
}

Value* SingleChecks::askAboutCall(const Marker& marker, bool isCold) {
  SmallVector<Value*, 9> arguments{emission_.descriptors.libraryCall(marker)};
  for (unsigned index = 0; index < abi::kMaxModelArguments; ++index) arguments.push_back(marker.operand(index));
  for (unsigned index = 0; index < abi::kMaxModelArguments; ++index) {
    Value* pointer = marker.operand(index);
    if (!pointer->getType()->isPointerTy()) {
      arguments.push_back(code_.getInt64(0));
      continue;
    }
    Value* base = emission_.origins.of(pointer).base;
    arguments.push_back(isCold || provenances_.fixedSize(base) ? provenanceForReport(pointer)
                                                               : provenances_.record(base));
  }
  return code_.CreateIsNotNull(code_.call(Entry::libraryCall, arguments));
}

void SingleChecks::emitDelete(const Marker& marker, bool readsLength) {
  Value* object = code_.address(marker.pointer());
  Value* record = provenances_.record(emission_.origins.of(marker.pointer()).base);
  const auto lacksLength = [&] {
    return readsLength ? code_.isBelowStart(object, -static_cast<int>(sizeof(std::size_t)), record) : nullptr;
  };
  const auto isDead = [&] { return code_.isPastEnd(object, 0, record); };
  marker.call().replaceAllUsesWith(
      code_.ifAny({lacksLength, isDead}, [&] { return askAboutCall(marker, true); }, [&] { return code_.getTrue(); }));
}

void SingleChecks::emitLibraryCall(const Marker& marker) {
  const MarkedSite& site = marker.site(emission_.compilation);
  const abi::Effect& effect = site.model->effects[0];
  if (effect.destroys()) {
    emitDelete(marker, effect.action == abi::Action::DestroyArray);
    return;
  }
  if (!all_of(site.model->effects, [](const abi::Effect& each) { return each.statesItsRange(); })) {
    marker.call().replaceAllUsesWith(askAboutCall(marker, false));
    return;
  }
  Value* count = marker.operand(effect.count);
  const auto overlaps = [&]() -> Value* {
    if (effect.action != abi::Action::Copy) return nullptr;
    // Two ranges of n bytes meet where their distance is between -n and n, both excluded.
    Value* size = code_.CreateShl(count, Log2_32(site.model->unit));
    Value* distance =
        code_.CreateSub(code_.address(marker.operand(effect.buffer)), code_.address(marker.operand(effect.other)));
    return code_.CreateICmpULT(code_.CreateAdd(distance, size), code_.CreateShl(size, 1));
  };
  const auto overrunsMember = [&]() -> Value* {
    std::uint32_t smallest = UINT32_MAX;
    for (const std::uint32_t size : site.memberSizes) smallest = size != 0 ? std::min(smallest, size) : smallest;
    return smallest == UINT32_MAX ? nullptr : code_.CreateICmpUGT(count, code_.getInt64(smallest / site.model->unit));
  };
  code_.ifAny({overlaps, overrunsMember}, [&] { return askAboutCall(marker, true); });
}

}  // namespace belay::compiler
