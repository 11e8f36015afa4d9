// Lists the declarations and definitions that the runtime compares.
#include <llvm/ADT/StringSet.h>

#include "abi/shapes.h"
#include "compiler/mark/mark.h"
#include "compiler/signatures/call_shapes.h"
#include "compiler/signatures/stages.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::SymbolRole;

StringRef symbolOf(const GlobalValue& global) { return GlobalValue::dropLLVMManglingEscape(global.getName()); }

const SymbolFact* factFor(const GlobalValue& global, const SignatureFacts& facts) {
  const auto found = facts.symbols.find(symbolOf(global));
  return found != facts.symbols.end() ? &found->second : nullptr;
}

class Lister {
 public:
  explicit Lister(Compilation& compilation)
      : facts_(*compilation.signatureFacts), isStrict_(compilation.level == abi::Level::Strict) {}

  void addDefinition(const GlobalObject& global, const SymbolFact& fact) {
    // A weak or inline definition may have lost to one in plain code.
    if (!global.hasExternalLinkage() && !global.hasCommonLinkage()) return;
    const auto* function = dyn_cast<Function>(&global);
    if (function != nullptr && (isUntouchable(*function) || function->getName() == "main")) return;
    TypeFact type = function != nullptr ? describeDefinition(*function, facts_).type : facts_.describe(fact.type);
    if (global.hasCommonLinkage()) type.shape.replace(type.shape.rfind('*'), std::string::npos, "*0");  // it may grow
    add(global, fact, global.hasCommonLinkage() ? SymbolRole::Common : SymbolRole::Definition, type);
  }

  void addVariable(const GlobalObject& variable, const SymbolFact& fact) {
    // `extern char name;` is how tables of symbols get an address.
    const bool isLabel =
        variable.getValueType()->isIntegerTy(8) && none_of(variable.users(), [](const User* user) {
          return isa<LoadInst>(user) || (isa<StoreInst>(user) && !user->getOperand(0)->getType()->isPointerTy());
        });
    if (!isLabel || isStrict_) add(variable, fact, SymbolRole::Declaration, facts_.describe(fact.type));
  }

  /// It is judged by the calls that are made, and by its prototype if there are none.
  void addFunction(const Function& function, const SymbolFact& fact) {
    TypeFact type = facts_.describe(fact.type);
    StringSet<> shapes;
    for (const Use& use : function.uses()) {
      const auto* call = dyn_cast<CallBase>(use.getUser());
      if (call == nullptr || !call->isCallee(&use) || bypassesDeclaration(*call, facts_)) continue;
      type.shape = shapeOf(*call);
      if (!fact.hasPrototype) type.spelling = spell(type.shape);
      if (shapes.insert(type.shape).second) add(function, fact, SymbolRole::Declaration, type);
    }
    // Clang declares a function as `void ()` while it cannot lower its type.
    const bool isLowered = type.isBare || !function.arg_empty() || !function.getReturnType()->isVoidTy();
    if (shapes.empty() && type.isComplete && isLowered && !fact.isMethod) {
      type.shape = shapeOf(function, false);
      if (abi::Shape(type.shape).take().of == abi::Class::Void) type.shape.insert(0, 1, abi::kIgnoresResult);
      add(function, fact, SymbolRole::Declaration, type);
    }
  }

 private:
  void add(const GlobalValue& global, const SymbolFact& fact, SymbolRole role, TypeFact type) {
    if (role == SymbolRole::Declaration && !isStrict_) type.details.clear();
    facts_.listed.push_back({abi::hashOf(symbolOf(global)), role, fact.name, fact.file, std::move(type)});
  }

  SignatureFacts& facts_;
  bool isStrict_;
};

}  // namespace

ListedSymbol describeDefinition(const Function& function, const SignatureFacts& facts) {
  if (const SymbolFact* fact = factFor(function, facts)) {
    ListedSymbol symbol{.name = fact->name, .file = fact->file, .type = facts.describe(fact->type)};
    symbol.type.shape = shapeOf(function, !fact->hasPrototype);
    if (!fact->hasPrototype) symbol.type = {.shape = symbol.type.shape, .spelling = spell(symbol.type.shape)};
    return symbol;
  }
  const std::string shape = shapeOf(function, false);
  const DISubprogram& source = *function.getSubprogram();
  return {.name = {source.getName(), source.getLine(), 0},
          .file = source.getFilename(),
          .type = {.shape = shape, .spelling = spell(shape)}};
}

void listDeclarations(Module& module, Compilation& compilation) {
  Lister lister(compilation);
  for (const GlobalObject& global : module.global_objects()) {
    const SymbolFact* fact = isa<GlobalIFunc>(global) ? nullptr : factFor(global, *compilation.signatureFacts);
    if (fact == nullptr) continue;
    global.removeDeadConstantUsers();
    if (!global.isDeclarationForLinker()) {
      lister.addDefinition(global, *fact);
    } else if (!global.use_empty() && compilation.checks(abi::Kind::DeclConflict)) {
      const auto* function = dyn_cast<Function>(&global);
      function != nullptr ? lister.addFunction(*function, *fact) : lister.addVariable(global, *fact);
    }
  }
}

}  // namespace belay::compiler
