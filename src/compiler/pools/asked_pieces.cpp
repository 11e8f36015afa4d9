#include "compiler/pools/asked_pieces.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/callees.h"
#include "compiler/emit/provenance.h"
#include "compiler/objects.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr unsigned kMostMembers = 16;

/// The numbers beside a pointer. They are a marker's last operands.
enum Number : std::uint8_t { kOffset, kSize, kPlace, kNumberCount };
using Numbers = std::array<Value*, kNumberCount>;

Value* numberIn(const Marker& marker, Number number) {
  return marker.operand(marker.operandCount() - kNumberCount + number);
}

bool hasNoPiece(const Marker& marker) {
  const auto* size = dyn_cast<ConstantInt>(numberIn(marker, kSize));
  return isa<UndefValue>(numberIn(marker, kSize)) || (size != nullptr && size->getZExtValue() == abi::kNoPiece);
}

bool staysInPiece(const Marker& marker) {
  const auto range = [&marker](const Value* number) { return valuesOf(*number, marker.call().getDataLayout()); };
  const APInt reach = range(numberIn(marker, kOffset)).getUnsignedMax().uadd_sat(range(marker.size()).getUnsignedMax());
  return hasNoPiece(marker) || reach.ule(range(numberIn(marker, kSize)).getUnsignedMin());
}

void emitAccessTest(const Emission& emission, Provenances& /*provenances*/, const Marker& marker) {
  Code& code = emission.code;
  Value* offset = numberIn(marker, kOffset);
  Value* size = numberIn(marker, kSize);
  code.ifAny(
      {[&] { return code.CreateICmpUGT(offset, size); },
       [&] { return code.CreateICmpUGT(marker.size(), code.CreateSub(size, offset)); }},
      [&] { return askAboutRange(emission, marker, provenanceOfAskedPiece(emission, marker, code.getInt64(0))); });
}

void emitPlace(const Emission& emission, Provenances& /*provenances*/, const Marker& marker) {
  marker.call().replaceAllUsesWith(emission.code.address(emission.descriptors.site(marker.call().getDebugLoc(), {})));
}

bool isUnused(const Marker& marker) { return marker.call().use_empty(); }

constexpr CustomCheck kAccessTest{emitAccessTest, staysInPiece};
constexpr CustomCheck kPlaceOfCall{emitPlace, isUnused};
/// Its work is done when its provenance is asked for.
constexpr CustomCheck kArgument{[](const Emission&, Provenances&, const Marker&) {},
                                [](const Marker& marker) { return isUnused(marker) || hasNoPiece(marker); }};

bool asksForPiece(const Value& value) {
  const auto* call = dyn_cast<CallBase>(&value);
  return call != nullptr && call->getType()->isPointerTy() && call->hasFnAttr(Attribute::AllocSize) &&
         call->hasRetAttr(Attribute::NoAlias) && heapCallOf(*call) == HeapCall::None && !call->isMustTailCall();
}

/// A variable that only this function's own loads and stores of pointers reach.
bool isPlainVariable(const Value& location) {
  return isa<AllocaInst>(location) && all_of(location.users(), [&location](const User* user) {
           if (const auto* store = dyn_cast<StoreInst>(user)) {
             const Value* value = store->getValueOperand();
             return store->isSimple() && value != &location && value->getType()->isPointerTy();
           }
           return (isa<LoadInst>(user) && cast<LoadInst>(user)->isSimple()) || isa<LifetimeIntrinsic>(user) ||
                  isMarker(*user);
         });
}

class Tracker {
 public:
  Tracker(Function& function, Compilation& compilation)
      : function_(function), compilation_(compilation), builder_(function.getContext()) {}

  void run() {
    findPointers();
    const SmallVector<Instruction*> original(make_pointer_range(instructions(function_)));
    for (Instruction* instruction : original) {
      if (auto* store = dyn_cast<StoreInst>(instruction)) {
        followStore(*store);
      } else if (isMarker(*instruction)) {
        addChecks(Marker(*cast<CallInst>(instruction)));
      } else if (isProgramCall(*instruction)) {
        followCall(*cast<CallBase>(instruction));
      }
    }
    while (!unfinished_.empty()) finishMerge(*unfinished_.pop_back_val());
  }

 private:
  /// A variable and an offset in it; or a member of some struct, or an element of some array.
  using CellName = std::pair<const void*, std::int64_t>;

  /// Where the numbers for a pointer in memory are kept. Unless it is a plain variable, they describe the latest piece
  /// that was stored there, and count only while its value and its place, by their low halves, are the same.
  struct Cell {
    bool isPlain = false;
    bool isFixed = false;
    Numbers numbers{};
    Value* tag = nullptr;
  };

  [[nodiscard]] std::pair<CellName, bool> nameOf(Value* location) const {
    const Anchored place = anchorOf(location, function_.getDataLayout());
    if (isa<AllocaInst, GlobalVariable>(place.anchor)) return {{place.anchor, place.offset}, true};
    const auto* step = dyn_cast<GEPOperator>(location);
    if (step == nullptr || !step->getSourceElementType()->isStructTy()) return {{nullptr, 0}, false};
    const auto* member = dyn_cast<ConstantInt>(step->getOperand(step->getNumOperands() - 1));
    return {{step->getSourceElementType(), member != nullptr ? member->getSExtValue() : -1}, false};
  }

