// Marks a modelled call. Ranges that its arguments state outright become ordinary accesses, which are checked inline
// and merge with their neighbours; whatever else an effect needs is left to one marker for the runtime.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/mark/mark.h"
#include "compiler/mark/modelled_call.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Action;
using abi::Effect;

class CallMarker {
 public:
  explicit CallMarker(const ModelledCall& modelled)
      : modelled_(modelled), call_(modelled.call), compilation_(modelled.compilation), builder_(&call_) {}

  void run() {
    if (markLength()) return;
    SmallVector<Value*> sizes;
    for (const Effect& effect : modelled_.model.effects) {
      markSizesInMemory(effect);
      sizes.push_back(modelled_.sizeOf(builder_, effect));
      mark(effect, sizes.back());
    }
    if (call_.isMustTailCall() || isa<MemIntrinsic>(call_)) return;
    markOutcome(modelled_, sizes, proceeds_ != nullptr ? proceeds_ : builder_.getTrue());
    if (proceeds_ != nullptr) makeConditional();
  }

 private:
  Value* argument(int index) { return modelled_.argument(builder_, index); }

  Value* startOf(const Effect& effect, int index) {
    const bool isMoved = index == effect.buffer && effect.offset != 0;
    return isMoved ? builder_.CreatePtrAdd(argument(index), builder_.getInt64(effect.offset)) : argument(index);
  }

  void markAccess(const Effect& effect, int index, Value* size, std::uint8_t flags) {
    MarkedSite site = modelled_.siteOf(effect, index);
    site.flags = flags;
    Marker::create(builder_, MarkerKind::Access, compilation_, site, {startOf(effect, index), size});
  }

  /// For a range that the call uses as a whole.
  void markBytes(const Effect& effect, int index, Value* size) {
    if (!compilation_.tracksUnset()) return;
    MarkedSite site = modelled_.siteOf(effect, index);
    site.use = effect.action == Action::Send ? abi::UseKind::Output : abi::UseKind::String;
    Marker::create(
        builder_, MarkerKind::Bytes, compilation_, site,
        {startOf(effect, index), size, argument(effect.action == Action::Match ? effect.other : Effect::kNone)});
  }

  /// `strlen` says itself how much it has read, and to find that out beforehand would take as long again.
  bool markLength() {
    if (modelled_.model.name != "strlen" || !modelled_.model.isBuiltIn || !isa<CallInst>(call_) ||
        call_.isMustTailCall() || !call_.getType()->isIntegerTy(64)) {
      return false;
    }
    const Effect& effect = *modelled_.model.effects.begin();
    if (modelled_.siteOf(effect, 0).memberSize(0) != 0) return false;
    markAccess(effect, 0, builder_.getInt64(1), abi::kReadsString);
    builder_.SetInsertPoint(call_.getNextNode());
    builder_.SetCurrentDebugLocation(call_.getDebugLoc());
    Value* size = builder_.CreateAdd(&call_, builder_.getInt64(1));
    markBytes(effect, 0, size);
    markAccess(effect, 0, size, abi::kReadsString);
    return true;
  }

  void markSizesInMemory(const Effect& effect) {
    for (const abi::Factor& factor : effect.size) {
      if (factor.kind < abi::Factor::Kind::IntAt) continue;
      const int index = static_cast<int>(factor.value);
      Value* isAbsent = builder_.CreateIsNull(argument(index));
      if (effect.bufferMayBeNull)
        isAbsent = builder_.CreateOr(isAbsent, builder_.CreateIsNull(argument(effect.buffer)));
      Value* size = builder_.CreateSelect(isAbsent, builder_.getInt64(0),
                                          builder_.getInt64(factor.kind == abi::Factor::Kind::IntAt ? 4 : 8));
      markAccess(effect, index, size, 0);
      markBytes(effect, index, size);
    }
  }

  void markRange(const Effect& effect, Value* units) {
    Value* size = effect.unit == 1 ? units
                                   : builder_.CreateBinaryIntrinsic(Intrinsic::ushl_sat, units,
                                                                    builder_.getInt64(Log2_32(effect.unit)));
    if (copiesRange(effect.action)) markAccess(effect, effect.other, size, 0);
    markAccess(effect, effect.buffer, size, writes(effect.action) ? abi::kWrite : 0);
    if (effect.action <= Action::Send) markBytes(effect, effect.buffer, size);
  }

