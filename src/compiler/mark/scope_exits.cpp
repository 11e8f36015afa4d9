// Marks where the locals that hold pointers leave scope: on the statement that leaves it, or in a landing pad.
// Where a scope is never left, since the program ends or loops for ever, it keeps the optimiser from dropping them.

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <map>

#include "compiler/callees.h"
#include "compiler/mark/holders.h"
#include "compiler/mark/mark.h"
#include "compiler/objects.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using abi::Fate;

/// Clang runs the clean-ups that several exits share in blocks of these names, and says where to go next in a slot.
bool isSharedExit(const BasicBlock& block) {
  const StringRef name = block.getName().rtrim("0123456789");
  return name == "cleanup" || name == "return";
}

bool isPartOfCleanUp(const BasicBlock& block) {
  const StringRef name = block.getName();
  return name.starts_with("nrvo.") || name.starts_with("arraydestroy.") || name.starts_with("cleanup.action") ||
         name.starts_with("cleanup.done") || name.starts_with("invoke.cont");
}

bool isStoreTo(const Instruction* instruction, StringRef slot) {
  const auto* store = dyn_cast_or_null<StoreInst>(instruction);
  return store != nullptr && store->getPointerOperand()->getName() == slot;
}

ConstantInt* destinationOf(BasicBlock& block) {
  for (BasicBlock* earlier = &block; earlier != nullptr;
       earlier = isPartOfCleanUp(*earlier) ? earlier->getSinglePredecessor() : nullptr) {
    for (Instruction& instruction : reverse(*earlier)) {
      if (isStoreTo(&instruction, "cleanup.dest.slot")) return dyn_cast<ConstantInt>(instruction.getOperand(0));
    }
  }
  return nullptr;
}

AllocaInst* scopeEndedBy(Instruction& instruction) {
  auto* event = dyn_cast<IntrinsicInst>(&instruction);
  return event != nullptr && event->getIntrinsicID() == Intrinsic::lifetime_end
             ? dyn_cast<AllocaInst>(event->getArgOperand(0))
             : nullptr;
}

bool hasScope(const AllocaInst& local) { return any_of(local.users(), IsaPred<LifetimeIntrinsic>); }

/// The integer variables that are given an address. They get no stamps, but may hold a block.
SmallVector<AllocaInst*> addressWordsOf(Function& function) {
  SmallVector<AllocaInst*> words;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    const auto storesAddress = [local](const User* user) {
      const auto* store = dyn_cast<StoreInst>(user);
      return store != nullptr && store->getPointerOperand() == local && mayBeAddress(*store->getValueOperand());
    };
    if (local != nullptr && local->isStaticAlloca() && local->getAllocatedType()->isIntegerTy(64) && hasScope(*local) &&
        any_of(local->users(), storesAddress)) {
      words.push_back(local);
    }
  }
  return words;
}

class ExitMarker {
 public:
  ExitMarker(Function& function, const Holders& holders, Compilation& compilation)
      : function_(function), holders_(holders), addressWords_(addressWordsOf(function)), compilation_(compilation) {}

  void run() {
    keepWhereNeverLeft();
    for (BasicBlock& block : function_) {
      auto* jump = dyn_cast<BranchInst>(block.getTerminator());
      if (jump != nullptr && jump->isUnconditional() && isSharedExit(*jump->getSuccessor(0)) && !inShared(block)) {
        followExit(*jump);
      }
    }
    for (Instruction* instruction : SmallVector<Instruction*>(make_pointer_range(instructions(function_)))) {
      if (!covered_.contains(instruction)) {
        forEachEnded(*instruction,
                     [&](AllocaInst& local) { leave(local, *instruction, isUnwinding(*instruction->getParent())); });
      }
    }
    if (compilation_.tracksLosses()) {
      leaveVariableLength();
      placeDestructors();
    }
    if (compilation_.tracksLosses() && compilation_.facts.isCxx && !function_.doesNotThrow() &&
        !function_.isPresplitCoroutine()) {
      addLandingPads();
    }
  }

 private:
  static bool inShared(const BasicBlock& block) {
    const BasicBlock* first = &block;
    for (int steps = 0; steps < 16 && isPartOfCleanUp(*first) && !pred_empty(first); ++steps) {
      first = *pred_begin(first) != first ? *pred_begin(first) : *std::next(pred_begin(first));
    }
    return isSharedExit(*first);
  }

  static bool isUnwinding(const BasicBlock& block) {
    return block.isLandingPad() || block.getName().starts_with("ehcleanup");
  }

  void forEachEnded(Instruction& instruction, function_ref<void(AllocaInst&)> visit) const {
    if (AllocaInst* local = scopeEndedBy(instruction); holders_.contains(local)) visit(*local);
    if (!isa<ReturnInst>(instruction) || instruction.getParent()->getTerminatingMustTailCall() != nullptr) return;
    for (const auto& [local, holder] : holders_) {
      if (!hasScope(*local) && !holder.name.empty()) visit(*local);
    }
  }

