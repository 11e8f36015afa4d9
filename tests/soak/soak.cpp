// soak BYTES SEED SCRATCH_FILE: plain code writes random bytes in pieces, and checked code branches on each byte.
// The last step tests a byte that nothing wrote, which must be the only finding.
#include <sys/random.h>
#include <zlib.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <print>
#include <random>
#include <span>
#include <vector>

namespace {

using Byte = unsigned char;
using Piece = std::span<Byte>;

constexpr size_t kShortPiece = 16, kMediumPiece = 512, kLongPiece = 64 << 10;
constexpr size_t kMaxLead = 24;        // unwritten bytes before a piece, which vary its alignment
constexpr size_t kPoolSize = 4 << 20;  // of the seeded bytes that zlib and the scratch file go round

void require(bool condition, const char* what) {
  if (condition) return;
  std::println(stderr, "soak: {} failed", what);
  std::_Exit(1);
}

std::unique_ptr<Byte[]> freshBlock(size_t size) { return std::make_unique_for_overwrite<Byte[]>(size); }

/// Plain code that writes random bytes.
class Writer {
 public:
  virtual ~Writer() = default;

  /// Writes at least one byte at the start of the piece, and tells how many.
  virtual size_t write(Piece piece) = 0;
};

/// The destination reaches zlib only through a member of the stream.
class ZlibWriter : public Writer {
 public:
  enum class Direction { Deflate, Inflate };

  ZlibWriter(Direction direction, const std::vector<Byte>& pool)
      : inflates_(direction == Direction::Inflate), input_(inflates_ ? compressed(pool) : pool) {
    require((inflates_ ? inflateInit(&stream_) : deflateInit(&stream_, Z_BEST_SPEED)) == Z_OK, "starting zlib");
    rewind();
  }
  ZlibWriter(const ZlibWriter&) = delete;
  ZlibWriter& operator=(const ZlibWriter&) = delete;
  ~ZlibWriter() override { (inflates_ ? inflateEnd : deflateEnd)(&stream_); }

  size_t write(Piece piece) override {
    stream_.next_out = piece.data();
    stream_.avail_out = piece.size();
    while (stream_.avail_out == piece.size()) {
      const int status = inflates_ ? inflate(&stream_, Z_NO_FLUSH) : deflate(&stream_, Z_FINISH);
      require(status == Z_OK || status == Z_STREAM_END, "running zlib");
      if (status == Z_STREAM_END) rewind();
    }
    return piece.size() - stream_.avail_out;
  }

 private:
  static std::vector<Byte> compressed(const std::vector<Byte>& bytes) {
    uLongf size = compressBound(bytes.size());
    std::vector<Byte> packed(size);
    require(compress2(packed.data(), &size, bytes.data(), bytes.size(), Z_BEST_SPEED) == Z_OK, "compress2");
    packed.resize(size);
    return packed;
  }

  void rewind() {
    require((inflates_ ? inflateReset : deflateReset)(&stream_) == Z_OK, "resetting zlib");
    stream_.next_in = input_.data();
    stream_.avail_in = input_.size();
  }

  bool inflates_;
  std::vector<Byte> input_;
  z_stream stream_{};
};

class KernelWriter : public Writer {
 public:
  size_t write(Piece piece) override {
    const ssize_t written = getrandom(piece.data(), piece.size(), 0);
    require(written > 0, "getrandom");
    return written;
  }
};

class StreamWriter : public Writer {
 public:
  StreamWriter(const char* path, const std::vector<Byte>& pool)
      : file_(path, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary) {
    file_.write(reinterpret_cast<const char*>(pool.data()), pool.size());
    require(file_.seekg(0).good(), "writing the scratch file");
  }

  size_t write(Piece piece) override {
    if (file_.peek() == EOF) {
      file_.clear();
      file_.seekg(0);
    }
    file_.read(reinterpret_cast<char*>(piece.data()), piece.size());
    require(file_.gcount() > 0, "reading the scratch file");
    return file_.gcount();
  }

 private:
  std::fstream file_;
};

class Soak {
 public:
  explicit Soak(size_t seed) : random_(seed) {}

