#include "runtime/checks/io_calls.h"

#include <sys/socket.h>
#include <sys/uio.h>

#include <climits>

#include "abi/entry_points.h"
#include "runtime/checks/access.h"
#include "runtime/checks/unset_uses.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {
namespace {

using abi::Action;
using abi::Effect;

/// The kernel answers a bad list with an error, so reading it must not fault.
template <typename T>
std::span<const T> readable(Address start, std::uint64_t count) {
  if (count == 0 || count > IOV_MAX) return {};
  const std::uint64_t size = count * sizeof(T);
  const Record record = recordAt(start);
  const bool isThere = record.isBlank()
                           ? self().stack.holds(start, size) || (isMapped(start) && isMapped(start + size - 1))
                           : record.admits(start, size);
  return isThere ? std::span(at<const T>(start), count) : std::span<const T>();
}

std::span<const iovec> partsOf(const Effect& effect, const Address* values) {
  if (effect.count != Effect::kNone) return readable<iovec>(values[effect.buffer], values[effect.count]);
  const std::span<const msghdr> message = readable<msghdr>(values[effect.buffer], 1);
  return message.empty() ? std::span<const iovec>()
                         : readable<iovec>(addressOf(message[0].msg_iov), message[0].msg_iovlen);
}

/// No further than the block goes, since a faulty call is not always cut short.
void markReceived(Address start, std::uint64_t size) {
  markSet(start, std::min(size, std::max(recordAt(start).end(), start) - start));
}

void markParts(const Effect& effect, const Address* values, std::uint64_t size) {
  for (const iovec& part : partsOf(effect, values)) {
    markReceived(addressOf(part.iov_base), std::min(part.iov_len, size));
    size -= std::min(part.iov_len, size);
  }
  if (effect.count != Effect::kNone) return;
  const msghdr& message = *at<msghdr>(values[effect.buffer]);
  markReceived(addressOf(message.msg_name), message.msg_namelen);
  markReceived(addressOf(message.msg_control), message.msg_controllen);
  markSet(addressOf(&message.msg_controllen), sizeof message.msg_controllen);
  markSet(addressOf(&message.msg_flags), sizeof message.msg_flags);
}

}  // namespace

void checkParts(const abi::Call& call, const Address* values, CallPoint caller) {
  const Effect& effect = abi::kModels[call.model].effects[0];
  for (const iovec& part : partsOf(effect, values)) {
    const Address start = addressOf(part.iov_base);
    const Provenance provenance = abi::belay_recall(start, addressOf(&part.iov_base), abi::kBothBounds);
    const std::optional<Finding> overrun = judgeAccess(provenance, start, part.iov_len, caller);
    Finding finding = overrun.value_or(Finding{.kind = Kind::Uninitialized, .caller = caller});
    finding.site = &call.site;
    finding.argumentText = call.arguments[effect.buffer].text.get();
    if (overrun) finding.operation = operationName(effect.receives());
    blameArgument(finding, call.model, effect.buffer);
    if (overrun) {
      reportAccess(finding);
    } else if (!effect.receives() && checksUnset(call.site)) {
      checkBytesSet(finding, abi::UseKind::Output, Provenance::ByValue,
                    {start, start + std::min(part.iov_len, kLargestShadowed)});
    }
  }
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_received(std::uint32_t model, Address a, Address b, Address c, std::int64_t result) {
  const Address values[] = {a, b, c};
  const Effect& effect = kModels[model].effects[0];
  const Address buffer = values[effect.buffer];
  if (result < 0) return;
  if (effect.action == Action::ReceiveParts) {
    markParts(effect, values, result);
  } else if (effect.action == Action::ReceiveLine) {
    if (result != 0) markReceived(buffer, std::strlen(at<char>(buffer)) + 1);
  } else {
    markReceived(buffer, std::min<std::uint64_t>(result, values[effect.count]) *
                             (effect.factor != Effect::kNone ? values[effect.factor] : 1));
  }
}

}  // namespace belay::abi
