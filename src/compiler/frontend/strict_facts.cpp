// Finds the operations that the strict level checks, in the user's own code.
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/source_text.h"
#include "compiler/strict/facts.h"
#include "compiler/strict/strict.h"

namespace belay::compiler {
namespace {

using namespace clang;
using Role = Operation::Role;

bool isDataPointer(const Expr& expression) {
  const QualType type = expression.getType();
  return !type.isNull() && type->isPointerType() && !type->isFunctionPointerType();
}

bool isVirtualCall(const CallExpr& call) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(call.getDirectCallee());
  const auto* member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParens());
  return method != nullptr && method->isVirtual() && (member == nullptr || !member->hasQualifier());
}

class OperationCollector : public DynamicRecursiveASTVisitor {
 public:
  OperationCollector(ASTContext& context, Compilation& compilation)
      : context_(context), facts_(*compilation.strictFacts), text_(context, compilation.facts) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool TraverseTypeLoc(TypeLoc /*type*/, bool /*qualifier*/) override { return true; }

  bool TraverseDecl(Decl* declaration) override {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function == nullptr) return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    if (function->isDependentContext() || function->isDefaulted() || text_.isSystem(function->getLocation())) {
      return true;
    }
    SanitizerMask exempt = exempt_;
    for (const auto* attribute : function->specific_attrs<NoSanitizeAttr>()) exempt |= attribute->getMask();
    const llvm::SaveAndRestore outer(exempt_, exempt);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool dataTraverseStmtPre(Stmt* statement) override {
    const auto* expression = dyn_cast<Expr>(statement);
    if (expression != nullptr && expression->isInstantiationDependent()) return false;
    const SourceLocation place = expression != nullptr ? expression->getExprLoc() : statement->getBeginLoc();
    // An implicit conversion is made for the sake of what surrounds it.
    const bool inherits = isa<ImplicitCastExpr>(statement) && !inSystem_.empty();
    inSystem_.push_back(inherits ? inSystem_.back() : isSystem(place));
    return true;
  }

  bool dataTraverseStmtPost(Stmt* statement) override {
    if (const auto* cast = dyn_cast<CastExpr>(statement)) visitCast(*cast);
    if (const auto* binary = dyn_cast<BinaryOperator>(statement)) visitBinary(*binary);
    if (const auto* unary = dyn_cast<UnaryOperator>(statement)) visitUnary(*unary);
    if (const auto* call = dyn_cast<CallExpr>(statement); call != nullptr && isVirtualCall(*call)) {
      add(*call, *call, {.role = Role::VirtualCall});
    }
    if (!inSystem_.back()) visitTransfers(*statement);
    inSystem_.pop_back();
    return true;
  }

  bool VisitVarDecl(VarDecl* variable) override {
    if (!isa<ParmVarDecl>(variable) && !variable->isImplicit() && !isSystem(variable->getLocation())) {
      addHandedOn(variable->getInit(), "stored");
    }
    return true;
  }

  bool VisitCXXConstructorDecl(CXXConstructorDecl* constructor) override {
    for (const CXXCtorInitializer* member : constructor->inits()) addHandedOn(member->getInit(), "stored");
    return true;
  }

 private:
  [[nodiscard]] bool isSystem(SourceLocation location) const {
    return location.isValid() && (text_.isSystem(location) || context_.getSourceManager().isInSystemMacro(location));
  }

  /// Files the operation where Clang will put the code for `place`.
  void add(const Expr& place, const Expr& named, Operation operation, bool mayBeFolded = false) {
    const PresumedLoc where = text_.position(place.getExprLoc());
    if (where.isInvalid() || text_.isSystem(place.getExprLoc())) return;
    operation.expression = text_.excerpt(named.IgnoreParenImpCasts()->getSourceRange());
    if (operation.expression.text == ":") return;  // the workings of a range-based `for`
    const auto file = [&](unsigned column) {
      constexpr std::size_t kMost = 64;  // keeps a huge macro from taking quadratic time
      StrictFacts::Operations& known = facts_.at(where.getFilename(), where.getLine(), column);
      if (!llvm::is_contained(llvm::ArrayRef(known).take_back(kMost), operation)) known.push_back(operation);
    };
    file(where.getColumn());
    if (mayBeFolded) file(StrictFacts::kFoldedColumn);
  }

  void addConversion(const Expr& place, const Expr& named, QualType result, const FieldDecl* field = nullptr) {
    if (!result->isIntegralOrEnumerationType() || result->isIncompleteType()) return;
    const unsigned width = field != nullptr ? field->getBitWidthValue() : context_.getIntWidth(result);
    add(place, named, {.role = Role::Conversion, .width = width, .isSystem = inSystem_.back()});
  }

  /// An operation that stores its result in `target`.
  void addUpdate(const Expr& operation, const Expr& target, const Expr& named) {
    addConversion(operation, named, target.getType(), target.getSourceBitField());
  }

