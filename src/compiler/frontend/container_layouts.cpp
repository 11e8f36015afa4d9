#include "compiler/frontend/container_layouts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

namespace belay::compiler {
namespace {

using namespace clang;
using Form = ContainerLayout::Form;

struct Field {
  std::uint64_t offset;
  QualType type;
};

/// `path` is the names of nested members, with dots between. Each may be in a base.
std::optional<Field> findField(const CXXRecordDecl* record, StringRef path) {
  if (record == nullptr || !record->hasDefinition() || record->getNumVBases() != 0) return std::nullopt;
  const ASTContext& context = record->getASTContext();
  const ASTRecordLayout& layout = context.getASTRecordLayout(record);
  const auto [name, rest] = path.split('.');
  for (const FieldDecl* field : record->getDefinition()->fields()) {
    if (field->getName() != name) continue;
    std::optional<Field> found =
        rest.empty() ? Field{0, field->getType()} : findField(field->getType()->getAsCXXRecordDecl(), rest);
    if (found) found->offset += layout.getFieldOffset(field->getFieldIndex()) / context.getCharWidth();
    return found;
  }
  for (const CXXBaseSpecifier& base : record->bases()) {
    const CXXRecordDecl* part = base.getType()->getAsCXXRecordDecl();
    if (const std::optional<Field> found = findField(part, path)) {
      return Field{found->offset + layout.getBaseClassOffset(part).getQuantity(), found->type};
    }
  }
  return std::nullopt;
}

std::optional<ContainerLayout> withFields(ContainerLayout layout, Form form, const CXXRecordDecl& container,
                                          ArrayRef<StringRef> paths) {
  layout.form = form;
  for (const StringRef path : paths) {
    // An allocator may have a class for its pointers.
    const std::optional<Field> field = findField(&container, path);
    if (!field || !field->type->isScalarType()) return std::nullopt;
    layout.fields.push_back(field->offset);
  }
  return layout;
}

bool isAccessor(const CXXMethodDecl& method) {
  if (method.getOverloadedOperator() == OO_Subscript) return method.getNumParams() == 1;
  return method.getIdentifier() != nullptr && method.getNumParams() == 0 &&
         (method.getName() == "front" || method.getName() == "back");
}

}  // namespace

std::optional<ContainerLayout> layoutFor(const CXXMethodDecl& accessor) {
  const auto* container = dyn_cast<ClassTemplateSpecializationDecl>(accessor.getParent());
  if (container == nullptr || !isAccessor(accessor) || !container->isInStdNamespace()) return std::nullopt;
  const StringRef name = container->getName();
  if (!llvm::is_contained({"vector", "deque", "array", "span", "basic_string", "basic_string_view"}, name)) {
    return std::nullopt;
  }
  const ASTContext& context = accessor.getASTContext();
  const TemplateArgumentList& arguments = container->getTemplateArgs();
  const QualType element = arguments[0].getAsType();
  if (element->isIncompleteType() || context.getTypeSize(element) == 0) return std::nullopt;
  ContainerLayout layout{.elementSize = static_cast<std::uint64_t>(context.getTypeSizeInChars(element).getQuantity()),
                         .hasTerminator = name == "basic_string"};

  if (name == "vector" && element->isBooleanType()) {
    return withFields(layout, Form::Bits, *container,
                      {"_M_impl._M_start._M_p", "_M_impl._M_start._M_offset", "_M_impl._M_finish._M_p",
                       "_M_impl._M_finish._M_offset"});
  }
  if (name == "vector") {
    const CXXRecordDecl* allocator = arguments[1].getAsType()->getAsCXXRecordDecl();
    layout.hasRemains = !element.isTriviallyCopyableType(context) && allocator->isInStdNamespace() &&
                        allocator->getName() == "allocator";
    return withFields(layout, Form::Vector, *container, {"_M_impl._M_start", "_M_impl._M_finish"});
  }
  if (name == "deque") {
    return withFields(
        layout, Form::Deque, *container,
        {"_M_impl._M_start._M_cur", "_M_impl._M_start._M_last", "_M_impl._M_start._M_node", "_M_impl._M_finish._M_cur",
         "_M_impl._M_finish._M_first", "_M_impl._M_finish._M_node", "_M_impl._M_start._M_first"});
  }
  if (name == "basic_string") return withFields(layout, Form::Counted, *container, {"_M_string_length"});
  if (name == "basic_string_view") return withFields(layout, Form::Counted, *container, {"_M_len"});
  const llvm::APSInt extent = arguments[1].getAsIntegral();
  if (extent.isAllOnes()) return withFields(layout, Form::Counted, *container, {"_M_extent._M_extent_value"});
  layout.count = extent.getZExtValue();
  return layout;
}

}  // namespace belay::compiler
