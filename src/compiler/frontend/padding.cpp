#include "compiler/frontend/padding.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/RecordLayout.h>

namespace belay::compiler {
namespace {

using namespace clang;

const ASTRecordLayout& layoutOf(const RecordDecl& record) { return record.getASTContext().getASTRecordLayout(&record); }

bool holdsData(const RecordDecl& record, std::int64_t offset, std::int64_t length) {
  const ASTContext& context = record.getASTContext();
  const ASTRecordLayout& layout = layoutOf(record);
  const auto meets = [=](std::int64_t firstBit, std::int64_t bits) {
    return firstBit < 8 * (offset + length) && firstBit + bits > 8 * offset;
  };
  if (const auto* type = dyn_cast<CXXRecordDecl>(&record)) {
    if (type->getNumVBases() != 0 || (type->isDynamicClass() && meets(0, 64))) return true;
    for (const CXXBaseSpecifier& specifier : type->bases()) {
      const CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl();
      if (holdsData(*base, offset - layout.getBaseClassOffset(base).getQuantity(), length)) return true;
    }
  }
  return llvm::any_of(record.fields(), [&](const FieldDecl* field) {
    const auto* member = field->getType()->getAsCXXRecordDecl();
    if (field->isUnnamedBitField() || (member != nullptr && member->isEmpty())) return false;
    const std::uint64_t bits = field->isBitField() ? field->getBitWidthValue() : context.getTypeSize(field->getType());
    return meets(layout.getFieldOffset(field->getFieldIndex()),
                 field->getType()->isIncompleteArrayType() ? INT32_MAX : bits);
  });
}

}  // namespace

void PaddingIndex::add(const RecordDecl& record) {
  if (!record.isCompleteDefinition() || record.isDependentType() || record.isInvalidDecl()) return;
  const NamedDecl* named =
      record.getIdentifier() != nullptr ? static_cast<const NamedDecl*>(&record) : record.getTypedefNameForAnonDecl();
  byName_[((record.isUnion() ? "union " : "") + (named != nullptr ? named->getName() : "anon")).str()].push_back(
      &record);
  if (const auto* type = dyn_cast<CXXRecordDecl>(&record)) {
    for (const CXXBaseSpecifier& base : type->bases()) {
      if (!base.isVirtual()) derived_[base.getType()->getAsCXXRecordDecl()->getCanonicalDecl()].push_back(type);
    }
  }
}

bool PaddingIndex::isReused(const RecordDecl& record, std::uint64_t offset, std::uint64_t length) const {
  return llvm::any_of(derived_.lookup(record.getCanonicalDecl()), [&](const CXXRecordDecl* type) {
    const std::uint64_t inside =
        offset + layoutOf(*type).getBaseClassOffset(cast<CXXRecordDecl>(&record)).getQuantity();
    return holdsData(*type, inside, length) || isReused(*type, inside, length);
  });
}

bool PaddingIndex::isPadding(StringRef name, std::uint64_t size, std::uint64_t offset, std::uint64_t length) const {
  const auto records = byName_.find(name);
  if (records == byName_.end()) return false;
  bool found = false;
  for (const RecordDecl* record : records->second) {
    if (std::cmp_not_equal(layoutOf(*record).getSize().getQuantity(), size)) continue;
    if (holdsData(*record, offset, length) || isReused(*record, offset, length)) return false;
    found = true;
  }
  return found;
}

}  // namespace belay::compiler
