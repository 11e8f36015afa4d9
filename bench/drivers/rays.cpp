// A path tracer over spheres and triangles, with virtual calls and a tree of bounding boxes.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <optional>
#include <random>
#include <vector>

struct Vector {
  double at[3];
  template <typename Operation>
  Vector with(const Vector& other, Operation operation) const {
    return {operation(at[0], other.at[0]), operation(at[1], other.at[1]), operation(at[2], other.at[2])};
  }
  Vector operator+(const Vector& other) const { return with(other, std::plus<>()); }
  Vector operator-(const Vector& other) const { return with(other, std::minus<>()); }
  Vector operator*(const Vector& other) const { return with(other, std::multiplies<>()); }
  Vector operator*(double scale) const { return *this * Vector{scale, scale, scale}; }
  double dot(const Vector& other) const { return at[0] * other.at[0] + at[1] * other.at[1] + at[2] * other.at[2]; }
  Vector unit() const { return *this * (1 / std::sqrt(dot(*this))); }
  Vector cross(const Vector& o) const {
    return {at[1] * o.at[2] - at[2] * o.at[1], at[2] * o.at[0] - at[0] * o.at[2], at[0] * o.at[1] - at[1] * o.at[0]};
  }
};

static std::minstd_rand generator;
static double chance() { return generator() / 2147483647.0; }
static Vector anywhere() { return {2 * chance() - 1, 2 * chance() - 1, 2 * chance() - 1}; }

struct Ray {
  Vector from, direction;
};
struct Material {
  Vector colour;
  double roughness;
};
struct Hit {
  double distance;
  Vector normal;
  const Material* material;
};

struct Box {
  Vector low, high;
  Box with(const Box& other) const {
    return {low.with(other.low, [](double a, double b) { return std::min(a, b); }),
            high.with(other.high, [](double a, double b) { return std::max(a, b); })};
  }
  bool meets(const Ray& ray, double farthest) const {
    double nearest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double one = (low.at[axis] - ray.from.at[axis]) / ray.direction.at[axis];
      const double other = (high.at[axis] - ray.from.at[axis]) / ray.direction.at[axis];
      nearest = std::max(nearest, std::min(one, other));
      farthest = std::min(farthest, std::max(one, other));
      if (farthest < nearest) return false;
    }
    return true;
  }
};

struct Shape {
  virtual ~Shape() = default;
  virtual std::optional<Hit> hit(const Ray& ray, double farthest) const = 0;
  Box box;
  std::shared_ptr<Material> material;
};

struct Sphere : Shape {
  Sphere(Vector middle, double size) : centre(middle), radius(size) {
    box = {centre - Vector{size, size, size}, centre + Vector{size, size, size}};
  }
  std::optional<Hit> hit(const Ray& ray, double farthest) const override {
    const Vector apart = ray.from - centre;
    const double half = apart.dot(ray.direction), square = half * half - apart.dot(apart) + radius * radius;
    const double distance = square < 0 ? -1 : -half - std::sqrt(square);
    if (distance < 1e-6 || distance > farthest) return std::nullopt;
    return Hit{distance, (apart + ray.direction * distance).unit(), material.get()};
  }
  Vector centre;
  double radius;
};

struct Triangle : Shape {
  Triangle(Vector a, Vector b, Vector c) : corner(a), first(b - a), second(c - a) {
    box = Box{a, a}.with({b, b}).with({c, c});
  }
  std::optional<Hit> hit(const Ray& ray, double farthest) const override {
    const Vector across = ray.direction.cross(second), apart = ray.from - corner, along = apart.cross(first);
    const double scale = 1 / first.dot(across), distance = second.dot(along) * scale;
    const double u = apart.dot(across) * scale, v = ray.direction.dot(along) * scale;
    if (!(u >= 0 && v >= 0 && u + v <= 1 && distance > 1e-6 && distance < farthest)) return std::nullopt;
    return Hit{distance, first.cross(second).unit() * (scale > 0 ? 1 : -1), material.get()};
  }
  Vector corner, first, second;
};

using Shapes = std::vector<std::unique_ptr<Shape>>;

struct Node : Shape {
  static std::unique_ptr<Shape> over(Shapes::iterator begin, Shapes::iterator end, int axis) {
    if (end - begin == 1) return std::move(*begin);
    std::sort(begin, end, [axis](auto& a, auto& b) { return a->box.low.at[axis] < b->box.low.at[axis]; });
    auto node = std::make_unique<Node>();
    node->left = over(begin, begin + (end - begin) / 2, (axis + 1) % 3);
    node->right = over(begin + (end - begin) / 2, end, (axis + 1) % 3);
    node->box = node->left->box.with(node->right->box);
    return node;
  }
  std::optional<Hit> hit(const Ray& ray, double farthest) const override {
    if (!box.meets(ray, farthest)) return std::nullopt;
    const std::optional<Hit> one = left->hit(ray, farthest), other = right->hit(ray, one ? one->distance : farthest);
    return other ? other : one;
  }
  std::unique_ptr<Shape> left, right;
};

static Vector light(const Shape& scene, const Ray& ray, int bounces) {
  const std::optional<Hit> hit = scene.hit(ray, 1e9);
  if (!hit) return Vector{0.6, 0.7, 1} * (0.6 + 0.4 * ray.direction.at[1]);
  if (bounces == 0) return {};
  const Vector mirrored = ray.direction - hit->normal * (2 * ray.direction.dot(hit->normal));
  const Ray next{ray.from + ray.direction * hit->distance, (mirrored + anywhere() * hit->material->roughness).unit()};
  return hit->material->colour * light(scene, next, bounces - 1);
}

int main() {
  Shapes shapes;
  for (int i = 0; i < 4000; ++i) {
    const Vector place = anywhere() * 10, b = anywhere(), c = anywhere();
    if (i % 2 == 0) shapes.push_back(std::make_unique<Sphere>(place, 0.1 + 0.3 * chance()));
    if (i % 2 == 1) shapes.push_back(std::make_unique<Triangle>(place, place + b, place + c));
    shapes.back()->material = std::make_shared<Material>(Material{{chance(), chance(), chance()}, chance()});
  }
  const std::unique_ptr<Shape> scene = Node::over(shapes.begin(), shapes.end(), 0);
  constexpr int kSide = 320;
  std::vector<Vector> image(kSide * kSide);
  for (int y = 0; y < kSide; ++y)
    for (int x = 0; x < kSide; ++x) {
      const Vector towards{(x + chance()) / kSide - 0.5, (y + chance()) / kSide - 0.5, 1};
      image[y * kSide + x] = light(*scene, {{0, 0, -28}, towards.unit()}, 5);
    }
  Vector total{};
  for (const Vector& pixel : image) total = total + pixel;
  std::printf("%.3f %.3f %.3f\n", total.at[0], total.at[1], total.at[2]);
}
