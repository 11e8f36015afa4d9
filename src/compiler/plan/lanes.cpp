#include "compiler/plan/lanes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace belay::compiler {
namespace {

using namespace llvm;

struct Extraction {
  Value* whole;
  unsigned lane;
};

std::optional<Extraction> extractionOf(Value& value) {
  if (auto* member = dyn_cast<ExtractValueInst>(&value); member != nullptr && member->getNumIndices() == 1) {
    return Extraction{member->getAggregateOperand(), member->getIndices()[0]};
  }
  auto* element = dyn_cast<ExtractElementInst>(&value);
  const auto* lane = element != nullptr ? dyn_cast<ConstantInt>(element->getIndexOperand()) : nullptr;
  if (lane == nullptr || lane->getValue().uge(element->getVectorOperandType()->getElementCount().getKnownMinValue())) {
    return std::nullopt;
  }
  return Extraction{element->getVectorOperand(), static_cast<unsigned>(lane->getZExtValue())};
}

Type* laneType(Type& type, unsigned lane) { return GetElementPtrInst::getTypeAtIndex(&type, lane); }

Value* extract(Value& whole, unsigned lane) {
  IRBuilder<> builder(pointAfter(whole));
  return whole.getType()->isVectorTy() ? builder.CreateExtractElement(&whole, lane)
                                       : builder.CreateExtractValue(&whole, lane);
}

}  // namespace

SmallVector<unsigned, 4> pointerLanes(const Type& type) {
  SmallVector<unsigned, 4> lanes;
  if (const auto* vector = dyn_cast<FixedVectorType>(&type);
      vector != nullptr && isPlainPointer(*vector->getElementType())) {
    append_range(lanes, seq(vector->getNumElements()));
  } else if (const auto* structure = dyn_cast<StructType>(&type)) {
    for (const auto [lane, member] : enumerate(structure->elements())) {
      if (isPlainPointer(*member)) lanes.push_back(lane);
    }
  }
  return lanes;
}

std::uint64_t laneOffset(Type& type, unsigned lane, const DataLayout& layout) {
  if (auto* structure = dyn_cast<StructType>(&type)) return layout.getStructLayout(structure)->getElementOffset(lane);
  return lane * layout.getTypeAllocSize(laneType(type, lane));
}

std::optional<LoadedFrom> loadedFrom(Value& value) {
  Value* source = &value;
  if (auto* conversion = dyn_cast<IntToPtrInst>(source)) source = conversion->getOperand(0);
  if (!source->getType()->isPointerTy() && !source->getType()->isIntegerTy(64)) return std::nullopt;
  const std::optional<Extraction> extraction = extractionOf(*source);
  auto* read = dyn_cast<Instruction>(extraction ? extraction->whole : source);
  if (!isa_and_nonnull<LoadInst, AtomicCmpXchgInst, AtomicRMWInst>(read) ||
      !isPlainPointer(*read->getOperand(0)->getType())) {
    return std::nullopt;
  }
  return LoadedFrom{read->getOperand(0),
                    extraction ? laneOffset(*read->getType(), extraction->lane, read->getDataLayout()) : 0};
}

Instruction* pointAfter(Value& value) {
  if (auto* parameter = dyn_cast<Argument>(&value)) {
    return &*parameter->getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  }
  auto& definition = cast<Instruction>(value);
  if (auto* call = dyn_cast<CallBrInst>(&definition)) return &*call->getDefaultDest()->getFirstInsertionPt();
  if (auto* invoke = dyn_cast<InvokeInst>(&definition)) return &*invoke->getNormalDest()->getFirstInsertionPt();
  return isa<PHINode>(definition) ? &*definition.getParent()->getFirstInsertionPt() : definition.getNextNode();
}

void Lanes::simplifyExtractions(Function& function) {
  SmallVector<Instruction*> extractions;
  for (Instruction& instruction : instructions(function)) {
    if (isPlainPointer(*instruction.getType()) && extractionOf(instruction)) extractions.push_back(&instruction);
  }
  for (Instruction* instruction : extractions) {
    const std::optional<Extraction> extraction = extractionOf(*instruction);
    if (!extraction || isa<CallBrInst>(extraction->whole)) continue;
    Value* simpler = scalar(extraction->whole, extraction->lane);
    if (simpler == instruction) continue;
    instruction->replaceAllUsesWith(simpler);
    for (auto& known : scalars_) {
      if (known.second == instruction) known.second = simpler;
    }
  }
}

Value* Lanes::scalar(Value* whole, unsigned lane) {
  if (auto* constant = dyn_cast<Constant>(whole)) {
    Constant* element = constant->getAggregateElement(lane);
    return element != nullptr ? element : PoisonValue::get(laneType(*whole->getType(), lane));
  }
  if (Value* known = scalars_.lookup({whole, lane})) return known;
  auto* instruction = dyn_cast<Instruction>(whole);
  Value* result = instruction != nullptr ? build(*instruction, lane) : extract(*whole, lane);
  return scalars_[{whole, lane}] = result;
}

Value* Lanes::build(Instruction& whole, unsigned lane) {
  const auto part = [&](Value* operand) {
    return operand->getType()->isVectorTy() || operand->getType()->isStructTy() ? scalar(operand, lane) : operand;
  };
  if (auto* insert = dyn_cast<InsertValueInst>(&whole); insert != nullptr && insert->getNumIndices() == 1) {
    return insert->getIndices()[0] == lane ? insert->getInsertedValueOperand()
                                           : scalar(insert->getAggregateOperand(), lane);
  }
  if (const auto* index = isa<InsertElementInst>(whole) ? dyn_cast<ConstantInt>(whole.getOperand(2)) : nullptr) {
    return index->equalsInt(lane) ? whole.getOperand(1) : scalar(whole.getOperand(0), lane);
  }
  if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&whole); shuffle != nullptr && shuffle->getMaskValue(lane) >= 0) {
    const unsigned width = cast<FixedVectorType>(shuffle->getOperand(0)->getType())->getNumElements();
    const unsigned source = shuffle->getMaskValue(lane);
    return scalar(shuffle->getOperand(source / width), source % width);
  }
  if (auto* merge = dyn_cast<PHINode>(&whole)) {
    PHINode* result =
        PHINode::Create(laneType(*whole.getType(), lane), merge->getNumIncomingValues(), "", whole.getIterator());
    scalars_[{&whole, lane}] = result;
    for (const Use& incoming : merge->incoming_values()) {
      result->addIncoming(part(incoming), merge->getIncomingBlock(incoming));
    }
    return result;
  }
  if (!isa<SelectInst, GetElementPtrInst>(whole)) return extract(whole, lane);
  const SmallVector<Value*, 4> parts(map_range(whole.operand_values(), part));
  IRBuilder<> builder(&whole);
  if (isa<SelectInst>(whole)) return builder.CreateSelect(parts[0], parts[1], parts[2]);
  return builder.CreateGEP(cast<GetElementPtrInst>(whole).getSourceElementType(), parts[0],
                           ArrayRef(parts).drop_front());
}

}  // namespace belay::compiler
