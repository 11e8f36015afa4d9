#include "driver/checks.h"
#include "driver/flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace belay::driver {
namespace {

llvm::Expected<abi::Level> parseLevel(llvm::StringRef flag, llvm::StringRef value) {
  const auto* found = llvm::find(abi::kLevelNames, std::string_view(value));
  if (found != abi::kLevelNames.end()) return static_cast<abi::Level>(found - abi::kLevelNames.begin());
  return llvm::createStringError(llvm::formatv("'{0}' is not a value of {1}; the levels are {2}", value, flag,
                                               llvm::make_range(abi::kLevelNames.begin(), abi::kLevelNames.end())));
}

llvm::Expected<abi::KindSet> parseKinds(llvm::StringRef flag, llvm::StringRef value) {
  llvm::SmallVector<llvm::StringRef> names;
  value.split(names, ',');
  abi::KindSet kinds = 0;
  for (const llvm::StringRef name : names) {
    const std::optional<abi::Kind> kind = abi::kindNamed(name);
    if (!kind) {
      const auto valid = llvm::map_range(abi::kKinds, [](const abi::KindInfo& info) { return info.name; });
      return llvm::createStringError(
          llvm::formatv("'{0}' is not a value of {1}; the kinds are {2}", name, flag, valid));
    }
    kinds |= abi::bitOf(*kind);
  }
  return kinds;
}

}  // namespace

llvm::Expected<Checks> chooseChecks(llvm::ArrayRef<llvm::StringRef> flags) {
  abi::Level level = abi::Level::Full;
  abi::KindSet enabled = 0;
  abi::KindSet disabled = 0;
  std::vector<std::string> modelFiles;
  bool countsCoverage = false;
  for (const llvm::StringRef flag : flags) {
    const auto [name, value] = flag.split('=');
    abi::KindSet kinds = 0;
    if (name == "--belay-checks") {
      if (auto error = parseLevel(name, value).moveInto(level)) return error;
    } else if (name == "--belay-enable") {
      if (auto error = parseKinds(name, value).moveInto(kinds)) return error;
      enabled |= kinds;
      disabled &= ~kinds;
    } else if (name == "--belay-disable") {
      if (auto error = parseKinds(name, value).moveInto(kinds)) return error;
      disabled |= kinds;
    } else if (name == "--belay-models" && !value.empty()) {
      modelFiles.push_back(value.str());
    } else if (flag == "--belay-coverage") {
      countsCoverage = true;
    } else {
      const auto valid =
          llvm::map_range(kFlags, [](const Flag& own) { return llvm::formatv("{0}{1}", own.name, own.value).str(); });
      return llvm::createStringError(llvm::formatv("unknown flag '{0}'; Belay's flags are {1}", flag, valid));
    }
  }
  return Checks{level, (abi::kindsAt(abi::Level::Strict) & ~(abi::kindsAt(level) | enabled)) | disabled, modelFiles,
                countsCoverage};
}

void printHelp(llvm::StringRef command, llvm::raw_ostream& out) {
  out << "Usage: " << command << " [Belay's flags] [Clang's flags and inputs]\n\n" << kPurpose << "\n\n";
  for (const Flag& flag : kFlags)
    out << llvm::formatv("  {0,-22} {1}\n", std::string(flag.name).append(flag.value), flag.meaning);
  out << "\nKinds, with the lowest level that has each:\n";
  for (const abi::KindInfo& info : abi::kKinds) {
    out << llvm::formatv("  {0,-18} {1,-6} {2}\n", info.name, abi::kLevelNames[llvm::to_underlying(info.level)],
                         info.meaning);
  }
}

}  // namespace belay::driver
