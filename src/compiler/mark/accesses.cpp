#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/callees.h"
#include "compiler/mark/mark.h"
#include "compiler/markers.h"
#include "compiler/objects.h"
#include "compiler/pools/pools.h"

namespace belay::compiler {
namespace {

using namespace llvm;

struct Access {
  Instruction* instruction;
  Value* pointer;
  Value* size;
  bool write;
};

/// The model of the call that Clang has turned into this intrinsic; null for a struct's copy or initialisation.
const abi::Model* writtenAs(const MemIntrinsic& intrinsic, SourceFacts& facts) {
  using enum abi::Action;
  const abi::Action transfer = isa<MemCpyInst>(intrinsic) ? Copy : Move;
  const abi::Action action = isa<MemTransferInst>(intrinsic) ? transfer : Fill;
  const Facts& here = facts.at(intrinsic.getDebugLoc());
  // A macro may hold both, and a struct may be assigned to itself.
  if (intrinsic.hasMetadata(LLVMContext::MD_tbaa_struct) && !here.accesses.empty()) return nullptr;
  for (const CallFact& call : here.calls) {
    const abi::Effect* effect = call.model != nullptr ? call.model->bulkWrite() : nullptr;
    if (effect != nullptr && effect->action == action && call.model->effects.count == 1) return call.model;
  }
  return nullptr;
}

/// Whether the argument is an object that the prebuilt part of the C++ library is about to use: `this`, a reference,
/// or the tree node of an iterator.
bool isUsedByCxxLibrary(const CallBase& call, unsigned index) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !call.getArgOperand(index)->getType()->isPointerTy()) {
    return false;
  }
  const StringRef name = callee->getName();
  if (name.starts_with("_ZSt18_Rb_tree_")) return true;

  // An empty allocator or tag may lie at the very end of its block.
  return isMemberOfString(name) &&
         std::max(call.getParamDereferenceableBytes(index), call.getParamDereferenceableOrNullBytes(index)) > 1;
}

/// Looks through a variable that is set once. It cannot be asked later, when the optimiser has put constants in the
/// place of locals whose writes were dead.
bool pointsIntoConstant(const Value& pointer) {
  const Value* base = getUnderlyingObject(&pointer);
  const auto* variable =
      isa<LoadInst>(base) ? dyn_cast<AllocaInst>(cast<LoadInst>(base)->getPointerOperand()) : nullptr;
  if (variable != nullptr && !variable->hasNUsesOrMore(32) && isAllocaPromotable(variable) &&
      count_if(variable->users(), IsaPred<StoreInst>) == 1) {
    base = getUnderlyingObject(find_if(variable->users(), IsaPred<StoreInst>)->getOperand(0));
  }
  const auto* global = dyn_cast<GlobalVariable>(base);
  return global != nullptr && global->isConstant() && hasOwnBounds(*global);
}

class AccessMarker {
 public:
  AccessMarker(Function& function, Compilation& compilation)
      : function_(function), layout_(function.getDataLayout()), compilation_(compilation) {}

