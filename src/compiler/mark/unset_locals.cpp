// Makes each local unset as its scope starts, and a struct's padding set as its members are.
//
// The fill is an ordinary store of a value that the optimiser knows nothing about. So the local can still go into
// registers, and the fill goes wherever the program is seen to overwrite it.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <unordered_map>

#include "abi/layout.h"
#include "compiler/callees.h"
#include "compiler/mark/mark.h"
#include "compiler/markers.h"
#include "compiler/objects.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr unsigned kLookAhead = 64;

/// A run of padding, and the elements whose writing makes it set.
struct Gap {
  std::uint64_t offset, size;
  SmallVector<unsigned, 2> owners;
};

std::string unqualifiedName(const StructType& type) {
  StringRef name = type.getName().split('.').second;
  if (const std::size_t scope = name.rfind("::"); scope != StringRef::npos) name = name.drop_front(scope + 2);
  return (Twine(isUnion(&type) ? "union " : "") + name.split('.').first).str();
}

class Paddings {
 public:
  Paddings(const DataLayout& layout, Compilation& compilation) : layout_(layout), compilation_(compilation) {}

  /// `member` points to the element, or with no `index` to a struct that no store may be seen to select from.
  void mark(IRBuilderBase& builder, StructType& type, std::optional<unsigned> index, Value* member) {
    for (const Gap& gap : gapsOf(type)) {
      if (index ? !is_contained(gap.owners, *index) : any_of(gap.owners, [](unsigned owner) { return owner != 0; })) {
        continue;
      }
      const std::uint64_t start =
          index ? layout_.getStructLayout(&type)->getElementOffset(*index) : TypeSize::getFixed(0);
      Marker::create(
          builder, MarkerKind::Padding, 0,
          {builder.CreateConstGEP1_64(builder.getInt8Ty(), member, gap.offset - start), builder.getInt64(gap.size)});
    }
  }

 private:
  /// Clang spells out some padding as bytes, and an empty class has a byte of its own.
  bool isPadding(StructType& type, unsigned index) const {
    Type* element = type.getElementType(index);
    Type* unit = element->isArrayTy() ? element->getArrayElementType() : element;
    const std::uint64_t size = layout_.getTypeAllocSize(element);
    return (unit->isIntegerTy(8) || (unit->isStructTy() && size == 1)) && type.hasName() &&
           compilation_.facts.isPadding(unqualifiedName(type), layout_.getTypeAllocSize(&type),
                                        layout_.getStructLayout(&type)->getElementOffset(index), size);
  }

  /// For a union, the size of its largest member.
  std::uint64_t usedSizeOf(Type& type) const {
    const std::uint64_t size = layout_.getTypeAllocSize(&type);
    const auto* structure = dyn_cast<StructType>(&type);
    std::uint64_t used = size;
    while (isUnion(structure) && used > 0 &&
           compilation_.facts.isPadding(unqualifiedName(*structure), size, used - 1, 1)) {
      --used;
    }
    return used;
  }

  ArrayRef<Gap> gapsOf(StructType& type) {
    const auto [entry, isNew] = gaps_.try_emplace(&type);
    SmallVector<Gap, 1>& gaps = entry->second;
    if (!isNew || !type.hasName() || type.getName().contains(".base")) return gaps;
    if (const std::uint64_t used = usedSizeOf(type); used < layout_.getTypeAllocSize(&type)) {
      gaps.push_back({used, layout_.getTypeAllocSize(&type) - used});
    }
    if (isUnion(&type)) return gaps;
    SmallVector<unsigned> scalars;
    std::uint64_t end = 0;
    std::optional<unsigned> previous;
    for (unsigned index = 0; index <= type.getNumElements(); ++index) {
      const bool isEnd = index == type.getNumElements();
      if (!isEnd && isPadding(type, index)) continue;
      const std::uint64_t start =
          isEnd ? layout_.getTypeAllocSize(&type) : layout_.getStructLayout(&type)->getElementOffset(index);
      if (start > end) {
        gaps.push_back({end, start - end, previous ? SmallVector<unsigned, 2>{*previous} : SmallVector<unsigned, 2>{}});
      }
      if (isEnd) break;
      Type* element = type.getElementType(index);
      if (!element->isAggregateType() && index != 0) scalars.push_back(index);
      end = start + usedSizeOf(*element);
      previous = index;
    }
    // A flexible array member starts in the tail padding.
    if (previous && layout_.getTypeAllocSize(type.getElementType(*previous)) == 0 && !gaps.empty() &&
        gaps.back().offset == end) {
      gaps.pop_back();
    }
    for (Gap& gap : gaps) chooseOwners(gap, type, scalars);
    return gaps;
  }

