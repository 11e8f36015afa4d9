#include "compiler/emit/checks.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/callees.h"

namespace belay::compiler {
namespace {

using namespace llvm;

/// The operand that says where the instruction writes, if it is one that can be sent elsewhere.
Use* destinationOf(Instruction& instruction) {
  if (auto* store = dyn_cast<StoreInst>(&instruction))
    return &store->getOperandUse(StoreInst::getPointerOperandIndex());
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction)) return &instruction.getOperandUse(0);
  return nullptr;
}

class CheckEmitter {
 public:
  CheckEmitter(const Emission& emission, Provenances& provenances, const CheckPlan& plan)
      : emission_(emission),
        plan_(plan),
        code_(emission.code),
        provenances_(provenances),
        layout_(code_.function.getDataLayout()) {}

  /// Finds the operands to change before any code is added between the markers and what they guard.
  void prepare() {
    for (const Group& group : plan_.groups) findDivertible(group);
    for (const Marker& marker : plan_.others) {
      if (marker.kind() == MarkerKind::Access) findShortenable(marker);
    }
  }

  void emit(const Group& group) {
    CallInst& first = group.members.front().marker.call();
    code_.SetInsertPoint(&first);
    const Origin origin = emission_.origins.of(group.anchor);
    const std::optional<std::uint64_t> size = provenances_.fixedSize(origin.base);

    Value* record = size ? nullptr : provenances_.record(origin.base);
    Value* anchor = code_.address(group.anchor);

    const bool mayFault = any_of(group.members, [&](const Group::Member& member) {
      return isBoundToFault(member.marker, emission_.compilation);
    });
    const auto exactly = [&] {
      SmallVector<Descriptors::AccessEntry, 4> entries;
      for (const auto& [marker, extent] : group.members)
        entries.push_back({marker, extent.low, static_cast<std::uint64_t>(extent.high - extent.low)});
      return code_.call(Entry::access, {size ? provenances_.ofVariable(origin.base) : record,
                                        emission_.descriptors.accesses(entries), anchor});
    };
    const SmallVector<Use*, 2>& diverted = operands_[&first];
    // The address to go on with, and whether the inline test failed.
    const auto outcome = [&](Value* address, bool failed) {
      if (!group.leads) return address;
      Value* both = PoisonValue::get(StructType::get(code_.getInt64Ty(), code_.getInt32Ty()));
      return code_.CreateInsertValue(code_.CreateInsertValue(both, diverted.empty() ? code_.getInt64(0) : address, 0),
                                     code_.getInt32(failed ? 1 : 0), 1);
    };
    const auto slow = [&] { return outcome(exactly(), true); };
    const auto unchanged = [&] { return outcome(anchor, false); };
    const Code::Lazy fast = diverted.empty() && !group.leads ? Code::Lazy() : Code::Lazy(unchanged);

    const auto [low, high] = group.tested;
    const bool mayUnderrun = low < group.lowestSafe;
    Value* result = nullptr;
    if (mayFault) {
      result = slow();
    } else if (size) {
      result = code_.ifAny({[&] { return isOutsideVariable(group, origin.base, *size); }}, slow, fast);
    } else if (group.leader) {
      result = code_.ifAny({[&] { return code_.CreateIsNotNull(failures_.lookup(&plan_.groups[*group.leader])); }},
                           slow, fast);
    } else if (group.coverage == Coverage::UnlessStray) {
      result = code_.ifAny({[&] { return code_.isStray(record); }}, slow, fast);
    } else if (const Loop* loop = mayUnderrun ? steadyLoop(record) : nullptr) {
      result = code_.ifAny({[&] { return isOutsideHoisted(group, record, *loop); }}, slow, fast);
    } else {
      result = code_.ifAny({[&] { return mayUnderrun ? code_.isBelowStart(anchor, low, record) : nullptr; },
                            [&] { return code_.isPastEnd(anchor, high, record); }},
                           slow, fast);
    }
    if (group.leads) {
      failures_[&group] = code_.CreateExtractValue(result, 1);
      result = code_.CreateExtractValue(result, 0);
    }
    for (Use* operand : diverted) {
      const std::int64_t offset = operand->get() == group.anchor ? 0 : anchorOf(*operand, layout_).offset;
      diversions_.emplace_back(operand, code_.CreateIntToPtr(code_.address(result, offset), code_.getPtrTy()));
    }
  }

