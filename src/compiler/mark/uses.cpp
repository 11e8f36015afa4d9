// Marks the uses that need a value to be set: branches, addresses, and scalar arguments and results.
//
// The marker goes on the variable or member that the expression reads, wherever any unset bit of that would reach the
// use. That names it for the report, and makes the verdict independent of what the optimiser does to the expression.

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ValueSymbolTable.h>

#include "compiler/callees.h"
#include "compiler/mark/mark.h"
#include "compiler/objects.h"
#include "compiler/plan/lanes.h"
#include "compiler/plan/unset_flow.h"
#include "compiler/signatures/stages.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using abi::UseKind;

constexpr unsigned kMostReads = 4;

/// A wrapper of an instruction, as in <immintrin.h>, is an operator and not a call.
bool isOperator(const Function* function) {
  return function != nullptr && function->hasFnAttribute(Attribute::AlwaysInline) &&
         function->getSubprogram() == nullptr;
}

template <typename Callable>
void letStateThrough(Callable& callable, const Function* callee, const FunctionType& type) {
  for (unsigned index = 0; index < type.getNumParams(); ++index) {
    if (isOperator(callee) ? !type.getParamType(index)->isPointerTy() : type.getParamType(index)->isVectorTy()) {
      callable.removeParamAttr(index, Attribute::NoUndef);
    }
  }
  if (isOperator(callee) || type.getReturnType()->isVectorTy()) callable.removeRetAttr(Attribute::NoUndef);
}

/// Clang puts an aggregate result together in memory.
AllocaInst* resultSlotOf(Function& function) {
  return dyn_cast_or_null<AllocaInst>(function.getValueSymbolTable()->lookup("retval"));
}

bool returnsScalar(Function& function) {
  Type* type = function.getReturnType();
  const AllocaInst* slot = resultSlotOf(function);
  const auto passesResultOn = [](const BasicBlock& block) {
    const auto* exit = dyn_cast<ReturnInst>(block.getTerminator());
    return exit != nullptr && isa_and_nonnull<CallBase>(exit->getReturnValue());
  };
  if (type->isVoidTy() || type->isVectorTy() || type->isAggregateType() || isOperator(&function)) return false;
  if (slot != nullptr) return !slot->getAllocatedType()->isAggregateType() && !slot->getAllocatedType()->isVectorTy();
  return !function.getName().starts_with("_ZT") || none_of(function, passesResultOn);  // a thunk has no slot
}

/// Only C++ calls a scalar result `noundef`.
bool returnsScalar(const CallBase& call, const SourceFacts& facts) {
  const Function* callee = call.getCalledFunction();
  if (call.getType()->isVoidTy() || call.getType()->isVectorTy() || call.getType()->isAggregateType() ||
      isOperator(callee)) {
    return false;
  }
  const auto& calls = facts.at(call.getDebugLoc()).calls;
  const bool hasCLinkage = !facts.isCxx || (callee != nullptr && !callee->getName().starts_with("_Z"));
  return hasCLinkage && none_of(calls, [](const CallFact& fact) { return fact.returnsAggregate; });
}

class UseMarker {
 public:
  UseMarker(Function& function, Compilation& compilation)
      : function_(function), compilation_(compilation), flow_(function, nullptr) {}

  void run() {
    for (Instruction* instruction : SmallVector<Instruction*>(make_pointer_range(instructions(function_)))) {
      if (instruction->hasMetadata(LLVMContext::MD_nosanitize) ||
          (isMarker(*instruction) && !checksIndirectCall(*instruction)) || isUnevaluated(*instruction)) {
        continue;
      }
      visit(*instruction);
    }
  }