  /// A store to a bit-field or a base class at the very start selects no element, and an aggregate is as often read
  /// through its address as written. Then the nearest scalar takes over.
  static void chooseOwners(Gap& gap, const StructType& type, ArrayRef<unsigned> scalars) {
    const unsigned before = gap.owners.empty() ? 0 : gap.owners.front();
    if (is_contained(scalars, before) || scalars.empty()) return;
    if (!gap.owners.empty() && type.getElementType(before)->isAggregateType()) gap.owners.clear();
    const unsigned* next = upper_bound(scalars, before);
    gap.owners.push_back(next != scalars.end() ? *next : scalars.back());
  }

  const DataLayout& layout_;
  Compilation& compilation_;
  std::unordered_map<const StructType*, SmallVector<Gap, 1>> gaps_;
};

/// A derived class may put members in the padding at the end of its base, so only whoever constructs a whole object
/// knows that it is padding. The constructor's `this` says how much the class itself uses.
void markTailPadding(CallBase& call) {
  const std::uint64_t used =
      call.arg_empty() ? 0 : std::max(call.getParamDereferenceableBytes(0), call.getParamDereferenceableOrNullBytes(0));
  const std::uint64_t size = used == 0 ? 0 : alignTo(used, call.getParamAlign(0).valueOrOne());
  if (size == used || !isConstructor(call.getCalledFunction())) return;
  const Value* object = call.getArgOperand(0);
  const auto* step = dyn_cast<GetElementPtrInst>(object);
  if (step != nullptr && !step->getSourceElementType()->isStructTy()) object = step->getPointerOperand();
  if (object->getName().starts_with("this")) return;
  IRBuilder<> builder(&call);
  Marker::create(
      builder, MarkerKind::Padding, 0,
      {builder.CreateConstGEP1_64(builder.getInt8Ty(), call.getArgOperand(0), used), builder.getInt64(size - used)});
}

bool mayBeWrittenThrough(const Value& pointer) {
  return any_of(pointer.users(), [&](const User* user) {
    if (isa<GetElementPtrInst>(user)) return mayBeWrittenThrough(*user);
    if (const auto* store = dyn_cast<StoreInst>(user)) return store->getPointerOperand() == &pointer;
    if (const auto* copy = dyn_cast<MemIntrinsic>(user)) return copy->getRawDest() == &pointer;
    return isa<AtomicRMWInst>(user) || (isa<CallBase>(user) && !isMarker(*user));
  });
}

/// Whether the first thing to happen to the local from `point` on is that all of it is written.
bool isWrittenAtOnce(const AllocaInst& local, const Instruction& point) {
  const std::optional<std::uint64_t> size = knownSize(local, local.getDataLayout());
  const bool isScalar = isAllocaPromotable(&local);
  const Instruction* next = &point;
  for (unsigned steps = 0; size && next != nullptr && steps < kLookAhead; ++steps) {
    if (is_contained(next->operand_values(), &local) && !isa<LifetimeIntrinsic>(next) && !isMarker(*next)) {
      if (const auto* store = dyn_cast<StoreInst>(next)) {
        return store->getPointerOperand() == &local &&
               local.getDataLayout().getTypeAllocSize(store->getValueOperand()->getType()) >= *size;
      }
      const auto* fill = dyn_cast<MemIntrinsic>(next);
      const auto* length = fill != nullptr ? dyn_cast<ConstantInt>(fill->getLength()) : nullptr;
      return length != nullptr && length->equalsInt(*size) && fill->getArgOperand(1) != &local;
    }
    const auto* invoke = isScalar ? dyn_cast<InvokeInst>(next) : nullptr;
    next = invoke != nullptr ? &invoke->getNormalDest()->front() : next->getNextNode();
  }
  return false;
}

