#include "formats/bson/dump_stream.h"

#include <isa-l/crc64.h>

#include <algorithm>

#include "base/cancel.h"
#include "base/text.h"
#include "formats/bson/collections.h"
#include "formats/bson/value.h"
#include "formats/bson/window.h"
#include "formats/damage.h"
#include "formats/sniff.h"

namespace forager::formats::bson {
namespace {

constexpr std::string_view kArchiveMagic = "\x6D\xE2\x99\x81";
constexpr std::string_view kTerminator = "\xFF\xFF\xFF\xFF";
// Few enough to stay in the processor's cache from the read to the write.
constexpr size_t kBatchBytes = 512 << 10;

// mongodump gzips its oplog, and archives, under any name. A document of 559,903 bytes starts like gzip, but then has a
// tag where mongodump's gzip has no time.
io::Codec CodecOf(const io::FileStatus& file, std::string_view head) {
  const bool is_gzip = head.size() > 4 && head.starts_with("\x1F\x8B\x08") && (head[3] != '\0' || head[4] == '\0');
  return is_gzip ? io::Codec::kGzip : io::CodecOfFile(file.path);
}

class Stream : public DumpStream {
 public:
  Stream(const io::FileStatus& file, std::unique_ptr<Window> window, uint64_t begin, uint64_t end)
      : window_(std::move(window)), file_(file), begin_(begin), end_(end) {}

  const Documents& Next(size_t most) final {
    documents_.bytes.clear();
    Reading(file_.path, "document", offset_, [&] { Fill(most); });
    return documents_;
  }

  double Progress() const final {
    return std::min(1.0, static_cast<double>(window_->StoredOffset() - begin_) / std::max<uint64_t>(end_ - begin_, 1));
  }

 protected:
  virtual void Fill(size_t most) = 0;

  // Takes one document, and after it those that have arrived whole and start before `limit`. Returns their bytes.
  std::string_view TakeDocuments(size_t most, uint64_t limit) {
    documents_.offset = offset_ = window_->Offset();
    window_->Peek(kBatchBytes);
    const std::string_view bytes = window_->Peek(PeekDocument(*window_).size());
    size_t taken = 0;
    while (documents_.bytes.size() < most && offset_ + taken < limit && bytes.size() - taken >= 4) {
      const size_t size = Load<uint32_t>(&bytes[taken]);
      if (size < kSmallestDocument || size > std::min(bytes.size() - taken, kLargestStoredDocument)) break;
      documents_.bytes.push_back(bytes.substr(taken, size));
      taken += size;
    }
    window_->Skip(taken);
    return bytes.substr(0, taken);
  }

  std::unique_ptr<Window> window_;
  Documents documents_;
  uint64_t offset_ = 0;  // for messages

 private:
  const io::FileStatus& file_;
  uint64_t begin_;
  uint64_t end_;
};

// A range guesses where its first document starts. The range before it knows, and fails unless that guess is right.
class BareStream : public Stream {
 public:
  BareStream(io::FileSystem& files, const io::FileStatus& file, std::unique_ptr<Window> window, uint64_t begin,
             uint64_t end)
      : Stream(file, std::move(window), begin, end),
        files_(files),
        file_(file),
        limit_(end < file.size ? end : UINT64_MAX),
        found_(begin == 0) {}

 private:
  void Fill(size_t most) override {
    offset_ = window_->Offset();
    if (!std::exchange(found_, true)) window_->Skip(FindDocumentStart(*window_));
    if (window_->Offset() >= limit_) return CheckNextGuess();
    if (!window_->Peek(1).empty()) TakeDocuments(most, limit_);
  }

  void CheckNextGuess() {
    const uint64_t next = window_->Offset();
    const uint64_t guess = limit_ + FindDocumentStart(*OpenWindow(files_, file_, io::Codec::kNone, limit_, limit_));
    if (guess == next) return;
    while ((offset_ = window_->Offset()) < guess) {  // The damage that misled it lies here.
      const std::string_view document = PeekDocument(*window_);
      ForEachField(AsDocument(document), [](std::string_view, Value) {});
      window_->Skip(document.size());
    }
    Fail("a value before it holds documents of its own, which defeats reading in parallel; SET forager.split.size={}",
         file_.size);
  }

