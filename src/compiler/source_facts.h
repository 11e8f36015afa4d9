// What the passes need to know from the AST, filed under the debug location that Clang gives to the code for it.
//
// The AST is only read, never rewritten, so diagnostics and constant evaluation are exactly Clang's. Several facts
// can share a location, within a macro or across a template's instances; whatever affects a verdict is then used
// only if it is the same in all that fit.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "abi/descriptors.h"
#include "abi/models.h"

namespace belay::compiler {

class ModelTable;

/// A stretch of source text, which lives as long as the compilation.
struct Excerpt {
  llvm::StringRef text;
  unsigned line = 0;
  unsigned column = 0;

  bool operator==(const Excerpt&) const = default;
};

/// A subscript on an array that is not a whole variable.
struct SubscriptFact {
  enum class Use : std::uint8_t { Unbounded, Reference, Read, Write };

  Excerpt expression;
  llvm::StringRef array;
  std::uint64_t count = 0;  ///< 0 for a variable-length array.
  std::uint64_t elementSize = 0;
  Use use = Use::Unbounded;
  std::optional<std::int64_t> constantIndex;

  bool operator==(const SubscriptFact&) const = default;
};

struct AccessFact {
  Excerpt expression;
  std::uint64_t size = 0;
  bool write = false;
  bool holdsPointers = false;

  std::uint32_t node = 0;  ///< Tells apart equal expressions in one macro.
  std::optional<SubscriptFact>
      outOfRange;  ///< A constant subscript in it, which Clang may fold into a global's address.

  bool operator==(const AccessFact&) const = default;
};

struct ArgumentFact {
  llvm::StringRef text;
  std::uint32_t memberSize = 0;
  void* type = nullptr;   ///< For `SourceFacts::printType`.
  abi::ValueType target;  ///< What it points to.
  bool isStruct = false;

  bool operator==(const ArgumentFact&) const = default;
};

struct CallFact {
  Excerpt expression;
  Excerpt callee;   ///< Of an indirect call.
  Excerpt subject;  ///< The type that `new` makes, or the pointer that is released.
  const abi::Model* model = nullptr;
  llvm::SmallVector<ArgumentFact, 0> arguments;  ///< Of a modelled or variadic call.
  bool isVariadic = false;
  bool isCastToVoid = false;
  bool returnsAggregate = false;
  bool writesPointers = false;  ///< The type of the buffer that it writes has room for some.

  bool operator==(const CallFact&) const = default;
};

struct VariableFact {
  Excerpt name;
  llvm::StringRef file;
  abi::Storage storage = abi::Storage::Local;
  unsigned scopeEndLine = 0;
  std::uint64_t size = 0;
  void* type = nullptr;  ///< For `SourceFacts::printType`.

  bool operator==(const VariableFact&) const = default;
};

struct Facts {
  llvm::SmallVector<AccessFact, 0> accesses;  ///< In order of evaluation.
  llvm::SmallVector<AccessFact, 0>
      plainAccesses;                        ///< To variables and their members, which need no check of their bounds.
  llvm::SmallVector<Excerpt, 0> lastJumps;  ///< At a closing brace: the `return`, `break` or such that ends its block.
  llvm::SmallVector<SubscriptFact, 0> subscripts;
  llvm::SmallVector<CallFact, 0> calls;
  llvm::SmallVector<VariableFact, 0> variables;
};

/// A function that is left unchecked.
struct Exemption {
  unsigned line;
  std::string name;
  bool isOnlyFromUnset;
};

struct FileFacts {
  llvm::DenseMap<std::pair<unsigned, unsigned>, Facts> byPosition;
  llvm::StringMap<llvm::SmallVector<VariableFact, 1>> localsByName;
  llvm::SmallVector<Exemption, 0> exemptions;
  llvm::StringMap<bool> isSystemByPath;
};

class SourceFacts {
 public:
  /// Debug information may spell a file's folder differently, so files are known by their last name.
  FileFacts& file(llvm::StringRef path) { return files_[llvm::sys::path::filename(path)]; }

  const Facts& at(const llvm::DILocation* location) const {
    static const Facts kNone;
    if (location == nullptr) return kNone;
    const auto known = files_.find(llvm::sys::path::filename(location->getFilename()));
    if (known == files_.end()) return kNone;
    const auto& byPosition = known->second.byPosition;
    const auto found = byPosition.find({location->getLine(), location->getColumn()});
    return found != byPosition.end() ? found->second : kNone;
  }

  [[nodiscard]] bool isSystem(llvm::StringRef path) const {
    const auto known = files_.find(llvm::sys::path::filename(path));
    return known != files_.end() && llvm::any_of(known->second.isSystemByPath, [path](const auto& entry) {
             return entry.second && (entry.first().ends_with(path) || path.ends_with(entry.first()));
           });
  }

  [[nodiscard]] bool isSystem(const llvm::DISubprogram* function) const {
    return function != nullptr && isSystem(function->getFilename());
  }

  /// Whether the place, or one of the calls that it was inlined into, is in the user's own code.
  [[nodiscard]] bool hasUsersFrame(const llvm::DILocation* location) const {
    while (location != nullptr && isSystem(location->getFilename())) location = location->getInlinedAt();
    return location != nullptr;
  }

  llvm::StringMap<VariableFact> globalsBySymbol;
  llvm::StringMap<const abi::Model*> modelsBySymbol;  ///< Null for a function that is known to have none.
  std::shared_ptr<ModelTable> usersModels;
  std::function<std::string(void*)> printType;
  /// See `PaddingIndex`.
  std::function<bool(llvm::StringRef name, std::uint64_t size, std::uint64_t offset, std::uint64_t length)> isPadding;
  bool isCxx = false;

 private:
  llvm::StringMap<FileFacts> files_;
};

}  // namespace belay::compiler
