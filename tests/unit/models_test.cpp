#include <gtest/gtest.h>

#include <fstream>

#include <set>
#include <sstream>

#include "abi/model_notation.h"

namespace belay::abi {
namespace {

TEST(Models, EachLineOfTheBuiltInTableIsRightAndNamesNewFunctions) {
  std::ostringstream contents;
  contents << std::ifstream(BELAY_SOURCE_DIR "/src/abi/libc.models").rdbuf();
  const std::string table = contents.str();
  ModelSizes sizes;
  std::set<std::string_view> names;
  for (std::string_view text = table; !text.empty();) {
    const std::string_view line = takeModelLine(text);
    ModelLine reader(line, sizes);
    const std::size_t before = names.size();
    Model model;
    ASSERT_FALSE(reader.readNames([&](std::string_view name) { EXPECT_TRUE(names.insert(name).second) << name; }))
        << line;
    if (names.size() == before) continue;
    const std::optional<NotationError> error = reader.readModel(model);
    EXPECT_FALSE(error) << line << error->message;
  }
  EXPECT_GT(names.size(), 1000U);
}

}  // namespace
}  // namespace belay::abi
