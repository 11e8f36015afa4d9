// The runtime's state for each thread. It lives outside the thread's own storage, out of reach of faulty writes.
#pragma once

#include "abi/descriptors.h"
#include "runtime/heap/heap.h"
#include "runtime/threads/unset_state.h"
#include "runtime/threads/variadic.h"

namespace belay::runtime {

/// A stray pointer, or a struct that may hold one, on its way to a callee.
struct PassedPointer {
  Address callee;
  Address value;
  Provenance provenance;
  std::uint32_t index;
};

/// A stray pointer on its way back to the caller that has this frame.
struct ReturnedPointer {
  Address frame;
  Address value;
  Provenance provenance;
};

/// A variable whose bounds a check knew without a record.
struct KnownVariable {
  const abi::Variable* variable;
  Address start;
};

/// Checked frames are larger than plain ones. The main thread is granted this much beyond its limit once it needs it;
/// other threads get a multiple of what they ask for.
inline constexpr std::uint64_t kExtraMainStack = 56 * MiB;
inline constexpr std::uint64_t kThreadStackFactor = 8;

inline constexpr std::uint64_t kSignalStackSize = 128 * KiB;

/// The system call that a thread was seen to wait in.
struct WaitingCall {
  long number = 0;
  Address pc = 0;
  bool waitsForAll = false;  ///< It receives with `MSG_WAITALL`.
};

struct Thread {
  static constexpr std::uint32_t kWatcherNumber = (1 << 24) - 1;
  static constexpr unsigned kPassed = 16, kReturned = 4, kKnown = abi::kKnownVariables, kLent = 8, kLists = 6,
                            kRecentTraces = 1024;

  /// Changes whenever the thread's locals may have been shown to code that writes pointers without notes.
  std::uint32_t epoch;
  std::uint32_t localSerial;  ///< Tells the lives of one local apart.
  Address lastCallOut;        ///< The stack pointer at the latest call to plain code.
  Range stack;                ///< Empty where it is not known.

  std::uint32_t number;  ///< 1 for the main thread, then in order of creation.
  std::atomic<int> id;   ///< The kernel's; 0 while this state is free for reuse.
  Thread* next;
  bool exiting;
  bool isWatcher;

  std::uint32_t passedInUse;  ///< A bit for each entry of `passed`.
  std::uint32_t nextPassed, nextReturned, nextKnown;
  PassedPointer passed[kPassed];
  ReturnedPointer returned[kReturned];
  KnownVariable known[kKnown];
  StartedList lists[kLists];

  Range lastFault;       ///< The bytes of its latest faulty access, which may yet raise a signal.
  Range missingElement;  ///< The latest that a container lacked. Using it is the same fault.
  std::uint64_t faultyReadsInARow;
  const abi::Site* lastIndirectCall;
  Address lastIndirectCallee;

  struct Pause {
    std::atomic<Address> stackPointer;  ///< During a scan; 0 if it is not known.
    std::atomic<std::uint32_t> number;  ///< Of the latest pause that it has kept.

    std::uint64_t timeUsed;  ///< Where it was left waiting: its processor time then.
    WaitingCall call;
  } pause;
  abi::ThreadWords* words;  ///< Null where the runtime would not learn of the thread's end.
  Record lent[kLent];       ///< Blocks that it has lately given to plain code.
  std::uint32_t nextLent;
  Address signalStack;
  std::uint64_t remarksAtBirth;  ///< For the blocks that it allocates.
  std::uint32_t ignoringDepth;

  struct Pools {
    Address frame;  ///< Of the outermost function of a pool that it is in, or 0.
    Address returnAddress;
    Record latest;    ///< The piece that it has just announced, if any.
    bool isReturned;  ///< That one may be on its way to a caller.
    std::uint32_t firstPassing, nextPassing;
  } pools;

  /// The mapping that was last asked about.
  struct KnownMapping {
    Range range;
    std::uint32_t version;
    bool isShared;
  } mapping;
  UnsetState unset;

  HeapCache heap;
  std::uint64_t recentTraces[kRecentTraces];
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local Thread* currentThread;

[[gnu::visibility("default"), gnu::tls_model("initial-exec")]] extern constinit thread_local abi::ThreadWords
    threadWords __asm__(BELAY_THREAD_WORDS);

/// Gives the calling thread its state, and starts the runtime if need be. Number 0 takes the next one.
[[gnu::cold]] Thread& adoptThread(std::uint32_t number = 0);

[[gnu::always_inline]] inline Thread& self() {
  Thread* thread = currentThread;
  return thread != nullptr ? *thread : adoptThread();
}

std::uint32_t takeThreadNumber();

/// It changes before a new thread first allocates.
std::uint32_t threadsAdopted();

/// The first of a list that only grows, at its front.
Thread* firstThread();

bool hasEnded(const Thread& thread);

/// Of a thread that the C library has made.
Range ownStack();

/// Whether the stack pointer is inside a local, such as a fiber's stack, which has live frames below it.
bool isInsideLocal(Address sp);

/// Clears the stack right below the caller's frame, where the pointers that its callees had would hide leaks.
void wipeDeadStack(std::uint64_t depth = 8 * KiB);

/// Frees the state of threads that have ended for reuse.
void forgetEndedThreads();

/// In a forked child: the other threads are gone.
void forgetOtherThreads();

}  // namespace belay::runtime
