// Marks a modelled call. Ranges that its arguments state outright become ordinary accesses, which are checked inline
// and merge with their neighbours; whatever else the model needs is left to one marker for the runtime.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/mark/mark.h"
#include "compiler/markers.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Action;
using abi::Effect;

/// The operands in the order of the model's arguments.
SmallVector<Value*, 4> argumentsOf(CallBase& call, const abi::Model& model, IRBuilderBase& builder) {
  SmallVector<Value*, 4> arguments(abi::kMaxModelArguments, builder.getInt64(0));
  const auto take = [&](int index, Value* value) {
    if (index == Effect::kNone) return;
    arguments[index] = value->getType()->isPointerTy() ? value : builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
  };
  if (auto* intrinsic = dyn_cast<MemIntrinsic>(&call)) {
    const Effect& effect = model.effects[0];
    take(effect.buffer, intrinsic->getRawDest());
    take(effect.other, intrinsic->getArgOperand(1));
    take(effect.count,
         model.unit == 1 ? intrinsic->getLength() : builder.CreateLShr(intrinsic->getLength(), Log2_32(model.unit)));
    return arguments;
  }
  for (const Effect& effect : model.effects) {
    for (const int index : {effect.buffer, effect.other, effect.count, effect.value, effect.factor}) {
      if (index != Effect::kNone) take(index, call.getArgOperand(index));
    }
  }
  return arguments;
}

/// The size of the member that the argument names. A global's address is folded, and then all facts must agree;
/// otherwise the IR shows the array's decay.
std::uint32_t memberSizeOf(const Value& argument, unsigned index, ArrayRef<const CallFact*> facts,
                           const DataLayout& layout) {
  if (facts.empty()) return 0;
  const auto sizeIn = [index](const CallFact* fact) { return fact->memberSizes[index]; };
  if (all_equal(map_range(facts, sizeIn))) return sizeIn(facts.front());
  const auto* decay = dyn_cast<GetElementPtrInst>(&argument);
  if (decay == nullptr || !decay->getName().starts_with("arraydecay") || is_contained(map_range(facts, sizeIn), 0U)) {
    return 0;
  }
  const std::uint64_t size = layout.getTypeAllocSize(decay->getSourceElementType());
  return is_contained(map_range(facts, sizeIn), size) ? size : 0;
}

/// For a range that the call uses as a whole.
void markBytes(IRBuilderBase& builder, MarkedSite site, const Effect& effect, ArrayRef<Value*> arguments, Value* size,
               Compilation& compilation) {
  if (!compilation.tracksUnset()) return;
  site.use = effect.action == Action::Send ? abi::UseKind::Output : abi::UseKind::String;
  site.callee = site.model->name;
  site.flags = effect.buffer << abi::kArgumentShift;
  Marker::create(builder, MarkerKind::Bytes, compilation, site,
                 {arguments[effect.buffer], size,
                  effect.against != Effect::kNone ? arguments[effect.against] : builder.getInt64(0)});
}

void markRange(IRBuilderBase& builder, MarkedSite site, ArrayRef<Value*> arguments, const Effect& effect, int index,
               bool write, Compilation& compilation) {
  Value* size = arguments[effect.count];
  if (site.model->unit != 1) {
    size = builder.CreateBinaryIntrinsic(Intrinsic::ushl_sat, size, builder.getInt64(Log2_32(site.model->unit)));
  }
  site.flags = (write ? abi::kWrite : 0) | index << abi::kArgumentShift;
  Marker::create(builder, MarkerKind::Access, compilation, site, {arguments[index], size});
  if (effect.action <= Action::Send) markBytes(builder, site, effect, arguments, size, compilation);
}

void markReceived(CallBase& call, const MarkedSite& site, ArrayRef<Value*> arguments, Compilation& compilation) {
  if (!compilation.tracksUnset() || call.isMustTailCall() || !call.getType()->isIntOrPtrTy()) return;
  IRBuilder<> builder(pointAfter(call));
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  Value* result = call.getType()->isPointerTy()
                      ? builder.CreateZExt(builder.CreateIsNotNull(&call), builder.getInt64Ty())
                      : builder.CreateSExtOrTrunc(&call, builder.getInt64Ty());
  Marker::create(builder, MarkerKind::Received, compilation, site, {arguments[0], arguments[1], arguments[2], result});
}

