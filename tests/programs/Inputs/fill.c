void fill(unsigned char* to, int value, int length) {
  for (volatile int i = 0; i < length; i++) to[i] = (unsigned char)value;
}
