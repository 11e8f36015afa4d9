// The forms in which results are shown.
#pragma once

#include <llvm/Support/JSON.h>

#include "tool/coverage/coverage.h"
#include "tool/heap/heaps.h"
#include "tool/results/survey.h"

namespace belay::tool {

void printFindings(const Survey& survey, bool color, llvm::raw_ostream& out);
void printHeap(const Heap& heap, llvm::raw_ostream& out);
void printCoverage(llvm::ArrayRef<CoveredFile> files, llvm::raw_ostream& out);

/// Each fault lists up to `mostProcesses`.
void writeJson(const Survey& survey, llvm::json::OStream& json, std::size_t mostProcesses = SIZE_MAX);
void writeJson(const Heaps& heaps, llvm::json::OStream& json);
void writeJson(llvm::ArrayRef<CoveredFile> files, llvm::json::OStream& json);

void writeSarif(const Survey& survey, llvm::raw_ostream& out);
void writeLcov(llvm::ArrayRef<CoveredFile> files, llvm::raw_ostream& out);

/// One page for all three, which opens on `tab`.
void writeHtml(const Survey& survey, const Heaps& heaps, llvm::ArrayRef<CoveredFile> files, llvm::StringRef tab,
               llvm::raw_ostream& out);

}  // namespace belay::tool
