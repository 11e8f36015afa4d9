// Fills in `SignatureFacts`.
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <llvm/IR/GlobalValue.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/array_bounds.h"
#include "compiler/frontend/container_layouts.h"
#include "compiler/frontend/source_text.h"
#include "compiler/frontend/type_facts.h"
#include "compiler/signatures/signatures.h"

namespace belay::compiler {
namespace {

using namespace clang;

/// Its `top`, `front` and `back` are those of the container inside it.
bool isOfAdaptor(const FunctionDecl& function) {
  const auto* parent = dyn_cast<CXXRecordDecl>(function.getDeclContext());
  return parent != nullptr && parent->getIdentifier() != nullptr && parent->isInStdNamespace() &&
         llvm::is_contained({"stack", "queue", "priority_queue"}, parent->getName());
}

const Expr* objectOf(const CallExpr& call) {
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(&call)) return member->getImplicitObjectArgument();
  return isa<CXXOperatorCallExpr>(call) ? call.getArg(0) : nullptr;
}

class Collector : public DynamicRecursiveASTVisitor {
 public:
  Collector(ASTContext& context, SourceFacts& sourceFacts, SignatureFacts& facts)
      : context_(context), facts_(facts), text_(context, sourceFacts), names_(context) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool TraverseType(QualType /*type*/, bool /*qualifier*/) override { return true; }
  bool TraverseTypeLoc(TypeLoc /*type*/, bool /*qualifier*/) override { return true; }

  bool TraverseDecl(Decl* declaration) override {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function != nullptr) {
      if (!function->doesThisDeclarationHaveABody() || function->isDependentContext()) return true;
      if (text_.isSystem(function->getLocation()) && !function->isUsed(false) && function->isInlined()) return true;
      addSymbol(*function, true);
    }
    const llvm::SaveAndRestore outer(function_, function != nullptr ? function : function_);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool dataTraverseStmtPre(Stmt* statement) override {
    return !isa<Expr>(statement) || !cast<Expr>(statement)->isInstantiationDependent();
  }

  bool VisitVarDecl(VarDecl* variable) override {
    if (variable->isFileVarDecl() && variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly) {
      addSymbol(*variable, true);
    }
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* reference) override { return addUse(*reference->getDecl()); }
  bool VisitMemberExpr(MemberExpr* member) override { return addUse(*member->getMemberDecl()); }

  bool VisitUnaryOperator(UnaryOperator* operation) override {
    if (operation->getOpcode() == UO_AddrOf) takeAddressOf(operation->getSubExpr());
    return true;
  }

  bool VisitCallExpr(CallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    const QualType pointer = call->getCallee()->getType();
    if (callee == nullptr && pointer->isFunctionPointerType()) {
      const QualType type = pointer->getPointeeType();
      add(facts_.indirectCalls, *call,
          {excerpt(call), type.getAsOpaquePtr(), type.getCanonicalType().getAsOpaquePtr(), call->getNumArgs()});
    } else if (const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee)) {
      addElement(*call, *method);
    } else if (callee != nullptr && callee->getIdentifier() != nullptr && callee->getName().ends_with("addressof") &&
               call->getNumArgs() == 1) {
      takeAddressOf(call->getArg(0));
    }
    return true;
  }

 private:
  template <typename Fact>
  void add(FactsByPosition<Fact>& facts, const CallExpr& call, const Fact& fact) {
    const PresumedLoc where = text_.position(call.getExprLoc());
    if (where.isValid()) facts.add(where.getFilename(), where.getLine(), where.getColumn(), fact);
  }

  [[nodiscard]] Excerpt excerpt(const Expr* expression) const {
    if (expression == nullptr || expression->IgnoreParenImpCasts()->isImplicitCXXThis()) return {};
    return text_.isSystem(expression->getExprLoc()) ? Excerpt{} : text_.excerpt(expression->getSourceRange());
  }

  /// Empty where it holds a number that the code generator may give out in another order.
  std::string symbolOf(const NamedDecl& declaration) {
    const std::string symbol = names_.getName(&declaration);
    return !symbol.contains("$_") ? llvm::GlobalValue::dropLLVMManglingEscape(symbol).str() : "";
  }

