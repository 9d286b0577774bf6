#include "unpacker.hpp"

#include <rowfold/detail/io/file_matrix.hpp>

#include "text.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <cerrno>
#include <clocale>
#include <new>
#include <stdexcept>
#include <utility>

namespace rowfold::detail {
namespace {

constexpr std::size_t block_bytes = std::size_t{64} << 10;

// libarchive drops a member's name if the thread's locale cannot spell it.
int read_header_as_utf8(archive* handle, archive_entry** entry) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  const int status = archive_read_next_header(handle, entry);
  uselocale(before);
  return status;
}

// Only its wording tells what libarchive cannot do from what is wrong with the file.
std::string explain(const std::string& complaint) {
  const std::string detail = complaint.empty() ? "" : " (" + printable(complaint) + ")";
  const auto says = [words = lower_case(complaint)](const char* word) {
    return words.find(word) != std::string::npos;
  };
  if (says("frame requires too much memory")) {
    return "zstd's window is larger than the 128 MiB that rowfold can unpack; "
           "unpack the file first, with zstd -d --long=31";
  }
  for (const char* lack :
       {"unsupported", "invalid options", "memory", "dictionary", "passphrase", "encrypt"}) {
    if (says(lack)) return "rowfold cannot unpack this file" + detail + "; unpack it first";
  }
  return damaged_archive + detail;
}

}  // namespace

Unpacker::Unpacker(std::string path)
    : path_(std::move(path)), archive_(archive_read_new(), archive_read_free) {
  if (!archive_) throw std::bad_alloc();
}

Unpacker::Unpacker(Source& source, std::string path) : Unpacker(std::move(path)) {
  source_ = &source;
  block_.resize(block_bytes);
  archive* const handle = archive_.get();
  archive_read_support_filter_bzip2(handle);
  archive_read_support_filter_xz(handle);
  archive_read_support_filter_zstd(handle);
  archive_read_support_format_tar(handle);
  archive_read_support_format_empty(handle);
  archive_read_support_format_raw(handle);
  // A compressor's checksum lies past the zeros that end a tar. /dev/zero is all such zeros.
  if (!source.starts_with_zero()) {
    archive_read_set_format_option(handle, "tar", "read_concatenated_archives", "1");
  }
  const auto supply = [](archive*, void* context, const void** block) -> la_ssize_t {
    Unpacker& self = *static_cast<Unpacker*>(context);
    *block = self.block_.data();
    try {
      return static_cast<la_ssize_t>(self.source_->read(self.block_.data(), self.block_.size()));
    } catch (...) {
      self.error_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(handle, this, nullptr, supply, nullptr) != ARCHIVE_OK) fail();
}

Unpacker::Unpacker(int zip_descriptor, std::string path) : Unpacker(std::move(path)) {
  archive_read_support_format_zip_seekable(archive_.get());
  if (archive_read_open_fd(archive_.get(), zip_descriptor, block_bytes) != ARCHIVE_OK) fail();
}

Unpacker::Unpacker(std::string_view zip, std::string path) : Unpacker(std::move(path)) {
  archive_read_support_format_zip_seekable(archive_.get());
  if (archive_read_open_memory(archive_.get(), zip.data(), zip.size()) != ARCHIVE_OK) fail();
}

std::optional<Unpacker::Member> Unpacker::next_member() {
  archive_entry* entry = nullptr;
  const int status = read_header_as_utf8(archive_.get(), &entry);
  if (status == ARCHIVE_EOF) {
    while (is_compressed() && source_->read(block_.data(), block_.size()) != 0) {
    }
    return std::nullopt;
  }
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
  const char* const name = archive_entry_pathname(entry);
  return Member{name != nullptr ? name : "", archive_entry_filetype(entry) == AE_IFREG};
}

bool Unpacker::is_tar() const {
  return (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
}

bool Unpacker::is_compressed() const {
  return archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE;
}

std::size_t Unpacker::read(char* data, std::size_t bytes) {
  if (error_) fail();
  std::size_t done = 0;
  while (done < bytes) {
    const la_ssize_t got = archive_read_data(archive_.get(), data + done, bytes - done);
    if (got < 0) fail();
    if (got == 0) break;
    done += static_cast<std::size_t>(got);
  }
  return done;
}

void Unpacker::fail() {
  if (!error_ && archive_errno(archive_.get()) == ENOMEM) throw std::bad_alloc();
  if (!error_) {
    const char* const complaint = archive_error_string(archive_.get());
    error_ = std::make_exception_ptr(
        std::runtime_error(path_ + ": " + explain(complaint != nullptr ? complaint : "")));
  }
  std::rethrow_exception(error_);
}

}  // namespace rowfold::detail
