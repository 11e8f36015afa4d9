#include "tool/finding/geometry.h"

#include <limits>

namespace belay::tool {
namespace {

Span spanOf(std::uint64_t start, std::uint64_t size, std::uint64_t origin) {
  Span span{.begin = static_cast<std::int64_t>(start - origin), .end = 0};
  if (__builtin_add_overflow(span.begin, size, &span.end)) span.end = std::numeric_limits<std::int64_t>::max();
  return span;
}

}  // namespace

std::optional<Geometry> geometryOf(const Finding& finding) {
  if (!finding.address) return std::nullopt;
  Geometry geometry{};
  std::uint64_t origin = 0;
  if (finding.block && finding.block->start && finding.block->size) {
    origin = *finding.block->start;
    geometry.block = geometry.bounds = spanOf(origin, *finding.block->size, origin);
  } else if (finding.member) {
    origin = finding.member->start;
  } else {
    return std::nullopt;
  }
  if (finding.member) geometry.member = geometry.bounds = spanOf(finding.member->start, finding.member->size, origin);
  geometry.access = spanOf(*finding.address, finding.isRelease() ? 0 : finding.size, origin);
  return geometry;
}

}  // namespace belay::tool
