// Reads the notation of docs/models.md, a line at a time. It allocates nothing, so it can run inside any process.
#pragma once

#include <charconv>
#include <optional>
#include <utility>

#include "abi/models.h"

namespace belay::abi {

/// What is wrong, and the part of the line that it is about.
struct NotationError {
  std::string_view message;
  std::string_view place;
};

/// Removes the first line from the text, with those that a comma joins to it.
inline std::string_view takeModelLine(std::string_view& text) {
  const char* start = text.data();
  char last = 0;
  bool isComment = false;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    const bool endsLine = letter == '\n' || letter == '\r';
    if (endsLine && last != ',') break;
    isComment = letter == '#' || (isComment && !endsLine);
    if (!isComment && static_cast<unsigned char>(letter) > ' ') last = letter;
  }
  return {start, text.data()};
}

/// The types whose sizes have been given, of which the latest counts.
using ModelSizes = Few<std::pair<std::string_view, std::uint64_t>, 4096>;

class ModelLine {
 public:
  ModelLine(std::string_view line, ModelSizes& sizes) : rest_(line), sizes_(sizes) {}

  /// Takes in the line if it defines a size, and otherwise calls `visit` with each name that it describes.
  template <typename Visit>
  std::optional<NotationError> readNames(Visit visit) {
    if (atEnd()) return std::nullopt;
    if (take("sizeof")) return readDefinition() ? std::nullopt : error_;
    do {
      const std::string_view name = takeName();
      if (name.empty()) return NotationError{"expected the name of a function", here()};
      visit(name);
    } while (take(","));
    return std::nullopt;
  }

  /// To be called next, if there were names.
  std::optional<NotationError> readModel(Model& model) {
    model_ = &model;
    if (!readParameters() || !expect(":", "expected ':' before the effects")) return error_;
    if (atEnd()) return std::nullopt;
    do {
      if (!readEffect()) return error_;
    } while (take(","));
    if (!atEnd()) return NotationError{"expected ',' or the end of the line", here()};
    if (model.failure == Failure::Short && std::ranges::all_of(model.effects, &Few<Factor, 3>::empty, &Effect::size)) {
      return NotationError{"'short' needs an effect that has a size", here()};
    }
    return std::nullopt;
  }

 private:
  /// Each letter of `operands` is one: `p` and `q` pointers, `r` a pointer or `...`, `h` a handle, `i` and `v`
  /// integers, `a` the arguments of a format, `s` a size, `o` an offset, `l` and `u` bounds. All from a `[` on may be
  /// left out.
  struct Form {
    std::string_view name;
    Action action;
    std::string_view operands;
  };

  using enum Action;
  static constexpr Form kForms[] = {
      {"reads", Read, "ps[o"},
      {"takes", Take, "ps"},
      {"sends", Send, "ps"},
      {"writes", Write, "ps"},
      {"fills", Fill, "ps"},
      {"receives", Receive, "ps"},
      {"writes_string", WriteString, "ps"},
      {"copy", Copy, "pqs"},
      {"move", Move, "pqs"},
      {"compare_bytes", Match, "pqs"},
      {"send_parts", SendParts, "ps"},
      {"receive_parts", ReceiveParts, "ps"},
      {"send_message", SendMessage, "p"},
      {"receive_message", ReceiveMessage, "p"},
      {"string", ReadString, "p[s"},
      {"strings", ReadStrings, "p"},
      {"polls", ReadPolls, "ps"},
      {"number", ReadNumber, "p[v"},
      {"find", Find, "pv[s"},
      {"find_in_string", FindInString, "pv"},
      {"span", Span, "pq"},
      {"span_others", SpanOthers, "pq"},
      {"search", Search, "pq"},
      {"search_folded", SearchFolded, "pq"},
      {"compare", Compare, "pq[s"},
      {"compare_folded", CompareFolded, "pq[s"},
      {"copy_string", CopyString, "pq"},
      {"copy_padded", CopyPadded, "pqs"},
      {"copy_until", CopyUntil, "pqvs"},
      {"append", Append, "pq[s"},
      {"prints", Print, "qa"},
      {"prints_to", PrintTo, "pqa[s"},
      {"scans", Scan, "qa"},
      {"uses", Use, "p"},
      {"opens", Open, "[ps"},
      {"closes", Close, "h"},
      {"allocates", Allocate, "s"},
      {"releases", Release, "p"},
      {"within", Within, "ilu"},
      {"stores", Store, "r"},
  };
  static constexpr std::pair<std::string_view, bool Model::*> kFlags[] = {
      {"keeps", &Model::keeps}, {"hides", &Model::hides}, {"waits", &Model::waits}, {"exits", &Model::exits}};
  static constexpr std::string_view kFailures[] = {"negative", "null", "zero", "nonzero", "minus_one", "short"};

