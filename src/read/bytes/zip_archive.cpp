#include "read/bytes/zip_archive.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <exception>
#include <span>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"
#include "read/bytes/unpacking.h"

namespace neural::io {

// libzip's archive, and the source from which it reads.
class ZipArchive::Handle {
 public:
  explicit Handle(std::shared_ptr<const ByteSource> bytes) : bytes_(std::move(bytes)) {
    zip_source_t* source = zip_source_function_create(Serve, this, nullptr);
    if (source != nullptr) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (zip_) return;
    zip_source_free(source);
    Fail();
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  zip_t* zip() const { return zip_.get(); }
  const ByteSource& bytes() const { return *bytes_; }

  [[noreturn]] void Fail() const {
    if (read_failure_) std::rethrow_exception(read_failure_);
    throw Error(fmt::format("{} is a ZIP or NPZ file that is cut off or damaged.", bytes_->name()),
                "Copy or write the file again.");
  }

 private:
  static zip_int64_t Serve(void* handle, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    auto& self = *static_cast<Handle*>(handle);
    try {
      return self.Answer(command, data, size);
    } catch (...) {
      self.read_failure_ = std::current_exception();  // It may not pass through C.
      return -1;
    }
  }

  zip_int64_t Answer(zip_source_cmd_t command, void* data, zip_uint64_t size) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_READ: {
        const size_t count = bytes_->ReadAhead(position_, {static_cast<char*>(data), size});
        position_ += static_cast<zip_int64_t>(count);
        return static_cast<zip_int64_t>(count);
      }
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t target =
            zip_source_seek_compute_offset(position_, *bytes_->bytes_left(), data, size, &error_);
        if (target < 0) return -1;
        position_ = target;
        return 0;
      }
      case ZIP_SOURCE_TELL:
        return position_;
      case ZIP_SOURCE_STAT: {
        auto& status = *static_cast<zip_stat_t*>(data);
        status.size = *bytes_->bytes_left();
        status.valid |= ZIP_STAT_SIZE;
        return sizeof(status);
      }
      case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&error_, data, size);
      default:
        return 0;
    }
  }

  std::shared_ptr<const ByteSource> bytes_;
  zip_int64_t position_ = 0;
  zip_error_t error_ = {};
  std::exception_ptr read_failure_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_{nullptr, zip_discard};
};

namespace {

class ZipFileStream final : public ByteStream {
 public:
  ZipFileStream(std::shared_ptr<ZipArchive::Handle> archive, const zip_stat_t& status)
      : archive_(std::move(archive)),
        file_(zip_fopen_index(archive_->zip(), status.index, 0), zip_fclose),
        size_(status.size) {
    if (!file_) archive_->Fail();
  }

  size_t ReadSome(std::span<char> out) override {
    if (unread_.empty()) Refill();
    const size_t count = unread_.copy(out.data(), out.size());
    unread_.remove_prefix(count);
    return count;
  }

  double share() const override {
    return size_ == 0 ? 1 : static_cast<double>(done_) / static_cast<double>(size_);
  }
  std::optional<uint64_t> packed_bytes() const override { return archive_->bytes().stored_bytes(); }

 private:
  // Through a buffer, since rows may be asked for one at a time.
  void Refill() {
    buffer_.resize(std::min<uint64_t>(size_t{64} << 10U, size_ - done_));
    if (buffer_.empty()) return;
    const zip_int64_t count = zip_fread(file_.get(), buffer_.data(), buffer_.size());
    if (count <= 0) archive_->Fail();
    done_ += count;
    unread_ = std::string_view(buffer_).substr(0, count);
    // Reading past the end makes libzip compare the checksum.
    char beyond = 0;
    if (done_ == size_ && zip_fread(file_.get(), &beyond, 1) != 0) archive_->Fail();
  }

