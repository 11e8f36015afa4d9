#include "compiler/rest.h"

#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

abi::ValueType typeOf(const CallBase& call, unsigned index) {
  const Type& type = *call.getArgOperand(index)->getType();
  if (isPlainPointer(type) && !call.isByValArgument(index)) return {abi::ValueClass::Pointer, 8};
  if (type.isIntegerTy() && type.getIntegerBitWidth() <= 64) {
    return {abi::ValueClass::Integer, static_cast<std::uint8_t>(type.getIntegerBitWidth() <= 32 ? 4 : 8)};
  }
  if (type.isDoubleTy()) return {abi::ValueClass::Floating, 8};
  return type.isX86_FP80Ty() ? abi::ValueType{abi::ValueClass::Floating, 16} : abi::ValueType{};
}

}  // namespace

void describeRest(const CallBase& call, unsigned first, ArrayRef<const CallFact*> facts, const Compilation& compilation,
                  MarkedSite& site) {
  // A struct may have become several arguments, or none.
  const auto fitting = to_vector(
      make_filter_range(facts, [&](const CallFact* fact) { return fact->arguments.size() == call.arg_size(); }));
  const auto isAlike = [&](const CallFact* fact) { return fact->arguments == fitting.front()->arguments; };
  site.call = !fitting.empty() && all_of(fitting, isAlike) ? fitting.front() : nullptr;
  for (unsigned index = first; index < call.arg_size(); ++index) {
    abi::Passed passed{.argument = {.memberSize = site.memberSize(static_cast<int>(index)),
                                    .number = static_cast<std::uint16_t>(index + 1)},
                       .type = typeOf(call, index)};
    passed.isStruct = call.isByValArgument(index) || (site.call != nullptr && site.call->arguments[index].isStruct);
    passed.isLibrarys =
        call.getDebugLoc() && compilation.facts.isSystem(call.getDebugLoc()->getScope()->getSubprogram());
    const auto targetIn = [index](const CallFact* fact) { return fact->arguments[index].target; };
    if (!fitting.empty() && all_equal(map_range(fitting, targetIn))) passed.target = targetIn(fitting.front());
    site.rest.push_back(passed);
  }
}

}  // namespace belay::compiler
