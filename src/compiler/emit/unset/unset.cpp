#include "compiler/emit/unset/unset.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/callees.h"
#include "compiler/emit/unset/rules.h"
#include "compiler/mark/mark.h"
#include "compiler/plan/lanes.h"
#include "compiler/plan/transfers.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr std::uint64_t kVaListSize = 24;

APInt patternOf(unsigned width, std::uint64_t offset = 0) {
  return APInt::getSplat(alignTo(width, 32), APInt(32, abi::kFillPattern).rotr(8 * (offset % 4))).trunc(width);
}

/// The bits in which the value can differ from what the load gave, if it is made by changing that.
APInt bitsChanged(Value* value, function_ref<bool(const Value*)> isOld, const DataLayout& layout, int depth = 4) {
  const unsigned width = value->getType()->getIntegerBitWidth();
  APInt changed = isOld(value) ? APInt::getZero(width) : APInt::getAllOnes(width);
  auto* step = dyn_cast<BinaryOperator>(value);
  for (unsigned side = 0; step != nullptr && step->isBitwiseLogicOp() && depth > 0 && side < 2; ++side) {
    const KnownBits other = computeKnownBits(
        step->getOperand(1 - side), SimplifyQuery(layout, nullptr, nullptr, nullptr, nullptr, /*UseInstrInfo=*/false));
    const APInt candidate = bitsChanged(step->getOperand(side), isOld, layout, depth - 1) |
                            ~(step->getOpcode() == Instruction::And ? other.One : other.Zero);
    if (candidate.popcount() < changed.popcount()) changed = candidate;
  }
  return changed;
}

std::optional<std::uint64_t> smallSize(const Value* size, std::uint64_t largest) {
  const auto* constant = dyn_cast<ConstantInt>(size);
  return constant != nullptr && constant->getValue().ule(largest) ? std::optional(constant->getZExtValue())
                                                                  : std::nullopt;
}

}  // namespace

UnsetEmitter::UnsetEmitter(const Emission& emission, Provenances& provenances, const CheckPlan& checks,
                           const DominatorTree& dominators)
    : emission_(emission),
      code_(emission.code),
      layout_(code_.function.getDataLayout()),
      flow_(code_.function, &dominators),
      shadow_(emission, provenances, flow_, dominators),
      states_(emission, provenances, flow_, shadow_),
      uses_(emission, checks, flow_, shadow_, states_) {
  // So that an address is first asked for where it can serve the most.
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&code_.function)) {
    for (Instruction& instruction : *block) plan(instruction);
  }
}

/// Whether what is written there needs no state: it is out of the shadow's reach, or is never read as unset.
bool UnsetEmitter::isIgnored(Value* pointer) const {
  const AllocaInst* local = flow_.privateLocal(pointer);
  return !isPlainPointer(*pointer->getType()) || (local != nullptr && !flow_.of(local));
}

/// A store that changes some bits of a word leaves the state of the others as it is.
Demand UnsetEmitter::demandOf(StoreInst& store) const {
  Demand demand{store.getValueOperand(), &store};
  if (!demand.value->getType()->isIntegerTy() || flow_.privateLocal(store.getPointerOperand()) != nullptr) {
    return demand;
  }
  const auto isOld = [&](const Value* value) {
    const auto* load = dyn_cast<LoadInst>(value);
    return load != nullptr && load->getPointerOperand() == store.getPointerOperand() && states_.isFresh(*load, store);
  };
  if (const APInt changed = bitsChanged(demand.value, isOld, layout_); !changed.isAllOnes()) demand.bits = changed;
  return demand;
}

void UnsetEmitter::plan(Instruction& instruction) {
  if (instruction.hasMetadata(LLVMContext::MD_nosanitize) && !instruction.isTerminator()) return;
  if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    if (isIgnored(store->getPointerOperand()) || isMarkedAsAllSet(*store)) return;
    if (flow_.of(store->getValueOperand())) states_.announce(demandOf(*store));
  } else if (markerKindOf(instruction) == MarkerKind::Use) {
    if (!uses_.plan(Marker(cast<CallInst>(instruction)))) return;
  } else if (markerKindOf(instruction) == MarkerKind::IsSet) {
    states_.announce({instruction.getOperand(1), &instruction});
  } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
    for (unsigned index = 0; index < call->arg_size(); ++index) {
      if (carriesState(*call, index)) states_.announce({call->getArgOperand(index), call});
    }
  } else if (auto* exit = dyn_cast<ReturnInst>(&instruction)) {
    if (passesStateBack(*exit)) states_.announce({exit->getReturnValue(), exit});
  } else if (!instruction.mayReadOrWriteMemory() && !instruction.isTerminator()) {
    return;
  }
  work_.push_back(&instruction);
}

