// What the AST says about symbols, about calls through pointers, and about the calls that reach into containers.
#pragma once

#include "abi/signatures.h"
#include "compiler/source_facts.h"

namespace belay::compiler {

/// In the notation of abi/shapes.h.
struct TypeFact {
  std::string shape;  ///< Of a variable only: the IR knows best how a function is called.
  std::string spelling;
  std::string details;
  bool isComplete = true;  ///< For a function, it has a prototype, and its result and parameters are complete.
  bool isBare = false;     ///< It is `void ()`.
};

struct SymbolFact {
  Excerpt name;
  llvm::StringRef file;
  void* type = nullptr;  ///< For `SignatureFacts::describe`.
  bool isDefinition = false;
  bool hasPrototype = true;
  bool isMethod = false;
};

struct IndirectCallFact {
  Excerpt expression;
  void* type = nullptr;
  void* canonicalType = nullptr;
  unsigned arguments = 0;

  bool operator==(const IndirectCallFact&) const = default;
};

/// How to work out a container's size. The comments name its `fields`.
struct ContainerLayout {
  enum class Form : std::uint8_t {
    Fixed,    ///< None.
    Counted,  ///< The length.
    Vector,   ///< The start and the end.
    Bits,     ///< The word and the bit of the start, then of the end.
    Deque,    ///< The current and last element and the node of the start; the current and first element and the
              ///< node of the end; the first element of the start.
  };

  Form form = Form::Fixed;
  llvm::SmallVector<std::uint64_t, 3> fields;  ///< As offsets.
  std::uint64_t count = 0;                     ///< Of a fixed one.
  std::uint64_t elementSize = 0;
  bool hasTerminator = false;
  bool hasRemains = false;  ///< Its storage is a heap block, whose spare part may hold destroyed objects.

  bool operator==(const ContainerLayout&) const = default;
};

/// A call of `operator[]`, `front` or `back`.
struct ElementFact {
  std::string symbol;
  llvm::StringRef accessor;  ///< Empty for `operator[]`.
  ContainerLayout layout;
  Excerpt expression;
  llvm::StringRef container;
  bool isOnlyAddress = false;

  bool operator==(const ElementFact&) const = default;
};

template <typename Fact>
class FactsByPosition {
 public:
  void add(llvm::StringRef file, unsigned line, unsigned column, const Fact& fact) {
    auto& known = facts_[{llvm::sys::path::filename(file), line, column}];
    if (!llvm::is_contained(llvm::ArrayRef(known).take_back(kLookBack), fact)) known.push_back(fact);
  }

  [[nodiscard]] llvm::ArrayRef<Fact> at(const llvm::DILocation* location) const {
    if (location == nullptr) return {};
    const auto found =
        facts_.find({llvm::sys::path::filename(location->getFilename()), location->getLine(), location->getColumn()});
    return found != facts_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Fact>();
  }

 private:
  static constexpr std::size_t kLookBack = 16;

  llvm::DenseMap<std::tuple<llvm::StringRef, unsigned, unsigned>, llvm::SmallVector<Fact, 0>> facts_;
};

/// What will become an `abi::Symbol` and its remark.
struct ListedSymbol {
  std::uint64_t key = 0;
  abi::SymbolRole role = abi::SymbolRole::Declaration;
  Excerpt name;
  llvm::StringRef file;
  TypeFact type;
};

struct SignatureFacts {
  llvm::StringMap<SymbolFact> symbols;
  FactsByPosition<IndirectCallFact> indirectCalls;
  FactsByPosition<ElementFact> elements;
  std::function<TypeFact(void*)> describe;

  // From the IR, before the optimiser changes it.
  std::vector<ListedSymbol> listed;
  llvm::StringMap<ListedSymbol> callees;
};

}  // namespace belay::compiler
