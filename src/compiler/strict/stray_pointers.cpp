// The kind `stray-pointer`.
//
// One marker tests the pointer where it is formed or handed on. Another reports it, after the access or call that it
// goes to at once, so that a finding there can take its place.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/callees.h"
#include "compiler/emit/checks.h"
#include "compiler/mark/mark.h"
#include "compiler/plan/lanes.h"
#include "compiler/strict/checks.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using Role = Operation::Role;

// (pointer, what it is made from or null), and whether there is nothing to report
void emitTest(const Emission& emission, Provenances& provenances, const Marker& marker) {
  Code& code = emission.code;
  Value* pointer = marker.pointer();
  Value* base = emission.origins.of(pointer).base;
  const auto ask = [&] {
    Value* provenance = provenanceOf(emission, provenances, pointer);
    return code.CreateIsNull(code.call(Entry::suspectStray, {pointer, provenance, marker.operand(1)}));
  };
  const auto fine = [&] { return code.getTrue(); };
  Value* result = nullptr;
  if (const std::optional<std::uint64_t> size = provenances.fixedSize(base)) {
    const auto isOutside = [&] { return code.CreateICmpUGT(distanceFrom(code, base, pointer), code.getInt64(*size)); };
    result = code.ifAny({isOutside}, ask, fine);
  } else if (isa<AllocaInst>(base)) {
    result = ask();
  } else {
    Value* record = provenances.record(base);
    Value* value = code.address(pointer);
    result = code.ifAny(
        {[&] { return code.isBelowStart(value, 0, record); }, [&] { return code.isPastEnd(value, 0, record); }}, ask,
        fine);
  }
  marker.call().replaceAllUsesWith(result);
}

bool isHome(const Marker& marker) {
  const Value* object = getUnderlyingObject(marker.pointer(), 0);
  if (isa<ConstantData, Function>(object)) return true;
  const auto* local = dyn_cast<AllocaInst>(object);
  return liesInVariable(marker.pointer(), 0, marker.call().getDataLayout()) &&
         (local == nullptr || Scopes().isSurelyLive(*local, marker.call()));
}

// (pointer, the result of its test)
void emitReport(const Emission& emission, Provenances& provenances, const Marker& marker) {
  Code& code = emission.code;
  code.ifAny({[&] { return code.CreateNot(marker.operand(1)); }}, [&] {
    return code.call(Entry::reportStray, {remarkOf(emission, marker), marker.pointer(),
                                          provenanceOf(emission, provenances, marker.pointer())});
  });
}

bool hasPassed(const Marker& marker) { return PatternMatch::match(marker.operand(1), PatternMatch::m_One()); }

constexpr CustomCheck kTest{emitTest, isHome};
constexpr CustomCheck kReport{emitReport, hasPassed};

bool isAddress(const Use& use) {
  const User* user = use.getUser();
  if (isa<StoreInst>(user)) return use.getOperandNo() == StoreInst::getPointerOperandIndex();
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(user)) return intrinsic->getIntrinsicID() == Intrinsic::prefetch;
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(user) && use.getOperandNo() == 0;
}

bool takesPointers(const Instruction& instruction) {
  return isa<MemIntrinsic>(instruction) || isProgramCall(instruction);
}

/// The instruction that is sure to come next, if the program gets past this one as it means to.
Instruction* following(Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call != nullptr && (call->doesNotReturn() || call->isMustTailCall())) return nullptr;
  const auto* invoke = dyn_cast<InvokeInst>(&instruction);
  if (invoke == nullptr) return instruction.getNextNode();
  BasicBlock* next = invoke->getNormalDest();
  return next->getSinglePredecessor() != nullptr ? &*next->getFirstInsertionPt() : nullptr;
}

enum class Reach : std::uint8_t { Members, Elements };

/// Follows a pointer through straight code, and through the locals that it is put in.
class Trail {
 public:
  Trail(Value& pointer, Reach reach) : reach_(reach) { carriers_.insert(&pointer); }

  /// The first access or call, from `start` on, that the pointer goes to.
  Instruction* firstUse(Instruction* start) {
    constexpr int kFarthest = 64;
    Instruction* next = start;
    for (int distance = 0; next != nullptr && distance < kFarthest; ++distance, next = following(*next)) {
      const auto isUsed = [&](const Use& use) {
        return carriers_.contains(use.get()) && (isAddress(use) || takesPointers(*next));
      };
      if (any_of(next->operands(), isUsed)) return next;
      follow(*next);
    }
    return nullptr;
  }

 private:
  void follow(Instruction& instruction) {
    if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
      holders_.erase(store->getPointerOperand());
      if (carriers_.contains(store->getValueOperand())) holders_.insert(store->getPointerOperand());
    } else if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      if (holders_.contains(load->getPointerOperand())) carriers_.insert(load);
    } else if (const auto* step = dyn_cast<GetElementPtrInst>(&instruction)) {
      const bool staysInElement =
          step->hasIndices() && PatternMatch::match(step->getOperand(1), PatternMatch::m_Zero());
      if (carriers_.contains(step->getPointerOperand()) && (reach_ == Reach::Elements || staysInElement)) {
        carriers_.insert(step);
      }
    }
  }

  Reach reach_;
  SmallPtrSet<const Value*, 8> carriers_, holders_;
};

