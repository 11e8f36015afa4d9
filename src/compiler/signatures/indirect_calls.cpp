// Compares each call through a pointer with the signature that stands before its callee.
#include <llvm/IR/InstIterator.h>

#include "abi/shapes.h"
#include "compiler/emit/calls_out.h"
#include "compiler/mark/mark.h"
#include "compiler/signatures/call_shapes.h"
#include "compiler/signatures/signatures.h"
#include "compiler/signatures/stages.h"

namespace belay::compiler {
namespace {

using namespace llvm;

std::uint32_t fingerprintOf(StringRef shape) { return abi::Shape(shape).takeFingerprint(); }

void emitCheck(const Emission& emission, Provenances& /*provenances*/, const Marker& marker) {
  Code& code = emission.code;
  const MarkedSite& site = marker.site(emission.compilation);
  Value* callee = code.address(marker.operand(0));
  const auto ask = [&] {
    Constant* call = emission.descriptors.remark(marker.call().getDebugLoc(), site.expression, site.texts);
    return code.call(Entry::indirectCall, {call, callee});
  };
  if (emission.compilation.level == abi::Level::Strict) {
    ask();
  } else {
    ifPrefixLacks(code, callee, true, abi::Signature::kDistance, fingerprintOf(site.texts[abi::kShape]), ask);
  }
}

bool fitsKnownCallee(const Marker& marker) {
  const auto* callee = dyn_cast<Function>(marker.operand(0));
  if (callee == nullptr || callee->isDeclaration() || callee->isInterposable()) return false;
  const auto shapeIn = [](Attribute attribute) { return abi::Shape(attribute.getValueAsString()); };
  return !callee->hasFnAttribute(kShapeAttribute) || abi::compareCall(shapeIn(marker.call().getFnAttr(kShapeAttribute)),
                                                                      shapeIn(callee->getFnAttribute(kShapeAttribute)),
                                                                      abi::Words::AreAlike) < abi::Mismatch::Result;
}

constexpr CustomCheck kCheck{emitCheck, fitsKnownCallee}, kStrictCheck{emitCheck};

/// The fact for the call, unless a macro or a template has put calls of several types at its place.
const IndirectCallFact* factFor(const CallBase& call, ArrayRef<IndirectCallFact> facts) {
  const IndirectCallFact* found = nullptr;
  for (const IndirectCallFact& fact : facts) {
    if (facts.size() > 1 && fact.arguments != call.arg_size()) continue;
    if (found != nullptr && found->canonicalType != fact.canonicalType) return nullptr;
    found = &fact;
  }
  return found;
}

void markCall(CallBase& call, Compilation& compilation) {
  const SignatureFacts& facts = *compilation.signatureFacts;
  const ArrayRef<IndirectCallFact> candidates = facts.indirectCalls.at(call.getDebugLoc());
  // Virtual calls and those through pointers to members have no facts.
  if (candidates.empty() && call.isIndirectCall()) return;
  const std::string shape = shapeOf(call);
  const IndirectCallFact* fact = factFor(call, candidates);
  TypeFact type = fact != nullptr ? facts.describe(fact->type) : TypeFact{.isComplete = false};
  if (!type.isComplete) type = {.spelling = spell(shape), .details = "?,"};

  const bool isStrict = compilation.level == abi::Level::Strict;
  const auto kept = [&call](StringRef text) { return MDString::get(call.getContext(), text)->getString(); };
  const MarkedSite site{.expression = fact != nullptr ? fact->expression : Excerpt{},
                        .check = isStrict ? &kStrictCheck : &kCheck,
                        .texts = {kept(shape), kept(type.spelling), isStrict ? kept(type.details) : ""}};
  IRBuilder<> builder(&call);
  const Marker marker = Marker::create(builder, MarkerKind::Custom, compilation, site, call.getCalledOperand());
  marker.call().addFnAttr(Attribute::get(call.getContext(), kShapeAttribute, shape));
}

/// Members are called by other rules, and the C++ library's own inline functions are too many.
bool mayBeCallee(const Function& function, const Compilation& compilation) {
  const bool isMember = compilation.facts.isCxx && any_of(function.args(), [](const Argument& parameter) {
                          return parameter.getName() == "this";
                        });
  if (isMember || function.getSubprogram() == nullptr || function.isDeclarationForLinker()) return false;
  if (function.hasAddressTaken()) return true;
  return !function.hasLocalLinkage() && !compilation.facts.isSystem(function.getSubprogram());
}

}  // namespace

bool checksIndirectCall(const Instruction& instruction) {
  return isMarker(instruction) && cast<CallInst>(instruction).hasFnAttr(kShapeAttribute);
}

bool bypassesDeclaration(const CallBase& call, const SignatureFacts& facts) {
  const auto* callee = dyn_cast<Function>(call.getCalledOperand());
  if (callee == nullptr) return !call.isInlineAsm() && !isa<GlobalValue>(call.getCalledOperand());
  if (callee->getFunctionType() == call.getFunctionType()) return false;
  return !callee->isDeclarationForLinker() || !facts.indirectCalls.at(call.getDebugLoc()).empty();
}

void markIndirectCalls(Module& module, Compilation& compilation) {
  SignatureFacts& facts = *compilation.signatureFacts;
  for (Function& function : module) {
    if (isUntouchable(function)) continue;
    if (mayBeCallee(function, compilation)) {
      const ListedSymbol& callee = facts.callees[function.getName()] = describeDefinition(function, facts);
      function.addFnAttr(kShapeAttribute, callee.type.shape);
    }
    if (!compilation.checks(abi::Kind::BadCall)) continue;
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallBase>(&instruction);
      if (call != nullptr && bypassesDeclaration(*call, facts)) markCall(*call, compilation);
    }
  }
}

std::optional<abi::Signature> signatureOf(const Function& function, Compilation& compilation) {
  SignatureFacts& facts = *compilation.signatureFacts;
  const auto found = facts.callees.find(function.getName());
  if (found == facts.callees.end() || (function.hasLocalLinkage() && !function.hasAddressTaken())) return std::nullopt;
  ListedSymbol& callee = facts.listed.emplace_back(found->second);
  const std::string identity = function.getParent()->getSourceFileName() + callee.type.details + found->first().str();
  const abi::Signature signature{fingerprintOf(callee.type.shape), static_cast<std::uint32_t>(abi::hashOf(identity))};
  callee.role = abi::SymbolRole::Callee;
  callee.key = std::bit_cast<std::uint64_t>(signature);
  return signature;
}

}  // namespace belay::compiler
