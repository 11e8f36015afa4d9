// The pools of libstdc++'s `std::pmr`. Their virtual tables lead here, so plain code's calls are seen too.
#ifndef BELAY_STATIC

#include <dlfcn.h>

#include "runtime/checks/pool_calls.h"
#include "runtime/platform/linkage.h"

using namespace belay::runtime;

namespace {

template <typename Function>
Function* libraryFunction(const char* name, void*& cache) {
  if (loadRelaxed(cache) == nullptr) {
    void* found = dlsym(RTLD_NEXT, name);
    // A library that was loaded on its own may have a C++ library that the search does not reach.
    if (void* library = found == nullptr ? dlopen("libstdc++.so.6", RTLD_LAZY) : nullptr) found = dlsym(library, name);
    if (found == nullptr) die("the C++ library has no ", name);
    storeRelaxed(cache, found);
  }
  return reinterpret_cast<Function*>(loadRelaxed(cache));
}

/// A library that binds its own calls would hand pieces out unseen, while the program's direct calls give them back.
bool isDoAllocateOf(void* pool, Address function) {
  constexpr unsigned kAfterDestructors = 2;
  return (*static_cast<Address**>(pool))[kAfterDestructors] == function;
}

}  // namespace

#define BELAY_POOL_MEMBER(Result, function, symbol, ...)       \
  BELAY_EXPORT Result function(__VA_ARGS__) __asm__(symbol);   \
  static auto* real_##function() {                             \
    static void* cache;                                        \
    return libraryFunction<decltype(function)>(symbol, cache); \
  }                                                            \
  Result function(__VA_ARGS__)

/// After these, the pool's storage is its upstream resource's again.
#define BELAY_POOL_END(function, symbol)                  \
  BELAY_POOL_MEMBER(void, function, symbol, void* pool) { \
    forgetPiecesOf(addressOf(pool));                      \
    real_##function()(pool);                              \
  }

#define BELAY_POOL(name, prefix)                                                                                      \
  BELAY_POOL_MEMBER(void*, name##Allocate, prefix "11do_allocateEmm", void* pool, std::size_t size,                   \
                    std::size_t alignment) {                                                                          \
    void* piece = real_##name##Allocate()(pool, size, alignment);                                                     \
    if (!isDoAllocateOf(pool, addressOf(&name##Allocate))) return piece;                                              \
    announcePiece(Pool::Standard, addressOf(pool), {addressOf(piece), addressOf(piece) + size}, BELAY_CALLER());      \
    return piece;                                                                                                     \
  }                                                                                                                   \
  BELAY_POOL_MEMBER(void, name##Deallocate, prefix "13do_deallocateEPvmm", void* pool, void* piece, std::size_t size, \
                    std::size_t alignment) {                                                                          \
    const Range range{addressOf(piece), addressOf(piece) + size};                                                     \
    if (size == 0 || takePieceBack(Pool::Standard, addressOf(pool), range, BELAY_CALLER())) {                         \
      real_##name##Deallocate()(pool, piece, size, alignment);                                                        \
    }                                                                                                                 \
  }                                                                                                                   \
  BELAY_POOL_END(name##Release, prefix "7releaseEv")                                                                  \
  BELAY_POOL_END(name##Destroy, prefix "D1Ev")                                                                        \
  BELAY_POOL_END(name##DestroyBase, prefix "D2Ev")

BELAY_POOL(lockedPool, "_ZNSt3pmr26synchronized_pool_resource")
BELAY_POOL(unlockedPool, "_ZNSt3pmr28unsynchronized_pool_resource")

#endif
