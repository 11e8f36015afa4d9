#include "compiler/emit/lower/assembly.h"

#include <llvm/IR/InlineAsm.h>

namespace belay::compiler {

using namespace llvm;

void Assembly::addResult(StringRef constraint, Type* type) {
  (resultConstraints_ += constraint) += ',';
  results_.push_back(type);
}

unsigned Assembly::operand(Value* value, std::string constraint, Type* inMemory) {
  const auto isSame = [&](const Operand& known) { return known.value == value && known.constraint == constraint; };
  const auto index = static_cast<unsigned>(find_if(operands_, isSame) - operands_.begin());
  if (index == operands_.size()) operands_.push_back({value, std::move(constraint), inMemory});
  return results_.size() + index;
}

std::string Assembly::inRegister(Value* value, StringRef width) {
  // So that a pointer and its address share a register.
  if (auto* address = dyn_cast<PtrToIntInst>(value);
      address != nullptr && address->getType()->isIntegerTy(64) && address->getPointerAddressSpace() == 0) {
    value = address->getPointerOperand();
  }
  return ("${" + Twine(operand(value, value->getType()->isVectorTy() ? "x" : "r", nullptr)) + width + "}").str();
}

std::string Assembly::inMemory(Value* pointer, Type* type) {
  return ("${" + Twine(operand(pointer, "*m", type)) + "}").str();
}

std::string Assembly::symbol(Constant* address) {
  return ("${" + Twine(operand(address, "^Ws", nullptr)) + ":p}").str();
}

unsigned Assembly::registerCount() const {
  unsigned count = results_.size();
  for (const Operand& each : operands_)
    count += each.inMemory != nullptr ? 2 : static_cast<unsigned>(each.constraint == "r");
  return count;
}

SmallVector<Value*, 2> Assembly::insert(IRBuilderBase& builder, bool makesCalls) const {
  std::string constraints = resultConstraints_;
  SmallVector<Value*, 6> values;
  SmallVector<Type*, 6> types;
  for (const Operand& each : operands_) {
    (constraints += each.constraint) += ',';
    types.push_back(values.emplace_back(each.value)->getType());
  }
  Type* result = results_.size() == 1 ? results_.front() : StructType::get(builder.getContext(), results_);
  FunctionType* type = FunctionType::get(results_.empty() ? builder.getVoidTy() : result, types, false);
  CallInst* call = builder.CreateCall(
      InlineAsm::get(type, StringRef(text_).drop_back(), constraints + "~{r11},~{flags},~{memory}", true, makesCalls),
      values);
  call->setDoesNotThrow();
  for (const auto [index, each] : enumerate(operands_)) {
    if (each.inMemory == nullptr) continue;
    call->addParamAttr(index, Attribute::get(builder.getContext(), Attribute::ElementType, each.inMemory));
  }
  SmallVector<Value*, 2> made;
  for (unsigned index = 0; index < results_.size(); ++index) {
    made.push_back(results_.size() == 1 ? call : builder.CreateExtractValue(call, index));
  }
  return made;
}

}  // namespace belay::compiler
