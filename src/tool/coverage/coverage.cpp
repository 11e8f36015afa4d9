#include "tool/coverage/coverage.h"

#include <llvm/Object/ObjectFile.h>
#include <llvm/ProfileData/Coverage/CoverageMappingReader.h>
#include <llvm/ProfileData/Coverage/CoverageMappingWriter.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "abi/results.h"
#include "tool/finding/json.h"
#include "tool/results/log.h"
#include "tool/results/progress.h"
#include "tool/results/repository.h"
#include "tool/text/snippets.h"

namespace belay::tool {
namespace {

using namespace llvm;
using coverage::CoverageMapping;

struct Source {
  std::string path, root, text;
};

struct Sources {
  std::uint64_t mapHash = 0;
  std::vector<Source> files;
};

bool fields(Source& source, const auto& field) {
  return field("path", source.path) && field("root", source.root) && field("text", source.text);
}

bool fields(Sources& sources, const auto& field) {
  return field("map_hash", sources.mapHash) && field("files", sources.files);
}

/// With no counts, every line has 0.
Expected<std::unique_ptr<CoverageMapping>> load(MemoryBufferRef map, IndexedInstrProfReader* counts) {
  SmallVector<std::unique_ptr<MemoryBuffer>> buffers;
  auto binaries = coverage::BinaryCoverageReader::create(map, "", buffers);
  if (!binaries) return binaries.takeError();
  const std::vector<std::unique_ptr<coverage::CoverageMappingReader>> readers(std::move_iterator(binaries->begin()),
                                                                              std::move_iterator(binaries->end()));
  std::optional<std::reference_wrapper<IndexedInstrProfReader>> reader;
  if (counts != nullptr) reader = *counts;
  return CoverageMapping::load(readers, reader);
}

Expected<std::string> mapOf(const std::string& module) {
  auto file = object::ObjectFile::createObjectFile(module);
  if (!file) return file.takeError();
  StringMap<std::pair<std::uint64_t, StringRef>> sections;
  for (const object::SectionRef& section : file->getBinary()->sections()) {
    sections[expectedToOptional(section.getName()).value_or("")] = {
        section.getAddress(), expectedToOptional(section.getContents()).value_or("")};
  }
  const auto named = [&](InstrProfSectKind kind) {
    return sections.lookup(getInstrProfSectionName(kind, Triple::ELF));
  };
  std::string map;
  raw_string_ostream out(map);
  if (!named(IPSK_covfun).second.empty()) {
    coverage::TestingFormatWriter(named(IPSK_name).first, named(IPSK_name).second, named(IPSK_covmap).second,
                                  named(IPSK_covfun).second)
        .write(out);
  }
  return map;
}

Error addCounts(const std::string& path, InstrProfWriter& sum) {
  auto reader = InstrProfReader::create(path, *vfs::getRealFileSystem());
  if (!reader) return reader.takeError();
  if (Error error = sum.mergeProfileKind((*reader)->getProfileKind())) return error;
  for (NamedInstrProfRecord& record : **reader) sum.addRecord(std::move(record), consumeError);
  return (*reader)->getError();
}

class Merger {
 public:
  explicit Merger(const Folders& folders) : folders_(folders) {}

  Error addModule(const std::string& sourcesPath) {
    Expected<std::string> json = readLine(sourcesPath, "sources");
    Expected<Sources> sources = json ? fromJson<Sources>(*json, "sources") : json.takeError();
    if (!sources || sources->files.empty()) return sources.takeError();
    const auto map = MemoryBuffer::getFile(StringRef(sourcesPath).rsplit('.').first + abi::kCoverageMapSuffix);
    if (!map || xxh3_64bits((*map)->getBuffer()) != sources->mapHash)
      return createStringError("its map is missing or damaged");
    InstrProfWriter sum;
    for (const std::string& path :
         folders_.files(abi::kCoverageCountsSuffix, (sys::path::stem(sourcesPath) + ".").str())) {
      // A process that is running, or was killed, has written none.
      if (std::uint64_t size = 0; !sys::fs::file_size(path, size) && size == 0) continue;
      if (Error error = addCounts(path, sum)) warnOf(path, std::move(error));
    }
    const auto counts = expectedToOptional(IndexedInstrProfReader::create(sum.writeBuffer()));
    const auto mapping = expectedToOptional(load(**map, counts ? counts->get() : nullptr));
    if (!mapping) return createStringError("its map cannot be read");
    for (const Source& source : sources->files) add(source, **mapping);
    return Error::success();
  }

