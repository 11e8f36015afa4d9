#include "tool/results/config.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <toml++/toml.h>

#include <ranges>
#include <sstream>

#include "abi/options.h"
#include "tool/results/repository.h"
#include "tool/text/snippets.h"
#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

using llvm::Error;
using llvm::formatv;
using llvm::StringRef;

constexpr std::string_view kSuppress = "suppress", kStack = "stack";
constexpr std::pair<std::string_view, std::string Suppression::*> kTextKeys[] = {
    {"kind", &Suppression::kind},
    {"file", &Suppression::file},
    {"function", &Suppression::function},
    {"library", &Suppression::library},
    {"fingerprint", &Suppression::fingerprint},
    {"reason", &Suppression::reason}};

Error errorAt(const std::string& path, toml::source_index line, const llvm::Twine& message) {
  return llvm::createStringError(path + ":" + llvm::Twine(std::max<toml::source_index>(line, 1)) +
                                 ": error: " + message);
}

/// A value as `BELAY_OPTIONS` would spell it. What has no such spelling keeps TOML's, and so is refused.
std::string spell(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  std::ostringstream out;
  const toml::array* list = node.as_array();
  if (list != nullptr && (list->empty() || list->is_homogeneous<std::string>())) {
    for (const toml::node& element : *list) out << (&element == &list->front() ? "" : "+") << spell(element);
  } else if (node.is_table()) {
    out << "{...}";
  } else {
    out << toml::node_view(node);
  }
  return out.str();
}

std::vector<StringRef> namesIn(const auto& table) {
  return table | std::views::transform([](const auto& row) { return StringRef(row.name); }) |
         std::ranges::to<std::vector>();
}

class Parser {
 public:
  explicit Parser(const std::string& path) : path_(path) {}

  llvm::Expected<Config> parse(const toml::table& file) {
    if (Error error = forEachKey(file, [this](const toml::key& key, const toml::node& node) {
          return key == kSuppress ? addSuppressions(key, node) : addSetting(key, node);
        })) {
      return error;
    }
    return std::move(config_);
  }

 private:
  /// In the order of the file.
  static Error forEachKey(const toml::table& table,
                          llvm::function_ref<Error(const toml::key&, const toml::node&)> visit) {
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [key, node] : table) members.emplace_back(&key, &node);
    std::ranges::sort(members, {}, [](const auto& member) { return member.first->source().begin; });
    for (const auto& [key, node] : members) {
      if (Error error = visit(*key, *node)) return error;
    }
    return Error::success();
  }

  Error wrong(const toml::key& key, const llvm::Twine& message) const {
    return errorAt(path_, key.source().begin.line, message);
  }

  Error unknown(const toml::key& key, const char* noun, StringRef given, const std::vector<StringRef>& valid) const {
    return wrong(key, formatv("unknown {0} '{1}'; did you mean '{2}'? The {0}s are {3}", noun, given,
                              nearestName(given, valid), llvm::join(valid, ", ")));
  }

  Error addSetting(const toml::key& key, const toml::node& node) {
    std::vector<StringRef> names = namesIn(abi::kOptions);
    std::erase(names, "config");
    if (!llvm::is_contained(names, StringRef(key.str()))) {
      names.emplace_back(kSuppress);
      return unknown(key, "option", key.str(), names);
    }
    std::string value = spell(node);
    abi::Options options;
    std::optional<abi::OptionError> error = abi::setOption(options, key.str(), value);
    const abi::OptionInfo* option = std::ranges::find(abi::kOptions, key.str(), &abi::OptionInfo::name);
    if (option->path != nullptr && (!node.is_string() || value.contains('\n'))) {
      error = {key.str(), value, option};
    }
    if (error) {
      std::ostringstream message;
      abi::describe(*error, message);
      return wrong(key, message.str());
    }
    if (option->path != nullptr && !value.empty()) {
      value = SourceFile{value, llvm::sys::path::parent_path(absolutePath(path_)).str()}.path();
    }
    config_.settings.emplace_back(key.str(), value);
    return Error::success();
  }

  Error addSuppressions(const toml::key& key, const toml::node& node) {
    if (!node.is_array_of_tables()) return wrong(key, "each suppression starts with [[suppress]]");
    for (const toml::node& table : *node.as_array()) {
      Suppression& added = config_.suppressions.emplace_back(Suppression{.line = table.source().begin.line});
      if (Error error = forEachKey(*table.as_table(), [&](const toml::key& own, const toml::node& value) {
            return setMember(added, own, value);
          })) {
        return error;
      }
      if ((added.kind + added.file + added.function + added.library + added.fingerprint).empty() &&
          added.stack.empty()) {
        return errorAt(path_, added.line,
                       "this would suppress everything; give it a kind, file, function, library or stack");
      }
    }
    return Error::success();
  }

  Error setMember(Suppression& suppression, const toml::key& key, const toml::node& node) const {
    if (key == kStack) {
      if (!node.is_array() || !node.is_homogeneous<std::string>())
        return wrong(key, "stack takes a list of function names");
      for (const toml::node& name : *node.as_array()) suppression.stack.push_back(spell(name));
      return Error::success();
    }
    const auto* member = llvm::find_if(kTextKeys, [&](const auto& row) { return key == row.first; });
    if (member == std::end(kTextKeys)) {
      std::vector<StringRef> names{kStack};
      llvm::append_range(names, llvm::make_first_range(kTextKeys));
      return unknown(key, "key", key.str(), names);
    }
    if (!node.is_string() || spell(node).empty())
      return wrong(key, formatv("{0} takes a string that is not empty", key.str()));
    const std::string& value = suppression.*member->second = spell(node);
    const std::vector<StringRef> kinds = namesIn(abi::kKinds);
    if (key == "kind" && llvm::none_of(kinds, [&](StringRef kind) { return matchesWildcards(value, kind); })) {
      return unknown(key, "kind", value, kinds);
    }
    return Error::success();
  }

  const std::string& path_;
  Config config_;
};

}  // namespace

llvm::Expected<Config> parseConfig(StringRef text, const std::string& path) {
  const toml::parse_result file = toml::parse(std::string_view(text));
  if (!file) return errorAt(path, file.error().source().begin.line, file.error().description());
  return Parser(path).parse(file.table());
}

llvm::Expected<Config> readConfig(const std::string& path) {
  const auto file = readSource(path, *llvm::vfs::getRealFileSystem());
  if (!file) return errorAt(path, 1, "this is not a readable file");
  return parseConfig(file->getBuffer(), path);
}

std::string toToml(const Suppression& suppression) {
  std::ostringstream out;
  out << "[[" << kSuppress << "]]\n";
  for (const auto& [key, member] : kTextKeys) {
    if ((suppression.*member).empty()) continue;
    out << key << " = "
        << toml::toml_formatter(toml::value(suppression.*member), toml::format_flags::allow_unicode_strings) << '\n';
  }
  return out.str();
}

}  // namespace belay::tool
