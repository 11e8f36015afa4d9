// The marks of a modelled call that depend on its result, or concern no memory.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/emit/provenance.h"
#include "compiler/mark/mark.h"
#include "compiler/mark/modelled_call.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Action;
using abi::Effect;
using abi::Failure;

/// The marker's first operand is whether to call the entry point, and the others follow its remark.
void emitCallIf(Entry entry, const Emission& emission, const Marker& marker) {
  Code& code = emission.code;
  const MarkedSite& site = marker.site(emission.compilation);
  SmallVector<Value*> arguments(drop_begin(marker.call().args(), 2));
  if (entry != Entry::closed) {
    arguments.insert(arguments.begin(),
                     emission.descriptors.remark(marker.call().getDebugLoc(), site.expression, site.texts));
  }
  code.ifAny({[&] { return marker.operand(0); }}, [&] { return code.call(entry, arguments); });
}

bool neverCalls(const Marker& marker) { return PatternMatch::match(marker.operand(0), PatternMatch::m_Zero()); }

// NOLINTBEGIN(modernize-avoid-c-style-cast): it takes a template's enum argument for one
template <Entry kEntry>
constexpr CustomCheck kCallIf{
    [](const Emission& emission, Provenances&, const Marker& marker) { emitCallIf(kEntry, emission, marker); },
    neverCalls};
// NOLINTEND(modernize-avoid-c-style-cast)

template <Entry kEntry>
void callIf(IRBuilderBase& builder, Compilation& compilation, MarkedSite site, ArrayRef<Value*> operands) {
  site.check = &kCallIf<kEntry>;
  site.texts = {site.callee, site.textOf(site.argument - 1)};
  Marker::create(builder, MarkerKind::Custom, compilation, site, operands);
}

void markRange(IRBuilderBase& builder, Compilation& compilation, const MarkedSite& site, Value* value, std::int64_t low,
               std::int64_t high) {
  value = builder.CreateSExtOrTrunc(value, builder.getInt64Ty());
  Value* isOutside = builder.CreateOr(builder.CreateICmpSLT(value, builder.getInt64(low)),
                                      builder.CreateICmpSGT(value, builder.getInt64(high)));
  callIf<Entry::outOfRange>(builder, compilation, site,
                            {isOutside, value, builder.getInt64(low), builder.getInt64(high)});
}

CallInst* callPool(IRBuilderBase& builder, StringRef function, Type* result, ArrayRef<Value*> arguments) {
  const auto types = to_vector(map_range(arguments, [](const Value* argument) { return argument->getType(); }));
  Module& module = *builder.GetInsertBlock()->getModule();
  CallInst* call =
      builder.CreateCall(module.getOrInsertFunction(function, FunctionType::get(result, types, false)), arguments);
  call->setDoesNotThrow();
  return call;
}

/// A descriptor or a handle as the runtime takes it.
Value* resourceOf(IRBuilderBase& builder, Value* value) {
  return value->getType()->isPointerTy() ? value : builder.CreateSExtOrTrunc(value, builder.getInt64Ty());
}

class OutcomeMarker {
 public:
  explicit OutcomeMarker(const ModelledCall& modelled)
      : modelled_(modelled),
        call_(modelled.call),
        compilation_(modelled.compilation),
        builder_(pointAfter(call_)),
        isIgnored_(call_.use_empty()) {
    builder_.SetCurrentDebugLocation(call_.getDebugLoc());
  }

  void run(ArrayRef<Value*> sizes, Value* wasMade) {
    for (const auto [effect, size] : zip_equal(modelled_.model.effects, sizes)) {
      if (compilation_.tracksUnset()) markSet(effect, size);
      if (effect.action == Action::Scan) modelled_.markFormat(builder_, effect, result(), true);
      if (effect.action == Action::Allocate && call_.getType()->isPointerTy()) markAllocated(size);
      if (effect.action == Action::Release)
        callPool(builder_, "belay_piece_released", builder_.getVoidTy(), call_.getArgOperand(effect.buffer));
      if (effect.action == Action::Open && compilation_.checks(abi::Kind::ResourceLeak)) markOpened(effect);
    }
    const auto isCastToVoid = [](const CallFact* fact) { return fact->isCastToVoid; };
    if (isIgnored_ && modelled_.model.failure != Failure::Never && compilation_.checks(abi::Kind::FailedCall) &&
        none_of(modelled_.facts, isCastToVoid) && compilation_.facts.hasUsersFrame(call_.getDebugLoc())) {
      callIf<Entry::failedCall>(
          builder_, compilation_, modelled_.siteOf(kNoEffect, Effect::kNone),
          {builder_.CreateAnd(failed(), wasMade), result(), builder_.getInt1(modelled_.model.isBuiltIn)});
    }
  }

 private:
  static constexpr Effect kNoEffect{};

  /// A pointer counts only as null, minus one or neither, so that it does not seem to be kept as an integer.
  Value* result() {
    Type* type = call_.getType();
    if (type->isIntegerTy()) return builder_.CreateIntCast(&call_, builder_.getInt64Ty(), !type->isIntegerTy(1));
    if (!type->isPointerTy()) return builder_.getInt64(1);
    Value* isMinusOne = builder_.CreateICmpEQ(&call_, ConstantExpr::getIntToPtr(builder_.getInt64(-1), type));
    return builder_.CreateSelect(isMinusOne, builder_.getInt64(-1),
                                 builder_.CreateZExt(builder_.CreateIsNotNull(&call_), builder_.getInt64Ty()));
  }

