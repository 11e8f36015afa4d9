#include "compiler/emit/unset/states.h"

#include "compiler/callees.h"
#include "compiler/emit/unset/rules.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr unsigned kLargestExpression = 24;  // bounds the code in one cold path
constexpr unsigned kPiece = 8;

}  // namespace

States::States(const Emission& emission, Provenances& provenances, const UnsetFlow& flow, Shadow& shadow)
    : emission_(emission),
      code_(emission.code),
      layout_(code_.function.getDataLayout()),
      provenances_(provenances),
      flow_(flow),
      shadow_(shadow) {
  unsigned writes = 0;
  for (const BasicBlock& block : code_.function) {
    ++writes;
    for (const Instruction& instruction : block) {
      writesBefore_[&instruction] = writes;
      const MarkerKind kind = markerKindOf(instruction);
      const bool marksSet =
          is_contained({MarkerKind::Padding, MarkerKind::WillBeSet, MarkerKind::Received, MarkerKind::Call}, kind);
      if (kind == MarkerKind::None ? instruction.mayWriteToMemory() && !isa<LoadInst>(instruction) : marksSet) ++writes;
    }
  }
}

bool States::isFresh(const Instruction& load, const Instruction& point) const {
  return writesBefore_.lookup(&load) == writesBefore_.lookup(&point);
}

/// `isOwn`: the value is a root, and this is its own expression.
void States::gather(Value* value, const APInt& bits, const Instruction& point, Expression& expression, bool isOwn) {
  auto* instruction = dyn_cast<Instruction>(value);
  const bool isHere =
      instruction != nullptr && instruction->getParent() == point.getParent() && (isOwn || !roots_.contains(value));
  const auto* load = isHere ? dyn_cast<LoadInst>(value) : nullptr;
  if (!isOwn && showsItsState(*value) && (load == nullptr || !isFresh(*load, point))) {
    expression.leaves.try_emplace(value, bits).first->second |= bits;
    expression.byValue.insert(value);
    keepOrigins(value);
    return;
  }
  const bool isStep = (isHere || isa<CastInst>(value)) && !isa<PHINode, LoadInst>(value) && !isRealCall(*instruction) &&
                      !isMarker(*value);
  if (isStep && (++expression.visits <= kLargestExpression || isOwn)) {
    expression.steps.insert(value);
    for (const Use& operand : instruction->operands()) {
      if (!flow_.at(operand)) continue;
      expression.passage = std::max(expression.passage, passageOf(operand, bits));
      gather(operand, bitsNeeded(operand, bits), point, expression, false);
    }
    return;
  }
  expression.leaves.try_emplace(value, bits).first->second |= bits;
  if (load == nullptr || flow_.privateLocal(load->getPointerOperand()) != nullptr || !isFresh(*load, point)) {
    keep(value);
  }
}

Expression States::expressionOf(const Demand& demand, bool isRoot) {
  const APInt bits =
      demand.bits.value_or(APInt::getAllOnes(stateTypeOf(demand.value->getType(), layout_)->getBitWidth()));
  Expression expression;
  // A step that has become a root on the way must be one wherever it occurs.
  for (std::size_t rootsBefore = SIZE_MAX; rootsBefore != roots_.size();) {
    rootsBefore = roots_.size();
    expression = {};
    gather(demand.value, bits, *demand.point, expression, isRoot);
  }
  return expression;
}

bool States::showsItsState(const Value& value) const {
  return code_.optimised && value.getType()->isPointerTy() && !flow_.of(&value).isComputed;
}

void States::keepOrigins(Value* pointer) {
  for (SmallVector<Value*, 8> pending{pointer}; !pending.empty();) {
    auto* instruction = dyn_cast<Instruction>(pending.pop_back_val());
    if (instruction == nullptr || isMarker(*instruction) || !traced_.insert(instruction).second) continue;
    if (auto* load = dyn_cast<LoadInst>(instruction)) {
      origins_.push_back(load);
      provenances_.askToTag(*load, flow_.tagOf(load));
      continue;
    }
    for (const Use& operand : instruction->operands()) {
      if (flow_.at(operand)) pending.push_back(operand);
    }
  }
}

