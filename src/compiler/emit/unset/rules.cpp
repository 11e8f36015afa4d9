#include "compiler/emit/unset/rules.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "abi/entry_points.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

const DataLayout& layoutOf(IRBuilderBase& builder) { return builder.GetInsertBlock()->getDataLayout(); }

/// An integer, or a vector of them, with the type's lanes.
Type* laneTypeOf(Type* type, const DataLayout& layout) {
  return type->isVectorTy() ? type->getWithNewType(stateTypeOf(type->getScalarType(), layout))
                            : stateTypeOf(type, layout);
}

std::uint64_t bitOffsetOf(Type* aggregate, ArrayRef<unsigned> indexes, const DataLayout& layout) {
  std::uint64_t offset = 0;
  for (const unsigned index : indexes) {
    offset += 8 * laneOffset(*aggregate, index, layout);
    aggregate = GetElementPtrInst::getTypeAtIndex(aggregate, index);
  }
  return offset;
}

bool isBool(const LoadInst& load) {
  const auto makesBool = [](const User* user) {
    const auto* narrowing = dyn_cast<TruncInst>(user);
    return narrowing != nullptr && narrowing->getType()->isIntegerTy(1) && narrowing->hasNoUnsignedWrap();
  };
  const MDNode* range = load.getMetadata(LLVMContext::MD_range);
  return load.getType()->isIntegerTy(8) &&
         (any_of(load.users(), makesBool) ||
          (range != nullptr && mdconst::extract<ConstantInt>(range->getOperand(1))->equalsInt(2)));
}

bool splitsBytes(const APInt& bits) {
  for (unsigned low = 0; low + 8 <= bits.getBitWidth(); low += 8) {
    if (const APInt byte = bits.extractBits(8, low); !byte.isZero() && !byte.isAllOnes()) return true;
  }
  return false;
}

bool isBitField(const LoadInst& load, const APInt& bits) {
  const auto takesBits = [&](const Use& use) {
    return use.getUser()->getType()->isIntegerTy() && !isa<CallBase>(use.getUser()) &&
           splitsBytes(bitsNeeded(use, APInt::getAllOnes(use.getUser()->getType()->getIntegerBitWidth())));
  };
  return load.getType()->isIntegerTy() && !isBool(load) && (splitsBytes(bits) || any_of(load.uses(), takesBits));
}

/// Works in lanes throughout.
class Rules {
 public:
  Rules(IRBuilderBase& builder, Instruction& instruction, function_ref<Value*(const Use&)> stateOf)
      : b_(builder),
        layout_(layoutOf(builder)),
        instruction_(instruction),
        stateOf_(stateOf),
        type_(laneTypeOf(instruction.getType(), layout_)) {}

  Value* apply() {
    switch (instruction_.getOpcode()) {
      case Instruction::And: return keptBy(value(0), value(1));
      case Instruction::Or: return keptBy(b_.CreateNot(value(0)), b_.CreateNot(value(1)));
      case Instruction::Xor: return ofXor();
      case Instruction::Add: return ofSum(b_.CreateAdd(lowest(0), lowest(1)), b_.CreateAdd(highest(0), highest(1)));
      case Instruction::Sub: return ofSum(b_.CreateSub(lowest(0), highest(1)), b_.CreateSub(highest(0), lowest(1)));
      case Instruction::Mul: return b_.CreateOr(ofProduct(0, 1), ofProduct(1, 0));
      case Instruction::Shl:
      case Instruction::LShr:
      case Instruction::AShr:
        return b_.CreateOr(
            b_.CreateFreeze(b_.CreateBinOp(cast<BinaryOperator>(instruction_).getOpcode(), state(0), value(1))),
            spoilt(state(1)));
      case Instruction::ICmp: return ofComparison(cast<ICmpInst>(instruction_));
      case Instruction::SExt: return b_.CreateSExt(state(0), type_);
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr: return b_.CreateZExtOrTrunc(state(0), type_);
      case Instruction::BitCast:
      case Instruction::Freeze:
      case Instruction::FNeg: return b_.CreateBitCast(state(0), type_);
      case Instruction::Select: return ofSelect();
      case Instruction::ExtractElement:
        return b_.CreateOr(b_.CreateFreeze(b_.CreateExtractElement(state(0), value(1))), spoilt(state(1)));
      case Instruction::InsertElement: return b_.CreateFreeze(b_.CreateInsertElement(state(0), state(1), value(2)));
      case Instruction::ShuffleVector: return ofShuffle(cast<ShuffleVectorInst>(instruction_));
      case Instruction::ExtractValue:
        return b_.CreateBitCast(
            b_.CreateZExtOrTrunc(b_.CreateLShr(state(0), offsetOf(cast<ExtractValueInst>(instruction_).getIndices())),
                                 stateTypeOf(instruction_.getType(), layout_)),
            type_);
      case Instruction::InsertValue: return ofInsertion(cast<InsertValueInst>(instruction_));
      case Instruction::Call: return byTrial(cast<CallInst>(instruction_));
      default: break;
    }
    Value* result = Constant::getNullValue(type_);
    for (const Use& operand : instruction_.operands()) result = b_.CreateOr(result, spoilt(state(operand)));
    return result;
  }

