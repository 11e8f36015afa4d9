#include "compiler/emit/single_checks.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/callees.h"
#include "compiler/emit/checks.h"

namespace belay::compiler {

using namespace llvm;

namespace {

constexpr unsigned kFirstActual = 4;  // among the operands of a marker

const abi::Effect* effectOn(const Value& buffer, const CallBase& call, const abi::Model& model) {
  const abi::Effect* found = find_if(model.effects, [&](const abi::Effect& effect) {
    return statesItsRange(effect.action) &&
           (call.getArgOperand(effect.buffer) == &buffer ||
            (copiesRange(effect.action) && call.getArgOperand(effect.other) == &buffer));
  });
  return found != model.effects.end() ? found : nullptr;
}

/// A range that overruns is cut to what fits, in the call that it stands for.
Use* sizeOperandOf(const Marker& marker) {
  unsigned distance = 0;
  for (Instruction* next = marker.call().getNextNode(); next != nullptr && ++distance < kReach;
       next = next->getNextNode()) {
    auto* call = dyn_cast<CallBase>(next);
    if (call == nullptr || isMarker(*call) || isa<LifetimeIntrinsic, NoAliasScopeDeclInst>(call)) continue;
    const abi::Model* model = modelOf(*call);
    if (!is_contained(call->args(), marker.pointer()) || (model == nullptr && !isa<MemIntrinsic>(call))) return nullptr;
    const abi::Effect* effect = model != nullptr ? effectOn(*marker.pointer(), *call, *model) : nullptr;
    if (model != nullptr && effect == nullptr) return nullptr;
    const int index = effect == nullptr ? 2 : effect->count();
    if (index == abi::Effect::kNone || !call->getArgOperand(index)->getType()->isIntegerTy(64)) return nullptr;
    // The optimiser may have changed the call's size, or put another call here.
    const bool isSame = call->getArgOperand(index) == marker.size() || (effect != nullptr && effect->unit != 1);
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
  const auto wraps = [&](Value* from) { return code_.CreateICmpULT(end = code_.CreateAdd(from, size), size); };
  Value* allowed = limit ? code_.ifAny({[&] { return wraps(distanceFrom(code_, origin.base, marker.pointer())); },
                                        [&] { return code_.CreateICmpUGT(end, code_.getInt64(*limit)); }},
                                       exactly, fast)
                         : code_.ifAny({[&] {
                                          return emission_.origins.staysAboveStart(origin)
                                                     ? nullptr
                                                     : code_.isBelowStart(start, 0, record);
                                        },
                                        [&] { return wraps(start); }, [&] { return code_.isPastEnd(end, 0, record); }},
                                       exactly, fast);
  const abi::Effect* effect = marker.site(emission_.compilation).effect;
  if (operand != nullptr) {
    const bool countsUnits = effect != nullptr && !isa<MemIntrinsic>(operand->getUser());
    Value* count = countsUnits ? code_.CreateLShr(allowed, Log2_32(effect->unit)) : allowed;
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

Value* SingleChecks::provenanceOfArgument(Value* argument, bool isCold) {
  if (!argument->getType()->isPointerTy()) return code_.getInt64(0);
  Value* base = emission_.origins.of(argument).base;
  return isCold || provenances_.fixedSize(base) ? provenanceForReport(argument) : provenances_.record(base);
}

Value* SingleChecks::askAboutCall(const Marker& marker, bool isCold, Value* arguments) {
  return code_.CreateIsNotNull(
      code_.call(arguments != nullptr ? Entry::format : Entry::libraryCall,
                 {emission_.descriptors.libraryCall(marker), marker.operand(0), marker.operand(1), marker.count(),
                  arguments != nullptr ? arguments : marker.operand(3), provenanceOfArgument(marker.operand(0), isCold),
                  provenanceOfArgument(marker.operand(1), isCold)}));
}

void SingleChecks::emitLiveness(const Marker& marker, abi::Action action) {
  Value* object = code_.address(marker.pointer());
  Value* record = provenances_.record(emission_.origins.of(marker.pointer()).base);
  const auto lacksLength = [&] {
    return action == abi::Action::DestroyArray
               ? code_.isBelowStart(object, -static_cast<int>(sizeof(std::size_t)), record)
               : nullptr;
  };
  const auto isDead = [&] { return code_.isPastEnd(object, action < abi::Action::Destroy ? 1 : 0, record); };
  marker.call().replaceAllUsesWith(
      code_.ifAny({lacksLength, isDead}, [&] { return askAboutCall(marker, true); }, [&] { return code_.getTrue(); }));
}

/// All the formats of a function share one array.
Value* SingleChecks::listActuals(const Marker& marker) {
  const unsigned count = marker.operandCount() - kFirstActual;
  Type* type = ArrayType::get(code_.getInt8Ty(), count * sizeof(abi::Actual));
  if (actuals_ == nullptr) {
    actuals_ = new AllocaInst(type, 0, nullptr, Align(sizeof(abi::Actual)), "", code_.function.getEntryBlock().begin());
  }
  if (type->getArrayNumElements() > actuals_->getAllocatedType()->getArrayNumElements())
    actuals_->setAllocatedType(type);
  unsigned variables = 2;
  for (unsigned index = 0; index < count; ++index) {
    Value* value = marker.operand(kFirstActual + index);
    const auto store = [&](Value* word, std::size_t offset) {
      code_.CreateStore(word,
                        code_.CreateConstGEP1_64(code_.getInt8Ty(), actuals_, index * sizeof(abi::Actual) + offset));
    };
    store(value, offsetof(abi::Actual, value));
    if (!value->getType()->isPointerTy()) continue;
    const bool isVariable = provenances_.fixedSize(emission_.origins.of(value).base).has_value();
    store(isVariable && ++variables > abi::kKnownVariables ? code_.getInt64(0) : provenanceOfArgument(value, false),
          offsetof(abi::Actual, provenance));
  }
  return actuals_;
}

void SingleChecks::emitFormat(const Marker& marker, const MarkedSite& site) {
  Value* arguments = site.effect->value == abi::Effect::kRest ? listActuals(marker) : marker.operand(3);
  if (site.followsCall) {
    code_.call(Entry::scanned,
               {emission_.descriptors.libraryCall(marker), marker.operand(1), marker.count(), arguments});
  } else {
    marker.call().replaceAllUsesWith(askAboutCall(marker, false, arguments));
  }
}

void SingleChecks::emitLibraryCall(const Marker& marker) {
  const MarkedSite& site = marker.site(emission_.compilation);
  const abi::Effect& effect = *site.effect;
  if (needsLiveObject(effect.action)) {
    emitLiveness(marker, effect.action);
  } else if (takesFormat(effect.action)) {
    emitFormat(marker, site);
  } else if (statesItsRange(effect.action)) {
    emitStatedRange(marker, site);
  } else {
    marker.call().replaceAllUsesWith(askAboutCall(marker, false));
  }
}

/// Its accesses hold it to its blocks, which leaves members and overlaps.
void SingleChecks::emitStatedRange(const Marker& marker, const MarkedSite& site) {
  const abi::Effect& effect = *site.effect;
  const auto overlaps = [&]() -> Value* {
    if (effect.action != abi::Action::Copy) return nullptr;
    // Two ranges of n bytes meet where their distance is between -n and n, both excluded.
    Value* size = code_.CreateShl(marker.count(), Log2_32(effect.unit));
    Value* distance = code_.CreateSub(code_.address(marker.operand(0)), code_.address(marker.operand(1)));
    return code_.CreateICmpULT(code_.CreateAdd(distance, size), code_.CreateShl(size, 1));
  };
  const auto overrunsMember = [&]() -> Value* {
    // One less than a size of 0 is the largest number.
    const std::uint32_t last = std::min(site.memberSize(effect.buffer) - 1, site.memberSize(effect.other) - 1);
    return last == UINT32_MAX ? nullptr : code_.CreateICmpUGT(marker.count(), code_.getInt64((last + 1) / effect.unit));
  };
  code_.ifAny({overlaps, overrunsMember}, [&] { return askAboutCall(marker, true); });
}

}  // namespace belay::compiler
