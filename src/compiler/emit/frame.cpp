#include "compiler/emit/frame.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/callees.h"
#include "compiler/objects.h"
#include "compiler/plan/transfers.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::kGranuleSize;
using abi::Lane;

constexpr std::uint64_t kMostInlineGranules = 8;

/// A personality routine that tells the runtime of each frame that is unwound, and otherwise acts as `own`.
Function* personalityWrapping(Constant* own, Module& module) {
  const std::string name =
      (BELAY_PERSONALITY "." + (own != nullptr ? own->stripPointerCasts()->getName() : "none")).str();
  if (Function* known = module.getFunction(name)) return known;
  IRBuilder<> builder(module.getContext());
  PointerType* pointer = builder.getPtrTy();
  SmallVector<Type*, 8> parameters{builder.getInt32Ty(), builder.getInt32Ty(), builder.getInt64Ty(), pointer, pointer};
  Function* wrapper = Function::Create(FunctionType::get(builder.getInt32Ty(), parameters, false),
                                       GlobalValue::LinkOnceODRLinkage, name, module);
  wrapper->setVisibility(GlobalValue::HiddenVisibility);
  wrapper->setComdat(module.getOrInsertComdat(name));
  wrapper->setUWTableKind(UWTableKind::Default);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", wrapper));

  SmallVector<Value*, 8> arguments(make_pointer_range(wrapper->args()));
  arguments.push_back(own != nullptr ? own : ConstantPointerNull::get(pointer));
  // Weak, so that a C program does not come to need the unwinder.
  for (const StringRef symbol : {"_Unwind_GetGR", "_Unwind_GetCFA"}) {
    GlobalValue* known = module.getNamedValue(symbol);
    arguments.push_back(known != nullptr ? known
                                         : Function::Create(FunctionType::get(builder.getInt64Ty(), true),
                                                            GlobalValue::ExternalWeakLinkage, symbol, module));
  }
  parameters.append(3, pointer);
  builder.CreateRet(builder.CreateCall(
      module.getOrInsertFunction(BELAY_PERSONALITY, FunctionType::get(builder.getInt32Ty(), parameters, false)),
      arguments));
  return wrapper;
}

/// Whether nothing between here and the function's return could look at a local's record.
bool leadsStraightOut(const Instruction& from) {
  int blocksLeft = 4;
  for (const Instruction* next = from.getNextNode(); !isa<ReturnInst>(next);) {
    if (isa<CallBase>(next) && !isa<IntrinsicInst>(next)) return false;
    if (!next->isTerminator()) {
      next = next->getNextNode();
    } else if (next->getNumSuccessors() == 1 && --blocksLeft > 0) {
      next = &next->getSuccessor(0)->front();
    } else {
      return false;
    }
  }
  return true;
}

class FrameEmitter {
 public:
  FrameEmitter(Code& code, Descriptors& descriptors, const FramePlan& plan)
      : code_(code),
        function_(code.function),
        descriptors_(descriptors),
        plan_(plan),
        debug_(*function_.getParent(), false) {}

  void emit() {
    findExits();
    layOut();
    enter();
    for (const Slot& slot : slots_) followScope(slot);
    for (AllocaInst* local : plan_.variableLength) replaceVariableLength(*local);
    for (Instruction* exit : exits_) leave(*exit);
    for (IntrinsicInst* change : plan_.stackChanges) {
      if (stackInUse_ != nullptr) deferStackChange(*change);
    }
    for (const Slot& slot : slots_) replace(*slot.local, frame_, slot.offset);
    function_.setPersonalityFn(personalityWrapping(
        function_.hasPersonalityFn() ? function_.getPersonalityFn() : nullptr, *function_.getParent()));
    function_.addFnAttr("frame-pointer", "all");
  }

 private:
  struct Slot {
    AllocaInst* local;
    std::uint64_t offset;
    std::uint64_t size;
    bool isBlock;

    [[nodiscard]] std::uint64_t granules() const { return abi::paddedSize(size) / kGranuleSize; }
  };

  void findExits() {
    for (Instruction& instruction : instructions(function_)) {
      // A tail call's callee uses none of this frame's locals.
      if (isa<ReturnInst>(instruction)) {
        exits_.push_back(isTailCall(instruction.getPrevNode()) ? instruction.getPrevNode() : &instruction);
      }
    }
  }

