// Calls that take a list of buffers, and what any call that receives has set.
#include <sys/socket.h>
#include <sys/uio.h>

#include <poll.h>
#include <climits>
#include <cwchar>

#include "abi/entry_points.h"
#include "runtime/checks/access.h"
#include "runtime/checks/deed.h"
#include "runtime/checks/unset_uses.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {
namespace {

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

bool takesMessage(Action action) { return action >= Action::SendMessage; }

std::span<const iovec> partsOf(Action action, Address list, std::uint64_t count) {
  if (!takesMessage(action)) return readable<iovec>(list, count);
  const std::span<const msghdr> message = readable<msghdr>(list, 1);
  return message.empty() ? std::span<const iovec>()
                         : readable<iovec>(addressOf(message[0].msg_iov), message[0].msg_iovlen);
}

class ListChecker {
 public:
  explicit ListChecker(const Deed& deed) : deed_(deed), element_{.number = deed.buffer.argument->number} {}

  void checkParts() {
    const bool write = receivesParts(deed_.action);
    Operand list = deed_.buffer;
    const std::uint64_t count = deed_.count <= IOV_MAX ? deed_.count : 0;
    if (!fits(list, takesMessage(deed_.action) ? sizeof(msghdr) : count * sizeof(iovec), false)) return;
    if (!takesMessage(deed_.action)) checkSet(list, count * sizeof(iovec), abi::UseKind::Output);
    for (const msghdr& message : readable<msghdr>(list.value, takesMessage(deed_.action) ? 1 : 0)) {
      if (message.msg_name != nullptr) fits(elementAt(&message.msg_name), message.msg_namelen, write);
      if (message.msg_control != nullptr) fits(elementAt(&message.msg_control), message.msg_controllen, write);
      if (message.msg_iovlen <= IOV_MAX) fits(elementAt(&message.msg_iov), message.msg_iovlen * sizeof(iovec), false);
    }
    for (const iovec& part : partsOf(deed_.action, list.value, count)) {
      const Operand bytes = elementAt(&part.iov_base);
      if (fits(bytes, part.iov_len, write) && !write) checkSet(bytes, part.iov_len, abi::UseKind::Output);
    }
  }

  void checkStrings() {
    Operand list = deed_.buffer;
    const std::uint64_t room = roomOf(list);
    for (std::uint64_t offset = 0;; offset += sizeof(Address)) {
      if (offset + sizeof(Address) > room) {
        reportOverrun(deed_, list, offset + sizeof(Address), false, room != 0 ? "unterminated" : "");
        return;
      }
      const Address value = *at<const Address>(list.value + offset);
      if (value > abi::kAddressMask) checkSet(list, offset + sizeof(Address), abi::UseKind::String);
      if (value == 0 || value > abi::kAddressMask) return;
      Deed string{deed_.site, Action::ReadString, deed_.unit, elementAt(at<void>(list.value + offset)),
                  {},         kUnlimited,         0,          deed_.frame};
      checkStringCall(string);
    }
  }

  /// The kernel reads no events where the descriptor is negative, and never the results.
  void checkPolls() {
    Operand list = deed_.buffer;
    const std::uint64_t count = std::min(deed_.count, std::min(roomOf(list), kLargestShadowed) / sizeof(pollfd));
    if (!checksUnset(*deed_.site) || !blockOf(list.provenance).exists()) return;
    for (const pollfd& entry : std::span(at<const pollfd>(list.value), count)) {
      const std::uint64_t size = entry.fd < 0 ? sizeof entry.fd : offsetof(pollfd, revents);
      checkSet({list.argument, addressOf(&entry), list.provenance}, size, abi::UseKind::String);
    }
  }

 private:
  Operand elementAt(const void* location) const {
    const Address value = *at<const Address>(addressOf(location));
    return {&element_, value, abi::belay_recall(value, addressOf(location), abi::kBothBounds)};
  }

  bool fits(Operand operand, std::uint64_t size, bool write) const {
    if (size == 0 || size <= roomOf(operand)) return true;
    reportOverrun(deed_, operand, size, write);
    return false;
  }

  void checkSet(const Operand& operand, std::uint64_t size, abi::UseKind use) const {
    if (!checksUnset(*deed_.site)) return;
    Finding finding{.kind = Kind::Uninitialized, .caller = deed_.caller()};
    deed_.blame(finding, deed_.buffer);
    checkBytesSet(finding, use, blockOf(operand.provenance).exists() ? operand.provenance : Provenance::ByValue,
                  {operand.value, operand.value + std::min(size, kLargestShadowed)});
  }

  const Deed& deed_;
  abi::Argument element_;  // it has no text of its own
};

/// No further than the block goes, since a faulty call is not always cut short.
void markReceived(Address start, std::uint64_t size) {
  markSet(start, std::min(size, std::max(recordAt(start).end(), start) - start));
}

void markParts(Action action, Address list, std::uint64_t count, std::uint64_t size) {
  for (const iovec& part : partsOf(action, list, count)) {
    markReceived(addressOf(part.iov_base), std::min(part.iov_len, size));
    size -= std::min(part.iov_len, size);
  }
  if (!takesMessage(action)) return;
  const msghdr& message = *at<msghdr>(list);
  markReceived(addressOf(message.msg_name), message.msg_namelen);
  markReceived(addressOf(message.msg_control), message.msg_controllen);
  markSet(addressOf(&message.msg_controllen), sizeof message.msg_controllen);
  markSet(addressOf(&message.msg_flags), sizeof message.msg_flags);
}

}  // namespace

void checkListCall(const Deed& deed) {
  switch (deed.action) {
    case Action::ReadStrings: ListChecker(deed).checkStrings(); break;
    case Action::ReadPolls: ListChecker(deed).checkPolls(); break;
    default: ListChecker(deed).checkParts();
  }
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_received(Action action, std::uint32_t unit, Address buffer, std::uint64_t count, std::uint64_t size) {
  if (buffer == 0 || static_cast<std::int64_t>(size) < 0) return;
  if (receivesParts(action)) {
    markParts(action, buffer, count, size);
    return;
  }
  if (action == Action::WriteString && size != 0) {
    size = (unit == 1 ? strnlen(at<char>(buffer), size - 1) : wcsnlen(at<wchar_t>(buffer), size - 1)) + 1;
  }
  markReceived(buffer, std::min(size, kLargestShadowed) * unit);
}

}  // namespace belay::abi
