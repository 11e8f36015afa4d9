#include "driver/command.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include "abi/layout.h"

namespace belay::driver {
namespace {

constexpr char kCountingFlag[] = "-fprofile-instr-generate";

/// The tree that holds this program in its `bin`.
class Installation {
 public:
  Installation() {
    const std::string self = llvm::sys::fs::getMainExecutable("", nullptr);
    prefix_ = llvm::sys::path::parent_path(llvm::sys::path::parent_path(self));
  }

  [[nodiscard]] std::string includeDirectory() const { return prefix_ + "/include"; }
  [[nodiscard]] std::string partDirectory() const { return prefix_ + "/lib/belay"; }

  /// A linker takes numbers on its command line, but no strings.
  [[nodiscard]] std::vector<std::string> toolPathSymbols() const {
    const std::string path = prefix_ + "/bin/belay";
    std::vector<std::string> words;
    for (std::size_t index = 0; index < abi::kToolPathWords && 8 * index < path.size(); ++index) {
      std::uint64_t value = 0;
      path.copy(reinterpret_cast<char*>(&value), sizeof value, 8 * index);
      words.push_back(llvm::formatv("--defsym=" BELAY_TOOL_SYMBOL "{0}{1}={2:x}", index / 8, index % 8, value));
    }
    return words;
  }

  /// The path of a part. `check` fails afterwards if it is not there.
  std::string part(const char* name) {
    std::string path = partDirectory() + "/" + name;
    if (missing_.empty() && !llvm::sys::fs::exists(path)) missing_ = path;
    return path;
  }

  [[nodiscard]] llvm::Error check() const {
    if (missing_.empty()) return llvm::Error::success();
    return llvm::createStringError(llvm::Twine(missing_) +
                                   " is missing; Belay's bin and lib directories must stay side by side");
  }

 private:
  std::string prefix_;
  std::string missing_;
};

std::vector<std::string> runtimeWords(Link link, Installation& installation) {
  switch (link) {
    case Link::None: break;
    case Link::Dynamic:
      return {"--push-state",
              "--no-as-needed",
              "-Bdynamic",
              installation.part("libbelay_rt.so"),
              "--pop-state",
              "-rpath",
              installation.partDirectory()};
    case Link::Static: {
      std::vector<std::string> words = installation.toolPathSymbols();
      llvm::append_values(words, "--whole-archive", installation.part("libbelay_rt.a"), "--no-whole-archive",
                          "@" + installation.part("static.flags"));
      return words;
    }
  }
  return {};
}

std::vector<std::string> linkerWords(const Invocation& invocation, const Checks& checks, Installation& installation) {
  std::vector<std::string> words = runtimeWords(invocation.link, installation);
  if (words.empty()) return words;
  if (invocation.isProbe) words.emplace_back("--defsym=" BELAY_PROBE_SYMBOL "=1");  // it may use a checked library
  if (!invocation.isProbe && (checks.countsCoverage || llvm::is_contained(invocation.arguments, kCountingFlag))) {
    words.push_back(installation.part("coverage.o"));
  }
  if (invocation.usesFuzzer) {
    llvm::append_values(words, "--wrap=__sanitizer_set_death_callback",
                        "--wrap=__sanitizer_install_malloc_and_free_hooks");
  }
  return words;
}

std::vector<std::string> compilerFlags(const Invocation& invocation, const Checks& checks, Installation& installation) {
  // -idirafter makes a system directory as -isystem does, but cannot shadow another when the prefix is /usr.
  std::vector<std::string> flags{"--start-no-unused-arguments", "-idirafter", installation.includeDirectory()};
  if (!invocation.isProbe) {
    llvm::append_values(flags, "-fplugin=" + installation.part("libbelay_plugin.so"),
                        "-fplugin-arg-belay-disabled=" + std::to_string(checks.disabled),
                        "-fplugin-arg-belay-level=" + std::to_string(static_cast<int>(checks.level)),
                        "-fno-omit-frame-pointer", "-fno-delete-null-pointer-checks", "-fno-discard-value-names",
                        "-D__BELAY__=1");
    flags.emplace_back("-Wno-pass-failed");  // checks can keep a loop from doing as its pragma asks
    // Otherwise unoptimised code alone would abort in the library, even at `&empty[0]`.
    flags.emplace_back("-D_GLIBCXX_NO_ASSERTIONS");
    // Counts are worked out from one another, so threads must lose none.
    if (checks.countsCoverage)
      llvm::append_values(flags, kCountingFlag, "-fcoverage-mapping", "-fprofile-update=atomic");
    for (const std::string& file : checks.modelFiles) {
      llvm::append_values(flags, "-fplugin-arg-belay-models=" + file, "-Xclang", "-fdepfile-entry=" + file);
    }
  }
  flags.emplace_back("--end-no-unused-arguments");
  return flags;
}

}  // namespace

llvm::Expected<std::vector<std::string>> clangArguments(const Invocation& invocation, const Checks& checks) {
  Installation installation;
  std::vector<std::string> arguments;
  // The runtime comes first, so that its allocator wins the symbol search. The joined form of -Xlinker keeps
  // commas whole, and leaves a response file for the linker to expand.
  for (const std::string& word : linkerWords(invocation, checks, installation)) {
    arguments.push_back("--for-linker=" + word);
  }
  llvm::append_range(arguments, invocation.arguments);
  // The compiler's flags come last, so that they override the user's.
  if (invocation.builds) llvm::append_range(arguments, compilerFlags(invocation, checks, installation));
  llvm::append_range(arguments, invocation.afterDashes);
  if (auto error = installation.check()) return error;
  return arguments;
}

}  // namespace belay::driver
