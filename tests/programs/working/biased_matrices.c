// Rows and columns counted from arbitrary origins, sorted by the library and freed by undoing the bias.
#include "../Inputs/twin.h"

enum { ROWS = 200, FIRST_ROW = 5, FIRST_COLUMN = 1000 };

static int by_first_value(const void* left, const void* right) {
  return (*(int* const*)right)[FIRST_COLUMN] - (*(int* const*)left)[FIRST_COLUMN];
}

int main(void) {
  for (int round = 0; round < 50; round++) {
    int** matrix = hidden((int**)malloc(ROWS * sizeof *matrix) - FIRST_ROW);
    for (int i = 0; i < ROWS; i++) {
      matrix[FIRST_ROW + i] = (int*)malloc(8 * sizeof(int)) - FIRST_COLUMN;
      matrix[FIRST_ROW + i][FIRST_COLUMN] = i;
    }
    qsort(matrix + FIRST_ROW, ROWS, sizeof *matrix, by_first_value);
    for (int i = 0; i < ROWS; i++) {
      REQUIRE(matrix[FIRST_ROW + i][FIRST_COLUMN] == ROWS - 1 - i);
      free(matrix[FIRST_ROW + i] + FIRST_COLUMN);
    }
    free(matrix + FIRST_ROW);
  }
}
