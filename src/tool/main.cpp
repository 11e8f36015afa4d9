// The `belay` command.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>

#include "tool/commands.h"
#include "tool/help.h"

namespace {

using belay::tool::kUsageError;

int run(int argc, char** argv) {
  CLI::App app("Belay finds memory errors in C and C++ programs as they run.", "belay");
  app.set_version_flag("--version", "belay " BELAY_VERSION);

  std::string kind;
  CLI::App* explain = app.add_subcommand("explain", "Describe a kind of finding, with an example and its fix");
  const CLI::Option* kindOption = explain->add_option("KIND", kind, "Without one, list the kinds");
  const CLI::App* kindsPage = app.add_subcommand("internal-kinds-page")->group("");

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
    std::cerr << "belay: error: " << error.what() << "; belay takes explain, --help or --version\n";
    return kUsageError;
  }
  if (explain->parsed()) return kindOption->empty() ? belay::tool::listKinds() : belay::tool::explainKind(kind);
  if (kindsPage->parsed()) return belay::tool::printKindsPage();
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
