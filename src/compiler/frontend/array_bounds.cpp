#include "compiler/frontend/array_bounds.h"

#include <clang/AST/ExprCXX.h>

namespace belay::compiler {
namespace {

using namespace clang;

const Expr* bare(const Expr& expression) { return expression.IgnoreParenBaseCasts(); }

bool isVariable(const Expr& lvalue) {
  const auto* reference = dyn_cast<DeclRefExpr>(bare(lvalue));
  return reference != nullptr && !reference->getDecl()->getType()->isReferenceType();
}

bool isLast(const FieldDecl& field) {
  const RecordDecl& record = *field.getParent();
  if (record.isUnion()) return true;
  const auto after = std::next(RecordDecl::field_iterator(DeclContext::decl_iterator(const_cast<FieldDecl*>(&field))));
  return after == record.field_end();
}

/// Whether memory that follows the lvalue may have been allocated as part of it.
bool mayRunOn(const Expr& lvalue) {
  if (const auto* member = dyn_cast<MemberExpr>(bare(lvalue))) {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (field == nullptr || field->getType()->isReferenceType()) return true;
    return isLast(*field) && (member->isArrow() || mayRunOn(*member->getBase()));
  }
  if (const Expr* array = enclosingObject(lvalue)) return roleOf(*array) == ArrayRole::Open;
  // An element that is reached by counting has no room after it.
  const auto* subscript = dyn_cast<ArraySubscriptExpr>(bare(lvalue));
  const auto* index =
      subscript != nullptr ? dyn_cast<IntegerLiteral>(subscript->getIdx()->IgnoreParenImpCasts()) : nullptr;
  if (subscript != nullptr) return index != nullptr && index->getValue().isZero();
  return !isVariable(lvalue);
}

}  // namespace

const Expr* decayedArray(const Expr& pointer) {
  const auto* cast = dyn_cast<ImplicitCastExpr>(pointer.IgnoreParens());
  return cast != nullptr && cast->getCastKind() == CK_ArrayToPointerDecay ? cast->getSubExpr() : nullptr;
}

const Expr* enclosingObject(const Expr& lvalue) {
  const Expr* expression = bare(lvalue);
  if (const auto* member = dyn_cast<MemberExpr>(expression)) {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    return member->isArrow() || field == nullptr || field->getType()->isReferenceType() ? nullptr : member->getBase();
  }
  const auto* subscript = dyn_cast<ArraySubscriptExpr>(expression);
  return subscript != nullptr ? decayedArray(*subscript->getBase()) : nullptr;
}

ArrayRole roleOf(const Expr& array) {
  const Expr* expression = array.IgnoreParens();
  if (isVariable(*expression) || isa<StringLiteral, CompoundLiteralExpr>(expression)) return ArrayRole::WholeVariable;
  const auto* type = dyn_cast_or_null<ConstantArrayType>(array.getType()->getAsArrayTypeUnsafe());
  const bool isEmpty = array.getType()->isIncompleteArrayType() || (type != nullptr && type->isZeroSize());
  if (isEmpty) return ArrayRole::Open;
  if (isa<ArraySubscriptExpr>(expression)) return ArrayRole::Bounded;
  const auto* row = dyn_cast<UnaryOperator>(expression);
  if (row != nullptr && row->getOpcode() == UO_Deref &&
      !isa<ExplicitCastExpr>(row->getSubExpr()->IgnoreParenImpCasts())) {
    return type != nullptr && type->getZExtSize() > 1 ? ArrayRole::Bounded : ArrayRole::Open;
  }
  const auto* member = dyn_cast<MemberExpr>(expression);
  const auto* field = member != nullptr ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (field == nullptr || type == nullptr) return ArrayRole::Open;
  // A header that ends in `[1]` is often put in front of its storage in another struct or a union.
  if (isLast(*field) && type->getZExtSize() == 1) return ArrayRole::Open;
  return mayRunOn(*member) ? ArrayRole::Open : ArrayRole::Bounded;
}

}  // namespace belay::compiler
