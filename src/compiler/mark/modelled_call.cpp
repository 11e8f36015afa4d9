#include "compiler/mark/modelled_call.h"

#include <llvm/Analysis/ValueTracking.h>

#include "abi/formats.h"
#include "compiler/rest.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Effect;

/// The size of the member that the argument names. A global's address is folded, and then all facts must agree;
/// otherwise the IR shows the array's decay.
std::uint32_t memberSizeOf(const Value& argument, unsigned index, ArrayRef<const CallFact*> facts,
                           const DataLayout& layout) {
  if (facts.empty() || !argument.getType()->isPointerTy()) return 0;
  const auto sizeIn = [index](const CallFact* fact) {
    return index < fact->arguments.size() ? fact->arguments[index].memberSize : 0;
  };
  if (all_equal(map_range(facts, sizeIn))) return sizeIn(facts.front());
  const auto* decay = dyn_cast<GetElementPtrInst>(&argument);
  if (decay == nullptr || !decay->getName().starts_with("arraydecay") || is_contained(map_range(facts, sizeIn), 0U)) {
    return 0;
  }
  const std::uint64_t size = layout.getTypeAllocSize(decay->getSourceElementType());
  return is_contained(map_range(facts, sizeIn), size) ? size : 0;
}

Value* zeroWord(Module& module) {
  Type* type = Type::getInt64Ty(module.getContext());
  return module.getOrInsertGlobal("belay.zero", type, [&] {
    return new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage, Constant::getNullValue(type),
                              "belay.zero");
  });
}

/// Whether the format is a constant that fits its arguments, and follows no pointer.
bool isHarmless(const Value& format, ArrayRef<abi::Passed> rest) {
  StringRef text;
  if (GetStringLength(&format) == 0 || !getConstantStringInfo(&format, text)) return false;
  bool isFine = true;
  abi::FormatReader<char>(text, false).forEach([&](const abi::Want& want) {
    return isFine =
               want.use < abi::Want::Use::ReadsString && want.argument < rest.size() && fits(want, rest[want.argument]);
  });
  return isFine;
}

}  // namespace

ModelledCall::ModelledCall(CallBase& instruction, const abi::Model& itsModel, Compilation& itsCompilation)
    : call(instruction), model(itsModel), compilation(itsCompilation), site_{.callee = model.name} {
  for (const CallFact& fact : compilation.facts.at(call.getDebugLoc()).calls) {
    if (fact.model == &model) facts.push_back(&fact);
  }
  if (!facts.empty()) {
    site_.call = facts.front();
    site_.expression = site_.call->expression;
  }
  IRBuilder<> builder(&call);
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    const bool isBuffer = !isa<MemIntrinsic>(call) ||
                          (index < model.parameters.count && model.parameters.items[index] == abi::Role::Pointer);
    const Value* value =
        isa<MemIntrinsic>(call) && isBuffer ? argument(builder, static_cast<int>(index)) : call.getArgOperand(index);
    site_.memberSizes.push_back(isBuffer ? memberSizeOf(*value, index, facts, call.getDataLayout()) : 0);
  }
}

Value* ModelledCall::argument(IRBuilderBase& builder, int index) const {
  if (index < 0) return builder.getInt64(0);
  Value* value = call.getArgOperand(index);
  if (auto* intrinsic = dyn_cast<MemIntrinsic>(&call)) {
    const Effect& effect = *model.bulkWrite();
    value = intrinsic->getArgOperand(index == effect.buffer ? 0 : 1);
    if (index == effect.count()) {
      value =
          effect.unit == 1 ? intrinsic->getLength() : builder.CreateLShr(intrinsic->getLength(), Log2_32(effect.unit));
    }
  }
  return value->getType()->isPointerTy() ? value : builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
}

Value* ModelledCall::factorOf(IRBuilderBase& builder, const Effect& effect, const abi::Factor& factor) const {
  using Kind = abi::Factor::Kind;
  if (factor.kind == Kind::Number) return builder.getInt64(factor.value);
  Value* value = argument(builder, static_cast<int>(factor.value));
  if (factor.kind == Kind::Argument) return value;
  Value* isAbsent = builder.CreateIsNull(value);
  if (effect.bufferMayBeNull)
    isAbsent = builder.CreateOr(isAbsent, builder.CreateIsNull(argument(builder, effect.buffer)));
  LoadInst* load =
      builder.CreateAlignedLoad(builder.getIntNTy(factor.kind == Kind::IntAt ? 32 : 64),
                                builder.CreateSelect(isAbsent, zeroWord(*call.getModule()), value), Align(1));
  load->setNoSanitizeMetadata();
  return builder.CreateZExt(load, builder.getInt64Ty());
}

Value* ModelledCall::sizeOf(IRBuilderBase& builder, const Effect& effect, Value* first) const {
  if (effect.size.empty()) return builder.getInt64(abi::kUnlimited);
  Value* size = first != nullptr ? first : factorOf(builder, effect, effect.size.items[0]);
  for (const abi::Factor& factor : drop_begin(effect.size)) {
    size = builder.CreateIntrinsic(Intrinsic::umul_fix_sat, builder.getInt64Ty(),
                                   {size, factorOf(builder, effect, factor), builder.getInt32(0)});
  }
  const auto unlessNull = [&](int index) {
    size = builder.CreateSelect(builder.CreateIsNull(argument(builder, index)), builder.getInt64(0), size);
  };
  if (effect.bufferMayBeNull) unlessNull(effect.buffer);
  if (effect.otherMayBeNull && statesItsRange(effect.action)) unlessNull(effect.other);
  return size;
}

MarkedSite ModelledCall::siteOf(const Effect& effect, int index) const {
  MarkedSite site = site_;
  site.effect = &effect;
  site.argument = index + 1;
  return site;
}

CallInst* ModelledCall::markFormat(IRBuilderBase& builder, const Effect& effect, Value* size, bool followsCall) const {
  MarkedSite site = siteOf(effect, effect.buffer);
  site.followsCall = followsCall;
  SmallVector<Value*> operands{argument(builder, effect.buffer), argument(builder, effect.other), size,
                               argument(builder, effect.value)};
  const bool takesList = effect.value != Effect::kRest;
  if (!takesList) {
    describeRest(call, model.parameters.count, facts, compilation, site);
    if (effect.action == abi::Action::Print && effect.unit == 1 && isHarmless(*operands[1], site.rest)) return nullptr;
    for (const abi::Passed& passed : site.rest) {
      operands.push_back(passed.type.kind != abi::ValueClass::Other ? call.getArgOperand(passed.argument.number - 1)
                                                                    : builder.getInt64(0));
    }
  }
  CallInst& marker = Marker::create(builder, MarkerKind::Call, compilation, site, operands).call();
  marker.setMemoryEffects(
      MemoryEffects::inaccessibleMemOnly() | (takesList ? MemoryEffects::readOnly() : MemoryEffects::none()) |
      MemoryEffects::argMemOnly(effect.action == abi::Action::Print ? ModRefInfo::Ref : ModRefInfo::ModRef));
  return &marker;
}

}  // namespace belay::compiler