MarkedSite siteOf(const CallBase& call, const abi::Model& model, ArrayRef<Value*> arguments,
                  const Compilation& compilation) {
  SmallVector<const CallFact*> facts;
  for (const CallFact& fact : compilation.facts.at(call.getDebugLoc()).calls) {
    if (fact.model == &model) facts.push_back(&fact);
  }
  MarkedSite site{.model = &model, .call = facts.empty() ? nullptr : facts.front()};
  if (site.call != nullptr) site.expression = site.call->expression;
  for (unsigned index = 0; index < arguments.size(); ++index) {
    if (arguments[index]->getType()->isPointerTy()) {
      site.memberSizes[index] = memberSizeOf(*arguments[index], index, facts, call.getDataLayout());
    }
  }
  return site;
}

/// Makes the call only if the marker says so. A copy that is skipped yields its destination.
void makeConditional(CallInst& call, Value* proceed) {
  BasicBlock* head = call.getParent();
  Instruction* end = SplitBlockAndInsertIfThen(proceed, call.getIterator(), false);
  BasicBlock* tail = call.getParent();
  call.moveBefore(end->getIterator());
  if (call.getType()->isVoidTy()) return;
  PHINode* result = PHINode::Create(call.getType(), 2, "", tail->begin());
  call.replaceAllUsesWith(result);
  result->addIncoming(&call, call.getParent());
  result->addIncoming(call.getType()->isPointerTy() ? call.getArgOperand(0) : Constant::getNullValue(call.getType()),
                      head);
}

}  // namespace

void markLibraryCall(CallBase& call, const abi::Model& model, Compilation& compilation) {
  IRBuilder<> builder(&call);
  SmallVector<Value*, 4> arguments = argumentsOf(call, model, builder);
  const auto inOtherSpace = [](const Value* value) {
    return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() != 0;
  };
  if (any_of(arguments, inOtherSpace)) return;
  const MarkedSite site = siteOf(call, model, arguments, compilation);
  if (model.name == "strlen" && site.memberSizes[0] == 0 && isa<CallInst>(call) && !call.isMustTailCall() &&
      call.getType()->isIntegerTy(64)) {
    // It says itself how much it has read, and to find that out beforehand would take as long again.
    Marker::create(builder, MarkerKind::Access, compilation, site, {arguments[0], builder.getInt64(1)});
    builder.SetInsertPoint(call.getNextNode());
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    Value* size = builder.CreateAdd(&call, builder.getInt64(1));
    markBytes(builder, site, model.effects[0], arguments, size, compilation);
    Marker::create(builder, MarkerKind::Access, compilation, site, {arguments[0], size});
    return;
  }

  if (model.effects[0].receives()) markReceived(call, site, arguments, compilation);
  if (const Effect& first = model.effects[0]; first.factor != Effect::kNone) {
    arguments[first.count] =
        builder.CreateIntrinsic(Intrinsic::umul_fix_sat, builder.getInt64Ty(),
                                {arguments[first.count], arguments[first.factor], builder.getInt32(0)});
  }
  bool needsRuntime = any_of(site.memberSizes, [](std::uint32_t size) { return size != 0; });
  MemoryEffects effects = MemoryEffects::inaccessibleMemOnly();
  for (const Effect& effect : model.effects) {
    if (effect.action == Action::None) continue;
    needsRuntime |= !effect.statesItsRange() || effect.action == Action::Copy;
    if (!effect.statesItsRange()) {
      effects |= effect.hasParts() ? MemoryEffects::readOnly()
                                   : MemoryEffects::argMemOnly(effect.writes() ? ModRefInfo::ModRef : ModRefInfo::Ref);
      continue;
    }
    if (effect.other != Effect::kNone) markRange(builder, site, arguments, effect, effect.other, false, compilation);
    markRange(builder, site, arguments, effect, effect.buffer, effect.writes(), compilation);
  }
  if (!needsRuntime) return;
  CallInst& marker = Marker::create(builder, MarkerKind::Call, compilation, site, arguments).call();
  marker.setMemoryEffects(effects);
  auto* plain = dyn_cast<CallInst>(&call);
  if (plain != nullptr && !plain->isMustTailCall() && isModSet(effects.getModRef(IRMemLocation::ArgMem))) {
    makeConditional(*plain, &marker);
  }
}

}  // namespace belay::compiler
