// Members that are lists, written as they are made.
#pragma once

#include <llvm/Support/JSON.h>

#include "tool/results/progress.h"
#include "tool/results/survey.h"

namespace belay::tool {

/// JSON has no way to write bytes that are not UTF-8.
inline std::string asText(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

/// Of objects, whose members `write` gives.
void writeList(llvm::json::OStream& json, llvm::StringRef name, auto&& elements, auto write) {
  json.attributeArray(name, [&] {
    for (const auto& element : elements) json.object([&] { write(element); });
  });
}

void writeValues(llvm::json::OStream& json, llvm::StringRef name, auto&& values) {
  json.attributeArray(name, [&] {
    for (const auto& value : values) {
      if constexpr (std::is_convertible_v<decltype(value), llvm::StringRef>) {
        json.value(asText(value));
      } else {
        json.value(value);
      }
    }
  });
}

/// As `writeList`, but `write` is called from several threads, each with its own stream.
void writeFaults(llvm::json::OStream& json, llvm::StringRef name, const Survey& survey, auto write) {
  const auto writeOne = [&](std::size_t index, llvm::raw_ostream& out) {
    llvm::json::OStream own(out);
    own.object([&] { write(own, survey.faults[index]); });
  };
  json.attributeArray(name, [&] {
    Progress("writing findings", survey.faults.size()).writeEach(writeOne, [&](llvm::StringRef text) {
      json.rawValue(text);
    });
  });
}

}  // namespace belay::tool