  Value* failed() {
    switch (modelled_.model.failure) {
      case Failure::Never: return builder_.getFalse();
      case Failure::Negative: return builder_.CreateIsNeg(result());
      case Failure::Null:
      case Failure::Zero: return builder_.CreateIsNull(result());
      case Failure::Nonzero: return builder_.CreateIsNotNull(result());
      case Failure::MinusOne: return builder_.CreateICmpEQ(result(), builder_.getInt64(-1));
      case Failure::Short: break;
    }
    const Effect& sized = *find_if(modelled_.model.effects, [](const Effect& effect) { return !effect.size.empty(); });
    return builder_.CreateAnd(
        builder_.CreateIsNotNull(modelled_.sizeOf(builder_, sized)),
        builder_.CreateICmpULT(result(), modelled_.factorOf(builder_, sized, sized.size.items[0])));
  }

  Value* least(Value* one, Value* other) { return builder_.CreateBinaryIntrinsic(Intrinsic::umin, one, other); }

  /// The number of units that the effect has set, or null where it sets none or is dealt with elsewhere.
  Value* unitsSet(const Effect& effect, Value* size) {
    Value* zero = builder_.getInt64(0);
    const auto counted = [&] { return builder_.CreateBinaryIntrinsic(Intrinsic::smax, result(), zero); };
    switch (effect.action) {
      case Action::Move:
      case Action::Copy:
      case Action::Fill:
        if (&effect == modelled_.model.bulkWrite()) return nullptr;
        return builder_.CreateSelect(failed(), zero, least(size, modelled_.sizeOf(builder_, effect)));
      case Action::Receive: return least(size, modelled_.sizeOf(builder_, effect, counted()));
      case Action::WriteString: return builder_.CreateSelect(failed(), zero, size);
      case Action::PrintTo: return least(size, builder_.CreateAdd(result(), builder_.getInt64(1)));
      default: return receivesParts(effect.action) ? result() : nullptr;
    }
  }

  void markSet(const Effect& effect, Value* size) {
    if (Value* units = unitsSet(effect, size)) {
      Marker::create(builder_, MarkerKind::Received, compilation_, modelled_.siteOf(effect, effect.buffer),
                     {call_.getArgOperand(effect.buffer), size, units});
    }
  }

  /// The program goes on with the pointer that has the piece's bounds.
  void markAllocated(Value* size) {
    const SmallVector<Use*> uses(make_pointer_range(call_.uses()));
    CallInst* piece = callPool(builder_, "belay_piece_adopted", call_.getType(), {&call_, size});
    for (Use* use : uses) {
      const auto* user = cast<Instruction>(use->getUser());
      if (user->getParent() != piece->getParent() || isa<PHINode>(user) || piece->comesBefore(user)) use->set(piece);
    }
  }

  void markOpened(const Effect& effect) {
    constexpr std::uint64_t kMostDescriptors = 16;
    const auto open = [&](Value* resource) {
      callIf<Entry::opened>(builder_, compilation_, modelled_.siteOf(effect, Effect::kNone),
                            {builder_.CreateNot(failed()), resourceOf(builder_, resource)});
    };
    if (effect.buffer == Effect::kNone) {
      if (call_.getType()->isIntOrPtrTy()) open(&call_);
      return;
    }
    const auto* count = dyn_cast<ConstantInt>(modelled_.sizeOf(builder_, effect));
    for (unsigned index = 0; count != nullptr && index < count->getLimitedValue(kMostDescriptors); ++index) {
      LoadInst* load = builder_.CreateLoad(
          builder_.getInt32Ty(),
          builder_.CreateConstGEP1_32(builder_.getInt32Ty(), call_.getArgOperand(effect.buffer), index));
      load->setNoSanitizeMetadata();
      open(load);
    }
  }

  const ModelledCall& modelled_;
  CallBase& call_;
  Compilation& compilation_;
  IRBuilder<> builder_;
  bool isIgnored_;
};

}  // namespace

void markOutcome(const ModelledCall& modelled, ArrayRef<Value*> sizes, Value* wasMade) {
  OutcomeMarker(modelled).run(sizes, wasMade);
}

void markOtherArgument(IRBuilderBase& builder, const ModelledCall& modelled, const Effect& effect) {
  Compilation& compilation = modelled.compilation;
  if (effect.action == Action::Within) {
    markRange(builder, compilation, modelled.siteOf(effect, effect.buffer), modelled.call.getArgOperand(effect.buffer),
              effect.low, effect.high);
  } else if (effect.action == Action::Close && compilation.checks(abi::Kind::ResourceLeak)) {
    callIf<Entry::closed>(builder, compilation, modelled.siteOf(effect, effect.buffer),
                          {builder.getTrue(), resourceOf(builder, modelled.call.getArgOperand(effect.buffer))});
  }
}

/// In C, `isalpha` and its like are macros that index a table of the C library's.
void markCharacterTables(Function& function, Compilation& compilation) {
  const Function* locator = function.getParent()->getFunction("__ctype_b_loc");
  if (locator == nullptr) return;
  for (Instruction& instruction : instructions(function)) {
    auto* step = dyn_cast<GetElementPtrInst>(&instruction);
    const auto* table = step != nullptr ? dyn_cast<LoadInst>(step->getPointerOperand()) : nullptr;
    const auto* call = table != nullptr ? dyn_cast<CallBase>(table->getPointerOperand()) : nullptr;
    if (call == nullptr || call->getCalledOperand() != locator) continue;
    IRBuilder<> builder(step);
    markRange(builder, compilation, {}, step->getOperand(1), SCHAR_MIN, UCHAR_MAX);
  }
}

}  // namespace belay::compiler
