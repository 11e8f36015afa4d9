// Help, manual pages and completion, all from the tables of commands, flags, options and kinds.
#pragma once

#include <string>
#include <vector>

namespace belay::tool {

struct Parameter {
  std::vector<std::string> names;  ///< None for one that is given by its position.
  std::string value;               ///< Such as `FILE`; empty for a flag.
  std::vector<std::string> choices;
  std::string meaning;
};

struct Command {
  std::string name, purpose;
  std::vector<Parameter> parameters;
};

/// The run-time options and the kinds, to follow the commands in `belay --help`.
std::string referenceText();

/// `page` is `belay` or `belay-cc`.
std::string manualOf(const std::string& page, const std::vector<Command>& commands);

/// For bash, which zsh can read too.
std::string completionOf(const std::vector<Command>& commands);

}  // namespace belay::tool
