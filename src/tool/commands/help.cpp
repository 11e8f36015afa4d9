#include "tool/commands/help.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <ranges>

#include "abi/options.h"
#include "driver/flags.h"

namespace belay::tool {
namespace {

using llvm::formatv;
using llvm::StringRef;
using Rows = std::vector<std::pair<std::string, std::string>>;

constexpr char kOptionsHeading[] =
    "Run-time options and their defaults, set in ./belay.toml and then in BELAY_OPTIONS:";

std::string defaultOf(const abi::OptionInfo& option) {
  const abi::Options defaults;
  if (option.type == abi::OptionType::Flag) return defaults.*option.member != 0 ? "true" : "false";
  return option.type == abi::OptionType::Number ? std::to_string(defaults.*option.member) : "";
}

Rows optionRows() {
  Rows rows;
  for (const abi::OptionInfo& option : abi::kOptions)
    rows.emplace_back(std::string(option.name) + "=" + defaultOf(option), option.meaning);
  return rows;
}

Rows kindRows() {
  Rows rows;
  for (const abi::KindInfo& kind : abi::kKinds) rows.emplace_back(kind.name, kind.meaning);
  return rows;
}

std::string valueOf(const Parameter& parameter) {
  return parameter.choices.empty() ? parameter.value : llvm::join(parameter.choices, "|");
}

std::string roff(StringRef text) {
  std::string escaped = "\\&";
  for (const char letter : text)
    escaped += letter == '-' || letter == '\\' ? std::string{'\\', letter == '-' ? '-' : 'e'} : std::string{letter};
  return escaped + "\n";
}

std::string roff(const Rows& rows) {
  std::string text;
  for (const auto& [name, meaning] : rows) text += ".TP\n.B\n" + roff(name) + roff(meaning);
  return text;
}

std::string sectionOf(const Command& command) {
  std::string usage = "belay " + command.name;
  Rows rows;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.names.empty()) usage += " " + valueOf(parameter);
    rows.emplace_back(StringRef(llvm::join(parameter.names, ", ") + " " + valueOf(parameter)).trim(),
                      parameter.meaning);
  }
  return ".SS\n" + roff(usage) + roff(command.purpose + ".") + roff(rows);
}

std::string offer(const std::vector<std::string>& words) {
  return formatv("mapfile -t COMPREPLY < <(compgen -W '{0}' -- \"$word\")", llvm::join(words, " "));
}

std::vector<std::string> kindNames() { return kindRows() | std::views::keys | std::ranges::to<std::vector>(); }

/// Where nothing is offered, the shell offers files.
std::string casesOf(const Command& command) {
  std::string cases;
  std::vector<std::string> flags{"--help"};
  std::vector<std::string> others;
  for (const Parameter& parameter : command.parameters) {
    llvm::append_range(flags, parameter.names);
    if (parameter.value == "KIND") others = kindNames();
    if (parameter.names.empty() || parameter.choices.empty()) continue;
    cases += formatv("    '{0} {1} '*) {2} ;;\n", command.name, parameter.names.back(), offer(parameter.choices));
  }
  cases += formatv("    '{0} '*' -'*) {1} ;;\n", command.name, offer(flags));
  return others.empty() ? cases : cases + formatv("    '{0} '*) {1} ;;\n", command.name, offer(others)).str();
}

/// Bash takes `=` for a word of its own.
std::string functionOf(StringRef name, StringRef subject, StringRef cases) {
  return ("_" + name + "() {\n  local word=${COMP_WORDS[COMP_CWORD]#=} before=${COMP_WORDS[COMP_CWORD - 1]}\n" +
          "  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n  COMPREPLY=()\n  case \"" + subject +
          "\" in\n" + cases + "  esac\n}\n")
      .str();
}

}  // namespace

std::string referenceText() {
  const auto table = [](const Rows& rows) {
    std::string text;
    for (const auto& [name, meaning] : rows) text += formatv("  {0,-20} {1}\n", name, meaning);
    return text;
  };
  return formatv(
      "{0}\n{1}\nKinds of finding:\n{2}\nBuild a checked program with belay-cc or belay-c++; see belay-cc "
      "--belay-help.",
      kOptionsHeading, table(optionRows()), table(kindRows()));
}

std::string manualOf(const std::string& page, const std::vector<Command>& commands) {
  std::string text =
      formatv(".TH {0} 1 \"\" \"Belay " BELAY_VERSION "\"\n.nh\n.ad l\n.SH NAME\n", StringRef(page).upper());
  if (page == "belay-cc") {
    Rows flags;
    for (const driver::Flag& flag : driver::kFlags)
      flags.emplace_back(std::string(flag.name).append(flag.value), flag.meaning);
    return text + "belay-cc, belay-c++ \\- build C and C++ programs that report their memory errors\n.SH SYNOPSIS\n" +
           roff("belay-cc [Belay's flags] [Clang's flags and inputs]") + ".SH DESCRIPTION\n" + roff(driver::kPurpose) +
           ".SH OPTIONS\n" + roff(flags) + ".SH SEE ALSO\n.BR belay (1)\nfor the kinds and the run-time options.\n";
  }
  text +=
      "belay \\- read the results of programs that are checked for memory errors\n.SH SYNOPSIS\nbelay COMMAND "
      "[ARGUMENTS]\n.SH COMMANDS\n";
  for (const Command& command : commands) text += sectionOf(command);
  return text + ".SH RUN-TIME OPTIONS\n" + roff(kOptionsHeading) + roff(optionRows()) + ".SH KINDS\n" +
         roff(kindRows()) + ".SH EXIT STATUS\n" +
         roff(formatv("{0} if a report has findings, 2 after an error, and otherwise 0.", abi::Options().exitCode)
                  .str()) +
         ".SH SEE ALSO\n.BR belay-cc (1)\n";
}

std::string completionOf(const std::vector<Command>& commands) {
  std::vector<std::string> names{"--help", "--version"};
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    cases += casesOf(command);
  }
  std::vector<std::string> flags;
  std::string ofDriver;
  for (const driver::Flag& flag : driver::kFlags) {
    flags.emplace_back(flag.name);
    if (flag.value != "=LEVEL" && flag.value != "=KINDS") continue;
    const std::vector<std::string> levels(abi::kLevelNames.begin(), abi::kLevelNames.end());
    ofDriver += formatv("    '{0} '*) {1} ;;\n", flag.name, offer(flag.value == "=LEVEL" ? levels : kindNames()));
  }
  return functionOf("belay", "${COMP_WORDS[COMP_CWORD > 1 ? 1 : 0]} $before $word",
                    "    \"${COMP_WORDS[0]} \"*) " + offer(names) + " ;;\n" + cases) +
         functionOf("belay_cc", "$before $word", ofDriver + "    *' --b'*) " + offer(flags) + " ;;\n") +
         "complete -o default -F _belay belay\ncomplete -o default -F _belay_cc belay-cc belay-c++\n";
}

}  // namespace belay::tool
