#include "compiler/emit/unset/uses.h"

#include "compiler/callees.h"
#include "compiler/emit/checks.h"
#include "compiler/emit/unset/rules.h"

namespace belay::compiler {

using namespace llvm;

namespace {

bool followsClosely(const Marker& use, const Instruction& earlier) {
  const Instruction* next = use.call().getPrevNode();
  while (next != nullptr && next != &earlier && markerKindOf(*next) == MarkerKind::Use) next = next->getPrevNode();
  return next == &earlier;
}

}  // namespace

Uses::Uses(const Emission& emission, const CheckPlan& checks, const UnsetFlow& flow, Shadow& shadow, States& states)
    : emission_(emission), code_(emission.code), flow_(flow), shadow_(shadow), states_(states) {
  for (const Group& group : checks.groups) {
    if (group.coverage == Coverage::None && emission.compilation.uses(Optimisation::Uses))
      groups_[&group.members.front().marker.call()] = &group;
  }
}

const Group* Uses::groupBeside(const Marker& use) const {
  const Value* base = emission_.origins.of(use.operand(0)).base;
  for (const bool goesOn : {true, false}) {
    const Instruction* next = &use.call();
    for (unsigned steps = 0; next != nullptr && next != use.operand(0) && !isRealCall(*next) && steps < kReach;
         ++steps) {
      const Group* group = groups_.lookup(next);
      if (group != nullptr && emission_.origins.of(group->anchor).base == base) return group;
      next = goesOn ? next->getNextNode() : next->getPrevNode();
    }
  }
  return nullptr;
}

bool Uses::plan(const Marker& use) {
  Value* value = use.operand(0);
  if (!flow_.at(value, use.call())) return false;
  if (const Group* group = use.operandCount() == 1 && states_.showsItsState(*value) ? groupBeside(use) : nullptr) {
    states_.keepOrigins(value);
    relying_[group].push_back(use);
    return false;
  }
  // Nothing has happened since, so one test will do for both.
  if (latest_ != nullptr && Marker(*latest_).operand(0) == value && followsClosely(use, *latest_) &&
      emission_.compilation.uses(Optimisation::Uses)) {
    followers_[latest_].push_back(use);
    return false;
  }
  latest_ = &use.call();
  states_.announce({value, &use.call()});
  return true;
}

void Uses::emitWith(const Group& group) {
  for (const Marker& use : relying_.lookup(&group)) usePointer(emission_.descriptors.use(use), use.operand(0));
}

void Uses::usePointer(Constant* descriptor, Value* pointer) {
  const auto [tags, variable] = states_.lineageOf(pointer);
  code_.call(Entry::usePointer, {descriptor, pointer, tags, variable});
}

void Uses::useValue(Constant* descriptor, Value* value, Value* state, std::uint64_t wanted, Value* traced) {
  const auto [tags, variable] = states_.lineageOf(traced);
  code_.call(Entry::useValue, {descriptor, value, state, code_.getInt64(wanted), tags, variable});
}

void Uses::useLeaf(const Marker& use, Constant* descriptor, Value* leaf, const APInt& bits) {
  // Nothing is unset beyond the leaf's width, and a negative number takes the least room.
  const std::uint64_t wanted = bits.isAllOnes() ? UINT64_MAX : bits.getZExtValue();
  if (states_.expression().byValue.contains(leaf)) {
    usePointer(descriptor, leaf);
  } else if (LoadInst* load = states_.freshLoad(leaf)) {
    code_.call(Entry::useLoaded,
               {descriptor, shadow_.holderOf(load->getPointerOperand()), code_.address(load->getPointerOperand()),
                code_.getInt32(load->getDataLayout().getTypeStoreSize(load->getType())),
                code_.getInt32(loadFlagsOf(*load, bits)), code_.getInt64(wanted)});
  } else {
    const bool matters = leaf->getType()->isPointerTy() || use.site(emission_.compilation).isSettledByOneBit;
    useValue(descriptor, matters ? bitsOf(code_, leaf) : code_.getInt64(0), states_.stateOf(leaf), wanted, leaf);
  }
}

void Uses::useWhole(const Marker& use) {
  Value* value = use.operand(0);
  Value* state = states_.stateOf(value);
  Value* bits = bitsOf(code_, value);
  Value* isUnset = code_.CreateIsNotNull(state);
  if (use.site(emission_.compilation).isSettledByOneBit) {
    isUnset = code_.CreateAnd(isUnset, code_.CreateIsNull(code_.CreateAnd(bits, code_.CreateNot(state))));
  }
  // Of several that the expression reads, one that is known to be set is not to blame.
  Value* read = use.operand(use.operandCount() - 1);
  Value* ofRead = read != value ? states_.stateOfPart(read) : nullptr;
  if (ofRead != nullptr) isUnset = code_.CreateAnd(isUnset, code_.CreateIsNotNull(ofRead));
  useValue(emission_.descriptors.use(use), states_.piece(bits, 0), code_.CreateSExt(isUnset, code_.getInt64Ty()),
           UINT64_MAX, ofRead != nullptr ? read : value);
}

void Uses::report(const Marker& use) {
  const Expression& expression = states_.expression();
  const auto isSimple = [&](const auto& leaf) {
    return leaf.second.getBitWidth() <= 64 && !leaf.first->getType()->isAggregateType() &&
           (leaf.second.isAllOnes() || !expression.byValue.contains(leaf.first));
  };
  const Passage needed = use.site(emission_.compilation).isSettledByOneBit ? Passage::Moves : Passage::Spoils;
  if (use.operandCount() != 1 || expression.passage > needed || !all_of(expression.leaves, isSimple) ||
      !emission_.compilation.uses(Optimisation::Uses)) {
    useWhole(use);
    return;
  }
  Constant* descriptor = emission_.descriptors.use(use);
  for (const auto& [leaf, bits] : expression.leaves) {
    if (!bits.isZero()) useLeaf(use, descriptor, leaf, bits);
  }
}

void Uses::emit(const Marker& use) {
  states_.ifUnset({use.operand(0), &use.call()}, [&] {
    report(use);
    for (const Marker& follower : followers_.lookup(&use.call())) report(follower);
    return nullptr;
  });
}

}  // namespace belay::compiler