 private:
  Value* state(const Use& operand) {
    Value* known = stateOf_(operand);
    Type* type = laneTypeOf(operand->getType(), layout_);
    return known != nullptr ? b_.CreateBitCast(known, type) : Constant::getNullValue(type);
  }
  Value* state(unsigned index) { return state(instruction_.getOperandUse(index)); }

  Value* lanesOf(Value* value) { return b_.CreateBitCast(bitsOf(b_, value), laneTypeOf(value->getType(), layout_)); }
  Value* value(unsigned index) { return lanesOf(instruction_.getOperand(index)); }
  Value* lowest(unsigned index) { return b_.CreateAnd(value(index), b_.CreateNot(state(index))); }
  Value* highest(unsigned index) { return b_.CreateOr(value(index), state(index)); }

  std::uint64_t offsetOf(ArrayRef<unsigned> indexes) {
    return bitOffsetOf(instruction_.getOperand(0)->getType(), indexes, layout_);
  }

  /// Each lane of the result as wholly unset, where the same lane has any unset bit.
  Value* spoilt(Value* state) {
    const auto* lanes = dyn_cast<FixedVectorType>(state->getType());
    const auto* wanted = dyn_cast<FixedVectorType>(type_);
    if (lanes != nullptr && (wanted == nullptr || wanted->getNumElements() != lanes->getNumElements())) {
      state = b_.CreateBitCast(state, stateTypeOf(state->getType(), layout_));
    }
    return b_.CreateSelect(b_.CreateIsNotNull(state), Constant::getAllOnesValue(type_), Constant::getNullValue(type_));
  }

  /// Each operand's unset bits survive where the other lets them through.
  Value* keptBy(Value* first, Value* second) {
    return b_.CreateOr(b_.CreateAnd(state(0), b_.CreateOr(second, state(1))), b_.CreateAnd(state(1), first));
  }

  /// `old ^ ((old ^ new) & mask)` replaces some bits.
  Value* ofXor() {
    for (unsigned side = 0; side < 2; ++side) {
      auto* masked = dyn_cast<BinaryOperator>(instruction_.getOperand(1 - side));
      for (unsigned inner = 0; masked != nullptr && masked->getOpcode() == Instruction::And && inner < 2; ++inner) {
        auto* difference = dyn_cast<BinaryOperator>(masked->getOperand(inner));
        Value* old = instruction_.getOperand(side);
        if (difference == nullptr || difference->getOpcode() != Instruction::Xor ||
            !is_contained(difference->operand_values(), old) || difference->getParent() != instruction_.getParent()) {
          continue;
        }
        Value* mask = masked->getOperand(1 - inner);
        Value* fresh = state(difference->getOperandUse(difference->getOperand(0) == old ? 1 : 0));
        return b_.CreateOr({b_.CreateAnd(state(side), b_.CreateNot(mask)), b_.CreateAnd(fresh, mask),
                            state(masked->getOperandUse(1 - inner))});
      }
    }
    return b_.CreateOr(state(0), state(1));
  }

  Value* ofSum(Value* least, Value* most) { return b_.CreateOr({b_.CreateXor(least, most), state(0), state(1)}); }

  /// From the lowest unset bit up, moved by the other's trailing zeroes.
  Value* ofProduct(unsigned one, unsigned other) {
    Value* factor = highest(other);
    Value* moved = b_.CreateMul(state(one), b_.CreateAnd(factor, b_.CreateNeg(factor)));
    return b_.CreateOr(moved, b_.CreateNeg(moved));
  }

