// An array is deleted as a single object.
int main() {
  int* scores = new int[8]();
#ifndef MENDED
  delete scores;  // expect: alloc-mismatch
#else
  delete[] scores;
#endif
}
