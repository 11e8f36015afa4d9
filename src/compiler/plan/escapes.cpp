#include "compiler/plan/escapes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/callees.h"
#include "compiler/markers.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned kMostIntegerSteps = 16;

enum class Fate : std::uint8_t { Stays, Derived, Escapes };

Fate fateInCall(const CallBase& call, const Use& use) {
  if (markerKindOf(call) == MarkerKind::Set) return Fate::Derived;
  if (isMarker(call) || isa<LifetimeIntrinsic, MemIntrinsic>(call) || call.isDroppable()) return Fate::Stays;
  if (call.getIntrinsicID() == Intrinsic::threadlocal_address) return Fate::Derived;
  if (!call.isArgOperand(&use) || mayReceivePointer(call, use.getOperandNo())) return Fate::Escapes;
  if (isa<IntrinsicInst>(call)) {
    return call.getType()->isPtrOrPtrVectorTy() || isa<VACopyInst, VAStartInst>(call) ? Fate::Escapes : Fate::Stays;
  }
  return call.isByValArgument(use.getOperandNo()) || onlyBorrows(call, use.getOperandNo()) ? Fate::Stays
                                                                                           : Fate::Escapes;
}

Fate fateOf(const Use& use, const Value& variable, const Origins* origins) {
  User* user = use.getUser();
  if (const auto* call = dyn_cast<CallBase>(user)) return fateInCall(*call, use);
  if (isa<LoadInst, ICmpInst>(user)) return Fate::Stays;
  if (isa<StoreInst>(user)) {
    return use.getOperandNo() == StoreInst::getPointerOperandIndex() ? Fate::Stays : Fate::Escapes;
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user)) return use.getOperandNo() == 0 ? Fate::Stays : Fate::Escapes;
  if (isa<PtrToIntOperator>(user)) return mayBecomePointer(*user) ? Fate::Escapes : Fate::Stays;
  if (!user->getType()->isPointerTy()) return Fate::Escapes;
  if (isa<GEPOperator>(user)) return Fate::Derived;
  return origins != nullptr && isa<PHINode, SelectInst>(user) && origins->of(user).base == &variable ? Fate::Derived
                                                                                                     : Fate::Escapes;
}

}  // namespace

bool escapes(Value& variable, const Origins* origins) {
  SmallSetVector<const Value*, 16> pointers;
  pointers.insert(&variable);
  for (std::size_t next = 0; next < pointers.size(); ++next) {
    for (const Use& use : pointers[next]->uses()) {
      const Fate fate = fateOf(use, variable, origins);
      if (fate == Fate::Escapes) return true;
      if (fate == Fate::Derived) pointers.insert(use.getUser());
    }
  }
  return false;
}

bool mayBecomePointer(const Value& integer) {
  SmallSetVector<const Value*, 8> addresses;
  addresses.insert(&integer);
  for (std::size_t next = 0; next < addresses.size(); ++next) {
    if (!addresses[next]->getType()->isIntOrIntVectorTy(64)) continue;
    for (const Use& use : addresses[next]->uses()) {
      const User* user = use.getUser();
      const APInt* mask = nullptr;
      const bool isDistance = match(user, m_Sub(m_Value(), m_Value())) &&
                              (use.getOperandNo() == 1 || isa<PtrToIntOperator>(user->getOperand(1)));
      const bool isRemainder = match(user, m_And(m_Value(), m_APInt(mask))) && mask->isIntN(32);
      if (isa<ICmpInst, TruncInst>(user) || isDistance || isRemainder || isMarker(*user)) continue;
      if (!isa<BinaryOperator, PHINode, SelectInst, FreezeInst, MinMaxIntrinsic>(user) ||
          addresses.size() == kMostIntegerSteps) {
        return true;
      }
      addresses.insert(user);
    }
  }
  return false;
}

}  // namespace belay::compiler
