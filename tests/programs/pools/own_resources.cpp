// A program's own resources: those that keep their pieces, and those that only pass them on.
// flags: -std=c++17
#include <cstring>
#include <list>
#include <memory_resource>

#include "../Inputs/twin.h"

struct Resource : std::pmr::memory_resource {
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

template <std::size_t kSize>
class FreeList : public Resource {
 public:
  char* reclaim() {
    used_ = 0;
    free_ = nullptr;
    return storage_;
  }

  int freeCount() const {
    int count = 0;
    for (const Link* link = free_; link != nullptr; link = link->next) ++count;
    return count;
  }

 private:
  struct Link {
    Link* next;
  };

  void* do_allocate(std::size_t, std::size_t) override {
    if (free_ == nullptr) return storage_ + kSize * used_++;
    Link* first = free_;
    free_ = first->next;
    return first;
  }
  void do_deallocate(void* piece, std::size_t, std::size_t) override { free_ = new (piece) Link{free_}; }

  alignas(16) char storage_[kSize * 8];
  std::size_t used_ = 0;
  Link* free_ = nullptr;
};

struct Arena {
  alignas(16) char storage[512];
  std::size_t used = 0;

  NOINLINE void* take(std::size_t size) { return storage + (used += size) - size; }
};

static Arena shared;

struct Adaptor : Resource {
  void* do_allocate(std::size_t size, std::size_t) override { return shared.take(size); }
  void do_deallocate(void*, std::size_t, std::size_t) override {}
};

struct Forwarder : Resource {
  memory_resource* upstream = nullptr;

  void* do_allocate(std::size_t size, std::size_t alignment) override { return upstream->allocate(size, alignment); }
  void do_deallocate(void* piece, std::size_t size, std::size_t alignment) override {
    upstream->deallocate(piece, size, alignment);
  }
};

static void churn(std::pmr::memory_resource& resource) { std::pmr::list<long> jobs({1, 2, 3}, &resource); }

int main() {
  FreeList<32> pool;
  {
    std::pmr::list<long> jobs({1, 2, 3}, &pool);
    long& last = jobs.back();
    if (FAULT) jobs.pop_back();
    last = 7;  // expect: use-after-free
    jobs.push_back(4);
    REQUIRE(jobs.back() == 4);
  }
  REQUIRE(pool.freeCount() >= 3);
  std::memset(hidden(pool.reclaim() + 32), 0, 64);

  Adaptor adaptor;
  churn(adaptor);
  shared.used = 24;
  std::memset(shared.take(100), 0, 100);

  std::pmr::monotonic_buffer_resource monotonic(shared.storage, sizeof shared.storage);
  Forwarder forwarder;
  forwarder.upstream = &monotonic;
  churn(forwarder);
  monotonic.release();
  churn(monotonic);
}
