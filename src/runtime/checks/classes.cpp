// Finds an object's class through the type information that the Itanium C++ ABI puts before its virtual table.
#include "abi/entry_points.h"
#include "runtime/checks/access.h"
#include "runtime/findings/report.h"
#include "runtime/platform/modules.h"
#include "runtime/platform/text.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

struct TypeInfo {
  Address table;
  const char* name;
};

struct SingleBaseInfo : TypeInfo {
  const TypeInfo* base;
};

struct ManyBasesInfo : TypeInfo {
  struct Base {
    const TypeInfo* type;
    std::int64_t offsetAndFlags;
  };
  static constexpr std::int64_t kVirtual = 1, kOffsetShift = 8;

  std::uint32_t flags, count;
};

/// What comes before the address that an object holds.
struct TablePrefix {
  std::int64_t offsetToTop;
  const TypeInfo* type;
};

bool isInModule(Address start, std::uint64_t size) {
  const std::optional<Module> module = moduleAt(start);
  return module && module->segment.holds(start, size);
}

const TablePrefix& prefixOf(Address table) { return at<const TablePrefix>(table)[-1]; }

/// Null if the address is not that of a virtual table with type information.
const TypeInfo* typeIn(Address table) {
  if (table % alignof(TablePrefix) != 0 || !isInModule(table - sizeof(TablePrefix), sizeof(TablePrefix)))
    return nullptr;
  const TypeInfo* type = prefixOf(table).type;
  return isInModule(addressOf(type), sizeof(TypeInfo)) && isInModule(addressOf(type->name), 1) ? type : nullptr;
}

/// GCC puts a star before the name of a class that is private to its file.
std::string_view nameOf(const TypeInfo& type) { return type.name + (type.name[0] == '*' ? 1 : 0); }

/// Whether an object of this type may have a part of the named class at the offset. In doubt it may.
bool mayHavePart(const TypeInfo& type, std::string_view name, std::optional<std::int64_t> offset) {
  if (nameOf(type) == name) return offset.value_or(0) == 0;
  const TypeInfo* form = typeIn(type.table);
  if (form == nullptr) return true;
  if (nameOf(*form) == "N10__cxxabiv120__si_class_type_infoE") {
    return mayHavePart(*static_cast<const SingleBaseInfo&>(type).base, name, offset);
  }
  if (nameOf(*form) != "N10__cxxabiv121__vmi_class_type_infoE") {
    return nameOf(*form) != "N10__cxxabiv117__class_type_infoE";
  }
  const auto& derived = static_cast<const ManyBasesInfo&>(type);
  const std::span bases(at<const ManyBasesInfo::Base>(addressOf(&derived + 1)), derived.count);
  return std::ranges::any_of(bases, [&](const ManyBasesInfo::Base& base) {
    // Only the object itself knows where a virtual base is.
    const bool isFixed = offset && (base.offsetAndFlags & ManyBasesInfo::kVirtual) == 0;
    const std::int64_t start = base.offsetAndFlags >> ManyBasesInfo::kOffsetShift;
    return mayHavePart(*base.type, name, isFixed ? std::optional(*offset - start) : std::nullopt);
  });
}

/// Pairs of words, of which a newer may push out an older.
class RecentPairs {
 public:
  [[nodiscard]] bool contains(Address first, Address second) const {
    const std::uint64_t hash = hashOf(first, second);
    return loadRelaxed(hashes_[hash % kSize]) == hash;
  }

  void add(Address first, Address second) {
    const std::uint64_t hash = hashOf(first, second);
    storeRelaxed(hashes_[hash % kSize], hash);
  }

 private:
  static constexpr std::uint64_t kSize = 4096;

  static std::uint64_t hashOf(Address first, Address second) {
    return hashFinish(hashStep(hashStep(0, first), second));
  }

  std::uint64_t hashes_[kSize];
};

RecentPairs passed;   // sites and tables
RecentPairs miscast;  // objects and their tables

[[gnu::noinline, clang::preserve_most]] void judgeClass(const abi::Remark& remark, Address object,
                                                        Provenance provenance, Address table, std::int64_t offset,
                                                        Address frame) {
  // The access reports a dead object, and one bad downcast explains the calls through its result.
  const char* operation = remark.texts[2].get();
  if (judgeAccess(provenance, object, sizeof table, {}) || (operation != nullptr && miscast.contains(object, table))) {
    return;
  }
  const TypeInfo* type = typeIn(table);
  if (type == nullptr || mayHavePart(*type, remark.texts[1].get(), -prefixOf(table).offsetToTop - offset)) {
    passed.add(addressOf(&remark), table);
    return;
  }
  if (operation == nullptr) miscast.add(object, table);
  char buffer[2048];
  Text headline(buffer);
  headline << remark.texts[0].get() << ", but the object is of class `_ZTS" << nameOf(*type) << '`';
  report({.kind = Kind::BadCast,
          .caller = CallPoint::callerOf(frame),
          .site = &remark.site,
          .block = blockOf(provenance),
          .message = headline.view()});
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_checkClass(const Remark* remark, Address object, Provenance provenance, Address table, std::int64_t offset) {
  if (table == 0 || passed.contains(addressOf(remark), table)) return;
  judgeClass(*remark, object, provenance, table, offset, BELAY_FRAME());
}

}  // namespace belay::abi
