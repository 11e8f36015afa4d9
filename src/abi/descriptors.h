// What the compiler tells the runtime and the tool about the source: read-only tables with no relocations.
#pragma once

#include <cstdint>
#include "abi/models.h"

namespace belay::abi {

/// A pointer stored as a distance from itself; 0 is null.
template <typename T>
struct Relative {
  std::int32_t distance;

  [[nodiscard]] const T* get() const {
    return distance == 0 ? nullptr : reinterpret_cast<const T*>(reinterpret_cast<const char*>(this) + distance);
  }
};

struct Site;

/// A function in a file, as one inlined copy or on its own.
struct Scope {
  Relative<char> file;       ///< As the compiler was given it.
  Relative<char> directory;  ///< The compiler's working directory.
  Relative<char> function;
  Relative<Site> inlinedAt;
  Relative<char> callee;        ///< The modelled function, where the sites in this scope are calls of one.
  std::uint32_t disabledKinds;  ///< A `KindSet`: the checks that the file was built without.
  std::uint32_t inSystemHeader;
};

/// An expression or a declaration.
struct Site {
  Relative<Scope> scope;
  Relative<char> text;  ///< The expression or the declared name; null where there is none.
  std::uint32_t line;
  std::uint16_t column;       ///< Where `text` starts.
  std::uint16_t debugColumn;  ///< The column that the line table gives to its instruction.
};

enum AccessFlag : std::uint8_t {
  kWrite = 1,
  kMoreFollow = 2,  ///< One check stands for several accesses, and the next `Access` is another of them.
  kMayFault =
      4,  ///< The address is a fixed number, or a constant is written; and the access may have been optimised away.
  kReadsString = 8,
};

/// A read or write at a fixed offset from the pointer that is checked.
struct Access {
  Site site;
  std::int32_t offset;
  std::uint16_t size;     ///< 0 where the check is given the size.
  std::uint8_t argument;  ///< From 1, for a library call's access.
  std::uint8_t flags;
};

/// The accesses that one check stands for lie within this many bytes.
inline constexpr std::int64_t kLargestGroup = 16384;

/// A subscript on an array member or an inner dimension.
struct Subscript {
  Access access;
  Relative<char> array;
  std::uint32_t elementSize;
};

/// An argument of a call.
struct Argument {
  Relative<char> text;
  std::uint32_t memberSize;  ///< The size of the array member or row that it names directly, or 0.
  std::uint16_t number;      ///< From 1; 0 where there is none.
  bool mayBeNull;
};

enum class ValueClass : std::uint8_t { Other, Integer, Pointer, Floating };

struct ValueType {
  ValueClass kind = ValueClass::Other;
  std::uint8_t size = 0;

  bool operator==(const ValueType&) const = default;
};

/// An argument for `...`.
struct Passed {
  Argument argument;
  Relative<char> typeName;
  ValueType type;
  ValueType target;  ///< What it points to.
  bool isStruct;
  bool isLibrarys;  ///< The call is in a system header.
};

/// The arguments that a call passes for `...`.
struct Rest {
  Site site;
  Relative<Passed> arguments;
  std::uint32_t count;
};

/// One effect of a call to a modelled library function.
struct Call {
  Site site;
  Argument buffer, other;
  Relative<Rest> rest;  ///< For a format, unless it takes a `va_list`.
  Action action;
  std::uint8_t unit;
};

/// What a value does that needs it to be set.
enum class UseKind : std::uint8_t { Branch, Address, Argument, Result, String, Output };

/// A use of the value of the site's expression, or of the bytes that it points to.
struct Use {
  Site site;
  Relative<char> callee;  ///< Its symbol.
  Relative<char> argumentText;
  UseKind kind;
  std::uint8_t argument;   ///< From 1, for the buffer of a library call.
  bool isSettledByOneBit;  ///< It only asks whether the value is zero.
};

/// A place where a pointer is destroyed, or a call or a `throw` that may lead to that.
struct Loss {
  Site site;
  Relative<char> pointer;  ///< The variable or expression that held it.
  Relative<char> callee;   ///< The symbol of the function that returned it, was passed it or destroys it.
};

/// A site with a few strings, whose meaning is up to the check that uses it. They may hold any bytes.
struct Remark {
  static constexpr unsigned kTexts = 3;

  Site site;
  Relative<char> texts[kTexts];
};

enum class Storage : std::uint8_t { Local, Parameter, Temporary, Alloca, Global, ThreadLocal, Literal };

/// A local, global or literal.
struct Variable {
  Site declaration;
  Relative<char> type;
  std::uint32_t scopeEndLine;  ///< 0 where there is none.
  std::uint64_t size;          ///< 0 where only the running program knows it.
  Storage storage;
  bool captured;  ///< Code that is given its address may keep a copy.
};

/// Each object file adds one table to the section `kSiteSection`. Tables start on 8-byte boundaries.
/// Beside the descriptors that checks point to, a table lists the sites that the tool may look up by line and
/// `debugColumn`, for findings that have only an instruction address: accesses, and allocator calls. The text of an
/// allocator call is the type for `new`, and the pointer argument for `free`, `realloc` and `delete`.
struct SiteTable {
  std::uint32_t mark;
  std::uint32_t bytes;  ///< With this header; a multiple of 8.
  Relative<Relative<Site>> sites;
  std::uint32_t siteCount;
  Relative<Relative<Loss>> losses;
  std::uint32_t lossCount;
  std::uint32_t
      firstPlace;  ///< Stamps name a loss by this plus its index. It is a hash, so that tables rarely overlap.
  std::uint32_t unused;
};
inline constexpr std::uint32_t kSiteTableMark = 0x5173'0002;
inline constexpr char kSiteSection[] = "belay_sites";

enum class GlobalRole : std::uint32_t {
  Block,        ///< `target` is the variable.
  ThreadLocal,  ///< `target` is a function that returns the calling thread's instance.
  Initialiser,  ///< `target` is a function that notes the stray pointers among the file's static initialisers.
};

/// An entry of the section `kGlobalSection`, which the linker gathers for each module.
struct Global {
  std::int64_t target;  ///< As a distance from this entry.
  Relative<Variable> variable;
  GlobalRole role;
};
inline constexpr char kGlobalSection[] = "belay_globals";

}  // namespace belay::abi
