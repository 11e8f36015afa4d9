// A point in the checked program, known by its address, its source position or both.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace belay::tool {

/// Whose code a frame is in.
enum class Origin : std::uint8_t { User, SystemHeader, SystemLibrary, Runtime };

struct SourceFile {
  std::string name;       ///< As the compiler was given it.
  std::string directory;  ///< What a relative name is relative to.

  /// The path to open.
  [[nodiscard]] std::string path() const;
  /// The path without `.` and `..`, which is the same for different spellings of one file.
  [[nodiscard]] std::string normalPath() const;
};

struct Frame {
  std::string module;
  std::uint64_t offset = 0;
  std::string function;
  SourceFile file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  ///< In bytes, from 1.
  std::string text;          ///< The expression or name that starts at `column`.
  Origin origin = Origin::User;

  [[nodiscard]] bool hasLine() const { return line != 0 && !file.name.empty(); }
  /// `FILE:LINE:COL`, or else `module+0xOFFSET`.
  [[nodiscard]] std::string location() const;
};

/// Innermost first.
using Stack = std::vector<Frame>;

}  // namespace belay::tool
