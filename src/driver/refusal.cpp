#include "driver/refusal.h"

#include <clang/Options/Options.h>
#include <llvm/TargetParser/Triple.h>

namespace belay::driver {
namespace {

namespace options = clang::options;
using llvm::opt::Arg;
using llvm::opt::ArgList;

const Arg* foreignTargetFlag(const ArgList& args) {
  const Arg* width = args.getLastArg(options::OPT_m16, options::OPT_m32, options::OPT_mx32, options::OPT_m64);
  if (width != nullptr && !width->getOption().matches(options::OPT_m64)) return width;
  const Arg* target = args.getLastArg(options::OPT_target);
  if (target == nullptr) return nullptr;
  const llvm::Triple triple(llvm::Triple::normalize(target->getValue()));
  const bool native = triple.getArch() == llvm::Triple::x86_64 && triple.isOSLinux() && !triple.isX32();
  return native && !triple.isAndroid() ? nullptr : target;
}

}  // namespace

bool sanitizerIsOn(const ArgList& args, llvm::StringRef name) {
  for (const Arg* arg : args.filtered_reverse(options::OPT_fsanitize_EQ, options::OPT_fno_sanitize_EQ)) {
    const bool turnsOn = arg->getOption().matches(options::OPT_fsanitize_EQ);
    if (arg->containsValue(name) || (!turnsOn && arg->containsValue("all"))) return turnsOn;
  }
  return false;
}

std::optional<std::string> findRefusal(const ArgList& args) {
  for (const char* name : {"address", "memory", "thread", "hwaddress", "leak"}) {
    if (!sanitizerIsOn(args, name)) continue;
    return std::string("'-fsanitize=") + name +
           "' cannot be combined with Belay, since each brings its own allocator; remove that flag";
  }
  if (const Arg* flag = foreignTargetFlag(args)) {
    return "'" + flag->getAsString(args) + "' is not supported: Belay checks programs for x86-64 Linux only";
  }
  return std::nullopt;
}

}  // namespace belay::driver
