// Marks the places where a pointer that may be the last to its block is overwritten or dropped, or is made into an
// integer that no scan would know.
#include <llvm/ADT/SetVector.h>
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
      if (markerKindOf(*user) == MarkerKind::Custom || user->hasMetadata(LLVMContext::MD_nosanitize)) continue;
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

/// Whether the use of a fresh block only sets it up, or takes it down after an exception.
bool onlyBuilds(const Use& use) {
  const auto* call = dyn_cast<CallBase>(use.getUser());
  if (call == nullptr)
    return isa<ICmpInst>(use.getUser()) || (isa<StoreInst>(use.getUser()) && use.getOperandNo() == 1);
  if (!isRealCall(*call)) return markerKindOf(*call) != MarkerKind::Set;
  return use.getOperandNo() == 0 && (isConstructor(call->getCalledFunction()) || call->getParent()->isLandingPad() ||
                                     call->getParent()->getName().starts_with("arraydestroy"));
}

/// `new[]` of a class and `new` that may return null have branches. Gives their join, if nothing takes the result.
BasicBlock* endOfIgnoredNew(CallBase& call) {
  SmallSetVector<Value*, 8> values;
  values.insert(&call);
  BasicBlock* afterLoop = nullptr;
  BasicBlock* afterTest = nullptr;
  for (std::size_t next = 0; next < values.size(); ++next) {
    for (Use& use : values[next]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      const StringRef block = user->getParent()->getName();
      if (isa<PHINode>(user) && block.starts_with("new.cont")) afterTest = user->getParent();
      if (user->getName().starts_with("arrayctor.done"))
        afterLoop = user->getParent()->getTerminator()->getSuccessor(0);
      if (isa<GetElementPtrInst>(user) ||
          (isa<PHINode>(user) && (afterTest == user->getParent() || block.starts_with("array")))) {
        values.insert(user);
      } else if (!onlyBuilds(use)) {
        return nullptr;
      }
    }
  }
  return afterTest != nullptr ? afterTest : afterLoop;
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

/// Clang moves atomic pointers as integers.
bool isAtomicWord(const Instruction& store, const Value& value) {
  const auto* update = dyn_cast<AtomicRMWInst>(&store);
  return store.isAtomic() && value.getType()->isIntegerTy(64) &&
         (update == nullptr || update->getOperation() == AtomicRMWInst::Xchg);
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
      if (!isUsers_ && compilation_.tracksUnset()) markDestroyedElements();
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
      if (isUsers_ && isRealCall(*call)) visitAggregateResult(*call);
      visitHiding(*call);
    } else if (isUsers_ && isa<PtrToIntInst>(instruction) && isPlainPointer(*instruction.getOperand(0)->getType()) &&
               isDisguised(instruction)) {
      IRBuilder<> builder(&instruction);
      Marker::create(builder, MarkerKind::Hide, 0, {instruction.getOperand(0)});
    }
  }

  /// A container destroys an element that is a pointer by calling one of these, which does nothing.
  void markDestroyedElements() {
    const StringRef name = function_.getSubprogram()->getName();
    const bool isRange =
        name.starts_with("_Destroy<") && name.ends_with("**>") && !name.contains(',') && function_.arg_size() == 2;
    const bool isOne = name.starts_with("destroy<") && name.ends_with("*>") &&
                       function_.getName().contains("allocator_traits") && function_.arg_size() == 2;
    if ((!isRange && !isOne) || !function_.getArg(0)->getType()->isPointerTy() ||
        !function_.getArg(1)->getType()->isPointerTy()) {
      return;
    }
    IRBuilder<> builder(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation(
        DILocation::get(function_.getContext(), function_.getSubprogram()->getLine(), 0, function_.getSubprogram()));
    Value* start = function_.getArg(isRange ? 0 : 1);
    Marker::create(builder, MarkerKind::Drop, compilation_, {.fate = Fate::Dropped},
                   {start, isRange ? function_.getArg(1) : builder.CreateConstGEP1_64(builder.getPtrTy(), start, 1)});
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
    if (!isPlainPointer(*location.getType()) ||
        (!isPlainPointer(*value.getType()) && !isOfUnion && !isAtomicWord(store, value)) ||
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

  /// Returns whether the write is to a small member or variable, and has been marked as so many stores.
  bool markEachPointer(MemIntrinsic& write, const MarkedSite& site) {
    const DataLayout& layout = function_.getDataLayout();
    Type* type = typeAt(*write.getRawDest());
    if (type == nullptr || !type->isStructTy() || layout.getTypeAllocSize(type) > kSmallStruct ||
        !match(write.getLength(), m_SpecificInt(layout.getTypeAllocSize(type)))) {
      return false;
    }
    IRBuilder<> builder(&write);
    return forEachPointerIn(*type, layout, nullptr, [&](std::uint64_t offset) {
      Value* location = builder.CreateConstGEP1_64(builder.getInt8Ty(), write.getRawDest(), offset);
      Value* old = builder.CreateAlignedLoad(builder.getPtrTy(), location,
                                             commonAlignment(write.getDestAlign().valueOrOne(), offset));
      Marker::create(builder, MarkerKind::Loss, compilation_, site,
                     {old, ConstantPointerNull::get(builder.getPtrTy()), location});
      return true;
    });
  }

  void visitBulkWrite(CallBase& call) {
    auto* intrinsic = dyn_cast<MemIntrinsic>(&call);
    const abi::Model* model = modelOf(call);
    const abi::Effect* bulk = model != nullptr ? model->bulkWrite() : nullptr;
    const bool isBulk = bulk != nullptr && bulk->unit == 1;
    if ((intrinsic == nullptr && !isBulk) ||
        (intrinsic != nullptr && markerKindOf(*call.getArgOperand(1)) == MarkerKind::Unset)) {
      return;
    }
    Value* start = call.getArgOperand(isBulk ? bulk->buffer : 0);
    if (!isPlainPointer(*start->getType()) || (isa<AllocaInst>(start) && isFirstWrite(*start, call))) return;
    const Facts& facts = compilation_.facts.at(call.getDebugLoc());
    MarkedSite site = siteOfWrite(call);
    const auto writes = make_filter_range(facts.calls, [](const CallFact& fact) {
      return fact.model != nullptr && fact.model->find(abi::writes) != nullptr;
    });
    bool holdsPointers = any_of(concat<const AccessFact>(facts.accesses, facts.plainAccesses),
                                [](const AccessFact& fact) { return fact.write && fact.holdsPointers; });
    for (const CallFact& fact : writes) {
      if (fact.writesPointers) {
        site = {.expression = fact.expression,
                .fate = Fate::Overwritten,
                .holder = fact.arguments[fact.model->bulkWrite()->buffer].text,
                .callee = fact.model->name};
      }
      holdsPointers |= fact.writesPointers;
    }
    // The library's own assignments have no facts.
    holdsPointers |= writes.empty() && site.holder.empty() && intrinsic != nullptr &&
                     intrinsic->getDestAlign().valueOrOne() >= sizeof(abi::Address);
    if (!holdsPointers || (intrinsic != nullptr && markEachPointer(*intrinsic, site))) return;
    IRBuilder<> builder(&call);
    Marker::create(
        builder, MarkerKind::LossOfBytes, compilation_, site,
        {start, builder.CreateZExtOrTrunc(call.getArgOperand(isBulk ? bulk->count() : 2), builder.getInt64Ty())});
  }

  void visitResult(CallBase& call) {
    if (BasicBlock* end = heapCallOf(call) == HeapCall::Allocate ? endOfIgnoredNew(call) : nullptr) {
      markResult(call, siteOfResult(call), *end->getFirstInsertionPt());
      return;
    }
    Instruction* last = lastUserOfTemporary(call);
    if (last == nullptr || call.isMustTailCall() || isa<CallBrInst>(call) ||
        (last->isTerminator() && !isa<InvokeInst>(last)) ||
        owning_.contains(parameterTaking(call, *last, compilation_))) {
      return;
    }
    const auto* user = last != &call && isRealCall(*last) ? cast<CallBase>(last) : nullptr;
    if (user != nullptr && (heapCallOf(*user) != HeapCall::None && heapCallOf(*user) != HeapCall::Allocate)) return;
    const bool isPassed = user != nullptr && !isConstructor(user->getCalledFunction());
    MarkedSite site = siteOfResult(call);
    if (isPassed) site.fate = Fate::Passed;
    if (isPassed) site.callee = calleeNameOf(*user);
    markResult(call, site, *pointAfter(*last));
  }

  void markResult(CallBase& call, const MarkedSite& site, Instruction& before) {
    IRBuilder<> builder(&before);
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    Value* none = ConstantPointerNull::get(builder.getPtrTy());
    Marker::create(builder, MarkerKind::Loss, compilation_, site, {&call, none, none});
  }

  MarkedSite siteOfResult(const CallBase& call) const {
    const auto& facts = compilation_.facts.at(call.getDebugLoc()).calls;
    const Excerpt expression = facts.empty() ? Excerpt{} : facts.back().expression;
    return {.expression = expression, .fate = Fate::Ignored, .holder = expression.text};
  }

  /// Clang puts even a struct that is ignored in a temporary.
  void visitAggregateResult(CallBase& call) {
    Instruction* last = &call;
    Value* place = call.hasStructRetAttr() ? call.getArgOperand(0) : nullptr;
    for (Instruction* next = place == nullptr && !call.use_empty() ? pointAfter(call) : nullptr;
         isa_and_nonnull<GetElementPtrInst, ExtractValueInst, StoreInst>(next) || (next != nullptr && isMarker(*next));
         next = next->getNextNode()) {
      const Value* stored = isa<StoreInst>(next) ? next->getOperand(0) : nullptr;
      if (isa_and_nonnull<ExtractValueInst>(stored)) stored = cast<User>(stored)->getOperand(0);
      if (stored == &call) place = getUnderlyingObject((last = next)->getOperand(1));
    }
    auto* local = dyn_cast_or_null<AllocaInst>(place);
    if (local == nullptr || !local->getAllocatedType()->isStructTy() || call.isMustTailCall() ||
        !(local->getName().starts_with("tmp") || local->getName().starts_with("coerce") ||
          local->getName().starts_with("agg.tmp.ensured")) ||
        isRead(*local, call)) {
      return;
    }
    IRBuilder<> builder(pointAfter(*last));
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    markHolder(builder, *local, siteOfResult(call), compilation_);
    holders_.erase(local);
  }

  static bool isRead(const Value& pointer, const CallBase& maker) {
    return any_of(pointer.users(), [&](const User* user) {
      return isa<GetElementPtrInst>(user)
                 ? isRead(*user, maker)
                 : user != &maker && !isa<StoreInst, LifetimeIntrinsic, MemSetInst>(user) && !isMarker(*user);
    });
  }

  /// What is sent, or given to the kernel to keep, may come back.
  static void visitHiding(CallBase& call) {
    const abi::Model* model = modelOf(call);
    IRBuilder<> builder(&call);
    const abi::Effect* sent = model != nullptr ? model->find(abi::Action::Send) : nullptr;
    if (sent != nullptr && sent->count() != abi::Effect::kNone) {
      Marker::create(builder, MarkerKind::HideBytes, 0,
                     {call.getArgOperand(sent->buffer),
                      builder.CreateZExtOrTrunc(call.getArgOperand(sent->count()), builder.getInt64Ty())});
    }
    for (Value* argument : givesToKernel(call) ? call.args() : drop_begin(call.args(), call.arg_size())) {
      if (!isPlainPointer(*argument->getType())) continue;
      Marker::create(builder, MarkerKind::Hide, 0, {argument});
      Marker::create(builder, MarkerKind::HideBytes, 0, {argument, builder.getInt64(kKernelStructSize)});
    }
  }

  static constexpr std::uint64_t kKernelStructSize = 128, kSmallStruct = 32;

  Function& function_;
  Compilation& compilation_;
  const OwningParameters& owning_;
  bool isUsers_;
  Holders holders_;
};

bool isWritten(const Value& pointer) {
  return any_of(pointer.users(), [&](const User* user) {
    if (const auto* store = dyn_cast<StoreInst>(user)) {
      return mayBeAddress(*store->getValueOperand());
    }
    return isa<GEPOperator>(user) ? isWritten(*user)
                                  : isa<CallBase>(user) && !isMarker(*user) && mayHoldPointers(*typeAt(pointer));
  });
}

/// The optimiser would drop the stores to a variable that it sees no need to read.
void pinGlobals(Module& module, Compilation& compilation) {
  for (GlobalVariable& global : module.globals()) {
    if (global.hasLocalLinkage() && !global.isConstant() && isWritten(global)) {
      compilation.pinnedGlobals.push_back(&global);
    }
  }
  SmallVector<GlobalValue*> used;
  collectUsedGlobalVariables(module, used, true);
  collectUsedGlobalVariables(module, used, false);
  erase_if(compilation.pinnedGlobals, [&used](GlobalValue* global) { return is_contained(used, global); });
  if (!compilation.pinnedGlobals.empty()) appendToCompilerUsed(module, compilation.pinnedGlobals);
}

OwningParameters findOwningParameters(Module& module, const Compilation& compilation) {
  OwningParameters owning;
  for (Function& function : module) {
    if (compilation.facts.isSystem(function.getSubprogram())) continue;
    // A thread's routine outlives its creator's copy of its argument.
    if (function.arg_size() == 1 && function.getReturnType()->isPointerTy() && function.hasAddressTaken()) {
      owning.insert(function.getArg(0));
    }
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallBase>(&instruction);
      const Instruction* last =
          call != nullptr && mayReturnBlock(*call, compilation) ? lastUserOfTemporary(*call) : nullptr;
      const Argument* parameter = last != nullptr ? parameterTaking(*call, *last, compilation) : nullptr;
      if (parameter != nullptr) owning.insert(parameter);
    }
  }
  return owning;
}

}  // namespace

void markLosses(Module& module, Compilation& compilation) {
  pinGlobals(module, compilation);
  const OwningParameters owning = findOwningParameters(module, compilation);
  for (Function& function : module) {
    if (!isUntouchable(function) && !wrapsModelledFunction(function)) LossMarker(function, compilation, owning).run();
  }
}

}  // namespace belay::compiler
