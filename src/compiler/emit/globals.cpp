#include "compiler/emit/globals.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/emit/code.h"
#include "compiler/objects.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr int kFirstPriority = 1;  // before any of the program's own constructors, and after its destructors

/// Starts a function of ours, and leaves the builder in it.
Function* startFunction(IRBuilder<>& builder, Module& module, const Twine& name, Type* result) {
  Function* function =
      Function::createWithDefaultAttr(FunctionType::get(result, false), GlobalValue::InternalLinkage, 0, name, &module);
  function->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  return function;
}

/// Adds an `abi::Global`. The linker keeps it if it keeps `owner`.
GlobalVariable* addEntry(Module& module, abi::GlobalRole role, Constant* target, Constant* variable,
                         GlobalVariable* owner) {
  IRBuilder<> builder(module.getContext());
  auto* type = StructType::get(builder.getInt64Ty(), builder.getInt32Ty(), builder.getInt32Ty());
  auto* entry = new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage, nullptr, "belay.global");
  const auto distanceTo = [&](Constant* to, std::uint64_t field) {
    Constant* from =
        ConstantExpr::getAdd(ConstantExpr::getPtrToInt(entry, builder.getInt64Ty()), builder.getInt64(field));
    return ConstantExpr::getSub(ConstantExpr::getPtrToInt(to, builder.getInt64Ty()), from);
  };
  Constant* descriptor =
      variable != nullptr
          ? ConstantExpr::getTrunc(distanceTo(variable, offsetof(abi::Global, variable)), builder.getInt32Ty())
          : builder.getInt32(0);
  entry->setInitializer(
      ConstantStruct::get(type, distanceTo(target, 0), descriptor, builder.getInt32(static_cast<std::uint32_t>(role))));
  entry->setSection(abi::kGlobalSection);
  entry->setAlignment(Align(alignof(abi::Global)));
  if (owner != nullptr) {
    entry->setComdat(owner->getComdat());
    entry->setMetadata(LLVMContext::MD_associated, MDNode::get(module.getContext(), ValueAsMetadata::get(owner)));
  }
  return entry;
}

/// Moves the variable inside a padded one. Its symbol keeps its size, and a definition that wins over it at link or
/// load time is left alone, since the entry refers to the private copy.
GlobalVariable* pad(GlobalVariable& global, Descriptors& descriptors) {
  Module& module = *global.getParent();
  IRBuilder<> builder(module.getContext());
  const DataLayout& layout = module.getDataLayout();
  const std::uint64_t size = layout.getTypeAllocSize(global.getValueType());
  const Align alignment = std::max(layout.getPreferredAlign(&global), Align(abi::kGranuleSize));
  const auto zeroes = [&](std::uint64_t count) {
    return ConstantAggregateZero::get(ArrayType::get(builder.getInt8Ty(), count));
  };
  Constant* contents = ConstantStruct::getAnon(
      {zeroes(alignment.value()), global.getInitializer(), zeroes(abi::paddedSize(size) - size)}, true);
  auto* padded = new GlobalVariable(module, contents->getType(), global.isConstant(), GlobalValue::PrivateLinkage,
                                    contents, "belay.padded", &global, global.getThreadLocalMode());
  padded->setAlignment(alignment);
  padded->setComdat(global.getComdat());
  padded->copyMetadata(&global, alignment.value());
  if (const std::optional<CodeModel::Model> model = global.getCodeModel()) padded->setCodeModel(*model);
  Constant* start =
      ConstantExpr::getInBoundsGetElementPtr(builder.getInt8Ty(), padded, builder.getInt64(alignment.value()));

  GlobalVariable* entry = nullptr;
  if (global.isThreadLocal()) {
    Function* locate = startFunction(builder, module, "belay.locate", builder.getPtrTy());
    locate->setComdat(global.getComdat());
    builder.CreateRet(
        builder.CreateConstGEP1_64(builder.getInt8Ty(), builder.CreateThreadLocalAddress(padded), alignment.value()));
    entry = addEntry(module, abi::GlobalRole::ThreadLocal, locate, descriptors.variable(global), padded);
  } else {
    entry = addEntry(module, abi::GlobalRole::Block, start, descriptors.variable(global), padded);
  }

  GlobalAlias* alias = GlobalAlias::create(global.getValueType(), 0, global.getLinkage(), "", start, &module);
  alias->setVisibility(global.getVisibility());
  alias->setDSOLocal(global.isDSOLocal());
  alias->setThreadLocalMode(global.getThreadLocalMode());
  alias->takeName(&global);
  global.replaceAllUsesWith(alias);
  return entry;
}

/// Finds the pointers in static initialisers that lie outside their variables.
class InitialStrays {
 public:
  explicit InitialStrays(Module& module) : module_(module), builder_(module.getContext()) {}