  void askRuntime(const Effect& effect, Value* size, MemoryEffects touched, bool mayStop) {
    const bool isDecimal = effect.action == Action::ReadNumber && effect.value == Effect::kNone;
    Value* value = isDecimal ? builder_.getInt64(10) : argument(effect.value);
    CallInst& marker = Marker::create(builder_, MarkerKind::Call, compilation_, modelled_.siteOf(effect, effect.buffer),
                                      {argument(effect.buffer), argument(effect.other), size, value})
                           .call();
    marker.setMemoryEffects(touched | MemoryEffects::inaccessibleMemOnly());
    if (mayStop) require(&marker);
  }

  void require(Value* verdict) {
    if (verdict != nullptr) proceeds_ = proceeds_ != nullptr ? builder_.CreateAnd(proceeds_, verdict) : verdict;
  }

  /// A handle that is closed or released twice has one fault.
  [[nodiscard]] bool isEndedToo(const Effect& use) const {
    return use.action == Action::Use && any_of(modelled_.model.effects, [&use](const Effect& other) {
             return other.buffer == use.buffer && (other.action == Action::Close || other.action == Action::Release);
           });
  }

  void mark(const Effect& effect, Value* size) {
    const Action action = effect.action;
    if (statesItsRange(action)) {
      markRange(effect, size);
      const MarkedSite site = modelled_.siteOf(effect, effect.buffer);
      if (action == Action::Copy || site.memberSize(effect.buffer) != 0 ||
          (action == Action::Move && site.memberSize(effect.other) != 0)) {
        askRuntime(effect, size, MemoryEffects::none(), false);
      }
    } else if (action < Action::SendParts) {
      askRuntime(effect, size, MemoryEffects::argMemOnly(writes(action) ? ModRefInfo::ModRef : ModRefInfo::Ref),
                 writes(action));
    } else if (action < Action::Print) {
      askRuntime(effect, size, MemoryEffects::readOnly(), false);
    } else if (takesFormat(action)) {
      require(modelled_.markFormat(builder_, effect, size, false));
    } else if (needsLiveObject(action) && argument(effect.buffer)->getType()->isPointerTy() && !isEndedToo(effect)) {
      askRuntime(effect, size, MemoryEffects::none(), true);
    }
    markOtherArgument(builder_, modelled_, effect);
  }

  /// A copy that is skipped yields its destination, a format that nothing was printed, and the rest their failure.
  Value* resultIfSkipped() {
    using enum abi::Failure;
    const abi::Model& model = modelled_.model;
    Type* type = call_.getType();
    if (const Effect* copy = model.find(abi::copiesString); copy != nullptr && type->isPointerTy()) {
      return call_.getArgOperand(copy->buffer);
    }
    const bool isMinusOne = type->isIntegerTy() && is_contained({Negative, Nonzero, MinusOne}, model.failure) &&
                            model.find(abi::takesFormat) == nullptr;
    return isMinusOne ? Constant::getAllOnesValue(type) : Constant::getNullValue(type);
  }

  /// Makes the call only if its markers say so.
  void makeConditional() {
    BasicBlock* head = call_.getParent();
    BasicBlock* body = SplitBlock(head, call_.getIterator());
    BasicBlock* last = isa<InvokeInst>(call_) ? cast<InvokeInst>(call_).getNormalDest() : body;
    BasicBlock* tail = SplitBlock(last, last == body ? std::next(call_.getIterator()) : last->getFirstInsertionPt());
    ReplaceInstWithInst(head->getTerminator(), BranchInst::Create(body, tail, proceeds_));
    if (call_.getType()->isVoidTy()) return;
    PHINode* result = PHINode::Create(call_.getType(), 2, "", tail->begin());
    call_.replaceAllUsesWith(result);
    result->addIncoming(&call_, last);
    result->addIncoming(resultIfSkipped(), head);
  }

  const ModelledCall& modelled_;
  CallBase& call_;
  Compilation& compilation_;
  IRBuilder<> builder_;
  Value* proceeds_ = nullptr;
};

}  // namespace

void markLibraryCall(CallBase& call, const abi::Model& model, Compilation& compilation) {
  const auto inOtherSpace = [](const Value* value) {
    return value->getType()->isPointerTy() && !isPlainPointer(*value->getType());
  };
  if (any_of(call.args(), inOtherSpace)) return;
  if (auto* invoke = dyn_cast<InvokeInst>(&call)) {  // what follows it needs a block of its own
    if (invoke->getNormalDest()->getSinglePredecessor() == nullptr) SplitKnownCriticalEdge(invoke, 0);
    FoldSingleEntryPHINodes(invoke->getNormalDest());
  }
  const ModelledCall modelled(call, model, compilation);
  CallMarker(modelled).run();
}

}  // namespace belay::compiler
