// What a set of results folders comes to, once suppressions and a baseline have been applied.
#pragma once

#include "tool/results/config.h"
#include "tool/results/faults.h"

namespace belay::tool {

struct SurveyRequest {
  std::string config;      ///< Empty for ./belay.toml, which need not exist.
  std::string baseline;    ///< A results folder or a JSON report; or empty.
  std::string sourceRoot;  ///< Empty for each file's own repository.
};

struct Survey {
  Sightings sightings;
  std::vector<Fault> faults;  ///< Those that are not suppressed.
  std::size_t suppressed = 0;
  std::optional<std::size_t> fixed;  ///< With a baseline.
  std::string config;
  std::vector<Suppression> unused;

  [[nodiscard]] std::size_t newFaults() const;

  /// Such as "2 findings in 5 processes: 1 leak, 1 double-free; 3 suppressed".
  [[nodiscard]] std::string summary() const;
};

llvm::Expected<Survey> survey(const Folders& folders, const SurveyRequest& request);

}  // namespace belay::tool
