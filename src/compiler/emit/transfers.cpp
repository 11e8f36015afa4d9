#include "compiler/emit/transfers.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/callees.h"
#include "compiler/emit/calls_out.h"
#include "compiler/emit/checks.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::uint64_t kWord = 8;
constexpr std::uint64_t kWidestMarks = 8;  // what one load reads

/// How to tell whether a pointer that leaves is a stray.
enum class StrayTest : std::uint8_t { Never, Bit, FixedBounds, Bounds };

class TransferEmitter {
 public:
  TransferEmitter(const Emission& emission, Provenances& provenances, const CheckPlan& checks, bool hasLocalBlocks)
      : emission_(emission),
        code_(emission.code),
        provenances_(provenances),
        checks_(checks),
        layout_(code_.function.getDataLayout()),
        hasLocalBlocks_(hasLocalBlocks) {}

  /// Those that need whole records go first, so that no root is looked up twice.
  void emit(const Transfers& transfers) {
    for (const bool withBounds : {true, false}) {
      withBounds_ = withBounds;
      for (const Transfers::Store& store : transfers.stores) emitStore(store);
      for (CallBase* call : transfers.calls) emitArguments(*call);
      for (const Transfers::Return& exit : transfers.returns) emitReturn(exit);
      for (const Transfers::Exposure& exposure : transfers.exposures) emitExposure(exposure);
    }
    for (const Transfers::Copy& copy : transfers.copies) emitCopy(copy);
    for (CallBase* call : transfers.calls) emitCallOut(emission_, provenances_, *call);
  }

 private:
  StrayTest testFor(Value* pointer, const Origin& origin) {
    if (isa<Constant>(origin.base) && !isa<GlobalVariable>(origin.base)) return StrayTest::Never;
    const Coverage coverage = checks_.coverageOf(pointer, *code_.GetInsertPoint());
    if (const auto* local = dyn_cast<AllocaInst>(origin.base);
        local != nullptr && !emission_.scopes.isSurelyLive(*local, *code_.GetInsertPoint())) {
      return StrayTest::Bounds;
    }
    if (coverage == Coverage::Whole || liesInVariable(pointer, 0, layout_)) return StrayTest::Never;
    if (origin.unmodified || coverage == Coverage::UnlessStray) {
      return sourceOf(*origin.base) == Source::Value ? StrayTest::Never : StrayTest::Bit;
    }
    return knownSize(*origin.base, layout_) ? StrayTest::FixedBounds : StrayTest::Bounds;
  }

  /// A pointer that leaves, and what is to be done about it.
  struct Departure {
    Value* pointer;
    function_ref<Value*(Value* provenance)> tell;  ///< Tells the runtime.
    std::uint8_t chunkFlags = 0;                   ///< It is told as well if the value's chunk has one of these,
    Code::Lazy other = nullptr;                    ///< or if this is true.
    Value* remade = nullptr;                       ///< The value, where it was computed from the pointer as an integer.
  };

  Value* isPastBlock(StrayTest test, Value* pointer, Value* value, Value* record) {
    if (test == StrayTest::Bounds) return code_.isPastEnd(value, 0, record);
    if (test != StrayTest::FixedBounds) return nullptr;
    Value* variable = emission_.origins.of(pointer).base;
    return code_.CreateICmpUGT(distanceFrom(code_, variable, pointer),
                               code_.getInt64(knownSize(*variable, layout_).value_or(0)));
  }

  Value* isBeforeBlock(const Origin& origin, Value* value, Value* record) {
    if (origin.staysNear) return code_.isBelowStart(value, 0, record);
    // This is true too for memory that is in no block, from where the pointer may have run into one.
    return code_.isBelowStartOrBlank(value, record);
  }

