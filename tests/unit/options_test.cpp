#include "abi/options.h"

#include <gtest/gtest.h>

#include <random>
#include <sstream>
#include <string>

namespace belay::abi {
namespace {

/// Picks a valid value of an option, and returns one of its spellings.
std::string pickValue(const OptionInfo& option, std::mt19937& random, std::uint32_t& value) {
  value = random() % (option.largest + 1);
  if (option.type == OptionType::Flag && random() % 2 == 0) return value != 0 ? "true" : "false";
  if (option.type != OptionType::Kinds) return std::to_string(value);
  std::string names;
  for (const KindInfo& info : kKinds) {
    if (random() % 3 != 0) continue;
    value |= bitOf(info.kind);
    names += (names.empty() ? "" : "+") + std::string(info.name);
  }
  return names;
}

constexpr std::string_view kPaths[] = {"out", "/tmp/a=b", "my results, café/x", "a:b halt=1", ""};

std::string spell(std::string_view path, std::mt19937& random) {
  const bool needsQuotes = path.empty() || path.contains(':');
  const std::string quote = std::array{"'", "\"", ""}[random() % (needsQuotes ? 2 : 3)];
  return quote + std::string(path) + quote;
}

std::string refusalOf(std::string_view text) {
  Options options;
  std::ostringstream message;
  if (const auto error = parseOptions(options, text)) describe(*error, message);
  return message.str();
}

TEST(Options, TheLastSettingWinsWhateverTheSeparators) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    Options expected;
    std::string text;
    for (auto settings = random() % 8; settings > 0; --settings) {
      const OptionInfo& option = kOptions[random() % kOptions.size()];
      const bool isPath = option.type == OptionType::Path;
      if (isPath) expected.*option.path = kPaths[random() % std::size(kPaths)];
      text += std::string(option.name) + "=" +
              (isPath ? spell(expected.*option.path, random) : pickValue(option, random, expected.*option.member));
      for (auto gap = 1 + (random() % 3); gap > 0; --gap) text += kSeparators[random() % kSeparators.size()];
    }
    Options parsed;
    ASSERT_FALSE(parseOptions(parsed, text)) << text;
    ASSERT_TRUE(parsed == expected) << text;
  }
}

TEST(Options, ARefusedValueChangesNothing) {
  for (const OptionInfo& option : kOptions) {
    if (option.type == OptionType::Path) continue;
    for (const std::string& value :
         std::initializer_list<std::string>{std::to_string(option.largest + 1), "-1", "1x", "4294967296", "yes", "+"}) {
      Options options;
      EXPECT_TRUE(setOption(options, option.name, value)) << option.name << '=' << value;
      EXPECT_EQ(options.*option.member, Options().*option.member);
    }
  }
}

TEST(Options, ARefusalSaysWhatIsValid) {
  EXPECT_EQ(refusalOf("exit_code=256"), "'256' is not a value of exit_code, which takes a number from 0 to 255");
  EXPECT_TRUE(refusalOf("halt=1:hlat=1").starts_with("unknown option 'hlat'; the options are halt, exit_code"));
}

}  // namespace
}  // namespace belay::abi
