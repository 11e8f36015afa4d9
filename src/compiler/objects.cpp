#include "compiler/objects.h"
#include "abi/layout.h"
#include "compiler/plan/lanes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/KnownBits.h>

namespace belay::compiler {
namespace {

using namespace llvm;

/// The size that accesses with constant offsets may rely on, which a mere declaration gives too.
std::optional<std::uint64_t> declaredSize(const Value& base, const DataLayout& layout) {
  const Value* object = &base;
  if (const auto* call = dyn_cast<IntrinsicInst>(object);
      call != nullptr && call->getIntrinsicID() == Intrinsic::threadlocal_address) {
    object = call->getArgOperand(0);
  }
  const auto* global = dyn_cast<GlobalVariable>(object);
  if (global == nullptr) return knownSize(base, layout);
  if (!global->getValueType()->isSized() || global->hasExternalWeakLinkage()) return std::nullopt;
  return layout.getTypeAllocSize(global->getValueType());
}

bool isScopeStart(const Instruction& event) {
  return cast<IntrinsicInst>(event).getIntrinsicID() == Intrinsic::lifetime_start;
}

}  // namespace

Anchored anchorOf(Value* pointer, const DataLayout& layout) {
  std::uint64_t total = 0;
  for (auto* step = dyn_cast<GEPOperator>(pointer); step != nullptr; step = dyn_cast<GEPOperator>(pointer)) {
    APInt offset(64, 0);
    if (step->getType()->isVectorTy() || step->getPointerAddressSpace() != 0 ||
        !step->accumulateConstantOffset(layout, offset)) {
      break;
    }
    // Small enough for descriptors, with room to add a size.
    if (!isInt<31>(static_cast<std::int64_t>(total + offset.getZExtValue()))) break;
    total += offset.getZExtValue();
    pointer = step->getPointerOperand();
  }
  return {pointer, static_cast<std::int64_t>(total)};
}

ConstantRange valuesOf(const Value& number, const DataLayout& layout) {
  const KnownBits bits =
      computeKnownBits(&number, SimplifyQuery(layout, nullptr, nullptr, nullptr, nullptr, /*UseInstrInfo=*/false));
  return ConstantRange::fromKnownBits(bits, false)
      .intersectWith(computeConstantRange(&number, false, /*UseInstrInfo=*/false));
}

ConstantRange offsetsOf(const GEPOperator& step, const DataLayout& layout) {
  SmallMapVector<Value*, APInt, 4> scaled;
  APInt constant(64, 0);
  if (step.getType()->isVectorTy() || step.getPointerAddressSpace() != 0 ||
      !step.collectOffset(layout, 64, scaled, constant)) {
    return ConstantRange::getFull(64);
  }
  ConstantRange offsets(constant);
  for (const auto& [index, scale] : scaled) {
    offsets = offsets.add(valuesOf(*index, layout).sextOrTrunc(64).multiply(scale));
  }
  return offsets;
}

bool hasOwnBounds(const GlobalVariable& global) {
  // Variables in a named section may be meant as one array.
  return !global.isDeclarationForLinker() && !global.isInterposable() && !global.hasSection() &&
         !global.hasImplicitSection() && global.getAddressSpace() == 0 &&
         global.getDataLayout().getTypeAllocSize(global.getValueType()) != 0;
}

std::optional<std::uint64_t> knownSize(const Value& base, const DataLayout& layout) {
  if (const auto* local = dyn_cast<AllocaInst>(&base)) {
    const std::optional<TypeSize> size = local->isStaticAlloca() ? local->getAllocationSize(layout) : std::nullopt;
    return size && size->isFixed() ? std::optional(size->getFixedValue()) : std::nullopt;
  }
  if (const auto* parameter = dyn_cast<Argument>(&base); parameter != nullptr && parameter->hasByValAttr()) {
    return layout.getTypeAllocSize(parameter->getParamByValType());
  }
  if (const auto* call = dyn_cast<IntrinsicInst>(&base);
      call != nullptr && call->getIntrinsicID() == Intrinsic::threadlocal_address) {
    return knownSize(*call->getArgOperand(0), layout);
  }
  const auto* global = dyn_cast<GlobalVariable>(&base);
  if (global != nullptr && hasOwnBounds(*global)) return layout.getTypeAllocSize(global->getValueType());
  return std::nullopt;
}

bool liesInVariable(Anchored pointer, std::uint64_t size, const DataLayout& layout) {
  const std::optional<std::uint64_t> limit = declaredSize(*pointer.anchor, layout);
  return limit && pointer.offset >= 0 && size <= *limit && static_cast<std::uint64_t>(pointer.offset) <= *limit - size;
}

bool liesInVariable(Value* pointer, std::uint64_t size, const DataLayout& layout) {
  ConstantRange offsets(APInt(64, 0));
  for (auto* step = dyn_cast<GEPOperator>(pointer); step != nullptr; step = dyn_cast<GEPOperator>(pointer)) {
    if (!declaredSize(*getUnderlyingObject(pointer), layout)) return false;
    offsets = offsets.add(offsetsOf(*step, layout));
    pointer = step->getPointerOperand();
  }
  return !offsets.isEmptySet() && offsets.isAllNonNegative() &&
         liesInVariable(Anchored{pointer, offsets.getSignedMax().getSExtValue()}, size, layout);
}

bool isUnion(const Type* type) {
  const auto* structure = dyn_cast_or_null<StructType>(type);
  return structure != nullptr && structure->hasName() && structure->getName().starts_with("union.");
}

bool mayHoldPointers(const Type& type) {
  // A union shows only one of its members.
  return type.isPointerTy() || isUnion(&type) ||
         any_of(type.subtypes(), [](const Type* part) { return mayHoldPointers(*part); });
}

bool forEachPointerIn(Type& type, const DataLayout& layout, bool (*isLeftOut)(const Type&),
                      function_ref<bool(std::uint64_t)> visit, std::uint64_t offset) {
  if (!mayHoldPointers(type) || (isLeftOut != nullptr && isLeftOut(type)) || type.isVectorTy()) return true;
  if (type.isPointerTy() || isUnion(&type)) {
    const std::uint64_t words = layout.getABITypeAlign(&type) >= sizeof(abi::Address)
                                    ? layout.getTypeAllocSize(&type) / sizeof(abi::Address)
                                    : 0;
    return all_of(seq(words), [&](std::uint64_t word) { return visit(offset + word * sizeof(abi::Address)); });
  }
  // What is inside a type that counts is that type's business.
  const bool isUsers =
      !type.isStructTy() || !cast<StructType>(type).hasName() || !type.getStructName().contains("std::");
  return all_of(seq<std::uint64_t>(type.isStructTy() ? type.getStructNumElements() : type.getArrayNumElements()),
                [&](std::uint64_t index) {
                  return forEachPointerIn(*GetElementPtrInst::getTypeAtIndex(&type, index), layout,
                                          isUsers ? isLeftOut : nullptr, visit,
                                          offset + laneOffset(type, index, layout));
                });
}

Type* typeAt(const Value& pointer) {
  if (const auto* step = dyn_cast<GEPOperator>(&pointer)) return step->getResultElementType();
  if (const auto* global = dyn_cast<GlobalVariable>(&pointer)) return global->getValueType();
  return isa<AllocaInst>(pointer) ? cast<AllocaInst>(pointer).getAllocatedType() : nullptr;
}

DenseSet<const BasicBlock*> blocksThatMayReturn(const Function& function) {
  DenseSet<const BasicBlock*> found;
  SmallVector<const BasicBlock*> pending(make_pointer_range(
      make_filter_range(function, [](const BasicBlock& block) { return isa<ReturnInst>(block.getTerminator()); })));
  while (!pending.empty()) {
    if (const BasicBlock* block = pending.pop_back_val(); found.insert(block).second) {
      append_range(pending, predecessors(block));
    }
  }
  return found;
}

SmallVector<Instruction*> endlessLoopEntries(const Function& function) {
  SmallVector<Instruction*> entries;
  if (function.isDeclaration()) return entries;
  for (auto part = scc_begin(&function); !part.isAtEnd(); ++part) {
    if (!part.hasCycle()) continue;
    const SmallPtrSet<const BasicBlock*, 16> inside(part->begin(), part->end());
    const auto stays = [&](const BasicBlock* next) {
      return inside.contains(next) || next->isLandingPad() || isa<UnreachableInst>(next->getTerminator());
    };
    if (!all_of(*part, [&](const BasicBlock* block) { return all_of(successors(block), stays); })) continue;
    for (const BasicBlock* block : *part) {
      for (const BasicBlock* before : predecessors(block)) {
        if (!inside.contains(before) && isa<BranchInst>(before->getTerminator())) {
          entries.push_back(const_cast<Instruction*>(before->getTerminator()));
        }
      }
    }
  }
  return entries;
}

MemCpyInst* receivingCopyOf(Value& value) {
  const auto* parameter = dyn_cast<Argument>(&value);
  if (parameter == nullptr || !parameter->hasByValAttr() || parameter->getParent()->hasFnAttribute(kKeepsParameters)) {
    return nullptr;
  }
  const auto copy = find_if(value.users(), IsaPred<MemCpyInst>);
  return copy != value.user_end() ? cast<MemCpyInst>(*copy) : nullptr;
}

bool Scopes::isSurelyLive(const AllocaInst& local, const Instruction& point) {
  return isSurely(State::Live, local, point);
}

bool Scopes::hasSurelyEnded(const AllocaInst& local, const Instruction& point) {
  return isSurely(State::Ended, local, point);
}

const Instruction* Scopes::Events::latestIn(const BasicBlock* block, const Instruction* before) const {
  const Instruction* latest = nullptr;
  const auto found = byBlock.find(block);
  if (found == byBlock.end()) return latest;
  for (const Instruction* event : found->second) {
    if ((before == nullptr || event->comesBefore(before)) && (latest == nullptr || latest->comesBefore(event))) {
      latest = event;
    }
  }
  return latest;
}

bool Scopes::isSurely(State state, const AllocaInst& local, const Instruction& point) {
  const bool live = state == State::Live;
  const auto [entry, isNew] = events_.try_emplace(&local);
  Events& events = entry->second;
  if (isNew && local.isStaticAlloca()) {
    for (const User* user : local.users()) {
      if (const auto* event = dyn_cast<LifetimeIntrinsic>(user)) events.byBlock[event->getParent()].push_back(event);
    }
  }
  if (events.byBlock.empty()) return live;

  if (const Instruction* latest = events.latestIn(point.getParent(), &point)) return isScopeStart(*latest) == live;

  DenseSet<const BasicBlock*>& proven = events.provenAtEntry[to_underlying(state)];
  SmallSetVector<const BasicBlock*, 16> pending;
  pending.insert(point.getParent());
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const BasicBlock* block = pending[next];
    if (proven.contains(block)) continue;
    if (block->isEntryBlock() && state != State::Outside) return false;
    for (const BasicBlock* predecessor : predecessors(block)) {
      const Instruction* latest = events.latestIn(predecessor, nullptr);
      if (latest == nullptr) {
        pending.insert(predecessor);
      } else if (isScopeStart(*latest) != live) {
        return false;
      }
    }
  }
  proven.insert_range(pending);
  return true;
}

}  // namespace belay::compiler