  [[nodiscard]] bool checksPointers(SanitizerMask sanitizer) const {
    return !inSystem_.back() && !(exempt_ & sanitizer);
  }

  [[nodiscard]] bool isConstant(const Expr& pointer) const { return pointer.isEvaluatable(context_); }

  void addFormed(const Expr& place, const Expr& named) {
    if (checksPointers(SanitizerKind::PointerOverflow)) add(place, named, {.role = Role::Formed}, isConstant(named));
  }

  void addHandedOn(const Expr* value, StringRef verb) {
    if (value == nullptr || value->isInstantiationDependent() || !value->isPRValue() || !isDataPointer(*value) ||
        static_cast<bool>(exempt_ & SanitizerKind::PointerOverflow)) {
      return;
    }
    // Most casts have no instruction of their own.
    for (const Expr* place : {value->IgnoreParens(), value->IgnoreParenCasts()}) {
      add(*place, *value, {.role = Role::HandedOn, .verb = verb});
    }
  }

  void visitCast(const CastExpr& cast) {
    const Expr& operand = *cast.getSubExpr();
    if (cast.getCastKind() == CK_IntegralCast || cast.getCastKind() == CK_FloatingToIntegral) {
      addConversion(cast, operand, cast.getType());
    } else if (cast.getCastKind() == CK_BaseToDerived) {
      const QualType type = operand.getType();
      const CXXRecordDecl* base = (type->isPointerType() ? type->getPointeeType() : type)->getAsCXXRecordDecl();
      add(cast, operand, {.role = Role::Downcast, .hasDynamicBase = base != nullptr && base->isDynamicClass()});
    }
  }

  void visitBinary(const BinaryOperator& binary) {
    const Expr& left = *binary.getLHS();
    const Expr& right = *binary.getRHS();
    const BinaryOperatorKind kind = binary.isCompoundAssignmentOp()
                                        ? BinaryOperator::getOpForCompoundAssignment(binary.getOpcode())
                                        : binary.getOpcode();
    if (binary.isCompoundAssignmentOp()) addUpdate(binary, left, binary);
    if (kind == BO_Assign && left.refersToBitField()) addUpdate(binary, left, right);
    if (isDataPointer(left) && isDataPointer(right)) {
      visitPointerPair(binary);
    } else if (isDataPointer(binary)) {
      if (BinaryOperator::isAdditiveOp(kind)) addFormed(binary, binary);
    } else if (kind >= BO_Mul && kind <= BO_Shr) {
      add(binary, binary, {.role = Role::Arithmetic});
    }
  }

  void visitPointerPair(const BinaryOperator& binary) {
    if (binary.getOpcode() == BO_Sub && checksPointers(SanitizerKind::PointerSubtract)) {
      add(binary, binary, {.role = Role::Difference}, isConstant(*binary.getLHS()) && isConstant(*binary.getRHS()));
    }
    if ((binary.isRelationalOp() || binary.getOpcode() == BO_Cmp) && checksPointers(SanitizerKind::PointerCompare)) {
      add(binary, binary, {.role = Role::Ordering});
    }
  }

  void visitUnary(const UnaryOperator& unary) {
    const Expr& operand = *unary.getSubExpr()->IgnoreParens();
    if (unary.getOpcode() == UO_AddrOf) {
      if (isa<ArraySubscriptExpr, MemberExpr>(operand) && isDataPointer(unary)) addFormed(operand, unary);
    } else if (unary.isIncrementDecrementOp() && isDataPointer(operand)) {
      addFormed(unary, unary);
    } else if (unary.isIncrementDecrementOp() || unary.getOpcode() == UO_Minus) {
      add(unary, unary, {.role = Role::Arithmetic});
      if (unary.isIncrementDecrementOp()) addUpdate(unary, operand, unary);
    }
  }

  void visitTransfers(const Stmt& statement) {
    if (const auto* binary = dyn_cast<BinaryOperator>(&statement)) {
      if (binary->getOpcode() == BO_Assign) addHandedOn(binary->getRHS(), "stored");
    } else if (const auto* exit = dyn_cast<ReturnStmt>(&statement)) {
      addHandedOn(exit->getRetValue(), "returned");
    } else if (isa<CallExpr, CXXConstructExpr, InitListExpr, CXXNewExpr>(statement)) {
      const StringRef verb = isa<CallExpr, CXXConstructExpr>(statement) ? "passed on" : "stored";
      for (const Stmt* part : statement.children()) addHandedOn(dyn_cast_or_null<Expr>(part), verb);
    }
  }

  ASTContext& context_;
  StrictFacts& facts_;
  SourceText text_;
  SanitizerMask exempt_;
  llvm::SmallVector<bool> inSystem_;  // for each statement on the way down, whether a system header wrote it
};

}  // namespace

void collectStrictFacts(ASTContext& context, Compilation& compilation) {
  if (compilation.strictFacts) OperationCollector(context, compilation).TraverseDecl(context.getTranslationUnitDecl());
}

}  // namespace belay::compiler
