// The kind `bad-cast`. Clang says where an object must be of which class, and the runtime asks the object.
#include <llvm/IR/PatternMatch.h>

#include "compiler/strict/checks.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using Role = Operation::Role;

/// Clang's reasons for the check.
enum Occasion : std::uint8_t { kMemberCall = 4, kPointerDowncast = 6, kReferenceDowncast = 7 };

// (object, its virtual table, its offset in the class)
void emitClassCheck(const Emission& emission, Provenances& provenances, const Marker& marker) {
  emission.code.call(Entry::checkClass,
                     {remarkOf(emission, marker), marker.pointer(),
                      provenanceOf(emission, provenances, marker.pointer()), marker.operand(1), marker.operand(2)});
}

bool hasNoTable(const Marker& marker) { return PatternMatch::match(marker.operand(1), PatternMatch::m_Zero()); }

constexpr CustomCheck kClassCheck{emitClassCheck, hasNoTable};

/// The operand of a downcast that had to move its pointer, and the offset of the base class.
std::optional<Anchored> operandOfDowncast(Value* result, const DILocation* location) {
  const auto* merge = dyn_cast<PHINode>(result);  // with null
  auto* step = dyn_cast<GetElementPtrInst>(merge != nullptr ? merge->getIncomingValue(0) : result);
  if (step == nullptr || !step->getName().starts_with("sub.ptr") || step->getDebugLoc().get() != location) {
    return std::nullopt;
  }
  return Anchored{step->getPointerOperand(), -cast<ConstantInt>(step->getOperand(1))->getSExtValue()};
}

/// The object's pointer to its virtual table; zero for null, and for such markers as -1.
Value* loadTable(Value* object, Instruction& point) {
  IRBuilder<> builder(&point);
  Module& module = *point.getModule();
  Type* word = builder.getInt64Ty();
  constexpr StringRef kName = "belay.no_table";
  GlobalVariable* none = module.getNamedGlobal(kName);
  if (none == nullptr) {
    none = new GlobalVariable(module, word, true, GlobalValue::PrivateLinkage, builder.getInt64(0), kName);
  }
  builder.SetNoSanitizeMetadata();
  Value* lowest = builder.CreateIntToPtr(builder.getInt64(abi::kChunkSize), builder.getPtrTy());
  return builder.CreateAlignedLoad(word, builder.CreateSelect(builder.CreateICmpSGE(object, lowest), object, none),
                                   Align(1));
}

}  // namespace

void markClassCheck(const HandlerCall& handler, Compilation& compilation) {
  const std::uint64_t occasion = handler.number(3);
  const bool isCall = occasion == kMemberCall;
  const DILocation* location = handler.call.getDebugLoc();
  const auto known = compilation.strictFacts->at(location, isCall ? Role::VirtualCall : Role::Downcast);
  if (isCall ? known.empty() : occasion != kPointerDowncast && occasion != kReferenceDowncast) return;
  const auto* address = dyn_cast<PtrToIntOperator>(handler.call.getArgOperand(1));
  if (address == nullptr) return;  // a fixed number

  Anchored object{address->getOperand(0), 0};
  if (!isCall && !known.empty() && all_of(known, std::mem_fn(&Operation::hasDynamicBase))) {
    object = operandOfDowncast(object.anchor, location).value_or(object);
  }
  const Excerpt expression = known.empty() ? Excerpt{} : known.front().expression;
  const std::string start = isCall ? quoted(expression.text, "the program") + " calls a virtual function of "
                                   : quoted(expression.text, "a pointer or reference") + " is cast down to ";
  const StringRef name = handler.datum(2)->getName().drop_front(std::size("_ZTI") - 1);
  IRBuilder<> builder(&handler.test);
  Marker::create(
      builder, MarkerKind::Custom, compilation,
      customSite(kClassCheck, expression, {start + handler.typeName(1), name.str(), isCall ? "call" : ""}, compilation),
      {object.anchor, loadTable(object.anchor, handler.test), builder.getInt64(object.offset)});
}

}  // namespace belay::compiler
