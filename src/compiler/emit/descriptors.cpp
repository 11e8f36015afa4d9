#include "compiler/emit/descriptors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/emit/code.h"
#include "compiler/objects.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::size_t kLongestText = 120;

StringRef workingDirectory(const Module& module) {
  const auto units = module.debug_compile_units();
  return units.empty() ? "" : (*units.begin())->getDirectory();
}

std::string quoted(const ConstantDataSequential& literal) {
  std::string text = "\"";
  raw_string_ostream(text).write_escaped(literal.getAsCString().take_front(kLongestText));
  return text + '"';
}

}  // namespace

Descriptors::Descriptors(Module& module, Compilation& compilation)
    : module_(module),
      compilation_(compilation),
      placeholder_(new GlobalVariable(module, Type::getInt8Ty(module.getContext()), true, GlobalValue::ExternalLinkage,
                                      nullptr, kDescriptorsPlaceholder)) {
  append<abi::SiteTable>();
  // One source may be compiled twice, to other code.
  std::string identity = module.getSourceFileName();
  for (const Function& function : module) {
    (identity += function.getName()) += std::to_string(function.getInstructionCount());
  }
  constexpr std::uint32_t kPlaces = 1U << (32 - abi::kFateBits);
  firstPlace_ = 1 + xxh3_64bits(identity) % (kPlaces - kPlaces / 16);
}

template <typename T>
Descriptors::Offset Descriptors::append() {
  const Offset offset = alignTo(bytes_.size(), alignof(T));
  bytes_.resize(offset + sizeof(T));
  return offset;
}

template <typename T>
T& Descriptors::at(Offset offset) {
  return *reinterpret_cast<T*>(bytes_.data() + offset);
}

template <typename T>
void Descriptors::link(abi::Relative<T>& field, Offset target) {
  if (target != 0) field.distance = static_cast<std::int32_t>(bytes_.data() + target - reinterpret_cast<char*>(&field));
}

Constant* Descriptors::addressOf(Offset offset) const {
  LLVMContext& context = module_.getContext();
  return ConstantExpr::getGetElementPtr(Type::getInt8Ty(context), placeholder_,
                                        ConstantInt::get(Type::getInt64Ty(context), offset));
}

Descriptors::Offset Descriptors::string(StringRef text) {
  if (text.empty()) return 0;
  const auto [entry, isNew] = strings_.try_emplace(text, bytes_.size());
  if (isNew) {
    append_range(bytes_, text);
    bytes_.push_back(0);
  }
  return entry->second;
}

/// On one line, and not too long for one.
Descriptors::Offset Descriptors::expression(StringRef text) {
  if (text.size() <= kLongestText && !text.contains('\n')) return string(text);
  SmallVector<StringRef> words;
  SplitString(text.take_front(8 * kLongestText), words);
  std::string joined = join(words, " ");
  if (joined.size() > kLongestText) {
    std::size_t length = kLongestText;
    while ((joined[length] & 0xc0) == 0x80 && length > 0) --length;  // not inside a UTF-8 sequence
    joined.replace(length, std::string::npos, "...");
  }
  return string(joined);
}

Descriptors::Offset Descriptors::scope(StringRef file, StringRef directory, const DISubprogram* function,
                                       Offset inlinedAt) {
  // Debug information splits an absolute path where it parts from the working directory.
  SmallString<128> path(file);
  if (directory != workingDirectory(module_) && !directory.empty()) sys::path::make_absolute(directory, path);
  const Offset fileName = string(path);
  const Offset functionName = function != nullptr ? expression(function->getName()) : 0;
  const Offset folder = string(workingDirectory(module_));
  Offset& offset = scopes_[{fileName, functionName, inlinedAt}];
  if (offset != 0) return offset;
  offset = append<abi::Scope>();
  auto& entry = at<abi::Scope>(offset);
  link(entry.file, fileName);
  link(entry.directory, folder);
  link(entry.function, functionName);
  link(entry.inlinedAt, inlinedAt);
  entry.disabledKinds = compilation_.disabledKinds;
  if (function != nullptr && compilation_.exemptFromUnset.contains(function)) {
    entry.disabledKinds |= abi::bitOf(abi::Kind::Uninitialized);
  }
  entry.inSystemHeader = compilation_.facts.isSystem(file) ? 1 : 0;
  return offset;
}

