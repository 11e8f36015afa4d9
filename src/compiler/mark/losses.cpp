// Marks the places where a pointer that may be the last to its block is overwritten or dropped, or is made into an
// integer that no scan would know.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/callees.h"
#include "compiler/mark/holders.h"
#include "compiler/mark/mark.h"
#include "compiler/objects.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using abi::Fate;

/// The last user of a result that is put in no variable, or the call itself; null if it is put in one.
Instruction* lastUserOfTemporary(CallBase& call) {
  SmallVector<Instruction*, 4> values{&call};
  SmallPtrSet<const Instruction*, 4> users;
  for (std::size_t next = 0; next < values.size(); ++next) {
    for (Use& use : values[next]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<PHINode, SelectInst, ReturnInst, InsertValueInst, PtrToIntInst, AtomicCmpXchgInst>(user) ||
          (isa<StoreInst>(user) && use.getOperandNo() == 0) || markerKindOf(*user) == MarkerKind::Set) {
        return nullptr;
      }
      if (isa<GetElementPtrInst>(user)) values.push_back(user);
      users.insert(user);
    }
  }
  Instruction* last = &call;
  for (Instruction* next = &call; next != nullptr && !users.empty();
       next = isa<InvokeInst>(next) ? pointAfter(*next) : next->getNextNode()) {
    if (users.erase(next)) last = next;
  }
  // A user that is out of this line is under a condition, or cleans up after an exception.
  return all_of(users, [](const Instruction* user) { return user->getParent()->isLandingPad(); }) ? last : nullptr;
}

bool allocates(const CallBase& call) {
  const auto isAllocation = [](const Instruction& each) {
    return isa<CallBase>(each) && heapCallOf(cast<CallBase>(each)) == HeapCall::Allocate;
  };
  const Function* callee = call.getCalledFunction();
  return isAllocation(call) || call.returnDoesNotAlias() ||
         (callee != nullptr && any_of(instructions(*callee), isAllocation));
}

/// The parameter that a temporary goes to, if the user's own function in this file has it.
const Argument* parameterTaking(const CallBase& result, const Instruction& user, const Compilation& compilation) {
  const auto* call = dyn_cast<CallBase>(&user);
  const Function* callee = call != nullptr && call != &result ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->isDeclaration() || compilation.facts.isSystem(callee->getSubprogram())) {
    return nullptr;
  }
  const auto index = static_cast<unsigned>(find(call->args(), &result) - call->arg_begin());
  return index < callee->arg_size() && callee->getArg(index)->getName() != "this" ? callee->getArg(index) : nullptr;
}

/// Whether the address leaves the expression as something other than a distance, a remainder or a pointer again.
bool isDisguised(const Value& integer, bool isScrambled = false, int depth = 8) {
  return any_of(integer.users(), [&](const User* user) {
    const APInt* mask = nullptr;
    const bool isDistance = match(user, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value())));
    const bool isRemainder = (match(user, m_And(m_Value(), m_APInt(mask))) && mask->ult(abi::kChunkSize)) ||
                             match(user, m_URem(m_Value(), m_Value()));
    if (isDistance || isRemainder || isa<ICmpInst>(user) || isMarker(*user)) return false;
    if (isa<IntToPtrInst>(user)) return isScrambled;
    if (!isa<BinaryOperator, CastInst>(user) || depth == 0) return true;
    return isDisguised(
        *user,
        isScrambled || !is_contained({Instruction::Add, Instruction::Sub, Instruction::And, Instruction::Or},
                                     Operator::getOpcode(user)),
        depth - 1);
  });
}

class LossMarker {
 public:
  LossMarker(Function& function, Compilation& compilation, const OwningParameters& owning)
      : function_(function),
        compilation_(compilation),
        owning_(owning),
        isUsers_(!compilation.facts.isSystem(function.getSubprogram())) {
    if (isUsers_) holders_ = findHolders(function, compilation, owning);
  }

  void run() {
    const SmallVector<Instruction*> original(make_pointer_range(instructions(function_)));
    if (compilation_.tracksLosses()) {
      for (Instruction* instruction : original) visit(*instruction);
      for (const auto& [local, holder] : holders_) clearAtStart(*local);
    }
    markScopeExits(function_, holders_, compilation_);
  }

