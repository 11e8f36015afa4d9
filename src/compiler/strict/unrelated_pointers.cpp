// The kind `unrelated-pointers`.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/mark/mark.h"
#include "compiler/plan/lanes.h"
#include "compiler/strict/checks.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using Role = Operation::Role;

// (left, right)
void emitRelation(const Emission& emission, Provenances& provenances, const Marker& marker) {
  Code& code = emission.code;
  Value* left = marker.operand(0);
  Value* right = marker.operand(1);
  if (emission.origins.of(left).base == emission.origins.of(right).base) return;
  const auto startOf = [&](Value* pointer) -> Value* {
    Value* base = emission.origins.of(pointer).base;
    if (isa<AllocaInst>(base) || provenances.fixedSize(base)) return code.address(base);
    return code.CreateLoad(code.getInt64Ty(), code.recordWord(provenances.record(base), abi::Lane::Start));
  };
  Value* leftStart = startOf(left);
  Value* differ = code.CreateICmpNE(leftStart, startOf(right));
  code.ifAny({[differ] { return differ; }}, [&] {
    return code.call(Entry::relatePointers,
                     {remarkOf(emission, marker), left, provenanceOf(emission, provenances, left), right,
                      provenanceOf(emission, provenances, right)});
  });
}

bool areRelated(const Marker& marker) {
  const Value* left = getUnderlyingObject(marker.operand(0));
  const Value* right = getUnderlyingObject(marker.operand(1));
  return left == right || isa<ConstantData>(left) || isa<ConstantData>(right);
}

constexpr CustomCheck kRelation{emitRelation, areRelated};

/// Marks `operation`, which is the instruction or a constant operand of it, if it relates two pointers.
void markRelation(Instruction& instruction, Value* operation, Compilation& compilation) {
  Value* left = nullptr;
  Value* right = nullptr;
  const bool isFolded = isa<Constant>(operation);
  const bool orders =
      match(operation, m_ICmp(m_Value(left), m_Value(right))) && cast<ICmpInst>(operation)->isUnsigned();
  if (!orders) {
    const auto* difference = dyn_cast<Operator>(operation);
    if (difference == nullptr || difference->getOpcode() != Instruction::Sub ||
        (!isFolded && !operation->getName().starts_with("sub.ptr.sub")) ||
        !match(difference->getOperand(0), m_PtrToInt(m_Value(left))) ||
        !match(difference->getOperand(1), m_PtrToInt(m_Value(right)))) {
      return;
    }
  }
  if (!isPlainPointer(*left->getType()) || isUnevaluated(instruction)) return;
  const auto known =
      compilation.strictFacts->at(instruction.getDebugLoc(), orders ? Role::Ordering : Role::Difference, isFolded);
  if (known.empty()) return;
  const Excerpt& expression = known.front().expression;
  const std::string headline =
      quoted(expression.text, "the program") + (orders ? " orders" : " subtracts") + " pointers into different blocks";
  IRBuilder<> builder(&instruction);
  Marker::create(builder, MarkerKind::Custom, compilation, customSite(kRelation, expression, headline, compilation),
                 {left, right});
}

}  // namespace

void markUnrelatedPointers(Function& function, Compilation& compilation) {
  for (Instruction& instruction : instructions(function)) {
    if (isa<PHINode>(instruction) || isMarker(instruction) || instruction.hasMetadata(LLVMContext::MD_nosanitize)) {
      continue;
    }
    markRelation(instruction, &instruction, compilation);
    for (Value* operand : instruction.operands()) {
      // A difference of two globals may be narrowed, too.
      if (isa<ConstantExpr>(operand) && Operator::getOpcode(operand) == Instruction::Trunc) {
        operand = cast<User>(operand)->getOperand(0);
      }
      if (isa<ConstantExpr>(operand)) markRelation(instruction, operand, compilation);
    }
  }
}

}  // namespace belay::compiler
