// The standard regex engine, with its deep recursion and its many small objects.
#include <regex>

#include "../Inputs/twin.h"

int main() {
  const std::regex pair("([a-z]+)=([0-9]+)");
  REQUIRE(std::regex_replace("width=80, height=24", pair, "$2:$1") == "80:width, 24:height");
}
