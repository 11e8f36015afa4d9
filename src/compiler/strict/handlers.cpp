// Takes over the checks that Clang has emitted for its own sanitizer, whose runtime is not linked.
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/mark/mark.h"
#include "compiler/strict/checks.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr StringRef kHandlerPrefix = "__ubsan_handle_";

std::optional<Sanitizer> borrowedSanitizerOf(const Function* callee, const StrictFacts& facts) {
  StringRef name = callee != nullptr ? callee->getName() : "";
  if (!name.consume_front(kHandlerPrefix) || !callee->isDeclaration()) return std::nullopt;
  const auto sanitizer = StringSwitch<std::optional<Sanitizer>>(name)
                             .Case("float_cast_overflow", Sanitizer::FloatCast)
                             .Cases({"add_overflow", "sub_overflow", "mul_overflow"}, Sanitizer::Overflow)
                             .Cases({"negate_overflow", "divrem_overflow"}, Sanitizer::Overflow)
                             .Case("shift_out_of_bounds", Sanitizer::Shift)
                             .Case("implicit_conversion", Sanitizer::Conversion)
                             .Case("dynamic_type_cache_miss", Sanitizer::Class)
                             .Default(std::nullopt);
  return sanitizer && facts.borrowed[to_underlying(*sanitizer)] ? sanitizer : std::nullopt;
}

/// Deletes what is left unused of a check's own instructions. The program's loads must stay, to be checked.
void deleteUnusedPart(Value* value) {
  SmallVector<WeakTrackingVH> pending{value};
  while (!pending.empty()) {
    auto* instruction = dyn_cast_or_null<Instruction>(pending.pop_back_val());
    if (instruction == nullptr || !instruction->hasMetadata(LLVMContext::MD_nosanitize) ||
        !isInstructionTriviallyDead(instruction)) {
      continue;
    }
    for (Value* operand : instruction->operands()) pending.emplace_back(operand);
    instruction->eraseFromParent();
  }
}

/// Makes the branch always take its first way.
void straighten(BranchInst& branch) {
  Value* condition = branch.getCondition();
  ReplaceInstWithInst(&branch, BranchInst::Create(branch.getSuccessor(0)));
  deleteUnusedPart(condition);
}

/// Joins the block to the one before it, and returns the two as one.
BasicBlock* joinToPredecessor(BasicBlock* block) {
  BasicBlock* before = block->getSinglePredecessor();
  return before != nullptr && MergeBlockIntoPredecessor(block) ? before : block;
}

/// Removes the tests for null that Clang puts around the check of a class. `after` follows the check.
void removeNullTests(BasicBlock* check, BasicBlock* after) {
  if (!check->getName().starts_with("vptr.not.null")) return;
  BasicBlock* guard = check->getSinglePredecessor();
  straighten(cast<BranchInst>(*guard->getTerminator()));
  // A downcast has two. The outer one must stay if it guards one of the user's checks too.
  if (guard->getName().starts_with("not.null") && guard->size() == 1) {
    straighten(cast<BranchInst>(*guard->getSinglePredecessor()->getTerminator()));
    joinToPredecessor(guard);
  }
  joinToPredecessor(check);
  if (after != nullptr) joinToPredecessor(after);
}

void removeCheck(const HandlerCall& handler) {
  BasicBlock* failure = handler.call.getParent();
  BasicBlock* next = handler.test.getSuccessor(0);
  BasicBlock* after = next->getSingleSuccessor();
  SmallVector<AllocaInst*, 2> temporaries;  // for wide operands
  for (Instruction& instruction : *failure) {
    if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      temporaries.push_back(cast<AllocaInst>(store->getPointerOperand()));
    }
  }
  failure->dropAllReferences();
  straighten(handler.test);
  failure->eraseFromParent();
  for (AllocaInst* temporary : temporaries) temporary->eraseFromParent();
  removeNullTests(joinToPredecessor(next), after);
}

void findGlobals(Constant& constant, SetVector<GlobalVariable*>& found) {
  if (auto* global = dyn_cast<GlobalVariable>(&constant)) found.insert(global);
  if (isa<GlobalValue>(constant)) return;
  for (Value* operand : constant.operands()) findGlobals(*cast<Constant>(operand), found);
}

/// Removes the descriptions of checks, and what only they refer to: a class's type information may be defined nowhere.
void removeUnused(SetVector<GlobalVariable*>& pending) {
  while (!pending.empty()) {
    GlobalVariable* global = pending.pop_back_val();
    global->removeDeadConstantUsers();
    if (!global->use_empty() || (!global->isDeclaration() && !global->isDiscardableIfUnused())) continue;
    if (global->hasInitializer()) findGlobals(*global->getInitializer(), pending);
    global->eraseFromParent();
  }
}

}  // namespace

Constant* HandlerCall::datum(unsigned index) const {
  return cast<GlobalVariable>(call.getArgOperand(0))->getInitializer()->getAggregateElement(index);
}

std::uint64_t HandlerCall::number(unsigned index) const { return cast<ConstantInt>(datum(index))->getZExtValue(); }

std::string HandlerCall::typeName(unsigned index) const {
  // As in a diagnostic: 'size_t' (aka 'unsigned long')
  const Constant* text = cast<GlobalVariable>(datum(index))->getInitializer()->getAggregateElement(2);
  const StringRef spelling = cast<ConstantDataArray>(text)->getAsString().split('\0').first;
  return quoted(spelling.split(" (aka '").first.trim('\''));
}

void replaceHandlers(Module& module, Compilation& compilation) {
  SmallVector<std::pair<CallInst*, Sanitizer>> calls;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr || !call->hasMetadata(LLVMContext::MD_nosanitize)) continue;
      if (const auto sanitizer = borrowedSanitizerOf(call->getCalledFunction(), *compilation.strictFacts)) {
        calls.emplace_back(call, *sanitizer);
      }
    }
  }
  SetVector<GlobalVariable*> descriptions;
  for (const auto [call, sanitizer] : calls) {
    const HandlerCall handler{call->getCalledFunction()->getName().drop_front(kHandlerPrefix.size()), *call,
                              cast<BranchInst>(*call->getParent()->getSinglePredecessor()->getTerminator())};
    descriptions.insert(cast<GlobalVariable>(call->getArgOperand(0)));
    if (!isUntouchable(*call->getFunction())) {
      sanitizer == Sanitizer::Class ? markClassCheck(handler, compilation) : markArithmetic(handler, compilation);
    }
    removeCheck(handler);
  }
  removeUnused(descriptions);
}

}  // namespace belay::compiler
