// The expressions that the compiler listed in a module, found by their position in the line table.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <map>

#include "tool/finding/frame.h"

namespace belay::tool {

class SiteIndex {
 public:
  struct Expression {
    llvm::StringRef text;
    std::uint32_t column;
  };

  struct File {
    SourceFile source;
    bool isSystemHeader = false;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Expression> expressions;  ///< By line and debug column.
  };

  /// Takes any bytes as the section `abi::kSiteSection`, and skips what is damaged. They must outlive the index.
  explicit SiteIndex(llvm::StringRef section = {});

  [[nodiscard]] bool empty() const { return files_.empty(); }

  /// Looks up a normal path. A relative one, as `-ffile-prefix-map` leaves, matches the end of a listed path.
  [[nodiscard]] const File* findFile(llvm::StringRef path) const;

 private:
  void addTable(llvm::StringRef bytes);

  std::map<std::string, File, std::less<>> files_;
};

}  // namespace belay::tool
