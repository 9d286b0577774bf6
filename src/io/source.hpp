// The bytes of a file or of standard input, with gzip taken off.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

struct gzFile_s;

namespace rowfold::detail {

/// libarchive ignores gzip's checksum, so a damaged download could give wrong values in silence.
/// zlib checks it, and passes every other file through as it is.
class Source {
 public:
  /// Opens a file, or standard input for "-".
  explicit Source(std::string path);

  /// Fills `data`, and returns less than `bytes` only at the end.
  std::size_t read(void* data, std::size_t bytes);

  /// True for a regular file, false for a pipe.
  bool can_rewind() const { return size_on_disk_.has_value(); }
  void rewind();

  /// For a reader that seeks by itself. Call `rewind` before it does.
  int descriptor() const { return descriptor_; }

  /// Looks ahead without consuming anything.
  bool starts_with_zero();

  /// How many bytes there are, if that is certain before reading them.
  std::optional<std::uint64_t> size() const;

  /// Negative where it is unknown.
  double fraction_read() const;

 private:
  std::string path_;
  int descriptor_;  // owned by the next
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::optional<std::uint64_t> size_on_disk_;
};

/// The cause to report when a decompressor or the archive reader gives up.
inline constexpr const char* damaged_archive =
    "the compressed file or archive is damaged or cut short";

}  // namespace rowfold::detail
