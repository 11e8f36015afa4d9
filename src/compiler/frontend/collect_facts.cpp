#include "compiler/frontend/collect_facts.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/array_bounds.h"
#include "compiler/frontend/modelled_functions.h"
#include "compiler/frontend/padding.h"
#include "compiler/frontend/source_text.h"

namespace belay::compiler {
namespace {

using namespace clang;
using Use = SubscriptFact::Use;

bool isExempt(const FunctionDecl& function, SanitizerMask sanitizer) {
  return llvm::any_of(function.attrs(), [sanitizer](const Attr* attribute) {
    if (const auto* sanitizers = dyn_cast<NoSanitizeAttr>(attribute)) {
      return static_cast<bool>(sanitizers->getMask() & sanitizer);
    }
    const auto* annotation = dyn_cast<AnnotateAttr>(attribute);
    return annotation != nullptr && annotation->getAnnotation() == kUncheckedAnnotation;
  });
}

/// A variable, or a member of one: no access to it can go wrong.
bool isPlainVariable(const Expr& lvalue) {
  const Expr* expression = lvalue.IgnoreParenBaseCasts();
  if (const auto* reference = dyn_cast<DeclRefExpr>(expression)) {
    return !reference->getDecl()->getType()->isReferenceType() && !reference->refersToEnclosingVariableOrCapture();
  }
  const Expr* enclosing = isa<MemberExpr>(expression) ? enclosingObject(*expression) : nullptr;
  return enclosing != nullptr && isPlainVariable(*enclosing);
}

bool mayHoldPointers(QualType type) {
  const Type* element = type->getBaseElementTypeUnsafe();
  const RecordDecl* record = element->getAsRecordDecl();
  if (record == nullptr) return element->isVoidType() || element->hasPointerRepresentation() || element->isAtomicType();
  if (!record->isCompleteDefinition() || record->isDependentType()) return true;
  const auto* derived = dyn_cast<CXXRecordDecl>(record);
  return llvm::any_of(record->fields(), [](const FieldDecl* field) { return mayHoldPointers(field->getType()); }) ||
         (derived != nullptr &&
          llvm::any_of(derived->bases(), [](const CXXBaseSpecifier& base) { return mayHoldPointers(base.getType()); }));
}

/// The statement that leaves a block for good at its end, or null.
const Stmt* lastJumpOf(const Stmt* statement) {
  if (const auto* block = dyn_cast_or_null<CompoundStmt>(statement)) {
    return lastJumpOf(block->body_empty() ? nullptr : block->body_back());
  }
  if (const auto* label = dyn_cast_or_null<LabelStmt>(statement)) return lastJumpOf(label->getSubStmt());
  return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(statement) ? statement : nullptr;
}

/// What a statement does to the lvalues that are its operands.
struct Operands {
  const Expr* read = nullptr;
  const Expr* written = nullptr;
};

Operands operandsOf(const Stmt& statement) {
  if (const auto* cast = dyn_cast<ImplicitCastExpr>(&statement);
      cast != nullptr && cast->getCastKind() == CK_LValueToRValue) {
    return {.read = cast->getSubExpr()};
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(&statement); binary != nullptr && binary->isAssignmentOp()) {
    return {binary->isCompoundAssignmentOp() ? binary->getLHS() : nullptr, binary->getLHS()};
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(&statement); unary != nullptr && unary->isIncrementDecrementOp()) {
    return {unary->getSubExpr(), unary->getSubExpr()};
  }
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(&statement);
      call != nullptr && call->getOperator() == OO_Equal) {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee != nullptr && callee->isTrivial()) return {call->getArg(1), call->getArg(0)};
  }
  if (const auto* construct = dyn_cast<CXXConstructExpr>(&statement)) {
    if (construct->getNumArgs() == 1 && construct->getConstructor()->isTrivial()) return {.read = construct->getArg(0)};
  }
  return {};
}

