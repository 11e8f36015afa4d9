// flags: -fverify-intermediate-code
// A pointer comes out of `asm goto` on its indirect edge.
int main(void) {
  int pair[2] = {1, 0}, *out;
  __asm__ goto("mov %1, %0; jmp %l2" : "=r"(out) : "r"(pair) : "memory" : taken);
  return 1;
taken:
  return out[1];
}
