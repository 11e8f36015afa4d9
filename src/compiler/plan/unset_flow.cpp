#include "compiler/plan/unset_flow.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include "abi/entry_points.h"
#include "compiler/callees.h"
#include "compiler/objects.h"
#include "compiler/plan/lanes.h"
#include "compiler/plan/transfers.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::uint64_t kLargestValue = 256;
constexpr std::size_t kLookBack = 16;

bool mayRunCheckedCode(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  return isRealCall(call) && !call.isInlineAsm() && (callee == nullptr || !callee->hasFnAttribute(kLibraryAttribute));
}

/// Whether the instruction's value is worked out from its operands alone.
bool computes(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallBase>(&instruction)) {
    return isa<IntrinsicInst>(call) && call->doesNotAccessMemory() &&
           !is_contained({Intrinsic::is_constant, Intrinsic::objectsize}, call->getIntrinsicID());
  }
  return !isa<LoadInst, AllocaInst, AtomicRMWInst, AtomicCmpXchgInst, VAArgInst, LandingPadInst>(instruction);
}

/// An alias scope that nothing is said to be outside of. Where accesses merge, it stays only if all have it.
MDNode* allSetScope(LLVMContext& context) {
  MDBuilder builder(context);
  return builder.createAliasScope("belay.all-set", builder.createAliasScopeDomain("belay.shadow"));
}

/// An index or a condition is a use in the source, however the optimiser has come to work it out.
bool choosesPointer(const Use& use) {
  const User* user = use.getUser();
  return user->getType()->isPointerTy() && !use->getType()->isPointerTy() && isa<GetElementPtrInst, SelectInst>(user);
}

}  // namespace

bool hasState(Type& type, const DataLayout& layout) {
  if (!type.isSized() || type.isX86_AMXTy() || type.isTargetExtTy()) return false;
  const std::uint64_t size = layout.getTypeStoreSize(&type);
  return size != 0 && size <= kLargestValue;
}

bool isAlwaysSet(const Value& pointer) {
  const Value* base = getUnderlyingObject(&pointer);
  const auto* global = dyn_cast<GlobalVariable>(base);
  const auto* parameter = dyn_cast<Argument>(base);
  return !isPlainPointer(*pointer.getType()) || (global != nullptr && global->isConstant()) ||
         (isa<LoadInst>(base) && base->getName().starts_with("vtable")) ||
         (parameter != nullptr && parameter->hasByValAttr() &&
          parameter->getParent()->hasFnAttribute(kKeepsParameters));
}

void markAsAllSet(Instruction& access) {
  MDNode* own = MDNode::get(access.getContext(), allSetScope(access.getContext()));
  access.setMetadata(LLVMContext::MD_alias_scope,
                     MDNode::concatenate(access.getMetadata(LLVMContext::MD_alias_scope), own));
}

bool isMarkedAsAllSet(const Instruction& access) {
  const MDNode* scopes = access.getMetadata(LLVMContext::MD_alias_scope);
  return scopes != nullptr && is_contained(scopes->operands(), allSetScope(access.getContext()));
}

bool passesStateBack(const ReturnInst& exit) {
  return exit.getReturnValue() != nullptr && resultCarriesState(*exit.getFunction()) && !isTailCall(exit.getPrevNode());
}

bool carriesState(const CallBase& call, unsigned argument) {
  return mayRunCheckedCode(call) && argument < call.getFunctionType()->getNumParams() &&
         !call.paramHasAttr(argument, Attribute::NoUndef) && !call.isPassPointeeByValueArgument(argument) &&
         !call.paramHasAttr(argument, Attribute::StructRet);
}

bool resultCarriesState(const CallBase& call) {
  return mayRunCheckedCode(call) && !call.hasRetAttr(Attribute::NoUndef) &&
         !call.getAttributes().hasRetAttr(kSetResult);
}

bool resultCarriesState(const Function& function) {
  return !function.hasRetAttribute(Attribute::NoUndef) && !function.getAttributes().hasRetAttr(kSetResult);
}

UnsetFlow::UnsetFlow(Function& function, const DominatorTree* dominators) : dominators_(dominators) {
  for (Instruction& instruction : function.getEntryBlock()) {
    if (auto* local = dyn_cast<AllocaInst>(&instruction)) findPrivate(*local);
  }
  for (const Argument& parameter : function.args()) {
    if (!parameter.hasAttribute(Attribute::NoUndef) && !parameter.hasPointeeInMemoryValueAttr() &&
        hasState(*parameter.getType(), function.getDataLayout())) {
      arrive(parameter);
    }
  }
  for (Instruction& instruction : instructions(function)) {
    const MarkerKind kind = markerKindOf(instruction);
    if (kind == MarkerKind::Unset) {
      add(&instruction, {.variable = Marker(cast<CallInst>(instruction)).number()});
    } else if (kind == MarkerKind::Use) {
      const Marker use(cast<CallInst>(instruction));
      if (dominators != nullptr && use.operandCount() == 1 && uses_[use.operand(0)].size() < kLookBack) {
        uses_[use.operand(0)].push_back(&instruction);
      }
    } else if (isArrival(instruction)) {
      arrive(instruction);
    }
  }
  spread();
}

