// bzip2, xz, zstd, tar and zip, through libarchive.
#pragma once

#include "source.hpp"

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct archive;

namespace rowfold::detail {

class Unpacker {
 public:
  struct Member {
    std::string name;
    bool is_file;  ///< And not a folder or a link.
  };

  /// A stream. Anything but a tar archive counts as one member, or as none if it is empty.
  Unpacker(Source& source, std::string path);

  // A zip has its list of members at its end, so it must be a plain file, or in memory.
  Unpacker(int zip_descriptor, std::string path);
  Unpacker(std::string_view zip, std::string path);

  Unpacker(const Unpacker&) = delete;  // libarchive holds its address
  Unpacker& operator=(const Unpacker&) = delete;

  /// Gives nothing once the whole input has been read, and its last checksum verified.
  std::optional<Member> next_member();

  // Known once `next_member` has been called.
  bool is_tar() const;
  bool is_compressed() const;

  /// Fills `data` from the member, and returns less than `bytes` only at its end.
  std::size_t read(char* data, std::size_t bytes);

 private:
  explicit Unpacker(std::string path);
  [[noreturn]] void fail();

  Source* source_ = nullptr;  // null for a zip
  std::string path_;
  std::vector<char> block_;
  std::exception_ptr error_;  // the first, kept since one from the source cannot cross C
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace rowfold::detail