  void emit(const Marker& marker) {
    code_.SetInsertPoint(&marker.call());
    switch (marker.kind()) {
      case MarkerKind::Access: emitRange(marker); break;
      case MarkerKind::Subscript: emitSubscript(marker); break;
      default: emitLibraryCall(marker); break;
    }
  }

  Diversions takeDiversions() { return std::move(diversions_); }

 private:
  Value* isOutsideVariable(const Group& group, Value* variable, std::uint64_t size) {
    const std::uint64_t length = group.tested.high - group.tested.low;
    if (length > size) return code_.getTrue();
    return code_.CreateICmpUGT(code_.address(distanceFrom(code_, variable, group.anchor), group.tested.low),
                               code_.getInt64(size - length));
  }

  /// The outermost loop around the builder's position in which this record and its bounds stay the same.
  const Loop* steadyLoop(const Value* record) {
    const Loop* steady = nullptr;
    for (const Loop* loop = emission_.loops.getLoopFor(code_.GetInsertBlock()); loop != nullptr;
         loop = loop->getParentLoop()) {
      const auto [keeps, isNew] = keepsBounds_.try_emplace(loop);
      if (isNew) keeps->second = plan_.keepsBounds(*loop);
      if (!keeps->second || !loop->isLoopInvariant(record)) break;
      steady = loop;
    }
    return steady;
  }

  /// Tests both bounds with one comparison, of the distance from the start against a limit that is worked out before
  /// the loop.
  Value* isOutsideHoisted(const Group& group, Value* record, const Loop& loop) {
    Value* from = group.anchor;
    while (isa<GEPOperator>(from) && !loop.isLoopInvariant(from)) from = cast<GEPOperator>(from)->getPointerOperand();
    if (!loop.isLoopInvariant(from)) from = nullptr;
    const auto beforeLoop = [&](Value*& known, Code::Lazy make) {
      const IRBuilderBase::InsertPointGuard guard(code_);
      code_.SetInsertPoint(loop.getLoopPredecessor()->getTerminator());
      return known = known != nullptr ? known : make();
    };
    const auto bound = [&](abi::Lane lane) {
      return code_.CreateLoad(code_.getInt64Ty(), code_.recordWord(record, lane));
    };
    const std::int64_t length = group.tested.high - group.tested.low;
    Value* limit = beforeLoop(limits_[{&loop, record, length}], [&] {
      Value* size = code_.CreateBinaryIntrinsic(Intrinsic::usub_sat, code_.CreateNot(bound(abi::Lane::NotEnd)),
                                                bound(abi::Lane::Start));
      return code_.CreateBinaryIntrinsic(Intrinsic::usub_sat, size, code_.getInt64(length - 1));
    });
    Value* bias = beforeLoop(biases_[{&loop, record, from}], [&] {
      return code_.opaque(
          code_.CreateSub(from != nullptr ? code_.address(from) : code_.getInt64(0), bound(abi::Lane::Start)));
    });
    Value* varying = from != nullptr ? distanceFrom(code_, from, group.anchor) : code_.address(group.anchor);
    return code_.CreateICmpUGE(code_.address(code_.CreateAdd(varying, bias), group.tested.low), limit);
  }

  /// A faulty write could land on anything, so it goes to a sink.
  void findDivertible(const Group& group) {
    if (none_of(group.members,
                [&](const Group::Member& member) { return member.marker.writes(emission_.compilation); }))
      return;
    CallInst& first = group.members.front().marker.call();
    const CallInst& last = group.members.back().marker.call();
    unsigned beyondLast = 0;
    for (Instruction* next = first.getNextNode(); next != nullptr && !isRealCall(*next) && beyondLast < kReach;
         next = next->getNextNode()) {
      if (next->comesBefore(&last)) beyondLast = 0;
      ++beyondLast;
      Use* operand = destinationOf(*next);
      if (operand == nullptr) continue;
      const Anchored target = operand->get() == group.anchor ? Anchored{group.anchor, 0} : anchorOf(*operand, layout_);
      const auto* fill = dyn_cast<MemIntrinsic>(next);
      const auto* length = fill != nullptr ? dyn_cast<ConstantInt>(fill->getLength()) : nullptr;
      if (fill != nullptr && (length == nullptr || length->getSExtValue() > group.extent.high - target.offset))
        continue;
      if (target.anchor == group.anchor && target.offset >= group.extent.low && target.offset < group.extent.high)
        operands_[&first].push_back(operand);
    }
  }

