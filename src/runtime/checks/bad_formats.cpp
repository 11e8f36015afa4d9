#include "runtime/checks/bad_formats.h"

#include "runtime/findings/report.h"
#include "runtime/platform/text.h"

namespace belay::runtime {
namespace {

using abi::ValueClass;
using Use = abi::Want::Use;

Text& operator<<(Text& out, abi::ValueType type) {
  switch (type.kind) {
    case ValueClass::Integer: return out << "an integer of " << int{type.size} << (type.size == 1 ? " byte" : " bytes");
    case ValueClass::Pointer: return out << "a pointer";
    case ValueClass::Floating:
      return out << (type.size == 4 ? "a `float`" : "a `") << (type.size == 16 ? "long " : "")
                 << (type.size != 4 ? "double`" : "");
    case ValueClass::Other: break;
  }
  return out << "of another type";
}

void describeWant(Text& out, const abi::Want& want) {
  if (want.use == Use::ReadsString || want.use == Use::WritesString) {
    out << (want.use == Use::WritesString ? "room for " : "") << (want.type.size == 1 ? "a string" : "a wide string");
  } else {
    out << (want.followsPointer() ? "a pointer to " : "") << want.type;
  }
  if (want.use == Use::Width || want.use == Use::Precision) out << " for its `*`";
}

void describePassed(Text& out, const abi::Passed& passed) {
  const char* text = passed.argument.text.get();
  text != nullptr ? out << '`' << text << '`' : out << "argument " << passed.argument.number;
  if (const char* type = passed.typeName.get()) {
    out << " has the type `" << type << '`';
  } else {
    out << " is " << passed.type;
  }
}

}  // namespace

void reportBadFormat(const Deed& deed, std::string_view conversion, const abi::Want& want,
                     std::span<const abi::Passed> passed) {
  char buffer[768];
  Text message(buffer);
  message << '`' << conversion << "` in the format of `" << deed.site->scope.get()->callee.get() << "` ";
  if (want.use == Use::Unknown) {
    message << "is not a conversion";
  } else if (want.argument >= passed.size()) {
    message << "takes argument " << want.argument + 1 << " after the format, but ";
    passed.empty() ? message << "none is passed"
                   : message << "only " << passed.size() << (passed.size() == 1 ? " is passed" : " are passed");
  } else {
    describeWant(message << "takes ", want);
    describePassed(message << ", but ", passed[want.argument]);
  }
  Finding finding{.kind = Kind::BadFormat, .caller = deed.caller(), .message = message.view()};
  deed.blame(finding);
  report(finding);
}

}  // namespace belay::runtime
