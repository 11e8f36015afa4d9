// flags: -g3 -fno-omit-frame-pointer
// with: Inputs/each_storage.c
// status: 23
// The checks work beside the user's own debug information.
void misuse_each_storage(void);

int main(void) { misuse_each_storage(); }