  /// A range that overruns is cut to what fits, in the call that it stands for.
  void findShortenable(const Marker& marker) {
    unsigned distance = 0;
    for (Instruction* next = marker.call().getNextNode(); next != nullptr && ++distance < kReach;
         next = next->getNextNode()) {
      auto* call = dyn_cast<CallBase>(next);
      if (call == nullptr || isMarker(*call) || isa<LifetimeIntrinsic>(call)) continue;
      const abi::Model* model = modelOf(*call);
      if (!is_contained(call->args(), marker.pointer()) || (model == nullptr && !isa<MemIntrinsic>(call))) return;
      const auto count = [&](const abi::Effect& effect) {
        return effect.count != abi::Effect::kNone && call->getArgOperand(effect.buffer) == marker.pointer();
      };
      const int index = model == nullptr ? 2 : (count(model->effects[1]) ? model->effects[1] : model->effects[0]).count;
      if (index == abi::Effect::kNone || !call->getArgOperand(index)->getType()->isIntegerTy(64)) return;
      // The optimiser may have changed the call's size, or put another call here.
      const bool isSame = call->getArgOperand(index) == marker.size() || (model != nullptr && model->unit != 1);
      const bool mustBeConstant =
          call->getIntrinsicID() == Intrinsic::memcpy_inline || call->getIntrinsicID() == Intrinsic::memset_inline;
      if (isSame && !mustBeConstant) operands_[&marker.call()].push_back(&call->getArgOperandUse(index));
      return;
    }
  }

