#include "compiler/emit/lower/sequences.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "abi/layout.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace abi;

constexpr StringRef kPrefix = "belay.sequence.";

std::int64_t numberAt(const CallInst& sequence, unsigned index) {
  return cast<ConstantInt>(sequence.getArgOperand(index))->getSExtValue();
}

Value* lower(CallInst& sequence) {
  IRBuilder<> builder(&sequence);
  Assembly assembly;
  if (sequenceOf(sequence) == Sequence::RecordAt) {
    assembly.addResult("=r", builder.getInt64Ty());
    SequenceWriter(assembly).findRecord(sequence.getArgOperand(0), 0);
    return assembly.insert(builder).front();
  }
  Assembly trial;  // the result comes first, but its constraint is known last
  assembly.addResult(("={@cc" + SequenceWriter(trial).test(sequence) + "}").str(), builder.getInt8Ty());
  SequenceWriter(assembly).test(sequence);
  return builder.CreateIsNotNull(assembly.insert(builder).front());
}

}  // namespace

Value* createSequence(IRBuilderBase& builder, Sequence sequence, ArrayRef<Value*> operands) {
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      (kPrefix + Twine(static_cast<unsigned>(sequence))).str(),
      FunctionType::get(sequence == Sequence::RecordAt ? builder.getInt64Ty() : builder.getInt1Ty(), true));
  CallInst* call = builder.CreateCall(callee, operands);
  call->setCallingConv(CallingConv::PreserveMost);  // as for all that is not the program's
  call->setDoesNotThrow();
  call->setDoesNotAccessMemory();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

std::optional<Sequence> sequenceOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->getName().starts_with(kPrefix)) return std::nullopt;
  return static_cast<Sequence>(callee->getName().back() - '0');
}

void SequenceWriter::findChunk(Value* address) {
  static_assert(kChunkShift == 16 && kChunkCount == 1ULL << 31 && sizeof(Chunk) == 16);
  if (std::exchange(chunkOf_, address) == address) return;
  assembly_.add("mov {0},%r11\nshr $$15,%r11\nand $$-2,%r11d", assembly_.inRegister(address));
}

void SequenceWriter::findRecord(Value* address, unsigned result) {
  findChunk(address);
  assembly_.add("movzwl {0},${{{1}:k}\nimul {2}(,%r11,8),${1}\nshr $${3},${1}\nadd {4}(,%r11,8),${1}",
                assembly_.inRegister(address, ":w"), result, kChunkTable, kScaledShift,
                kChunkTable + offsetof(Chunk, firstRecord));
}

StringRef SequenceWriter::test(const CallInst& sequence) {
  const std::optional<Sequence> which = sequenceOf(sequence);
  if (which == Sequence::ChunkHas) {
    findChunk(sequence.getArgOperand(0));
    assembly_.add("testb $${0},{1}(,%r11,8)", numberAt(sequence, 1), kChunkTable + offsetof(Chunk, flags));
    return "ne";
  }
  chunkOf_ = nullptr;
  const std::string address = assembly_.inRegister(sequence.getArgOperand(0));
  const std::string word =
      formatv("{0}(,{1},8)", kRecordBase + offsetOf(which == Sequence::PastEnd ? Lane::NotEnd : Lane::Start),
              assembly_.inRegister(sequence.getArgOperand(1)));
  if (which == Sequence::NotInBlock) {
    assembly_.add("mov {0},%r11\ndec %r11\ncmp %r11,{1}", word, address);
    return "be";
  }
  if (which == Sequence::BelowStart && numberAt(sequence, 2) == 0) {
    assembly_.add("cmp {0},{1}", word, address);
  } else {
    assembly_.add("lea {0}({1}),%r11\n{2} {3},%r11", numberAt(sequence, 2), address,
                  which == Sequence::PastEnd ? "add" : "cmp", word);
  }
  return "b";
}

void lowerSequences(Function& function) {
  SmallVector<CallInst*> sequences;
  for (Instruction& instruction : instructions(function)) {
    if (sequenceOf(instruction)) sequences.push_back(cast<CallInst>(&instruction));
  }
  for (CallInst* sequence : reverse(sequences)) {
    if (!sequence->use_empty()) sequence->replaceAllUsesWith(lower(*sequence));
    sequence->eraseFromParent();
  }
}

}  // namespace belay::compiler