  std::shared_ptr<ZipArchive::Handle> archive_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  uint64_t size_;
  uint64_t done_ = 0;
  std::string buffer_;
  std::string_view unread_;
};

// The pointer owns nothing.
ZipArchive BorrowedZip(const ByteSource& bytes) {
  return ZipArchive({std::shared_ptr<void>(), &bytes});
}

std::string LowercaseFileName(std::string_view path) {
  return Lowercase(path.substr(path.find_last_of("/\\") + 1));
}

bool IsLeftBySystem(std::string_view path) {
  const std::string name = LowercaseFileName(path);
  return name.empty() || path.starts_with("__MACOSX/") || name.starts_with("._") ||
         name == ".ds_store" || name == "thumbs.db" || name == "desktop.ini";
}

// Hidden files, marks such as Spark's _SUCCESS, and what describes the data.
bool IsBesideTheTable(std::string_view path) {
  const std::string name = LowercaseFileName(path);
  const std::string stem = name.substr(0, name.find('.'));
  return stem.empty() || name == "_success" || stem == "readme" || stem == "license" ||
         stem == "licence" || name.ends_with(".md") || name.ends_with(".pdf");
}

}  // namespace

bool BeginsAsZip(ByteSource& source) {
  const std::string_view start = source.Peek(4);
  return start == "PK\3\4" || start == "PK\5\6";
}

ZipArchive::ZipArchive(std::shared_ptr<const ByteSource> bytes)
    : handle_(std::make_shared<Handle>(std::move(bytes))) {
  const auto count = static_cast<size_t>(zip_get_num_entries(handle_->zip(), 0));
  for (size_t index = 0; index < count; ++index) {
    const char* name = zip_get_name(handle_->zip(), index, 0);
    if (name == nullptr) handle_->Fail();
    if (!IsLeftBySystem(name)) files_.push_back({name, index});
  }
}

ZipKind ZipArchive::kind() const {
  ZipKind kind = ZipKind::kPlain;
  for (const File& file : files_) {
    if (file.name.starts_with("xl/") || file.name == "content.xml") return ZipKind::kWorkbook;
    if (file.name.ends_with("data.pkl")) return ZipKind::kPyTorch;
    if (file.name.ends_with(".npy")) kind = ZipKind::kArrays;
  }
  return kind;
}

ByteSource ZipArchive::Open(const File& file, std::string_view name) {
  const ByteSource& bytes = handle_->bytes();
  zip_stat_t status;
  if (zip_stat_index(handle_->zip(), file.index, 0, &status) != 0) handle_->Fail();
  // Which other methods libzip knows depends on its build.
  if (status.encryption_method != ZIP_EM_NONE ||
      (status.comp_method != ZIP_CM_STORE && status.comp_method != ZIP_CM_DEFLATE)) {
    throw Error(
        fmt::format("{} is encrypted, or packed by another method than deflate.", bytes.name()),
        "Unpack it first, or write it again with zip or numpy.savez_compressed.");
  }
  unpacked_bytes_ += std::min<uint64_t>(status.size, uint64_t{1} << 50U);
  CheckUnpackedSize(bytes.name(), *bytes.stored_bytes(), unpacked_bytes_, bytes.memory());
  return {std::make_unique<ZipFileStream>(handle_, status), name, bytes.memory()};
}

ByteSource OutOfZip(ByteSource source) {
  if (!BeginsAsZip(source)) return source;
  const auto bytes =
      std::make_shared<ByteSource>(std::move(source).WithRandomAccess("a ZIP or NPZ archive"));
  ZipArchive archive(bytes);
  if (archive.kind() != ZipKind::kPlain) return std::move(*bytes);
  std::vector<ZipArchive::File> tables = archive.files();
  std::erase_if(tables, [](const ZipArchive::File& file) { return IsBesideTheTable(file.name); });
  if (tables.empty()) {
    throw Error(fmt::format("{} is a ZIP archive with no table in it.", bytes->name()));
  }
  if (tables.size() == 1) return archive.Open(tables.front(), bytes->name());
  std::vector<std::string> names;
  names.reserve(tables.size());
  for (const ZipArchive::File& table : tables) names.push_back(table.name);
  throw Error(
      fmt::format("{} is a ZIP archive of several files: {}.", bytes->name(), ListOfNames(names)),
      "Unpack it, and give the one that you mean.");
}

ZipKind KindOfZip(const ByteSource& archive) { return BorrowedZip(archive).kind(); }

void CheckUnpackedSizeOfZip(const ByteSource& archive) {
  ZipArchive zip = BorrowedZip(archive);
  for (const ZipArchive::File& file : zip.files()) zip.Open(file, file.name);
}

}  // namespace neural::io