 private:
  void visit(Instruction& instruction) {
    if (instruction.hasMetadata(LLVMContext::MD_nosanitize) || isMarker(instruction)) return;
    if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      visitStore(*store, *store->getValueOperand(), *store->getPointerOperand());
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      visitStore(instruction, *instruction.getOperand(instruction.getNumOperands() - 1), *instruction.getOperand(0));
    } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
      visitBulkWrite(*call);
      if (isUsers_ && mayReturnBlock(*call, compilation_)) visitResult(*call);
      visitHiding(*call);
    } else if (isUsers_ && isa<PtrToIntInst>(instruction) && isPlainPointer(*instruction.getOperand(0)->getType()) &&
               isDisguised(instruction)) {
      IRBuilder<> builder(&instruction);
      Marker::create(builder, MarkerKind::Hide, 0, {instruction.getOperand(0)});
    }
  }

  /// So that the first store finds no stale pointer there.
  static void clearAtStart(AllocaInst& local) {
    for (User* user : SmallVector<User*>(local.users())) {
      auto* event = dyn_cast<IntrinsicInst>(user);
      if (event == nullptr || event->getIntrinsicID() != Intrinsic::lifetime_start ||
          !local.getAllocatedType()->isPointerTy()) {
        continue;
      }
      IRBuilder<> builder(event->getNextNode());
      builder.CreateStore(Constant::getNullValue(local.getAllocatedType()), &local);
    }
  }

  /// Whether nothing can have been written to the local before.
  static bool isFirstWrite(const Value& local, const Instruction& write) {
    const Instruction* earlier = &write;
    for (int steps = 0; steps < 64; ++steps) {
      const BasicBlock* block = earlier->getParent();
      if (earlier == &block->front() && block->getSinglePredecessor() == nullptr) return block->isEntryBlock();
      earlier = earlier != &block->front() ? earlier->getPrevNode() : block->getSinglePredecessor()->getTerminator();
      if (!is_contained(earlier->operand_values(), &local) || isMarker(*earlier)) continue;
      return isa<LifetimeIntrinsic>(earlier) || any_of(earlier->operand_values(), [](const Value* operand) {
               return markerKindOf(*operand) == MarkerKind::Unset;
             });
    }
    return false;
  }

  MarkedSite siteOfWrite(const Instruction& write) const {
    MarkedSite site{.fate = Fate::Overwritten};
    const Facts& facts = compilation_.facts.at(write.getDebugLoc());
    for (const AccessFact& fact : concat<const AccessFact>(facts.accesses, facts.plainAccesses)) {
      if (fact.write && (fact.holdsPointers || site.holder.empty())) {
        site = {.expression = fact.expression, .fate = Fate::Overwritten, .holder = fact.expression.text};
      }
    }
    return site;
  }

  void visitStore(Instruction& store, Value& value, Value& location) {
    auto* local = dyn_cast<AllocaInst>(&location);
    const bool isSimple = local != nullptr && !local->getAllocatedType()->isAggregateType() &&
                          (holders_.contains(local) || isAllocaPromotable(local));
    Type* type = typeAt(location);
    const bool isOfUnion = isUnion(type) && function_.getDataLayout().getABITypeAlign(type) >= sizeof(abi::Address);
    if (!isPlainPointer(*location.getType()) || (!isPlainPointer(*value.getType()) && !isOfUnion) ||
        (isSimple && !holders_.contains(local))) {
      return;
    }
    const Value* base = getUnderlyingObject(&value, 0);
    const bool isCursor = isa<LoadInst>(base) && cast<LoadInst>(base)->getPointerOperand() == &location;
    if (isCursor || markerKindOf(value) == MarkerKind::Unset || base->getName().starts_with("_ZTV") ||
        (local != nullptr && isFirstWrite(*local, store))) {
      return;
    }
    IRBuilder<> builder(&store);
    LoadInst* old = builder.CreateAlignedLoad(
        builder.getPtrTy(), &location,
        isa<StoreInst>(store) ? cast<StoreInst>(store).getAlign() : Align(sizeof(abi::Address)));
    if (store.isAtomic()) old->setAtomic(AtomicOrdering::Monotonic);

    MarkedSite site = siteOfWrite(store);
    site.ownsParameter = isSimple && holders_.lookup(local).isParameter;
    Value* none = ConstantPointerNull::get(builder.getPtrTy());
    Marker::create(builder, MarkerKind::Loss, compilation_, site,
                   {old, isPlainPointer(*value.getType()) && !isa<AllocaInst>(base) ? &value : none,
                    local != nullptr ? none : &location});
  }

  void visitBulkWrite(CallBase& call) {
    const auto* intrinsic = dyn_cast<MemIntrinsic>(&call);
    const abi::Model* model = modelOf(call);
    const bool isBulk =
        model != nullptr && model->unit == 1 &&
        is_contained({abi::Action::Write, abi::Action::Move, abi::Action::Copy}, model->effects[0].action);
    if ((intrinsic == nullptr && !isBulk) ||
        (intrinsic != nullptr && markerKindOf(*call.getArgOperand(1)) == MarkerKind::Unset)) {
      return;
    }
    Value* start = call.getArgOperand(isBulk ? model->effects[0].buffer : 0);
    if (!isPlainPointer(*start->getType()) || (isa<AllocaInst>(start) && isFirstWrite(*start, call))) return;
    const Facts& facts = compilation_.facts.at(call.getDebugLoc());
    MarkedSite site = siteOfWrite(call);
    const auto writes = make_filter_range(
        facts.calls, [](const CallFact& fact) { return fact.model != nullptr && fact.model->effects[0].writes(); });
    bool holdsPointers = any_of(concat<const AccessFact>(facts.accesses, facts.plainAccesses),
                                [](const AccessFact& fact) { return fact.write && fact.holdsPointers; });
    for (const CallFact& fact : writes) {
      if (fact.writesPointers) {
        site = {.expression = fact.expression,
                .fate = Fate::Overwritten,
                .holder = fact.arguments[fact.model->effects[0].buffer],
                .callee = fact.model->name};
      }
      holdsPointers |= fact.writesPointers;
    }
    // The library's own assignments have no facts.
    holdsPointers |= writes.empty() && site.holder.empty() && intrinsic != nullptr &&
                     intrinsic->getDestAlign().valueOrOne() >= sizeof(abi::Address);
    if (!holdsPointers) return;
    IRBuilder<> builder(&call);
    Marker::create(builder, MarkerKind::LossOfBytes, compilation_, site,
                   {start, builder.CreateZExtOrTrunc(call.getArgOperand(isBulk ? model->effects[0].count : 2),
                                                     builder.getInt64Ty())});
  }

  void visitResult(CallBase& call) {
    Instruction* last = lastUserOfTemporary(call);
    if (last == nullptr || call.isMustTailCall() || isa<CallBrInst>(call) ||
        (last->isTerminator() && !isa<InvokeInst>(last)) ||
        owning_.contains(parameterTaking(call, *last, compilation_))) {
      return;
    }
    const auto* user = last != &call && isRealCall(*last) ? cast<CallBase>(last) : nullptr;
    if (user != nullptr && (heapCallOf(*user) != HeapCall::None && heapCallOf(*user) != HeapCall::Allocate)) return;
    const bool isPassed = user != nullptr && !isConstructor(user->getCalledFunction());
    const auto& facts = compilation_.facts.at(call.getDebugLoc()).calls;
    const Excerpt expression = facts.empty() ? Excerpt{} : facts.back().expression;
    IRBuilder<> builder(pointAfter(*last));
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    Value* none = ConstantPointerNull::get(builder.getPtrTy());
    Marker::create(builder, MarkerKind::Loss, compilation_,
                   {.expression = expression,
                    .fate = isPassed ? Fate::Passed : Fate::Ignored,
                    .holder = expression.text,
                    .callee = isPassed ? calleeNameOf(*user) : ""},
                   {&call, none, none});
  }

  /// What is sent, or given to the kernel to keep, may come back.
  void visitHiding(CallBase& call) {
    const abi::Model* model = modelOf(call);
    IRBuilder<> builder(&call);
    if (model != nullptr && model->effects[0].action == abi::Action::Send &&
        model->effects[0].factor == abi::Effect::kNone) {
      Marker::create(builder, MarkerKind::HideBytes, 0,
                     {call.getArgOperand(model->effects[0].buffer),
                      builder.CreateZExtOrTrunc(call.getArgOperand(model->effects[0].count), builder.getInt64Ty())});
    }
    for (Value* argument : givesToKernel(call) ? call.args() : drop_begin(call.args(), call.arg_size())) {
      if (!isPlainPointer(*argument->getType())) continue;
      Marker::create(builder, MarkerKind::Hide, 0, {argument});
      Marker::create(builder, MarkerKind::HideBytes, 0, {argument, builder.getInt64(kKernelStructSize)});
    }
  }

  static constexpr std::uint64_t kKernelStructSize = 128;

  Function& function_;
  Compilation& compilation_;
  const OwningParameters& owning_;
  bool isUsers_;
  Holders holders_;
};

