// Numerical kernels over arrays: dense and sparse algebra, a stencil, a transform, particles and a dynamic programme.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <vector>

static unsigned seed = 1;
static unsigned next() { return (seed = seed * 1664525 + 1013904223) >> 8; }

static double* randomArray(int count) {
  auto* values = static_cast<double*>(std::malloc(count * sizeof(double)));
  for (int i = 0; i < count; ++i) values[i] = next() % 1000 / 1000.0;
  return values;
}

static void multiply(const double* a, const double* b, double* c, int n) {
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < n; ++k)
      for (int j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static double dense(int n) {
  double *a = randomArray(n * n), *b = randomArray(n * n), *c = randomArray(n * n);
  for (int round = 0; round < 6; ++round) multiply(a, b, c, n);
  const double result = c[n + 1];
  std::free(a), std::free(b), std::free(c);
  return result;
}

static double stencil(int n) {
  std::vector<float> now(n * n), then(n * n);
  for (float& cell : now) cell = next() % 100;
  for (int step = 0; step < 600; ++step) {
    for (int y = 1; y < n - 1; ++y)
      for (int x = 1; x < n - 1; ++x)
        then[y * n + x] = (now[y * n + x - 1] + now[y * n + x + 1] + now[(y - 1) * n + x] + now[(y + 1) * n + x]) / 4;
    now.swap(then);
  }
  return now[n * n / 2 + n / 2];
}

static double sparse(int n) {
  std::vector<int> starts{0}, columns;
  std::vector<double> weights, x(n, 1), y(n);
  for (int row = 0; row < n; ++row) {
    for (int entry = 4 + next() % 16; entry > 0; --entry) columns.push_back(next() % n), weights.push_back(0.087);
    starts.push_back(columns.size());
  }
  for (int round = 0; round < 300; ++round) {
    for (int row = 0; row < n; ++row) {
      double sum = 0;
      for (int at = starts[row]; at < starts[row + 1]; ++at) sum += weights[at] * x[columns[at]];
      y[row] = sum;
    }
    x.swap(y);
  }
  return x[0];
}

static double transform(int n) {
  std::vector<std::complex<double>> data(n), roots(n / 2);
  for (int i = 0; i < n / 2; ++i) roots[i] = std::polar(1.0, -2 * M_PI * i / n);
  double total = 0;
  for (int round = 0; round < 300; ++round) {
    for (auto& value : data) value = next() % 10;
    for (int half = n / 2; half > 0; half /= 2)
      for (int start = 0; start < n; start += 2 * half)
        for (int i = 0; i < half; ++i) {
          const auto low = data[start + i], high = data[start + i + half];
          data[start + i] = low + high;
          data[start + i + half] = (low - high) * roots[i * (n / 2 / half)];
        }
    total += std::abs(data[3]);
  }
  return total;
}

struct Body {
  double place[3], speed[3], mass;
};
static Body bodies[400];

static double particles() {
  for (Body& body : bodies) body = {{next() % 999 / 9.0, next() % 999 / 9.0, next() % 999 / 9.0}, {}, 1};
  for (int step = 0; step < 150; ++step) {
    for (Body& one : bodies)
      for (const Body& other : bodies) {
        double apart[3], square = 1;
        for (int axis = 0; axis < 3; ++axis) {
          apart[axis] = other.place[axis] - one.place[axis];
          square += apart[axis] * apart[axis];
        }
        const double pull = other.mass / (square * std::sqrt(square));
        for (int axis = 0; axis < 3; ++axis) one.speed[axis] += apart[axis] * pull;
      }
    for (Body& body : bodies)
      for (int axis = 0; axis < 3; ++axis) body.place[axis] += body.speed[axis] / 100;
  }
  return bodies[0].place[0];
}

static int editDistance(int n) {
  std::vector<char> one(n), other(n);
  for (int i = 0; i < n; ++i) one[i] = next() % 4, other[i] = next() % 4;
  std::vector<int> above(n + 1), row(n + 1);
  for (int j = 0; j <= n; ++j) above[j] = j;
  for (int i = 1; i <= n; ++i) {
    row[0] = i;
    for (int j = 1; j <= n; ++j)
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (one[i - 1] != other[j - 1])});
    row.swap(above);
  }
  return above[n];
}

int main(int count, char**) {
  std::printf("%.3f\n", dense(399 + count));
  std::printf("%.3f\n", stencil(599 + count));
  std::printf("%.3f\n", sparse(30000 + count));
  std::printf("%.3f\n", transform(8192 << count));
  std::printf("%.3f\n", particles());
  std::printf("%d\n", editDistance(8000 + count));
}
