// flags: -fPIC -fvisibility=hidden -fstack-protector-all -fstack-clash-protection -fcf-protection -Wl,-z,now
// with: Inputs/each_storage.c
// status: 23
// The checks work under a distribution's hardening flags.
void misuse_each_storage(void);

int main(void) { misuse_each_storage(); }
