// with: declarations/Inputs/definitions.c
// flags: -w
#include "../Inputs/twin.h"

struct settings {
  int width, height;
#ifdef MENDED
  int depth;
#endif
};

extern PICK(long, int) counter;                           // expect: decl-conflict
extern PICK(int, float) ratio;                            // expect: decl-conflict
extern PICK(char*, long) total;                           // expect: decl-conflict
extern int table[PICK(8, 4)];                             // expect: decl-conflict
extern PICK(short, int) spare[];                          // expect: decl-conflict
extern int grid[][PICK(2, 3)];                            // expect: decl-conflict
extern char PICK(*name, name[]);                          // expect: decl-conflict
extern char PICK(title[], *title);                        // expect: decl-conflict
extern struct settings settings;                          // expect: decl-conflict
extern _Thread_local PICK(short, int) depth;              // expect: decl-conflict
extern PICK(int, long) mine __asm__("other_label");       // expect: decl-conflict
extern int PICK(negate, negate(int));                     // expect: decl-conflict
extern PICK(int limit(void), const unsigned limit);       // expect: decl-conflict

int main(void) {
  extern PICK(double, int) colour;  // expect: decl-conflict
  const void* used[] = {&counter, &ratio,    &total, table, spare,   grid,   &name,
                        &title,   &settings, &depth, &mine, &negate, &limit, &colour};
  hidden(used);
}
