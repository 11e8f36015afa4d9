// flags: -ffunction-sections -fdata-sections -Wl,--gc-sections
// with: Inputs/each_storage.c
// status: 23
// The checks work when the linker drops the sections that nothing refers to.
void misuse_each_storage(void);

int main(void) { misuse_each_storage(); }
