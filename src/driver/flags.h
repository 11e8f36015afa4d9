// The flags that belay-cc and belay-c++ add to Clang's. Help, manual and completion all come from here.
#pragma once

#include <array>
#include <string_view>

namespace belay::driver {

struct Flag {
  std::string_view name;
  std::string_view value;  ///< With its `=`.
  std::string_view meaning;
};

inline constexpr std::array kFlags{
    Flag{"--belay-checks", "=LEVEL", "the level of checking: fast, full or strict (default: full)"},
    Flag{"--belay-enable", "=KINDS", "add kinds to the level, joined by commas"},
    Flag{"--belay-disable", "=KINDS", "take kinds from the level"},
    Flag{"--belay-models", "=FILE", "check calls of the functions that the file describes"},
    Flag{"--belay-coverage", "", "count the lines that run, for belay coverage; link with it too"},
    Flag{"--belay-help", "", "list these flags and the kinds (--help prints Clang's)"},
};

inline constexpr std::string_view kPurpose =
    "Compiles and links as Clang 22 does, with Belay's memory checks built in.";

}  // namespace belay::driver
