// The faulty program for each kind. Its file in examples/kinds is a test too, and has its fix under `MENDED`.
#pragma once

#include <string>
#include <vector>

#include "abi/kinds.h"

namespace belay::tool {

struct Example {
  struct File {
    std::string name;
    std::string text;
  };

  std::string summary;
  std::string command;      ///< Builds and runs it.
  std::vector<File> files;  ///< The faulty one first.
  std::string fix;          ///< The lines of that file that change, as in a diff.
};

Example exampleOf(abi::Kind kind);

}  // namespace belay::tool
