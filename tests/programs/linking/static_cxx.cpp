// flags: -static -pthread
// A static C++ program has its exceptions, threads and checks.
#include <stdexcept>
#include <thread>

#include "../Inputs/twin.h"

int main() {
  int* values = nullptr;
  std::thread([&] { values = new int[4](); }).join();
  try {
    throw std::runtime_error("a message that is allocated");
  } catch (const std::exception&) {
    use(values[3 + FAULT]);  // expect: out-of-bounds
  }
  delete[] values;
}