  void depart(const Departure& departure) {
    const Origin origin = emission_.origins.of(departure.pointer);
    const StrayTest test = departure.remade != nullptr ? StrayTest::Bounds : testFor(departure.pointer, origin);
    if ((test == StrayTest::Bounds) != withBounds_ ||
        (test == StrayTest::Never && !departure.other && departure.chunkFlags == 0)) {
      return;
    }
    Value* value = code_.address(departure.remade != nullptr ? departure.remade : departure.pointer);

    // A stray's value is always in a contested chunk, or on a stack. If that is tested anyway, or will do instead of
    // a look-up, the stray bit need not be.
    const bool isDeferred = test == StrayTest::Bit && origin.unmodified && provenances_.canDefer(origin.base);
    const std::uint8_t flags = isDeferred ? kMayMislead : departure.chunkFlags;
    const bool testsBit = test == StrayTest::Bit && (!origin.unmodified || flags != kMayMislead);
    Value* provenance = code_.getInt64(0);
    if (test == StrayTest::Bounds) provenance = provenances_.record(origin.base);
    if (test == StrayTest::Bit && !isDeferred) provenance = provenances_.strayness(origin.base);

    const auto overruns = [&] {
      return testsBit ? code_.isStray(provenance) : isPastBlock(test, departure.pointer, value, provenance);
    };
    const bool mayUnderrun =
        test == StrayTest::Bounds && (departure.remade != nullptr || !emission_.origins.staysAboveStart(origin));
    const auto underruns = [&] { return mayUnderrun ? isBeforeBlock(origin, value, provenance) : nullptr; };
    const auto isFlagged = [&] { return flags != 0 ? code_.chunkHas(value, flags) : nullptr; };
    code_.ifAny({overruns, underruns, isFlagged, departure.other}, [&] {
      return departure.tell(isDeferred ? provenances_.deferred(origin.base) : toTell(test, origin, provenance));
    });
  }

  /// The provenance for the runtime. Where bounds were tested, the stray bit tells record 0 from `ByValue`.
  Value* toTell(StrayTest test, const Origin& origin, Value* known) {
    if (test == StrayTest::FixedBounds) known = code_.call(Entry::resolve, origin.base);
    return test >= StrayTest::FixedBounds ? code_.CreateOr(known, abi::kStray) : known;
  }

  void emitStore(const Transfers::Store& store) {
    code_.SetInsertPoint(store.point);
    if (Value* companion = provenances_.companionOf(store.location)) {
      if (withBounds_) code_.CreateStore(provenances_.record(emission_.origins.of(store.pointer).base), companion);
      return;
    }
    // A pointer into its own holder cannot outlive its block there, and a cursor that moves keeps its note.
    const Anchored location = anchorOf(store.location, layout_);
    const Origin origin = emission_.origins.of(store.pointer);
    auto* load = dyn_cast<LoadInst>(origin.base);
    const bool isCursor = load != nullptr && !origin.unmodified && load->getPointerOperand() == store.location &&
                          store.offset == 0 && isNoteFresh(*load, *store.point);
    const bool keepsNote = code_.optimised && (isCursor || anchorOf(store.pointer, layout_).anchor == location.anchor);
    const auto remember = [&](Value* provenance) {
      return code_.call(Entry::remember, {code_.address(store.pointer), provenance,
                                          code_.address(store.location, static_cast<std::int64_t>(store.offset))});
    };
    depart({store.pointer, remember, keepsNote ? std::uint8_t{0} : kMayMislead});
  }

  void emitArguments(CallBase& call) {
    code_.SetInsertPoint(&call);
    const HeapCall heap = heapCallOf(call);
    const Function* known = call.getCalledFunction();
    const bool isAllocator = heap != HeapCall::None && known->isDeclaration();
    if (call.isInlineAsm() || (isAllocator && heap == HeapCall::Allocate)) return;
    Value* callee = isAllocator ? code_.getInt64(abi::kAllocatorCallee) : call.getCalledOperand();
    for (const Use& argument : call.args()) {
      const unsigned index = argument.getOperandNo();
      if (!isPlainPointer(*argument->getType()) || onlyBorrows(call, index) ||
          call.paramHasAttr(index, Attribute::StructRet)) {
        continue;
      }
      if (call.isByValArgument(index)) {
        if (withBounds_ && (mayHoldPointers(*call.getParamByValType(index)) || emission_.compilation.tracksUnset())) {
          code_.call(Entry::passBytes, {argument, provenances_.ofHolder(argument), callee, code_.getInt32(index)});
        }
        continue;
      }
      const std::uint32_t tag = index >= call.getFunctionType()->getNumParams() ? abi::kVariadic : 0;
      depart({argument, [&](Value* provenance) {
                return code_.call(Entry::pass,
                                  {code_.address(argument), provenance, callee, code_.getInt32(index | tag)});
              }});
    }
  }

