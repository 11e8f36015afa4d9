#include "compiler/plan/transfers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/callees.h"
#include "compiler/markers.h"
#include "compiler/plan/escapes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::uint64_t kWord = 8;

/// Whether a type-based alias tag says that the access is to a number.
bool tagsNumber(const MDNode* tag) {
  const auto* type = tag != nullptr && tag->getNumOperands() >= 3 ? dyn_cast<MDNode>(tag->getOperand(1)) : nullptr;
  const auto* name = type != nullptr ? dyn_cast<MDString>(type->getOperand(0)) : nullptr;
  return name != nullptr &&
         is_contained({"long", "long long", "int", "short", "bool", "_Bool", "float", "double", "long double"},
                      name->getString());
}

bool copiesOnlyNumbers(const Instruction& copy, const Value& source) {
  if (const auto* constant = dyn_cast<GlobalVariable>(getUnderlyingObject(&source))) {
    if (constant->isConstant() && constant->hasDefinitiveInitializer() &&
        !constant->getInitializer()->needsRelocation()) {
      return true;
    }
  }
  const MDNode* members = copy.getMetadata(LLVMContext::MD_tbaa_struct);
  if (members == nullptr) return tagsNumber(copy.getMetadata(LLVMContext::MD_tbaa));
  for (unsigned member = 0; member + 2 < members->getNumOperands(); member += 3) {  // offset, size, tag
    const auto* size = mdconst::extract<ConstantInt>(members->getOperand(member + 1));
    if (size->getZExtValue() >= kWord && !tagsNumber(dyn_cast<MDNode>(members->getOperand(member + 2)))) return false;
  }
  return members->getNumOperands() != 0;
}

Value* pointerBehind(Value& integer) {
  auto* conversion = dyn_cast<PtrToIntOperator>(&integer);
  return conversion != nullptr && integer.getType()->isIntOrIntVectorTy(64) ? conversion->getPointerOperand() : nullptr;
}

/// The pointer whose address the integer was computed from by adding, subtracting or masking, if it is the only one.
Value* pointerInSum(Value& integer, int depth = 4) {
  if (Value* pointer = pointerBehind(integer)) return pointer;
  auto* sum = dyn_cast<BinaryOperator>(&integer);
  if (sum == nullptr || depth == 0 ||
      !is_contained({Instruction::Add, Instruction::Sub, Instruction::And, Instruction::Or}, sum->getOpcode())) {
    return nullptr;
  }
  Value* left = pointerInSum(*sum->getOperand(0), depth - 1);
  Value* right = pointerInSum(*sum->getOperand(1), depth - 1);
  if (left != nullptr) return right == nullptr ? left : nullptr;
  return sum->getOpcode() != Instruction::Sub ? right : nullptr;
}

bool isPlainPointer(const Value* value) { return value != nullptr && compiler::isPlainPointer(*value->getType()); }

/// Nothing that a note could be about has such a value.
bool needsNoNote(const Value& pointer) {
  const auto* global = dyn_cast<GlobalValue>(pointer.stripInBoundsConstantOffsets());
  return isa<ConstantPointerNull, UndefValue, BlockAddress>(pointer) || markerKindOf(pointer) == MarkerKind::Unset ||
         (global != nullptr && (isa<Function>(global) || global->getName().starts_with("_ZT")));
}

class Finder {
 public:
  Finder(const DataLayout& layout, Lanes& lanes, const Slots& slots) : layout_(layout), lanes_(lanes), slots_(slots) {}