  io::FileSystem& files_;
  const io::FileStatus& file_;
  uint64_t limit_;
  bool found_;
};

class ArchiveStream : public Stream {
 public:
  ArchiveStream(const io::FileStatus& file, std::unique_ptr<Window> window, const std::string& wanted)
      : Stream(file, std::move(window), 0, file.size) {
    std::vector<Collection> listed;
    Reading(file.path, "archive's list of collections", offset_, [&] {
      window_->Skip(kArchiveMagic.size());
      TakeDocument();
      while (!TakeTerminator()) {
        const Value entry = TakeDocument();
        listed.push_back({NamespaceOf(entry), KindOf(TextOf(entry["metadata"]))});
      }
    });
    chosen_ = ChooseCollection(file.path, listed, wanted).name;
  }

 private:
  static std::string_view TextOf(Value value) { return value.tag == Tag::kString ? value.Text() : ""; }

  static std::string NamespaceOf(Value header) {
    const std::string_view database = TextOf(header["db"]);
    return fmt::format("{}{}{}", database, database.empty() ? "" : ".", TextOf(header["collection"]));
  }

  Value TakeDocument() {
    offset_ = window_->Offset();
    const std::string_view document = PeekDocument(*window_);
    window_->Skip(document.size());
    return AsDocument(document);
  }

  bool TakeTerminator() {
    if (!window_->Peek(kTerminator.size()).starts_with(kTerminator)) return false;
    window_->Skip(kTerminator.size());
    return true;
  }

  void Fill(size_t most) override {
    for (;; CheckCancelled()) {
      if (block_ == Block::kNone) {
        offset_ = window_->Offset();
        if (window_->Peek(1).empty()) break;
        BeginBlock();
      } else if (TakeTerminator()) {
        block_ = Block::kNone;
      } else if (block_ == Block::kOther) {
        TakeDocument();
      } else {
        const std::string_view bytes = TakeDocuments(most, UINT64_MAX);
        checksum_ = crc64_ecma_refl(checksum_, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
        return;
      }
    }
    if (!ended_) Fail("the archive ends before the collection {} does", chosen_);
  }

  void BeginBlock() {
    const Value header = TakeDocument();
    block_ = NamespaceOf(header) == chosen_ ? Block::kChosen : Block::kOther;
    if (block_ == Block::kOther || header["EOF"].tag != Tag::kBoolean || !header["EOF"].Boolean()) return;
    if (!header["CRC"].IsInteger() || static_cast<uint64_t>(header["CRC"].Integer()) != checksum_) {
      Fail("the checksum of the collection {} is wrong", chosen_);
    }
    ended_ = true;
  }

  enum class Block { kNone, kChosen, kOther };

  std::string chosen_;
  Block block_ = Block::kNone;
  uint64_t checksum_ = 0;
  bool ended_ = false;
};

std::string HeadOf(io::FileSystem& files, const io::FileStatus& file) {
  return files.ReadRange(file.path, 0, std::min<uint64_t>(file.size, kSniffBytes));
}

}  // namespace

bool IsSplittable(io::FileSystem& files, const io::FileStatus& file) {
  const std::string head = HeadOf(files, file);
  return CodecOf(file, head) == io::Codec::kNone && !head.starts_with(kArchiveMagic);
}

std::unique_ptr<DumpStream> OpenDump(io::FileSystem& files, const io::FileStatus& file, uint64_t begin, uint64_t end,
                                     const std::string& wanted) {
  std::unique_ptr<Window> window = OpenWindow(files, file, io::Codec::kNone, begin, end);
  if (begin == 0) {
    if (const io::Codec codec = CodecOf(file, window->Peek(kSniffBytes)); codec != io::Codec::kNone) {
      window = OpenWindow(files, file, codec, 0, file.size);
    }
    const std::string_view head = Reading(file.path, "document", begin, [&] { return window->Peek(kSniffBytes); });
    if (head.starts_with(kArchiveMagic)) return std::make_unique<ArchiveStream>(file, std::move(window), wanted);
    if (head.size() >= 4 && Load<uint32_t>(head.data()) > kLargestStoredDocument) {
      if (const auto other = SniffFormat(head)) Fail("{} is not BSON: it is {}", file.path, *other);
      Fail(
          "{} is not BSON: at byte 0 it has {}, and a document has at most 16 MB; if that is mongoexport's JSON, "
          "declare "
          "the table STORED AS JSONFILE",
          file.path, Quote(head, 24));
    }
  }
  return std::make_unique<BareStream>(files, file, std::move(window), begin, end);
}

}  // namespace forager::formats::bson