void UnsetEmitter::emit() {
  for (Instruction* instruction : work_) {
    code_.SetInsertPoint(instruction);
    emit(*instruction);
  }
  states_.finish();
}

void UnsetEmitter::emit(Instruction& instruction) {
  if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    emitStore(*store);
  } else if (isMarker(instruction)) {
    emitMarker(Marker(cast<CallInst>(instruction)));
  } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
    emitCall(*call);
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    emitSet(instruction.getOperand(0), code_.getInt64(layout_.getTypeStoreSize(instruction.getOperand(1)->getType())));
  } else if (auto* exit = dyn_cast<ReturnInst>(&instruction); exit != nullptr && passesStateBack(*exit)) {
    emitDeparture({exit->getReturnValue(), exit}, nullptr, 0);
  }
  // Marks for later stores may move up past anything that does not look at the shadow.
  if (instruction.isTerminator() || isRealCall(instruction) || (isa<LoadInst>(instruction) && flow_.of(&instruction)) ||
      !code_.optimised) {
    shadow_.flush();
  }
}

void UnsetEmitter::emitMarker(const Marker& marker) {
  switch (marker.kind()) {
    case MarkerKind::Use: uses_.emit(marker); break;
    case MarkerKind::Bytes: emitUseOfBytes(marker); break;
    case MarkerKind::AreSet:
    case MarkerKind::IsSet: emitQuestion(marker); break;
    case MarkerKind::WillBeSet:
    case MarkerKind::Padding: emitSet(marker.pointer(), marker.size()); break;
    case MarkerKind::Received: emitReceived(marker); break;
    case MarkerKind::Drop:
    case MarkerKind::Call: shadow_.flush(); break;
    default: break;
  }
}

void UnsetEmitter::emitQuestion(const Marker& marker) {
  shadow_.flush();
  Value* answer = code_.getTrue();
  if (marker.kind() == MarkerKind::AreSet) {
    answer = code_.CreateIsNotNull(code_.call(Entry::areSet, {marker.pointer(), marker.size()}));
  } else if (flow_.at(marker.operand(0), marker.call())) {
    answer = code_.CreateIsNull(states_.stateAt({marker.operand(0), &marker.call()}));
  }
  marker.call().replaceAllUsesWith(answer);
}

void UnsetEmitter::emitReceived(const Marker& marker) {
  shadow_.flush();
  const abi::Effect& effect = *marker.site(emission_.compilation).effect;
  code_.call(Entry::received, {code_.getInt8(to_underlying(effect.action)), code_.getInt32(effect.unit),
                               marker.operand(0), marker.operand(1), marker.operand(2)});
}

void UnsetEmitter::emitUseOfBytes(const Marker& marker) {
  shadow_.flush();
  const auto ask = [&] {
    return code_.call(Entry::useBytes, {emission_.descriptors.use(marker), shadow_.holderOf(marker.pointer()),
                                        marker.pointer(), marker.size(), marker.operand(2)});
  };
  const std::optional<std::uint64_t> size = smallSize(marker.size(), Shadow::kLargestInline / 2);
  if (!size || *size == 0) {
    ask();
    return;
  }
  Value* shadow = shadow_.of(marker.pointer());
  code_.ifAny({[&] { return shadow_.isFlagged(shadow, *size); }}, ask);
}

