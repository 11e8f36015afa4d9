// Holds `[]`, `front` and `back` to the container's size. The test is ordinary code, in the form that `size()` has,
// so the optimiser folds it where the program has made it already.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/emit/provenance.h"
#include "compiler/mark/mark.h"

#include "compiler/signatures/facts.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using Form = ContainerLayout::Form;

/// Passes on the marker's operands but for the first.
Value* ask(const Emission& emission, Entry entry, const Marker& marker) {
  const MarkedSite& site = marker.site(emission.compilation);
  SmallVector<Value*> arguments{emission.descriptors.remark(marker.call().getDebugLoc(), site.expression, site.texts)};
  append_range(arguments, drop_begin(marker.call().args(), 2));
  return emission.code.call(entry, arguments);
}

/// Its first operand is whether it fails.
constexpr CustomCheck kTest{
    [](const Emission& emission, Provenances& /*provenances*/, const Marker& marker) {
      // A comparison of its own can go into the guard.
      auto* fails = dyn_cast<ICmpInst>(marker.operand(0));
      emission.code.ifAny({[&] { return fails != nullptr ? emission.code.Insert(fails->clone()) : marker.operand(0); }},
                          [&] { return ask(emission, Entry::missingElement, marker); });
    },
    [](const Marker& marker) { return marker.operand(0) == ConstantInt::getFalse(marker.call().getContext()); }};

/// Its first operand is what it gives if it is dropped: no stand-in.
constexpr CustomCheck kReplacement{[](const Emission& emission, Provenances& /*provenances*/, const Marker& marker) {
  marker.call().replaceAllUsesWith(ask(emission, Entry::replaceElement, marker));
}};

/// Reads a container's members.
class Measure {
 public:
  Measure(IRBuilder<>& builder, Value* container, const ContainerLayout& layout)
      : builder_(builder), container_(container), layout_(layout) {}

  Value* size() {
    switch (layout_.form) {
      case Form::Fixed: return builder_.getInt64(layout_.count);
      case Form::Counted: return load(0, builder_.getInt64Ty(), "long");
      case Form::Vector: return distance(0, 1, layout_.elementSize);
      case Form::Bits: return bits();
      case Form::Deque: return elementsOfDeque();
    }
    llvm_unreachable("all forms are handled");
  }

  Value* isEmpty() {
    if (layout_.form != Form::Vector && layout_.form != Form::Deque) return builder_.CreateIsNull(size());
    Value* start = pointer(0);
    return builder_.CreateICmpEQ(start, pointer(layout_.form == Form::Vector ? 1 : 3));
  }

 private:
  Value* pointer(unsigned field) { return load(field, builder_.getPtrTy(), "any pointer"); }

  /// With Clang's name for its type, so that the program's stores to elements are known to leave it alone.
  Value* load(unsigned field, Type* type, StringRef typeName) {
    MDBuilder types(builder_.getContext());
    MDNode* anything = types.createTBAAScalarTypeNode("omnipotent char", types.createTBAARoot("Simple C++ TBAA"));
    MDNode* own = types.createTBAAScalarTypeNode(typeName, anything);
    LoadInst* value =
        builder_.CreateLoad(type, builder_.CreateConstGEP1_64(builder_.getInt8Ty(), container_, layout_.fields[field]));
    value->setMetadata(LLVMContext::MD_tbaa, types.createTBAAStructTagNode(own, own, 0));
    return value;
  }

  Value* distance(unsigned from, unsigned to, std::uint64_t unit) {
    Value* end = builder_.CreatePtrToInt(pointer(to), builder_.getInt64Ty());
    Value* bytes = builder_.CreateSub(end, builder_.CreatePtrToInt(pointer(from), builder_.getInt64Ty()));
    return builder_.CreateExactSDiv(bytes, builder_.getInt64(unit));
  }

  Value* bits() {
    const auto bit = [this](unsigned field) {
      return builder_.CreateZExt(load(field, builder_.getInt32Ty(), "int"), builder_.getInt64Ty());
    };
    Value* inWords = builder_.CreateMul(distance(0, 2, sizeof(std::uint64_t)), builder_.getInt64(64));
    Value* toEnd = builder_.CreateAdd(inWords, bit(3));
    return builder_.CreateSub(toEnd, bit(1));
  }

  /// The length of a node is taken from the first, since a macro can set it.
  Value* elementsOfDeque() {
    Value* nodes = builder_.CreateSub(distance(2, 5, sizeof(abi::Address)), builder_.getInt64(1));
    Value* between = builder_.CreateMul(nodes, distance(6, 1, layout_.elementSize));
    Value* toEnd = builder_.CreateAdd(between, distance(4, 3, layout_.elementSize));
    return builder_.CreateAdd(toEnd, distance(0, 1, layout_.elementSize));
  }

  IRBuilder<>& builder_;
  Value* container_;
  const ContainerLayout& layout_;
};

/// A reference; or for `vector<bool>` a value, or a word and a mask.
Value* standInFor(IRBuilder<>& builder, Type* result, Value* address) {
  if (result->isIntegerTy()) return Constant::getNullValue(result);
  Value* pointer = builder.CreateIntToPtr(address, builder.getPtrTy());
  return result->isPointerTy() ? pointer : builder.CreateInsertValue(Constant::getNullValue(result), pointer, 0);
}