  Cell* cellAt(Value* location) {
    auto* found = cells_.find(nameOf(location).first);
    return found != cells_.end() ? &found->second : nullptr;
  }

  /// Returns whether it is new.
  bool addCell(Value* location) {
    const bool isPlain = cellAt(location) == nullptr && isPlainVariable(*location);
    if (cellAt(location) != nullptr || (!isPlain && ++memberCount_ > kMostMembers)) return false;
    const auto [name, isFixed] = nameOf(location);
    cells_[name] = {isPlain, isFixed};
    return true;
  }

  void findPointers() {
    DenseMap<CellName, SmallVector<Value*, 2>> loads;
    for (Instruction& instruction : instructions(function_)) {
      if (asksForPiece(instruction)) pointers_.insert(&instruction);
      if (isa<LoadInst>(instruction) && instruction.getType()->isPointerTy()) {
        loads[nameOf(instruction.getOperand(0)).first].push_back(&instruction);
      }
    }
    for (std::size_t next = 0; next < pointers_.size(); ++next) {
      for (const Use& use : pointers_[next]->uses()) {
        User* user = use.getUser();
        if (isa<GetElementPtrInst, PHINode, SelectInst>(user) && user->getType()->isPointerTy()) pointers_.insert(user);
        if (isa<StoreInst>(user) && use.getOperandNo() == 0 && addCell(user->getOperand(1))) {
          pointers_.insert_range(loads.lookup(nameOf(user->getOperand(1)).first));
        }
      }
    }
    for (auto& [name, cell] : cells_) makeRoom(cell);
  }

  Numbers none() {
    return {builder_.getInt64(abi::kNoPiece / 2), builder_.getInt64(abi::kNoPiece), builder_.getInt64(0)};
  }

