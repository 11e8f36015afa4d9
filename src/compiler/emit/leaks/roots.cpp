// A scan takes any word of a stack for a pointer, and a frame that stays for long would hide a leak for as long behind
// a stale copy. So around a call that waits or ends the program, a function says which of its words are live.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

#include "abi/losses.h"
#include "compiler/callees.h"
#include "compiler/emit/leaks/leaks.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Roots;

constexpr std::uint64_t kShortestPointer = 6;
constexpr std::uint64_t kLargestRoots = 2048;

std::uint64_t roomFor(const Value& value, const DataLayout& layout) {
  return alignTo(layout.getTypeStoreSize(value.getType()), 8);
}

/// Whether all that the function holds is in its values and its locals of fixed size.
bool hasFixedFrame(const Function& function) {
  const auto varies = [](const Instruction& each) {
    return isa<AllocaInst>(each) && !cast<AllocaInst>(each).isStaticAlloca();
  };
  return !function.callsFunctionThatReturnsTwice() && !function.isVarArg() &&
         !function.hasFnAttribute(kKeepsParameters) && none_of(instructions(function), varies);
}

/// Calls `visit` with each block that the value is live in, and the instruction up to which; null for throughout.
void forEachLiveStretch(const Value& value, function_ref<void(const BasicBlock*, const Instruction*)> visit) {
  SmallVector<std::pair<const BasicBlock*, const Instruction*>, 8> pending;
  for (const Use& use : value.uses()) {
    const auto* user = cast<Instruction>(use.getUser());
    const auto* merge = dyn_cast<PHINode>(user);
    pending.emplace_back(merge != nullptr ? merge->getIncomingBlock(use) : user->getParent(),
                         merge != nullptr ? nullptr : user);
  }
  SmallPtrSet<const BasicBlock*, 8> entered;
  if (const auto* definition = dyn_cast<Instruction>(&value)) entered.insert(definition->getParent());
  while (!pending.empty()) {
    const auto [block, end] = pending.pop_back_val();
    visit(block, end);
    if (!entered.insert(block).second) continue;
    for (const BasicBlock* predecessor : predecessors(block)) pending.emplace_back(predecessor, nullptr);
  }
}

bool hasRoomForPointer(const Value& value, const DataLayout& layout) {
  return value.getType()->isSized() && layout.getTypeStoreSize(value.getType()) >= kShortestPointer;
}

bool mayHoldPointer(const AllocaInst& local) {
  const Type* type = local.getAllocatedType();
  return knownSize(local, local.getDataLayout()) >= kShortestPointer &&
         (type->isAggregateType() || !local.getName().contains(".slot"));
}

}  // namespace

RootsEmitter::RootsEmitter(const Emission& emission, const CallGraphFacts& graph, const DominatorTree& dominators)
    : emission_(emission),
      code_(emission.code),
      dominators_(dominators),
      hasFixedFrame_(hasFixedFrame(code_.function)) {
  if (!emission.compilation.checks(abi::Kind::Leak)) return;
  for (Instruction& instruction : instructions(code_.function)) {
    if (markerKindOf(instruction) == MarkerKind::Loss &&
        Marker(cast<CallInst>(instruction)).site(emission.compilation).isKeptToTheEnd) {
      kept_.emplace_back(cast<CallInst>(instruction));
    }
    if (hasFixedFrame_ && isRealCall(instruction) && isWanted(cast<CallBase>(instruction), graph)) {
      sites_.push_back({cast<CallBase>(&instruction)});
    }
  }
  if (sites_.empty()) return;
  findLiveValues();
  for (Site& site : sites_) complete(site);
}

void RootsEmitter::complete(Site& site) const {
  for (Value* argument : site.call->args()) addValue(site, argument);
  for (const Marker& kept : kept_) {
    if (dominators_.dominates(&kept.call(), site.call)) addValue(site, kept.pointer());
  }
  for (Instruction& instruction : code_.function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local != nullptr && mayHoldPointer(*local) && emission_.scopes.mayBeLive(*local, *site.call)) {
      site.locals.push_back(local);
    }
  }
}

