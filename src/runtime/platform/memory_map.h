// The process's mappings, from /proc/self/maps.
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

class MemoryMap {
 public:
  /// `buffer` must hold the longest line.
  explicit MemoryMap(std::span<char> buffer) : buffer_(buffer) {}

  [[nodiscard]] bool isAvailable() const { return file_.isOpen(); }

  /// The next mapping in address order. Its path lasts until the next call.
  std::optional<Mapping> next();

 private:
  File file_{"/proc/self/maps"};
  std::span<char> buffer_;
  std::string_view unread_;
  std::uint64_t offset_ = 0;
};

}  // namespace belay::runtime