  std::vector<Byte> makePool() {
    std::vector<Byte> pool(kPoolSize);
    for (Byte& byte : pool) byte = random_();
    return pool;
  }

  /// Has the writer write exactly that many bytes.
  void run(Writer& writer, size_t bytes) {
    const size_t goal = bytes_ + bytes;
    while (bytes_ < goal) {
      const size_t length = std::min(nextLength(), goal - bytes_);
      switch (below(3)) {
        case 0: intoHeap(writer, length); break;
        case 1: intoLocal(writer, length); break;
        default: intoBuffer(writer, length); break;
      }
    }
  }

  /// Shows that the soak can fail.
  void testByteLeftAlone(Writer& writer) {
    const auto owner = freshBlock(64);
    Byte* partlyWritten = owner.get();
    writer.write({partlyWritten, kShortPiece});
    if (partlyWritten[48] < 128) ++low_;  // expect: uninitialized
  }

  void printSummary() const {
    std::println("{} bytes in {} pieces ({:.1f}% of the bytes below 128)", bytes_, pieces_, 100.0 * low_ / bytes_);
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }

  /// Nine pieces in ten are short, since those are the easiest to mistake for unset memory.
  size_t nextLength() {
    const size_t draw = below(200);
    if (draw < 180) return 1 + below(kShortPiece);
    return 1 + below(draw < 199 ? kMediumPiece : kLongPiece);
  }

  size_t writeAndTest(Writer& writer, Byte* to, size_t length) {
    const size_t written = writer.write({to, length});
    for (size_t i = 0; i < written; ++i)
      if (to[i] < 128) ++low_;
    bytes_ += written;
    ++pieces_;
    return written;
  }

  void intoHeap(Writer& writer, size_t length) {
    const size_t lead = below(2) * below(kMaxLead);
    const size_t tail = below(2) * below(kMaxLead);
    writeAndTest(writer, freshBlock(lead + length + tail).get() + lead, length);
  }

  template <size_t Capacity>
  [[gnu::noinline]] void intoLocalOf(Writer& writer, size_t length) {
    Byte local[kMaxLead + Capacity];
    writeAndTest(writer, local + below(kMaxLead), length);
  }

  void intoLocal(Writer& writer, size_t length) {
    if (length <= kShortPiece)
      intoLocalOf<kShortPiece>(writer, length);
    else if (length <= kMediumPiece)
      intoLocalOf<kMediumPiece>(writer, length);
    else
      intoLocalOf<kLongPiece>(writer, length);
  }

  /// Each piece follows the last one, until the buffer is full and a fresh one takes its place.
  void intoBuffer(Writer& writer, size_t length) {
    if (used_ + length > kBufferSize) {
      buffer_ = freshBlock(kBufferSize);
      used_ = 0;
    }
    used_ += writeAndTest(writer, buffer_.get() + used_, length);
  }

  static constexpr size_t kBufferSize = 4 * kLongPiece;

  std::mt19937_64 random_;
  std::unique_ptr<Byte[]> buffer_ = freshBlock(kBufferSize);
  size_t used_ = 0, bytes_ = 0, pieces_ = 0, low_ = 0;
};

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): one fails the run, as it should
int main(int argc, char** argv) {
  if (argc != 4) {
    std::fputs("usage: soak BYTES SEED SCRATCH_FILE\n", stderr);
    return 2;
  }
  const size_t bytes = std::strtoull(argv[1], nullptr, 10);
  const size_t sixth = bytes / 6;
  Soak soak(std::strtoull(argv[2], nullptr, 10));
  const std::vector<Byte> pool = soak.makePool();
  ZlibWriter deflater(ZlibWriter::Direction::Deflate, pool);
  ZlibWriter inflater(ZlibWriter::Direction::Inflate, pool);
  KernelWriter kernel;
  StreamWriter stream(argv[3], pool);

  soak.run(deflater, sixth);
  soak.run(inflater, sixth);
  soak.run(kernel, 2 * sixth);
  soak.run(stream, bytes - 4 * sixth);
  soak.printSummary();
  soak.testByteLeftAlone(inflater);
}
