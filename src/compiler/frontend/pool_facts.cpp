// Finds the program's own `std::pmr::memory_resource`s, and what their member functions do.
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>

#include "compiler/pools/pools.h"

namespace belay::compiler {
namespace {

using namespace clang;

bool isInStd(const Decl& declaration) {
  for (const DeclContext* context = declaration.getDeclContext(); context != nullptr; context = context->getParent()) {
    if (context->isStdNamespace()) return true;
  }
  return false;
}

bool isNamed(const NamedDecl& declaration, StringRef name) {
  return declaration.getIdentifier() != nullptr && declaration.getName() == name;
}

bool isResource(const CXXRecordDecl* record) {
  record = record != nullptr ? record->getDefinition() : nullptr;
  if (record == nullptr || record->isDependentContext()) return false;
  return (isNamed(*record, "memory_resource") && isInStd(*record)) ||
         llvm::any_of(record->bases(),
                      [](const CXXBaseSpecifier& base) { return isResource(base.getType()->getAsCXXRecordDecl()); });
}

bool overrides(const CXXMethodDecl& method, StringRef name) {
  return isNamed(method, name) && llvm::any_of(method.overridden_methods(), [name](const CXXMethodDecl* base) {
           return isInStd(*base) || overrides(*base, name);
         });
}

/// Whether the call is on a member that only the resource can reach.
bool isOnOwnMember(const CallExpr& call) {
  const auto* onObject = dyn_cast<CXXMemberCallExpr>(&call);
  const auto* object = onObject != nullptr
                           ? dyn_cast<MemberExpr>(onObject->getImplicitObjectArgument()->IgnoreParenImpCasts())
                           : nullptr;
  return object != nullptr && isa<CXXThisExpr>(object->getBase()->IgnoreParenImpCasts()) &&
         object->getMemberDecl()->getType()->isRecordType() && object->getMemberDecl()->getAccess() != AS_public;
}

bool isGlobalPointer(const Stmt& statement) {
  const auto* name = dyn_cast<DeclRefExpr>(&statement);
  const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable != nullptr && variable->hasGlobalStorage() && variable->getType()->isPointerType() &&
         !variable->getASTContext().getSourceManager().isInSystemHeader(variable->getLocation());
}

/// Tells whether a resource may have its pieces from an allocator that others use too, and that says nothing of reuse.
class SharingFinder {
 public:
  bool shares(const FunctionDecl& function) {
    return seen_.insert(&function).second && (function.getBody() == nullptr || shares(*function.getBody()));
  }

 private:
  bool shares(const Stmt& statement) {
    if (isGlobalPointer(statement)) return true;
    const auto* call = dyn_cast<CallExpr>(&statement);
    return (call != nullptr && callShares(*call)) ||
           llvm::any_of(statement.children(), [this](const Stmt* child) { return child != nullptr && shares(*child); });
  }

  bool callShares(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (callee != nullptr && (callee->getBuiltinID() != 0 || callee->isNoReturn() || isInStd(*callee) ||
                              callee->isReplaceableGlobalAllocationFunction() || isOnOwnMember(call))) {
      return false;
    }
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (method != nullptr && method->isInstance() && isResource(method->getParent())) return shares(*method);
    return call.getType()->isPointerType() ||
           llvm::any_of(call.arguments(), [](const Expr* argument) { return argument->getType()->isPointerType(); });
  }

  llvm::SmallPtrSet<const FunctionDecl*, 8> seen_;
};

/// Whether the member leads to an object that is not the resource's own, as a node of its lists would be.
bool leadsElsewhere(const FieldDecl* field) {
  if (field->getType()->isReferenceType()) return true;
  const CXXRecordDecl* target =
      field->getType()->isPointerType() ? field->getType()->getPointeeCXXRecordDecl() : nullptr;
  if (target == nullptr || isResource(target) || field->getParent()->Encloses(target)) return false;
  return !target->hasDefinition() || llvm::none_of(target->getDefinition()->fields(), [field](const FieldDecl* link) {
    return link->getType().getCanonicalType() == field->getType().getCanonicalType();
  });
}

ResourceRole roleOf(const CXXMethodDecl& method) {
  if (overrides(method, "do_allocate")) return ResourceRole::Gives;
  if (!overrides(method, "do_deallocate")) return method.isConst() ? ResourceRole::None : ResourceRole::Changes;
  const CXXRecordDecl& resource = *method.getParent();
  const auto givesOwn = [](const CXXMethodDecl* each) {
    return overrides(*each, "do_allocate") && !SharingFinder().shares(*each);
  };
  const bool keepsPieces = llvm::any_of(resource.methods(), givesOwn) && !SharingFinder().shares(method) &&
                           llvm::none_of(resource.fields(), leadsElsewhere);
  return keepsPieces ? ResourceRole::Takes : ResourceRole::Changes;
}

void addMember(const Decl* declaration, ASTNameGenerator& names, PoolFacts& facts) {
  if (const auto* pattern = dyn_cast<FunctionTemplateDecl>(declaration)) {
    for (const FunctionDecl* instance : pattern->specializations()) addMember(instance, names, facts);
  }
  const auto* method = dyn_cast<CXXMethodDecl>(declaration);
  if (method == nullptr || !method->isImplicitObjectMemberFunction() || !method->hasBody()) return;
  for (const std::string& symbol : names.getAllManglings(method)) {
    if (!symbol.starts_with("_ZT")) facts.members[symbol] = roleOf(*method);  // a thunk calls the function itself
  }
}

}  // namespace

void collectPoolFacts(ASTContext& context, Compilation& compilation) {
  if (context.Idents.find("do_deallocate") == context.Idents.end()) return;
  llvm::SetVector<const CXXRecordDecl*> resources;
  for (const Type* type : llvm::to_vector(context.getTypes())) {  // a precompiled header may add more meanwhile
    const CXXRecordDecl* record = isa<RecordType>(type) ? type->getAsCXXRecordDecl() : nullptr;
    if (isResource(record) && !isInStd(*record)) resources.insert(record->getDefinition());
  }
  if (resources.empty()) return;
  compilation.poolFacts = std::make_shared<PoolFacts>();
  ASTNameGenerator names(context);
  for (const CXXRecordDecl* resource : resources) {
    for (const Decl* member : resource->decls()) addMember(member, names, *compilation.poolFacts);
  }
}

}  // namespace belay::compiler
