#include <toml++/toml.h>

#include <filesystem>
#include <iostream>
#include <sstream>
#include <vector>

#include "abi/options.h"
#include "tool/commands.h"

namespace belay::tool {
namespace {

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

std::ostream& errorAt(const std::string& path, const toml::source_region& region) {
  return std::cout << path << ':' << std::max<toml::source_index>(region.begin.line, 1) << ": error: ";
}

}  // namespace

int printOptionsFile(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
    errorAt(path, {}) << "this is not a readable file\n";
    return 1;
  }
  const toml::parse_result file = toml::parse_file(path);
  if (!file) {
    errorAt(path, file.error().source()) << file.error().description() << '\n';
    return 1;
  }
  std::vector<std::pair<const toml::key*, std::string>> settings;
  for (const auto& [key, node] : file.table()) settings.emplace_back(&key, spell(node));
  std::ranges::sort(settings, {}, [](const auto& setting) { return setting.first->source().begin.line; });

  abi::Options options;
  for (const auto& [key, value] : settings) {
    if (const auto error = abi::setOption(options, key->str(), value)) {
      abi::describe(*error, errorAt(path, key->source()));
      std::cout << '\n';
      return 1;
    }
  }
  for (const auto& [key, value] : settings) std::cout << key->str() << '=' << value << '\n';
  return 0;
}

}  // namespace belay::tool