  Value* ofComparison(const ICmpInst& comparison) {
    Value* unset = b_.CreateOr(state(0), state(1));
    if (comparison.isEquality()) {
      return b_.CreateAnd(b_.CreateIsNotNull(unset),
                          b_.CreateIsNull(b_.CreateAnd(b_.CreateXor(value(0), value(1)), b_.CreateNot(unset))));
    }
    Type* type = unset->getType();
    Value* bias = ConstantInt::get(type, comparison.isSigned() ? APInt::getSignMask(type->getScalarSizeInBits())
                                                               : APInt::getZero(type->getScalarSizeInBits()));
    const auto bound = [&](unsigned index, bool upper) {
      Value* biased = b_.CreateXor(value(index), bias);
      return upper ? b_.CreateOr(biased, state(index)) : b_.CreateAnd(biased, b_.CreateNot(state(index)));
    };
    const CmpInst::Predicate predicate = comparison.getUnsignedPredicate();
    return b_.CreateXor(b_.CreateICmp(predicate, bound(0, false), bound(1, true)),
                        b_.CreateICmp(predicate, bound(0, true), bound(1, false)));
  }

  Value* ofSelect() {
    Value* either = b_.CreateOr({b_.CreateXor(value(1), value(2)), state(1), state(2)});
    return b_.CreateSelect(state(0), either, b_.CreateSelect(value(0), state(1), state(2)));
  }

  Value* ofShuffle(const ShuffleVectorInst& shuffle) {
    SmallVector<int> mask(shuffle.getShuffleMask());
    SmallVector<Constant*> defined;
    for (int& lane : mask) {
      defined.push_back(lane >= 0 ? Constant::getAllOnesValue(type_->getScalarType())
                                  : Constant::getNullValue(type_->getScalarType()));
      lane = std::max(lane, 0);
    }
    return b_.CreateAnd(b_.CreateShuffleVector(state(0), state(1), mask), ConstantVector::get(defined));
  }

  Value* ofInsertion(const InsertValueInst& insertion) {
    IntegerType* part = stateTypeOf(insertion.getInsertedValueOperand()->getType(), layout_);
    const std::uint64_t offset = offsetOf(insertion.getIndices());
    const APInt kept = ~APInt::getBitsSet(type_->getIntegerBitWidth(), offset, offset + part->getBitWidth());
    return b_.CreateOr(b_.CreateAnd(state(0), kept),
                       b_.CreateShl(b_.CreateZExt(b_.CreateBitCast(state(1), part), type_), offset));
  }

  /// Runs an intrinsic again with other values in the unset bits, and sees which bits of the result change. That covers
  /// every vector instruction, and blames none that does not depend on them.
  Value* byTrial(CallInst& call) {
    Value* result = Constant::getNullValue(type_);
    for (const std::uint8_t filler : {0x00, 0xff, 0x55}) {
      auto* trial = cast<CallInst>(call.clone());
      for (const Use& argument : call.args()) {
        Value* unset = stateOf_(argument);
        if (unset == nullptr || argument->getType()->isAggregateType() || argument->getType()->isPtrOrPtrVectorTy()) {
          continue;
        }
        const unsigned width = unset->getType()->getIntegerBitWidth();
        const APInt bits =
            APInt::getSplat(alignTo(width, 8), APInt(8, filler)).zextOrTrunc(width).rotl(argument.getOperandNo() % 2);
        Value* other = b_.CreateOr(b_.CreateAnd(bitsOf(b_, argument), b_.CreateNot(unset)), b_.CreateAnd(unset, bits));
        trial->setArgOperand(argument.getOperandNo(), b_.CreateBitCast(other, argument->getType()));
      }
      trial->dropPoisonGeneratingAnnotations();
      if (is_contained({Intrinsic::cttz, Intrinsic::ctlz, Intrinsic::abs}, call.getIntrinsicID())) {
        trial->setArgOperand(1, b_.getFalse());
      }
      result = b_.CreateOr(result, b_.CreateXor(lanesOf(b_.Insert(trial)), lanesOf(&call)));
    }
    return result;
  }

  IRBuilderBase& b_;
  const DataLayout& layout_;
  Instruction& instruction_;
  function_ref<Value*(const Use&)> stateOf_;
  Type* type_;
};

}  // namespace

IntegerType* stateTypeOf(Type* type, const DataLayout& layout) {
  return Type::getIntNTy(type->getContext(), layout.getTypeSizeInBits(type));
}

