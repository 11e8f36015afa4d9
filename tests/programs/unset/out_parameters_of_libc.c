// flags: -lm
// The C library fills its caller's structs, scalars and buffers, and blocks of its own.
#define _GNU_SOURCE
#include <dirent.h>
#include <math.h>
#include <poll.h>
#include <regex.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#include "../Inputs/unset.h"

static void system_calls(void) {
  struct stat status;
  struct timespec now;
  struct rlimit limit;
  struct utsname system;
  char path[4096];
  REQUIRE(stat(".", &status) == 0 && S_ISDIR(status.st_mode) && status.st_mtim.tv_nsec >= 0);
  REQUIRE(clock_gettime(CLOCK_REALTIME, &now) == 0 && now.tv_nsec < 1000000000);
  REQUIRE(getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur <= limit.rlim_max);
  REQUIRE(uname(&system) == 0 && strlen(system.machine) > 0 && getcwd(path, sizeof path) && strlen(path) > 0);

  int ends[2], waiting;
  REQUIRE(pipe(ends) == 0 && write(ends[1], "x", 1) == 1 && ioctl(ends[0], FIONREAD, &waiting) == 0 && waiting == 1);
  struct pollfd watch;
  watch.fd = ends[0], watch.events = POLLIN;
  REQUIRE(poll(&watch, 1, 0) == 1 && watch.revents == POLLIN);
  fd_set readable;
  FD_ZERO(&readable);
  FD_SET(ends[0], &readable);
  REQUIRE(select(ends[0] + 1, &readable, NULL, NULL, NULL) == 1 && FD_ISSET(ends[0], &readable));
  close(ends[0]), close(ends[1]);

  struct sigaction old;
  REQUIRE(sigaction(SIGUSR1, NULL, &old) == 0);
  use(old.sa_flags), use(old.sa_handler == SIG_DFL);
  DIR* folder = opendir(".");
  for (struct dirent* entry; (entry = readdir(folder));) use(strlen(entry->d_name) + entry->d_type);
  closedir(folder);
}

static void parsing(void) {
  for (int value = 0; value < 256; value++) {
    char text[16], word[16];
    unsigned char first, second;
    short number;
    snprintf(text, sizeof text, "%d %d w %d", value, value, value * 257);
    REQUIRE(sscanf(text, "%hhu %hhu %15s %hd", &first, &second, word, &number) == 4);
    REQUIRE(first == value && second == value && strcmp(word, "w") == 0 && (number & 0xff) == value);
  }
  char *end, *rest, list[] = "a,b", *made;
  int exponent;
  double whole;
  wchar_t wide[8];
  REQUIRE(strtol("12x", &end, 10) == 12 && *end == 'x' && strtok_r(list, ",", &rest) && *rest == 'b');
  REQUIRE(frexp(opaque(8), &exponent) == 0.5 && exponent == 4 && modf(opaque(3), &whole) == 0 && whole == 3);
  REQUIRE(mbstowcs(wide, "abc", 8) == 3 && wcslen(wide) == 3 && asprintf(&made, "%d", 42) == 2 && strlen(made) == 2);
  REQUIRE(div(opaque(7), 2).rem == 1 && ldiv(opaque(7), 2).quot == 3);
  free(made);

  regex_t pattern;
  regmatch_t groups[2];
  REQUIRE(regcomp(&pattern, "a(b+)", REG_EXTENDED) == 0 && pattern.re_nsub == 1);
  REQUIRE(regexec(&pattern, "xabb", 2, groups, 0) == 0 && groups[1].rm_so == 2 && groups[1].rm_eo == 4);
  regfree(&pattern);
}

static void lines_and_times(void) {
  char text[] = "one\na line that is longer than the block\n", *line = malloc(8), stamp[32];
  size_t capacity = 8;
  FILE* stream = fmemopen(text, strlen(text), "r");
  for (ssize_t length; (length = getline(&line, &capacity, stream)) > 0;) test_each(line, length + 1);
  free(line), fclose(stream);

  const time_t moment = 86400 * 400;
  struct tm parts;
  REQUIRE(localtime_r(&moment, &parts) && parts.tm_year == 71 && parts.tm_isdst >= 0);
  REQUIRE(strftime(stamp, sizeof stamp, "%Y", &parts) == 4 && strcmp(stamp, "1971") == 0);
}

int main(void) { system_calls(), parsing(), lines_and_times(); }