Descriptors::Offset Descriptors::scope(const DIScope* source, const DILocation* inlinedAt) {
  if (source == nullptr) return scope(module_.getSourceFileName(), "", nullptr, 0);
  if (const Offset known = sourceScopes_.lookup({source, inlinedAt})) return known;
  Offset caller = inlinedAt != nullptr ? calls_.lookup(inlinedAt) : 0;
  if (inlinedAt != nullptr && caller == 0) {
    caller = siteOffset(inlinedAt, {});
    calls_[inlinedAt] = caller;
  }
  const Offset offset =
      scope(source->getFilename(), source->getDirectory(), cast<DILocalScope>(source)->getSubprogram(), caller);
  return sourceScopes_[{source, inlinedAt}] = offset;
}

Descriptors::ReadySite Descriptors::prepare(const DILocation* location, const Excerpt& excerpt) {
  if (location == nullptr) return {scope(nullptr, nullptr), 0, 0, 0, 0};
  Excerpt chosen = excerpt;
  if (const Facts& facts = compilation_.facts.at(location); chosen.line == 0 && !facts.calls.empty()) {
    chosen = facts.calls.back().expression;
  }
  if (chosen.line == 0) chosen = {"", location->getLine(), location->getColumn()};
  return {scope(location->getScope(), location->getInlinedAt()), expression(chosen.text), chosen.line, chosen.column,
          location->getColumn()};
}

Descriptors::ReadySite Descriptors::prepare(const Marker& marker) {
  const MarkedSite& site = marker.site(compilation_);
  ReadySite ready = prepare(marker.call().getDebugLoc(), site.expression);
  if (site.callee.empty()) return ready;
  const Offset callee = string(site.callee);
  Offset& offset = calleeScopes_[{ready.scope, callee}];
  if (offset == 0) {
    offset = append<abi::Scope>();
    const auto& plain = at<abi::Scope>(ready.scope);
    auto& entry = at<abi::Scope>(offset);
    entry = plain;
    for (std::int32_t* distance :
         {&entry.file.distance, &entry.directory.distance, &entry.function.distance, &entry.inlinedAt.distance}) {
      if (*distance != 0) *distance -= static_cast<std::int32_t>(offset - ready.scope);
    }
    link(entry.callee, callee);
  }
  ready.scope = offset;
  return ready;
}

void Descriptors::write(abi::Site& site, const ReadySite& ready) {
  link(site.scope, ready.scope);
  link(site.text, ready.text);
  site.line = ready.line;
  site.column = std::min<unsigned>(ready.column, UINT16_MAX);
  site.debugColumn = std::min<unsigned>(ready.debugColumn, UINT16_MAX);
  if (ready.text != 0 && ready.debugColumn != 0) listed_.push_back(reinterpret_cast<char*>(&site) - bytes_.data());
}

void Descriptors::write(abi::Access& access, const ReadySite& ready, const MarkedSite& site) {
  write(access.site, ready);
  access.argument = site.argument;
  access.flags = site.flags;
}

Descriptors::Offset Descriptors::siteOffset(const DILocation* location, const Excerpt& excerpt) {
  const ReadySite ready = prepare(location, excerpt);
  const Offset offset = append<abi::Site>();
  write(at<abi::Site>(offset), ready);
  return offset;
}

Constant* Descriptors::site(const DILocation* location, const Excerpt& excerpt) {
  return addressOf(siteOffset(location, excerpt));
}

Constant* Descriptors::accesses(ArrayRef<AccessEntry> entries) {
  SmallVector<ReadySite, 4> sites;
  for (const AccessEntry& entry : entries) {
    sites.push_back(prepare(entry.marker));
  }
  const Offset first = alignTo(bytes_.size(), alignof(abi::Access));
  for (const auto [entry, ready] : zip_equal(entries, sites)) {
    auto& access = at<abi::Access>(append<abi::Access>());
    write(access, ready, entry.marker.site(compilation_));
    access.offset = static_cast<std::int32_t>(entry.offset);
    access.size = entry.size;
    if (isBoundToFault(entry.marker, compilation_)) access.flags |= abi::kMayFault;
    if (&entry != &entries.back()) access.flags |= abi::kMoreFollow;
  }
  return addressOf(first);
}

Constant* Descriptors::subscript(const Marker& marker) {
  const MarkedSite& site = marker.site(compilation_);
  const ReadySite ready = prepare(marker.call().getDebugLoc(), site.expression);
  const Offset array = expression(site.array);
  const Offset offset = append<abi::Subscript>();
  auto& entry = at<abi::Subscript>(offset);
  write(entry.access, ready, site);
  link(entry.array, array);
  entry.elementSize = site.elementSize;
  return addressOf(offset);
}

