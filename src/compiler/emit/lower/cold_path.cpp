#include "compiler/emit/lower/cold_path.h"

#include <llvm/IR/PatternMatch.h>

#include "abi/stubs.h"
#include "compiler/emit/code.h"
#include "compiler/objects.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

bool isWord(const Type& type) { return type.isPointerTy() || type.isIntegerTy(64) || type.isIntegerTy(32); }

bool isFrameAddress(Value* value) { return match(value, m_Intrinsic<Intrinsic::frameaddress>(m_Zero())); }

}  // namespace

Instruction* ColdPath::ownInstruction(Value* value) const {
  return is_contained(own_, value) ? cast<Instruction>(value) : nullptr;
}

/// What has the same low bits. An entry point reads no others.
Value* ColdPath::withoutCasts(Value* value) const {
  while (is_contained({Instruction::PtrToInt, Instruction::IntToPtr}, Operator::getOpcode(value)) ||
         (isa<TruncInst>(value) && ownInstruction(value) != nullptr && isWord(*value->getType()))) {
    Value* operand = cast<User>(value)->getOperand(0);
    if (!operand->getType()->isIntegerTy(64) && operand->getType() != PointerType::getUnqual(value->getContext()))
      break;
    value = operand;
  }
  return value;
}

bool ColdPath::loadAddress(Value* base, std::int64_t offset) {
  base = withoutCasts(base);
  if (!isInt<32>(offset)) return false;
  if (const APInt* more = nullptr; isa<Constant>(base) && Operator::getOpcode(base) == Instruction::Add &&
                                   match(cast<User>(base)->getOperand(1), m_APInt(more))) {
    return loadAddress(cast<User>(base)->getOperand(0), offset + more->getSExtValue());
  }
  const Anchored place =
      base->getType()->isPointerTy() ? anchorOf(base, own_.front()->getDataLayout()) : Anchored{base, 0};
  auto* global = dyn_cast<GlobalValue>(place.anchor);
  if (global != nullptr && global->isThreadLocal()) return false;
  if (global != nullptr && (global->hasLocalLinkage() || global->getName() == kDescriptorsPlaceholder)) {
    assembly_.add("lea {0}+{1}(%rip),%r11", assembly_.symbol(global), place.offset + offset);
    return true;
  }
  if (global != nullptr) {
    assembly_.add("mov {0}@GOTPCREL(%rip),%r11", assembly_.symbol(global));
    offset += place.offset;
  } else if (isa<AllocaInst>(place.anchor)) {
    // Its place may be given from the stack pointer. What has been pushed is safe in the red zone meanwhile.
    if (depth_ != 0) assembly_.add("add $${0},%rsp", 8 * depth_);
    assembly_.add("lea {0},%r11", assembly_.inMemory(place.anchor, Type::getInt8Ty(base->getContext())));
    if (depth_ != 0) assembly_.add("sub $${0},%rsp", 8 * depth_);
    offset += place.offset;
  } else if (isFrameAddress(base)) {
    assembly_.add("mov %rbp,%r11");
  } else if (Instruction* own = ownInstruction(base)) {
    if (!loadComputed(*own)) return false;
  } else {
    assembly_.add("lea {0}({1}),%r11", std::exchange(offset, 0), assembly_.inRegister(base, ":q"));
  }
  if (offset != 0) assembly_.add("add $${0},%r11", offset);
  return isInt<32>(offset);
}

bool ColdPath::loadComputed(Instruction& instruction) {
  Value* operand = nullptr;
  const APInt* number = nullptr;
  if (auto* inner = dyn_cast<CallInst>(&instruction)) return inner->hasOneUse() && call(*inner);
  if (match(&instruction, m_Add(m_Value(operand), m_APInt(number)))) {
    return operand->getType()->isIntegerTy(64) && loadAddress(operand, number->getSExtValue());
  }
  if (match(&instruction, m_Or(m_Value(operand), m_APInt(number))) && number->isPowerOf2() && load(operand)) {
    assembly_.add("bts $${0},%r11", number->logBase2());
    return true;
  }
  if (!match(&instruction, m_ZExt(m_Value(operand))) || ownInstruction(operand) != nullptr) return false;
  const unsigned width = operand->getType()->getScalarSizeInBits();
  if (width != 8 && width != 16 && width != 32) return false;
  assembly_.add("{0} {1},%r11d", width == 32 ? "mov" : "movzx", assembly_.inRegister(operand));
  return true;
}