bool isWritten(const Value& pointer) {
  return any_of(pointer.users(), [&](const User* user) {
    if (const auto* store = dyn_cast<StoreInst>(user)) {
      return store->getValueOperand()->getType()->isPointerTy() && !isa<Constant>(store->getValueOperand());
    }
    return isa<GEPOperator>(user) ? isWritten(*user) : isa<CallBase>(user) && !isMarker(*user);
  });
}

}  // namespace

void markLosses(Module& module, Compilation& compilation) {
  // The optimiser would drop the stores to a variable that it sees no need to read.
  for (GlobalVariable& global : module.globals()) {
    if (global.hasLocalLinkage() && !global.isConstant() && mayHoldPointers(*global.getValueType()) &&
        isWritten(global)) {
      compilation.pinnedGlobals.push_back(&global);
    }
  }
  SmallVector<GlobalValue*> used;
  collectUsedGlobalVariables(module, used, true);
  collectUsedGlobalVariables(module, used, false);
  erase_if(compilation.pinnedGlobals, [&used](GlobalValue* global) { return is_contained(used, global); });
  if (!compilation.pinnedGlobals.empty()) appendToCompilerUsed(module, compilation.pinnedGlobals);

  OwningParameters owning;
  for (Function& function : module) {
    if (compilation.facts.isSystem(function.getSubprogram())) continue;
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallBase>(&instruction);
      const Instruction* last =
          call != nullptr && mayReturnBlock(*call, compilation) ? lastUserOfTemporary(*call) : nullptr;
      const Argument* parameter = last != nullptr ? parameterTaking(*call, *last, compilation) : nullptr;
      if (parameter != nullptr && allocates(*call)) owning.insert(parameter);
    }
  }
  for (Function& function : module) {
    if (!isUntouchable(function)) LossMarker(function, compilation, owning).run();
  }
}

}  // namespace belay::compiler
