#include "runtime/checks/mismatches.h"

#include "abi/signatures.h"
#include "runtime/findings/report.h"
#include "runtime/platform/text.h"

namespace belay::runtime {
namespace {

using abi::Mismatch;

std::string_view textOf(const abi::Remark& remark, abi::TypeText which) {
  const char* text = remark.texts[which].get();
  return text != nullptr ? text : "";
}

abi::Shape shapeOf(const abi::Remark& remark) { return abi::Shape(textOf(remark, abi::kShape)); }

void describe(Text& out, const abi::Remark& remark, bool withSize) {
  constexpr std::size_t kLongest = 200;
  const std::string_view type = textOf(remark, abi::kSpelling);
  out << '`' << std::string_view(type.data(), std::min(type.size(), kLongest))
      << (type.size() > kLongest ? "...`" : "`");
  if (!withSize) return;
  abi::Shape shape = shapeOf(remark);
  const std::uint64_t element = shape.take().size;
  shape.take();
  const std::uint64_t whole = shape.take().size;
  out << " (" << (whole != 0 ? whole : element) << (whole != 0 ? " bytes)" : " bytes each)");
}

std::string_view consequenceOf(Mismatch mismatch) {
  switch (mismatch) {
    case Mismatch::Extra: return ": too many arguments";
    case Mismatch::Result: return ": the result differs";
    case Mismatch::Missing: return ": too few arguments";
    case Mismatch::Argument: return ": an argument differs in size or class";
    default: return "";
  }
}

}  // namespace

Mismatch judgeUse(Kind kind, const abi::Remark& used, const abi::Remark& defined) {
  const bool isCall = kind == Kind::BadCall;
  const Mismatch mismatch =
      compareShapes(shapeOf(used), shapeOf(defined), isCall ? abi::Words::AreAlike : abi::Words::Differ);
  const std::string_view details = textOf(used, abi::kDetails);
  if (details.empty()) return mismatch >= (isCall ? Mismatch::Result : Mismatch::Extra) ? mismatch : Mismatch::None;
  return mismatch == Mismatch::None && abi::detailsDiffer(details, textOf(defined, abi::kDetails)) ? Mismatch::Harmless
                                                                                                   : mismatch;
}

void reportMismatch(Kind kind, Mismatch mismatch, const abi::Remark& used, const abi::Remark& defined,
                    CallPoint caller) {
  const char* name = defined.site.text.get() != nullptr ? defined.site.text.get() : "?";
  const bool withSize = mismatch == Mismatch::Size ||
                        (mismatch == Mismatch::Type && textOf(used, abi::kSpelling) == textOf(defined, abi::kSpelling));
  char headline[768];
  Text message(headline);
  describe(message << '`' << name << (kind == Kind::BadCall ? "` is called as " : "` is declared as "), used, withSize);
  describe(message << ", but defined as ", defined, withSize);
  message << consequenceOf(mismatch);
  char note[192];
  Text relation(note);
  relation << '`' << name << "` is defined here";
  report({.kind = kind,
          .caller = caller,
          .site = &used.site,
          .message = message.view(),
          .related = &defined.site,
          .relation = relation.view()});
}

}  // namespace belay::runtime
