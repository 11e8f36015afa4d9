// The process's mappings, from /proc.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "runtime/platform/system.h"

namespace belay::runtime {

struct Mapping {
  Range range;
  bool readable = false;
  bool writable = false;
  bool shared = false;
  std::string_view path;
};

/// Parses one line, without its line feed.
Mapping parseMapping(std::string_view line);

inline constexpr char kOwnMemory[] = "/proc/thread-self/mem";

/// A file's lines, without their line feeds.
class Lines {
 public:
  /// `buffer` must hold the longest line.
  Lines(const char* path, std::span<char> buffer) : file_(path), buffer_(buffer) {}

  [[nodiscard]] bool isAvailable() const { return file_.isOpen(); }

  /// It lasts until the next call.
  std::optional<std::string_view> next();

 private:
  File file_;
  std::span<char> buffer_;
  std::string_view unread_;
  std::uint64_t offset_ = 0;
};

class MemoryMap {
 public:
  explicit MemoryMap(std::span<char> buffer) : lines_("/proc/thread-self/maps", buffer) {}

  [[nodiscard]] bool isAvailable() const { return lines_.isAvailable(); }

  /// The next mapping in address order. Its path lasts until the next call.
  std::optional<Mapping> next();

 private:
  Lines lines_;
};

}  // namespace belay::runtime
