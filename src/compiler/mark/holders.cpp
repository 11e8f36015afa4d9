#include "compiler/mark/holders.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/callees.h"
#include "compiler/mark/mark.h"
#include "compiler/objects.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

/// The standard library's types that keep the user's pointers as they are, or count references.
bool isLibrarysOwn(const Type& type) {
  const auto* structure = dyn_cast<StructType>(type.isArrayTy() ? type.getArrayElementType() : &type);
  StringRef name = structure != nullptr && structure->hasName() ? structure->getName().split('.').second : "";
  if (!name.consume_front("std::") && !name.starts_with("__gnu_cxx::")) return false;
  name.consume_front("__1::");
  return !is_contained({"pair", "tuple", "array", "optional", "atomic", "shared_ptr", "__shared_ptr"},
                       name.split('.').first);
}

class Finder {
 public:
  Finder(const Compilation& compilation, const OwningParameters& owning, Holders& holders)
      : compilation_(compilation), owning_(owning), holders_(holders) {}

  /// Returns whether the variable's hold has become stronger.
  bool update(AllocaInst& local, Holder& holder) {
    const Hold before = holder.hold;
    for (const User* user : local.users()) {
      if (const auto* store = dyn_cast<StoreInst>(user)) {
        holder.hold = std::max(holder.hold, holdOf(*store->getValueOperand()));
      }
    }
    return holder.hold != before;
  }

 private:
  [[nodiscard]] Hold holdOf(const Value& value) const {
    SmallVector<const Value*, 2> bases;
    getUnderlyingObjects(&value, bases, nullptr, 0);
    Hold hold = Hold::None;
    for (const Value* base : bases) hold = std::max(hold, holdOfBase(*base));
    return hold;
  }

  [[nodiscard]] Hold holdOfBase(const Value& base) const {
    if (isa<Constant, AllocaInst>(base) || markerKindOf(base) == MarkerKind::Unset) return Hold::None;
    if (markerKindOf(base) == MarkerKind::Set) return holdOf(*cast<CallInst>(base).getArgOperand(1));
    if (const auto* parameter = dyn_cast<Argument>(&base)) {
      return owning_.contains(parameter) ? Hold::Owned : Hold::None;
    }
    if (const auto* call = dyn_cast<CallBase>(&base)) {
      return mayReturnBlock(*call, compilation_) ? Hold::Owned : Hold::Borrowed;
    }
    auto* source = isa<LoadInst>(base) ? dyn_cast<AllocaInst>(cast<LoadInst>(base).getOperand(0)) : nullptr;
    if (source != nullptr && source->getAllocatedType()->isPointerTy()) {
      if (source->getName() == "this.addr") return Hold::None;
      if (const auto* known = holders_.find(source); known != holders_.end()) return known->second.hold;
    }
    return Hold::Borrowed;
  }

  const Compilation& compilation_;
  const OwningParameters& owning_;
  Holders& holders_;
};

}  // namespace

bool mayReturnBlock(const CallBase& call, const Compilation& compilation) {
  if (!isRealCall(call) || !isPlainPointer(*call.getType()) || call.getRetDereferenceableBytes() != 0) {
    return heapCallOf(call) == HeapCall::Allocate;
  }
  if (heapCallOf(call) != HeapCall::None) return true;
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr) return true;
  const StringRef name = callee->getName();
  const abi::Model* model = modelOf(call);
  const bool returnsArgument =
      model != nullptr && model->isBuiltIn && model->failure == abi::Failure::Never && isWhollyModelled(call);
  if (returnsArgument || name.starts_with("__cxa_") || name.ends_with("_location") || name.ends_with("_loc")) {
    return false;
  }
  return !compilation.facts.isSystem(callee->getSubprogram()) || name.contains("7release") ||
         name.contains("8exchange") || name.contains("8allocate");
}

bool mayBeAddress(const Value& value, int depth) {
  if (value.getType()->isPointerTy() || isa<PtrToIntInst>(value)) return !isa<Constant>(value);
  return isa<BinaryOperator>(value) && depth > 0 &&
         any_of(cast<User>(value).operand_values(),
                [depth](const Value* operand) { return mayBeAddress(*operand, depth - 1); });
}

Holders findHolders(Function& function, Compilation& compilation, const OwningParameters& owning) {
  Holders holders;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local == nullptr || !local->isStaticAlloca() || local->getName() == "retval" ||
        local->getName().contains("coerce")) {
      continue;
    }
    Type& type = *local->getAllocatedType();
    const bool isScalar = isPlainPointer(type);
    if (!isScalar && (!type.isAggregateType() || !mayHoldPointers(type))) continue;
    const VariableFact& fact = compilation.variables[variableNumberOf(*local, compilation)].fact;
    const bool isSimple = isScalar && isAllocaPromotable(local);
    if (isSimple && (fact.type == nullptr || fact.name.text.starts_with("__") || local->getName() == "this.addr")) {
      continue;
    }
    holders[local] = {.hold = isSimple ? Hold::None : Hold::Owned,
                      .name = fact.storage == abi::Storage::Temporary ? "" : fact.name.text,
                      .isParameter = local->getName().ends_with(".addr"),
                      .isLibrarys = isLibrarysOwn(type)};
  }
  Finder finder(compilation, owning, holders);
  for (bool changed = true; changed;) {
    changed = false;
    for (auto& [local, holder] : holders) changed |= holder.hold != Hold::Owned && finder.update(*local, holder);
  }
  holders.remove_if([](const auto& entry) { return entry.second.hold == Hold::None; });
  return holders;
}

void markHolder(IRBuilderBase& builder, AllocaInst& local, const MarkedSite& site, Compilation& compilation) {
  compilation.sites.push_back(site);
  const unsigned number = compilation.sites.size() - 1;
  Value* size = builder.getInt64(knownSize(local, local.getDataLayout()).value_or(0));
  const Marker whole = Marker::create(builder, MarkerKind::LossOfBytes, number, {&local, size});
  if (splitLossOfBytes(whole, site.fate == abi::Fate::Unknown ? nullptr : isLibrarysOwn)) whole.erase();
}

}  // namespace belay::compiler
