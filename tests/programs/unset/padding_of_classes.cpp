// Objects whose constructors set every member are written out with their padding.
#include <unistd.h>

#include <array>
#include <memory>
#include <sstream>
#include <utility>
#include <vector>

#include "../Inputs/unset.h"

struct Header {
  Header() : size(1), kind('h') {}
  long size;
  char kind;
};
struct Empty {};
struct Record : Header {
  Record() : flag(true), weight(2) {}
  bool flag;
  Empty empty;
  double weight;
  short count = 3;
};
struct Virtual {
  virtual ~Virtual() = default;
  char tag = 'v';
};

static FILE* stream;

template <typename T>
static void save(const T* objects, size_t count = 1) {
  REQUIRE(write(fileno(stream), objects, count * sizeof(T)) > 0 && fwrite(objects, sizeof(T), count, stream) == count);
}

int main() {
  stream = tmpfile();
  const Record local, copy = local;
  const Virtual polymorphic;
  const std::pair<char, long> pair('p', opaque(1));
  std::array<Record, 3> array;
  std::vector<Record> grown;
  for (int i = 0; i < 20; i++) grown.emplace_back();
  save(&local), save(&copy), save(&polymorphic), save(&pair), save(&array), save(grown.data(), grown.size());
  save(std::make_unique<Record>().get());
  save(std::make_shared<Header>().get());
  save(std::unique_ptr<Record[]>(new Record[4]).get(), 4);

  const char* first = reinterpret_cast<const char*>(&local);
  const std::vector<char> bytes(first, first + sizeof local);
  save(bytes.data(), bytes.size());
  std::ostringstream out;
  out.write(first, sizeof local);
  save(out.str().data(), sizeof local);
  fclose(stream);
}
