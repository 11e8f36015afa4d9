// Nothing but malloc and free, of small blocks.
//
//   allocation alone     one thread
//   allocation passed    two threads, each of which frees what the other allocated
//   allocation large     4 GiB, all live at once
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <thread>

namespace {

constexpr int kBatch = 4096, kRounds = 2500;

struct Block {
  Block* next;
  long number;
};

Block* makeList(long count) {
  Block* first = nullptr;
  for (long number = 0; number < count; ++number) {
    auto* block = static_cast<Block*>(std::malloc(16 + number * 37 % 225));
    *block = {first, number};
    first = block;
  }
  return first;
}

long freeList(Block* first) {
  long sum = 0;
  while (first != nullptr) {
    Block* next = first->next;
    sum += first->number;
    std::free(first);
    first = next;
  }
  return sum;
}

/// Waits for the other thread, and returns what that one gave.
Block* trade(Block* given) {
  static std::mutex mutex;
  static std::condition_variable traded;
  static Block *offer, *answer;
  std::unique_lock lock(mutex);
  traded.wait(lock, [] { return answer == nullptr; });
  Block** taken = offer == nullptr ? &answer : &offer;
  (offer == nullptr ? offer : answer) = given;
  traded.notify_all();
  traded.wait(lock, [taken] { return *taken != nullptr; });
  Block* result = *taken;
  *taken = nullptr;
  traded.notify_all();
  return result;
}

long churn(bool trades) {
  long sum = 0;
  for (int round = 0; round < kRounds; ++round) sum += freeList(trades ? trade(makeList(kBatch)) : makeList(kBatch));
  return sum;
}

}  // namespace

int main(int count, char** words) {
  const std::string_view mode = count == 2 ? words[1] : "";
  if (mode == "large") return std::printf("%ld\n", freeList(makeList((4L << 30) / 128))) < 0 ? 1 : 0;
  if (mode != "alone" && mode != "passed") return 2;
  std::thread other;
  if (mode == "passed") other = std::thread(churn, true);
  std::printf("%ld\n", churn(other.joinable()));
  if (other.joinable()) other.join();
}
