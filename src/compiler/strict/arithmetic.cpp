// The kind `arithmetic`. Clang has worked out whether the operation fails; this words the finding and lets the
// program go on.
#include <llvm/IR/PatternMatch.h>

#include "compiler/strict/checks.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Notation;
using Role = Operation::Role;

constexpr unsigned kNotationBits = 8;

// (whether it fails, notations, first value, second value)
void emitArithmetic(const Emission& emission, Provenances& /*provenances*/, const Marker& marker) {
  Code& code = emission.code;
  code.ifAny({[&] { return marker.operand(0); }}, [&] {
    SmallVector<Value*> arguments{remarkOf(emission, marker), marker.operand(1)};
    std::uint64_t notations = cast<ConstantInt>(marker.operand(1))->getZExtValue();
    for (Value* value : {marker.operand(2), marker.operand(3)}) {
      const auto notation = static_cast<Notation>(notations);
      notations >>= kNotationBits;
      if (notation == Notation::Floating) {
        value = code.CreateBitCast(code.CreateFPCast(value, code.getDoubleTy()), code.getInt64Ty());
      }
      value = code.CreateIntCast(value, code.getInt128Ty(), notation == Notation::Signed);
      append_values(arguments, value, code.CreateLShr(value, 64));
    }
    return code.call(Entry::badArithmetic, arguments);
  });
}

/// An operand is undefined only after another fault.
bool cannotFail(const Marker& marker) {
  return PatternMatch::match(marker.operand(0), PatternMatch::m_Zero()) ||
         any_of(marker.call().args(), IsaPred<UndefValue>);
}

constexpr CustomCheck kArithmetic{emitArithmetic, cannotFail};

struct Operand {
  Value* value;
  Notation notation;
};

class ArithmeticMarker {
 public:
  ArithmeticMarker(const HandlerCall& handler, Compilation& compilation)
      : handler_(handler), compilation_(compilation), builder_(&handler.test) {}

  void run() {
    if (handler_.name == "implicit_conversion") {
      markConversion();
    } else if (handler_.name == "float_cast_overflow") {
      markFloatCast();
    } else {
      markOperator();
    }
  }

 private:
  [[nodiscard]] StrictFacts::Operations operations(Role role) const {
    return compilation_.strictFacts->at(handler_.call.getDebugLoc(), role);
  }

  /// The value that the handler's argument stands for. `type` is the member that describes it.
  Operand operand(unsigned argument, unsigned type) {
    const Constant* description = cast<GlobalVariable>(handler_.datum(type))->getInitializer();
    const bool isFloating = description->getAggregateElement(0U)->isOneValue();
    // The width of a floating type; for an integer, its logarithm and then a bit for the sign.
    const std::uint64_t form = cast<ConstantInt>(description->getAggregateElement(1))->getZExtValue();
    Value* value = handler_.call.getArgOperand(argument);
    if (isa<ConstantInt>(value)) {
      value = builder_.CreateTrunc(value, builder_.getIntNTy(isFloating ? form : 1U << (form >> 1)));
      Type* narrow = form == 32 ? builder_.getFloatTy() : builder_.getHalfTy();
      if (isFloating) value = builder_.CreateBitCast(value, form == 64 ? builder_.getDoubleTy() : narrow);
    }
    while (isa<CastInst>(value) && cast<CastInst>(value)->getParent() == handler_.call.getParent()) {
      value = cast<CastInst>(value)->getOperand(0);
    }
    if (isa<AllocaInst>(value)) value = find_if(value->users(), IsaPred<StoreInst>)->getOperand(0);
    if (isFloating) return {value, Notation::Floating};
    return {value, (form & 1) != 0 ? Notation::Signed : Notation::Unsigned};
  }

  Operand nothing() { return {builder_.getInt64(0), Notation::None}; }
  Value* fails() { return builder_.CreateNot(handler_.test.getCondition()); }
  [[nodiscard]] std::string subject(StringRef otherwise) const { return quoted(expression_.text, otherwise); }

  void mark(Value* failure, ArrayRef<std::string> texts, Operand first, Operand second) {
    Value* notations =
        builder_.getInt32(to_underlying(first.notation) | to_underlying(second.notation) << kNotationBits);
    Marker::create(builder_, MarkerKind::Custom, compilation_,
                   customSite(kArithmetic, expression_, texts, compilation_),
                   {failure, notations, first.value, second.value});
  }

  /// The operation that the check precedes, unless Clang has folded it.
  [[nodiscard]] Instruction& checked() const { return handler_.test.getSuccessor(0)->front(); }

  void markOperator() {
    const auto known = operations(Role::Arithmetic);
    if (!known.empty()) expression_ = known.front().expression;
    if (handler_.name == "shift_out_of_bounds") {
      markShift();
    } else if (handler_.name == "divrem_overflow") {
      markDivision();
    } else {
      markOverflow();
    }
  }

