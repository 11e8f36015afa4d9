#include "runtime/records/notes.h"

namespace belay::runtime {
namespace {

std::atomic<NoteArray*> allArrays;

void addArray(Address location) {
  auto* fresh = allocateInternal<NoteArray>();
  NoteArray* none = nullptr;
  if (!__atomic_compare_exchange_n(&noteArrayOf(location), &none, fresh, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    return;
  }
  fresh->chunk = roundDown(location, kChunkSize);
  fresh->next = allArrays.load();
  while (!allArrays.compare_exchange_weak(fresh->next, fresh)) {
  }
}

void copyNote(Address to, Address from) {
  if (const std::optional<Note> note = readNote(from)) {
    writeNote(to, *note);
  } else {
    dropNote(to);
  }
}

bool anyNoted(Range range) {
  bool found = false;
  forEachNoted(range, [&found](Address) { found = true; });
  return found;
}

}  // namespace

void prepareNotes(Address location) {
  if (loadRelaxed(noteArrayOf(location)) == nullptr) addArray(location);
  setFlags(chunkOf(location).runtimeFlags, kHoldsNotes);
}

std::optional<Note> readNote(Address location) {
  if (__atomic_load_n(&noteMark(location), __ATOMIC_ACQUIRE) != markFor(location)) return std::nullopt;
  const Note note = uncheckedNote(location);
  if (checksumOf(note) != note.checksum) return std::nullopt;
  return note;
}

void copyNotes(Address to, Address from, std::uint64_t size) {
  if (size < sizeof(Address) || size > abi::kAddressMask || to == from) return;
  const std::uint64_t starts = size - sizeof(Address) + 1;  // where a whole pointer can begin
  const Range source{from, from + starts};
  const Range target{to, to + starts};
  if (source.within(target).empty()) {
    dropNotes(target);
    forEachNoted(source, [=](Address location) { copyNote(location - from + to, location); });
    return;
  }
  if (!anyNoted(source) && !anyNoted(target)) return;
  dropNotes(to < from ? Range{to, from} : Range{source.end, target.end});
  // Go word by word in the direction that reads each note before it is overwritten.
  const std::uint64_t words = (source.end - 1) / 8 - from / 8 + 1;
  for (std::uint64_t step = 0; step < words; ++step) {
    const Address word = roundDown(from, 8) + 8 * (to < from ? step : words - 1 - step);
    const std::uint8_t mark = noteMark(word);
    const Address location = word + mark - 1;
    if (mark == 0 || !source.contains(location)) continue;
    const std::optional<Note> note = readNote(location);
    if (target.contains(location)) dropNote(location);
    if (note) writeNote(location - from + to, *note);
  }
}

const NoteArray* firstNoteArray() { return allArrays.load(); }

}  // namespace belay::runtime
