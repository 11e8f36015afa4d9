#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/emit/lower/cold_path.h"
#include "compiler/emit/lower/forks.h"
#include "compiler/emit/lower/sequences.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned kMostRegisters = 9;

/// The letter for an operand of this type, or 0.
char suffixFor(const Type& type) {
  if (type.isPointerTy()) return type.getPointerAddressSpace() == 0 ? 'q' : 0;
  switch (type.isIntegerTy() ? type.getIntegerBitWidth() : 0) {
    case 8: return 'b';
    case 16: return 'w';
    case 32: return 'l';
    case 64: return 'q';
    default: return 0;
  }
}

StringRef codeFor(CmpInst::Predicate predicate) {
  constexpr StringRef kCodes[] = {"e", "ne", "a", "ae", "b", "be", "g", "ge", "l", "le"};
  return kCodes[predicate - CmpInst::FIRST_ICMP_PREDICATE];
}

SmallVector<Instruction*, 16> between(Instruction* first, Instruction* last) {
  return SmallVector<Instruction*, 16>(make_pointer_range(make_range(++first->getIterator(), last->getIterator())));
}

class GuardWriter {
 public:
  explicit GuardWriter(const Fork& fork)
      : fork_(fork), hot_(between(fork.start, fork.slowStart)), cold_(between(fork.slowStart, fork.end)) {}

  bool write() {
    if (!findResults()) return false;
    for (std::size_t index = 0; index < fast_.size(); ++index) assembly_.addResult("=r", word());
    for (Instruction* exit : fork_.exits) test(*exit->getOperand(0));
    if (!writeFastPath()) return false;
    assembly_.add("2:\n.subsection 1\n1:");
    if (!ColdPath(assembly_, cold_).write(slow_) || assembly_.registerCount() > kMostRegisters) return false;
    assembly_.add(".subsection 0");
    replace();
    return true;
  }

 private:
  [[nodiscard]] Type* word() const { return Type::getInt64Ty(fork_.end->getContext()); }

  /// Lists the value of each path, member by member.
  bool findResults() {
    Value* fast = fork_.slowStart->getOperand(0);
    Value* slow = fork_.end->getOperand(0);
    const auto* members = dyn_cast<StructType>(fast->getType());
    for (unsigned index = 0; !fork_.end->use_empty() && index < (members != nullptr ? members->getNumElements() : 1);
         ++index) {
      fast_.push_back(members != nullptr ? FindInsertedValue(fast, index) : fast);
      slow_.push_back(members != nullptr ? FindInsertedValue(slow, index) : slow);
      if (fast_.back() == nullptr || slow_.back() == nullptr || !fast_.back()->getType()->isIntegerTy() ||
          fast_.back()->getType()->getIntegerBitWidth() > 64) {
        return false;
      }
    }
    return true;
  }

  /// Whether the value serves only this guard, which may then do its work.
  bool take(Value* value) {
    const bool isOwn = value->hasOneUse() && is_contained(hot_, value);
    if (isOwn) taken_.insert(cast<Instruction>(value));
    return isOwn;
  }

  std::string firstOperand(Value* value) {
    auto* load = dyn_cast<LoadInst>(value);
    return load != nullptr && take(load) ? assembly_.inMemory(load->getPointerOperand(), load->getType())
                                         : assembly_.inRegister(value);
  }

  std::string secondOperand(Value* value) {
    const auto* number = dyn_cast<ConstantInt>(value);
    return number != nullptr && isInt<32>(number->getSExtValue()) ? "$$" + std::to_string(number->getSExtValue())
                                                                  : assembly_.inRegister(value);
  }

  StringRef compare(ICmpInst& comparison) {
    Value* left = comparison.getOperand(0);
    Value* right = comparison.getOperand(1);
    const bool isWithZero = match(right, m_Zero());
    const char* operation = "cmp";
    if (isWithZero && comparison.isEquality() && match(left, m_And(m_Value(), m_Value())) && take(left)) {
      std::tie(left, right) = std::pair(cast<User>(left)->getOperand(0), cast<User>(left)->getOperand(1));
      operation = "test";
    }
    const std::string first = firstOperand(left);
    const bool testsItself = isWithZero && right == comparison.getOperand(1) && !taken_.contains(left);
    assembly_.add("{0}{1} {2},{3}", testsItself ? "test" : operation, suffixFor(*left->getType()),
                  testsItself ? first : secondOperand(right), first);
    return codeFor(comparison.getPredicate());
  }

