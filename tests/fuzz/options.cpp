// Any text is safe as BELAY_OPTIONS: values stay in range, and a refusal names its setting.
#include "abi/options.h"

#include <sstream>

#include "require.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace belay::abi;
  Options options;
  if (const auto error = parseOptions(options, {reinterpret_cast<const char*>(data), size})) {
    std::ostringstream message;
    describe(*error, message);
    require(message.str().contains(error->name), "a refusal names the option");
  }
  for (const OptionInfo& option : kOptions) {
    const std::uint32_t largest = option.type == OptionType::Kinds ? kindsAt(Level::Strict) : option.largest;
    require(option.type == OptionType::Path || options.*option.member <= largest, "values stay in range");
  }
  return 0;
}