void States::keep(Value* root) {
  if (roots_.try_emplace(root).second) unplanned_.push_back(root);
}

void States::announce(const Demand& demand) {
  if (flow_.at(demand.value, *demand.point)) expressionOf(demand, false);
  while (!unplanned_.empty()) {
    auto* root = dyn_cast<Instruction>(unplanned_.pop_back_val());
    if (auto* merge = dyn_cast_or_null<PHINode>(root)) {
      for (const Use& choice : merge->incoming_values()) {
        if (flow_.at(choice)) expressionOf({choice, merge->getIncomingBlock(choice)->getTerminator()}, false);
      }
    } else if (root != nullptr && !isa<LoadInst>(root) && !isRealCall(*root) && !isMarker(*root)) {
      expressionOf({root, root}, true);
    }
  }
}

void States::forEachPiece(Type* type, function_ref<void(unsigned, unsigned)> visit) const {
  const unsigned size = layout_.getTypeStoreSize(type);
  for (unsigned offset = 0; offset < size; offset += kPiece) visit(offset, std::min(size - offset, kPiece));
}

Value* States::piece(Value* bits, unsigned offset) {
  return code_.CreateZExtOrTrunc(offset == 0 ? bits : code_.CreateLShr(bits, 8 * offset), code_.getInt64Ty());
}

Value* States::join(Type* type, function_ref<Value*(unsigned, unsigned)> pieceAt) {
  IntegerType* stateType = stateTypeOf(type, layout_);
  Value* state = nullptr;
  forEachPiece(type, [&](unsigned offset, unsigned size) {
    Value* part = code_.CreateZExtOrTrunc(pieceAt(offset, size), stateType);
    state = state == nullptr ? part : code_.CreateOr(state, code_.CreateShl(part, 8 * offset));
  });
  return state;
}

Value* States::ofLoad(LoadInst& load, const APInt& bits) {
  const std::uint32_t flags = loadFlagsOf(load, bits);
  return join(load.getType(), [&](unsigned offset, unsigned size) {
    return code_.call(Entry::loadUnset,
                      {shadow_.holderOf(load.getPointerOperand()), code_.address(load.getPointerOperand(), offset),
                       code_.getInt32(size), code_.getInt32(flow_.tagOf(&load)), code_.getInt32(flags)});
  });
}

Value* States::stateOfPart(Value* part) {
  if (const auto known = parts_.find(part); known != parts_.end()) return known->second;
  auto* instruction = dyn_cast<Instruction>(part);
  Value* state = nullptr;
  if (expression_.byValue.contains(part)) {
    state = code_.call(Entry::unsetInPointer, part);
  } else if (expression_.leaves.contains(part)) {
    state = ofLoad(*cast<LoadInst>(part), expression_.leaves[part]);
  } else if (expression_.steps.contains(part)) {
    state = stateAfter(code_, *instruction,
                       [this](const Use& operand) { return flow_.at(operand) ? stateOfPart(operand) : nullptr; });
  }
  return parts_[part] = state;
}

Value* States::stateOf(Value* part) {
  Value* state = stateOfPart(part);
  return state != nullptr ? state : ConstantInt::get(stateTypeOf(part->getType(), layout_), 0);
}

LoadInst* States::freshLoad(Value* value) const {
  const bool isInShadow =
      expression_.leaves.contains(value) && !expression_.byValue.contains(value) && !parts_.contains(value);
  return isInShadow ? cast<LoadInst>(value) : nullptr;
}

Value* States::unionOf(Value* one, Value* other) {
  Value*& known = unions_[{one, other}];
  const auto* made = dyn_cast_or_null<Instruction>(known);
  if (made == nullptr || made->getParent() != code_.GetInsertBlock() || !made->comesBefore(&*code_.GetInsertPoint())) {
    Value* wide = code_.CreateZExt(one, code_.getInt64Ty());
    known = code_.CreateOr(wide, code_.CreateZExt(other, code_.getInt64Ty()));
  }
  return known;
}