  void test(Value& condition) {
    Value* inner = nullptr;
    auto* comparison = dyn_cast<ICmpInst>(&condition);
    if (sequenceOf(condition) && take(&condition)) {
      assembly_.add("j{0} 1f", sequences_.test(cast<CallInst>(condition)));
    } else if (match(&condition, m_Not(m_Value(inner))) && sequenceOf(*inner) == Sequence::ChunkHas &&
               take(&condition) && take(inner)) {
      sequences_.test(*cast<CallInst>(inner));
      assembly_.add("je 1f");
    } else if (comparison != nullptr && suffixFor(*comparison->getOperand(0)->getType()) != 0 && take(comparison)) {
      assembly_.add("j{0} 1f", compare(*comparison));
    } else {
      assembly_.add("test $$1,{0}\njne 1f", assembly_.inRegister(widened(&condition, 8)));
    }
  }

  /// What is left unused is cleared away with the function's dead code.
  Value* widened(Value* value, unsigned width) const {
    IRBuilder<> builder(fork_.slowStart);
    return builder.CreateZExt(value, builder.getIntNTy(width));
  }

  bool store(StoreInst& store) {
    Type* type = store.getValueOperand()->getType();
    const bool isVector = type->isVectorTy() && type->getPrimitiveSizeInBits() == 128;
    if (!isVector && suffixFor(*type) == 0) return false;
    assembly_.add("mov{0} {1},{2}", isVector ? "ups" : std::string(1, suffixFor(*type)),
                  secondOperand(store.getValueOperand()), assembly_.inMemory(store.getPointerOperand(), type));
    taken_.insert(&store);
    return true;
  }

  /// Whatever the guard does not take in after the first test will run before it.
  bool writeFastPath() {
    const bool looksUp = fast_.size() == 1 && sequenceOf(*fast_[0]) == Sequence::RecordAt && take(fast_[0]);
    for (Instruction* instruction : make_range(find(hot_, fork_.exits.front()), hot_.end())) {
      if (taken_.contains(instruction) || sequenceOf(*instruction)) continue;
      if (auto* write = dyn_cast<StoreInst>(instruction)) {
        if (!store(*write)) return false;
      } else if (!isSafeToSpeculativelyExecute(instruction) || instruction->mayReadOrWriteMemory()) {
        return false;
      }
    }
    if (looksUp) sequences_.findRecord(cast<CallInst>(fast_[0])->getArgOperand(0), 0);
    for (unsigned index = 0; index < fast_.size() && !looksUp; ++index) assembly_.tie(index, widened(fast_[index], 64));
    return true;
  }

  void replace() {
    IRBuilder<> builder(fork_.end);
    const SmallVector<Value*, 2> results = assembly_.insert(builder, true);
    Value* whole = PoisonValue::get(fork_.end->getType());
    for (const auto [index, result] : enumerate(results)) {
      Value* member = builder.CreateTrunc(result, fast_[index]->getType());
      whole = whole->getType()->isStructTy() ? builder.CreateInsertValue(whole, member, index) : member;
    }
    // The quick code generator takes no aggregates.
    for (User* user : make_early_inc_range(fork_.end->users())) {
      auto* part = dyn_cast<ExtractValueInst>(user);
      if (part == nullptr) continue;
      part->replaceAllUsesWith(FindInsertedValue(whole, part->getIndices()));
      part->eraseFromParent();
    }
    fork_.end->replaceAllUsesWith(whole);
    for (Instruction* placeholder : {fork_.end, fork_.slowStart, fork_.start}) placeholder->eraseFromParent();
    for (Instruction* instruction : reverse(cold_)) instruction->eraseFromParent();
    for (Instruction* instruction : reverse(hot_)) {
      if (instruction->use_empty() && (taken_.contains(instruction) || is_contained(fork_.exits, instruction))) {
        instruction->eraseFromParent();
      }
    }
  }

  const Fork& fork_;
  const SmallVector<Instruction*, 16> hot_, cold_;
  SmallPtrSet<const Value*, 8> taken_;
  SmallVector<Value*, 2> fast_, slow_;
  Assembly assembly_;
  SequenceWriter sequences_{assembly_};
};

}  // namespace

bool canHaveGuards(const Function& function) {
  const StringRef features = function.getFnAttribute("target-features").getValueAsString();
  const bool hasOnlySse = features.contains("+sse2") && !features.contains("+avx");
  return hasOnlySse && function.getParent()->getCodeModel() != CodeModel::Large;
}

bool lowerAsGuard(const Fork& fork) { return GuardWriter(fork).write(); }

}  // namespace belay::compiler
