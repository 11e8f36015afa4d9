#include "compiler/frontend/type_facts.h"

#include <clang/AST/DeclCXX.h>

#include "abi/shapes.h"

namespace belay::compiler {
namespace {

using namespace clang;
using abi::Class;

std::uint64_t sizeOf(const ASTContext& context, QualType type) {
  if (type->isReferenceType()) return sizeof(abi::Address);
  return type->isIncompleteType() || !type->isConstantSizeType() ? 0 : context.getTypeSizeInChars(type).getQuantity();
}

/// The type of the one member or base that fills a struct, or null.
QualType soleContentOf(const ASTContext& context, QualType type) {
  const RecordDecl* record = type->getAsRecordDecl();
  if (record == nullptr || !record->isCompleteDefinition()) return {};
  SmallVector<QualType, 4> parts;
  for (const FieldDecl* field : record->fields()) parts.push_back(field->getType());
  if (const auto* derived = dyn_cast<CXXRecordDecl>(record)) {
    for (const CXXBaseSpecifier& base : derived->bases()) parts.push_back(base.getType());
  }
  return parts.size() == 1 && sizeOf(context, parts[0]) == sizeOf(context, type) ? parts[0] : QualType();
}

/// `std::atomic<int>` in one language is `_Atomic int` in the other, and so on.
QualType elementOf(const ASTContext& context, QualType type) {
  const QualType element = context.getBaseElementType(type).getAtomicUnqualifiedType();
  const QualType content = soleContentOf(context, element);
  return content.isNull() ? element : elementOf(context, content);
}

Class classOf(QualType type) {
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType()) return Class::Pointer;
  const auto* record = type->getAsCXXRecordDecl();
  if (type->isIncompleteType() || (record != nullptr && record->isEmpty())) return Class::Opaque;
  if (type->isIntegralOrEnumerationType()) return Class::Integer;
  return type->isFloatingType() || type->isVectorType() ? Class::Floating : Class::Memory;
}

std::string shapeOfVariable(const ASTContext& context, QualType type) {
  const QualType element = elementOf(context, type);
  const ArrayType* array = context.getAsArrayType(type);
  const bool hasRows = array != nullptr && array->getElementType()->isArrayType();
  const auto part = [](Class of, std::uint64_t size) { return static_cast<char>(of) + std::to_string(size); };
  return abi::kIsVariable + part(classOf(element), sizeOf(context, element)) +
         part(Class::Extent, hasRows ? sizeOf(context, array->getElementType()) : 0) +
         part(Class::Extent, sizeOf(context, type));
}

std::string detailOf(const ASTContext& context, QualType whole) {
  const QualType type = context.getBaseElementType(whole).getAtomicUnqualifiedType();
  if (type->isPointerType() || type->isReferenceType()) return "*" + detailOf(context, type->getPointeeType());
  if (type->isVoidType()) return "v";
  if (type->isFunctionType()) return "()";
  if (const RecordDecl* record = type->getAsRecordDecl()) {
    const bool hasCName = record->getIdentifier() != nullptr && !record->isInStdNamespace();
    return hasCName ? record->getName().str() : "?";
  }
  if (!type->isBuiltinType()) return "?";
  const char* kind = type->isUnsignedIntegerType() ? "u" : "s";
  return (type->isFloatingType() ? "f" : kind) + std::to_string(sizeOf(context, type));
}

TypeFact describeFunction(const ASTContext& context, const FunctionType& function) {
  TypeFact fact{.spelling = QualType(&function, 0).getAsString(context.getPrintingPolicy())};
  const auto* prototype = dyn_cast<FunctionProtoType>(&function);
  SmallVector<QualType> values{function.getReturnType()};
  if (prototype != nullptr) llvm::append_range(values, prototype->param_types());
  for (const QualType value : values) {
    // A transparent union is passed as any of its members.
    fact.details += (value->isUnionType() ? "?" : detailOf(context, value)) + ",";
    fact.isComplete &= value->isVoidType() || !value->isIncompleteType();
  }
  fact.isComplete &= prototype != nullptr;
  fact.isBare = values.size() == 1 && values[0]->isVoidType();
  return fact;
}

}  // namespace

TypeFact describeType(const ASTContext& context, QualType type) {
  if (const auto* function = type->getAs<FunctionType>()) return describeFunction(context, *function);
  return {.shape = shapeOfVariable(context, type),
          .spelling = type.getAsString(context.getPrintingPolicy()),
          .details = detailOf(context, type) + ","};
}

}  // namespace belay::compiler
