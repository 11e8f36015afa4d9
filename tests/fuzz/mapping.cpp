// Any text is safe as a line of the memory map, and a mapping that is written out again parses to the same.
#include <sstream>

#include "require.h"
#include "runtime/platform/memory_map.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace belay::runtime;
  const std::string_view line(reinterpret_cast<const char*>(data), size);
  const Mapping first = parseMapping(line);
  require(line.ends_with(first.path), "the path is the end of the line");

  std::ostringstream out;
  out << std::hex << first.range.start << '-' << first.range.end << ' ' << (first.readable ? 'r' : '-')
      << (first.writable ? 'w' : '-') << '-' << (first.shared ? 's' : 'p') << " 00000000 00:00 0    " << first.path;
  const Mapping second = parseMapping(out.view());
  require(second.range.start == first.range.start && second.range.end == first.range.end, "the range is kept");
  require(second.readable == first.readable && second.writable == first.writable && second.shared == first.shared,
          "the permissions are kept");
  require(second.path == first.path, "the path is kept");
  return 0;
}