Descriptors::Offset Descriptors::restOffset(const DILocation* location, const MarkedSite& site) {
  ReadySite ready = prepare(location, site.expression);
  ready.debugColumn = 0;
  SmallVector<std::pair<Offset, Offset>> texts;
  for (const abi::Passed& passed : site.rest) {
    const unsigned index = passed.argument.number - 1;
    texts.emplace_back(
        expression(site.textOf(index)),
        site.call != nullptr ? expression(compilation_.facts.printType(site.call->arguments[index].type)) : 0);
  }
  const Offset offset = append<abi::Rest>();
  for (const auto [passed, text] : zip_equal(site.rest, texts)) {
    auto& entry = at<abi::Passed>(append<abi::Passed>());
    entry = passed;
    link(entry.argument.text, text.first);
    link(entry.typeName, text.second);
  }
  auto& entry = at<abi::Rest>(offset);
  write(entry.site, ready);
  link(entry.arguments, offset + sizeof entry);
  entry.count = site.rest.size();
  return offset;
}

Constant* Descriptors::rest(const DILocation* location, const MarkedSite& site) {
  return addressOf(restOffset(location, site));
}

Constant* Descriptors::libraryCall(const Marker& marker) {
  const MarkedSite& site = marker.site(compilation_);
  const abi::Effect& effect = *site.effect;
  const ReadySite ready = prepare(marker);
  const Offset texts[] = {expression(site.textOf(effect.buffer)), expression(site.textOf(effect.other))};
  const Offset rest = effect.value == abi::Effect::kRest ? restOffset(marker.call().getDebugLoc(), site) : 0;
  const Offset offset = append<abi::Call>();
  auto& entry = at<abi::Call>(offset);
  write(entry.site, ready);
  const auto describeArgument = [&](abi::Argument& argument, int index, Offset text, bool mayBeNull) {
    link(argument.text, text);
    argument.memberSize = site.memberSize(index);
    argument.number = index + 1;
    argument.mayBeNull = mayBeNull;
  };
  describeArgument(entry.buffer, effect.buffer, texts[0], effect.bufferMayBeNull);
  describeArgument(entry.other, effect.other, texts[1], effect.otherMayBeNull);
  link(entry.rest, rest);
  entry.action = effect.action;
  entry.unit = effect.unit;
  return addressOf(offset);
}

Constant* Descriptors::use(const Marker& marker) {
  const MarkedSite& site = marker.site(compilation_);

  ReadySite ready = prepare(marker.call().getDebugLoc(), site.expression);
  ready.debugColumn = 0;
  const Offset callee = string(site.callee);
  const Offset argumentText = expression(site.textOf(site.argument - 1));
  const Offset offset = append<abi::Use>();
  auto& entry = at<abi::Use>(offset);
  write(entry.site, ready);
  link(entry.callee, callee);
  link(entry.argumentText, argumentText);
  entry.kind = site.use;
  entry.isSettledByOneBit = site.isSettledByOneBit;
  entry.argument = site.argument;
  return addressOf(offset);
}

Constant* Descriptors::remark(const ReadySite& ready, ArrayRef<StringRef> texts) {
  SmallVector<Offset> strings;
  for (const StringRef text : texts) strings.push_back(string(text));
  const Offset offset = append<abi::Remark>();
  auto& entry = at<abi::Remark>(offset);
  write(entry.site, ready);
  for (const auto [field, text] : zip(entry.texts, strings)) link(field, text);
  return addressOf(offset);
}

Constant* Descriptors::remark(const DILocation* location, const Excerpt& excerpt, ArrayRef<StringRef> texts) {
  ReadySite ready = prepare(location, excerpt);
  ready.debugColumn = 0;
  return remark(ready, texts);
}

Constant* Descriptors::remark(StringRef file, const Excerpt& excerpt, ArrayRef<StringRef> texts) {
  return remark({scope(file, "", nullptr, 0), expression(excerpt.text), excerpt.line, excerpt.column, 0}, texts);
}

std::uint32_t Descriptors::loss(const DILocation* location, const MarkedSite& site) {
  ReadySite ready = prepare(location, site.expression);
  ready.debugColumn = 0;
  const Offset pointer = expression(site.holder);
  const Offset callee = string(site.callee);
  auto& entry = at<abi::Loss>(losses_.emplace_back(append<abi::Loss>()));
  write(entry.site, ready);
  link(entry.pointer, pointer);
  link(entry.callee, callee);
  return firstPlace_ + losses_.size() - 1;
}