  /// Marks, on the jump itself, the scopes that it will leave.
  void followExit(BranchInst& jump) {
    const ConstantInt* destination = destinationOf(*jump.getParent());
    SmallPtrSet<const BasicBlock*, 8> seen;
    for (BasicBlock* block = jump.getSuccessor(0); seen.insert(block).second;) {
      for (Instruction& instruction : *block) {
        forEachEnded(instruction, [&](AllocaInst& local) { leave(local, jump, false); });
        covered_.insert(&instruction);
      }
      Instruction* last = block->getTerminator();
      auto* choice = dyn_cast<SwitchInst>(last);
      if (last->getNumSuccessors() == 0 || (choice != nullptr && destination == nullptr)) break;
      BasicBlock* next =
          choice != nullptr ? choice->findCaseValue(destination)->getCaseSuccessor() : last->getSuccessor(0);
      if (!isSharedExit(*next) && (choice != nullptr || !isPartOfCleanUp(*next))) break;
      block = next;
    }
  }

  /// Clang puts the end of a scope on its closing brace, even where the only way there is a jump.
  Excerpt statementLeavingAt(const Instruction& point) const {
    int steps = 0;
    for (const Instruction* earlier = &point; earlier != nullptr && ++steps < 64; earlier = earlier->getPrevNode()) {
      const DILocation* location = earlier->getDebugLoc();
      if (const auto& jumps = compilation_.facts.at(location).lastJumps; !jumps.empty()) return jumps.front();
      if (location != nullptr && isStoreTo(earlier, "retval")) return {"", location->getLine(), location->getColumn()};
      if (isRealCall(*earlier) && earlier->getDebugLoc() != point.getDebugLoc()) break;
    }
    const DILocation* location = point.getDebugLoc();
    return location != nullptr ? Excerpt{"", location->getLine(), location->getColumn()} : Excerpt{};
  }

  void leave(AllocaInst& local, Instruction& point, bool isThrown) {
    const Holder holder = holders_.lookup(&local);
    const bool onlyKeeps = !compilation_.tracksLosses();
    if (holder.isLibrarys || (onlyKeeps && (holder.hold != Hold::Owned || isThrown))) return;
    const Fate fate = isThrown ? Fate::Thrown : Fate::LeftScope;
    IRBuilder<> builder(&point);
    markHolder(builder, local,
               {.expression = statementLeavingAt(point),
                .fate = onlyKeeps ? Fate::Unknown : fate,
                .holder = holder.name,
                .ownsParameter = holder.isParameter},
               compilation_);
  }

  void leaveVariableLength() {
    std::optional<DominatorTree> dominators;
    for (Instruction& instruction : instructions(function_)) {
      auto* local = dyn_cast<AllocaInst>(&instruction);
      if (local == nullptr || local->isStaticAlloca() || !mayHoldPointers(*local->getAllocatedType())) continue;
      if (!dominators) dominators.emplace(function_);
      const StringRef name = compilation_.variables[variableNumberOf(*local, compilation_)].fact.name.text;
      for (Instruction& end : instructions(function_)) {
        if (!match(&end, m_Intrinsic<Intrinsic::stackrestore>()) || !dominators->dominates(local, &end)) continue;
        IRBuilder<> builder(&end);
        Value* size =
            builder.CreateMul(builder.CreateZExtOrTrunc(local->getArraySize(), builder.getInt64Ty()),
                              builder.getInt64(function_.getDataLayout().getTypeAllocSize(local->getAllocatedType())));
        Marker::create(builder, MarkerKind::LossOfBytes, compilation_,
                       {.expression = statementLeavingAt(end), .fate = Fate::LeftScope, .holder = name}, {local, size});
      }
    }
  }

  /// What a destructor loses, it loses on the jump too.
  void placeDestructors() {
    for (Instruction& instruction : instructions(function_)) {
      const DILocation* location = instruction.getDebugLoc();
      if (!isRealCall(instruction) || covered_.contains(&instruction) || isUnwinding(*instruction.getParent())) {
        continue;
      }
      for (const Excerpt& jump : ArrayRef(compilation_.facts.at(location).lastJumps).take_front()) {
        instruction.setDebugLoc(DILocation::get(function_.getContext(), jump.line, jump.column, location->getScope()));
      }
    }
  }

  SmallVector<AllocaInst*> liveAt(const Instruction& point, function_ref<bool(const Holder&)> isWanted) {
    SmallVector<AllocaInst*> live;
    for (const auto& [local, holder] : holders_) {
      if (isWanted(holder) && scopes_.isSurelyLive(*local, point)) live.push_back(local);
    }
    return live;
  }