 private:
  void visit(Instruction& instruction) {
    user_ = &instruction;
    site_ = {.use = UseKind::Branch};
    const auto* branch = dyn_cast<BranchInst>(&instruction);
    if ((branch != nullptr && branch->isConditional()) || isa<SwitchInst>(instruction) ||
        (isa<SelectInst>(instruction) && instruction.getName().starts_with("cond") &&
         !instruction.getOperand(0)->getType()->isVectorTy())) {
      need(instruction.getOperand(0));
    }
    site_ = {.use = UseKind::Address};
    if (checksIndirectCall(instruction)) {
      need(Marker(cast<CallInst>(instruction)).pointer());
    } else if (auto* step = dyn_cast<GetElementPtrInst>(&instruction)) {
      for (Value* index : step->indices()) need(index);
    } else if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, IndirectBrInst, AllocaInst>(instruction)) {
      need(instruction.getOperand(0));
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      need(store->getPointerOperand());
      if (store->getPointerOperand() == resultSlot_) needResult(store->getValueOperand());
    } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
      visitCall(*call);
    } else if (auto* exit = dyn_cast<ReturnInst>(&instruction); exit != nullptr && exit->getReturnValue() != nullptr) {
      Value* result = exit->getReturnValue();
      const bool isFromSlot = resultSlot_ != nullptr && getLoadStorePointerOperand(result) == resultSlot_;
      if (!isFromSlot && !isa<CallBase>(result)) needResult(result);
    }
  }

  void needResult(Value* value) {
    site_ = {.use = UseKind::Result};
    if (!resultCarriesState(function_)) need(value);
  }

  void visitCall(CallBase& call) {
    if (call.isInlineAsm() || (isa<IntrinsicInst>(call) && !isa<MemIntrinsic>(call))) return;
    need(call.getCalledOperand());
    for (unsigned index = 0; index < call.arg_size(); ++index) {
      const bool isAddress = call.isByValArgument(index) || call.paramHasAttr(index, Attribute::StructRet) ||
                             (isa<MemIntrinsic>(call) && call.getArgOperand(index)->getType()->isPointerTy());
      if (!isAddress && !isa<MemIntrinsic>(call) && !call.paramHasAttr(index, Attribute::NoUndef)) continue;
      if (!flow_.of(call.getArgOperand(index)) || isMarker(*call.getArgOperand(index))) continue;
      site_ = {.use = isAddress ? UseKind::Address : UseKind::Argument};
      if (!isAddress) site_.callee = calleeNameOf(call);
      need(call.getArgOperand(index));
    }
  }

  /// Whether an unset bit in any operand spoils the result.
  static bool passesAnyBit(const Instruction& instruction) {
    if (instruction.getType()->isVectorTy()) return false;
    if (instruction.isBitwiseLogicOp()) return match(&instruction, m_Not(m_Value()));
    if (isa<TruncInst>(instruction)) {
      return instruction.getType()->isIntegerTy(1) && cast<TruncInst>(instruction).hasNoUnsignedWrap();
    }
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
      return is_contained({Intrinsic::expect, Intrinsic::expect_with_probability, Intrinsic::fmuladd},
                          call->getIntrinsicID());
    }
    if (isa<CastInst>(instruction)) return !instruction.getOperand(0)->getType()->isVectorTy();
    return isa<CmpInst, UnaryOperator, GetElementPtrInst>(instruction) ||
           (instruction.isBinaryOp() && !instruction.isShift());
  }

  void need(Value* value, bool onlyForZero = false) {
    if (!flow_.at(value, *user_) || !needed_.insert(value).second) return;
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || !passesAnyBit(*instruction)) {
      mark(value, onlyForZero);
      return;
    }
    if (isa<GetElementPtrInst>(instruction)) {
      need(instruction->getOperand(0));
      return;
    }
    CmpPredicate predicate;
    const bool testsZero = match(value, m_ICmp(predicate, m_Value(), m_ZeroInt())) && ICmpInst::isEquality(predicate);
    const bool keepsZero = isa<ZExtInst, SExtInst>(value) || match(value, m_Intrinsic<Intrinsic::expect>());
    for (Value* operand : instruction->operands()) need(operand, testsZero || (onlyForZero && keepsZero));
  }

  /// The loads that an expression's unset bits can come from.
  void findReads(Value* value, SmallSetVector<LoadInst*, 4>& reads, unsigned depth = 12) const {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || !flow_.of(value) || depth == 0 || reads.size() > kMostReads) return;
    if (auto* load = dyn_cast<LoadInst>(value)) {
      reads.insert(load);
    } else if (!isRealCall(*instruction)) {
      for (Value* operand : instruction->operands()) findReads(operand, reads, depth - 1);
    }
  }

  void mark(Value* value, bool onlyForZero) {
    SmallSetVector<LoadInst*, 4> reads;
    findReads(value, reads);
    const auto* load = dyn_cast<LoadInst>(value);
    // One set bit settles a mask of lanes, but a member or an element is meant to be set throughout.
    site_.isSettledByOneBit =
        onlyForZero && (load == nullptr || flow_.privateLocal(load->getPointerOperand()) != nullptr);
    IRBuilder<> builder(user_);
    const auto* definition = dyn_cast<Instruction>(value);
    const auto isAtHand = [&](const LoadInst* read) {
      return read->getParent() == definition->getParent() && !isa<PHINode>(definition);
    };
    const bool blamesEach = reads.size() > 1 && reads.size() <= kMostReads && all_of(reads, isAtHand);
    if (reads.size() > 1 && !blamesEach) reads.clear();
    if (reads.empty()) reads.insert(nullptr);
    for (LoadInst* read : reads) {
      site_.expression = read != nullptr ? textOf(*read) : Excerpt{};
      if (read != nullptr && read->getDebugLoc()) builder.SetCurrentDebugLocation(read->getDebugLoc());
      Marker::create(builder, MarkerKind::Use, compilation_, site_,
                     blamesEach ? ArrayRef<Value*>{value, read} : ArrayRef<Value*>{value});
    }
  }

  Excerpt textOf(LoadInst& read) const {
    const DILocation* location = read.getDebugLoc();
    if (location == nullptr) return {};
    if (auto* local = dyn_cast<AllocaInst>(read.getPointerOperand());
        local != nullptr && !local->getAllocatedType()->isAggregateType()) {
      const VariableFact& fact = compilation_.variables[variableNumberOf(*local, compilation_)].fact;
      if (fact.type != nullptr) return {fact.name.text, location->getLine(), location->getColumn()};
    }
    const Facts& facts = compilation_.facts.at(location);
    const std::uint64_t size = read.getDataLayout().getTypeAllocSize(read.getType());
    const AccessFact* found = nullptr;
    for (const AccessFact& fact : concat<const AccessFact>(facts.accesses, facts.plainAccesses)) {
      if (!fact.write && (found == nullptr || fact.size == size)) found = &fact;
    }
    return found != nullptr ? found->expression : Excerpt{};
  }

  Function& function_;
  Compilation& compilation_;
  UnsetFlow flow_;
  const AllocaInst* resultSlot_ = resultSlotOf(function_);
  Instruction* user_ = nullptr;
  MarkedSite site_;
  DenseSet<const Value*> needed_;
};

}  // namespace

