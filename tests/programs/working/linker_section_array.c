// Separate globals in one section are walked as an array, from the linker's symbols or from the first of them.
#include "../Inputs/twin.h"

struct command {
  const char* name;
  long code;
};

#define COMMAND(name, code) __attribute__((section("commands"), used)) struct command name = {#name, code}

COMMAND(first, 1);
COMMAND(second, 2);
COMMAND(third, 4);

extern struct command __start_commands[], __stop_commands[];

int main(void) {
  long sum = 0;
  REQUIRE(gap(__start_commands, __stop_commands) == 3 * sizeof(struct command));
  for (struct command* at = __start_commands; at < __stop_commands; at++) sum += ((struct command*)hidden(at))->code;
  REQUIRE(sum == 7);
  REQUIRE(hidden(&first) == __start_commands && ((struct command*)hidden(&first))[2].code == 4);
  REQUIRE(__stop_commands[opaque(-1)].name[0] == 't');
}