/// Whether the file calls the function, and each call goes straight on to access or release the result.
bool isResultAccessed(Function& function) {
  return !function.use_empty() && all_of(function.uses(), [](const Use& use) {
    auto* call = dyn_cast<CallBase>(use.getUser());
    if (call == nullptr || !call->isCallee(&use)) return false;
    const Instruction* first = Trail(*call, Reach::Members).firstUse(following(*call));
    const auto* next = dyn_cast_or_null<CallBase>(first);
    if (next == nullptr) return first != nullptr;
    if (next->getFunctionType()->isVarArg()) return false;  // it may only print the address
    return isa<MemIntrinsic>(next) || heapCallOf(*next) != HeapCall::None || modelOf(*next) != nullptr;
  });
}

class StrayMarker {
 public:
  StrayMarker(Function& function, Compilation& compilation)
      : function_(function),
        compilation_(compilation),
        facts_(*compilation.strictFacts),
        isResultAccessed_(function.getReturnType()->isPointerTy() && isResultAccessed(function)) {}

  void run() {
    for (Instruction* instruction : SmallVector<Instruction*>(make_pointer_range(instructions(function_)))) {
      if (isa<PHINode>(instruction) || isMarker(*instruction) || instruction->hasMetadata(LLVMContext::MD_nosanitize)) {
        continue;
      }
      if (auto* step = dyn_cast<GetElementPtrInst>(instruction)) markFormed(*step);
      for (const Use& use : instruction->operands()) {
        if (!isPlainPointer(*use->getType()) || !needsCheck(use)) continue;
        isa<Constant>(use.get()) ? markFolded(*use, *instruction) : markHandedOn(*use, *instruction);
      }
    }
  }

 private:
  /// An access has its own check, and so has the pointer that a further step leads to.
  [[nodiscard]] bool needsCheck(const Use& use) const {
    const User* user = use.getUser();
    const auto* call = dyn_cast<CallBase>(user);
    if (call != nullptr && heapCallOf(*call) > HeapCall::Allocate) return false;
    const bool returns = isa<ReturnInst>(user) || (isa<StoreInst>(user) && user->getOperand(1)->getName() == "retval");
    return !isAddress(use) && !isa<GetElementPtrInst>(user) && !(returns && isResultAccessed_);
  }

  void markFormed(GetElementPtrInst& step) {
    const auto known = facts_.at(step.getDebugLoc(), Role::Formed);
    if (known.empty() || !isPlainPointer(*step.getType()) || isUnevaluated(step) ||
        none_of(step.uses(), [this](const Use& use) { return needsCheck(use); })) {
      return;
    }
    formed_.insert(&step);
    // Clang forms the new value of `*p++` before it uses the old.
    Value* base = step.getPointerOperand();
    Instruction* use = step.getName().starts_with("incdec") && base->hasNUsesOrMore(2)
                           ? Trail(*base, Reach::Members).firstUse(step.getNextNode())
                           : nullptr;
    mark(step, base, *step.getNextNode(), step.getDebugLoc(), known.front(), use);
  }

  void markFolded(Value& pointer, Instruction& user) {
    if (!isa<GEPOperator>(pointer) || liesInVariable(&pointer, 0, function_.getDataLayout())) return;
    const auto known = facts_.at(user.getDebugLoc(), Role::Formed, true);
    if (!known.empty()) mark(pointer, getUnderlyingObject(&pointer), user, user.getDebugLoc(), known.front());
  }

  void markHandedOn(Value& pointer, Instruction& user) {
    const auto* source = dyn_cast<Instruction>(&pointer);
    if (source == nullptr || (!isa<StoreInst, ReturnInst>(user) && !takesPointers(user))) return;
    // A destructor may run between the making of a result and the return.
    if (formed_.contains(source) && !isa<ReturnInst>(user)) return;
    const auto* call = dyn_cast<CallBase>(source);
    if (call != nullptr && (call->isMustTailCall() || heapCallOf(*call) != HeapCall::None)) return;
    const auto known = facts_.at(source->getDebugLoc(), Role::HandedOn);
    if (!known.empty()) mark(pointer, nullptr, user, source->getDebugLoc(), known.front());
  }

  /// Tests the pointer before `point`, and reports it after `use`, or else after its own first use.
  void mark(Value& pointer, Value* base, Instruction& point, const DebugLoc& location, const Operation& operation,
            Instruction* use = nullptr) {
    if (use == nullptr) use = Trail(pointer, Reach::Elements).firstUse(&point);
    Instruction* afterwards = use != nullptr ? following(*use) : nullptr;
    const std::string verb = operation.verb.empty() ? "" : " is " + operation.verb.str() + ", but";
    const std::string start = quoted(operation.expression.text, "a pointer") + verb + " points ";

    IRBuilder<> builder(&point);
    builder.SetCurrentDebugLocation(location);
    if (base == nullptr) base = ConstantPointerNull::get(builder.getPtrTy());
    compilation_.sites.push_back({.check = &kTest});
    const Marker test = Marker::create(builder, MarkerKind::Custom, compilation_.sites.size() - 1, {&pointer, base},
                                       builder.getInt1Ty());
    if (isHome(test)) {
      test.erase();
      return;
    }
    if (afterwards != nullptr) builder.SetInsertPoint(afterwards);
    builder.SetCurrentDebugLocation(location);
    Marker::create(builder, MarkerKind::Custom, compilation_,
                   customSite(kReport, operation.expression, start, compilation_), {&pointer, &test.call()});
  }

  Function& function_;
  Compilation& compilation_;
  const StrictFacts& facts_;
  bool isResultAccessed_;
  DenseSet<const Value*> formed_;
};

}  // namespace

void markStrayPointers(Function& function, Compilation& compilation) { StrayMarker(function, compilation).run(); }

}  // namespace belay::compiler