Value* bitsOf(IRBuilderBase& builder, Value* value) {
  const DataLayout& layout = layoutOf(builder);
  Type* type = value->getType();
  IntegerType* bits = stateTypeOf(type, layout);
  if (isa<UndefValue>(value)) return ConstantInt::get(bits, 0);
  if (!type->isAggregateType()) {
    return builder.CreateBitCast(
        type->isPtrOrPtrVectorTy() ? builder.CreatePtrToInt(value, laneTypeOf(type, layout)) : value, bits);
  }
  Value* whole = ConstantInt::get(bits, 0);
  for (unsigned index = 0; index < (type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements());
       ++index) {
    Value* part = builder.CreateExtractValue(value, index);
    if (layout.getTypeSizeInBits(part->getType()) == 0) continue;
    whole = builder.CreateOr(builder.CreateShl(builder.CreateZExt(builder.CreateFreeze(bitsOf(builder, part)), bits),
                                               bitOffsetOf(type, index, layout)),
                             whole);
  }
  return whole;
}

Value* stateAfter(IRBuilderBase& builder, Instruction& instruction, function_ref<Value*(const Use&)> stateOf) {
  return builder.CreateBitCast(Rules(builder, instruction, stateOf).apply(),
                               stateTypeOf(instruction.getType(), layoutOf(builder)));
}

APInt bitsNeeded(const Use& operand, const APInt& wanted) {
  auto& user = *cast<Instruction>(operand.getUser());
  const unsigned width = stateTypeOf(operand->getType(), user.getDataLayout())->getBitWidth();
  const APInt* constant = nullptr;
  if (const auto* part = dyn_cast<ExtractValueInst>(&user)) {
    return wanted.zext(width).shl(bitOffsetOf(operand->getType(), part->getIndices(), user.getDataLayout()));
  }
  if (!user.getType()->isIntegerTy() || !operand->getType()->isIntegerTy()) return APInt::getAllOnes(width);
  if (isa<TruncInst, ZExtInst>(user)) return wanted.zextOrTrunc(width);
  if (match(&user, m_And(m_Value(), m_APInt(constant)))) return wanted & *constant;
  if (match(&user, m_Or(m_Value(), m_APInt(constant)))) return wanted & ~*constant;
  if (match(&user, m_Shl(m_Value(), m_APInt(constant)))) return wanted.lshr(*constant);
  if (match(&user, m_LShr(m_Value(), m_APInt(constant)))) return wanted.shl(*constant);
  if (match(&user, m_AShr(m_Value(), m_APInt(constant)))) return wanted.shl(*constant) | APInt::getSignMask(width);
  if (user.isBitwiseLogicOp()) return wanted;
  if (match(&user, m_Mul(m_Value(), m_APInt(constant)))) {
    return APInt::getLowBitsSet(width, wanted.getActiveBits()).lshr(constant->countr_zero());
  }
  const bool carriesUpwards = is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, user.getOpcode());
  return APInt::getLowBitsSet(width, carriesUpwards ? wanted.getActiveBits() : width);
}

Passage passageOf(const Use& operand, const APInt& wanted) {
  const auto& user = *cast<Instruction>(operand.getUser());
  const auto spoilsIf = [](bool holds) { return holds ? Passage::Spoils : Passage::Depends; };
  if (user.getType()->isVectorTy() || operand->getType()->isVectorTy() || wanted.isZero()) return Passage::Depends;
  const bool withConstant = user.isBinaryOp() && isa<ConstantInt>(user.getOperand(1));
  switch (user.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::ZExt: return Passage::Moves;
    case Instruction::And:
    case Instruction::Shl:
    case Instruction::LShr: return withConstant ? Passage::Moves : Passage::Depends;
    case Instruction::Or:
    case Instruction::Xor: return spoilsIf(withConstant);
    case Instruction::AShr: return spoilsIf(withConstant && wanted.isSignBitSet());
    case Instruction::SExt: return spoilsIf(wanted.countr_one() >= operand->getType()->getIntegerBitWidth());
    case Instruction::Add:
    case Instruction::Sub: return spoilsIf(wanted.isMask());
    case Instruction::Mul: return spoilsIf(withConstant && wanted.isMask());
    case Instruction::PtrToInt:
    case Instruction::IntToPtr: return spoilsIf(wanted.isAllOnes() && wanted.getBitWidth() == 64);
    case Instruction::BitCast:
    case Instruction::Freeze:
    case Instruction::FNeg: return spoilsIf(wanted.isAllOnes());
    default: return spoilsIf(isa<BinaryOperator, CastInst, FCmpInst, GetElementPtrInst>(user));
  }
}

std::uint32_t loadFlagsOf(const LoadInst& load, const APInt& bits) {
  return (isBool(load) ? abi::kLoadsBool : 0) | (isBitField(load, bits) ? abi::kLoadsBits : 0);
}

}  // namespace belay::compiler
