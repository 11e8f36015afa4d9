// flags: -static
// with: Inputs/each_storage.c
// status: 23
// The checks work in a static program.
void misuse_each_storage(void);

int main(void) { misuse_each_storage(); }
