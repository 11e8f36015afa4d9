#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "tool/finding/place.h"
#include "tool/formats/formats.h"
#include "tool/results/progress.h"
#include "tool/text/glyphs.h"
#include "tool/text/report.h"
#include "tool/text/short_stack.h"
#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

using llvm::formatv;

constexpr std::size_t kListed = 5;
constexpr std::size_t kWidth = 96, kChartRows = 8, kFlameRows = 16, kBarWidth = 40;

std::vector<std::string> describeHits(const Fault& fault, llvm::ArrayRef<Process> processes) {
  const std::size_t count = fault.processes.size();
  std::vector<std::string> lines{
      formatv("{0} in {1} process{2}", counted(fault.count, "time"), count, count == 1 ? "" : "es")};
  for (const std::uint32_t process : llvm::ArrayRef(fault.processes).take_front(kListed))
    lines.push_back(processes[process].name());
  if (count > kListed) lines.push_back(formatv("... and {0} more", count - kListed));
  return lines;
}

std::size_t scaled(std::uint64_t part, std::uint64_t whole, std::size_t size) {
  return whole == 0
             ? 0
             : std::min<unsigned __int128>(((static_cast<unsigned __int128>(part) * size) + (whole / 2)) / whole, size);
}

std::string timeAt(const HeapProfile& profile, std::uint64_t step) {
  const double milliseconds = static_cast<double>(step * profile.stepNanoseconds) / 1e6;
  return milliseconds < 1000 ? formatv("{0:f1} ms", milliseconds).str()
                             : formatv("{0:f1} s", milliseconds / 1000).str();
}

void printLevels(const HeapProfile& profile, llvm::raw_ostream& out) {
  constexpr const char* kEighths[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::size_t kColumns = kWidth - 12;
  const llvm::ArrayRef<std::uint64_t> levels = profile.levels;
  out << "\nLive bytes over time\n";
  for (std::size_t row = kChartRows; row-- > 0;) {
    std::string line = formatv("{0,10} |", row + 1 == kChartRows ? amount(profile.peak) : "");
    for (std::size_t column = 0; column < kColumns; ++column) {
      const std::size_t first = column * levels.size() / kColumns;
      const auto steps =
          levels.slice(first, std::max<std::size_t>(((column + 1) * levels.size() / kColumns) - first, 1));
      const std::size_t eighths = scaled(std::ranges::max(steps), profile.peak, 8 * kChartRows);
      line += kEighths[std::clamp(eighths, 8 * row, (8 * row) + 8) - (8 * row)];
    }
    out << llvm::StringRef(line).rtrim() << '\n';
  }
  out << formatv("{0,10} +", 0) << std::string(kColumns, '-') << '\n'
      << llvm::right_justify(timeAt(profile, levels.size()), kWidth) << '\n';
}

void drawFlame(const Flame& flame, std::uint64_t before, std::uint64_t whole,
               llvm::MutableArrayRef<std::pair<std::string, std::size_t>> rows) {
  const std::size_t left = scaled(before, whole, kWidth);
  const std::size_t right = scaled(before + flame.bytes, whole, kWidth);
  if (rows.empty() || right < left + 2 || left < rows.front().second) return;
  auto& [line, column] = rows.front();
  line += std::string(left - column, ' ') + '[';
  column = left + 1;
  const std::string label = flame.name + " " + amount(flame.bytes);
  for (llvm::StringRef rest = label; !rest.empty();) {
    const Glyph glyph = takeGlyph(rest);
    if (column + glyph.width >= right) break;
    line += glyph.shown;
    column += glyph.width;
  }
  line += std::string(right - 1 - column, ' ') + ']';
  column = right;
  for (const Flame& callee : flame.callees) {
    drawFlame(callee, before, whole, rows.drop_front());
    before += callee.bytes;
  }
}

void printSite(const Heap& heap, const HeapSite& site, const std::string& figures, llvm::raw_ostream& out) {
  out << "  " << figures << '\n';
  for (const std::string& line : shortStack(heap.stackOf(site), kListed)) out << "      " << printable(line) << '\n';
}

void printPeak(const Heap& heap, llvm::raw_ostream& out) {
  out << "\nThe peak by call stack\n";
  const Flame flame = heap.flameAtPeak();
  std::pair<std::string, std::size_t> rows[kFlameRows];
  drawFlame(flame, 0, flame.bytes, rows);
  for (const auto& [line, width] : rows) out << line << (width != 0 ? "\n" : "");
  out << '\n';
  std::vector<const HeapSite*> sites;
  for (const HeapSite& site : heap.profile.sites) {
    if (site.bytesAtPeak != 0 && !site.stack.empty()) sites.push_back(&site);
  }
  std::ranges::stable_sort(sites, std::greater(), &HeapSite::bytesAtPeak);
  for (const HeapSite* site : llvm::ArrayRef(sites).take_front(kListed)) {
    printSite(heap, *site,
              formatv("{0} ({1}%)", amount(site->bytesAtPeak), scaled(site->bytesAtPeak, flame.bytes, 100)), out);
  }
}

void printSizes(llvm::ArrayRef<std::uint64_t> sizes, llvm::raw_ostream& out) {
  out << "\nBlock sizes\n";
  for (const auto& [power, count] : llvm::enumerate(sizes)) {
    if (count == 0) continue;
    const std::size_t length = std::max<std::size_t>(scaled(count, std::ranges::max(sizes), kBarWidth), 1);
    out << formatv("  up to {0,10} {1,11} {2}\n", amount(std::uint64_t{1} << power), count, std::string(length, '#'));
  }
}

std::string share(std::size_t reached, std::size_t all) {
  return formatv("{0} of {1} ({2}%)", reached, counted(all, "line"), all == 0 ? 100 : reached * 100 / all);
}

}  // namespace

