// Containers of each sort on nested resources, with pieces that one thread takes and another gives back.
// flags: -std=c++17 -pthread
#include <algorithm>
#include <deque>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <random>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "../Inputs/twin.h"

/// First fit, with a header before each piece. Neighbours are joined.
class FirstFit : public std::pmr::memory_resource {
 public:
  FirstFit() : storage_(new Header[kUnits]) { storage_[0] = {kUnits, true}; }

 private:
  static constexpr std::size_t kUnits = 1 << 17;

  struct alignas(64) Header {
    std::size_t units;
    bool isFree;
  };

  void* do_allocate(std::size_t size, std::size_t alignment) override {
    const std::lock_guard locked(lock_);
    const std::size_t units = (size + alignment - 1) / sizeof(Header) + 2;
    for (Header *at = storage_.get(), *end = at + kUnits; at != end; at += at->units) {
      while (at->isFree && at + at->units != end && at[at->units].isFree) at->units += at[at->units].units;
      if (!at->isFree || at->units < units) continue;
      if (at->units > units) at[units] = {at->units - units, true};
      *at = {units, false};
      Header* piece = at + 1 + (-reinterpret_cast<std::uintptr_t>(at + 1) & (alignment - 1)) / sizeof(Header);
      if (piece != at + 1) piece[-1] = {static_cast<std::size_t>(piece - at - 1), true};
      return piece;
    }
    throw std::bad_alloc();
  }

  void do_deallocate(void* piece, std::size_t, std::size_t) override {
    const std::lock_guard locked(lock_);
    Header* header = static_cast<Header*>(piece) - 1;
    (header->isFree ? header - header->units : header)->isFree = true;
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::unique_ptr<Header[]> storage_;
  std::mutex lock_;
};

static std::mutex mailLock;

static void work(std::pmr::memory_resource* resource, std::pmr::deque<std::pmr::string>& mail, unsigned seed) {
  std::minstd_rand random(seed);
  std::pmr::unordered_map<unsigned, std::pmr::vector<short>> rows(resource);
  for (int round = 0; round < 3000; ++round) {
    auto& row = rows[random() % 40];
    row.insert(row.begin() + random() % (row.size() + 1), random() % 4, static_cast<short>(random()));
    row.shrink_to_fit();
    std::stable_sort(row.begin(), row.end());
    std::reverse(row.begin(), row.end());
    REQUIRE(row.empty() || row.back() <= row.front());
    if (round % 9 == 0) rows.erase(random() % 40);
    std::pmr::string text(random() % 70, 'x', resource);
    const std::lock_guard locked(mailLock);
    mail.push_front(std::move(text += "y"));
    if (mail.size() < 50) continue;
    REQUIRE(mail.back().rfind('y') == mail.back().size() - 1);
    mail.pop_back();
  }
}

static void share(std::pmr::memory_resource* resource) {
  std::pmr::deque<std::pmr::string> mail(resource);
  std::thread other(work, resource, std::ref(mail), 1);
  work(resource, mail, 2);
  other.join();
}

int main() {
  FirstFit own;
  share(&own);
  for (std::pmr::memory_resource* upstream :
       {std::pmr::new_delete_resource(), &static_cast<std::pmr::memory_resource&>(own)}) {
    std::pmr::synchronized_pool_resource pool(upstream);
    share(&pool);
    std::pmr::synchronized_pool_resource onPool(&pool);
    share(&onPool);
  }
  share(&own);

  auto* number = static_cast<long*>(own.allocate(sizeof(long)));
  if (FAULT) own.deallocate(number, sizeof(long));
  *number = 1;  // expect: use-after-free
}
