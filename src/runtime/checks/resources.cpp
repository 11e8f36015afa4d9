#include "runtime/checks/resources.h"

#include <sys/stat.h>

#include <climits>

#include "abi/entry_points.h"
#include "runtime/findings/report.h"
#include "runtime/platform/modules.h"
#include "runtime/platform/text.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

/// Entries are never removed, since the same descriptors and addresses come round again.
struct Resource {
  Address key;  ///< The descriptor or the handle.
  Resource* next;
  std::atomic<const abi::Remark*> openedBy;  ///< Null while it is closed.
  TraceId trace;
  long process;
  std::uint64_t identity;
};

constexpr std::uint64_t kBuckets = 16384;
std::atomic<std::atomic<Resource*>*> buckets;

bool isDescriptor(Address key) { return key <= INT_MAX; }

/// Plain code may have closed it, and opened another under the same number or address. 0 if it is closed.
std::uint64_t identityOf(Address key) {
  if (isDescriptor(key)) {
    struct stat status{};
    return systemCall(SYS_fstat, key, &status) == 0 ? hashStep(status.st_dev, status.st_ino) | 1 : 0;
  }
  const Block block = blockOf(recordAt(key).provenance());
  return block.onHeap() && block.state == Block::State::Live ? block.origin.trace + 1 : 0;
}

Resource* find(Address key) {
  std::atomic<Resource*>* table = buckets.load();
  Resource* resource = table != nullptr ? table[hashFinish(key) % kBuckets].load() : nullptr;
  while (resource != nullptr && resource->key != key) resource = resource->next;
  return resource;
}

/// Only the thread that has opened it can be adding this key.
Resource& add(Address key) {
  if (std::atomic<Resource*>* none = nullptr; buckets.load() == nullptr) {
    buckets.compare_exchange_strong(none, allocateInternal<std::atomic<Resource*>>(kBuckets));
  }
  std::atomic<Resource*>& bucket = buckets.load()[hashFinish(key) % kBuckets];
  auto* resource = allocateInternal<Resource>();
  resource->key = key;
  while (!bucket.compare_exchange_weak(resource->next, resource)) continue;
  return *resource;
}

void reportOpen(const Resource& resource, const abi::Remark& remark) {
  char buffer[PATH_MAX];
  Text message(buffer);
  isDescriptor(resource.key) ? message << "descriptor " << resource.key << " that `" : message << "what `";
  message << remark.texts[0].get() << "` opened";
  if (isDescriptor(resource.key)) {
    char link[48];
    char target[512];
    const long length =
        systemCall(SYS_readlink, (Text(link) << "/proc/self/fd/" << resource.key).terminated(), target, sizeof target);
    if (length > 0) message << ", for " << std::string_view(target, length) << ',';
  }
  report({.kind = Kind::ResourceLeak,
          .site = &remark.site,
          .message = (message << " is never closed").view(),
          .trace = resource.trace});
}

}  // namespace

void reportOpenResources() {
  if (buckets.load() == nullptr) return;
  const long process = systemCall(SYS_getpid);
  for (const std::atomic<Resource*>& bucket : std::span(buckets.load(), kBuckets)) {
    for (Resource* resource = bucket.load(); resource != nullptr; resource = resource->next) {
      const abi::Remark* remark = resource->openedBy.exchange(nullptr);
      // The library that opened it may have been unloaded.
      if (remark != nullptr && resource->process == process && resource->identity == identityOf(resource->key) &&
          moduleAt(addressOf(remark))) {
        reportOpen(*resource, *remark);
      }
    }
  }
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_opened(const Remark* remark, Address resource) {
  constexpr Address kStandardStreams = 3;
  const std::uint64_t identity = resource >= kStandardStreams && resource <= kAddressMask ? identityOf(resource) : 0;
  if (identity == 0) return;
  Resource* known = find(resource);
  Resource& entry = known != nullptr ? *known : add(resource);
  entry.trace = captureTrace(self(), BELAY_CALLER());
  entry.process = systemCall(SYS_getpid);
  entry.identity = identity;
  entry.openedBy = remark;
}

void belay_closed(Address resource) {
  // A child of `vfork` shares the entries, but not the descriptors.
  if (Resource* entry = find(resource); entry != nullptr && entry->process == systemCall(SYS_getpid))
    entry->openedBy = nullptr;
}

}  // namespace belay::abi
