#include "driver/invocation.h"

#include <clang/Driver/Types.h>
#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "driver/checks.h"
#include "driver/old_objects.h"
#include "driver/refusal.h"

namespace belay::driver {
namespace {

namespace options = clang::options;
namespace types = clang::driver::types;
using llvm::opt::Arg;
using llvm::opt::ArgList;

struct Inputs {
  bool any = false;
  bool linkable = false;  ///< Headers alone are precompiled, with no link.
  std::vector<llvm::StringRef> paths;
};

// To Clang the runtime is one more input. It must not turn "no input files" or a precompilation into a link.
Inputs surveyInputs(const ArgList& args) {
  Inputs inputs;
  types::ID language = types::TY_Nothing;
  const bool elsewhere = args.hasArg(options::OPT_working_directory);
  for (const Arg* arg : args) {
    const llvm::opt::Option& option = arg->getOption();
    if (option.matches(options::OPT_x)) {
      language = types::lookupTypeForTypeSpecifier(arg->getValue());
    } else if (option.hasFlag(options::LinkerInput)) {
      inputs.any = inputs.linkable = true;
    } else if (option.matches(options::OPT_INPUT) || option.matches(options::OPT__DASH_DASH)) {
      for (const llvm::StringRef path : arg->getValues()) {
        if (path != "-" && !elsewhere && !llvm::sys::fs::exists(path)) continue;
        const types::ID type = language != types::TY_Nothing
                                   ? language
                                   : types::lookupTypeForExtension(llvm::sys::path::extension(path).substr(1));
        inputs.any = true;
        inputs.paths.push_back(path);
        inputs.linkable |= type == types::TY_INVALID || !types::onlyPrecompileType(type);
      }
    }
  }
  return inputs;
}

bool isPartialLink(const ArgList& args) {
  for (const Arg* arg : args.filtered(options::OPT_Wl_COMMA, options::OPT_Xlinker)) {
    if (arg->containsValue("-r") || arg->containsValue("--relocatable")) return true;
  }
  return args.hasArg(options::OPT_r);
}

Link linkOf(const ArgList& args) {
  const bool stopsEarly = args.hasArg(options::OPT_Action_Group, options::OPT_M, options::OPT_MM, options::OPT__analyze,
                                      options::OPT_emit_ast, options::OPT_emit_static_lib, options::OPT_fmodule_header,
                                      options::OPT_fmodule_header_EQ);
  if (stopsEarly || isPartialLink(args)) return Link::None;
  const bool isStatic = args.hasArg(options::OPT_static, options::OPT_static_pie) && !args.hasArg(options::OPT_shared);
  return isStatic ? Link::Static : Link::Dynamic;
}

/// By the names that Autoconf, CMake and Meson give to their test programs.
bool isProbe(const ArgList& args, llvm::ArrayRef<llvm::StringRef> inputs) {
  namespace path = llvm::sys::path;
  const llvm::StringRef output = args.getLastArgValue(options::OPT_o);
  const auto isAutoconfs = [](llvm::StringRef file) { return path::stem(file) == "conftest"; };
  return isAutoconfs(output) || llvm::any_of(inputs, isAutoconfs) ||
         std::any_of(path::begin(output), path::end(output),
                     [](llvm::StringRef part) { return part.starts_with("cmTC_") || part == "meson-private"; });
}

// A word is ours only where Clang would take it for a flag: `-o --belay-demo` names an output.
void sortWords(llvm::ArrayRef<const char*> words, const ArgList& args, Invocation& invocation) {
  std::vector<bool> startsArgument(words.size());
  for (const Arg* arg : args) startsArgument[arg->getIndex()] = true;
  for (const auto [index, text] : llvm::enumerate(words)) {
    const llvm::StringRef word = text;
    if (!invocation.afterDashes.empty() || (startsArgument[index] && word == "--")) {
      invocation.afterDashes.push_back(word);
    } else if (startsArgument[index] && word.starts_with(kOwnFlagPrefix)) {
      invocation.ownFlags.push_back(word);
    } else {
      invocation.arguments.push_back(word);
    }
  }
}

}  // namespace

llvm::Expected<Invocation> readInvocation(llvm::ArrayRef<const char*> commandLine, llvm::BumpPtrAllocator& storage) {
  llvm::SmallVector<const char*> words(commandLine);
  const bool windowsQuoting = llvm::is_contained(words, llvm::StringRef("--rsp-quoting=windows"));
  llvm::cl::ExpansionContext expansion(
      storage, windowsQuoting ? llvm::cl::TokenizeWindowsCommandLine : llvm::cl::TokenizeGNUCommandLine);
  if (auto error = expansion.expandResponseFiles(words)) return error;

  unsigned missingIndex = 0;
  unsigned missingValues = 0;
  const llvm::opt::InputArgList args = clang::getDriverOptTable().ParseArgs(
      words, missingIndex, missingValues, llvm::opt::Visibility(options::ClangOption));

  Invocation invocation;
  sortWords(words, args, invocation);
  const Inputs inputs = surveyInputs(args);
  const bool internalTool = !words.empty() && llvm::StringRef(words.front()).starts_with("-cc1");
  invocation.builds = inputs.any && missingValues == 0 && !internalTool;
  if (invocation.builds) {
    invocation.link = inputs.linkable ? linkOf(args) : Link::None;
    invocation.isProbe = isProbe(args, inputs.paths);
    invocation.usesFuzzer = sanitizerIsOn(args, "fuzzer");
    invocation.refusal = findRefusal(args);
    if (!invocation.refusal && invocation.link != Link::None) invocation.refusal = findOldObject(inputs.paths);
  }
  return invocation;
}

}  // namespace belay::driver