  std::vector<CoveredFile> take() {
    std::optional<std::string> folder;
    for (const CoveredFile& file : make_second_range(files_)) {
      if (file.name == file.path) folder = commonFolder(folder.value_or(file.path), file.path);
    }
    std::vector<CoveredFile> all;
    for (CoveredFile& file : make_second_range(files_)) {
      file.name = relativeTo(folder.value_or(""), file.name).str();
      if (!file.lines.empty()) all.push_back(std::move(file));
    }
    std::ranges::stable_sort(all, {}, &CoveredFile::name);
    return all;
  }

 private:
  void add(const Source& source, const CoverageMapping& mapping) {
    // The same file may lie elsewhere on another machine. Another edition of it is another file.
    const StringRef name = relativeTo(source.root, source.path);
    const StringRef key = source.root.empty() && !source.text.empty() ? sys::path::filename(name) : name;
    CoveredFile& file =
        files_.try_emplace({key.str(), xxh3_64bits(source.text)}, CoveredFile{source.path, name.str(), source.text})
            .first->second;
    const coverage::CoverageData data = mapping.getCoverageForFile(source.path);
    if (data.empty()) return;
    for (const coverage::LineCoverageStats& line : coverage::getLineCoverageStats(data)) {
      if (line.isMapped()) file.lines[line.getLine()] += line.getExecutionCount();
    }
    for (const coverage::FunctionRecord& function : mapping.getCoveredFunctions(source.path)) {
      file.functions[{function.CountedRegions.front().LineStart, function.Name}] += function.ExecutionCount;
    }
  }

  const Folders& folders_;
  std::map<std::pair<std::string, std::uint64_t>, CoveredFile> files_;
};

}  // namespace

std::size_t CoveredFile::linesReached() const {
  return count_if(lines, [](const auto& line) { return line.second != 0; });
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> CoveredFile::gaps() const {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> found;
  bool isOpen = false;
  for (const auto& [line, count] : lines) {
    if (count == 0 && !isOpen) found.emplace_back(line, line);
    isOpen = count == 0;
    if (isOpen) found.back().second = line;
  }
  return found;
}

std::vector<CoveredFile> readCoverage(const Folders& folders) {
  const std::vector<std::string> paths = folders.files(abi::kCoverageSourcesSuffix);
  Merger merger(folders);
  Progress progress("reading coverage", paths.size());
  for (const auto& [index, path] : enumerate(paths)) {
    progress.show(index);
    if (Error error = merger.addModule(path)) warnOf(path, std::move(error));
  }
  return merger.take();
}

Error keepCoverage(const std::string& module, const std::string& stem) {
  Expected<std::string> map = mapOf(module);
  if (!map) return map.takeError();
  Sources sources{xxh3_64bits(*map)};
  if (!map->empty()) {
    auto mapping = load(*MemoryBuffer::getMemBufferCopy(*map), nullptr);
    if (!mapping) return mapping.takeError();
    for (const StringRef path : (*mapping)->getUniqueSourceFiles()) {
      const auto text = readSource(path.str(), *vfs::getRealFileSystem());
      sources.files.push_back({path.str(), repositoryOf(path), text ? text->getBuffer().str() : ""});
    }
  }
  if (const std::error_code error = sys::fs::create_directories(sys::path::parent_path(stem), true, sys::fs::all_all))
    return errorCodeToError(error);
  if (Error error = writeWhole(stem + std::string(abi::kCoverageMapSuffix), *map)) return error;
  return writeWhole(stem + std::string(abi::kCoverageSourcesSuffix), logOf({{"sources", toJson(std::move(sources))}}));
}

}  // namespace belay::tool
