// many_results LOG FOLDER PROCESSES DISTINCT: makes logs of ten findings each from a real one, by renaming `overrun`.
#include <format>
#include <fstream>
#include <string>

#include "abi/results.h"

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  std::ifstream real(argv[1]);
  std::string heading, process, finding;
  std::getline(std::getline(std::getline(real, heading), process), finding);
  const std::string entry = finding.substr(finding.find('{'));
  const std::string name = "\"overrun\"";
  for (int number = 0; number < std::stoi(argv[3]); ++number) {
    std::ofstream log(std::format("{}/{}-0.belay", argv[2], number));
    log << heading << '\n' << process;
    for (int index = 0; index < 10; ++index) {
      const int fault = ((10 * number) + index) % std::stoi(argv[4]);
      std::string line = std::format("finding {} {:016x} {}", index, fault, entry);
      line.insert(line.find(name) + name.size() - 1, std::to_string(fault));
      log << std::format("\n{:x} {}", belay::abi::checksumOf(line), line);
    }
  }
}