void UnsetEmitter::emitStore(StoreInst& store) {
  Value* pointer = store.getPointerOperand();
  Value* value = store.getValueOperand();
  // The six bytes after a long double are its padding.
  const std::uint64_t size = value->getType()->isX86_FP80Ty() && flow_.privateLocal(pointer) == nullptr
                                 ? layout_.getTypeAllocSize(value->getType())
                                 : layout_.getTypeStoreSize(value->getType());
  if (!flow_.at(value, store)) {
    emitSet(pointer, code_.getInt64(size));
    return;
  }
  shadow_.flush();
  const Demand demand = demandOf(store);
  Value* shadow = shadow_.of(pointer);
  if (flow_.privateLocal(pointer) != nullptr) {
    Value* state = states_.stateAt(demand);
    code_.CreateAlignedStore(code_.CreateZExt(state, code_.getIntNTy(8 * size)), shadow, Align(1));
    return;
  }
  const auto slow = [&] {
    const bool hasPadding = size != layout_.getTypeStoreSize(value->getType());
    LoadInst* load = states_.freshLoad(value);
    if (load != nullptr && !hasPadding && !demand.bits &&
        loadFlagsOf(*load, states_.expression().leaves.front().second) == 0) {
      Value* from = load->getPointerOperand();
      code_.call(Entry::copyUnset, {shadow_.holderOf(pointer), code_.address(pointer), shadow_.holderOf(from),
                                    code_.address(from), code_.getInt64(size)});
      return code_.getTrue();
    }
    Value* state = states_.stateOf(value);
    if (hasPadding) shadow_.write(shadow, size);
    states_.trace(value);
    Value* bits = bitsOf(code_, value);
    states_.forEachPiece(value->getType(), [&](unsigned offset, unsigned length) {
      code_.call(Entry::storeUnset, {shadow_.holderOf(pointer), code_.address(pointer, offset), code_.getInt32(length),
                                     states_.piece(bits, offset), states_.piece(state, offset)});
    });
    return code_.getTrue();
  };
  const auto clear = [&] {
    shadow_.write(shadow, size);
    return code_.getTrue();
  };
  if (demand.bits) {
    states_.ifUnset(demand, slow, nullptr, [&] {
      return code_.CreateIsNotNull(code_.CreateAnd(shadow_.load(shadow, size), demand.bits->zext(8 * size)));
    });
  } else {
    states_.ifUnset(demand, slow, states_.testsPlaceOf(store, demand) ? Code::Lazy() : Code::Lazy(clear));
  }
}

void UnsetEmitter::emitSet(Value* pointer, Value* size) {
  if (isIgnored(pointer)) return;
  if (const std::optional<std::uint64_t> few =
          smallSize(size, flow_.privateLocal(pointer) != nullptr ? UINT32_MAX : 2 * Shadow::kLargestInline)) {
    if (*few != 0) shadow_.setSoon(pointer, *few);
  } else {
    code_.call(Entry::markSet, {pointer, size});
  }
}

void UnsetEmitter::emitCopy(Value* to, Value* from, Value* size) {
  if (isIgnored(to) || receivingCopyOf(*from) != nullptr) return;
  if (isAlwaysSet(*from)) {
    emitSet(to, size);
    return;
  }
  shadow_.flush();
  const auto ask = [&] {
    code_.call(Entry::copyUnset, {shadow_.holderOf(to), to, shadow_.holderOf(from), from, size});
    return code_.getTrue();
  };
  const std::optional<std::uint64_t> few = smallSize(size, Shadow::kLargestInline);
  if (!few || *few == 0) {
    ask();
    return;
  }
  Value* source = shadow_.of(from);
  Value* target = shadow_.of(to);
  code_.ifAny({[&] { return shadow_.isFlagged(source, *few); }}, ask, [&] {
    shadow_.write(target, *few);
    return code_.getTrue();
  });
}

void UnsetEmitter::emitFill(MemSetInst& fill) {
  Value* pointer = fill.getRawDest();
  if (markerKindOf(*fill.getValue()) != MarkerKind::Unset) {
    emitSet(pointer, fill.getLength());
    return;
  }
  if (isIgnored(pointer)) return;
  shadow_.flush();
  const unsigned variable = Marker(*cast<CallInst>(fill.getValue())).number();
  const auto [anchor, offset] = anchorOf(pointer, layout_);
  auto* local = dyn_cast<AllocaInst>(anchor);
  if (local != nullptr && !local->hasMetadata(kVariableMetadata)) {
    attachVariable(*local, variable);  // the optimiser made it anew
  }
  const bool isOwn =
      local != nullptr && (variableAttachedTo(*local) == variable || flow_.privateLocal(pointer) != nullptr);
  const std::optional<std::uint64_t> size =
      smallSize(fill.getLength(), flow_.privateLocal(pointer) != nullptr ? UINT32_MAX : 2 * Shadow::kLargestInline);
  if (isOwn && size) {
    local->setAlignment(std::max(local->getAlign(), Align(sizeof abi::kFillPattern)));
    shadow_.write(shadow_.of(pointer), *size, UINT8_MAX);
    if (*size > 2 * Shadow::kLargestInline) return;
    for (std::uint64_t done = 0; done < *size;) {
      const std::uint64_t length = std::min<std::uint64_t>(std::bit_floor(*size - done), 16);
      done = std::min(done, *size - length);
      Value* bytes = code_.getInt(patternOf(8 * length, offset + done));
      code_.CreateAlignedStore(
          length == 16 ? code_.CreateBitCast(bytes, FixedVectorType::get(code_.getInt64Ty(), 2)) : bytes,
          code_.CreateConstGEP1_64(code_.getInt8Ty(), pointer, done), Align(1));
      done += length;
    }
  } else {
    code_.call(Entry::fillUnset,
               {isOwn ? code_.getInt64(0) : shadow_.holderOf(pointer), pointer, fill.getLength(),
                isOwn ? ConstantPointerNull::get(code_.getPtrTy()) : emission_.descriptors.variable(variable)});
  }
  fills_.push_back(&fill);
}

