// Says on standard error how far long work has come. Short work shows nothing.
#pragma once

#include <llvm/Support/Parallel.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <utility>

namespace belay::tool {

class Progress {
 public:
  Progress(const char* task, std::size_t total) : task_(task), total_(total) {}
  ~Progress() { hide(); }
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
  void forEach(llvm::function_ref<void(std::size_t)> work, llvm::function_ref<void()> afterBatch = [] {}) {
    for (std::size_t done = 0; done < total_; done += kBatch) {
      show(done);
      llvm::parallelFor(done, std::min(done + kBatch, total_), work);
      afterBatch();
    }
  }

  /// `take` gets, in order, each text that `write` has made in some thread.
  void writeEach(llvm::function_ref<void(std::size_t, llvm::raw_ostream&)> write,
                 llvm::function_ref<void(llvm::StringRef)> take) {
    std::vector<std::string> texts(kBatch);
    const auto writeOne = [&](std::size_t index) {
      llvm::raw_string_ostream out(texts[index % kBatch]);
      out.SetBuffered();
      write(index, out);
      out.flush();
    };
    forEach(writeOne, [&] {
      if (llvm::outs().is_displayed()) hide();
      for (std::string& text : texts) {
        if (!text.empty()) take(text);
        text.clear();
      }
    });
  }

 private:
  void hide() {
    if (std::exchange(isShown_, false) && isOnTerminal_) llvm::errs() << "\r\x1b[K";
  }

  static constexpr std::size_t kBatch = 1024;
  using Clock = std::chrono::steady_clock;

  const char* task_;
  std::size_t total_;
  bool isOnTerminal_ = llvm::errs().is_displayed();
  bool isShown_ = false;
  Clock::time_point due_;
};

}  // namespace belay::tool
