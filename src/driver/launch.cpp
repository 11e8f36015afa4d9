#include "driver/launch.h"

#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/mman.h>
#include <unistd.h>

namespace belay::driver {
namespace {

std::error_code execute(const char* program, const std::vector<std::string>& arguments) {
  std::vector<const char*> argv{program};
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());
  argv.push_back(nullptr);
  execv(program, const_cast<char* const*>(argv.data()));
  return llvm::errnoAsErrorCode();
}

// The response file lives in memory, because nobody is left to remove one from the disk.
std::error_code executeWithResponseFile(const char* program, const std::vector<std::string>& arguments) {
  const int descriptor = memfd_create("belay-arguments", 0);
  if (descriptor < 0) return llvm::errnoAsErrorCode();
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
  for (const std::string& argument : arguments) {
    llvm::sys::printArg(file, argument, /*Quote=*/true);
    file << '\n';
  }
  file.flush();
  if (const std::error_code error = file.error()) {
    file.clear_error();
    return error;
  }
  return execute(program, {"@/proc/self/fd/" + std::to_string(descriptor)});
}

}  // namespace

llvm::Error becomeClang(const char* clang, const std::vector<std::string>& arguments) {
  std::error_code error = execute(clang, arguments);
  if (error == std::errc::argument_list_too_long) error = executeWithResponseFile(clang, arguments);
  const char* advice = error == std::errc::no_such_file_or_directory ? "; install the package clang-22" : "";
  return llvm::createStringError(llvm::Twine("cannot run ") + clang + ": " + error.message() + advice);
}

}  // namespace belay::driver