MarkedVariable Descriptors::describeGlobal(const GlobalVariable& global) {
  StringRef symbol = GlobalValue::dropLLVMManglingEscape(global.getName());
  const auto& known = compilation_.facts.globalsBySymbol;
  for (const StringRef name : {symbol, symbol.rsplit('.').first}) {  // LLVM numbers a name that is taken
    if (const auto found = known.find(name); found != known.end()) return {found->second, nullptr};
  }
  VariableFact fact{.storage = global.isThreadLocal() ? abi::Storage::ThreadLocal : abi::Storage::Global};
  std::string name = demangle(symbol);
  if (symbol.consume_front("__const.")) {  // a local that is only read gives way to its initialiser
    name = symbol.split('.').second.split('.').first;
    fact.storage = abi::Storage::Local;
  } else if (global.hasPrivateLinkage()) {
    const auto* literal = dyn_cast<ConstantDataSequential>(global.getInitializer());
    name = literal != nullptr && literal->isCString() ? quoted(*literal) : "";
    fact.storage = abi::Storage::Literal;
  }
  fact.name.text = MDString::get(module_.getContext(), name)->getString();
  return {fact, nullptr};
}

Constant* Descriptors::variable(const Value& variable) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&variable)) {
    return this->variable(*call->getArgOperand(0));  // a thread-local
  }
  const auto* global = dyn_cast<GlobalVariable>(&variable);
  Offset& offset = (global != nullptr ? globals_ : locals_)[&variable];
  if (offset != 0) return addressOf(offset);

  MarkedVariable marked;
  if (global != nullptr) {
    marked = describeGlobal(*global);
  } else if (const auto* local = dyn_cast<AllocaInst>(&variable); local != nullptr && variableAttachedTo(*local)) {
    marked = compilation_.variables[*variableAttachedTo(*local)];
  } else {
    marked.fact.storage = abi::Storage::Temporary;
  }
  offset = describe(marked, knownSize(variable, module_.getDataLayout()).value_or(0),
                    global != nullptr || captured_.contains(&variable));
  return addressOf(offset);
}

Constant* Descriptors::variable(unsigned number) {
  Offset& offset = numbered_[number];
  if (offset == 0) offset = describe(compilation_.variables[number], compilation_.variables[number].fact.size, false);
  return addressOf(offset);
}

Descriptors::Offset Descriptors::describe(const MarkedVariable& marked, std::uint64_t size, bool isCaptured) {
  const VariableFact& fact = marked.fact;
  const Offset where = fact.file.empty() ? scope(marked.function, nullptr) : scope(fact.file, "", marked.function, 0);
  const ReadySite ready{where, expression(fact.name.text), fact.name.line, fact.name.column, 0};
  const Offset type = fact.type != nullptr ? expression(compilation_.facts.printType(fact.type)) : 0;
  const Offset offset = append<abi::Variable>();
  auto& entry = at<abi::Variable>(offset);
  write(entry.declaration, ready);
  link(entry.type, type);
  entry.scopeEndLine = fact.scopeEndLine;
  entry.size = size;
  entry.storage = fact.storage;
  entry.captured = isCaptured;
  return offset;
}

void Descriptors::endFunction() {
  locals_.clear();
  captured_.clear();
}

template <typename T>
void Descriptors::list(ArrayRef<Offset> entries, abi::Relative<abi::Relative<T>> abi::SiteTable::* field) {
  const Offset first = alignTo(bytes_.size(), alignof(abi::Relative<T>));
  for (const Offset entry : entries) link(at<abi::Relative<T>>(append<abi::Relative<T>>()), entry);
  if (!entries.empty()) link(at<abi::SiteTable>(0).*field, first);
}

void Descriptors::finish() {
  if (bytes_.size() == sizeof(abi::SiteTable)) {
    placeholder_->eraseFromParent();
    return;
  }
  list(listed_, &abi::SiteTable::sites);
  list(losses_, &abi::SiteTable::losses);
  bytes_.resize(alignTo(bytes_.size(), 8));
  auto& header = at<abi::SiteTable>(0);
  header.mark = abi::kSiteTableMark;
  header.bytes = bytes_.size();
  header.siteCount = listed_.size();
  header.lossCount = losses_.size();
  header.firstPlace = firstPlace_;

  Constant* contents = ConstantDataArray::getString(module_.getContext(), {bytes_.data(), bytes_.size()}, false);
  auto* table =
      new GlobalVariable(module_, contents->getType(), true, GlobalValue::PrivateLinkage, contents, "belay.sites");
  table->setSection(abi::kSiteSection);
  table->setAlignment(Align(8));
  placeholder_->replaceAllUsesWith(table);
  placeholder_->eraseFromParent();
  appendToCompilerUsed(module_, table);
}

}  // namespace belay::compiler