void UnsetEmitter::emitDeparture(const Demand& demand, Value* callee, unsigned index) {
  if (!flow_.at(demand.value, *demand.point)) return;
  states_.ifUnset(demand, [&] {
    Value* state = states_.stateOf(demand.value);
    states_.trace(demand.value);
    Value* bits = bitsOf(code_, demand.value);
    states_.forEachPiece(demand.value->getType(), [&](unsigned offset, unsigned /*size*/) {
      code_.call(Entry::passUnset, {callee != nullptr ? callee : code_.frameAddress(),
                                    code_.getInt32(callee != nullptr ? abi::pieceOfArgument(index, offset) : offset),
                                    states_.piece(bits, offset), states_.piece(state, offset)});
    });
    return code_.getTrue();
  });
}

void UnsetEmitter::emitCall(CallBase& call) {
  if (auto* fill = dyn_cast<MemSetInst>(&call)) {
    emitFill(*fill);
  } else if (auto* copy = dyn_cast<MemTransferInst>(&call)) {
    emitCopy(copy->getRawDest(), copy->getRawSource(), copy->getLength());
  } else if (isa<VAStartInst, VACopyInst>(call)) {
    emitSet(call.getArgOperand(0), code_.getInt64(kVaListSize));
  } else if (const abi::Model* model = modelOf(call)) {
    if (model->bulkWrite() == nullptr) return;
    const abi::Effect& effect = *model->bulkWrite();
    Value* size = code_.CreateMul(code_.CreateZExtOrTrunc(call.getArgOperand(effect.count()), code_.getInt64Ty()),
                                  code_.getInt64(effect.unit));
    effect.other != abi::Effect::kNone
        ? emitCopy(call.getArgOperand(effect.buffer), call.getArgOperand(effect.other), size)
        : emitSet(call.getArgOperand(effect.buffer), size);
  } else if (call.isInlineAsm()) {
    unsigned index = 0;
    for (const InlineAsm::ConstraintInfo& constraint : cast<InlineAsm>(call.getCalledOperand())->ParseConstraints()) {
      if (!constraint.hasArg()) continue;
      Type* type = call.getParamElementType(index++);
      if (constraint.Type == InlineAsm::isOutput && type != nullptr && type->isSized()) {
        emitSet(call.getArgOperand(index - 1), code_.getInt64(layout_.getTypeStoreSize(type)));
      }
    }
  }
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    if (carriesState(call, index)) emitDeparture({call.getArgOperand(index), &call}, call.getCalledOperand(), index);
  }
}

void UnsetEmitter::finish() {
  for (Instruction* fill : fills_) fill->eraseFromParent();
}

void lowerUnsetValue(const Marker& marker) {
  CallInst& fresh = marker.call();
  const DataLayout& layout = fresh.getDataLayout();
  // The optimiser spreads the byte of a fill over a wider piece by multiplying.
  for (User* wide : SmallVector<User*>(fresh.users())) {
    for (User* spread : isa<ZExtInst>(wide) ? SmallVector<User*>(wide->users()) : SmallVector<User*>()) {
      const APInt* factor = nullptr;
      if (match(spread, m_Mul(m_Value(), m_APInt(factor))) && factor->getBitWidth() % 8 == 0 &&
          *factor == APInt::getSplat(factor->getBitWidth(), APInt(8, 1))) {
        spread->replaceAllUsesWith(ConstantInt::get(spread->getType(), patternOf(factor->getBitWidth())));
      }
    }
  }
  IRBuilder<> builder(&fresh);
  Value* bits = builder.getInt(patternOf(stateTypeOf(fresh.getType(), layout)->getBitWidth()));
  fresh.replaceAllUsesWith(builder.CreateBitOrPointerCast(bits, fresh.getType()));
}

}  // namespace belay::compiler