  void markOverflow() {
    const std::string start = subject("an operation") + " overflows " + handler_.typeName(1) + ": ";
    if (handler_.name == "negate_overflow") {
      mark(fails(), {start + "-(", ")"}, operand(1, 1), nothing());
    } else {
      const char* additive = handler_.name == "add_overflow" ? " + " : " - ";
      mark(fails(), {start, handler_.name == "mul_overflow" ? " * " : additive}, operand(1, 1), operand(2, 1));
    }
    restorePlainResult();
  }

  /// The other marks look for the plain operation.
  void restorePlainResult() const {
    using namespace PatternMatch;
    WithOverflowInst* operation = nullptr;
    if (!match(handler_.test.getCondition(), m_Not(m_ExtractValue<1>(m_WithOverflowInst(operation))))) return;
    for (User* user : make_early_inc_range(operation->users())) {
      if (!match(user, m_ExtractValue<0>(m_Value()))) continue;
      IRBuilder<> builder(cast<Instruction>(user));
      user->replaceAllUsesWith(builder.CreateBinOp(operation->getBinaryOp(), operation->getLHS(), operation->getRHS()));
      cast<Instruction>(user)->eraseFromParent();
    }
  }

  void markDivision() {
    const Operand dividend = operand(1, 1);
    const Operand divisor = operand(2, 1);
    const std::string start = subject("a division");
    Value* failure = fails();
    Value* byZero = builder_.CreateIsNull(divisor.value);
    mark(builder_.CreateAnd(failure, byZero), {start + " divides the " + handler_.typeName(1) + " ", " by zero"},
         dividend, nothing());
    mark(builder_.CreateAnd(failure, builder_.CreateNot(byZero)),
         {start + " overflows " + handler_.typeName(1) + ": ", " divided by "}, dividend, divisor);
    if (Instruction& division = checked(); division.isIntDivRem() && division.getOperand(1) == divisor.value) {
      division.setOperand(1, builder_.CreateSelect(failure, ConstantInt::get(division.getType(), 1), divisor.value));
    }
  }

  void markShift() {
    const Operand shifted = operand(1, 1);
    const unsigned width = shifted.value->getType()->getScalarSizeInBits();
    mark(fails(),
         {subject("an operation") + " shifts ", " by ",
          ", which is undefined for the " + std::to_string(width) + "-bit type " + handler_.typeName(1)},
         shifted, operand(2, 2));
    if (Instruction& shift = checked(); shift.isShift() && shift.getOperand(0) == shifted.value) {
      shift.setOperand(1, builder_.CreateURem(shift.getOperand(1), ConstantInt::get(shift.getType(), width)));
    }
  }

  /// Finds the conversion's expression, and returns whether it is the user's.
  bool findConversion(unsigned width) {
    const DILocation* location = handler_.call.getDebugLoc();
    auto known = operations(Role::Conversion);
    if (known.empty()) return location != nullptr && !compilation_.facts.isSystem(location->getFilename());
    const auto isOtherWidth = [width](const Operation& operation) { return operation.width != width; };
    if (!all_of(known, isOtherWidth)) erase_if(known, isOtherWidth);
    erase_if(known, [](const Operation& operation) { return operation.isSystem; });
    if (!known.empty()) expression_ = known.front().expression;
    return !known.empty();
  }

  [[nodiscard]] std::string conversion(const std::string& target) const {
    return "conversion of " + subject("a value") + " from " + handler_.typeName(1) + " to " + target;
  }

  void markFloatCast() {
    const Operand source = operand(1, 1);
    Instruction& result = checked();
    const bool isAtHand = isa<FPToSIInst, FPToUIInst>(result) && result.getOperand(0) == source.value;
    if (!findConversion(isAtHand ? result.getType()->getScalarSizeInBits() : 0)) return;
    Value* failure = fails();
    mark(failure, {"the " + conversion(handler_.typeName(2)) + " is out of range for "}, source, nothing());
    if (!isAtHand) return;
    result.setOperand(0, builder_.CreateSelect(failure, Constant::getNullValue(source.value->getType()), source.value));
  }

  void markConversion() {
    const Operand source = operand(1, 1);
    const Operand result = operand(2, 2);
    const unsigned fieldWidth = handler_.number(4);
    const unsigned width = fieldWidth != 0 ? fieldWidth : result.value->getType()->getScalarSizeInBits();
    // A constant that loses no bits, such as -1 or `~MASK`, is written for its bits.
    const auto* constant = dyn_cast<ConstantInt>(source.value);
    if (constant != nullptr && (constant->getValue().isIntN(width) || constant->getValue().isSignedIntN(width))) return;
    if (!findConversion(width)) return;
    const std::string field = fieldWidth != 0 ? "a " + std::to_string(fieldWidth) + "-bit field of " : "";
    mark(fails(), {"the implicit " + conversion(field + handler_.typeName(2)) + " changes ", " to "}, source, result);
  }

  const HandlerCall& handler_;
  Compilation& compilation_;
  IRBuilder<> builder_;
  Excerpt expression_;
};

}  // namespace

void markArithmetic(const HandlerCall& handler, Compilation& compilation) {
  ArithmeticMarker(handler, compilation).run();
}

}  // namespace belay::compiler
