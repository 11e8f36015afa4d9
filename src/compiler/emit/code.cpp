#include "compiler/emit/code.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include <llvm/IR/Module.h>

#include "abi/stubs.h"
#include "compiler/emit/lower/sequences.h"
#include "compiler/objects.h"

namespace belay::compiler {
namespace {

using namespace llvm;

template <typename T>
Type* typeFor(LLVMContext& context) {
  if constexpr (std::is_void_v<T>) {
    return Type::getVoidTy(context);
  } else if constexpr (std::is_pointer_v<T>) {
    return PointerType::getUnqual(context);
  } else {
    return Type::getIntNTy(context, 8 * sizeof(T));
  }
}

template <typename Signature>
struct Prototype;

template <typename Result, typename... Parameters>
struct Prototype<Result(Parameters...)> {
  static FunctionType* in(LLVMContext& context) {
    return FunctionType::get(typeFor<Result>(context), {typeFor<Parameters>(context)...}, false);
  }
};

struct EntryInfo {
  const char* symbol;
  FunctionType* (*type)(LLVMContext&);
};

using namespace abi;
constexpr EntryInfo kEntries[] = {
#define BELAY_ENTRY(name, Result, ...) {"__belay_" #name BELAY_ABI_SUFFIX, Prototype<Result(__VA_ARGS__)>::in},
    BELAY_ENTRY_POINTS(BELAY_ENTRY)
#undef BELAY_ENTRY
};

}  // namespace

CallInst* callRuntime(IRBuilderBase& builder, Entry entry, ArrayRef<Value*> arguments) {
  const EntryInfo& info = kEntries[static_cast<unsigned>(entry)];
  Module& module = *builder.GetInsertBlock()->getModule();
  Function* callee = module.getFunction(info.symbol);
  if (callee == nullptr) {
    callee = Function::Create(info.type(module.getContext()), GlobalValue::ExternalLinkage, info.symbol, module);
    callee->setCallingConv(CallingConv::PreserveMost);
    callee->setDoesNotThrow();
    callee->addFnAttr(Attribute::NonLazyBind);  // the lazy binder would clobber registers
  }
  SmallVector<Value*, 9> converted;
  for (const auto [argument, type] : zip_equal(arguments, callee->getFunctionType()->params())) {
    converted.push_back(argument->getType()->isIntegerTy() && type->isIntegerTy()
                            ? builder.CreateZExtOrTrunc(argument, type)
                            : builder.CreateBitOrPointerCast(argument, type));
  }
  CallInst* call = builder.CreateCall(callee, converted);
  call->setCallingConv(CallingConv::PreserveMost);
  call->setTailCallKind(CallInst::TCK_NoTail);
  return call;
}

StringRef stubOf(const CallInst& call) {
  static const StringMap<StringRef> kStubs{
#define BELAY_ENTRY(name, ...) {kEntries[to_underlying(Entry::name)].symbol, BELAY_STUB_SYMBOL(name)},
      BELAY_STUB_ENTRY_POINTS(BELAY_ENTRY)
#undef BELAY_ENTRY
  };
  return call.getCalledFunction() != nullptr ? kStubs.lookup(call.getCalledFunction()->getName()) : "";
}

Value* Code::address(Value* pointer, std::int64_t offset) {
  if (pointer->getType()->isPointerTy()) {
    // From the anchor, so that the program's own access can still fold its offset.
    const Anchored anchored = anchorOf(pointer, function.getDataLayout());
    pointer = anchored.anchor;
    offset += anchored.offset;
  }
  Value* number = CreateBitOrPointerCast(pointer, getInt64Ty());
  return offset == 0 ? number : CreateAdd(number, getInt64(offset));
}

Value* Code::frameAddress() { return address(CreateIntrinsic(Intrinsic::frameaddress, getPtrTy(), getInt32(0))); }

Value* Code::computeInPlace(StringRef instructions, Value* value, StringRef input) {
  if (!optimised) return value;  // assembly would slow the quick code generator
  auto* type = FunctionType::get(value->getType(), {value->getType()}, false);
  CallInst* call = CreateCall(InlineAsm::get(type, instructions, ("=r," + input + ",~{flags}").str(), false), value);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

Value* Code::wordAt(Address table, Value* index) {
  // As a sum, since the base of a `getelementptr` would be given a register for the whole function.
  return CreateIntToPtr(CreateAdd(CreateShl(index, 3), getInt64(table)), getPtrTy());
}

Value* Code::chunkHas(Value* address, std::uint8_t flags) {
  return createSequence(*this, Sequence::ChunkHas, {address, getInt64(flags)});
}

Value* Code::recordAt(Value* address) { return createSequence(*this, Sequence::RecordAt, address); }

Value* Code::recordWord(Value* record, Lane lane, std::uint64_t ahead) {
  const Address first = kRecordBase + offsetOf(lane) + 8 * ahead;
  if (first <= INT32_MAX) return wordAt(first, record);
  // Out of reach of a displacement from zero.
  return CreateConstGEP1_64(getInt8Ty(), opaque(wordAt(kRecordBase, record)), first - kRecordBase);
}

Value* Code::noteMarks(Value* pointer) {
  const auto [anchor, offset] = anchorOf(pointer, function.getDataLayout());
  // The pointer is about to be used, so it is canonical, or the program faults a moment early.
  const bool folds = offset % (1 << kNoteShift) == 0;
  Value* mark = CreateAdd(CreateLShr(address(folds ? anchor : pointer), kNoteShift), getInt64(kNoteMap));
  return CreateConstGEP1_64(getInt8Ty(), CreateIntToPtr(mark, getPtrTy()), folds ? offset >> kNoteShift : 0);
}

Value* Code::shadowOf(Value* address) {
  // Three short instructions and no other register: out with the high bits, in with the shadow's, and back.
  static_assert(kShadowBits == 43 && kShadow >> kShadowBits == 6);
  return CreateIntToPtr(optimised ? computeInPlace("imul $$0x200000, $1, $0\nor $$6, $0\nror $$21, $0", address, "r")
                                  : CreateOr(CreateAnd(address, kShadowSize - 1), kShadow - kShadowSkew),
                        getPtrTy());
}

Value* Code::threadWord(std::size_t offset) {
  GlobalVariable* words =
      function.getParent()->getOrInsertGlobal(BELAY_THREAD_WORDS, ArrayType::get(getInt8Ty(), sizeof(ThreadWords)));
  words->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  return CreateConstGEP1_64(getInt8Ty(), CreateThreadLocalAddress(words), offset);
}

Value* Code::isBelowStart(Value* address, std::int64_t offset, Value* record) {
  return createSequence(*this, Sequence::BelowStart, {address, record, getInt64(offset)});
}

Value* Code::isBelowStartOrBlank(Value* address, Value* record) {
  return createSequence(*this, Sequence::NotInBlock, {address, record});
}

Value* Code::isPastEnd(Value* address, std::int64_t offset, Value* record) {
  return createSequence(*this, Sequence::PastEnd, {address, record, getInt64(offset)});
}

Value* Code::ifAny(ArrayRef<Lazy> tests, Lazy slow, Lazy fast) {
  Fork fork{.start = placeholder(getTrue())};
  for (const Lazy& test : tests) {
    Value* condition = test ? test() : nullptr;
    if (condition != nullptr && condition != getFalse()) fork.exits.push_back(placeholder(condition));
  }
  Value* fastValue = fast ? fast() : getTrue();
  if (fork.exits.empty()) {
    fork.start->eraseFromParent();
    return fastValue;
  }
  fork.slowStart = placeholder(fastValue);
  Value* slowValue = slow();
  fork.end = placeholder(fast ? slowValue : getTrue());
  forks_[fork.end] = fork;
  return fork.end;
}

void Code::finish(bool wantsGuards) {
  SmallVector<const Fork*> inOrder;
  for (Instruction& instruction : instructions(function)) {
    if (!isa<FreezeInst>(instruction)) continue;
    if (const auto found = forks_.find(&instruction); found != forks_.end()) inOrder.push_back(&found->second);
  }
  // From the back, so that each instruction changes block once.
  const bool mayGuard = wantsGuards && canHaveGuards(function);
  bool hasGuards = false;
  for (const Fork* fork : reverse(inOrder)) {
    if (mayGuard && lowerAsGuard(*fork)) {
      hasGuards = true;
    } else {
      lowerAsBranches(*fork);
    }
  }
  forks_.clear();
  lowerSequences(function);
  if (!hasGuards) return;
  // The runtime needs the frame wherever a guard is. A sanitizer's attribute keeps the prologue at the entry, and keeps
  // link-time optimisation from inlining the guards where there may be AVX registers or a red zone.
  function.addFnAttr("frame-pointer", "all");
  function.addFnAttr(Attribute::SanitizeType);
  function.removeFnAttr(Attribute::AlwaysInline);
}

}  // namespace belay::compiler
