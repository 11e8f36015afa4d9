#include "tool/symbols/class_names.h"

#include <llvm/Demangle/Demangle.h>

#include "tool/symbols/names.h"

namespace belay::tool {

std::string withClassName(llvm::StringRef headline) {
  const std::size_t quote = headline.rfind("`_ZTS");
  if (quote == llvm::StringRef::npos) return headline.str();
  const llvm::StringRef symbol = headline.substr(quote + 1).split('`').first;
  const std::string demangled = llvm::demangle(symbol);
  llvm::StringRef name = demangled;
  name.consume_front("typeinfo name for ");
  return headline.str().replace(quote + 1, symbol.size(), shortenName(name));
}

}  // namespace belay::tool
