#include "compiler/markers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr StringRef kPrefix = "belay.check.";
constexpr StringRef kNames[] = {"",      "access",   "subscript", "library", "ended", "use",
                                "bytes", "received", "padding",   "unset",   "set"};

MemoryEffects effectsOf(MarkerKind kind) {
  switch (kind) {
    case MarkerKind::Call:
    case MarkerKind::Received: return MemoryEffects::inaccessibleOrArgMemOnly();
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
    if (!argument->getType()->isPointerTy() || call->getType()->isPointerTy()) continue;
    call->addParamAttr(argument.getOperandNo(), Attribute::getWithCaptureInfo(call->getContext(), CaptureInfo::none()));
  }
  return Marker(*call);
}

void Marker::erase() const {
  if (!call_->use_empty()) {
    call_->replaceAllUsesWith(kind() == MarkerKind::Call ? ConstantInt::getTrue(call_->getContext()) : operand(0));
  }
  call_->eraseFromParent();
}

bool isBoundToFault(const Marker& access, const Compilation& compilation) {
  const Value* base = getUnderlyingObject(access.pointer());
  const bool isNumber = isa<ConstantExpr>(base) && Operator::getOpcode(base) == Instruction::IntToPtr;
  return isNumber || (access.site(compilation).flags & abi::kMayFault) != 0;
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