void fill(AllocaInst& local, Instruction& point, Compilation& compilation, Paddings& paddings) {
  if (isWrittenAtOnce(local, point)) return;
  IRBuilder<> builder(&point);
  builder.SetCurrentDebugLocation({});
  const unsigned variable = variableNumberOf(local, compilation);
  Type* type = local.getAllocatedType();
  if (!type->isAggregateType() && !local.isArrayAllocation() && isAllocaPromotable(&local)) {
    builder.CreateAlignedStore(&Marker::create(builder, MarkerKind::Unset, variable, {}, type).call(), &local,
                               local.getAlign());
    return;
  }
  Value* size = builder.CreateMul(builder.CreateZExtOrTrunc(local.getArraySize(), builder.getInt64Ty()),
                                  builder.getInt64(local.getDataLayout().getTypeAllocSize(type)));
  local.setAlignment(std::max(local.getAlign(), Align(sizeof abi::kFillPattern)));
  builder.CreateMemSet(&local, &Marker::create(builder, MarkerKind::Unset, variable, {}, builder.getInt8Ty()).call(),
                       size, local.getAlign());
  if (auto* structure = dyn_cast<StructType>(type)) paddings.mark(builder, *structure, std::nullopt, &local);
}

/// Clang's own scalars are always written before they are read, but for the result of a C function that gives none.
bool isClangsOwn(const AllocaInst& local) {
  return !local.getAllocatedType()->isAggregateType() && !local.isArrayAllocation() && isAllocaPromotable(&local) &&
         (local.getName().contains('.') || local.getName().empty() || local.getName() == "retval" ||
          local.getName().starts_with("saved_stack") || local.getName().starts_with("__vla_expr") ||
          local.getName() == "nrvo");
}

/// Clang gives no scope to an argument that it builds. It is new each time.
Instruction* startWithoutScope(AllocaInst& local, const DominatorTree& dominators) {
  Instruction* start = nullptr;
  if (local.getName().starts_with("agg.tmp")) {
    for (const Use& use : local.uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (const auto* merge = dyn_cast<PHINode>(user)) user = merge->getIncomingBlock(use)->getTerminator();
      start = start != nullptr ? dominators.findNearestCommonDominator(start, user) : user;
    }
  }
  if (start != nullptr) return start;
  return &*find_if_not(make_range(local.getIterator(), local.getParent()->end()), IsaPred<AllocaInst>);
}

}  // namespace

void markUnsetLocals(Function& function, Compilation& compilation) {
  Paddings paddings(function.getDataLayout(), compilation);
  SmallVector<AllocaInst*> locals;
  SmallVector<GetElementPtrInst*> members;
  for (Instruction& instruction : instructions(function)) {
    if (auto* local = dyn_cast<AllocaInst>(&instruction); local != nullptr && !isClangsOwn(*local)) {
      locals.push_back(local);
    }
    if (isRealCall(instruction)) markTailPadding(cast<CallBase>(instruction));
    auto* step = dyn_cast<GetElementPtrInst>(&instruction);
    if (step != nullptr && step->getSourceElementType()->isStructTy() && step->getNumIndices() == 2 &&
        step->hasAllConstantIndices() && step->getAddressSpace() == 0 && mayBeWrittenThrough(*step)) {
      members.push_back(step);
    }
  }
  const DominatorTree dominators(function);
  for (AllocaInst* local : locals) {
    SmallVector<Instruction*, 1> starts;
    for (User* user : local->users()) {
      const auto* event = dyn_cast<IntrinsicInst>(user);
      if (event != nullptr && event->getIntrinsicID() == Intrinsic::lifetime_start) {
        starts.push_back(cast<Instruction>(user)->getNextNode());
      }
    }
    if (starts.empty()) starts.push_back(startWithoutScope(*local, dominators));
    for (Instruction* start : starts) fill(*local, *start, compilation, paddings);
  }
  for (GetElementPtrInst* step : members) {
    IRBuilder<> builder(step->getNextNode());
    builder.SetCurrentDebugLocation(step->getDebugLoc());
    paddings.mark(builder, *cast<StructType>(step->getSourceElementType()),
                  cast<ConstantInt>(step->getOperand(2))->getZExtValue(), step);
  }
}

}  // namespace belay::compiler
