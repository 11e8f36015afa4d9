// Any text is safe as a format, and a valid one for `printf` takes as many arguments as the C library says.
#include "abi/formats.h"

#include <printf.h>

#include <string>
#include <string_view>

#include "require.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace belay::abi;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::string format(bytes.substr(0, bytes.find('\0')));
  for (const bool scans : {false, true}) {
    std::size_t count = 0;
    bool isValid = true;
    FormatReader<char>(format, scans).forEach([&](const Want& want) {
      require(want.start < want.end && want.end <= format.size() && format[want.start] == '%',
              "a conversion is in its format");
      count = std::max<std::size_t>(count, want.argument + 1);
      isValid &= want.use != Want::Use::Unknown;
      return true;
    });
    // The C library may be older than `w`, and has its own view of positions that are mixed or huge.
    if (scans || !isValid || format.find_first_of("w$") != std::string::npos) continue;
    require(count == parse_printf_format(format.c_str(), 0, nullptr), "the C library takes as many arguments");
  }
  return 0;
}
