// The files in a results folder, as far as the runtime writes them. docs/results-format.md describes them all.
#pragma once

#include <cstdint>
#include <string_view>

namespace belay::abi {

/// A log's first line. Each later one is a checksum, a tag and a body, with spaces between.
inline constexpr std::string_view kLogHeading = "belay-results 1";

inline constexpr std::string_view kLogSuffix = ".belay", kLiveHeapSuffix = ".live", kHeapSuffix = ".heap",
                                  kCoverageFolder = "coverage", kCoverageMapSuffix = ".map",
                                  kCoverageSourcesSuffix = ".sources", kCoverageCountsSuffix = ".profraw";

/// FNV-1a, of a line's tag and body.
constexpr std::uint64_t checksumOf(std::string_view text, std::uint64_t sum = 0xcbf2'9ce4'8422'2325) {
  for (const unsigned char byte : text) sum = (sum ^ byte) * 0x100'0000'01b3;
  return sum;
}

/// What the first line of `belay internal-options` says.
enum class Suppressing : char { Nothing = '0', ByPlace = '1', ByCallers = '2' };

/// The start of a file that the process keeps mapped, and so up to date. `siteCount` sites follow it.
struct LiveHeap {
  static constexpr std::string_view kHeading = "belay-live-heap 1\n";
  static constexpr unsigned kSteps = 256, kSlices = 16, kSizes = 48, kFrames = 32;
  static constexpr unsigned kModuleShift = 48;

  /// The blocks from one call stack. The first site has those that found no room.
  struct Site {
    std::uint64_t bytes, blocks, allocations;
    std::uint64_t bytesAtPeak;  ///< Good if `peakNumber` is the heap's. Otherwise `bytes` has not changed since then.
    std::uint64_t peakNumber;
    std::uint64_t history[kSlices];  ///< `bytes` at the end of each part of the steps.
    std::uint64_t frames[kFrames];   ///< A place in `modules` above an offset in that module; then zeroes.
  };

  char heading[24];
  std::uint64_t bytes, peak, peakNumber, peakStep;
  std::uint64_t stepNanoseconds, step;  ///< Steps double in length when they run out.
  std::uint64_t levels[kSteps];         ///< The most bytes in each.
  std::uint64_t sizes[kSizes];          ///< Allocations of up to 1, 2, 4... bytes.
  std::uint64_t siteCount;
  char modules[16384];  ///< From the second byte, strings of a `stampOfFile` in hexadecimal, a space and a path.
};

/// Tells one build of a module from the next.
constexpr std::uint64_t stampOfFile(std::uint64_t size, std::uint64_t seconds, std::uint64_t nanoseconds) {
  return ((seconds * 1'000'000'000) + nanoseconds) * 0x9e37'79b9'7f4a'7c15 + size;
}

/// Takes an address in a module that counts coverage. Gives the pattern for its counts' file, or null.
extern "C" [[gnu::visibility("default")]] const char* belay_coverageFile(const void* inModule) __asm__(
    "__belay_coverageFile");

}  // namespace belay::abi