void UnsetFlow::spread() {
  while (!pending_.empty()) {
    const Value* value = pending_.pop_back_val();
    if (const auto loads = loads_.find(value); isa<AllocaInst>(value)) {
      for (const LoadInst* load : loads != loads_.end() ? ArrayRef(loads->second) : ArrayRef<const LoadInst*>()) {
        add(load, of(value));
      }
      continue;
    }
    for (const Use& use : value->uses()) follow(use);
  }
}

void UnsetFlow::findPrivate(AllocaInst& local) {
  const DataLayout& layout = local.getDataLayout();
  SmallVector<Value*, 8> pointers{&local};
  SmallVector<const LoadInst*, 2> loads;
  const auto fits = [&](Value* pointer, Type* type) {
    return hasState(*type, layout) && liesInVariable(anchorOf(pointer, layout), layout.getTypeStoreSize(type), layout);
  };
  const auto isDirect = [&](User* user, Value* pointer) {
    if (auto* step = dyn_cast<GetElementPtrInst>(user)) {
      pointers.push_back(step);
      return step->hasAllConstantIndices();
    }
    if (auto* load = dyn_cast<LoadInst>(user)) {
      loads.push_back(load);
      return fits(pointer, load->getType());
    }
    if (auto* store = dyn_cast<StoreInst>(user)) {
      return store->getValueOperand() != pointer && fits(pointer, store->getValueOperand()->getType());
    }
    const auto* fill = dyn_cast<MemSetInst>(user);
    const auto* length = fill != nullptr ? dyn_cast<ConstantInt>(fill->getLength()) : nullptr;
    return isa<LifetimeIntrinsic>(user) ||
           (length != nullptr && liesInVariable(anchorOf(pointer, layout), length->getZExtValue(), layout));
  };
  if (!local.isStaticAlloca()) return;
  for (std::size_t next = 0; next < pointers.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
    Value* pointer = pointers[next];
    if (!all_of(pointer->users(), [&](User* user) { return isDirect(user, pointer); })) return;
  }
  for (const Value* pointer : pointers) private_[pointer] = &local;
  loads_[&local] = std::move(loads);
}

bool UnsetFlow::isArrival(const Instruction& instruction) const {
  if (!isa<LoadInst, CallBase>(instruction) || !hasState(*instruction.getType(), instruction.getDataLayout())) {
    return false;
  }
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    return privateLocal(load->getPointerOperand()) == nullptr && !isAlwaysSet(*load->getPointerOperand()) &&
           !load->hasMetadata(LLVMContext::MD_nosanitize) && !isMarkedAsAllSet(*load);
  }
  return resultCarriesState(cast<CallBase>(instruction));
}

void UnsetFlow::arrive(const Value& value) {
  const unsigned tag = tags_.size() % abi::kTagCount;
  tags_[&value] = tag;
  add(&value, {.tags = 1U << tag});
}

void UnsetFlow::add(const Value* value, Lineage lineage) {
  if (!lineage) return;
  lineage.isComputed |= !value->getType()->isPointerTy() || isa<AllocaInst, Argument>(value) ||
                        (isa<CallBase>(value) && !isMarker(*value));
  Lineage& known = lineages_[value];
  if ((lineage.tags & ~known.tags) == 0 && (known.variable || !lineage.variable) &&
      (known.isComputed || !lineage.isComputed)) {
    return;
  }
  known = {known.tags | lineage.tags, known.variable ? known.variable : lineage.variable,
           known.isComputed || lineage.isComputed};
  pending_.push_back(value);
}

void UnsetFlow::follow(const Use& use) {
  const auto& user = *cast<Instruction>(use.getUser());
  if (const auto* store = dyn_cast<StoreInst>(&user)) {
    const AllocaInst* local = privateLocal(store->getPointerOperand());
    if (local != nullptr && use.getOperandNo() == 0) add(local, at(use));
  } else if (const auto* fill = dyn_cast<MemSetInst>(&user)) {
    const AllocaInst* local = privateLocal(fill->getRawDest());
    if (local != nullptr && markerKindOf(*use) == MarkerKind::Unset) add(local, at(use));
  } else if (computes(user) && hasState(*user.getType(), user.getDataLayout())) {
    add(&user, at(use));
  }
}

Lineage UnsetFlow::at(const Value* value, const Instruction& point) const {
  const Lineage lineage = isa<AllocaInst>(value) ? Lineage{} : of(value);
  const auto uses = lineage ? uses_.find(value) : uses_.end();
  const auto comesFirst = [&](const Instruction* use) { return use != &point && dominators_->dominates(use, &point); };
  return uses != uses_.end() && any_of(uses->second, comesFirst) ? Lineage{} : lineage;
}

Lineage UnsetFlow::at(const Use& operand) const {
  const auto* user = cast<Instruction>(operand.getUser());
  if (choosesPointer(operand)) return {};
  const auto* merge = dyn_cast<PHINode>(user);
  return at(operand.get(), merge != nullptr ? *merge->getIncomingBlock(operand)->getTerminator() : *user);
}

}  // namespace belay::compiler
