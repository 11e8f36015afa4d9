// flags: -static-pie
// with: Inputs/each_storage.c
// status: 23
// The checks work in a static program that is loaded anywhere.
void misuse_each_storage(void);

int main(void) { misuse_each_storage(); }
