#include "compiler/emit/code.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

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

Value* Code::chunkEntry(Value* address) {
  // One shift and one 32-bit mask, which the code generator would merge with the scaling into a 64-bit one.
  static_assert(kChunkShift == 16 && kChunkCount == 1ULL << 31 && sizeof(Chunk) == 16);

  return computeInPlace("shr $$15, $0\nand $$-2, ${0:k}", address);
}

Value* Code::chunkHas(Value* entry, std::uint8_t flags) {
  return CreateIsNotNull(
      CreateAnd(CreateLoad(getInt8Ty(), wordAt(kChunkTable + offsetof(Chunk, flags), entry)), flags));
}

Value* Code::recordAt(Value* address, Value* entry) {
  Value* scaled = CreateMul(CreateAnd(address, kChunkSize - 1), CreateLoad(getInt64Ty(), wordAt(kChunkTable, entry)));
  return recordInChunk(entry, CreateLShr(scaled, kScaledShift));
}

Value* Code::recordInChunk(Value* entry, Value* slot) {
  return CreateAdd(slot, CreateLoad(getInt64Ty(), wordAt(kChunkTable + offsetof(Chunk, firstRecord), entry)));
}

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

Value* Code::carryOf(StringRef instructions, Value* address, std::int64_t offset, Value* record, Lane lane) {
  // Left to itself, the code generator moves each sum out of its loop, and then spills it.
  auto* type = FunctionType::get(StructType::get(getInt8Ty(), getInt64Ty()),
                                 {getInt64Ty(), getInt64Ty(), getInt64Ty(), getInt64Ty()}, false);
  CallInst* call = CreateCall(InlineAsm::get(type, instructions, "={@ccc},=&r,r,i,r,i,~{flags}", true),
                              {address, getInt64(offset), record, getInt64(kRecordBase + offsetOf(lane))});
  call->setDoesNotThrow();
  return CreateIsNotNull(CreateExtractValue(call, 0));
}

Value* Code::isBelowStart(Value* address, std::int64_t offset, Value* record) {
  if (offset == 0 || !optimised) {
    return CreateICmpULT(this->address(address, offset), CreateLoad(getInt64Ty(), recordWord(record, Lane::Start)));
  }
  return carryOf("lea ${3:c}($2), $1\ncmp ${5:c}(,$4,8), $1", address, offset, record, Lane::Start);
}

Value* Code::isPastEnd(Value* address, std::int64_t offset, Value* record) {
  if (!optimised) {
    return CreateICmpUGT(this->address(address, offset),
                         CreateNot(CreateLoad(getInt64Ty(), recordWord(record, Lane::NotEnd))));
  }
  return carryOf("lea ${3:c}($2), $1\nadd ${5:c}(,$4,8), $1", address, offset, record, Lane::NotEnd);
}

Value* Code::ifAny(ArrayRef<Lazy> tests, Lazy slow, Lazy fast) {
  Fork fork{.hasValue = static_cast<bool>(fast)};
  for (const Lazy& test : tests) {
    Value* condition = test ? test() : nullptr;
    if (condition != nullptr && condition != getFalse()) fork.exits.push_back(placeholder(condition));
  }
  Value* fastValue = fast ? fast() : getTrue();
  if (fork.exits.empty()) return fastValue;
  fork.slowStart = placeholder(fastValue);
  Value* slowValue = slow();
  fork.end = placeholder(fast ? slowValue : getTrue());
  forks_[fork.end] = fork;
  return fork.end;
}

void Code::split(const Fork& fork) {
  BasicBlock* head = fork.end->getParent();
  BasicBlock* tail = head->splitBasicBlock(fork.end);
  BasicBlock* slow = head->splitBasicBlock(fork.slowStart);
  head->getTerminator()->setSuccessor(0, tail);
  slow->moveAfter(&function.back());
  BasicBlock* fast = nullptr;
  for (Instruction* exit : reverse(fork.exits)) {
    BasicBlock* next = head->splitBasicBlock(exit);
    if (fast == nullptr) fast = next;
    head->getTerminator()->eraseFromParent();
    SetInsertPoint(head);
    SetCurrentDebugLocation(exit->getDebugLoc());
    CreateCondBr(exit->getOperand(0), slow, next, MDBuilder(Context).createUnlikelyBranchWeights());
    exit->eraseFromParent();
  }
  if (fork.hasValue) {
    PHINode* result = PHINode::Create(fork.end->getType(), 2, "", tail->begin());
    result->addIncoming(fork.slowStart->getOperand(0), fast);
    result->addIncoming(fork.end->getOperand(0), slow);
    fork.end->replaceAllUsesWith(result);
  }
  fork.slowStart->eraseFromParent();
  fork.end->eraseFromParent();
}

void Code::finish() {
  SmallVector<const Fork*> inOrder;
  for (Instruction& instruction : instructions(function)) {
    if (!isa<FreezeInst>(instruction)) continue;
    if (const auto found = forks_.find(&instruction); found != forks_.end()) inOrder.push_back(&found->second);
  }
  // From the back, so that each instruction changes block once.
  for (const Fork* fork : reverse(inOrder)) split(*fork);
  forks_.clear();
}

}  // namespace belay::compiler
