// Stamps blocks; see abi/losses.h. A library function that has not been inlined is told the user's call as it is
// entered, and stamps with that.
#include <llvm/IR/InlineAsm.h>

#include "abi/losses.h"
#include "compiler/callees.h"
#include "compiler/emit/leaks/leaks.h"
#include "compiler/emit/lower/sequences.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Fate;
using abi::ThreadWords;

class StampEmitter {
 public:
  StampEmitter(const Emission& emission, Provenances& provenances, const CheckPlan& checks, const CallGraphFacts& graph)
      : emission_(emission), code_(emission.code), provenances_(provenances), checks_(checks), graph_(graph) {}

  void visit(Instruction& instruction) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr) return;
    code_.SetInsertPoint(call);
    if (isMarker(*call)) {
      visitMarker(Marker(*cast<CallInst>(call)));
    } else if (emission_.compilation.tracksLosses() && isRealCall(*call) && !call->isInlineAsm()) {
      visitCall(*call);
    }
  }

 private:
  [[nodiscard]] bool isUsers(const Instruction& instruction) const {
    return !graph_.relays.contains(&code_.function) ||
           emission_.compilation.facts.hasUsersFrame(instruction.getDebugLoc());
  }

  Value* usersCall() {
    if (usersCall_ != nullptr) return usersCall_;
    const IRBuilderBase::InsertPointGuard guard(code_);
    code_.SetInsertPoint(code_.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    code_.SetCurrentDebugLocation({});
    return usersCall_ = code_.CreateLoad(code_.getInt32Ty(), code_.threadWord(offsetof(ThreadWords, calledFrom)));
  }

  Value* stampFor(const Instruction& point, const MarkedSite& site) {
    if (!isUsers(point)) return code_.CreateOr(usersCall(), abi::stampOf(0, site.fate));
    return code_.getInt32(abi::stampOf(emission_.descriptors.loss(point.getDebugLoc(), site), site.fate));
  }

  void tell(std::size_t word, Value* stamp) { code_.CreateStore(stamp, code_.threadWord(word)); }

  void visitCall(CallBase& call) {
    const Function* callee = call.getCalledFunction();
    const StringRef name = callee != nullptr ? callee->getName() : "";
    const bool isInHeader =
        call.getDebugLoc() && emission_.compilation.facts.isSystem(call.getDebugLoc()->getScope()->getSubprogram());
    if (callee != nullptr ? graph_.relays.contains(callee) : isInHeader) {
      tell(offsetof(ThreadWords, calledFrom), stampFor(call, {.callee = name}));
    } else if (heapCallOf(call) == HeapCall::Release && !isUsers(call)) {
      tell(offsetof(ThreadWords, releasingFor), usersCall());
    } else if (throws(call)) {
      tell(offsetof(ThreadWords, thrownAt), stampFor(call, {}));
    } else if (name == "__cxa_begin_catch") {
      tell(offsetof(ThreadWords, thrownAt), code_.getInt32(0));
    }
  }

  void visitMarker(const Marker& marker) {
    switch (marker.kind()) {
      case MarkerKind::Hide: code_.call(Entry::hide, marker.pointer()); break;
      case MarkerKind::HideBytes: code_.call(Entry::hideBytes, {marker.pointer(), marker.size()}); break;
      case MarkerKind::Drop:
        code_.call(Entry::drop,
                   {marker.operand(0), marker.operand(1), stampFor(marker.call(), marker.site(emission_.compilation))});
        break;
      case MarkerKind::Loss:
      case MarkerKind::LossOfBytes: lose(marker, marker.site(emission_.compilation)); break;
      default: break;
    }
  }

  void lose(const Marker& marker, const MarkedSite& site) {
    Value* pointer = marker.pointer();
    if (site.fate == Fate::Unknown) {
      if (code_.optimised) {
        code_.CreateCall(InlineAsm::get(FunctionType::get(code_.getVoidTy(), {pointer->getType()}, false), "",
                                        marker.kind() == MarkerKind::Loss ? "r" : "r,~{memory}", true),
                         pointer);
      }
      return;
    }
    Value* stamp = stampFor(marker.call(), site);
    const bool isInline = site.fate != Fate::Thrown;
    if (marker.kind() == MarkerKind::Loss) {
      Value* base = emission_.origins.of(pointer).base;
      isInline ? stampInline(pointer, provenances_.knownRecord(base), isSurelyBlock(*base, marker.call()),
                             likelyHome(marker), stamp)
               : static_cast<void>(code_.call(Entry::lose, {pointer, stamp}));
      return;
    }
    code_.call(Entry::loseBytes, {pointer, marker.size(), stamp});
  }

  /// Whether an access has shown the base not to be null or a number, whose records all threads share.
  bool isSurelyBlock(Value& base, const Instruction& point) const {
    return provenances_.knownRecord(&base) != nullptr && checks_.wasAccessed(&base, point);
  }

  /// A pointer that is worked out mostly replaces one into the same block, which then loses nothing. Returns the record
  /// of such a one, if it is at hand.
  Value* likelyHome(const Marker& loss) const {
    const Origin origin = emission_.origins.of(loss.operand(1));
    const bool isWorthTesting = !origin.unmodified && emission_.compilation.uses(Optimisation::Losses);
    return isWorthTesting ? provenances_.knownRecord(origin.base) : nullptr;
  }

  void stampInline(Value* pointer, Value* record, bool isBlock, Value* home, Value* stamp) {
    Assembly assembly;
    if (record == nullptr) assembly.addResult("=&r", code_.getInt64Ty());
    if (home != nullptr && record == nullptr) {
      assembly.add(
          "mov {0}(,{2},8),%r11\ndec %r11\ncmp %r11,{3}\njbe 2f\nmov {3},%r11\nadd {1}(,{2},8),%r11\njnc 1f\n2:",
          abi::kRecordBase + offsetOf(abi::Lane::Start), abi::kRecordBase + offsetOf(abi::Lane::NotEnd),
          assembly.inRegister(home), assembly.inRegister(pointer));
    }
    if (!isBlock) {
      assembly.add("mov {0},%r11\nshr $${1},%r11\ncmp $${2},%r11d\njne 1f", assembly.inRegister(pointer),
                   abi::kHeapShift, abi::kHeapStart >> abi::kHeapShift);
    }
    if (record == nullptr) SequenceWriter(assembly).findRecord(pointer, 0);
    static_assert(abi::kClockTick == std::uint64_t{1} << 32);
    const std::string clock = assembly.inMemory(code_.threadWord(offsetof(ThreadWords, clock) + 4), code_.getInt32Ty());
    const auto* number = dyn_cast<ConstantInt>(stamp);
    assembly.add("mov {0},%r11d\ninc %r11d\nmov %r11d,{0}\nmovl {1},{2}(,{3},8)\nmov %r11d,{2}+4(,{3},8)\n1:", clock,
                 number != nullptr ? "$$" + std::to_string(number->getZExtValue()) : assembly.inRegister(stamp),
                 abi::kRecordBase + offsetOf(abi::Lane::Stamp), record != nullptr ? assembly.inRegister(record) : "$0");
    assembly.insert(code_);
  }

  const Emission& emission_;
  Code& code_;
  Provenances& provenances_;
  const CheckPlan& checks_;
  const CallGraphFacts& graph_;
  Value* usersCall_ = nullptr;
};

}  // namespace

void emitStamps(const Emission& emission, Provenances& provenances, const CheckPlan& checks,
                const CallGraphFacts& graph, ArrayRef<Instruction*> original) {
  StampEmitter emitter(emission, provenances, checks, graph);
  for (Instruction* instruction : original) emitter.visit(*instruction);
}

}  // namespace belay::compiler
