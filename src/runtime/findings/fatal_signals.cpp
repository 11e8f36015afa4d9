#include "runtime/findings/fatal_signals.h"

#include <sys/resource.h>
#include <ucontext.h>

#include <csignal>

#include "runtime/findings/report.h"

namespace belay::runtime {
namespace {

constexpr greg_t kPageFault = 14, kFaultWasWrite = 2;

struct FatalSignal {
  int number;
  std::string_view name;
};
constexpr FatalSignal kFatalSignals[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
                                         {SIGILL, "SIGILL"},   {SIGABRT, "SIGABRT"}, {SIGTRAP, "SIGTRAP"}};

bool isCanonical(Address address) { return address + (abi::kAddressMask + 1) <= 2 * abi::kAddressMask + 1; }

bool overflowsStack(const Thread& thread, Address address, Address sp) {
  return Range{sp - kChunkSize, sp + kChunkSize}.contains(address) ||
         (address >= sp && Range{thread.stack.start - 16 * MiB, thread.stack.start + kPageSize}.contains(sp));
}

/// A fetch failed, so the call that led here is the fault. Steps back to it, for the unwinder too.
void describeBadCall(Finding& finding, const Thread& thread, greg_t* registers) {
  finding.operation = "call";
  finding.atInstruction = false;
  const auto sp = static_cast<Address>(registers[REG_RSP]);
  if (!isMapped(sp)) return;
  finding.caller = {*at<Address>(sp), sp + 8, finding.caller.fp};
  if (!isMapped(finding.caller.pc)) return;
  registers[REG_RIP] = static_cast<greg_t>(finding.caller.pc);
  registers[REG_RSP] += 8;
  if (thread.lastIndirectCallee == finding.address) finding.site = thread.lastIndirectCall;
}

void describeMemoryFault(Finding& finding, const Thread& thread, const siginfo_t& information, greg_t* registers) {
  if (registers[REG_TRAPNO] != kPageFault) {
    // The processor gives no address for a non-canonical one, nor for a misaligned vector. Tell them apart by
    // whether any register could have formed such an address.
    const auto wild = [](greg_t value) { return !isCanonical(value); };
    if (std::none_of(registers + REG_R8, registers + REG_RIP, wild)) return;
    finding.kind = Kind::WildPointer;
    finding.reason = "unmapped";
    return;
  }
  const Address address = addressOf(information.si_addr);
  finding.address = address;
  if (address != finding.caller.pc && overflowsStack(thread, address, finding.caller.sp)) {
    finding.reason = "stack-overflow";
    return;
  }
  finding.kind = address < kChunkSize ? Kind::NullDereference : Kind::WildPointer;
  finding.operation = (registers[REG_ERR] & kFaultWasWrite) != 0 ? "write" : "read";
  if (finding.kind == Kind::WildPointer) {
    finding.reason = information.si_code == SEGV_MAPERR ? "unmapped" : "protected";
    if (recordAt(address).admits(address, 1)) finding.block = blockOf(recordAt(address).provenance());
  }
  if (address == finding.caller.pc) describeBadCall(finding, thread, registers);
}

bool isAlreadyReported(const Finding& finding, const Thread& thread) {
  const Range fault = thread.lastFault;
  if (fault.empty() || finding.kind == Kind::FatalSignal) return false;
  if (!finding.address) return !isCanonical(fault.start);
  // Wide loads in library code start a little early, and the optimiser may reorder a struct's members.
  return Range{fault.start - kPageSize, fault.end + kPageSize}.contains(*finding.address);
}

void reportSignal(const FatalSignal& signal, const siginfo_t& information, const ucontext_t& context) {
  // The unwinder reads the registers from the signal frame, so changes to them go there and are undone.
  greg_t* registers = const_cast<ucontext_t&>(context).uc_mcontext.gregs;
  const greg_t pc = registers[REG_RIP];
  const greg_t sp = registers[REG_RSP];
  Finding finding{
      .kind = Kind::FatalSignal,
      .caller = {static_cast<Address>(pc), static_cast<Address>(sp), static_cast<Address>(registers[REG_RBP])},
      .signal = signal.name,
      .atInstruction = true};
  const Thread& thread = self();
  const bool raisedByProcessor = information.si_code > 0;
  if (raisedByProcessor &&
      (signal.number == SIGSEGV || (signal.number == SIGBUS && information.si_code == SI_KERNEL))) {
    describeMemoryFault(finding, thread, information, registers);
  }
  if (!isAlreadyReported(finding, thread)) report(finding);
  registers[REG_RIP] = pc;
  registers[REG_RSP] = sp;
}

/// Returns whether the fault was the main thread's first at its stack limit, which is now higher.
bool growMainStack(Address address) {
  static bool grown;
  const Thread* thread = currentThread;
  rlimit limit{};
  if (grown || thread == nullptr || thread->number != 1 || !thread->stack.contains(address) ||
      getrlimit(RLIMIT_STACK, &limit) != 0) {
    return false;
  }
  grown = true;
  limit.rlim_cur = std::min(thread->stack.size(), limit.rlim_max);
  return setrlimit(RLIMIT_STACK, &limit) == 0;
}

void handle(int number, siginfo_t* information, void* context) {
  if (number == SIGSEGV && information->si_code == SEGV_MAPERR && growMainStack(addressOf(information->si_addr))) {
    return;
  }
  if (number == SIGSEGV || number == SIGBUS) abandonUnwinding();
  if (!isReporting()) {
    reportSignal(*std::ranges::find(kFatalSignals, number, &FatalSignal::number), *information,
                 *static_cast<ucontext_t*>(context));
    conclude(1);
  }
  signal(number, SIG_DFL);
  // A fault recurs on return, which leaves a core dump with the program's own state.
  if (information->si_code <= 0 || number == SIGTRAP) raise(number);
}

}  // namespace

void watchFatalSignals() {
  for (const FatalSignal& signal : kFatalSignals) {
    struct sigaction action{};
    if (sigaction(signal.number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_sigaction = handle;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(signal.number, &action, nullptr);
  }
}

void addSignalStack(Thread& thread) {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  if (thread.signalStack == 0) thread.signalStack = allocateInternal(kSignalStackSize);
  stack = {.ss_sp = at<void>(thread.signalStack), .ss_flags = 0, .ss_size = kSignalStackSize};
  sigaltstack(&stack, nullptr);
}

}  // namespace belay::runtime