std::function<Value*()> States::testOfLeaf(Value* leaf, const APInt& bits, Value* state) {
  if (state == nullptr && leaf->getType()->isPointerTy()) {
    return [this, leaf] { return code_.isStray(code_.CreatePtrToInt(leaf, code_.getInt64Ty())); };
  }
  Value* shadow = state == nullptr ? shadow_.of(cast<LoadInst>(leaf)->getPointerOperand()) : nullptr;
  const bool isWhole =
      bits.isAllOnes() || (state == nullptr && (loadFlagsOf(*cast<LoadInst>(leaf), bits) & abi::kLoadsBool) != 0);
  return [=, this] {
    Value* flags = state != nullptr ? state : shadow_.load(shadow, layout_.getTypeStoreSize(leaf->getType()));
    return code_.CreateIsNotNull(isWhole ? flags
                                         : code_.CreateAnd(flags, bits.zext(flags->getType()->getIntegerBitWidth())));
  };
}

Value* States::test(const Demand& demand, bool isRoot, Code::Lazy slow, Code::Lazy fast, Code::Lazy other) {
  const Expression expression = expressionOf(demand, isRoot);
  const auto& leaves = expression.leaves;
  DenseMap<Value*, Value*> kept;
  for (const auto& [leaf, bits] : leaves) {
    if (roots_.contains(leaf) && !expression.byValue.contains(leaf) && (!isRoot || leaf != demand.value)) {
      kept[leaf] = stateOfRoot(leaf);
    }
  }
  code_.SetInsertPoint(isRoot ? pointAfter(*demand.value) : demand.point);
  if (isRoot) code_.SetCurrentDebugLocation(demand.point->getDebugLoc());
  SmallVector<std::function<Value*()>, 4> tests;
  Value* allKept = nullptr;
  for (const auto& [leaf, bits] : leaves) {
    if (bits.isZero()) continue;
    Value* state = kept.lookup(leaf);
    if (state != nullptr && bits.isAllOnes() && bits.getBitWidth() <= 64 && kept.size() > 2) {
      allKept = allKept != nullptr ? unionOf(allKept, state) : state;
      continue;
    }
    tests.push_back(testOfLeaf(leaf, bits, state));
  }
  if (allKept != nullptr) tests.emplace_back([&] { return code_.CreateIsNotNull(allKept); });
  SmallVector<Code::Lazy, 4> lazies(tests.begin(), tests.end());
  lazies.push_back(other);
  return code_.ifAny(
      lazies,
      [&] {
        expression_ = expression;
        parts_ = std::move(kept);
        return slow();
      },
      fast);
}

Value* States::ifUnset(const Demand& demand, Code::Lazy slow, Code::Lazy fast, Code::Lazy other) {
  return test(demand, false, slow, fast, other);
}

bool States::testsPlaceOf(const StoreInst& store, const Demand& demand) {
  return any_of(expressionOf(demand, false).leaves, [&](const auto& leaf) {
    const auto* load = dyn_cast<LoadInst>(leaf.first);
    return load != nullptr && load->getPointerOperand() == store.getPointerOperand() &&
           load->getType() == demand.value->getType() && leaf.second.isAllOnes() && isFresh(*load, store);
  });
}

Value* States::stateAt(const Demand& demand) {
  Value* none = ConstantInt::get(stateTypeOf(demand.value->getType(), layout_), 0);
  Value* state = none;
  if (flow_.at(demand.value, *demand.point)) {
    state = roots_.contains(demand.value) && !showsItsState(*demand.value)
                ? stateOfRoot(demand.value)
                : ifUnset(demand, [&] { return stateOf(demand.value); }, [none] { return none; });
  }
  code_.SetInsertPoint(demand.point);
  return state;
}