void printFindings(const Survey& survey, bool color, llvm::raw_ostream& out) {
  const auto print = [&](std::size_t index, llvm::raw_ostream& own) {
    const Fault& fault = survey.faults[index];
    if (fault.isInBaseline) return;
    printReport(fault.entry->finding, fault.entry->sources, color, own,
                {{"seen", describeHits(fault, survey.sightings.processes)}, {"id", {fault.id()}}});
  };
  Progress("writing findings", survey.faults.size()).writeEach(print, [&](llvm::StringRef text) { out << text; });
  out << "belay: " << survey.summary() << '\n';
}

void printHeap(const Heap& heap, llvm::raw_ostream& out) {
  const HeapProfile& profile = heap.profile;
  out << printable(heap.process.name()) << ", " << heap.state << '\n'
      << formatv("Peak {0} ({1}) after {2}; {3} live {4}\n", amount(profile.peak), bytes(profile.peak),
                 timeAt(profile, profile.peakStep), amount(profile.bytes),
                 heap.state == "still running" ? "now" : "at the end");
  printLevels(profile, out);
  printPeak(heap, out);
  printSizes(profile.sizes, out);
  const std::vector<const HeapSite*> growing = heap.growing();
  out << "\nSites that keep growing" << (growing.empty() ? ": none\n" : "\n");
  for (const HeapSite* site : llvm::ArrayRef(growing).take_front(kListed)) {
    printSite(heap, *site,
              formatv("grew by {0}; holds {1} in {2}", amount(site->growth()), amount(site->bytes),
                      counted(site->blocks, "block")),
              out);
  }
}

void printCoverage(llvm::ArrayRef<CoveredFile> files, llvm::raw_ostream& out) {
  std::size_t reached = 0;
  std::size_t all = 0;
  for (const CoveredFile& file : files) {
    reached += file.linesReached();
    all += file.lines.size();
    out << printable(file.name) << ": " << share(file.linesReached(), file.lines.size());
    const char* separator = "; never reached: ";
    for (const auto& [first, last] : file.gaps()) {
      out << std::exchange(separator, ", ") << first << (last != first ? "-" + std::to_string(last) : "");
    }
    out << '\n';
  }
  out << "belay: the runs reached " << share(reached, all) << " in " << counted(files.size(), "file") << '\n';
}

void writeLcov(llvm::ArrayRef<CoveredFile> files, llvm::raw_ostream& out) {
  for (const CoveredFile& file : files) {
    out << "SF:" << printable(file.path) << '\n';
    for (const auto& [line, symbol] : llvm::make_first_range(file.functions))
      out << "FN:" << line << ',' << printable(symbol) << '\n';
    for (const auto& [function, count] : file.functions)
      out << "FNDA:" << count << ',' << printable(function.second) << '\n';
    out << "FNF:" << file.functions.size()
        << "\nFNH:" << llvm::count_if(file.functions, [](const auto& function) { return function.second != 0; })
        << '\n';
    for (const auto& [line, count] : file.lines) out << "DA:" << line << ',' << count << '\n';
    out << "LF:" << file.lines.size() << "\nLH:" << file.linesReached() << "\nend_of_record\n";
  }
}

}  // namespace belay::tool
