#include "compiler/markers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr StringRef kPrefix = "belay.check.";
constexpr StringRef kNames[] = {"", "belay.check.access", "belay.check.subscript", "belay.check.library",
                                "belay.check.ended"};

FunctionCallee declare(Module& module, MarkerKind kind) {
  const StringRef name = kNames[static_cast<unsigned>(kind)];
  if (Function* known = module.getFunction(name)) return known;
  LLVMContext& context = module.getContext();
  Type* result = kind == MarkerKind::Call ? Type::getInt1Ty(context) : Type::getVoidTy(context);
  if (kind == MarkerKind::Ended) result = PointerType::getUnqual(context);
  Function* function = Function::Create(FunctionType::get(result, {Type::getInt32Ty(context)}, true),
                                        GlobalValue::ExternalLinkage, name, module);
  for (const auto attribute :
       {Attribute::NoUnwind, Attribute::NoFree, Attribute::NoSync, Attribute::NoCallback, Attribute::NoMerge}) {
    function->addFnAttr(attribute);
  }
  function->setMemoryEffects(kind == MarkerKind::Call ? MemoryEffects::inaccessibleOrArgMemOnly()
                                                      : MemoryEffects::inaccessibleMemOnly());
  function->addFnAttr("call-inline-cost", "0");  // so that the inliner decides as it would for a plain build
  return function;
}

}  // namespace

MarkerKind markerKindOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isVarArg() || !callee->getName().starts_with(kPrefix)) return MarkerKind::None;
  return static_cast<MarkerKind>(llvm::find(kNames, callee->getName()) - std::begin(kNames));
}

Marker Marker::create(IRBuilderBase& builder, MarkerKind kind, Compilation& compilation, const MarkedSite& site,
                      ArrayRef<Value*> operands) {
  SmallVector<Value*, 5> arguments{builder.getInt32(compilation.sites.size())};
  llvm::append_range(arguments, operands);
  compilation.sites.push_back(site);
  CallInst* call = builder.CreateCall(declare(*builder.GetInsertBlock()->getModule(), kind), arguments);
  for (const Use& argument : call->args()) {
    if (!argument->getType()->isPointerTy() || kind == MarkerKind::Ended) continue;
    call->addParamAttr(argument.getOperandNo(), Attribute::getWithCaptureInfo(call->getContext(), CaptureInfo::none()));
  }
  return Marker(*call);
}

void Marker::erase() const {
  if (!call_->use_empty()) {
    call_->replaceAllUsesWith(kind() == MarkerKind::Ended ? pointer() : ConstantInt::getTrue(call_->getContext()));
  }
  call_->eraseFromParent();
}

bool isBoundToFault(const Marker& access, const Compilation& compilation) {
  const Value* base = getUnderlyingObject(access.pointer());
  const bool isNumber = isa<ConstantExpr>(base) && Operator::getOpcode(base) == Instruction::IntToPtr;
  return isNumber || (access.site(compilation).flags & abi::kMayFault) != 0;
}

SmallVector<Marker> markersIn(Function& function) {
  SmallVector<Marker> markers;
  for (Instruction& instruction : instructions(function)) {
    if (isMarker(instruction)) markers.emplace_back(cast<CallInst>(instruction));
  }
  return markers;
}

}  // namespace belay::compiler
