// The server of scripts/leak-server: threads answer requests over sockets, and one request loses its page.
// It prints `losing` just before that request, and `served REQUESTS RESIDENT_KIB` after each tenth of them.
//
// RUN: env BELAY_BUILD_DIR="%build" "%S"/../../scripts/leak-server --no-build 200000
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <print>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int connectionCount = 4;
constexpr long sessionCount = 1000;
// However few the requests, serving goes on for seconds after the loss.
constexpr std::chrono::milliseconds shortestTenth{400};

struct Request {
  long id;
  long length;  // of the page asked for; 0 is malformed
};

struct Reply {
  long id;
  size_t length;
};

void require(bool condition, const char* what) {
  if (condition) return;
  std::perror(what);
  std::_Exit(1);
}

// Neither retries after EINTR: a checker must not interrupt the program's calls.
template <typename Message>
void sendMessage(int socket, const Message& message) {
  require(write(socket, &message, sizeof message) == sizeof message, "write");
}

template <typename Message>
bool receiveMessage(int socket, Message& message) {
  const ssize_t size = read(socket, &message, sizeof message);
  require(size == 0 || size == sizeof message, "read");
  return size != 0;
}

/// The last page of each client: a heap of steady size whose blocks keep changing.
class Sessions {
 public:
  void remember(long id, const char* page) {
    const std::scoped_lock lock(mutex_);
    pages_.erase(id % sessionCount);
    pages_.emplace(id % sessionCount, page);
  }

 private:
  std::mutex mutex_;
  std::map<long, std::string> pages_;
};

char* render(long length) {
  char* page = new char[length + 1];
  std::memset(page, 'a', length);
  page[length] = '\0';
  return page;
}

Reply answer(const Request& request, Sessions& sessions) {
  char* page = render(request.length);
  if (request.length == 0) return {request.id, 0};  // the leak
  sessions.remember(request.id, page);
  const Reply reply{request.id, std::strlen(page)};
  delete[] page;
  return reply;
}

void serve(int socket, Sessions& sessions) {
  for (Request request{}; receiveMessage(socket, request);) sendMessage(socket, answer(request, sessions));
}

/// Sends one connection's share of the requests from `first` up to `end`.
void ask(int socket, long first, long end, long malformedId) {
  for (long id = first; id < end; id += connectionCount) {
    const Request request{id, id == malformedId ? 0 : 100 + id % 900};
    if (request.length == 0) std::fputs("losing\n", stderr);
    sendMessage(socket, request);
    Reply reply{};
    require(receiveMessage(socket, reply) && reply.id == id, "reply");
  }
}

long residentKib() {
  long total = 0;
  long resident = 0;
  require(static_cast<bool>(std::ifstream("/proc/self/statm") >> total >> resident), "/proc/self/statm");
  return resident * sysconf(_SC_PAGESIZE) / 1024;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): one fails the run, as it should
int main(int argc, char** argv) {
  const long requests = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (requests < 10) {
    std::fputs("usage: server REQUESTS, at least 10\n", stderr);
    return 2;
  }

  Sessions sessions;
  std::array<int, connectionCount> sockets{};
  std::vector<std::jthread> servers;
  for (int& socket : sockets) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0, "socketpair");
    socket = ends[0];
    servers.emplace_back(serve, ends[1], std::ref(sessions));
  }

  for (long tenth = 1; tenth <= 10; ++tenth) {
    const auto earliestEnd = std::chrono::steady_clock::now() + shortestTenth;
    const long first = requests * (tenth - 1) / 10;
    const long end = requests * tenth / 10;
    std::array<std::jthread, connectionCount> clients;
    for (int i = 0; i < connectionCount; ++i) clients[i] = std::jthread(ask, sockets[i], first + i, end, requests / 4);
    for (std::jthread& client : clients) client.join();
    std::println(stderr, "served {} {}", end, residentKib());
    if (tenth < 10) std::this_thread::sleep_until(earliestEnd);
  }
  for (const int socket : sockets) close(socket);
}
