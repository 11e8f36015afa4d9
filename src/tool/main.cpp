// The `belay` command.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>

#include "tool/commands.h"
#include "tool/help.h"

namespace {

constexpr int kUsageError = 2;

int run(int argc, char** argv) {
  CLI::App app("Belay finds memory errors in C and C++ programs as they run.", "belay");
  app.set_version_flag("--version", "belay " BELAY_VERSION);

  // The runtime runs these two. An empty group keeps them out of the help.
  bool color = false;
  CLI::App* render = app.add_subcommand("internal-render")->group("");
  render->add_flag("--color", color);
  std::string optionsFile;
  CLI::App* options = app.add_subcommand("internal-options")->group("");
  options->add_option("FILE", optionsFile)->required();
  app.footer(belay::tool::referenceText);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answered) {
    return app.exit(answered);
  } catch (const CLI::ParseError& error) {
    std::cerr << "belay: error: " << error.what() << "; belay takes --help or --version\n";
    return kUsageError;
  }
  if (render->parsed()) return belay::tool::renderRecord(color);
  if (options->parsed()) return belay::tool::printOptionsFile(optionsFile);
  std::cerr << app.help();
  return kUsageError;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "belay: error: " << error.what() << '\n';
    return 1;
  }
}