bool RootsEmitter::isWanted(const CallBase& call, const CallGraphFacts& graph) const {
  if (call.isInlineAsm() || call.isMustTailCall() || call.hasByValArgument()) return false;
  const Function* callee = call.getCalledFunction();
  if (graph.waits.contains(callee) || endingOf(call) == Ending::Exits) return true;
  // Whatever `main` calls in another file may be the program's main loop.
  const bool isOtherFiles =
      callee == nullptr || (callee->isDeclaration() && !callee->hasFnAttribute(kLibraryAttribute) &&
                            heapCallOf(call) == HeapCall::None && !callee->getName().starts_with("_ZNS") &&
                            !callee->getName().starts_with("_ZS") && !callee->getName().starts_with("__"));
  return isMain() && emission_.compilation.tracksLosses() && isOtherFiles &&
         emission_.loops.getLoopDepth(call.getParent()) <= 1;
}

void RootsEmitter::addValue(Site& site, Value* value) const {
  Type* type = value->getType();
  if (isa<Constant>(value) || !hasRoomForPointer(*value, code_.function.getDataLayout()) || isMarker(*value)) {
    return;
  }
  Value* base = type->isPointerTy() ? emission_.origins.of(value).base : value;
  if (isa<AllocaInst, Constant>(base)) return;
  site.values.insert(value);
  // A pointer that has left its block says nothing by itself.
  if (base != value && !isMarker(*base) && (isa<Argument>(base) || dominators_.dominates(base, site.call))) {
    site.values.insert(base);
  }
}

RootsEmitter::Points RootsEmitter::findPoints() {
  const DenseSet<const BasicBlock*> returning = blocksThatMayReturn(code_.function);
  // Where the program may end instead of going on, what it would have gone on with is still in scope.
  Points points;
  for (Site& site : sites_) {
    points[site.call->getParent()].emplace_back(site.call, &site);
    const DomTreeNode* fork = dominators_.getNode(site.call->getParent());
    while (fork != nullptr && !returning.contains(fork->getBlock())) fork = fork->getIDom();
    if (fork != nullptr && endingOf(*site.call) == Ending::Exits && fork->getBlock() != site.call->getParent()) {
      points[fork->getBlock()].emplace_back(fork->getBlock()->getTerminator(), &site);
    }
  }
  return points;
}

void RootsEmitter::findLiveValues() {
  const Points points = findPoints();
  const auto follow = [&](Value& value) {
    const auto* definition = dyn_cast<Instruction>(&value);
    forEachLiveStretch(value, [&](const BasicBlock* block, const Instruction* end) {
      const bool isHome = definition != nullptr && definition->getParent() == block;
      for (const auto& [point, site] : points.lookup(block)) {
        if ((end == nullptr || point->comesBefore(end)) && (!isHome || definition->comesBefore(point))) {
          addValue(*site, &value);
        }
      }
    });
  };
  for (Argument& parameter : code_.function.args()) follow(parameter);
  for (Instruction& instruction : instructions(code_.function)) {
    if (!isa<AllocaInst>(instruction) && hasRoomForPointer(instruction, instruction.getDataLayout())) {
      follow(instruction);
    }
  }
}

/// Clears the stale pointers out of the registers, and `alsoStack` from below the frame. It makes the function save all
/// of its caller's registers.
void RootsEmitter::clearRegisters(bool alsoStack) {
  std::string instructions;
  std::string clobbered = "~{flags}";
  const StringRef kRegisters[] = {"rbx", "r12", "r13", "r14", "r15", "rax", "rcx",
                                  "rdx", "rsi", "rdi", "r8",  "r9",  "r10", "r11"};
  for (const StringRef name :
       ArrayRef(kRegisters).take_front(alsoStack ? std::size(kRegisters) : abi::kSavedRegisters / 8)) {
    instructions += formatv("xor %{0}, %{0}\n", name);
    clobbered += (",~{" + name + "}").str();
  }
  code_.CreateCall(InlineAsm::get(FunctionType::get(code_.getVoidTy(), false), instructions, clobbered, true));
  if (alsoStack) code_.call(Entry::wipeStack, {});
}

