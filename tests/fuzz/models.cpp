// Any text is safe as a file of models: an error points into it, and a model names only parameters that it has.

#include "abi/model_notation.h"
#include "require.h"

namespace {

using namespace belay::abi;

void examine(const Model& model) {
  const auto exists = [&model](int index) {
    return index == Effect::kNone ||
           (index == Effect::kRest ? model.isVariadic : std::cmp_less(index, model.parameters.count));
  };
  for (const Effect& effect : model.effects) {
    require(exists(effect.buffer) && exists(effect.other) && exists(effect.value), "operands are parameters");
    require(!statesItsRange(effect.action) || (effect.buffer >= 0 && !effect.size.empty()), "a range has its parts");
    for (const Factor& factor : effect.size) {
      require(factor.kind == Factor::Kind::Number || factor.value < model.parameters.count, "factors are parameters");
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static ModelSizes sizes;
  sizes.count = 0;
  for (std::string_view text(reinterpret_cast<const char*>(data), size); !text.empty();) {
    const std::string_view line = takeModelLine(text);
    ModelLine reader(line, sizes);
    Model model;
    bool hasNames = false;
    std::optional<NotationError> error = reader.readNames([&](std::string_view) { hasNames = true; });
    if (!error && hasNames) error = reader.readModel(model);
    if (error) {
      require(error->place.begin() >= line.begin() && error->place.end() <= line.end(), "an error is in its line");
    } else {
      examine(model);
    }
  }
  return 0;
}