  void visit(Instruction& instruction) {
    if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      visitStore(instruction, *store->getValueOperand(), *store->getPointerOperand(), store->getAlign());
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      visitStore(instruction, *exchange->getNewValOperand(), *exchange->getPointerOperand(), exchange->getAlign());
    } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction);
               update != nullptr && update->getOperation() == AtomicRMWInst::Xchg) {
      exchanges_.push_back(update);
    } else if (auto* copy = dyn_cast<MemTransferInst>(&instruction)) {
      const bool aligned = std::min(copy->getDestAlign().valueOrOne(), copy->getSourceAlign().valueOrOne()) >= kWord;
      addCopy({copy, copy->getRawDest(), copy->getRawSource(), nullptr, aligned}, *copy, copy->getLength());
    } else if (auto* exit = dyn_cast<ReturnInst>(&instruction)) {
      visitReturn(*exit);
    } else if (isRealCall(instruction)) {
      visitCall(cast<CallBase>(instruction));
    } else if (isa<PtrToIntInst>(instruction)) {
      if (isPlainPointer(pointerBehind(instruction)) && mayBecomePointer(instruction)) {
        found_.exposures.push_back({&instruction, instruction.getOperand(0)});
      }
    } else if (isa<IntToPtrInst>(instruction) && isPlainPointer(&instruction) &&
               pointerBehind(*instruction.getOperand(0)) == nullptr) {
      if (Value* pointer = pointerInSum(*instruction.getOperand(0)); isPlainPointer(pointer)) {
        found_.exposures.push_back({&instruction, pointer});
      }
    }
  }

  /// The new value's note is written after an exchange, once the old one has been read.
  Transfers finish() {
    for (AtomicRMWInst* exchange : exchanges_) {
      Instruction* next = exchange->getNextNode();
      if (isa<StoreInst>(next) && next->getOperand(0) == exchange) next = next->getNextNode();
      visitStore(*next, *exchange->getValOperand(), *exchange->getPointerOperand(), exchange->getAlign());
    }
    return std::move(found_);
  }

 private:
  void addStore(Instruction& point, Value* pointer, Value& location, std::uint64_t offset) {
    if (!needsNoNote(*pointer) || slots_.contains(&location)) {
      found_.stores.push_back({&point, pointer, &location, offset});
    }
  }

  void addCopy(const Transfers::Copy& copy, const Instruction& reader, const Value* size) {
    const auto* constant = dyn_cast<ConstantInt>(size);
    if (!isPlainPointer(copy.to) || !isPlainPointer(copy.from) ||
        (constant != nullptr && constant->getZExtValue() < kWord)) {
      return;
    }
    if (!copiesOnlyNumbers(reader, *copy.from)) found_.copies.push_back(copy);
  }

  void visitStore(Instruction& point, Value& stored, Value& location, Align alignment) {
    if (!isPlainPointer(&location) || point.hasMetadata(LLVMContext::MD_nosanitize)) return;
    Value* value = pointerBehind(stored) != nullptr ? pointerBehind(stored) : &stored;
    Type& type = *value->getType();
    auto* read = isa<LoadInst, AtomicRMWInst>(value) ? cast<Instruction>(value) : nullptr;
    if (isPlainPointer(value)) {
      addStore(point, value, location, 0);
    } else if (const auto lanes = pointerLanes(type); !lanes.empty()) {
      for (const unsigned lane : lanes) {
        addStore(point, lanes_.scalar(value, lane), location, laneOffset(type, lane, layout_));
      }
    } else if (read != nullptr && type.isIntOrIntVectorTy()) {
      Value* size = ConstantInt::get(Type::getInt64Ty(point.getContext()), layout_.getTypeStoreSize(&type));
      const bool aligned = alignment >= kWord && (!isa<LoadInst>(read) || cast<LoadInst>(read)->getAlign() >= kWord);
      addCopy({&point, &location, read->getOperand(0), size, aligned}, *read, size);
    }
  }

  void visitReturn(ReturnInst& exit) {
    Value* result = exit.getReturnValue();
    // A tail call's callee answers to this function's caller.
    if (result == nullptr || (result == exit.getPrevNode() && isTailCall(exit.getPrevNode()))) return;
    if (isPlainPointer(result)) found_.returns.push_back({&exit, result});
    for (const unsigned lane : pointerLanes(*result->getType())) {
      found_.returns.push_back({&exit, lanes_.scalar(result, lane)});
    }
  }

  void visitCall(CallBase& call) {
    if (!isWhollyModelled(call)) {
      found_.calls.push_back(&call);
      return;
    }
    const abi::Effect* effect = modelOf(call)->bulkWrite();
    if (effect != nullptr && effect->unit == 1 && copiesRange(effect->action)) {
      Value* size = call.getArgOperand(effect->count());
      addCopy({&call, call.getArgOperand(effect->buffer), call.getArgOperand(effect->other), size, false}, call, size);
    }
  }

  const DataLayout& layout_;
  Lanes& lanes_;
  const Slots& slots_;
  Transfers found_;
  SmallVector<AtomicRMWInst*> exchanges_;
};

}  // namespace

Transfers findTransfers(Function& function, Lanes& lanes, const Slots& slots) {
  Finder finder(function.getDataLayout(), lanes, slots);
  for (Instruction* instruction : SmallVector<Instruction*>(make_pointer_range(instructions(function)))) {
    finder.visit(*instruction);
  }
  return finder.finish();
}

bool isTailCall(const Instruction* instruction) {
  const auto* call = dyn_cast_or_null<CallInst>(instruction);
  if (call == nullptr || !call->isTailCall() || !isRealCall(*call)) return false;
  const auto* exit = dyn_cast<ReturnInst>(call->getNextNode());
  return exit != nullptr && (exit->getReturnValue() == nullptr || exit->getReturnValue() == call);
}

}  // namespace belay::compiler
