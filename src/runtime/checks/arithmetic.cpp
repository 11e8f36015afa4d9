// Puts the values into the headline of an `arithmetic` finding.
#include <bit>
#include <cstdlib>

#include "abi/entry_points.h"
#include "runtime/findings/report.h"
#include "runtime/platform/text.h"

namespace belay::runtime {
namespace {

using abi::Notation;

void writeInteger(Text& text, __uint128_t number) {
  if (number >= 10) writeInteger(text, number / 10);
  text << static_cast<char>('0' + number % 10);
}

void writeValue(Text& text, Notation notation, std::uint64_t low, std::uint64_t high) {
  if (notation == Notation::Floating) {
    char digits[32];
    strfromd(digits, sizeof digits, "%.12g", std::bit_cast<double>(low));
    text << std::string_view(digits);
  } else if (notation != Notation::None) {
    const __uint128_t number = __uint128_t{high} << 64 | low;
    const bool isNegative = notation == Notation::Signed && high >> 63 != 0;
    writeInteger(text << std::string_view(isNegative ? "-" : ""), isNegative ? -number : number);
  }
}

/// What such a value leads to is for `uninitialized` to judge.
bool isFill(std::uint64_t low) { return static_cast<std::uint32_t>(low) == abi::kFillPattern; }

std::string_view textOf(const abi::Remark& remark, unsigned index) {
  const char* text = remark.texts[index].get();
  return text != nullptr ? text : "";
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_badArithmetic(const Remark* remark, std::uint32_t notations, std::uint64_t firstLow, std::uint64_t firstHigh,
                         std::uint64_t secondLow, std::uint64_t secondHigh) {
  if (isFill(firstLow) || isFill(secondLow)) return;
  char buffer[512];
  Text headline(buffer);
  writeValue(headline << textOf(*remark, 0), static_cast<Notation>(notations), firstLow, firstHigh);
  writeValue(headline << textOf(*remark, 1), static_cast<Notation>(notations >> 8), secondLow, secondHigh);
  headline << textOf(*remark, 2);
  report({.kind = Kind::Arithmetic, .caller = BELAY_CALLER(), .site = &remark->site, .message = headline.view()});
}

}  // namespace belay::abi
