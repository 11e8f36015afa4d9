// The readings of the runtime's tables that checked code makes; see abi/layout.h. They are written in assembly, since
// the code generator would move their constants and sums out of loops and then spill them.
//
// Until it is lowered, each is a call to a stand-in function.
#pragma once

#include "compiler/emit/lower/assembly.h"

namespace belay::compiler {

enum class Sequence : std::uint8_t {
  RecordAt,    ///< (address): the number of its slot's record
  ChunkHas,    ///< (address, flags): whether its chunk has any of them
  BelowStart,  ///< (address, record, offset)
  NotInBlock,  ///< (address, record): below the start, or the record is blank
  PastEnd,     ///< (address, record, offset)
};

llvm::Value* createSequence(llvm::IRBuilderBase& builder, Sequence sequence, llvm::ArrayRef<llvm::Value*> operands);

std::optional<Sequence> sequenceOf(const llvm::Value& value);

/// Writes sequences one after the other.
class SequenceWriter {
 public:
  explicit SequenceWriter(Assembly& assembly) : assembly_(assembly) {}

  /// Returns the condition code that says true.
  llvm::StringRef test(const llvm::CallInst& sequence);

  /// Puts the record in a result, once it has read the address for the last time.
  void findRecord(llvm::Value* address, unsigned result);

 private:
  void findChunk(llvm::Value* address);

  Assembly& assembly_;
  const llvm::Value* chunkOf_ = nullptr;  // the address whose chunk r11 stands for
};

/// Lowers those that no guard has taken in.
void lowerSequences(llvm::Function& function);

}  // namespace belay::compiler
