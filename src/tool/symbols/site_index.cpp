#include "tool/symbols/site_index.h"

#include <llvm/ADT/DenseMap.h>

#include <cstddef>
#include <cstring>
#include <optional>

#include "abi/descriptors.h"

namespace belay::tool {
namespace {

constexpr std::size_t kTableAlignment = 8;

/// A copy of a descriptor, with the position that its relative pointers count from.
template <typename T>
struct Located {
  T value;
  std::size_t position;
};

/// Reads descriptors without leaving `bytes` or relying on its alignment.
class Table {
 public:
  explicit Table(llvm::StringRef bytes) : bytes_(bytes) {}

  template <typename T>
  [[nodiscard]] std::optional<Located<T>> at(std::size_t position) const {
    if (position > bytes_.size() || bytes_.size() - position < sizeof(T)) return std::nullopt;
    Located<T> found{{}, position};
    std::memcpy(&found.value, bytes_.data() + position, sizeof(T));
    return found;
  }

  /// Follows `pointer`, which is `owner.value` or a member of it.
  template <typename Owner, typename T>
  [[nodiscard]] std::optional<Located<T>> follow(const Located<Owner>& owner, const abi::Relative<T>& pointer) const {
    if (pointer.distance == 0) return std::nullopt;
    const auto member = reinterpret_cast<const char*>(&pointer) - reinterpret_cast<const char*>(&owner.value);
    return at<T>(owner.position + member + pointer.distance);
  }

  /// Empty where the string is null or does not end inside the table.
  template <typename Owner>
  [[nodiscard]] llvm::StringRef string(const Located<Owner>& owner, const abi::Relative<char>& pointer) const {
    const auto first = follow(owner, pointer);
    if (!first) return {};
    const std::size_t end = bytes_.find('\0', first->position);
    return end == llvm::StringRef::npos ? llvm::StringRef() : bytes_.slice(first->position, end);
  }

 private:
  llvm::StringRef bytes_;
};

}  // namespace

SiteIndex::SiteIndex(llvm::StringRef section) {
  while (const auto header = Table(section).at<abi::SiteTable>(0)) {
    const std::size_t size = header->value.bytes;
    const bool isTable = header->value.mark == abi::kSiteTableMark && size >= sizeof(abi::SiteTable) &&
                         size <= section.size() && size % kTableAlignment == 0;
    if (isTable) addTable(section.take_front(size));
    section = section.drop_front(isTable ? size : kTableAlignment);
  }
}

void SiteIndex::addTable(llvm::StringRef bytes) {
  using Entry = abi::Relative<abi::Site>;
  const Table table(bytes);
  const auto header = table.at<abi::SiteTable>(0);
  if (!header) return;
  llvm::DenseMap<std::size_t, File*> fileOfScope;
  auto entry = table.follow(*header, header->value.sites);
  for (std::uint32_t left = header->value.siteCount; entry && left > 0;
       --left, entry = table.at<Entry>(entry->position + sizeof(Entry))) {
    const auto site = table.follow(*entry, entry->value);
    if (!site) continue;
    const auto scope = table.follow(*site, site->value.scope);
    if (!scope) continue;
    File*& file = fileOfScope[scope->position];
    if (file == nullptr) {
      const SourceFile source{.name = table.string(*scope, scope->value.file).str(),
                              .directory = table.string(*scope, scope->value.directory).str()};
      if (source.name.empty()) continue;
      file = &files_[source.normalPath()];
      file->source = source;
      file->isSystemHeader |= scope->value.inSystemHeader != 0;
    }
    const llvm::StringRef text = table.string(*site, site->value.text);
    if (text.empty()) continue;
    file->expressions[{site->value.line, site->value.debugColumn}] = {.text = text, .column = site->value.column};
  }
}

const SiteIndex::File* SiteIndex::findFile(llvm::StringRef path) const {
  if (const auto exact = files_.find(path); exact != files_.end()) return &exact->second;
  if (path.starts_with("/")) return nullptr;
  const std::string ending = "/" + path.str();
  for (const auto& [listed, file] : files_) {
    if (listed.ends_with(ending)) return &file;
  }
  return nullptr;
}

}  // namespace belay::tool
