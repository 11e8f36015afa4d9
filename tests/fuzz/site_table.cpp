// Any bytes are safe as a module's site tables.
#include "require.h"
#include "tool/symbols/site_index.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const llvm::StringRef section(reinterpret_cast<const char*>(data), size);
  const belay::tool::SiteIndex index(section);
  const auto* file = index.findFile("a.c");
  if (file == nullptr) return 0;
  for (const auto& [position, expression] : file->expressions) {
    require(expression.text.begin() >= section.begin() && expression.text.end() < section.end(),
            "text and its terminator lie in the section");
  }
  return 0;
}
