#include "runtime/platform/json_writer.h"

#include <llvm/Support/JSON.h>

#include <string>
#include <vector>

#include "fixture.h"

namespace belay::runtime {
namespace {

namespace json = llvm::json;

class Json : public RuntimeTest {
 protected:
  /// Writes a random value, and returns what a reader should find.
  json::Value writeAny(std::string_view name, unsigned depth) {
    switch (below(depth == 0 ? 3 : 5)) {
      case 0: {
        const bool value = below(2) == 0;
        writer.flag(name, value);
        return value;
      }
      case 1: {
        const std::uint64_t bits = random();
        const std::uint64_t value = bits >> below(64);
        writer.number(name, value);
        return static_cast<std::int64_t>(value);
      }
      case 2: return writeString(name);
      case 3: return writeList(name, depth - 1);
      default: return writeObject(name, depth - 1);
    }
  }

  json::Value writeString(std::string_view name) {
    std::string bytes(1 + below(20), 0);
    std::string utf8;
    for (char& byte : bytes) {
      const std::uint64_t code = below(256);
      byte = static_cast<char>(code);
      if (code >= 0x80) utf8 += static_cast<char>(0xc0 | code >> 6);
      utf8 += static_cast<char>(code >= 0x80 ? code & 0xbf : code);
    }
    writer.string(name, bytes);
    return utf8;
  }

  json::Value writeList(std::string_view name, unsigned depth) {
    json::Array list;
    writer.list(name, [&] {
      for (std::uint64_t left = below(5); left > 0; --left) list.push_back(writeAny("", depth));
    });
    return list;
  }

  json::Value writeObject(std::string_view name, unsigned depth) {
    json::Object object;
    writer.object(name, [&] {
      for (std::uint64_t left = below(5); left > 0; --left) {
        const std::string key = std::to_string(left);
        object[key] = writeAny(key, depth);
      }
    });
    return object;
  }

  std::vector<char> buffer = std::vector<char>(MiB);
  Text text{buffer};
  JsonWriter writer{text};
};

TEST_F(Json, AnyDocumentReadsBackTheSame) {
  json::Array documents;
  writer.list("", [&] {
    for (unsigned count = 0; count < 500; ++count) documents.push_back(writeObject("", 4));
  });
  llvm::Expected<json::Value> parsed = json::parse(text.view());
  if (!parsed) FAIL() << llvm::toString(parsed.takeError());
  EXPECT_TRUE(*parsed == json::Value(std::move(documents)));
}

TEST_F(Json, AbsentValuesLeaveNoTrace) {
  writer.object("", [&] {
    writer.string("empty", "");
    writer.number("present", std::optional<int>(-1));
    writer.string("null", static_cast<const char*>(nullptr));
    writer.number("absent", std::optional<int>());
  });
  EXPECT_EQ(text.view(), R"({"present":-1})");
}

TEST(Text, DropsWhatDoesNotFit) {
  char buffer[] = "........";
  Text text({buffer, 6});
  text << "ab" << Hex{0xcdef} << 12;
  EXPECT_EQ(text.view(), "ab0xc");
  EXPECT_EQ(std::string_view(buffer, 8), std::string_view("ab0xc\0..", 8));
}

}  // namespace
}  // namespace belay::runtime