class Collector : public DynamicRecursiveASTVisitor {
 public:
  Collector(ASTContext& context, SourceFacts& facts, PaddingIndex& paddings, ArrayRef<std::string> modelFiles)
      : context_(context),
        facts_(facts),
        paddings_(paddings),
        text_(context, facts),
        models_(context, facts, modelFiles) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseTypeLoc(TypeLoc /*type*/, bool /*qualifier*/) override { return true; }
  bool TraverseType(QualType /*type*/, bool /*qualifier*/) override { return true; }

  bool TraverseDecl(Decl* declaration) override {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function == nullptr) return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    if (function->isUsed(false)) models_.of(*function);
    if (!function->doesThisDeclarationHaveABody() || function->isDependentContext()) return true;
    if (!function->isUsed(false) && !function->isVirtualAsWritten() && !isa<CXXDestructorDecl>(function) &&
        !context_.DeclMustBeEmitted(function) && text_.isSystem(function->getLocation())) {
      return true;
    }
    addFunction(*function);
    const llvm::SaveAndRestore outer(hasNoText_, text_.isSystem(function->getLocation()) || function->isDefaulted());
    scopeEnds_.push_back(function->getEndLoc());
    for (ParmVarDecl* parameter : function->parameters()) VisitVarDecl(parameter);
    DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    scopeEnds_.pop_back();
    return true;
  }

  bool VisitRecordDecl(RecordDecl* record) override {
    paddings_.add(*record);
    return true;
  }

  bool VisitVarDecl(VarDecl* variable) override {
    if (variable->isTemplated() || variable->getIdentifier() == nullptr) return true;
    if (variable->hasLocalStorage() ? !hasNoText_ && !scopeEnds_.empty()
                                    : variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly) {
      addVariable(*variable);
    }
    return true;
  }

  bool dataTraverseStmtPre(Stmt* statement) override {
    if (const auto* expression = dyn_cast<Expr>(statement);
        expression != nullptr && expression->isInstantiationDependent()) {
      return false;
    }
    if (opensScope(*statement)) scopeEnds_.push_back(statement->getEndLoc());
    if (const auto* cast = dyn_cast<ExplicitCastExpr>(statement); cast != nullptr && cast->getType()->isVoidType()) {
      castsToVoid_.insert(cast->getSubExpr()->IgnoreParenImpCasts());
    }
    const auto [read, written] = operandsOf(*statement);
    setUse(written, Use::Write);
    setUse(read, Use::Read);
    if (const auto* unary = dyn_cast<UnaryOperator>(statement); unary != nullptr && unary->getOpcode() == UO_AddrOf) {
      setUse(unary->getSubExpr(), Use::Unbounded);
    } else if (const auto* method = dyn_cast<CXXMemberCallExpr>(statement)) {
      setUse(method->getImplicitObjectArgument(), Use::Read);
    } else if (const auto* call = dyn_cast<CallExpr>(statement); call != nullptr && modelOf(*call) != nullptr) {
      for (const Expr* argument : call->arguments()) setUse(namedArray(*argument), Use::Read);
    }
    return true;
  }

  bool dataTraverseStmtPost(Stmt* statement) override {
    if (opensScope(*statement)) scopeEnds_.pop_back();
    if (const Stmt* jump = isa<CompoundStmt>(statement) && !hasNoText_ && !statement->getEndLoc().isMacroID()
                               ? lastJumpOf(statement)
                               : nullptr) {
      text_.add(statement->getEndLoc(), &Facts::lastJumps, text_.excerpt(jump->getSourceRange()));
    }
    const auto* expression = dyn_cast<Expr>(statement);
    if (expression == nullptr) return true;
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(expression)) {
      if (const auto fact = subscriptFact(*subscript)) text_.add(subscript->getExprLoc(), &Facts::subscripts, *fact);
    }
    if (const auto* call = dyn_cast<CallExpr>(expression)) addCall(*call);
    if (hasNoText_) return true;
    if (const auto* release = dyn_cast<CXXDeleteExpr>(expression)) {
      addPlainCall(*release, excerpt(*release->getArgument()));
    }
    const auto [read, written] = operandsOf(*expression);
    if (read != nullptr) addAccess(*expression, *read, false);
    if (written != nullptr) addAccess(*expression, *written, true);
    if (const auto* creation = dyn_cast<CXXNewExpr>(expression)) {
      addPlainCall(*creation, text_.excerpt(creation->getAllocatedTypeSourceInfo()->getTypeLoc().getSourceRange()));
    } else if (isa<CXXConstructExpr, AtomicExpr, MaterializeTemporaryExpr, CompoundLiteralExpr>(expression)) {
      addPlainCall(*expression, {});
    }
    return true;
  }

 private:
  static bool opensScope(const Stmt& statement) {
    return isa<CompoundStmt, ForStmt, CXXForRangeStmt, IfStmt, WhileStmt, SwitchStmt>(statement);
  }

  const abi::Model* modelOf(const CallExpr& call) {
    return call.getDirectCallee() != nullptr ? models_.of(*call.getDirectCallee()) : nullptr;
  }

  /// The array that a library call's argument names directly.
  static const Expr* namedArray(const Expr& argument) {
    const Expr* array = argument.IgnoreParenCasts();
    return array->getType()->isArrayType() ? array : nullptr;
  }

  [[nodiscard]] std::uint64_t sizeOf(QualType type) const {
    if (type->isDependentType() || type->isUndeducedType() || type->isPlaceholderType() || type->isIncompleteType() ||
        type->isFunctionType() || !type->isConstantSizeType()) {
      return 0;
    }
    return context_.getTypeSizeInChars(type).getQuantity();
  }

  [[nodiscard]] Excerpt excerpt(const Expr& expression) const {
    const Excerpt found = hasNoText_ ? Excerpt{} : text_.excerpt(expression.IgnoreParenImpCasts()->getSourceRange());
    return found.text != ":" ? found : Excerpt{};  // where Clang puts the workings of a range-based `for`
  }

  /// Gives the use to every subscript on the way from the lvalue to the object that it is part of.
  void setUse(const Expr* lvalue, Use use) {
    for (; lvalue != nullptr; lvalue = enclosingObject(*lvalue)) {
      if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(lvalue->IgnoreParenBaseCasts())) {
        uses_.try_emplace(subscript, use);
      }
    }
  }

  std::optional<SubscriptFact> subscriptFact(const ArraySubscriptExpr& subscript) {
    const Expr* array = decayedArray(*subscript.getBase());
    if (array == nullptr) return std::nullopt;
    const ArrayRole role = roleOf(*array);
    if (role == ArrayRole::WholeVariable) return std::nullopt;
    SubscriptFact fact{.elementSize = sizeOf(subscript.getType())};
    if (const ConstantArrayType* type = context_.getAsConstantArrayType(array->getType())) {
      fact.count = type->getZExtSize();
    }
    if (role == ArrayRole::Open) return fact.count != 0 ? std::optional(fact) : std::nullopt;
    fact.use = uses_.lookup_or(&subscript, Use::Reference);
    fact.expression = excerpt(subscript);
    fact.array = excerpt(*array).text;
    if (const auto index = subscript.getIdx()->getIntegerConstantExpr(context_)) {
      fact.constantIndex = index->tryExtValue();
    }
    return fact;
  }

  std::optional<SubscriptFact> constantOutOfRange(const Expr& lvalue) {
    for (const Expr* part = &lvalue; part != nullptr; part = enclosingObject(*part)) {
      const auto* subscript = dyn_cast<ArraySubscriptExpr>(part->IgnoreParenBaseCasts());
      auto fact = subscript != nullptr ? subscriptFact(*subscript) : std::nullopt;
      if (fact && fact->count != 0 && fact->constantIndex &&
          (*fact->constantIndex < 0 || std::cmp_greater_equal(*fact->constantIndex, fact->count))) {
        return fact;
      }
    }
    return std::nullopt;
  }

  void addAccess(const Expr& operation, const Expr& lvalue, bool write) {
    const bool holdsPointers = write && mayHoldPointers(lvalue.getType());
    if (isPlainVariable(lvalue)) {
      const auto* variable = dyn_cast<DeclRefExpr>(lvalue.IgnoreParens());
      const bool isLocal = variable != nullptr && isa<VarDecl>(variable->getDecl()) &&
                           cast<VarDecl>(variable->getDecl())->hasLocalStorage();
      if (lvalue.getType()->isRecordType() ? write : holdsPointers || (!write && !isLocal)) {
        text_.add((write ? &operation : lvalue.IgnoreParens())->getExprLoc(), &Facts::plainAccesses,
                  AccessFact{excerpt(lvalue), sizeOf(lvalue.getType()), write, holdsPointers});
      }
      return;
    }
    const AccessFact fact{.expression = excerpt(lvalue),
                          .size = sizeOf(lvalue.getType()),
                          .write = write,
                          .holdsPointers = holdsPointers,
                          .node = lvalue.getExprLoc().getRawEncoding(),
                          .outOfRange = constantOutOfRange(lvalue)};
    // Clang loads a scalar at the place of the lvalue itself.
    const bool isLoad = isa<ImplicitCastExpr>(operation) && !lvalue.getType()->isRecordType();
    text_.add((isLoad ? lvalue.IgnoreParens() : &operation)->getExprLoc(), &Facts::accesses, fact);
    // A struct is read where it is written.
    const auto* assignment = dyn_cast<BinaryOperator>(&operation);
    if (write && assignment != nullptr && lvalue.getType()->isRecordType()) {
      if (const Expr* source = operandsOf(*assignment->getRHS()->IgnoreParens()).read) {
        addAccess(operation, *source, false);
      }
    }
  }

  CallFact plainCall(const Expr& call, const Excerpt& subject) {
    return {.expression = excerpt(call),
            .subject = subject,
            .returnsAggregate = call.isPRValue() && !call.getType()->isScalarType()};
  }

  void addPlainCall(const Expr& call, const Excerpt& subject) {
    text_.add(call.getExprLoc(), &Facts::calls, plainCall(call, subject));
  }

  [[nodiscard]] abi::ValueType targetOf(QualType pointer) const {
    if (!pointer->isPointerType()) return {};
    const QualType type = context_.getBaseElementType(pointer->getPointeeType());
    const auto size = static_cast<std::uint8_t>(sizeOf(type));
    if (type->isIntegralOrEnumerationType() && size != 0) return {abi::ValueClass::Integer, size};
    if (type->isRealFloatingType()) return {abi::ValueClass::Floating, size};
    return type->isPointerType() ? abi::ValueType{abi::ValueClass::Pointer, size} : abi::ValueType{};
  }

  ArgumentFact argumentFact(const Expr& argument, bool isModelled) {
    const Expr* array = isModelled ? namedArray(argument) : nullptr;
    const std::uint64_t size = array != nullptr && roleOf(*array) == ArrayRole::Bounded ? sizeOf(array->getType()) : 0;
    return {.text = excerpt(argument).text,
            .memberSize = size <= UINT32_MAX ? static_cast<std::uint32_t>(size) : 0,
            .type = argument.getType().getAsOpaquePtr(),
            .target = targetOf(argument.getType()),
            .isStruct = argument.getType()->isRecordType()};
  }

  static bool isVariadic(const CallExpr& call) {
    const QualType pointee = call.getCallee()->getType()->getPointeeType();
    const auto* type = pointee.isNull() ? nullptr : pointee->getAs<FunctionProtoType>();
    return call.getDirectCallee() != nullptr ? call.getDirectCallee()->isVariadic()
                                             : type != nullptr && type->isVariadic();
  }

  void addCall(const CallExpr& call) {
    const abi::Model* model = modelOf(call);
    if (model == nullptr && hasNoText_) return;
    const bool takesPointer = call.getNumArgs() != 0 && call.getArg(0)->getType()->isPointerType();
    CallFact fact = plainCall(call, takesPointer ? excerpt(*call.getArg(0)) : Excerpt{});
    if (call.getDirectCallee() == nullptr) fact.callee = excerpt(*call.getCallee());
    fact.model = model;
    fact.isVariadic = isVariadic(call);
    fact.isCastToVoid = castsToVoid_.erase(&call);
    if (const abi::Effect* bulk = model != nullptr ? model->bulkWrite() : nullptr;
        bulk != nullptr && std::cmp_less(bulk->buffer, call.getNumArgs())) {
      const QualType type = call.getArg(bulk->buffer)->IgnoreParenCasts()->getType();
      fact.writesPointers = mayHoldPointers(type->isPointerType() ? type->getPointeeType() : type);
    }
    if (model != nullptr || fact.isVariadic) {
      if (isa<CXXMemberCallExpr>(call)) fact.arguments.push_back({.type = context_.VoidPtrTy.getAsOpaquePtr()});
      for (const Expr* argument : call.arguments()) fact.arguments.push_back(argumentFact(*argument, model != nullptr));
    }
    text_.add(call.getExprLoc(), &Facts::calls, fact);
  }

  void addFunction(const FunctionDecl& function) {
    const PresumedLoc where = text_.position(function.getLocation());
    if (where.isInvalid()) return;
    FileFacts& file = facts_.file(where.getFilename());
    file.isSystemByPath[where.getFilename()] = text_.isSystem(function.getLocation());
    if (isExempt(function, SanitizerKind::Address | SanitizerKind::Memory)) {
      file.exemptions.push_back(
          {where.getLine(), function.getNameAsString(), !isExempt(function, SanitizerKind::Address)});
    }
  }

  void addVariable(const VarDecl& variable) {
    const PresumedLoc where = text_.position(variable.getLocation());
    if (where.isInvalid()) return;
    VariableFact fact{.name = {variable.getName(), where.getLine(), where.getColumn()},
                      .file = where.getFilename(),
                      .size = sizeOf(variable.getType()),
                      .type = variable.getType().getAsOpaquePtr()};
    if (!variable.hasLocalStorage()) {
      if (text_.isSystem(variable.getLocation()) && !variable.isUsed(false)) return;
      fact.storage = variable.getTLSKind() != VarDecl::TLS_None ? abi::Storage::ThreadLocal : abi::Storage::Global;
      facts_.globalsBySymbol.try_emplace(symbolOf(variable), fact);
      return;
    }
    fact.storage = isa<ParmVarDecl>(variable) ? abi::Storage::Parameter : abi::Storage::Local;
    const PresumedLoc end = text_.position(scopeEnds_.back());
    fact.scopeEndLine = end.isValid() ? end.getLine() : 0;
    text_.add(variable.getLocation(), &Facts::variables, fact);
    facts_.file(fact.file).localsByName[variable.getName()].push_back(fact);
    if (variable.isNRVOVariable()) {
      facts_.file(fact.file).localsByName["retval"].push_back(fact);  // it is made in place
    }
  }

  std::string symbolOf(const VarDecl& variable) {
    if (!context_.getLangOpts().CPlusPlus && variable.isStaticLocal()) {
      const auto* function = dyn_cast<NamedDecl>(variable.getDeclContext());
      return (function != nullptr ? function->getNameAsString() + "." : "") + variable.getNameAsString();
    }
    if (!symbols_) symbols_.emplace(context_);
    return symbols_->getName(&variable);
  }

  ASTContext& context_;
  SourceFacts& facts_;
  PaddingIndex& paddings_;
  SourceText text_;
  ModelledFunctions models_;
  llvm::DenseSet<const Expr*> castsToVoid_;
  std::optional<ASTNameGenerator> symbols_;
  llvm::DenseMap<const ArraySubscriptExpr*, Use> uses_;
  llvm::SmallVector<SourceLocation> scopeEnds_;
  bool hasNoText_ = false;  // the user did not write this function
};

}  // namespace

void collectFacts(ASTContext& context, SourceFacts& facts, ArrayRef<std::string> modelFiles) {
  const auto paddings = std::make_shared<PaddingIndex>();
  Collector(context, facts, *paddings, modelFiles).TraverseDecl(context.getTranslationUnitDecl());
  facts.isPadding = std::bind_front(&PaddingIndex::isPadding, paddings);
  facts.isCxx = context.getLangOpts().CPlusPlus;
  facts.printType = [&context](void* type) {
    return QualType::getFromOpaquePtr(type).getAsString(context.getPrintingPolicy());
  };
}

}  // namespace belay::compiler
