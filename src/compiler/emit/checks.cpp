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
  if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    return &store->getOperandUse(StoreInst::getPointerOperandIndex());
  }
  const auto isLoss = [](const User* user) { return markerKindOf(*user) == MarkerKind::Loss; };
  const bool readsOldPointer = isa<LoadInst>(instruction) && all_of(instruction.users(), isLoss);
  if (readsOldPointer || isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction)) {
    return &instruction.getOperandUse(0);
  }
  return nullptr;
}

class GroupEmitter {
 public:
  GroupEmitter(const Emission& emission, Provenances& provenances, const CheckPlan& plan)
      : emission_(emission),
        plan_(plan),
        code_(emission.code),
        provenances_(provenances),
        layout_(code_.function.getDataLayout()) {}

  /// Finds the operands to change before any code is added between the markers and what they guard.
  void prepare() {
    for (const Group& group : plan_.groups) findDivertible(group);
  }

  void emit(const Group& group, function_ref<void(const Group&)> beginColdPath) {
    CallInst& first = group.members.front().marker.call();
    code_.SetInsertPoint(&first);
    const Origin origin = emission_.origins.of(group.anchor);
    Value* record = provenances_.fixedSize(origin.base) ? nullptr : provenances_.record(origin.base);
    Value* anchor = code_.address(group.anchor);

    const bool mayFault = any_of(group.members, [&](const Group::Member& member) {
      return isBoundToFault(member.marker, emission_.compilation);
    });
    const auto exactly = [&] {
      beginColdPath(group);
      SmallVector<Descriptors::AccessEntry, 4> entries;
      for (const auto& [marker, extent] : group.members) {
        entries.push_back({marker, extent.low, static_cast<std::uint64_t>(extent.high - extent.low)});
      }
      return code_.call(Entry::access, {record == nullptr ? provenances_.ofVariable(origin.base) : record,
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

    Value* result = mayFault ? slow() : test(group, anchor, record, slow, fast);
    if (group.leads) {
      failures_[&group] = code_.CreateExtractValue(result, 1);
      result = code_.CreateExtractValue(result, 0);
    }
    for (Use* operand : diverted) {
      const std::int64_t offset = operand->get() == group.anchor ? 0 : anchorOf(*operand, layout_).offset;
      diversions_.emplace_back(operand, code_.CreateIntToPtr(code_.address(result, offset), code_.getPtrTy()));
    }
  }

  Diversions takeDiversions() { return std::move(diversions_); }

 private:
  /// Chooses the cheapest inline test. `record` is null where the group's variable has a fixed size.
  Value* test(const Group& group, Value* anchor, Value* record, Code::Lazy slow, Code::Lazy fast) {
    const auto ifTrue = [&](Code::Lazy fails) { return code_.ifAny({fails}, slow, fast); };
    if (record == nullptr) return ifTrue([&] { return isOutsideVariable(group); });
    if (group.leader) {
      return ifTrue([&] { return code_.CreateIsNotNull(failures_.lookup(&plan_.groups[*group.leader])); });
    }
    if (group.coverage == Coverage::UnlessStray) return ifTrue([&] { return code_.isStray(record); });
    const auto overruns = [&] { return code_.isPastEnd(anchor, group.tested.high, record); };
    if (group.tested.low >= group.lowestSafe) return ifTrue(overruns);
    if (const Loop* loop = steadyLoop(record)) return ifTrue([&] { return isOutsideHoisted(group, record, *loop); });
    return code_.ifAny({[&] { return code_.isBelowStart(anchor, group.tested.low, record); }, overruns}, slow, fast);
  }

  Value* isOutsideVariable(const Group& group) {
    Value* variable = emission_.origins.of(group.anchor).base;
    const std::uint64_t size = knownSize(*variable, layout_).value_or(0);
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
                [&](const Group::Member& member) { return member.marker.writes(emission_.compilation); })) {
      return;
    }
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
      if (fill != nullptr && (length == nullptr || length->getSExtValue() > group.extent.high - target.offset)) {
        continue;
      }
      if (target.anchor == group.anchor && target.offset >= group.extent.low && target.offset < group.extent.high) {
        operands_[&first].push_back(operand);
      }
    }
  }

  const Emission& emission_;
  const CheckPlan& plan_;
  Code& code_;
  Provenances& provenances_;
  const DataLayout& layout_;
  DenseMap<const Instruction*, SmallVector<Use*, 2>> operands_;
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

Diversions emitGroups(const Emission& emission, Provenances& provenances, const CheckPlan& plan,
                      function_ref<void(const Group&)> beginColdPath) {
  GroupEmitter emitter(emission, provenances, plan);
  emitter.prepare();
  for (const Group& group : plan.groups) emitter.emit(group, beginColdPath);
  return emitter.takeDiversions();
}

}  // namespace belay::compiler
