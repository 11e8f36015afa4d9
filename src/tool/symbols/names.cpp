#include "tool/symbols/names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <memory>
#include <vector>

namespace belay::tool {
namespace {

constexpr std::size_t kLongestTemplateArguments = 20;

/// The length of an operator's name at the start of `text`, where its angle brackets open or close no list.
std::size_t angledOperatorLength(llvm::StringRef text) {
  for (const llvm::StringRef name :
       {"operator<=>", "operator<<", "operator>>", "operator->", "operator<", "operator>"}) {
    if (text.starts_with(name)) return name.size();
  }
  return 0;
}

}  // namespace

std::string shortenName(llvm::StringRef name) {
  std::string result;
  std::vector<std::size_t> openLists;
  while (!name.empty()) {
    if (name.consume_front("__cxx11::") || name.consume_front("[abi:cxx11]")) continue;
    const llvm::StringRef token = name.take_front(std::max<std::size_t>(angledOperatorLength(name), 1));
    name = name.drop_front(token.size());
    if (token == ">" && !openLists.empty()) {
      if (result.size() - openLists.back() > kLongestTemplateArguments) {
        result.replace(openLists.back(), std::string::npos, "...");
      }
      openLists.pop_back();
    }
    result += token;
    if (token == "<") openLists.push_back(result.size());
  }
  return result;
}

std::string functionName(llvm::StringRef symbol) {
  // Suffixes such as .cold mark copies of a function. A name that is already readable may hold dots of its own.
  const bool readable = symbol.find_first_of("<( ") != llvm::StringRef::npos;
  const std::string name = (readable || symbol.starts_with(".") ? symbol : symbol.split('.').first).str();
  llvm::ItaniumPartialDemangler demangler;
  if (!name.starts_with("_Z") || demangler.partialDemangle(name.c_str())) return shortenName(name);
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      demangler.isFunction() ? demangler.getFunctionName(nullptr, nullptr) : demangler.finishDemangle(nullptr, nullptr),
      &std::free);
  return shortenName(demangled ? demangled.get() : name.c_str());
}

}  // namespace belay::tool