struct Test {
  Value *fails, *index, *size;
};

Test testBefore(CallInst& call, const ElementFact& fact) {
  IRBuilder<> builder(&call);
  Measure measure(builder, call.getArgOperand(0), fact.layout);
  if (!fact.accessor.empty()) return {measure.isEmpty(), builder.getInt64(0), builder.getInt64(0)};
  Value* index = call.getArgOperand(1);
  Value* size = measure.size();
  return {builder.CreateICmp(fact.layout.hasTerminator ? CmpInst::ICMP_UGT : CmpInst::ICMP_UGE, index, size), index,
          size};
}

unsigned addSite(const ElementFact& fact, const CustomCheck& check, Compilation& compilation) {
  compilation.sites.push_back(
      {.expression = fact.expression, .check = &check, .texts = {fact.container, fact.accessor}});
  return compilation.sites.size() - 1;
}

/// It adds no branch while the optimiser runs, so loops keep their form.
void markAfter(CallInst& call, const Test& test, const ElementFact& fact, Compilation& compilation) {
  IRBuilder<> builder(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  Value* element = fact.isOnlyAddress ? static_cast<Value*>(builder.getInt64(0)) : &call;
  const Marker marker = Marker::create(
      builder, MarkerKind::Custom, addSite(fact, kTest, compilation),
      {test.fails, test.index, test.size, builder.getInt64(fact.isOnlyAddress ? 0 : fact.layout.elementSize), element,
       builder.getInt32(fact.layout.hasRemains ? 1 : 0)});
  marker.call().addFnAttr(Attribute::get(call.getContext(), kHoldsIndexToCount));
}

/// Skips the call where the test fails.
void branchAround(CallInst& call, const Test& test, const ElementFact& fact, Compilation& compilation) {
  IRBuilder<> builder(&call);
  BasicBlock* head = call.getParent();
  BasicBlock* access = head->splitBasicBlock(&call, "element");
  BasicBlock* tail = access->splitBasicBlock(call.getNextNode(), "element.end");
  BasicBlock* report = BasicBlock::Create(call.getContext(), "element.missing", call.getFunction());
  BasicBlock* instead = BasicBlock::Create(call.getContext(), "element.instead", call.getFunction());
  head->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(head);
  builder.CreateCondBr(test.fails, report, access, MDBuilder(call.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(report);
  Value* address =
      &Marker::create(builder, MarkerKind::Custom, addSite(fact, kReplacement, compilation),
                      {builder.getInt64(0), test.index, test.size, builder.getInt64(fact.layout.elementSize)},
                      builder.getInt64Ty())
           .call();
  builder.CreateCondBr(builder.CreateIsNull(address), access, instead);
  builder.SetInsertPoint(instead);
  Value* standIn = standInFor(builder, call.getType(), address);
  builder.CreateBr(tail);

  PHINode* result = PHINode::Create(call.getType(), 2, "", tail->begin());
  result->setDebugLoc(call.getDebugLoc());
  call.replaceAllUsesWith(result);
  result->addIncoming(&call, access);
  result->addIncoming(standIn, instead);
}

void guard(CallInst& call, const ElementFact& fact, Compilation& compilation) {
  const Test test = testBefore(call, fact);
  if (test.fails == ConstantInt::getFalse(call.getContext())) return;
  // A subscript on contiguous elements only adds to an address, unless the library asserts.
  const bool isArithmetic = fact.accessor.empty() && fact.layout.form != Form::Bits &&
                            fact.layout.form != Form::Deque &&
                            call.getModule()->getFunction("_ZSt21__glibcxx_assert_failPKciS0_S0_") == nullptr;
  isArithmetic || fact.isOnlyAddress ? markAfter(call, test, fact, compilation)
                                     : branchAround(call, test, fact, compilation);
}

/// The most lenient of those that fit. Several calls may start at one place, as in `m[i][j]` or in a macro.
std::optional<ElementFact> factFor(const CallBase& call, const SignatureFacts& facts) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || call.hasStructRetAttr() || call.isMustTailCall()) return std::nullopt;
  std::optional<ElementFact> found;
  for (const ElementFact& fact : facts.elements.at(call.getDebugLoc())) {
    if (fact.symbol == callee->getName() && (!found || fact.isOnlyAddress)) found = fact;
  }
  return found;
}

}  // namespace

void markContainers(Function& function, Compilation& compilation) {
  if (!compilation.facts.isCxx || !compilation.checks(abi::Kind::OutOfBounds)) return;
  SmallVector<std::pair<CallBase*, ElementFact>, 0> calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    const std::optional<ElementFact> fact =
        call != nullptr ? factFor(*call, *compilation.signatureFacts) : std::nullopt;
    if (fact && (!fact->isOnlyAddress || compilation.level == abi::Level::Strict) && !isUnevaluated(*call)) {
      calls.emplace_back(call, *fact);
    }
  }
  // From the back, so that each instruction changes block once.
  for (const auto& [call, fact] : reverse(calls)) {
    auto* invoke = dyn_cast<InvokeInst>(call);  // some accessors lack `noexcept`, though none throws
    guard(invoke != nullptr ? *changeToCall(invoke) : cast<CallInst>(*call), fact, compilation);
  }
}

}  // namespace belay::compiler
