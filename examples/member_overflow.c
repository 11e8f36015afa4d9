// This overflow never leaves the struct: it runs from one member into the next.
#include <stdio.h>
#include <string.h>

struct account {
  char name[8];
  int is_admin;
};

static void rename_account(struct account* account, const char* name) { strcpy(account->name, name); }

int main(void) {
  struct account guest = {"guest", 0};
  rename_account(&guest, "alexandra");
  printf("administrator: %s\n", guest.is_admin ? "yes" : "no");
  return 0;
}
