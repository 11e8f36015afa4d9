#include "compiler/markers.h"
#include "compiler/objects.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr StringRef kPrefix = "belay.check.";
constexpr StringRef kNames[] = {"",      "access",   "subscript",    "library", "ended",   "custom", "use",
                                "bytes", "received", "padding",      "unset",   "set",     "loss",   "lost-bytes",
                                "drop",  "hide",     "hidden-bytes", "fits",    "are-set", "is-set", "will-be-set"};

MemoryEffects effectsOf(MarkerKind kind) {
  switch (kind) {
    case MarkerKind::Call:
    case MarkerKind::Drop:
    case MarkerKind::WillBeSet:
    case MarkerKind::Received: return MemoryEffects::inaccessibleOrArgMemOnly();
    case MarkerKind::LossOfBytes:
    case MarkerKind::HideBytes:
    case MarkerKind::AreSet:
    case MarkerKind::Bytes: return MemoryEffects::inaccessibleMemOnly() | MemoryEffects::argMemOnly(ModRefInfo::Ref);
    case MarkerKind::Unset:
    case MarkerKind::Set: return MemoryEffects::none();
    default: return MemoryEffects::inaccessibleMemOnly();
  }
}

FunctionCallee declare(Module& module, MarkerKind kind, Type* result) {
  SmallString<48> name({kPrefix, kNames[static_cast<unsigned>(kind)]});
  LLVMContext& context = module.getContext();
  if (result != nullptr) raw_svector_ostream(name) << '.' << *result;
  if (Function* known = module.getFunction(name)) return known;
  if (result == nullptr) result = kind == MarkerKind::Call ? Type::getInt1Ty(context) : Type::getVoidTy(context);
  if (kind == MarkerKind::Ended) result = PointerType::getUnqual(context);
  Function* function = Function::Create(FunctionType::get(result, {Type::getInt32Ty(context)}, true),
                                        GlobalValue::ExternalLinkage, name, module);
  for (const auto attribute :
       {Attribute::NoUnwind, Attribute::NoFree, Attribute::NoSync, Attribute::NoCallback, Attribute::NoMerge}) {
    function->addFnAttr(attribute);
  }
  function->setMemoryEffects(effectsOf(kind));
  if (kind >= MarkerKind::Received) function->addFnAttr(Attribute::WillReturn);  // these check nothing
  if (function->doesNotAccessMemory()) function->addFnAttr(Attribute::Speculatable);
  function->addFnAttr("call-inline-cost", "0");  // so that the inliner decides as it would for a plain build
  return function;
}

}  // namespace

MarkerKind markerKindOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isVarArg()) return MarkerKind::None;
  StringRef name = callee->getName();
  if (!name.consume_front(kPrefix)) return MarkerKind::None;
  const auto fits = [name](StringRef kind) { return kind[0] == name[0] && name.starts_with(kind); };
  return static_cast<MarkerKind>(std::find_if(std::begin(kNames) + 1, std::end(kNames), fits) - std::begin(kNames));
}

Marker Marker::create(IRBuilderBase& builder, MarkerKind kind, Compilation& compilation, const MarkedSite& site,
                      ArrayRef<Value*> operands) {
  compilation.sites.push_back(site);
  return create(builder, kind, compilation.sites.size() - 1, operands);
}

Marker Marker::create(IRBuilderBase& builder, MarkerKind kind, unsigned number, ArrayRef<Value*> operands,
                      Type* result) {
  SmallVector<Value*, 5> arguments{builder.getInt32(number)};
  llvm::append_range(arguments, operands);
  CallInst* call = builder.CreateCall(declare(*builder.GetInsertBlock()->getModule(), kind, result), arguments);
  for (const Use& argument : call->args()) {
    // A scan follows a kept pointer, so the stores into its block must stay.
    const bool isCaptured =
        call->getType()->isPointerTy() || (kind == MarkerKind::Loss && argument.getOperandNo() == 1);
    if (!argument->getType()->isPointerTy() || isCaptured) continue;
    call->addParamAttr(argument.getOperandNo(), Attribute::getWithCaptureInfo(call->getContext(), CaptureInfo::none()));
  }
  return Marker(*call);
}

void Marker::erase() const {
  if (!call_->use_empty()) {
    call_->replaceAllUsesWith(call_->getType()->isIntegerTy(1) && kind() != MarkerKind::Set
                                  ? ConstantInt::getTrue(call_->getContext())
                                  : operand(0));
  }
  call_->eraseFromParent();
}

bool isOnlyFill(const Value* value) {
  const auto* step = dyn_cast<Instruction>(value);
  const bool onlyRearranges =
      step != nullptr &&
      (isa<CastInst>(step) ||
       (is_contained({Instruction::Mul, Instruction::LShr}, step->getOpcode()) && isa<Constant>(step->getOperand(1))));
  return onlyRearranges ? isOnlyFill(step->getOperand(0)) : markerKindOf(*value) == MarkerKind::Unset;
}

bool isBoundToFault(const Marker& access, const Compilation& compilation) {
  const Value* base = getUnderlyingObject(access.pointer());
  const bool isNumber = isa<ConstantExpr>(base) && Operator::getOpcode(base) == Instruction::IntToPtr;
  return isNumber || (access.site(compilation).flags & abi::kMayFault) != 0;
}

bool splitLossOfBytes(const Marker& marker, bool (*isLeftOut)(const Type&)) {
  constexpr std::size_t kMostPointers = 8;
  const DataLayout& layout = marker.call().getDataLayout();
  const Anchored start = anchorOf(marker.pointer(), layout);
  const auto* local = dyn_cast<AllocaInst>(start.anchor);
  const std::optional<std::uint64_t> size = marker.constantSize();
  if (local == nullptr || local->isArrayAllocation() || !size || !liesInVariable(start, *size, layout)) return false;
  SmallVector<std::uint64_t, kMostPointers> offsets;
  forEachPointerIn(*local->getAllocatedType(), layout, isLeftOut, [&](std::uint64_t offset) {
    if (offset - start.offset < *size && offset - start.offset + sizeof(abi::Address) <= *size) {
      offsets.push_back(offset);
    }
    return offsets.size() <= kMostPointers && offset < start.offset + *size;
  });
  if (offsets.size() > kMostPointers) return false;
  IRBuilder<> builder(&marker.call());
  Value* none = ConstantPointerNull::get(builder.getPtrTy());
  for (const std::uint64_t offset : offsets) {
    Value* location =
        offset == 0 ? start.anchor : builder.CreateConstGEP1_64(builder.getInt8Ty(), start.anchor, offset);
    LoadInst* pointer =
        builder.CreateAlignedLoad(builder.getPtrTy(), location, commonAlignment(local->getAlign(), offset));

    Marker::create(builder, MarkerKind::Loss, marker.number(), {pointer, none, none});
  }
  return true;
}

void attachVariable(AllocaInst& local, unsigned number) {
  LLVMContext& context = local.getContext();
  local.setMetadata(kVariableMetadata,
                    MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), number))));
}

std::optional<unsigned> variableAttachedTo(const AllocaInst& local) {
  const MDNode* node = local.getMetadata(kVariableMetadata);
  return node != nullptr ? std::optional(mdconst::extract<ConstantInt>(node->getOperand(0))->getZExtValue())
                         : std::nullopt;
}

SmallVector<Marker> markersIn(Function& function) {
  SmallVector<Marker> markers;
  for (Instruction& instruction : instructions(function)) {
    if (isMarker(instruction)) markers.emplace_back(cast<CallInst>(instruction));
  }
  return markers;
}

}  // namespace belay::compiler
