// Every replaceable form of new and delete.
//
// A program may replace any of them. The others must then forward to the replacement as the standard describes, and
// a block may be released in another form than it was allocated in, so forms are no longer compared.
#include <cstdlib>
#include <new>

#include "runtime/checks/heap_calls.h"
#include "runtime/platform/linkage.h"

// C programs have no C++ library, and never come here.
__asm__(".weak __gxx_personality_v0, __cxa_begin_catch, __cxa_end_catch, _ZSt9terminatev");
[[gnu::weak]] BELAY_EXPORT void throwBadAlloc() __asm__("_ZSt17__throw_bad_allocv");
[[gnu::weak]] BELAY_EXPORT std::new_handler getNewHandler() __asm__("_ZSt15get_new_handlerv");

extern "C" [[gnu::visibility("hidden")]] const char __start_belay_operators[], __stop_belay_operators[];

using namespace belay::runtime;
using std::align_val_t;
using std::nothrow_t;
using std::size_t;

namespace {

template <typename Result, typename... Parameters>
bool isReplaced(Result (*scalar)(Parameters...), Result (*array)(Parameters...)) {
  Range ours{addressOf(__start_belay_operators), addressOf(__stop_belay_operators)};
  return !ours.contains(addressOf(scalar)) || !ours.contains(addressOf(array));
}

template <typename... Extra>
bool replacesNewOrDelete() {
  return isReplaced<void*, size_t, Extra...>(operator new, operator new[]) ||
         isReplaced<void, void*, Extra...>(operator delete, operator delete[]);
}

/// The C++ library's own forms allocate with `malloc`, so a program that replaces that expects to see them.
bool ownsMalloc() {
  void* volatile probe = std::malloc(1);
  const bool ours = kHeapSpace.contains(addressOf(probe));
  std::free(probe);
  return ours;
}

enum class Operators : std::uint8_t { Unknown, Ours, Replaced };
std::atomic<Operators> operators;

[[gnu::cold]] bool findReplacements() {
  const bool any = replacesNewOrDelete<>() || replacesNewOrDelete<align_val_t>() ||
                   replacesNewOrDelete<const nothrow_t&>() || replacesNewOrDelete<align_val_t, const nothrow_t&>() ||
                   isReplaced<void, void*, size_t>(operator delete, operator delete[]) ||
                   isReplaced<void, void*, size_t, align_val_t>(operator delete, operator delete[]) || !ownsMalloc();
  operators = any ? Operators::Replaced : Operators::Ours;
  return any;
}

[[gnu::always_inline]] inline bool anyReplaced() {
  const Operators known = operators.load(std::memory_order_relaxed);
  if (known == Operators::Ours) [[likely]] {
    return false;
  }
  return known == Operators::Replaced || findReplacements();
}

/// Calls the new-handler until `attempt` succeeds, and throws when there is no handler.
template <typename Attempt>
[[gnu::noinline]] void* allocateOrThrow(Attempt attempt) {
  for (;;) {
    if (void* block = attempt()) return block;
    const auto getHandler = reinterpret_cast<decltype(&getNewHandler)>(
        cxxLibraryFunction("_ZSt15get_new_handlerv", reinterpret_cast<void*>(&getNewHandler)));
    const std::new_handler handler = getHandler != nullptr ? getHandler() : nullptr;
    if (handler == nullptr) break;
    handler();
  }
  if (void* thrower = cxxLibraryFunction("_ZSt17__throw_bad_allocv", reinterpret_cast<void*>(&throwBadAlloc))) {
    reinterpret_cast<void (*)()>(thrower)();
  }
  std::abort();
}

[[gnu::always_inline]] inline void* create(const Request& request, CallPoint caller) {
  if (void* block = allocateBlock(request, caller)) [[likely]] {
    return block;
  }
  return allocateOrThrow([=] { return allocateBlock(request, caller); });
}

template <typename Allocate>
[[gnu::always_inline]] inline void* orNull(Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

constexpr size_t number(align_val_t alignment) { return static_cast<size_t>(alignment); }

constexpr Release scalar(size_t size = Release::kUnstated, align_val_t alignment = {}) {
  return {"delete", Allocator::New, size, number(alignment)};
}

constexpr Release array(size_t size = Release::kUnstated, align_val_t alignment = {}) {
  return {"delete[]", Allocator::NewArray, size, number(alignment)};
}

}  // namespace

#define BELAY_OPERATOR BELAY_EXPORT [[gnu::weak, gnu::section("belay_operators")]]

// NOLINTBEGIN(bugprone-macro-parentheses): a signature cannot be put in parentheses
// Each form gives what it forwards to once any is replaced, and otherwise what it says about its block.
#define BELAY_NEW(signature, forward, ...) \
  BELAY_OPERATOR void* operator signature { return anyReplaced() ? (forward) : create({__VA_ARGS__}, BELAY_CALLER()); }
#define BELAY_NOTHROW_NEW(signature, forward, ...)                                            \
  BELAY_OPERATOR void* operator signature noexcept {                                          \
    const CallPoint caller = BELAY_CALLER();                                                  \
    return orNull([=] { return anyReplaced() ? (forward) : create({__VA_ARGS__}, caller); }); \
  }
#define BELAY_DELETE(signature, forward, how)                             \
  BELAY_OPERATOR void operator signature noexcept {                       \
    anyReplaced() ? (forward) : releaseBlock(block, how, BELAY_CALLER()); \
  }

// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
BELAY_NEW(new(size_t size), allocateOrThrow([=] { return std::malloc(size); }), size, 0, Allocator::New)
BELAY_NEW(new[](size_t size), operator new(size), size, 0, Allocator::NewArray)
BELAY_NEW(new(size_t size, align_val_t to), allocateOrThrow([=] { return std::aligned_alloc(number(to), size); }),
          size, number(to), Allocator::New)
BELAY_NEW(new[](size_t size, align_val_t to), operator new(size, to), size, number(to), Allocator::NewArray)

BELAY_NOTHROW_NEW(new(size_t size, const nothrow_t&), operator new(size), size, 0, Allocator::New)
BELAY_NOTHROW_NEW(new[](size_t size, const nothrow_t&), operator new[](size), size, 0, Allocator::NewArray)
BELAY_NOTHROW_NEW(new(size_t size, align_val_t to, const nothrow_t&), operator new(size, to),
                  size, number(to), Allocator::New)
BELAY_NOTHROW_NEW(new[](size_t size, align_val_t to, const nothrow_t&), operator new[](size, to),
                  size, number(to), Allocator::NewArray)

BELAY_DELETE(delete(void* block), std::free(block), scalar())
BELAY_DELETE(delete(void* block, size_t size), operator delete(block), scalar(size))
BELAY_DELETE(delete(void* block, const nothrow_t&), operator delete(block), scalar())
BELAY_DELETE(delete(void* block, align_val_t to), std::free(block), scalar(Release::kUnstated, to))
BELAY_DELETE(delete(void* block, size_t size, align_val_t to), operator delete(block, to), scalar(size, to))
BELAY_DELETE(delete(void* block, align_val_t to, const nothrow_t&), operator delete(block, to),
             scalar(Release::kUnstated, to))

BELAY_DELETE(delete[](void* block), operator delete(block), array())
BELAY_DELETE(delete[](void* block, size_t size), operator delete[](block), array(size))
BELAY_DELETE(delete[](void* block, const nothrow_t&), operator delete[](block), array())
BELAY_DELETE(delete[](void* block, align_val_t to), operator delete(block, to), array(Release::kUnstated, to))
BELAY_DELETE(delete[](void* block, size_t size, align_val_t to), operator delete[](block, to), array(size, to))
BELAY_DELETE(delete[](void* block, align_val_t to, const nothrow_t&), operator delete[](block, to),
             array(Release::kUnstated, to))
// clang-format on
