#include "tool/results/log.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include "abi/results.h"

namespace belay::tool {

using llvm::StringRef;

std::string logOf(llvm::ArrayRef<LogLine> lines) {
  std::string text(abi::kLogHeading);
  for (const auto& [tag, body] : lines) {
    const std::string line = (tag + " " + body).str();
    text += llvm::formatv("\n{0:x-} {1}", abi::checksumOf(line), line);
  }
  return text;
}

llvm::Error readLog(StringRef text, llvm::function_ref<bool(const LogLine&)> visit) {
  const auto takeLine = [&text] {
    StringRef line;
    std::tie(line, text) = text.split('\n');
    return line.rtrim('\r');
  };
  text.consume_front("\xef\xbb\xbf");
  const StringRef heading = takeLine();
  const auto [name, ownVersion] = StringRef(abi::kLogHeading).split(' ');
  if (unsigned version = 0; heading.split(' ').first == name && !heading.split(' ').second.getAsInteger(10, version) &&
                            heading.split(' ').second != ownVersion) {
    return llvm::createStringError(
        llvm::formatv("it has format {0}, and this Belay reads format {1}", version, ownVersion));
  }
  std::size_t firstDamaged = heading == StringRef(abi::kLogHeading) ? 0 : 1;
  for (std::size_t number = 2; !text.empty(); ++number) {
    const auto [digits, line] = takeLine().split(' ');
    if (std::uint64_t sum = 0; !digits.getAsInteger(16, sum) && sum == abi::checksumOf(line)) {
      if (!visit({line.split(' ').first, line.split(' ').second})) break;
    } else if (firstDamaged == 0 && !digits.empty()) {
      firstDamaged = number;
    }
  }
  if (firstDamaged == 0) return llvm::Error::success();
  return llvm::createStringError(llvm::formatv("line {0} is damaged", firstDamaged));
}

llvm::Expected<std::string> readLine(const std::string& path, StringRef tag) {
  const auto file = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
  if (!file) return llvm::errorCodeToError(file.getError());
  std::optional<std::string> body;
  llvm::Error damage = readLog((*file)->getBuffer(), [&](const LogLine& line) {
    if (line.tag == tag) body = line.body;
    return !body;
  });
  if (!body) return damage ? std::move(damage) : llvm::createStringError("it has been cut short");
  llvm::consumeError(std::move(damage));
  return *body;
}

llvm::Error writeWhole(const std::string& path, StringRef contents) {
  return llvm::writeToOutput(path, [contents](llvm::raw_ostream& out) {
    out << contents;
    return llvm::Error::success();
  });
}

}  // namespace belay::tool
