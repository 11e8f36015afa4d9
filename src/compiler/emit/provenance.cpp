#include "compiler/emit/provenance.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/plan/lanes.h"
#include "compiler/pools/asked_pieces.h"

namespace belay::compiler {

using namespace llvm;

Provenances::Provenances(const Emission& emission) : emission_(emission), code_(emission.code) {
  BasicBlock& entry = code_.function.getEntryBlock();
  for (const Value* slot : emission.slots) {
    code_.SetInsertPoint(&entry, entry.begin());
    code_.SetCurrentDebugLocation({});
    Value* companion = companions_[slot] = code_.CreateAlloca(code_.getInt64Ty());
    code_.SetInsertPoint(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    code_.CreateStore(code_.getInt64(0), companion);
  }
}

std::optional<std::uint64_t> Provenances::fixedSize(Value* base) {
  const auto* local = dyn_cast<AllocaInst>(base);
  if (local != nullptr && !emission_.scopes.isSurelyLive(*local, *code_.GetInsertPoint())) return std::nullopt;
  return knownSize(*base, code_.function.getDataLayout());
}

Value* Provenances::ofVariable(Value* base) {
  return code_.call(Entry::variable, {emission_.descriptors.variable(*base), base});
}

bool Provenances::isInVariable(Value* pointer) const {
  return knownSize(*emission_.origins.of(pointer).base, code_.function.getDataLayout()).has_value();
}

void Provenances::askToTag(LoadInst& load, unsigned tag) {
  if (load.getType()->isPointerTy() && sourceOf(load) == Source::Memory && !isInVariable(load.getPointerOperand())) {
    tags_[&load] = tag;
  }
}

Value* Provenances::ofHolder(Value* pointer) {
  return isInVariable(pointer) ? ofVariable(emission_.origins.of(pointer).base) : code_.getInt64(0);
}

Value* Provenances::byValue(Value* pointer) { return code_.recordAt(code_.address(pointer)); }

Value* Provenances::get(Value* base, bool whole) {
  const Source source = sourceOf(*base);
  if (source == Source::Value && !whole) return code_.getInt64(0);
  if (isa<Constant, AllocaInst>(base)) return ofConstantOrLocal(base);
  if (isa<CallBrInst>(base)) return byValue(base);  // no one place follows it
  if (Value* known = known_[1].lookup(base)) return known;
  if (Value* known = whole ? nullptr : known_[0].lookup(base)) return known;

  const IRBuilderBase::InsertPointGuard guard(code_);
  Value* provenance = source == Source::Merge ? ofMerge(*cast<Instruction>(base), whole) : ofRoot(base, source, whole);
  return known_[whole ? 1 : 0][base] = provenance;
}

/// These have the same record throughout, which is looked up near its use, though not inside a loop.
Value* Provenances::ofConstantOrLocal(Value* base) {
  if (isa<ConstantPointerNull>(base)) return code_.getInt64(abi::kNullRecordNumber);
  if (isa<UndefValue>(base)) return code_.getInt64(0);
  const auto* local = dyn_cast<AllocaInst>(base);
  BasicBlock* before = nullptr;
  for (const Loop* loop = emission_.loops.getLoopFor(code_.GetInsertBlock()); loop != nullptr;
       loop = loop->getParentLoop()) {
    BasicBlock* entry = loop->getLoopPredecessor();
    if (entry != nullptr && (local == nullptr || local->isStaticAlloca())) before = entry;
  }
  if (before == nullptr) return byValue(base);
  Value*& known = invariants_[{base, before}];
  if (known == nullptr) {
    const IRBuilderBase::InsertPointGuard guard(code_);
    code_.SetInsertPoint(before->getTerminator());
    known = byValue(base);
  }
  return known;
}

Value* Provenances::ofRoot(Value* root, Source source, bool whole) {
  // A note must be read before anything can overwrite it.
  const std::optional<LoadedFrom> loaded = source == Source::Memory ? loadedFrom(*root) : std::nullopt;
  Value* value = loaded && isa<IntToPtrInst>(root) ? cast<IntToPtrInst>(root)->getOperand(0) : root;
  code_.SetInsertPoint(pointAfter(*value));
  if (const auto* instruction = dyn_cast<Instruction>(value)) {
    code_.SetCurrentDebugLocation(instruction->getDebugLoc());
  } else {
    code_.SetCurrentDebugLocation({});  // still the prologue, for a debugger
  }
  if (markerKindOf(*root) == MarkerKind::Ended) {
    return code_.call(Entry::ended,
                      emission_.descriptors.variable(*getUnderlyingObject(Marker(*cast<CallInst>(root)).pointer())));
  }
  if (isAskedPiece(*root, emission_.compilation)) {
    const Marker marker(*cast<CallInst>(root));
    return provenanceOfAskedPiece(emission_, marker, get(emission_.origins.of(marker.pointer()).base, true));
  }
  if (source == Source::Value) return byValue(root);
  if (const Value* slot = slotOf(*root, emission_.slots)) {
    return code_.CreateLoad(code_.getInt64Ty(), companionOf(slot));
  }

  Value* address = code_.address(value);

  const auto mayMislead = [&] { return code_.chunkHas(address, loaded ? kMayMislead : std::uint8_t{abi::kContested}); };
  return code_.ifAny(
      {mayMislead}, [&] { return ask(root, address, source); },
      [&] { return whole ? code_.recordAt(address) : code_.getInt64(0); });
}

Value* Provenances::ask(Value* root, Value* address, Source source) {
  std::uint32_t flags = emission_.origins.needsBothBounds(root) ? abi::kBothBounds : 0;
  if (const std::optional<LoadedFrom> loaded = loadedFrom(*root)) {
    if (emission_.contained.contains(emission_.origins.of(loaded->location).base)) flags |= abi::kPrivateHolder;
    const auto tag = tags_.find(root);
    if (tag != tags_.end()) flags |= tag->second << abi::kLookupTagShift;
    return code_.call(
        tag != tags_.end() ? Entry::recallTagged : Entry::recall,
        {address, code_.address(loaded->location, static_cast<std::int64_t>(loaded->offset)), code_.getInt32(flags)});
  }
  if (source == Source::Result) {
    return code_.call(Entry::collect, {address, code_.frameAddress(), code_.getInt32(flags)});
  }
  return code_.call(Entry::receive, {address, &code_.function, code_.getInt32(cast<Argument>(root)->getArgNo()),
                                     code_.getInt32(flags)});
}

bool Provenances::canDefer(Value* base) const {
  const auto* load = dyn_cast<LoadInst>(base);
  return load != nullptr && code_.optimised && !known_[0].contains(base) && !known_[1].contains(base) &&
         isNoteFresh(*load, *code_.GetInsertPoint());
}

bool isNoteFresh(const LoadInst& load, const Instruction& point) {
  constexpr int kFarthest = 96;
  if (load.getParent() != point.getParent()) return false;
  int distance = 0;
  return none_of(
      make_range(std::next(load.getIterator()), point.getIterator()), [&distance](const Instruction& between) {
        const auto* store = dyn_cast<StoreInst>(&between);
        const auto* call = dyn_cast<CallBase>(&between);
        const bool isOurs = call != nullptr && (isMarker(*call) || call->isInlineAsm() ||
                                                call->getCallingConv() == CallingConv::PreserveMost);
        const bool writesNoPointer =
            store != nullptr &&
            store->getDataLayout().getTypeStoreSize(store->getValueOperand()->getType()) < sizeof(abi::Address);
        return ++distance > kFarthest || (between.mayWriteToMemory() && !isOurs && !writesNoPointer);
      });
}

Value* Provenances::ofMerge(Instruction& merge, bool whole) {
  if (auto* select = dyn_cast<SelectInst>(&merge)) {
    code_.SetInsertPoint(select);
    Value* first = ofChoice(select->getOperandUse(1), whole);
    Value* second = ofChoice(select->getOperandUse(2), whole);
    return code_.CreateSelect(select->getCondition(), first, second);
  }
  auto& phi = cast<PHINode>(merge);
  PHINode* result = PHINode::Create(code_.getInt64Ty(), phi.getNumIncomingValues(), "", phi.getIterator());
  known_[whole ? 1 : 0][&phi] = result;
  // Filled in later, since a long chain of merges would make the recursion too deep.
  pending_.push_back([this, &phi, result, whole] {
    SmallDenseMap<BasicBlock*, Value*> byBlock;
    for (const Use& choice : phi.incoming_values()) {
      BasicBlock* block = phi.getIncomingBlock(choice);
      Value*& provenance = byBlock[block];
      code_.SetInsertPoint(block->getTerminator());
      if (provenance == nullptr) provenance = ofChoice(choice, whole);
      result->addIncoming(provenance, block);
    }
  });
  return result;
}

Value* Provenances::complete(Value* provenance) {
  const IRBuilderBase::InsertPointGuard guard(code_);
  while (!pending_.empty()) pending_.pop_back_val()();
  return provenance;
}

}  // namespace belay::compiler
