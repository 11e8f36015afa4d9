#include "runtime/results/log.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <sys/utsname.h>

#include <cstring>
#include <utility>

#include "abi/results.h"
#include "runtime/platform/json_writer.h"
#include "runtime/platform/lock.h"
#include "runtime/platform/paths.h"
#include "runtime/platform/tool.h"

namespace belay::runtime {
namespace {

char folderPath[PATH_MAX];
char stem[PATH_MAX];
char logPath[PATH_MAX];
bool isMade;
bool hasWarned;
constinit Lock logLock;

/// Returns 0 or a negated error number. A line starts with its line feed, so one that was cut short spoils no other.
long append(std::string_view tag, std::string_view body, bool isFirst) {
  char buffer[96];
  Text start(buffer);
  start << (isFirst ? abi::kLogHeading : "") << '\n'
        << Digits{abi::checksumOf(body, abi::checksumOf(" ", abi::checksumOf(tag)))} << ' ' << tag << ' ';
  return runAside([&] {
    const long file = systemCall(SYS_open, logPath, O_WRONLY | O_APPEND | (isFirst ? O_CREAT | O_EXCL : 0), 0666);
    if (file < 0) return file;
    const iovec parts[] = {{buffer, start.view().size()}, {const_cast<char*>(body.data()), body.size()}};
    const long written = systemCall(SYS_writev, file, parts, std::size(parts));
    if (written < 0) return written;
    return std::cmp_equal(written, start.view().size() + body.size()) ? 0L : -ENOSPC;
  });
}

long makeLog() {
  utsname system{};
  systemCall(SYS_uname, &system);
  const long process = systemCall(SYS_getpid);
  const std::uint64_t now = timeOn(CLOCK_REALTIME);
  std::uint64_t unique = now;
  systemCall(SYS_getrandom, &unique, sizeof unique, 1 /* GRND_NONBLOCK */);
  Text(stem) << folderPath << '/' << process << '-' << Digits{unique};
  Text(logPath) << stem << abi::kLogSuffix;

  static char command[1024];
  std::size_t length = File("/proc/self/cmdline").read(command, sizeof command, 0);
  std::replace(command, command + length, '\0', ' ');
  while (length != 0 && command[length - 1] == ' ') --length;
  static char buffer[8192];
  Text description(buffer);
  JsonWriter json(description);
  json.object("", [&] {
    json.string("host", system.nodename);
    json.number("pid", process);
    json.number("started", now / 1'000'000'000);
    json.string("command", length != 0 ? std::string_view(command, length) : program_invocation_name);
  });
  const long result = append("process", description.view(), true);
  isMade = result == 0;
  return result;
}

void warnOf(long error) {
  if (error == 0 || std::exchange(hasWarned, true)) return;
  printError("belay: warning: results are missing from ");
  printError(folderPath);
  char buffer[128];
  printError((Text(buffer) << ": " << strerrordesc_np(static_cast<int>(-error)) << '\n').view());
}

}  // namespace

void openResults(std::string_view folder) {
  Text path(folderPath);
  appendAbsolute(path, folder);
  const SignalsBlocked blocked;
  long result = path.view().size() + 128 < PATH_MAX ? makeFolders(folderPath) : -ENAMETOOLONG;
  if (result == 0) result = makeLog();
  if (result != 0) die("cannot write results to ", folder, ": ", strerrordesc_np(static_cast<int>(-result)));
}

void leaveParentsResults() {
  isMade = false;
  new (&logLock) Lock;
}

bool keepsResults() { return folderPath[0] != 0; }

std::string_view resultsFolder() { return folderPath; }

std::string_view resultsStem() {
  const SignalsBlocked blocked;
  const Locked locked(logLock);
  if (!isMade) warnOf(makeLog());
  return stem;
}

void addToLog(std::string_view tag, std::string_view body) {
  if (!keepsResults()) return;
  const SignalsBlocked blocked;
  const Locked locked(logLock);
  const long result = isMade ? 0 : makeLog();
  warnOf(result != 0 ? result : append(tag, body, false));
}

}  // namespace belay::runtime
