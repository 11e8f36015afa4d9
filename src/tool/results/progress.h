// Says on standard error how far long work has come. Short work shows nothing.
#pragma once

#include <llvm/Support/Parallel.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>

namespace belay::tool {

class Progress {
 public:
  Progress(const char* task, std::size_t total) : task_(task), total_(total) {}
  ~Progress() {
    if (isShown_ && isOnTerminal_) llvm::errs() << "\r\x1b[K";
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(std::size_t done) {
    using namespace std::chrono_literals;
    static const Clock::time_point kStart = Clock::now();
    const Clock::time_point now = Clock::now();
    if (now < kStart + 500ms || now < due_) return;
    due_ = now + (isOnTerminal_ ? 100ms : 2s);
    isShown_ = true;
    llvm::errs() << (isOnTerminal_ ? "\r" : "") << "belay: " << task_ << ": " << done << " of " << total_
                 << (isOnTerminal_ ? "" : "\n");
  }

  /// Calls `work` with each number below the total, from several threads.
  void forEach(llvm::function_ref<void(std::size_t)> work) {
    constexpr std::size_t kBatch = 1024;
    for (std::size_t done = 0; done < total_; done += kBatch) {
      show(done);
      llvm::parallelFor(done, std::min(done + kBatch, total_), work);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  const char* task_;
  std::size_t total_;
  bool isOnTerminal_ = llvm::errs().is_displayed();
  bool isShown_ = false;
  Clock::time_point due_;
};

}  // namespace belay::tool
