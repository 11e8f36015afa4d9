// flags: -std=c++17
// Objects that the prebuilt libstdc++ writes and inline code reads.
#include <charconv>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <regex>
#include <sstream>

#include "../Inputs/unset.h"

int main() {
  std::ostringstream out;
  out << std::setw(6) << 12 << ' ' << 2.5 << ' ' << std::boolalpha << true << " word";
  std::istringstream in(out.str());
  int number;
  double real;
  bool flag;
  std::string word;
  REQUIRE(in >> number >> real >> std::boolalpha >> flag >> word);
  REQUIRE(number == 12 && real == 2.5 && flag && word == "word" && in.eof());

  const std::filesystem::path path = std::filesystem::temp_directory_path() / "every_byte.bin";
  {
    std::ofstream file(path, std::ios::binary);
    for (int value = 0; value < 256; value++) file << std::string(3, value);
  }
  REQUIRE(std::filesystem::file_size(path) == 768 && path.extension() == ".bin" && is_regular_file(status(path)));
  std::ifstream file(path, std::ios::binary);
  for (int value = 0; value < 256; value++) {
    char got, read;
    REQUIRE(file.get(got) && file.read(&read, 1) && got == char(value) && read == got && file.get() == value);
    const std::string run(40, got), joined = run + run;
    test_each(joined.data(), joined.size());
  }
  file.seekg(0);
  REQUIRE(std::string(std::istreambuf_iterator<char>(file), {}).size() == 768 && std::filesystem::remove(path));

  char digits[32];
  const auto printed = std::to_chars(digits, std::end(digits), 1.25);
  double parsed;
  REQUIRE(std::from_chars(digits, printed.ptr, parsed).ec == std::errc() && parsed == 1.25);

  const std::regex pattern("([a-z]+)=(\\d{1,3})|none");
  const std::string text = "x width=80";
  std::smatch match;
  REQUIRE(std::regex_search(text, match, pattern) && match[2] == "80");
  REQUIRE(std::regex_replace(text, pattern, "$2") == "x 80");
}