  void layOut() {
    const auto place = [this](AllocaInst* local, bool isBlock) {
      const std::uint64_t size = knownSize(*local, function_.getDataLayout()).value_or(0);
      const Align alignment = std::max(local->getAlign(), Align(isBlock ? kGranuleSize : 8));
      alignment_ = std::max(alignment_, alignment);
      slots_.push_back({local, alignTo(size_, alignment), size, isBlock});
      size_ = slots_.back().offset + (isBlock ? abi::paddedSize(size) : alignTo(size, 8));
    };
    for (AllocaInst* local : plan_.holders) place(local, false);
    if (plan_.blocks.empty()) return;
    // A holder's end pointer never escapes, so holders can be the spare granule.
    size_ = std::max(size_, kGranuleSize);
    blocksStart_ = alignTo(size_, kGranuleSize);
    for (AllocaInst* local : plan_.blocks) place(local, true);
  }

  void enter() {
    BasicBlock& block = function_.getEntryBlock();
    entry_ = &*block.getFirstNonPHIOrDbgOrAlloca();
    code_.SetInsertPoint(&block, block.begin());
    code_.SetCurrentDebugLocation({});
    if (!slots_.empty()) {
      frame_ = code_.CreateAlloca(ArrayType::get(code_.getInt8Ty(), size_), nullptr, "belay.frame");
      frame_->setAlignment(alignment_);
    }
    if (!plan_.variableLength.empty()) stackInUse_ = code_.CreateAlloca(code_.getPtrTy());
    code_.SetInsertPoint(entry_);
    code_.SetCurrentDebugLocation({});
    if (stackInUse_ != nullptr) code_.CreateStore(stackAtEntry_ = code_.CreateStackSave(), stackInUse_);
    if (plan_.blocks.empty()) return;
    Value* start = code_.address(frame_);
    const auto ask = [&] { return code_.call(Entry::enterFrame, {start, code_.getInt64(size_)}); };
    const auto mayNotFit = [&] { return code_.CreateNot(code_.chunkHas(start, abi::kFramesFit)); };
    const auto lookUp = [&] { return code_.recordAt(start); };
    records_ = size_ > abi::kChunkSize ? ask() : code_.ifAny({mayNotFit}, ask, lookUp);
  }

  void fill(Lane lane, const Slot& slot, Value* word) {
    for (std::uint64_t granule = 0; granule < slot.granules(); granule += 2) {
      Value* words = slot.granules() - granule == 1 ? word : code_.CreateVectorSplat(2, word);
      code_.CreateAlignedStore(words, code_.recordWord(records_, lane, slot.offset / kGranuleSize + granule), Align(8));
    }
  }

  void beginScope(const Slot& slot) {
    Value* start = code_.address(frame_, static_cast<std::int64_t>(slot.offset));
    Constant* variable = descriptors_.variable(*slot.local);
    if (slot.granules() > kMostInlineGranules) {
      code_.call(Entry::beginLocal, {start, code_.getInt64(slot.size), variable});
      return;
    }
    fill(Lane::Start, slot, start);
    fill(Lane::NotEnd, slot, code_.CreateNot(code_.address(start, static_cast<std::int64_t>(slot.size))));
    code_.CreateStore(variable, code_.recordWord(records_, Lane::Identity, slot.offset / kGranuleSize));
  }

  void endScope(const Slot& slot) {
    if (slot.granules() > kMostInlineGranules) {
      Value* start = code_.address(frame_, static_cast<std::int64_t>(slot.offset));
      code_.call(Entry::endLocals,
                 {start, code_.address(start, static_cast<std::int64_t>(abi::paddedSize(slot.size)))});
    } else {
      fill(Lane::NotEnd, slot, code_.getInt64(abi::kScopeEnded));
    }
  }

  void followScope(const Slot& slot) {
    bool hasStart = false;
    for (User* user : make_early_inc_range(slot.local->users())) {
      auto* event = dyn_cast<LifetimeIntrinsic>(user);
      if (event == nullptr) continue;
      code_.SetInsertPoint(event);
      const bool isStart = event->getIntrinsicID() == Intrinsic::lifetime_start;
      hasStart |= isStart;
      if (slot.isBlock && isStart) beginScope(slot);
      if (slot.isBlock && !isStart && !leadsStraightOut(*event)) endScope(slot);
      if (event == entry_) entry_ = event->getNextNode();
      event->eraseFromParent();
    }
    if (slot.isBlock && !hasStart) {
      code_.SetInsertPoint(entry_);
      code_.SetCurrentDebugLocation({});
      beginScope(slot);
    }
  }