void sortOutResults(Function& function, const Compilation& compilation) {
  const Attribute isSet = Attribute::get(function.getContext(), kSetResult);
  letStateThrough(function, &function, *function.getFunctionType());
  if (function.isDeclaration()) return;
  const bool isScalar = returnsScalar(function);
  if (isScalar) function.addRetAttr(isSet);
  for (Instruction& instruction : instructions(function)) {
    if (!isRealCall(instruction)) continue;
    auto& call = cast<CallBase>(instruction);
    letStateThrough(call, call.getCalledFunction(), *call.getFunctionType());
    // A jump is possible only between results with the same attributes.
    if (call.isMustTailCall() ? isScalar : returnsScalar(call, compilation.facts)) call.addRetAttr(isSet);
  }
}

void markUses(Function& function, Compilation& compilation) { UseMarker(function, compilation).run(); }

void markAllSet(Function& function) {
  const UnsetFlow flow(function, nullptr);
  SmallVector<Instruction*> arrivals;
  for (Instruction& instruction : instructions(function)) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    const bool arrives = load != nullptr ? flow.privateLocal(load->getPointerOperand()) == nullptr
                                         : isa<CallInst>(instruction) && !cast<CallInst>(instruction).isMustTailCall();
    if (arrives && flow.of(&instruction)) arrivals.push_back(&instruction);
  }
  for (Instruction* arrival : arrivals) {
    IRBuilder<> builder(arrival->getNextNode());
    CallInst& set = Marker::create(builder, MarkerKind::Set, 0, arrival, arrival->getType()).call();
    arrival->replaceUsesWithIf(&set, [&set](const Use& use) { return use.getUser() != &set; });
  }
}

}  // namespace belay::compiler