  bool addUse(const ValueDecl& declaration) {
    if (isa<FunctionDecl, VarDecl>(declaration) && declaration.isUsed(false)) addSymbol(declaration, false);
    return true;
  }

  [[nodiscard]] bool isWanted(const ValueDecl& declaration) const {
    if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
      return variable->hasGlobalStorage() && !variable->isStaticLocal() && !variable->isTemplated() &&
             variable->getIdentifier() != nullptr && !variable->isInline() &&
             !isa<VarTemplateSpecializationDecl>(variable) && variable->isExternallyVisible();
    }
    const auto& function = cast<FunctionDecl>(declaration);
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(function) || function.isTemplated() || function.isConsteval()) {
      return false;
    }
    const bool isRepeated = function.isInlined() || function.isTemplateInstantiation();
    const auto* method = dyn_cast<CXXMethodDecl>(&function);
    return !isRepeated || (function.isUsed(false) && !text_.isSystem(function.getLocation()) &&
                           (method == nullptr || method->isStatic()));
  }

  void addSymbol(const ValueDecl& declaration, bool isDefinition) {
    if (!isWanted(declaration) || (!seen_.insert(&declaration).second && !isDefinition)) return;
    const PresumedLoc where = text_.position(declaration.getLocation());
    const std::string symbol = where.isValid() ? symbolOf(declaration) : "";
    if (symbol.empty()) return;
    SymbolFact& fact = facts_.symbols[symbol];
    if (fact.isDefinition && !isDefinition) return;
    const auto* function = dyn_cast<FunctionDecl>(&declaration);
    const auto* method = dyn_cast<CXXMethodDecl>(&declaration);
    const StringRef name = declaration.getIdentifier() != nullptr ? declaration.getName()
                                                                  : context_.backupStr(declaration.getNameAsString());
    fact = {.name = {name, where.getLine(), where.getColumn()},
            .file = where.getFilename(),
            .type = declaration.getType().getAsOpaquePtr(),
            .isDefinition = isDefinition,
            .hasPrototype = function == nullptr || function->hasPrototype(),
            .isMethod = method != nullptr && !method->isStatic()};
  }

  void takeAddressOf(const Expr* lvalue) {
    for (; lvalue != nullptr; lvalue = enclosingObject(*lvalue)) {
      lvalue = lvalue->IgnoreParenBaseCasts()->IgnoreParenNoopCasts(context_);
      if (const auto* call = dyn_cast<CallExpr>(lvalue)) onlyAddresses_.insert(call);
    }
  }

  void addElement(const CallExpr& call, const CXXMethodDecl& method) {
    if (function_ != nullptr && text_.isSystem(function_->getLocation()) && !isOfAdaptor(*function_)) return;
    const std::optional<ContainerLayout> layout = layoutFor(method);
    const Expr* object = objectOf(call);
    if (!layout || object == nullptr) return;
    const bool isOnlyAddress = onlyAddresses_.contains(&call);
    if (isOnlyAddress && method.getParent()->getName() == "array") takeAddressOf(object);
    add(facts_.elements, call,
        {.symbol = symbolOf(method),
         .accessor = method.getIdentifier() != nullptr ? method.getName() : "",
         .layout = *layout,
         .expression = excerpt(&call),
         .container = excerpt(object).text,
         .isOnlyAddress = isOnlyAddress});
  }

  ASTContext& context_;
  SignatureFacts& facts_;
  SourceText text_;
  ASTNameGenerator names_;
  const FunctionDecl* function_ = nullptr;
  llvm::DenseSet<const Decl*> seen_;
  llvm::DenseSet<const CallExpr*> onlyAddresses_;
};

}  // namespace

void collectSignatureFacts(ASTContext& context, Compilation& compilation) {
  compilation.signatureFacts = std::make_shared<SignatureFacts>();
  Collector(context, compilation.facts, *compilation.signatureFacts).TraverseDecl(context.getTranslationUnitDecl());
  compilation.signatureFacts->describe = [&context](void* type) {
    return describeType(context, QualType::getFromOpaquePtr(type));
  };
}

}  // namespace belay::compiler