void RootsEmitter::give(const Site& site, AllocaInst& area, const Provenances& provenances) {
  const DataLayout& layout = code_.function.getDataLayout();
  code_.SetInsertPoint(site.call);
  const auto put = [&](std::uint64_t offset, Value* value) {
    code_.CreateAlignedStore(value, code_.CreateConstGEP1_64(code_.getInt8Ty(), &area, offset), Align(2), true);
  };
  std::uint64_t next = sizeof(Roots);
  for (AllocaInst* local : site.locals) {
    put(std::exchange(next, next + 8), local);
    put(std::exchange(next, next + 8), code_.getInt64(*knownSize(*local, layout)));
  }
  const std::uint64_t firstWord = next;
  const auto putWords = [&](Value* value) { put(std::exchange(next, next + roomFor(*value, layout)), value); };
  for (Value* value : site.values) putWords(value);
  for (AllocaInst* local : site.locals) {
    if (Value* companion = provenances.companionOf(local)) putWords(code_.CreateLoad(code_.getInt64Ty(), companion));
  }
  clearRegisters(site.call->doesNotReturn() ||
                 (isMain() && emission_.loops.getLoopFor(site.call->getParent()) == nullptr));
  const Function* callee = site.call->getCalledFunction();
  put(offsetof(Roots, frame), code_.frameAddress());
  put(offsetof(Roots, stackPointer), code_.CreateStackSave());
  put(offsetof(Roots, returnAddress), code_.CreateIntrinsic(Intrinsic::returnaddress, {}, code_.getInt32(0)));
  put(offsetof(Roots, rangeCount), code_.getInt16(site.locals.size()));
  put(offsetof(Roots, wordCount), code_.getInt16((next - firstWord) / 8));
  put(offsetof(Roots, calleeHoldsNothing),
      code_.getInt32(callee != nullptr && callee->isDeclaration() && onlyWaits(*callee) ? 1 : 0));
  put(offsetof(Roots, seal), code_.CreateAdd(code_.address(&area), code_.getInt64(abi::kRootsSeal)));

  auto* invoke = dyn_cast<InvokeInst>(site.call);
  if (invoke == nullptr) cast<CallInst>(site.call)->setTailCallKind(CallInst::TCK_NoTail);
  for (unsigned way = 0; way < (invoke != nullptr ? 2U : 1U); ++way) {
    code_.SetInsertPoint(invoke != nullptr ? &*invoke->getSuccessor(way)->getFirstInsertionPt()
                                           : site.call->getNextNode());
    put(offsetof(Roots, seal), code_.getInt64(0));
    if (way == 0 && next != firstWord) {
      code_.CreateMemSetInline(code_.CreateConstGEP1_64(code_.getInt8Ty(), &area, firstWord), Align(8),
                               code_.getInt8(0), code_.getInt64(next - firstWord), true);
    }
  }
}

void RootsEmitter::emit(const Provenances& provenances) {
  BasicBlock& entry = code_.function.getEntryBlock();
  const auto addLocal = [&](Type* type) { return new AllocaInst(type, 0, nullptr, Align(8), "", entry.begin()); };
  for (const Marker& kept : kept_) {
    code_.SetInsertPoint(&kept.call());
    if (code_.optimised) code_.CreateStore(kept.pointer(), addLocal(code_.getPtrTy()), true);
  }
  for (Instruction* jump : emission_.compilation.tracksLosses() && hasFixedFrame_ &&
                                   (isMain() || blocksThatMayReturn(code_.function).empty())
                               ? endlessLoopEntries(code_.function)
                               : SmallVector<Instruction*>()) {
    code_.SetInsertPoint(jump);
    clearRegisters(true);
  }
  const auto sizeOf = [&](const Site& site) {
    std::uint64_t size = sizeof(Roots) + 24 * site.locals.size();
    for (const Value* value : site.values) size += roomFor(*value, code_.function.getDataLayout());
    return size;
  };
  std::erase_if(sites_, [&](const Site& site) { return sizeOf(site) > kLargestRoots; });
  if (sites_.empty()) return;
  AllocaInst* area = addLocal(ArrayType::get(code_.getInt8Ty(), sizeOf(*std::ranges::max_element(sites_, {}, sizeOf))));
  code_.SetInsertPoint(entry.getFirstNonPHIOrDbgOrAlloca());
  code_.SetCurrentDebugLocation({});
  code_.CreateStore(code_.getInt64(0), area, true);  // an exception may have skipped an earlier frame's
  for (const Site& site : sites_) give(site, *area, provenances);
  code_.function.addFnAttr("frame-pointer", "all");
}

}  // namespace belay::compiler