  void run() {
    SmallVector<std::pair<CallBase*, const abi::Model*>> calls;
    for (Instruction& instruction : instructions(function_)) {
      if (instruction.hasMetadata(LLVMContext::MD_nosanitize) || isUnevaluated(instruction)) continue;
      const abi::Model* model = nullptr;
      if (auto* intrinsic = dyn_cast<MemIntrinsic>(&instruction)) {
        model = writtenAs(*intrinsic, compilation_.facts);
      } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
        model = modelOf(*call);
      }
      if (model != nullptr) {
        calls.emplace_back(cast<CallBase>(&instruction), model);
      } else {
        findAccesses(instruction);
      }
    }
    for (const Access& access : accesses_) ++alike_[keyOf(access)].total;
    for (const Access& access : accesses_) mark(access);
    for (const auto& [call, model] : calls) markLibraryCall(*call, *model, compilation_);
  }

 private:
  using Key = std::tuple<const Facts*, unsigned, Value*>;  // where, whether it writes, and its size

  struct Count {
    unsigned total = 0;
    unsigned seen = 0;
  };

  Value* sizeOf(Type* type) {
    return ConstantInt::get(Type::getInt64Ty(type->getContext()), layout_.getTypeStoreSize(type));
  }

  Key keyOf(const Access& access) const {
    return {&compilation_.facts.at(access.instruction->getDebugLoc()), access.write, access.size};
  }

  /// Clang names a variable only inside its scope, so an access that stays in one needs no check. Subscripts are
  /// marked all the same, which keeps them in step with their facts.
  void add(Instruction& instruction, Value* pointer, Value* size, bool write) {
    if (pointer->getType()->getPointerAddressSpace() != 0) return;
    // A virtual table is in no block. The read of the object's pointer to it is checked, and a bad one faults.
    if (const Value* base = anchorOf(pointer, layout_).anchor;
        isa<LoadInst>(base) && base->getName().starts_with("vtable")) {
      return;
    }
    const auto* bytes = dyn_cast<ConstantInt>(size);
    const bool hasSubscript = !compilation_.facts.at(instruction.getDebugLoc()).accesses.empty() &&
                              isa<GEPOperator>(pointer) &&
                              (isa<Constant>(pointer) || pointer->getName().starts_with("arrayidx"));
    if (bytes != nullptr && !hasSubscript && !mayBePoisoned(*pointer, compilation_) &&
        liesInVariable(anchorOf(pointer, layout_), bytes->getZExtValue(), layout_)) {
      return;
    }
    accesses_.push_back({&instruction, pointer, size, write});
  }

  void addLanes(IntrinsicInst& call, Value* pointer, Value* mask, Type* vector, bool write) {
    IRBuilder<> builder(&call);
    Type* element = vector->getScalarType();
    for (unsigned lane = 0; lane < cast<FixedVectorType>(vector)->getNumElements(); ++lane) {
      Value* size =
          builder.CreateSelect(builder.CreateExtractElement(mask, lane), sizeOf(element), builder.getInt64(0));
      add(call, builder.CreateConstGEP1_64(element, pointer, lane), size, write);
    }
  }

  void findAccesses(Instruction& instruction) {
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      add(instruction, load->getPointerOperand(), sizeOf(load->getType()), false);
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      add(instruction, store->getPointerOperand(), sizeOf(store->getValueOperand()->getType()), true);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      add(instruction, instruction.getOperand(0), sizeOf(instruction.getOperand(1)->getType()), true);
    } else if (auto* fill = dyn_cast<MemIntrinsic>(&instruction)) {
      Value* size = IRBuilder<>(fill).CreateZExtOrTrunc(fill->getLength(), Type::getInt64Ty(fill->getContext()));
      if (auto* copy = dyn_cast<MemTransferInst>(fill)) add(instruction, copy->getRawSource(), size, false);
      add(instruction, fill->getRawDest(), size, true);
    } else if (auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
      if (intrinsic->getIntrinsicID() == Intrinsic::masked_load) {
        addLanes(*intrinsic, intrinsic->getArgOperand(0), intrinsic->getArgOperand(1), intrinsic->getType(), false);
      } else if (intrinsic->getIntrinsicID() == Intrinsic::masked_store) {
        addLanes(*intrinsic, intrinsic->getArgOperand(1), intrinsic->getArgOperand(2),
                 intrinsic->getArgOperand(0)->getType(), true);
      }
    } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
      for (unsigned index = 0; index < call->arg_size(); ++index) {
        if (call->isByValArgument(index)) {
          add(instruction, call->getArgOperand(index), sizeOf(call->getParamByValType(index)), false);
        }
        if (isUsedByCxxLibrary(*call, index)) {
          add(instruction, call->getArgOperand(index), sizeOf(Type::getInt8Ty(call->getContext())), false);
        }
      }
    }
  }

  /// Accesses that look alike at one location are paired with their facts in order.
  const AccessFact* factFor(const Access& access) {
    const auto* bytes = dyn_cast<ConstantInt>(access.size);
    SmallVector<const AccessFact*> fitting;
    const AccessFact* fallback = nullptr;
    for (const AccessFact& fact : compilation_.facts.at(access.instruction->getDebugLoc()).accesses) {
      if (fact.write != access.write) continue;
      fallback = &fact;
      if (bytes != nullptr && bytes->getZExtValue() == fact.size) fitting.push_back(&fact);
    }
    Count& count = alike_[keyOf(access)];
    const unsigned index = count.seen++;
    if (fitting.empty()) return fallback;
    return fitting.size() == count.total ? fitting[index] : fitting.back();
  }

  /// The one subscript that every fact at this place has out of range, where Clang has folded it away.
  const SubscriptFact* foldedSubscript(const Access& access) const {
    if (!isa<Constant>(access.pointer)) return nullptr;
    const SubscriptFact* found = nullptr;
    for (const AccessFact& fact : compilation_.facts.at(access.instruction->getDebugLoc()).accesses) {
      if (fact.write != access.write) continue;
      if (!fact.outOfRange) return nullptr;
      found = &*fact.outOfRange;
    }
    return found;
  }

  /// Finds the outermost struct that the pointer selects a member of.
  void measureObject(Value* pointer, MarkedSite& site) const {
    APInt offset(64, 0);
    for (auto* step = dyn_cast<GetElementPtrInst>(pointer);
         step != nullptr && step->accumulateConstantOffset(layout_, offset);
         step = dyn_cast<GetElementPtrInst>(step->getPointerOperand())) {
      if (!step->getSourceElementType()->isStructTy() || step->getNumIndices() < 2) continue;
      const std::uint64_t size = layout_.getTypeAllocSize(step->getSourceElementType());
      if (offset.uge(size) || size > INT32_MAX) return;
      site.objectBefore = static_cast<std::int32_t>(offset.getZExtValue());
      site.objectAfter = static_cast<std::int32_t>(size - offset.getZExtValue());
    }
  }

  void mark(const Access& access) {
    IRBuilder<> builder(access.instruction);
    MarkedSite site{.flags = static_cast<std::uint8_t>(access.write ? abi::kWrite : 0)};
    if (access.write && pointsIntoConstant(*access.pointer)) site.flags |= abi::kMayFault;
    measureObject(access.pointer, site);
    if (const AccessFact* fact = factFor(access)) site.expression = fact->expression;
    if (const SubscriptFact* subscript = foldedSubscript(access)) {
      markSubscript(builder, *subscript, access.pointer, builder.getInt64(subscript->constantIndex.value_or(0)),
                    builder.getInt64(subscript->count), compilation_);
    }
    Marker::create(builder, MarkerKind::Access, compilation_, site, {access.pointer, access.size});
  }

  Function& function_;
  const DataLayout& layout_;
  Compilation& compilation_;
  SmallVector<Access> accesses_;
  DenseMap<Key, Count> alike_;
};

}  // namespace

bool isUnevaluated(const Instruction& instruction) {
  const Instruction* step = &instruction;
  for (int steps = 0; steps < 16 && step->hasOneUse() && !step->mayHaveSideEffects(); ++steps) {
    step = cast<Instruction>(step->user_back());
    const auto* call = dyn_cast<CallBase>(step);
    if (call != nullptr) {
      return is_contained({Intrinsic::is_constant, Intrinsic::objectsize, Intrinsic::assume}, call->getIntrinsicID());
    }
  }
  return false;
}

void markAccesses(Function& function, Compilation& compilation) { AccessMarker(function, compilation).run(); }

}  // namespace belay::compiler
