#include <llvm/Support/Format.h>
#include <llvm/Support/MemoryBuffer.h>

#include "tool/commands.h"
#include "tool/finding/place.h"
#include "tool/finding/record.h"
#include "tool/symbols/symbolizer.h"
#include "tool/text/report.h"

namespace belay::tool {

int renderRecord(bool color) {
  const llvm::ExitOnError orExit("belay: error: cannot read the finding: ");
  const auto input = orExit(llvm::errorOrToExpected(llvm::MemoryBuffer::getSTDIN()));
  Finding finding = orExit(parseRecord(input->getBuffer()));
  Symbolizer symbolizer;
  symbolizer.symbolize(finding);
  llvm::outs() << llvm::format_hex_no_prefix(fingerprintOf(finding), 16) << '\n';
  printReport(finding, *llvm::vfs::getRealFileSystem(), color, llvm::outs());
  return 0;
}

}  // namespace belay::tool
