// The kinds of finding and the check levels that turn them on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace belay::abi {

enum class Level : std::uint8_t { Fast, Full, Strict };
inline constexpr std::array<std::string_view, 3> kLevelNames{"fast", "full", "strict"};

// KIND(identifier, name, lowest level, numbers in the Common Weakness Enumeration, meaning)
#define BELAY_KINDS(KIND)                                                                                              \
  KIND(OutOfBounds, "out-of-bounds", Fast, "125 787",                                                                  \
       "an access outside the pointer's own block, array member or row")                                               \
  KIND(UseAfterFree, "use-after-free", Fast, "416", "an access to a heap block after its release")                     \
  KIND(UseAfterScope, "use-after-scope", Fast, "562 825",                                                              \
       "an access to a local or temporary after its scope or call ended")                                              \
  KIND(NullDereference, "null-dereference", Fast, "476", "an access or call through a null pointer")                   \
  KIND(WildPointer, "wild-pointer", Fast, "119 587", "an access or call through a pointer to no usable memory")        \
  KIND(DoubleFree, "double-free", Fast, "415", "a second release of a heap block")                                     \
  KIND(InvalidFree, "invalid-free", Fast, "590 761", "a release of an address that is not the start of a heap block")  \
  KIND(AllocMismatch, "alloc-mismatch", Fast, "762",                                                                   \
       "a release in another form, size or alignment than the allocation")                                             \
  KIND(BadArgument, "bad-argument", Fast, "475", "overlapping copies, or a null argument to a library call")           \
  KIND(FatalSignal, "fatal-signal", Fast, "617 674", "a signal that ends the program and that no other kind explains") \
  KIND(Leak, "leak", Fast, "401", "a heap block that nothing points to any more")                                      \
  KIND(Uninitialized, "uninitialized", Full, "457 908", "a use of a value that was never set")                         \
  KIND(BadFormat, "bad-format", Full, "685 686", "a printf or scanf format that does not fit its arguments")           \
  KIND(DeclConflict, "decl-conflict", Full, "758", "a variable or function declared one way and defined another")      \
  KIND(BadCall, "bad-call", Full, "685 686", "an indirect call whose arguments do not fit the function")               \
  KIND(UnrelatedPointers, "unrelated-pointers", Strict, "469",                                                         \
       "an ordering or subtraction of pointers into different blocks")                                                 \
  KIND(StrayPointer, "stray-pointer", Strict, "466 672 823",                                                           \
       "a pointer that is outside its block or dangles, though nothing is accessed")                                   \
  KIND(BadCast, "bad-cast", Strict, "704 843", "a downcast or virtual call on an object of another class")             \
  KIND(Arithmetic, "arithmetic", Strict, "190 369 681 1335",                                                           \
       "signed overflow, division by zero, a bad shift, or a conversion that changes the value")                       \
  KIND(FailedCall, "failed-call", Strict, "252", "a library call that failed and whose result was ignored")            \
  KIND(ResourceLeak, "resource-leak", Strict, "775", "a descriptor or stream that is still open at exit")

enum class Kind : std::uint8_t {
#define BELAY_KIND(identifier, name, level, cwe, meaning) identifier,
  BELAY_KINDS(BELAY_KIND)
#undef BELAY_KIND
};

struct KindInfo {
  Kind kind;
  std::string_view name;
  Level level;
  std::string_view cwe;
  std::string_view meaning;
};

inline constexpr std::array kKinds{
#define BELAY_KIND(identifier, name, level, cwe, meaning) KindInfo{Kind::identifier, name, Level::level, cwe, meaning},
    BELAY_KINDS(BELAY_KIND)
#undef BELAY_KIND
};

constexpr std::string_view nameOf(Kind kind) { return kKinds[static_cast<unsigned>(kind)].name; }

constexpr std::optional<Kind> kindNamed(std::string_view name) {
  for (const KindInfo& info : kKinds) {
    if (info.name == name) return info.kind;
  }
  return std::nullopt;
}

/// One bit for each `Kind`.
using KindSet = std::uint32_t;

constexpr KindSet bitOf(Kind kind) { return KindSet{1} << static_cast<unsigned>(kind); }

constexpr KindSet kindsAt(Level level) {
  KindSet kinds = 0;
  for (const KindInfo& info : kKinds) {
    if (info.level <= level) kinds |= bitOf(info.kind);
  }
  return kinds;
}

}  // namespace belay::abi