  void makeRoom(Cell& cell) {
    BasicBlock& entry = function_.getEntryBlock();
    const auto variable = [&](Value* initial) {
      builder_.SetInsertPoint(&entry, entry.begin());
      builder_.SetCurrentDebugLocation({});
      Value* room = builder_.CreateAlloca(builder_.getInt64Ty());
      builder_.SetInsertPoint(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
      store(initial, room);
      return room;
    };
    transform(none(), cell.numbers.begin(), variable);
    if (!cell.isPlain) cell.tag = variable(builder_.getInt64(0));
  }

  static Instruction* unchecked(Instruction* access) {
    access->setNoSanitizeMetadata();
    return access;
  }
  void store(Value* number, Value* room) { unchecked(builder_.CreateStore(number, room)); }
  Value* load(Value* room) { return unchecked(builder_.CreateLoad(builder_.getInt64Ty(), room)); }

  /// Low halves, so that no scan takes it for a pointer. It is never zero.
  Value* tagOf(const Cell& cell, Value* pointer, Value* location) {
    const auto half = [this](Value* address) {
      Value* low = builder_.CreateTrunc(builder_.CreatePtrToInt(address, builder_.getInt64Ty()), builder_.getInt32Ty());
      return builder_.CreateZExt(low, builder_.getInt64Ty());
    };
    Value* tag = builder_.CreateOr(half(pointer), builder_.getInt64(std::uint64_t{1} << 32));
    return cell.isFixed ? tag : builder_.CreateOr(builder_.CreateShl(half(location), 33), tag);
  }

  Numbers choose(Value* condition, const Numbers& first, const Numbers& second) {
    Numbers chosen;
    for (const auto [each, one, other] : zip(chosen, first, second))
      each = builder_.CreateSelect(condition, one, other);
    return chosen;
  }

  Value* mark(const CustomCheck& check, ArrayRef<Value*> operands) {
    compilation_.sites.push_back({.check = &check});
    return &Marker::create(builder_, MarkerKind::Custom, compilation_.sites.size() - 1, operands,
                           operands[0]->getType())
                .call();
  }

  Numbers ofCall(CallBase& call) {
    const auto [first, second] = call.getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
    const auto factor = [&](unsigned index) {
      return builder_.CreateZExtOrTrunc(call.getArgOperand(index), builder_.getInt64Ty());
    };
    return {builder_.getInt64(0), second ? builder_.CreateMul(factor(first), factor(*second)) : factor(first),
            mark(kPlaceOfCall, builder_.getInt64(0))};
  }

  Numbers ofLoad(LoadInst& read) {
    const Cell& cell = *cellAt(read.getPointerOperand());
    builder_.SetInsertPoint(read.getNextNode());
    Numbers kept;
    transform(cell.numbers, kept.begin(), [this](Value* room) { return load(room); });
    if (cell.isPlain) return kept;
    return choose(builder_.CreateICmpEQ(tagOf(cell, &read, read.getPointerOperand()), load(cell.tag)), kept, none());
  }

  Numbers work(Instruction& pointer) {
    builder_.SetInsertPoint(&pointer);
    if (auto* read = dyn_cast<LoadInst>(&pointer)) return ofLoad(*read);
    if (auto* call = dyn_cast<CallBase>(&pointer)) return ofCall(*call);
    if (isa<SelectInst>(pointer)) {
      return choose(pointer.getOperand(0), numbersOf(pointer.getOperand(1)), numbersOf(pointer.getOperand(2)));
    }
    Numbers numbers;
    if (auto* merge = dyn_cast<PHINode>(&pointer)) {
      for (Value*& number : numbers) number = builder_.CreatePHI(builder_.getInt64Ty(), merge->getNumIncomingValues());
      unfinished_.push_back(merge);
      return numbers;
    }
    numbers = numbersOf(pointer.getOperand(0));
    numbers[kOffset] = builder_.CreateAdd(
        numbers[kOffset], emitGEPOffset(&builder_, function_.getDataLayout(), &pointer, /*NoAssumptions=*/true));
    return numbers;
  }

  Numbers numbersOf(Value* pointer) {
    if (!pointers_.contains(pointer)) return none();
    if (const auto found = numbers_.find(pointer); found != numbers_.end()) return found->second;
    const IRBuilderBase::InsertPointGuard guard(builder_);
    const Numbers numbers = work(*cast<Instruction>(pointer));
    return numbers_[pointer] = numbers;
  }

  void finishMerge(PHINode& merge) {
    for (const Use& choice : merge.incoming_values()) {
      const Numbers incoming = numbersOf(choice);
      for (const auto [phi, number] : zip(numbers_[&merge], incoming)) {
        cast<PHINode>(phi)->addIncoming(number, merge.getIncomingBlock(choice));
      }
    }
  }

  void followStore(StoreInst& write) {
    Value* pointer = write.getValueOperand();
    const Cell* cell = pointer->getType()->isPointerTy() ? cellAt(write.getPointerOperand()) : nullptr;
    if (cell == nullptr) return;
    builder_.SetInsertPoint(&write);
    if (!cell->isPlain) store(tagOf(*cell, pointer, write.getPointerOperand()), cell->tag);
    for (const auto [number, room] : zip(numbersOf(pointer), cell->numbers)) store(number, room);
  }

  /// A callee may grow a piece where it is, and store the same pointer again.
  void followCall(CallBase& call) {
    if (asksForPiece(call) || modelOf(call) != nullptr || heapCallOf(call) != HeapCall::None ||
        call.onlyReadsMemory()) {
      return;
    }
    builder_.SetInsertPoint(&call);
    for (const auto& [name, cell] : cells_) {
      if (!cell.isPlain) store(builder_.getInt64(0), cell.tag);
    }
  }

  void addChecks(const Marker& marker) {
    if (marker.kind() == MarkerKind::Access && pointers_.contains(marker.pointer())) {
      markBesideAccess(marker, kAccessTest, numbersOf(marker.pointer()), compilation_);
    }
    if (marker.kind() != MarkerKind::Call) return;
    builder_.SetInsertPoint(&marker.call());
    for (Use& argument : marker.call().args()) {
      if (!pointers_.contains(argument)) continue;
      const Numbers numbers = numbersOf(argument);
      argument.set(mark(kArgument, {argument, numbers[kOffset], numbers[kSize], numbers[kPlace]}));
    }
  }

  Function& function_;
  Compilation& compilation_;
  IRBuilder<> builder_;
  SetVector<Value*> pointers_;  // that may be into a piece
  MapVector<CellName, Cell> cells_;
  unsigned memberCount_ = 0;
  DenseMap<Value*, Numbers> numbers_;
  SmallVector<PHINode*> unfinished_;
};

}  // namespace

void markAskedPieces(Function& function, Compilation& compilation) {
  // An allocator that builds on another knows of its headers.
  if (function.hasFnAttribute(Attribute::AllocSize) || none_of(instructions(function), asksForPiece)) return;
  Tracker(function, compilation).run();
}

bool isAskedPiece(Value& value, const Compilation& compilation) {
  return markerKindOf(value) == MarkerKind::Custom &&
         Marker(cast<CallInst>(value)).site(compilation).check == &kArgument;
}

Value* provenanceOfAskedPiece(const Emission& emission, const Marker& marker, Value* otherwise) {
  Code& code = emission.code;
  Value* start = code.CreateSub(code.address(marker.pointer()), numberIn(marker, kOffset));
  return code.call(Entry::askedPiece, {otherwise, start, numberIn(marker, kSize), numberIn(marker, kPlace)});
}

void markBesideAccess(const Marker& access, const CustomCheck& check, ArrayRef<Value*> more, Compilation& compilation) {
  MarkedSite site = access.site(compilation);
  site.check = &check;
  SmallVector<Value*, 5> operands{access.pointer(), access.size()};
  append_range(operands, more);
  IRBuilder<> builder(&access.call());
  Marker::create(builder, MarkerKind::Custom, compilation, site, operands);
}

Value* askAboutRange(const Emission& emission, const Marker& marker, Value* provenance) {
  return emission.code.call(Entry::range, {provenance, emission.descriptors.accesses({{marker, 0, 0}}),
                                           emission.code.address(marker.pointer()), marker.size()});
}

}  // namespace belay::compiler
