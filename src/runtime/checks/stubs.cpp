// The stubs of the entry points; see abi/stubs.h.
#include "abi/stubs.h"

#include "abi/entry_points.h"

namespace belay::abi {

template <typename Signature>
constexpr int kParameterCount = 0;
template <typename Result, typename... Parameters>
constexpr int kParameterCount<Result(Parameters...)> = sizeof...(Parameters);

// The rule for the return address is an expression: the stub's own, plus five, plus the negative distance after the
// opcode there. A stub saves a register for each word that was pushed, and rax twice, which aligns the stack again.
// Last comes a copy of its return address, for `CallPoint::callerOf`.
__asm__(R"(
.macro belay_stub entry, count
  .cfi_def_cfa_offset 8 + 8 * \count
  .cfi_escape 0x16, 16, 16, 0x08, 8 + 8 * \count, 0x1c, 0x06, 0x12, 0x23, 1, 0x94, 4, 0x22, 0x0c, 0xfb, 0xff, 0xff, 0xff, 0x1c
  .set .Lsaved, 0
  .irp register, rdi, rsi, rdx, rcx, r8, r9
    .if .Lsaved < \count
      push %\register
      .cfi_adjust_cfa_offset 8
      .cfi_rel_offset \register, 0
      mov 16 + 16 * .Lsaved(%rsp), %\register
      .set .Lsaved, .Lsaved + 1
    .endif
  .endr
  push %rax
  .cfi_adjust_cfa_offset 8
  push %rax
  .cfi_adjust_cfa_offset 8
  push 16 + 8 * \count(%rsp)
  .cfi_adjust_cfa_offset 8
  call *\entry@GOTPCREL(%rip)
  mov %rax, %r11
  mov 8(%rsp), %rax
  add $24, %rsp
  .cfi_adjust_cfa_offset -24
  .set .Lsaved, 5
  .irp register, r9, r8, rcx, rdx, rsi, rdi
    .if .Lsaved < \count
      pop %\register
      .cfi_adjust_cfa_offset -8
    .endif
    .set .Lsaved, .Lsaved - 1
  .endr
  ret $(8 * \count)
.endm
)");

#define BELAY_ENTRY(name, Result, ...)                                                                           \
  static_assert(kParameterCount<Result(__VA_ARGS__)> <= 6);                                                      \
  extern "C" [[gnu::visibility("default")]] void belay_stub_##name() __asm__(BELAY_STUB_SYMBOL(name));           \
  [[gnu::naked, gnu::section("belay_stubs")]] void belay_stub_##name() {                                         \
    __asm__("belay_stub __belay_" #name BELAY_ABI_SUFFIX ", %c0" : : "i"(kParameterCount<Result(__VA_ARGS__)>)); \
  }
BELAY_STUB_ENTRY_POINTS(BELAY_ENTRY)
#undef BELAY_ENTRY

}  // namespace belay::abi