/// Into r11.
bool ColdPath::load(Value* value) {
  value = withoutCasts(value);
  if (!isWord(*value->getType())) return false;
  const auto* number = dyn_cast<ConstantInt>(value);
  if (number != nullptr) assembly_.add("mov $${0},%r11", number->getSExtValue());
  return number != nullptr || loadAddress(value, 0);
}

bool ColdPath::push(Value* value) {
  value = withoutCasts(value);
  const auto* number = dyn_cast<ConstantInt>(value);
  const bool isInRegister =
      isWord(*value->getType()) && isa<Instruction, Argument>(value) && ownInstruction(value) == nullptr &&
      (!value->getType()->isPointerTy() || !isa<AllocaInst>(anchorOf(value, own_.front()->getDataLayout()).anchor));
  if (isa<ConstantPointerNull, UndefValue>(value) ||
      (number != nullptr && isWord(*number->getType()) && isInt<32>(number->getSExtValue()))) {
    assembly_.add("push $${0}", number != nullptr ? number->getSExtValue() : 0);
  } else if (isFrameAddress(value) || isInRegister) {
    assembly_.add("push {0}", isFrameAddress(value) ? "%rbp" : assembly_.inRegister(value, ":q"));
  } else if (load(value)) {
    assembly_.add("push %r11");
  } else {
    return false;
  }
  ++depth_;
  return true;
}

bool ColdPath::call(CallInst& call) {
  const StringRef stub = stubOf(call);
  const unsigned before = depth_;
  if (depth_ % 2 != 0) push(ConstantInt::get(Type::getInt64Ty(call.getContext()), 0));
  if (stub.empty() || !all_of(reverse(call.args()), [this](Value* argument) { return push(argument); })) return false;
  assembly_.add("call *{0}@GOTPCREL(%rip)", stub);
  depth_ = before;
  if (depth_ % 2 != 0) assembly_.add("add $$8,%rsp");
  return true;
}

bool ColdPath::write(ArrayRef<Value*> results) {
  // A call whose result is an argument is written with that. No other may come after the one that gives a result.
  CallInst* last = nullptr;
  const auto givesResult = [&](Value* result) {
    return last != nullptr && (result == last || match(result, m_Trunc(m_Specific(last))));
  };
  const auto pointBack = [this](std::uint8_t opcode) { assembly_.add(".byte {0}\n.long 2b-.-4", unsigned{opcode}); };
  for (Instruction* instruction : own_) {
    auto* next = dyn_cast<CallInst>(instruction);
    if (next == nullptr && instruction->mayHaveSideEffects()) return false;
    if (next == nullptr || isFrameAddress(next) || any_of(next->users(), [this](User* user) {
          return ownInstruction(user) != nullptr && !isa<TruncInst, InsertValueInst>(user);
        })) {
      continue;
    }
    if (last != nullptr) pointBack(abi::kPointBack);
    last = next;
    if (!call(*last)) return false;
  }
  if (last == nullptr) return false;
  if (!results.empty()) pointBack(abi::kPointBack);
  for (const auto [index, result] : enumerate(results)) {
    const auto* number = dyn_cast<ConstantInt>(result);
    if (number == nullptr && !givesResult(result)) return false;
    assembly_.add("mov {0},${1}", number != nullptr ? "$$" + std::to_string(number->getSExtValue()) : "%r11", index);
  }
  pointBack(abi::kJumpBack);
  return true;
}

}  // namespace belay::compiler