  void visit(GlobalVariable& holder, Constant& value, std::uint64_t offset) {
    const DataLayout& layout = module_.getDataLayout();
    if (isa<ConstantArray, ConstantStruct>(value)) {
      for (const Use& part : value.operands()) {
        visit(holder, *cast<Constant>(part), offset + laneOffset(*value.getType(), part.getOperandNo(), layout));
      }
      return;
    }
    if (!isa<ConstantExpr>(value) || !isPlainPointer(*value.getType())) return;
    APInt distance(64, 0);
    auto* base = dyn_cast<GlobalVariable>(value.stripAndAccumulateConstantOffsets(layout, distance, true));
    if (base == nullptr || base->getName().starts_with("_ZT") ||
        liesInVariable(Anchored{base, distance.getSExtValue()}, 0, layout)) {
      return;
    }
    if (function_ == nullptr) function_ = startFunction(builder_, module_, "belay.strays", builder_.getVoidTy());
    Value* provenance = builder_.CreateOr(callRuntime(builder_, Entry::resolve, base), abi::kStray);
    callRuntime(builder_, Entry::remember,
                {&value, provenance, builder_.CreateConstGEP1_64(builder_.getInt8Ty(), &holder, offset)});
  }

  void finish() {
    if (function_ == nullptr) return;
    builder_.CreateRetVoid();
    appendToUsed(module_, addEntry(module_, abi::GlobalRole::Initialiser, function_, nullptr, nullptr));
  }

 private:
  Module& module_;
  IRBuilder<> builder_;
  Function* function_ = nullptr;
};

/// A function that calls the runtime, and of which the linker keeps one for each module.
Function* oncePerModule(Module& module, const Twine& name, Entry entry, ArrayRef<Value*> arguments) {
  IRBuilder<> builder(module.getContext());
  Function* function = startFunction(builder, module, name + BELAY_ABI_SUFFIX, builder.getVoidTy());
  function->setLinkage(GlobalValue::LinkOnceODRLinkage);
  function->setVisibility(GlobalValue::HiddenVisibility);
  function->setComdat(module.getOrInsertComdat(function->getName()));
  callRuntime(builder, entry, arguments);
  builder.CreateRetVoid();
  return function;
}

/// Passes the edges of the sections to `add` when the module is loaded, and to `remove` when it is unloaded.
void registerSections(Module& module, StringRef name, ArrayRef<StringRef> sections, Entry add, Entry remove,
                      int priority) {
  SmallVector<Value*, 4> edges;
  for (const StringRef section : sections) {
    for (const StringRef prefix : {"__start_", "__stop_"}) {
      GlobalVariable* symbol = module.getOrInsertGlobal((prefix + section).str(), Type::getInt8Ty(module.getContext()));
      symbol->setLinkage(GlobalValue::ExternalWeakLinkage);
      symbol->setVisibility(GlobalValue::HiddenVisibility);
      edges.push_back(symbol);
    }
  }
  Function* first = oncePerModule(module, "belay.add_" + name, add, edges);
  appendToGlobalCtors(module, first, priority, first);
  Function* last = oncePerModule(module, "belay.remove_" + name, remove, edges);
  appendToGlobalDtors(module, last, priority, last);
}

}  // namespace

bool canBeBlock(const GlobalVariable& global) {
  const StringRef name = global.getName();
  // The C++ ABI's tables and guards, and those of LLVM and of other instrumentation.
  const bool isInternal = name.starts_with("llvm.") || name.starts_with("__llvm") || name.starts_with("__prof") ||
                          name.starts_with("__sancov") || name.starts_with("_ZGV") ||
                          (name.starts_with("_ZT") && !name.starts_with("_ZTA"));
  return hasOwnBounds(global) && !isInternal && !global.hasAppendingLinkage() &&
         !global.hasMetadata(LLVMContext::MD_type) && !global.hasPartition();
}

void emitGlobals(Module& module, Descriptors& descriptors, ArrayRef<GlobalVariable*> blocks) {
  InitialStrays strays(module);
  for (GlobalVariable& global : module.globals()) {
    if (global.hasDefinitiveInitializer() && !global.isThreadLocal() && !global.hasAppendingLinkage()) {
      strays.visit(global, *global.getInitializer(), 0);
    }
  }
  strays.finish();
  SmallVector<GlobalValue*> entries;
  for (GlobalVariable* global : blocks) entries.push_back(pad(*global, descriptors));
  for (GlobalVariable* global : blocks) global->eraseFromParent();
  if (!entries.empty()) appendToCompilerUsed(module, entries);
}

void emitRegistration(Module& module, const Compilation& compilation, bool optimised) {
  IRBuilder<> builder(module.getContext());
  registerSections(module, "module", {abi::kGlobalSection, abi::kSiteSection}, Entry::addModule, Entry::removeModule,
                   kFirstPriority);

  // Kinds that a level leaves out are the compiler's to skip; the runtime needs only those turned off by name.
  const abi::KindSet turnedOff = compilation.disabledKinds & abi::kindsAt(abi::Level::Fast);
  const std::uint32_t flags = (optimised ? 0 : abi::kUnoptimised) |
                              (compilation.tracksUnset() ? abi::kTracksUnset : 0) |
                              (compilation.tracksLosses() ? abi::kTracksLosses : 0);
  if (turnedOff == 0 && flags == 0) return;
  Function* announce = oncePerModule(module, "belay.add_file." + Twine(turnedOff) + "." + Twine(flags), Entry::addFile,
                                     {builder.getInt32(turnedOff), builder.getInt32(flags)});
  appendToGlobalCtors(module, announce, kFirstPriority, announce);
}

void emitSymbolRegistration(Module& module) {
  registerSections(module, "symbols", {abi::kSymbolSection}, Entry::addSymbols, Entry::removeSymbols,
                   kFirstPriority + 1);
}

}  // namespace belay::compiler
