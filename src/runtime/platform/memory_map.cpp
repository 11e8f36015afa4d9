#include "runtime/platform/memory_map.h"

#include "abi/options.h"
#include "runtime/platform/text.h"

namespace belay::runtime {

Mapping parseMapping(std::string_view line) {
  Mapping mapping;
  std::string_view start = abi::takeField(line, "-");
  std::string_view end = abi::takeField(line, " ");
  mapping.range = {takeNumber(start, 16), takeNumber(end, 16)};
  const std::string_view permissions = abi::takeField(line, " ");
  mapping.readable = permissions.starts_with('r');
  mapping.writable = permissions.contains('w');
  mapping.shared = permissions.ends_with('s');
  for (int field = 0; field < 3; ++field) abi::takeField(line, " ");  // offset, device, inode
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  mapping.path = line;
  return mapping;
}

std::optional<Mapping> MemoryMap::next() {
  const std::optional<std::string_view> line = lines_.next();
  return line ? std::optional(parseMapping(*line)) : std::nullopt;
}

std::optional<std::string_view> Lines::next() {
  while (!unread_.contains('\n')) {
    const std::size_t kept = unread_.size();
    std::ranges::copy(unread_, buffer_.begin());
    const std::size_t added = file_.read(buffer_.data() + kept, buffer_.size() - kept, offset_);
    if (added == 0) return std::nullopt;
    offset_ += added;
    unread_ = {buffer_.data(), kept + added};
  }
  return abi::takeField(unread_, "\n");
}

}  // namespace belay::runtime
