// Tables and structs that belong to the C library, some of them indexed below zero or beyond their declared end.
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <locale.h>
#include <string.h>
#include <time.h>

#include "../Inputs/twin.h"

int main(void) {
  REQUIRE(!isalpha(opaque(EOF)) && isdigit(opaque('7')) && toupper(opaque('a')) == 'A');
  REQUIRE(gmtime(&(time_t){0})->tm_year == 70 && localeconv()->decimal_point[0] == '.');
  REQUIRE(strlen(strerror(ENOENT)) > 0);
  REQUIRE(setenv("NAME", "value", 1) == 0 && getenv("NAME")[4] == 'e');
  struct dirent** entries;
  const int count = scandir("/", &entries, NULL, alphasort);
  REQUIRE(count > 2);
  for (int i = 0; i < count; i++) {
    REQUIRE(strlen(entries[i]->d_name) > 0 && entries[i]->d_name[0] != 0);
    free(entries[i]);
  }
  free(entries);
}
