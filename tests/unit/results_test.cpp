#include <fnmatch.h>
#include <gtest/gtest.h>

#include <random>

#include "tool/results/config.h"
#include "tool/results/faults.h"
#include "tool/results/log.h"

namespace belay::tool {
namespace {

class Results : public testing::Test {
 protected:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string textOf(std::string_view letters, std::size_t longest) {
    std::string text(below(longest + 1), ' ');
    for (char& letter : text) letter = letters[below(letters.size())];
    return text;
  }

  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): failures must repeat
};

TEST_F(Results, WildcardsMatchAsTheShellsDo) {
  for (int round = 0; round < 20000; ++round) {
    const std::string pattern = textOf("ab*?", 6);
    const std::string text = textOf("ab", 8);
    ASSERT_EQ(matchesWildcards(pattern, text), fnmatch(pattern.c_str(), text.c_str(), 0) == 0)
        << pattern << ' ' << text;
  }
}

TEST_F(Results, AChangedByteLosesAtMostTheLinesBesideIt) {
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> bodies(5);
    std::vector<LogLine> lines;
    lines.reserve(bodies.size());
    for (std::string& body : bodies) lines.push_back({"tag", body = "{" + textOf("ab \xff", 20) + "}"});
    std::string log = logOf(lines);
    const std::size_t start = log.find('\n') + 1;
    log[start + below(log.size() - start)] = '#';
    std::size_t kept = 0;
    llvm::Error damage = readLog(log, [&](const LogLine& line) {
      EXPECT_TRUE(llvm::is_contained(bodies, line.body));
      return ++kept != 0;
    });
    ASSERT_TRUE(llvm::errorToBool(std::move(damage)));
    ASSERT_GE(kept, bodies.size() - 2);
  }
}

TEST_F(Results, AnEntryKeepsEveryByte) {
  using namespace std::string_view_literals;
  for (int round = 0; round < 500; ++round) {
    Entry entry{.root = textOf("a\"\\\n\0\x7f\x80\xc2\xc3\xff"sv, 12)};
    entry.finding.address = (std::uint64_t{random_()} << 32) | random_();
    const auto read = llvm::expectedToOptional(parseEntry(llvm::StringRef(encode(entry)).split(' ').second));
    ASSERT_TRUE(read);
    ASSERT_EQ(read->root, entry.root);
    ASSERT_EQ(read->finding.address, entry.finding.address);
  }
}

TEST_F(Results, AWrittenSuppressionReadsBack) {
  for (int round = 0; round < 500; ++round) {
    const Suppression written{.file = "é" + textOf("a'\"\\#\n\t[", 12)};
    const auto config = llvm::expectedToOptional(parseConfig(toToml(written), "file"));
    ASSERT_TRUE(config) << toToml(written);
    ASSERT_EQ(config->suppressions.at(0).file, written.file);
  }
}

TEST_F(Results, MergingKeepsCountsInAnyOrder) {
  for (int round = 0; round < 100; ++round) {
    std::vector<Sighting> all(30);
    std::map<std::pair<std::string, std::uint32_t>, std::uint64_t> expected;
    for (Sighting& sighting : all) {
      const Frame place{.file = {"/" + textOf("ab", 1) + ".c"}, .line = static_cast<std::uint32_t>(1 + below(3))};
      sighting.entry.finding.stack = {place};
      sighting.hits = {{static_cast<std::uint32_t>(below(4)), 1 + below(9)}};
      expected[{place.file.name, place.line}] += sighting.hits[0].count;
    }
    auto order = llvm::to_vector_of<const Sighting*>(llvm::make_pointer_range(all));
    const std::vector<Fault> first = mergeSightings(order);
    std::ranges::shuffle(order, random_);
    std::vector<Fault> second = mergeSightings(order);
    ASSERT_EQ(second.size(), expected.size());
    for (const auto& [one, other] : llvm::zip_equal(first, second)) {
      ASSERT_EQ(other.count, (expected[{other.path, other.line}]));
      ASSERT_EQ(one.id(), other.id());
    }
    const std::vector<Identity> known(first.begin() + 1, first.end());
    ASSERT_EQ(markKnown(second, known), 0U);
    ASSERT_EQ(std::ranges::count(second, false, &Fault::isInBaseline), 1);
  }
}

}  // namespace
}  // namespace belay::tool
