// flags: -fno-pie -no-pie
// with: Inputs/each_storage.c
// status: 23
// The checks work in a program at a fixed address.
void misuse_each_storage(void);

int main(void) { misuse_each_storage(); }
