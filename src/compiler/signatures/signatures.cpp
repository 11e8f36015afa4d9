#include "compiler/signatures/signatures.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/emit/globals.h"
#include "compiler/signatures/stages.h"

namespace belay::compiler {
namespace {

using namespace llvm;

/// Writes the file's `abi::SymbolTable`.
void emitTable(Module& module, ArrayRef<ListedSymbol> listed, Descriptors& descriptors) {
  IRBuilder<> builder(module.getContext());
  std::vector<abi::Symbol> symbols;
  DenseMap<std::tuple<const char*, unsigned, StringRef>, std::uint32_t> definitions;  // which may be callees too
  Constant* sites = nullptr;
  for (const ListedSymbol& symbol : listed) {
    std::uint32_t own = 0;
    std::uint32_t& remark = symbol.role == abi::SymbolRole::Declaration
                                ? own
                                : definitions[{symbol.name.text.data(), symbol.name.line, symbol.type.shape}];
    if (remark == 0) {
      APInt offset(64, 0);
      sites = cast<Constant>(
          descriptors.remark(symbol.file, symbol.name, {symbol.type.shape, symbol.type.spelling, symbol.type.details})
              ->stripAndAccumulateConstantOffsets(module.getDataLayout(), offset, true));
      remark = offset.getZExtValue();
    }
    symbols.push_back({symbol.key, remark, symbol.role});
  }

  Constant* bytes = ConstantDataArray::getString(
      module.getContext(), {reinterpret_cast<const char*>(symbols.data()), symbols.size() * sizeof(abi::Symbol)},
      false);
  auto* type = StructType::get(builder.getInt32Ty(), builder.getInt32Ty(), bytes->getType());
  auto* table = new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage, nullptr, "belay.symbols");
  Constant* distance = ConstantExpr::getSub(ConstantExpr::getPtrToInt(sites, builder.getInt64Ty()),
                                            ConstantExpr::getPtrToInt(table, builder.getInt64Ty()));
  table->setInitializer(ConstantStruct::get(type, ConstantExpr::getTrunc(distance, builder.getInt32Ty()),
                                            builder.getInt32(symbols.size()), bytes));
  table->setSection(abi::kSymbolSection);
  table->setAlignment(Align(alignof(abi::Symbol)));
  appendToUsed(module, table);
}

}  // namespace

void markSignatures(Module& module, Compilation& compilation) {
  if (compilation.signatureFacts == nullptr) compilation.signatureFacts = std::make_shared<SignatureFacts>();
  listDeclarations(module, compilation);
  markIndirectCalls(module, compilation);
}

void emitSignatures(Module& module, Compilation& compilation, Descriptors& descriptors) {
  for (Function& function : module) function.removeFnAttr(kShapeAttribute);
  if (compilation.signatureFacts->listed.empty()) return;
  emitTable(module, compilation.signatureFacts->listed, descriptors);
  emitSymbolRegistration(module);
}

}  // namespace belay::compiler