  static constexpr bool isInName(char letter) {
    return letter == '_' || letter == '$' || (letter >= '0' && letter <= '9') ||
           ((letter | ' ') >= 'a' && (letter | ' ') <= 'z') || static_cast<unsigned char>(letter) >= 0x80;
  }

  /// Skips white space and comments, but for those that end the line.
  bool atEnd() {
    for (std::string_view ahead = rest_; !ahead.empty();) {
      const std::size_t gap = ahead.front() == '#' ? ahead.find_first_of("\r\n") : ahead.find_first_not_of(" \t\r\n");
      if (gap == 0) {
        rest_ = ahead;
        return false;
      }
      ahead.remove_prefix(std::min(gap, ahead.size()));
    }
    rest_.remove_suffix(rest_.size());
    return true;
  }

  std::string_view here() {
    atEnd();
    return {rest_.data(), 0};
  }

  bool fail(std::string_view message, std::string_view place) {
    error_ = {message, place};
    return false;
  }

  bool take(std::string_view token) {
    if (atEnd() || !rest_.starts_with(token)) return false;
    if (isInName(token.back()) && rest_.size() > token.size() && isInName(rest_[token.size()])) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool expect(std::string_view token, std::string_view message) { return take(token) || fail(message, here()); }

  std::string_view takeName() {
    const char* start = here().data();
    while (!rest_.empty() && (isInName(rest_.front()) || rest_.starts_with("::"))) {
      rest_.remove_prefix(rest_.front() == ':' ? 2 : 1);
    }
    return {start, rest_.data()};
  }

  template <typename Number>
  bool readNumber(Number& number) {
    const auto [end, error] = std::from_chars(here().data(), rest_.data() + rest_.size(), number);
    if (error != std::errc{}) return fail("expected a number of up to 64 bits", here());
    rest_.remove_prefix(end - rest_.data());
    return true;
  }

  bool readType(std::string_view& type) {
    if (!expect("(", "expected '(' after 'sizeof'")) return false;
    const char* start = here().data();
    rest_.remove_prefix(std::min(rest_.find(')'), rest_.size()));
    type = {start, rest_.data()};
    type.remove_suffix(type.size() - (type.find_last_not_of(" \t") + 1));
    return expect(")", "expected ')' after the type");
  }

  bool readDefinition() {
    std::string_view type;
    std::uint64_t size = 0;
    if (!readType(type) || !expect("=", "expected '=' and the size") || !readNumber(size)) return false;
    if (!atEnd()) return fail("expected the end of the line", here());
    return sizes_.add({type, size}) || fail("more than 4096 sizes, from", type);
  }

  bool readParameters() {
    if (!expect("(", "expected '(' and the parameters")) return false;
    if (take(")")) return true;
    do {
      model_->isVariadic = take("...");
      if (model_->isVariadic) break;
      const std::string_view name = takeName();
      if (name.empty()) return fail("expected the name of a parameter", here());
      if (std::ranges::find(names_, name) != names_.end()) return fail("a second parameter is named", name);
      if (!names_.add(name) || !model_->parameters.add(Role::Any)) return fail("more than 16 parameters, from", name);
    } while (take(","));
    return expect(")", "expected ',' or ')'; parameters have names but no types");
  }

  bool readParameter(int& index, Role role) {
    const std::string_view name = takeName();
    const std::string_view* found = std::ranges::find(names_, name);
    if (name.empty()) return fail("expected the name of a parameter", name);
    if (found == names_.end()) return fail("there is no parameter", name);
    index = static_cast<int>(found - names_.begin());
    Role& known = model_->parameters.items[index];
    if (known == Role::Any || known == Role::Handle) known = role;
    return known == role || role == Role::Handle || fail("both a pointer and an integer is made of", name);
  }

  bool readPointer(int& index, bool& mayBeNull, Role role = Role::Pointer) {
    if (!readParameter(index, role)) return false;
    mayBeNull = take("?");
    return true;
  }

  bool readPointerOrRest(int& index) {
    const std::string_view place = here();
    bool mayBeNull = false;
    if (!take("...")) return readPointer(index, mayBeNull);
    index = Effect::kRest;
    return model_->isVariadic || fail("the parameters do not end with '...'", place);
  }

  bool readFactor(Factor& factor) {
    int index = 0;
    if (take("sizeof")) {
      std::string_view type;
      if (!readType(type)) return false;
      bool isKnown = false;
      for (const auto& [known, size] : sizes_) {
        if (known == type) factor.value = size;
        isKnown |= known == type;
      }
      return isKnown || fail("no earlier line gives the size of", type);
    }
    if (atEnd() || rest_.front() <= '9') return readNumber(factor.value);
    factor.kind = Factor::Kind::Argument;
    if (take("int_at")) factor.kind = Factor::Kind::IntAt;
    if (take("size_at")) factor.kind = Factor::Kind::SizeAt;
    const bool isRead = factor.kind == Factor::Kind::Argument
                            ? readParameter(index, Role::Integer)
                            : expect("(", "expected '('") && readPointerOfSize(index) && expect(")", "expected ')'");
    factor.value = index;
    return isRead;
  }

  bool readPointerOfSize(int& index) {
    bool mayBeNull = false;
    return readPointer(index, mayBeNull);
  }

  bool readSize(Effect& effect) {
    do {
      const std::string_view place = here();
      Factor factor;
      if (!readFactor(factor)) return false;
      if (!effect.size.add(factor)) return fail("a size has at most three factors", place);
    } while (take("*"));
    return true;
  }

  bool readOperand(char form, Effect& effect) {
    switch (form) {
      case 'p': return readPointer(effect.buffer, effect.bufferMayBeNull);
      case 'q': return readPointer(effect.other, effect.otherMayBeNull);
      case 'r': return readPointerOrRest(effect.buffer);
      case 'h': return readPointer(effect.buffer, effect.bufferMayBeNull, Role::Handle);
      case 'i': return readParameter(effect.buffer, Role::Integer);
      case 'v': return readParameter(effect.value, Role::Integer);
      case 'a': return readPointerOrRest(effect.value);
      case 'o': return readNumber(effect.offset);
      case 'l': return readNumber(effect.low);
      case 'u': return readNumber(effect.high);
      default: return readSize(effect);
    }
  }

  bool readOperands(std::string_view forms, Effect& effect) {
    if (!take("(")) return forms.front() == '[' || fail("expected '(' and the operands", here());
    bool isFirst = true;
    for (const char form : forms) {
      if (form == '[' && take(")")) return true;
      if (form == '[') continue;
      if (!isFirst && !expect(",", "expected ',' and another operand")) return false;
      if (!readOperand(form, effect)) return false;
      isFirst = false;
    }
    return expect(")", "expected ')' after the last operand");
  }

  bool readFailure() {
    if (!expect("(", "expected '(' after 'fails'")) return false;
    const std::string_view name = takeName();
    const auto* found = std::ranges::find(kFailures, name);
    if (found == std::end(kFailures))
      return fail("expected negative, null, zero, nonzero, minus_one or short, not", name);
    model_->failure = static_cast<Failure>(found - std::begin(kFailures) + 1);
    return expect(")", "expected ')'");
  }

  bool readEffect() {
    if (take("fails")) return readFailure();
    for (const auto& [name, flag] : kFlags) {
      if (take(name)) return model_->*flag = true;
    }
    const std::uint8_t unit = take("wide") ? sizeof(wchar_t) : 1;
    const std::string_view name = takeName();
    const Form* form = std::ranges::find(kForms, name, &Form::name);
    if (form == std::end(kForms)) return fail(name.empty() ? "expected an effect" : "there is no effect", name);
    Effect effect{.action = form->action, .unit = unit, .size = {}};
    if (!readOperands(form->operands, effect)) return false;
    bool fits = model_->effects.add(effect);
    if (effect.action == Match) {  // each side is read
      std::swap(effect.buffer, effect.other);
      std::swap(effect.bufferMayBeNull, effect.otherMayBeNull);
      fits &= model_->effects.add(effect);
    }
    return fits || fail("more than 16 effects, from", name);
  }

  std::string_view rest_;
  ModelSizes& sizes_;
  Model* model_ = nullptr;
  Few<std::string_view, 16> names_;
  std::optional<NotationError> error_;
};

}  // namespace belay::abi
