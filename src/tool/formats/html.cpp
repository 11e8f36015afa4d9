// The page is fixed, and its script lays out the data as text nodes. So nothing that a user wrote can become markup.
#include <llvm/ADT/StringExtras.h>

#include "tool/formats/formats.h"

namespace belay::tool {
namespace {

constexpr std::size_t kMostProcesses = 50;

constexpr std::string_view kPage =
#include "page.inc"
    ;

/// In JSON, `<` occurs only in strings, where an escape does as well and cannot end the element.
class ScriptStream : public llvm::raw_ostream {
 public:
  explicit ScriptStream(llvm::raw_ostream& out) : out_(out) {}
  ~ScriptStream() override { flush(); }

 private:
  void write_impl(const char* bytes, std::size_t size) override {
    llvm::interleave(llvm::split(llvm::StringRef(bytes, size), '<'), out_, "\\u003c");
  }
  [[nodiscard]] std::uint64_t current_pos() const override { return out_.tell(); }

  llvm::raw_ostream& out_;
};

}  // namespace

void writeHtml(const Survey& survey, const Heaps& heaps, llvm::ArrayRef<CoveredFile> files, llvm::StringRef tab,
               llvm::raw_ostream& out) {
  const auto [before, after] = llvm::StringRef(kPage).split("{{data}}");
  out << before;
  {
    ScriptStream script(out);
    llvm::json::OStream json(script);
    json.object([&] {
      json.attribute("tab", tab);
      json.attributeObject("meanings", [&] {
        for (const abi::KindInfo& kind : abi::kKinds) json.attribute(kind.name, llvm::StringRef(kind.meaning));
      });
      writeJson(survey, json, kMostProcesses);
      writeJson(heaps, json);
      writeJson(files, json);
    });
  }
  out << after;
}

}  // namespace belay::tool
