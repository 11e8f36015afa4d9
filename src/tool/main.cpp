// The `belay` command.
#include <malloc.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>
#include <span>

#include "tool/commands/commands.h"
#include "tool/commands/help.h"

namespace belay::tool {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "belay " BELAY_VERSION);
    app_.footer(referenceText);
    app_.require_subcommand(0, 1);
    addReaders();
    CLI::App* explain = add("explain", "Describe a kind of finding, with an example and its fix",
                            [this] { return words_[0].empty() ? listKinds() : explainKind(words_[0]); });
    option(explain, "KIND", "KIND", words_[0], "Without one, list the kinds");
    add("completion", "Print the completion of these commands for bash",
        [this] { return print(completionOf(commands_)); });
    addInternal();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& answered) {
      return app_.exit(answered);
    } catch (const CLI::ParseError& error) {
      const std::vector<CLI::App*> begun = app_.get_subcommands();
      std::cerr << "belay: error: " << error.what() << "; see belay "
                << (begun.empty() ? "" : begun[0]->get_name() + " ") << "--help\n";
      return kUsageError;
    }
    if (action_) return action_();
    std::cerr << app_.help();
    return kUsageError;
  }

 private:
  static int print(const std::string& text) { return std::cout << text << std::flush ? 0 : kUsageError; }

  /// One with no purpose is left out of the help.
  CLI::App* add(const std::string& name, const std::string& purpose, const std::function<int()>& action) {
    CLI::App* command = app_.add_subcommand(name, purpose)->callback([this, action] { action_ = action; });
    if (purpose.empty()) return command->group("");
    commands_.push_back({name, purpose, {}});
    return command;
  }

  template <typename T>
  CLI::Option* option(CLI::App* command, const std::string& names, const std::string& value, T& target,
                      const std::string& meaning) {
    commands_.back().parameters.push_back(
        {names.starts_with('-') ? CLI::detail::split(names, ',') : std::vector<std::string>(), value, {}, meaning});
    if constexpr (std::is_same_v<T, bool>) {
      return command->add_flag(names, target, meaning);
    } else {
      return command->add_option(names, target, meaning)->type_name(names.starts_with('-') ? value : "");
    }
  }

  void addFolders(CLI::App* command) {
    option(command, "FOLDER", "FOLDER...", request_.folders, "Results folders, which are merged")->required();
  }

  void addConfig(CLI::App* command) {
    option(command, "--config", "FILE", request_.config, "The file with the suppressions (default: ./belay.toml)");
  }

  CLI::App* addReader(const std::string& name, const std::string& purpose, int (*action)(const Request&),
                      std::span<const char* const> formats) {
    CLI::App* command = add(name, purpose, [this, action] { return action(request_); });
    addFolders(command);
    const std::vector<std::string> choices(formats.begin(), formats.end());
    option(command, "--format", "FORMAT", request_.format, "By default, what the output's name suggests, or text")
        ->check(CLI::IsMember(choices));
    commands_.back().parameters.back().choices = choices;
    option(command, "-o,--output", "FILE", request_.output, "Write to this file, not to standard output");
    return command;
  }

  void addReaders() {
    CLI::App* report = addReader("report", "List each distinct fault in the results, and fail if any remain",
                                 reportFindings, kReportFormats);
    option(report, "--baseline", "PATH", request_.baseline,
           "Fail only on faults that this results folder or JSON report lacks");
    addConfig(report);
    option(report, "--source-root", "FOLDER", request_.sourceRoot,
           "Give paths relative to this (default: their repository)");

    CLI::App* heap =
        addReader("heap", "Show what a process's heap held, over time and by call stack", showHeaps, kHeapFormats);
    option(heap, "--top", "COUNT", request_.top, "Show this many processes (default: 3 in text, or 20)");
    option(heap, "--pid", "NUMBER", request_.pid, "Show only this process");

    addReader("coverage", "Show which lines the runs never reached", showCoverage, kCoverageFormats);

    CLI::App* suppress =
        add("suppress", "Add a suppression for a finding to belay.toml", [this] { return suppressFinding(request_); });
    option(suppress, "ID", "ID", request_.id, "The finding's id in a report, or its start")->required();
    addFolders(suppress);
    addConfig(suppress);
    option(suppress, "--reason", "TEXT", request_.reason, "Why it is suppressed (default: what it says)");
    option(suppress, "--print", "", request_.onlyPrints, "Only print the suppression");
  }

  /// For the runtime and the build.
  void addInternal() {
    CLI::App* render = add("internal-render", "", [this] { return renderRecord(color_, wantsEntry_, words_[0]); });
    render->add_flag("--color", color_);
    render->add_flag("--entry", wantsEntry_);
    CLI::App* coverage = add("internal-keep-coverage", "", [this] { return keepCoverageMap(words_[0], words_[1]); });
    for (CLI::App* command :
         {render, coverage, add("internal-options", "", [this] { return printOptionsFile(words_[0]); }),
          add("internal-keep-heap", "", [this] { return keepHeapProfile(words_[0]); }),
          add("internal-manual", "", [this] { return print(manualOf(words_[0], commands_)); })}) {
      command->add_option("FIRST", words_[0]);
    }
    coverage->add_option("SECOND", words_[1]);
    add("internal-kinds-page", "", printKindsPage);
  }

  CLI::App app_{"Belay finds memory errors in C and C++ programs as they run.", "belay"};
  std::vector<Command> commands_;
  std::function<int()> action_;
  Request request_;
  std::string words_[2];
  bool color_ = false, wantsEntry_ = false;
};

}  // namespace
}  // namespace belay::tool

int main(int argc, char** argv) {
  mallopt(M_TOP_PAD, 16 << 20);  // a large report would grow the heap a few pages at a time
  try {
    return belay::tool::CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "belay: error: " << error.what() << '\n';
    return belay::tool::kUsageError;
  }
}
