#include "compiler/frontend/modelled_functions.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FormatVariadic.h>

namespace belay::compiler {
namespace {

using namespace clang;

/// Why the model cannot be that of a function with this result, or nothing.
std::string misfit(const abi::Model& model, QualType result) {
  if (result->isRecordType()) return "it returns a struct";
  if ((model.failure == abi::Failure::Null || model.find(abi::Action::Allocate) != nullptr) &&
      !result->isPointerType()) {
    return "it returns no pointer";
  }
  if (model.find(abi::Action::Receive) != nullptr && !result->isIntegerType()) return "it returns no integer";
  return model.failure != abi::Failure::Never && !result->isPointerType() && !result->isIntegralOrEnumerationType()
             ? "it has no result to fail with"
             : "";
}

/// Why the model cannot be the function's, or nothing.
std::string misfit(const abi::Model& model, const FunctionDecl& function) {
  if (!function.getType()->isFunctionProtoType()) return {};
  const unsigned count = function.getNumParams();
  if (count < model.parameters.count && !function.isVariadic())
    return llvm::formatv("it has only {0} of the parameters", count);
  if (model.isVariadic && (!function.isVariadic() || count != model.parameters.count)) {
    return llvm::formatv("it has no '...' after {0} parameters", model.parameters.count);
  }
  for (const auto [parameter, role] : llvm::zip(function.parameters(), model.parameters)) {
    QualType type = parameter->getType();
    // glibc passes socket addresses in these.
    if (const RecordDecl* record = type->getAsRecordDecl();
        record != nullptr && record->hasAttr<TransparentUnionAttr>()) {
      type = record->field_begin()->getType();
    }
    const unsigned number = parameter->getFunctionScopeIndex() + 1;
    if (!type->isScalarType() && !type->isReferenceType())
      return llvm::formatv("parameter {0} is not a scalar", number);
    if (!canPlay(role, type->hasPointerRepresentation(), type->isIntegralOrEnumerationType())) {
      return llvm::formatv("parameter {0} is not {1}", number, role == abi::Role::Integer ? "an integer" : "a pointer");
    }
  }
  return misfit(model, function.getReturnType());
}

/// A program may have its own function with a name of the C library's.
bool isDeclaredBySystem(const FunctionDecl& function) {
  const SourceManager& sources = function.getASTContext().getSourceManager();
  return function.getBuiltinID() != 0 || llvm::any_of(function.redecls(), [&](const FunctionDecl* each) {
           return each->isImplicit() || sources.isInSystemHeader(sources.getExpansionLoc(each->getLocation()));
         });
}

bool isOverloaded(const FunctionDecl& function) {
  return !function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()).isSingleResult();
}

}  // namespace

ModelledFunctions::ModelledFunctions(ASTContext& context, SourceFacts& facts, ArrayRef<std::string> files)
    : context_(context), facts_(facts), users_(*(facts.usersModels = std::make_shared<ModelTable>())) {
  SourceManager& sources = context.getSourceManager();
  for (const std::string& path : files) {
    llvm::Expected<FileEntryRef> file = sources.getFileManager().getFileRef(path, true);
    if (!file) {
      complain({}, "cannot read the models in '" + path + "': " + llvm::toString(file.takeError()));
      continue;
    }
    files_.push_back(sources.createFileID(*file, {}, SrcMgr::C_User));
    const std::optional<StringRef> text = sources.getBufferDataOrNone(files_.back());  // it reports its own failure
    if (const std::optional<abi::NotationError> error = users_.add(text.value_or(""), false)) {
      complain(error->place,
               Twine(error->message) + (error->place.empty() ? "" : " '" + std::string(error->place) + "'"));
    }
  }
}

void ModelledFunctions::complain(StringRef place, const Twine& message, const FunctionDecl* function) {
  const SourceManager& sources = context_.getSourceManager();
  SourceLocation location;
  for (const FileID file : files_) {
    const StringRef text = sources.getBufferDataOrNone(file).value_or("");
    if (place.data() < text.begin() || place.data() > text.end()) continue;
    location = sources.getLocForStartOfFile(file).getLocWithOffset(static_cast<int>(place.data() - text.data()));
  }
  DiagnosticsEngine& diagnostics = context_.getDiagnostics();
  diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message.str();
  if (function == nullptr) return;
  diagnostics.Report(function->getLocation(),
                     diagnostics.getCustomDiagID(DiagnosticsEngine::Note, "it is declared here"));
}

const abi::Model* ModelledFunctions::choose(const FunctionDecl& function, StringRef symbol) {
  const ModelTable::Entry* entry = files_.empty() ? nullptr : users_.find(function.getQualifiedNameAsString());
  if (entry == nullptr) entry = users_.find(symbol);
  if (entry == nullptr) {
    const abi::Model* model = builtInModel(symbol);
    return model != nullptr && isDeclaredBySystem(function) ? model : nullptr;
  }
  const std::string reason = misfit(*entry->model, function);
  if (reason.empty()) return entry->model.get();
  if (!isOverloaded(function))
    complain(entry->name, "the model does not fit '" + entry->name + "': " + reason, &function);
  return nullptr;
}

const abi::Model* ModelledFunctions::of(const FunctionDecl& function) {
  if (function.getIdentifier() == nullptr || isa<CXXMethodDecl>(function) || function.isTemplated()) return nullptr;
  const auto [known, isNew] = known_.try_emplace(function.getCanonicalDecl(), nullptr);
  if (!isNew) return known->second;
  const FunctionDecl& latest = *function.getMostRecentDecl();
  const auto* label = latest.getAttr<AsmLabelAttr>();
  StringRef name = label != nullptr ? label->getLabel() : function.getName();
  name.consume_front("__builtin_");
  const bool isMangled =
      context_.getLangOpts().CPlusPlus && label == nullptr && !function.isExternC() && function.getBuiltinID() == 0;
  if (isMangled && files_.empty()) return nullptr;
  if (isMangled && !symbols_) symbols_.emplace(context_);
  const std::string symbol = isMangled ? symbols_->getName(&latest) : name.str();
  known->second = choose(latest, symbol);
  // Of several declarations with one symbol, one that has a model wins.
  const abi::Model*& bound = facts_.modelsBySymbol[symbol];
  if (known->second != nullptr) bound = known->second;
  return known->second;
}

}  // namespace belay::compiler