Value* States::stateOfRoot(Value* root) {
  if (Value* known = roots_.lookup(root)) return known;
  IntegerType* type = stateTypeOf(root->getType(), layout_);
  auto* load = dyn_cast<LoadInst>(root);
  Value* state = nullptr;
  if (markerKindOf(*root) == MarkerKind::Unset) {
    state = Constant::getAllOnesValue(type);
  } else if (auto* merge = dyn_cast<PHINode>(root)) {
    state = ofMerge(*merge);
  } else if (isa<Argument>(root) || isRealCall(*cast<Instruction>(root))) {
    state = ofTransfer(*root);
  } else if (load != nullptr && flow_.privateLocal(load->getPointerOperand()) != nullptr) {
    code_.SetInsertPoint(load);
    state = code_.CreateTrunc(
        shadow_.load(shadow_.of(load->getPointerOperand()), layout_.getTypeStoreSize(load->getType())), type);
  } else {
    state = test(
        {root, cast<Instruction>(root)}, true, [&] { return stateOf(root); },
        [type] { return ConstantInt::get(type, 0); }, nullptr);
  }
  return roots_[root] = state;
}

/// Filled in later, since a long chain of merges would make the recursion too deep.
Value* States::ofMerge(PHINode& merge) {
  PHINode* state =
      PHINode::Create(stateTypeOf(merge.getType(), layout_), merge.getNumIncomingValues(), "", merge.getIterator());
  openMerges_.emplace_back(&merge, state);
  return state;
}

Value* States::ofTransfer(Value& arrival) {
  const auto* parameter = dyn_cast<Argument>(&arrival);
  code_.SetInsertPoint(pointAfter(arrival));
  code_.SetCurrentDebugLocation(parameter != nullptr ? DebugLoc() : cast<Instruction>(arrival).getDebugLoc());
  const auto take = [&] {
    Value* value = bitsOf(code_, &arrival);
    return join(arrival.getType(), [&](unsigned offset, unsigned /*size*/) {
      const std::uint32_t name = parameter != nullptr ? abi::pieceOfArgument(parameter->getArgNo(), offset) : offset;
      return code_.call(Entry::takeUnset,
                        {parameter != nullptr ? &code_.function : code_.frameAddress(), code_.getInt32(name),
                         piece(value, offset), code_.getInt32(flow_.tagOf(&arrival))});
    });
  };
  return code_.ifAny({[&] {
                       return code_.CreateIsNotNull(code_.CreateLoad(
                           code_.getInt8Ty(), code_.threadWord(offsetof(abi::ThreadWords, hasUnsetInFlight))));
                     }},
                     take, [&] { return ConstantInt::get(stateTypeOf(arrival.getType(), layout_), 0); });
}

std::pair<Value*, Value*> States::lineageOf(const Value* value) {
  const Lineage lineage = flow_.of(value);
  return {code_.getInt32(lineage.tags), lineage.variable ? emission_.descriptors.variable(*lineage.variable)
                                                         : ConstantPointerNull::get(code_.getPtrTy())};
}

void States::trace(Value* value) {
  const auto [tags, variable] = lineageOf(value);
  code_.call(Entry::traceUnset, {tags, variable});
}

void States::finish() {
  while (!openMerges_.empty()) {
    const auto [merge, state] = openMerges_.pop_back_val();
    SmallDenseMap<BasicBlock*, Value*> byBlock;
    for (const Use& choice : merge->incoming_values()) {
      BasicBlock* block = merge->getIncomingBlock(choice);
      if (!byBlock.contains(block)) byBlock[block] = stateAt({choice, block->getTerminator()});
      state->addIncoming(byBlock[block], block);
    }
  }
  for (Instruction* load : origins_) {
    if (roots_.lookup(load) != nullptr || provenances_.hasTagged(load)) continue;
    test({load, load}, true, [&] { return stateOf(load); }, nullptr, nullptr);
  }
}

}  // namespace belay::compiler
