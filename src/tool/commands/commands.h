// The commands of `belay`. Each returns the exit status.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace belay::tool {

inline constexpr int kUsageError = 2;

inline constexpr const char* kReportFormats[] = {"text", "json", "sarif", "html"};
inline constexpr const char* kHeapFormats[] = {"text", "json", "html"};
inline constexpr const char* kCoverageFormats[] = {"text", "json", "lcov", "html"};

/// The arguments of the commands that read results.
struct Request {
  std::vector<std::string> folders;
  std::string format, output = "-";
  std::string config, baseline, sourceRoot;
  std::size_t top = 0;
  std::uint64_t pid = 0;
  std::string id, reason;
  bool onlyPrints = false;
};

int reportFindings(const Request& request);
int showHeaps(const Request& request);
int showCoverage(const Request& request);
int suppressFinding(const Request& request);

int listKinds();

/// Takes the name as a finding has it too: `[belay:KIND]`, with or without the brackets.
int explainKind(const std::string& name);

/// Prints docs/kinds.md.
int printKindsPage();

/// Answers the record on standard input; see docs/finding-record.md.
int renderRecord(bool color, bool wantsEntry, const std::string& configPath);

/// Prints an `abi::Suppressing` and then the settings of a belay.toml as `name=value` lines, or else its first error.
int printOptionsFile(const std::string& path);

int keepHeapProfile(const std::string& path);
int keepCoverageMap(const std::string& module, const std::string& stem);

}  // namespace belay::tool
