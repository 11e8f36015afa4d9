#include "compiler/models.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr StringRef kModelAttribute = "belay-model";

constexpr char kBuiltIn[] = {
#pragma clang diagnostic ignored "-Wc23-extensions"
#embed "abi/libc.models"
};

std::vector<const abi::Model*>& boundModels() {
  static std::vector<const abi::Model*> models;
  return models;
}

/// The name that the program has for one of the C library's twins.
StringRef usualName(StringRef symbol) {
  if (symbol.consume_front("__isoc99_") || symbol.consume_front("__isoc23_")) return symbol;
  StringRef name = symbol;
  return name.consume_front("__") && (name.consume_back("_chk") || name.consume_back("_2")) ? name : symbol;
}

}  // namespace

std::optional<abi::NotationError> ModelTable::read(Entry& entry, bool isBuiltIn) {
  entry.model = std::make_unique<abi::Model>();
  entry.model->name = isBuiltIn ? usualName(entry.name) : entry.name;
  entry.model->isBuiltIn = isBuiltIn;
  abi::ModelLine reader(entry.line, sizes_);
  reader.readNames([](StringRef) {});
  return reader.readModel(*entry.model);
}

std::optional<abi::NotationError> ModelTable::add(StringRef text, bool isBuiltIn) {
  text.consume_front("\xef\xbb\xbf");
  for (std::string_view rest = text; !rest.empty();) {
    const StringRef line = abi::takeModelLine(rest);
    SmallVector<StringRef> names;
    if (auto error = abi::ModelLine(line, sizes_).readNames([&](StringRef name) { names.push_back(name); }))
      return error;
    for (const StringRef name : names) {
      Entry& entry = entries_[name] = {name, line, nullptr};
      if (auto error = isBuiltIn ? std::nullopt : read(entry, false)) return error;
    }
  }
  return std::nullopt;
}

const ModelTable::Entry* ModelTable::find(StringRef name) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return nullptr;
  if (found->second.model == nullptr && read(found->second, true)) {
    reportFatalInternalError("belay: the model of " + name + " is wrong");
  }
  return &found->second;
}

const abi::Model* builtInModel(StringRef symbol) {
  static ModelTable table = [] {
    ModelTable builtIn;
    builtIn.add({kBuiltIn, sizeof kBuiltIn}, true);
    return builtIn;
  }();
  const ModelTable::Entry* entry = table.find(symbol);
  return entry != nullptr ? entry->model.get() : nullptr;
}

void bindModels(Module& module, const SourceFacts& facts, const TargetLibraryInfo& library) {
  for (Function& function : module) {
    StringRef symbol = GlobalValue::dropLLVMManglingEscape(function.getName());
    symbol.consume_back(".inline");  // Clang's name for a header's inline wrapper
    const auto found = facts.modelsBySymbol.find(symbol);
    const abi::Model* model = found != facts.modelsBySymbol.end() ? found->second : builtInModel(symbol);
    // Whoever has declared it, the optimiser takes a function with the library's name and type for the library's.
    if (LibFunc which{}; model == nullptr && library.getLibFunc(function, which)) continue;
    if (model == builtInModel(function.getName())) continue;
    function.addFnAttr(kModelAttribute, std::to_string(boundModels().size()));
    boundModels().push_back(model);
  }
}

const abi::Model* modelOf(const Function& function) {
  if (function.isIntrinsic()) return nullptr;
  const std::uint64_t index = function.getFnAttributeAsParsedInteger(kModelAttribute, UINT64_MAX);
  return index < boundModels().size() ? boundModels()[index] : builtInModel(function.getName());
}

}  // namespace belay::compiler