  void emitReturn(const Transfers::Return& exit) {
    code_.SetInsertPoint(exit.point);
    const auto pointsIntoFrame = [&] {
      Value* low = code_.address(code_.CreateStackSave());
      return code_.CreateICmpULT(code_.CreateSub(code_.address(exit.pointer), low),
                                 code_.CreateSub(code_.frameAddress(), low));
    };
    const bool mayDangle = hasLocalBlocks_ && !isa<Constant, Argument>(emission_.origins.of(exit.pointer).base);
    const auto yield = [&](Value* provenance) {
      return code_.call(Entry::yield, {exit.pointer, provenance, code_.frameAddress()});
    };
    depart({exit.pointer, yield, 0, mayDangle ? Code::Lazy(pointsIntoFrame) : Code::Lazy()});
  }

  void emitExposure(const Transfers::Exposure& exposure) {
    code_.SetInsertPoint(exposure.value->getNextNode());
    const auto expose = [&](Value* provenance) { return code_.call(Entry::expose, {exposure.value, provenance}); };
    if (isa<IntToPtrInst>(exposure.value)) {
      depart({.pointer = exposure.pointer, .tell = expose, .remade = exposure.value});
    } else {
      depart({exposure.pointer, expose,
              isa<Constant>(emission_.origins.of(exposure.pointer).base) ? std::uint8_t{0} : kMayMislead});
    }
  }

  void emitCopy(const Transfers::Copy& copy) {
    code_.SetInsertPoint(copy.point);
    Value* size = copy.size != nullptr ? copy.size : cast<MemIntrinsic>(copy.point)->getLength();
    const auto copyNotes = [&] {
      return code_.call(Entry::copyNotes, {code_.address(copy.to), code_.address(copy.from), size});
    };
    const auto* constant = dyn_cast<ConstantInt>(size);
    // The words in which a whole pointer can start.
    const std::uint64_t words = constant != nullptr
                                    ? divideCeil(constant->getZExtValue() - kWord + (copy.aligned ? 1 : kWord), kWord)
                                    : UINT64_MAX;
    if (words > kWidestMarks) {
      copyNotes();
      return;
    }
    const auto anyNoted = [&] {
      Type* type = code_.getIntNTy(8 * PowerOf2Ceil(words));
      const auto marksAt = [&](Value* pointer) {
        return code_.CreateAlignedLoad(type, code_.noteMarks(pointer), Align(1));
      };
      Value* marks = code_.CreateOr(marksAt(copy.from), marksAt(copy.to));
      return code_.CreateIsNotNull(code_.CreateAnd(marks, APInt::getLowBitsSet(type->getIntegerBitWidth(), 8 * words)));
    };
    code_.ifAny({anyNoted}, copyNotes);
  }

  const Emission& emission_;
  Code& code_;
  Provenances& provenances_;
  const CheckPlan& checks_;
  const DataLayout& layout_;
  bool hasLocalBlocks_;
  bool withBounds_ = true;
};

}  // namespace

void emitTransfers(const Emission& emission, Provenances& provenances, const CheckPlan& checks,
                   const Transfers& transfers, bool hasLocalBlocks) {
  TransferEmitter(emission, provenances, checks, hasLocalBlocks).emit(transfers);
}

}  // namespace belay::compiler