  void replaceVariableLength(AllocaInst& local) {
    code_.SetInsertPoint(&local);
    Value* count = code_.CreateZExtOrTrunc(local.getArraySize(), code_.getInt64Ty());
    Value* size =
        code_.CreateMul(count, code_.getInt64(function_.getDataLayout().getTypeAllocSize(local.getAllocatedType())));
    const Align alignment = std::max(local.getAlign(), Align(kGranuleSize));
    Value* padded = code_.CreateAnd(code_.address(size, kGranuleSize), ~(kGranuleSize - 1));
    Value* inUse = code_.CreateLoad(code_.getPtrTy(), stackInUse_);
    code_.call(Entry::releaseStack, {code_.CreateStackSave(), inUse});
    code_.CreateStackRestore(inUse);
    AllocaInst* room =
        code_.CreateAlloca(code_.getInt8Ty(), code_.address(padded, static_cast<std::int64_t>(alignment.value())));
    room->setAlignment(alignment);
    code_.CreateStore(code_.CreateStackSave(), stackInUse_);
    code_.call(Entry::beginLocal,
               {code_.address(room, static_cast<std::int64_t>(alignment.value())), size, descriptors_.variable(local)});
    replace(local, room, alignment.value());
  }

  void deferStackChange(IntrinsicInst& change) {
    code_.SetInsertPoint(&change);
    Value* inUse = code_.CreateLoad(code_.getPtrTy(), stackInUse_);
    if (change.getIntrinsicID() == Intrinsic::stacksave) {
      change.replaceAllUsesWith(inUse);
    } else {
      code_.call(Entry::endLocals, {inUse, change.getArgOperand(0)});
      code_.CreateStore(change.getArgOperand(0), stackInUse_);
    }
    change.eraseFromParent();
  }

  void leave(Instruction& exit) {
    code_.SetInsertPoint(&exit);
    if (stackAtEntry_ != nullptr) code_.call(Entry::releaseStack, {code_.CreateStackSave(), stackAtEntry_});
    if (frame_ == nullptr) return;
    if (size_ > 16 * kMostInlineGranules * kGranuleSize) {
      code_.call(Entry::releaseStack, {frame_, code_.address(frame_, static_cast<std::int64_t>(size_))});
      return;
    }
    const auto clear = [this](Value* start, std::uint64_t size, Align alignment) {
      code_.CreateMemSetInline(start, alignment, code_.getInt8(0), code_.getInt64(size));
    };
    for (const Lane lane : {Lane::NotEnd, Lane::Start}) {
      if (records_ != nullptr) {
        clear(code_.recordWord(records_, lane, blocksStart_ / kGranuleSize), (size_ - blocksStart_) / kGranuleSize * 8,
              Align(8));
      }
    }
    clear(code_.noteMarks(frame_), size_ >> abi::kNoteShift, Align(1));
  }

  void replace(AllocaInst& local, AllocaInst* area, std::uint64_t offset) {
    code_.SetInsertPoint(local.isStaticAlloca() ? &*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca() : &local);
    code_.SetCurrentDebugLocation({});
    for (User* user : make_early_inc_range(local.users())) {
      if (auto* event = dyn_cast<LifetimeIntrinsic>(user)) event->eraseFromParent();
    }
    replaceDbgDeclare(&local, area, debug_, DIExpression::ApplyOffset, static_cast<int>(offset));
    replaceDbgValueForAlloca(&local, area, debug_, static_cast<int>(offset));
    local.replaceAllUsesWith(code_.CreateConstGEP1_64(code_.getInt8Ty(), area, offset));
    local.eraseFromParent();
  }

  Code& code_;
  Function& function_;
  Descriptors& descriptors_;
  const FramePlan& plan_;
  DIBuilder debug_;
  SmallVector<Slot> slots_;
  SmallVector<Instruction*> exits_;
  std::uint64_t size_ = 0;
  std::uint64_t blocksStart_ = 0;
  Align alignment_;
  Instruction* entry_ = nullptr;
  AllocaInst* frame_ = nullptr;
  Value* records_ = nullptr;
  Value* stackAtEntry_ = nullptr;
  AllocaInst* stackInUse_ = nullptr;  // where the stack pointer would be, had ended locals given back their room
};

}  // namespace

void emitFrame(Code& code, Descriptors& descriptors, const FramePlan& plan) {
  if (!plan.empty()) FrameEmitter(code, descriptors, plan).emit();
}

}  // namespace belay::compiler