  void emitRange(const Marker& marker) {
    const Origin origin = emission_.origins.of(marker.pointer());
    const std::optional<std::uint64_t> limit = provenances_.fixedSize(origin.base);
    Value* record = limit ? nullptr : provenances_.record(origin.base);
    Value* start = code_.address(marker.pointer());
    Value* size = marker.size();
    const auto exactly = [&] {
      Constant* access = emission_.descriptors.accesses({{marker, 0, 0}});
      return code_.call(Entry::range, {limit ? provenances_.ofVariable(origin.base) : record, access, start, size});
    };
    const SmallVector<Use*, 2>& shortened = operands_[&marker.call()];
    const auto unchanged = [size] { return size; };
    const Code::Lazy fast = shortened.empty() ? Code::Lazy() : Code::Lazy(unchanged);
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
                                  return emission_.origins.staysAboveStart(origin)
                                             ? nullptr
                                             : code_.isBelowStart(start, 0, record);
                                },
                                [&] { return wraps(start); }, [&] { return code_.isPastEnd(end, 0, record); }},
                               exactly, fast);
    const abi::Model* model = marker.site(emission_.compilation).model;
    for (Use* operand : shortened) {
      const bool countsUnits = model != nullptr && !isa<MemIntrinsic>(operand->getUser());
      Value* count = countsUnits ? code_.CreateLShr(allowed, Log2_32(model->unit)) : allowed;
      // The call's other range may have been cut already.
      const auto [earlier, isFirst] = shortest_.try_emplace(operand, count);
      if (!isFirst) earlier->second = code_.CreateBinaryIntrinsic(Intrinsic::umin, earlier->second, count);
      operand->set(earlier->second);
    }
  }

  /// For a cold path, which must not need a look-up on the hot one.
  Value* provenanceForReport(Value* pointer) {
    Value* base = emission_.origins.of(pointer).base;
    if (provenances_.fixedSize(base)) return provenances_.ofVariable(base);
    Value* known = provenances_.knownRecord(base);
    return known != nullptr ? known : code_.call(Entry::resolve, base);
  }

  void emitSubscript(const Marker& marker) {
    code_.ifAny({[&] { return code_.CreateICmpUGE(marker.index(), marker.count()); }}, [&] {
      return code_.call(Entry::subscript,
                        {provenanceForReport(marker.pointer()), emission_.descriptors.subscript(marker),
                         marker.pointer(), marker.index(), marker.count()});
    });
  }

  void emitLibraryCall(const Marker& marker) {
    const MarkedSite& site = marker.site(emission_.compilation);
    const abi::Effect& effect = site.model->effects[0];
    const bool isInline = all_of(site.model->effects, [](const abi::Effect& each) { return each.statesItsRange(); });
    const auto exactly = [&] {
      SmallVector<Value*, 9> arguments{emission_.descriptors.libraryCall(marker)};
      for (unsigned index = 0; index < abi::kMaxModelArguments; ++index) arguments.push_back(marker.operand(index));
      for (unsigned index = 0; index < abi::kMaxModelArguments; ++index) {
        Value* pointer = marker.operand(index);
        Value* base = pointer->getType()->isPointerTy() ? emission_.origins.of(pointer).base : nullptr;
        if (base == nullptr) {
          arguments.push_back(code_.getInt64(0));
        } else {
          arguments.push_back(isInline || effect.destroys() || provenances_.fixedSize(base)
                                  ? provenanceForReport(pointer)
                                  : provenances_.record(base));
        }
      }
      return code_.CreateIsNotNull(code_.call(Entry::libraryCall, arguments));
    };
    if (effect.destroys()) {
      Value* object = code_.address(marker.pointer());
      Value* record = provenances_.record(emission_.origins.of(marker.pointer()).base);
      const auto lacksLength = [&] {
        return effect.action == abi::Action::DestroyArray ? code_.isBelowStart(object, -8, record) : nullptr;
      };
      const auto isDead = [&] { return code_.isPastEnd(object, 0, record); };
      marker.call().replaceAllUsesWith(code_.ifAny({lacksLength, isDead}, exactly, [&] { return code_.getTrue(); }));
      return;
    }
    if (!isInline) {
      marker.call().replaceAllUsesWith(exactly());
      return;
    }
    const auto overlaps = [&]() -> Value* {
      if (effect.action != abi::Action::Copy) return nullptr;
      // Two ranges of n bytes meet where their distance is between -n and n, both excluded.
      Value* size = code_.CreateShl(marker.operand(effect.count), Log2_32(site.model->unit));
      Value* distance =
          code_.CreateSub(code_.address(marker.operand(effect.buffer)), code_.address(marker.operand(effect.other)));
      return code_.CreateICmpULT(code_.CreateAdd(distance, size), code_.CreateShl(size, 1));
    };
    const auto overrunsMember = [&]() -> Value* {
      std::uint32_t smallest = UINT32_MAX;
      for (const std::uint32_t size : site.memberSizes) smallest = size != 0 ? std::min(smallest, size) : smallest;
      return smallest == UINT32_MAX
                 ? nullptr
                 : code_.CreateICmpUGT(marker.operand(effect.count), code_.getInt64(smallest / site.model->unit));
    };
    code_.ifAny({overlaps, overrunsMember}, exactly);
  }

  static constexpr unsigned kReach = 24;  // how many instructions after a marker its access is looked for

  const Emission& emission_;
  const CheckPlan& plan_;
  Code& code_;
  Provenances& provenances_;
  const DataLayout& layout_;
  DenseMap<const Instruction*, SmallVector<Use*, 2>> operands_;
  DenseMap<Use*, Value*> shortest_;
  Diversions diversions_;
  DenseMap<const Group*, Value*> failures_;
  DenseMap<const Loop*, bool> keepsBounds_;
  DenseMap<std::tuple<const Loop*, Value*, std::int64_t>, Value*> limits_;
  DenseMap<std::tuple<const Loop*, Value*, Value*>, Value*> biases_;
};

}  // namespace

Value* distanceFrom(Code& code, Value* base, Value* pointer) {
  Value* distance = code.getInt64(0);
  for (auto* step = dyn_cast<GEPOperator>(pointer); step != nullptr && pointer != base;
       step = dyn_cast<GEPOperator>(pointer)) {
    distance =
        code.CreateAdd(emitGEPOffset(&code, code.function.getDataLayout(), step, /*NoAssumptions=*/true), distance);
    pointer = step->getPointerOperand();
  }
  return pointer == base ? distance
                         : code.CreateAdd(code.CreateSub(code.address(pointer), code.address(base)), distance);
}

Diversions emitChecks(const Emission& emission, Provenances& provenances, const CheckPlan& plan) {
  CheckEmitter emitter(emission, provenances, plan);
  emitter.prepare();
  for (const Group& group : plan.groups) emitter.emit(group);
  for (const Marker& marker : plan.others) emitter.emit(marker);
  return emitter.takeDiversions();
}

}  // namespace belay::compiler
