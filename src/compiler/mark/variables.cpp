// Ties each local to its declaration, by where its scope starts or else by its name.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/mark/mark.h"
#include "compiler/markers.h"
#include "compiler/objects.h"

namespace belay::compiler {
namespace {

using namespace llvm;

const DILocation* scopeStartOf(const AllocaInst& local) {
  for (const User* user : local.users()) {
    const auto* event = dyn_cast<IntrinsicInst>(user);
    if (event != nullptr && event->getIntrinsicID() == Intrinsic::lifetime_start) return event->getDebugLoc();
  }
  return local.getDebugLoc();
}

/// Clang adds digits to a name that is taken, and ".addr" to a parameter's.
bool isNamed(StringRef irName, StringRef name) {
  if (!irName.consume_front(name)) return false;
  irName.consume_front(".addr");
  return all_of(irName, isDigit);
}

/// The optimiser replaces a local that is only read by the constant that initialises it, which never leaves scope.
/// That is worth allowing only for a large table.
void keepApartFromInitialiser(AllocaInst& local) {
  constexpr std::uint64_t kLargeTable = 256;
  for (User* user : local.users()) {
    auto* copy = dyn_cast<MemCpyInst>(user);
    auto* source = copy != nullptr ? dyn_cast<GlobalVariable>(copy->getRawSource()) : nullptr;
    if (source == nullptr || !source->getName().starts_with("__const.") ||
        knownSize(*source, local.getDataLayout()) > kLargeTable || !PointerMayBeCaptured(&local, true)) {
      continue;
    }
    source->setConstant(false);
    source->setExternallyInitialized(true);
  }
}

MarkedVariable describe(const AllocaInst& local, Compilation& compilation) {
  const DISubprogram* function = local.getFunction()->getSubprogram();
  const DILocation* start = scopeStartOf(local);
  const Facts& facts = compilation.facts.at(start);
  const std::optional<TypeSize> size = local.getAllocationSize(local.getDataLayout());
  const VariableFact* best = nullptr;
  for (const VariableFact& fact : facts.variables) {
    const bool fits =
        isNamed(local.getName(), fact.name.text) || (local.getName().starts_with("vla") && fact.size == 0);
    if (fits && (best == nullptr || (size && fact.size == size->getKnownMinValue()))) best = &fact;
  }
  if (best != nullptr) return {*best, function};

  MarkedVariable variable = variableNamed(local.getName(), function, start, compilation);
  if (variable.fact.type != nullptr) return variable;
  if (local.getName().empty() || local.getName().contains("tmp") || local.getName().contains('.')) {
    variable.fact.storage = local.isArrayAllocation() ? abi::Storage::Alloca : abi::Storage::Temporary;
    variable.fact.name.text = {};
  }
  if (start != nullptr) variable.fact.name = {variable.fact.name.text, start->getLine(), start->getColumn()};
  if (variable.fact.storage == abi::Storage::Temporary && !facts.calls.empty()) {
    variable.fact.name = facts.calls.back().expression;
  }
  return variable;
}

}  // namespace

MarkedVariable variableNamed(StringRef name, const DISubprogram* function, const DILocation* start,
                             Compilation& compilation) {
  if (function == nullptr) return {};
  const auto& byName =
      compilation.facts.file((start != nullptr ? start->getScope() : function)->getFilename()).localsByName;
  const auto positionOf = [](const VariableFact& fact) { return std::pair(fact.name.line, fact.name.column); };
  const auto first =
      start != nullptr ? std::pair(start->getLine(), start->getColumn()) : std::pair(function->getLine(), 0U);
  const VariableFact* nearest = nullptr;
  for (name = name.split(".addr").first; !name.empty(); name = name.drop_back()) {
    if (const auto found = byName.find(name); found != byName.end()) {
      for (const VariableFact& fact : found->second) {
        if (positionOf(fact) >= first && (nearest == nullptr || positionOf(fact) < positionOf(*nearest))) {
          nearest = &fact;
        }
      }
    }
    if (!isDigit(name.back()) || (nearest != nullptr && start == nullptr)) break;
  }
  if (nearest != nullptr) return {*nearest, function};
  // The name is copied, since the value that has it may go.
  const StringRef kept = MDString::get(function->getContext(), name)->getString();
  return {VariableFact{.name = {kept, function->getLine(), 0}}, function};
}

void attachVariable(AllocaInst& local, const MarkedVariable& variable, Compilation& compilation) {
  compiler::attachVariable(local, compilation.variables.size());
  compilation.variables.push_back(variable);
}

void copyParameters(Function& function, Compilation& compilation, function_ref<bool(const Argument&)> wanted) {
  for (Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr() || !wanted(parameter)) continue;
    if (any_of(function, [](const BasicBlock& block) { return block.getTerminatingMustTailCall() != nullptr; })) {
      function.addFnAttr(kKeepsParameters);
      return;
    }
    Type* type = parameter.getParamByValType();
    BasicBlock& entry = function.getEntryBlock();
    IRBuilder<> builder(&entry, entry.begin());
    builder.SetCurrentDebugLocation({});
    AllocaInst* copy = builder.CreateAlloca(type);
    copy->setAlignment(std::max(parameter.getParamAlign().valueOrOne(), copy->getAlign()));
    attachVariable(*copy, variableNamed(parameter.getName(), function.getSubprogram(), nullptr, compilation),
                   compilation);
    parameter.replaceAllUsesWith(copy);
    // A call that is given the copy may no longer be made a jump.
    for (Instruction& instruction : instructions(function)) {
      if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && call->isTailCall()) {
        call->setTailCall(false);
      }
    }
    builder.SetInsertPoint(entry.getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    builder.CreateMemCpy(copy, copy->getAlign(), &parameter, parameter.getParamAlign(),
                         function.getDataLayout().getTypeAllocSize(type));
  }
}

unsigned variableNumberOf(AllocaInst& local, Compilation& compilation) {
  if (!variableAttachedTo(local)) attachVariable(local, describe(local, compilation), compilation);
  return *variableAttachedTo(local);
}

void markVariables(Function& function, Compilation& compilation) {
  if (compilation.tracksLosses()) giveScopesToBypassed(function, compilation);
  for (Instruction& instruction : instructions(function)) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local == nullptr || (!local->isArrayAllocation() && isAllocaPromotable(local))) continue;
    variableNumberOf(*local, compilation);
    keepApartFromInitialiser(*local);
    // The optimiser would give it an array type by making it anew, without the metadata.
    if (const auto* count = dyn_cast<ConstantInt>(local->getArraySize());
        count != nullptr && local->isArrayAllocation()) {
      local->setAllocatedType(ArrayType::get(local->getAllocatedType(), count->getZExtValue()));
      local->setOperand(0, ConstantInt::get(Type::getInt32Ty(function.getContext()), 1));
    }
  }
  // Otherwise the optimiser takes a pointer to the parameter for one to the caller's struct.
  copyParameters(function, compilation,
                 [](const Argument& parameter) { return PointerMayBeCaptured(&parameter, true); });
}

}  // namespace belay::compiler
