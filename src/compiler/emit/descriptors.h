// Builds the file's table of sites and variables; see abi/descriptors.h.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/markers.h"

namespace belay::compiler {

class Descriptors {
 public:
  Descriptors(llvm::Module& module, Compilation& compilation);

  struct AccessEntry {
    Marker marker;
    std::int64_t offset;
    std::uint64_t size;
  };

  // Each returns the descriptor's address.
  llvm::Constant* accesses(llvm::ArrayRef<AccessEntry> entries);
  llvm::Constant* subscript(const Marker& marker);
  llvm::Constant* libraryCall(const Marker& marker);
  llvm::Constant* rest(const llvm::DILocation* location, const MarkedSite& site);
  llvm::Constant* site(const llvm::DILocation* location, const Excerpt& excerpt);
  llvm::Constant* use(const Marker& marker);
  llvm::Constant* remark(const llvm::DILocation* location, const Excerpt& excerpt,
                         llvm::ArrayRef<llvm::StringRef> texts);
  llvm::Constant* remark(llvm::StringRef file, const Excerpt& excerpt,
                         llvm::ArrayRef<llvm::StringRef> texts);  ///< Outside any function.
  llvm::Constant* variable(const llvm::Value& variable);
  llvm::Constant* variable(unsigned number);  ///< From `Compilation::variables`, where it has no place in memory.

  /// Returns its place, for a stamp.
  std::uint32_t loss(const llvm::DILocation* location, const MarkedSite& site);

  /// To be called before a local's descriptor is made.
  void setCaptured(const llvm::AllocaInst& local) { captured_.insert(&local); }

  /// Forgets the locals, whose addresses in the compiler may be used again.
  void endFunction();

  void finish();

 private:
  using Offset = std::uint32_t;  // 0 is the header, and so stands for none

  /// A site whose parts are in the table, so that it can be written with nothing in between.
  struct ReadySite {
    Offset scope;
    Offset text;
    unsigned line, column, debugColumn;
  };

  template <typename T>
  Offset append();
  template <typename T>
  T& at(Offset offset);
  template <typename T>
  void link(abi::Relative<T>& field, Offset target);

  template <typename T>
  void list(llvm::ArrayRef<Offset> entries, abi::Relative<abi::Relative<T>> abi::SiteTable::* field);

  Offset string(llvm::StringRef text);
  Offset expression(llvm::StringRef text);
  Offset scope(llvm::StringRef file, llvm::StringRef directory, const llvm::DISubprogram* function, Offset inlinedAt);
  Offset scope(const llvm::DIScope* source, const llvm::DILocation* inlinedAt);
  Offset siteOffset(const llvm::DILocation* location, const Excerpt& excerpt);
  ReadySite prepare(const llvm::DILocation* location, const Excerpt& excerpt);
  ReadySite prepare(const Marker& marker);
  Offset restOffset(const llvm::DILocation* location, const MarkedSite& site);
  void write(abi::Site& site, const ReadySite& ready);
  void write(abi::Access& access, const ReadySite& ready, const MarkedSite& site);
  llvm::Constant* remark(const ReadySite& ready, llvm::ArrayRef<llvm::StringRef> texts);
  Offset describe(const MarkedVariable& variable, std::uint64_t size, bool isCaptured);
  MarkedVariable describeGlobal(const llvm::GlobalVariable& global);
  llvm::Constant* addressOf(Offset offset) const;

  llvm::Module& module_;
  Compilation& compilation_;
  llvm::GlobalVariable* placeholder_;
  std::vector<char> bytes_;
  std::vector<Offset> listed_, losses_;
  std::uint32_t firstPlace_;
  llvm::StringMap<Offset> strings_;
  llvm::DenseMap<std::tuple<Offset, Offset, Offset>, Offset> scopes_;
  llvm::DenseMap<std::pair<const llvm::DIScope*, const llvm::DILocation*>, Offset> sourceScopes_;
  llvm::DenseMap<std::pair<Offset, Offset>, Offset> calleeScopes_;
  llvm::DenseMap<const llvm::DILocation*, Offset> calls_;
  llvm::DenseMap<const llvm::Value*, Offset> locals_, globals_;
  llvm::DenseMap<unsigned, Offset> numbered_;
  llvm::DenseSet<const llvm::Value*> captured_;
};

}  // namespace belay::compiler
