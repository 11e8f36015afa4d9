#include "compiler/signatures/call_shapes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include "abi/shapes.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Class;

Class classOf(const Type& type) {
  if (type.isVoidTy()) return Class::Void;
  if (type.isPointerTy()) return Class::Pointer;
  if (type.isIntegerTy()) return Class::Integer;
  if (type.isX86_FP80Ty()) return Class::Extended;
  if (!type.isAggregateType()) return Class::Floating;
  SmallVector<Class, 2> halves;
  for (const Type* half : type.subtypes()) halves.push_back(half->isPointerTy() ? Class::Integer : classOf(*half));
  return !halves.empty() && all_equal(halves) ? halves.front() : Class::Mixed;
}

class ShapeWriter {
 public:
  ShapeWriter(const DataLayout& layout, AttributeList attributes) : layout_(layout), attributes_(attributes) {}

  /// A result in memory also takes a parameter, for its address.
  void addResult(Type* type) {
    Type* inMemory = attributes_.getParamStructRetType(0);
    inMemory != nullptr ? add(Class::Memory, inMemory) : add(classOf(*type), type);
  }

  void addParameter(unsigned index, Type* type, bool isPromoted) {
    if (Type* inMemory = attributes_.getParamByValType(index)) {
      add(Class::Memory, inMemory);
    } else {
      add(isPromoted && type->isIntegerTy(32) ? Class::Promoted : classOf(*type), type);
    }
  }

  void add(Class of, Type* type = nullptr) {
    text += static_cast<char>(of);
    text += utostr(type != nullptr && type->isSized() ? layout_.getTypeStoreSize(type).getFixedValue() : 0);
  }

  std::string text;

 private:
  const DataLayout& layout_;
  AttributeList attributes_;
};

std::string spell(abi::Shape::Part part) {
  using enum Class;
  static constexpr std::pair<abi::Shape::Part, StringRef> kNames[] = {
      {{Void, 0}, "void"},      {{Integer, 1}, "char"},    {{Integer, 2}, "short"},         {{Integer, 4}, "int"},
      {{Promoted, 4}, "int"},   {{Integer, 8}, "long"},    {{Pointer, 8}, "void *"},        {{More, 0}, "..."},
      {{Floating, 4}, "float"}, {{Floating, 8}, "double"}, {{Extended, 10}, "long double"},
  };
  const auto* known = find_if(kNames, [part](const auto& name) { return name.first == part; });
  return known != std::end(kNames) ? known->second.str() : "<" + utostr(part.size) + " bytes>";
}

}  // namespace

std::string shapeOf(const Function& function, bool isPromoted) {
  ShapeWriter shape(function.getDataLayout(), function.getAttributes());
  shape.addResult(function.getReturnType());
  for (const Argument& parameter : function.args()) {
    shape.addParameter(parameter.getArgNo(), parameter.getType(), isPromoted);
  }
  if (function.isVarArg()) shape.add(Class::More);
  return shape.text;
}

std::string shapeOf(const CallBase& call) {
  ShapeWriter shape(call.getDataLayout(), call.getAttributes());
  if (call.use_empty() && !call.hasStructRetAttr()) shape.text += abi::kIgnoresResult;
  shape.addResult(call.getType());
  // Clang makes a call without a prototype as a variadic one.
  const FunctionType& type = *call.getFunctionType();
  for (const Use& argument : call.args()) {
    if (argument.getOperandNo() == type.getNumParams()) shape.add(Class::More);
    shape.addParameter(argument.getOperandNo(), argument->getType(), type.isVarArg());
  }
  return shape.text;
}

std::string spell(StringRef shape) {
  abi::Shape parts(shape);
  const abi::Shape::Part result = parts.take();
  if (result.of == Class::Memory) parts.take();
  SmallVector<std::string> parameters;
  for (abi::Shape::Part part = parts.take(); part.of != Class::Void; part = parts.take()) {
    parameters.push_back(spell(part));
  }
  return spell(result) + " (" + (parameters.empty() ? "void" : join(parameters, ", ")) + ")";
}

}  // namespace belay::compiler
