#include "tool/help.h"

#include <llvm/Support/FormatVariadic.h>

#include "abi/options.h"

namespace belay::tool {
namespace {

std::string defaultOf(const abi::OptionInfo& option) {
  const std::uint32_t value = abi::Options().*option.member;
  switch (option.type) {
    case abi::OptionType::Flag: return value != 0 ? "true" : "false";
    case abi::OptionType::Number: return std::to_string(value);
    case abi::OptionType::Kinds: break;
  }
  return "";
}

}  // namespace

std::string referenceText() {
  const auto row = [](std::string_view name, std::string_view meaning) {
    return llvm::formatv("  {0,-18} {1}\n", name, meaning).str();
  };
  std::string text = "Run-time options and their defaults, set in ./belay.toml and then in BELAY_OPTIONS:\n";
  for (const abi::OptionInfo& option : abi::kOptions) {
    text += row(std::string(option.name) + "=" + defaultOf(option), option.meaning);
  }
  text += "\nKinds of finding:\n";
  for (const abi::KindInfo& kind : abi::kKinds) text += row(kind.name, kind.meaning);
  return text + "\nBuild a checked program with belay-cc or belay-c++; see belay-cc --belay-help.";
}

}  // namespace belay::tool