  void keep(Instruction& point, bool isLast, Hold least) {
    IRBuilder<> builder(&point);
    for (AllocaInst* local : liveAt(point, [least](const Holder& holder) { return holder.hold >= least; })) {
      markHolder(builder, *local, {.ownsParameter = holders_.lookup(local).isParameter, .isKeptToTheEnd = isLast},
                 compilation_);
    }
    for (AllocaInst* word : addressWords_) {
      if (!scopes_.isSurelyLive(*word, point)) continue;
      Value* none = ConstantPointerNull::get(builder.getPtrTy());
      Marker::create(builder, MarkerKind::Loss, compilation_, {.isKeptToTheEnd = isLast},
                     {builder.CreateLoad(builder.getPtrTy(), word), none, none});
    }
  }

  void keepWhereNeverLeft() {
    const DenseSet<const BasicBlock*> returning = blocksThatMayReturn(function_);
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
    FindFunctionBackedges(function_, backEdges);
    for (const auto& [latch, header] : backEdges) {
      if (!returning.contains(header) && !isPartOfCleanUp(*header)) {
        keep(*const_cast<Instruction*>(latch->getTerminator()), false, Hold::Borrowed);
      }
    }
    for (Instruction* instruction : SmallVector<Instruction*>(make_pointer_range(instructions(function_)))) {
      const Ending ending = isRealCall(*instruction) ? endingOf(cast<CallBase>(*instruction)) : Ending::None;
      if (ending != Ending::None) keep(*instruction, true, ending == Ending::Exits ? Hold::Borrowed : Hold::Owned);
    }
  }

  static bool getsResults(const Value& pointer, const Compilation& compilation) {
    return any_of(pointer.users(), [&](const User* user) {
      const auto* call = isa<StoreInst>(user) ? dyn_cast<CallBase>(user->getOperand(0)) : nullptr;
      return call != nullptr ? mayReturnBlock(*call, compilation)
                             : isa<GetElementPtrInst>(user) && getsResults(*user, compilation);
    });
  }

  /// An exception skips a frame that has nothing else to clean up.
  void addLandingPads() {
    SmallPtrSet<const AllocaInst*, 4> owners;
    for (const auto& [local, holder] : holders_) {
      if (holder.hold == Hold::Owned && !holder.name.empty() &&
          (holder.isParameter || getsResults(*local, compilation_))) {
        owners.insert(local);
      }
    }
    if (owners.empty()) return;
    std::map<SmallVector<AllocaInst*>, std::size_t> groupOf;
    SmallVector<std::pair<SmallVector<AllocaInst*>, SmallVector<CallInst*>>> groups;
    for (Instruction& instruction : instructions(function_)) {
      if (auto* pad = dyn_cast<LandingPadInst>(&instruction)) pad->setCleanup(true);
      auto* call = isRealCall(instruction) ? dyn_cast<CallInst>(&instruction) : nullptr;
      if (call == nullptr || call->doesNotThrow() || call->isMustTailCall() || call->isInlineAsm() ||
          heapCallOf(*call) != HeapCall::None) {
        continue;
      }
      SmallVector<AllocaInst*> live = liveAt(*call, [](const Holder&) { return true; });
      erase_if(live, [&](const AllocaInst* local) { return !owners.contains(local); });
      if (live.empty()) continue;
      const auto [entry, isNew] = groupOf.try_emplace(live, groups.size());
      if (isNew) groups.push_back({live, {}});
      groups[entry->second].second.push_back(call);
    }
    for (const auto& [live, calls] : groups) {
      BasicBlock* pad = landingPad(live, calls.front()->getDebugLoc());
      for (CallInst* call : calls) changeToInvokeAndSplitBasicBlock(call, pad);
    }
  }

  BasicBlock* landingPad(ArrayRef<AllocaInst*> live, const DebugLoc& location) {
    IRBuilder<> builder(BasicBlock::Create(function_.getContext(), "", &function_));
    builder.SetCurrentDebugLocation(location);
    if (!function_.hasPersonalityFn()) {
      // A file that has no handlers of its own may be linked without the C++ library.
      Module& module = *function_.getParent();
      const char* name =
          module.getFunction("__gxx_personality_v0") != nullptr ? "__gxx_personality_v0" : "__gcc_personality_v0";
      function_.setPersonalityFn(
          cast<Constant>(module.getOrInsertFunction(name, FunctionType::get(builder.getInt32Ty(), true)).getCallee()));
    }
    LandingPadInst* exception = builder.CreateLandingPad(StructType::get(builder.getPtrTy(), builder.getInt32Ty()), 0);
    exception->setCleanup(true);
    Instruction* resume = builder.CreateResume(exception);
    for (AllocaInst* local : live) leave(*local, *resume, true);
    return resume->getParent();
  }

  Function& function_;
  const Holders& holders_;
  SmallVector<AllocaInst*> addressWords_;
  Compilation& compilation_;
  Scopes scopes_;
  DenseSet<const Instruction*> covered_;
};

}  // namespace

void markScopeExits(Function& function, const Holders& holders, Compilation& compilation) {
  if (!compilation.facts.isSystem(function.getSubprogram())) ExitMarker(function, holders, compilation).run();
}

}  // namespace belay::compiler
