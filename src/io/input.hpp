// The bytes of a matrix, from whichever file, stream or archive holds it.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include "source.hpp"
#include "unpacker.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace rowfold::detail {

/// For the refusal of any other file.
inline constexpr const char* known_formats =
    "rowfold reads Matrix Market, SciPy's save_npz, PETSc's binary and its own binary format, "
    "plain or compressed with gzip, bzip2, xz or zstd, and Matrix Market in a tar or zip archive";

class Input {
 public:
  /// Opens a file, or standard input for "-". In an archive, it stands at the main matrix.
  explicit Input(const std::string& path, Progress progress = {});

  /// Fills `data`, and returns less than `bytes` only at the end. Checksums are verified there, so
  /// a reader must go on until then.
  std::size_t read(void* data, std::size_t bytes);

  /// As `read`, but keeps nothing.
  std::uint64_t skip(std::uint64_t bytes);

  /// Looks ahead without consuming anything.
  std::string peek(std::size_t bytes);
  bool starts_with(std::string_view prefix) { return peek(prefix.size()) == prefix; }

  /// How many bytes there are, if that is certain before reading them.
  std::optional<std::uint64_t> size() const { return unpacker_ ? std::nullopt : source_.size(); }

  /// For messages: the path, and the member if it is an archive.
  std::string name() const;
  const std::string& path() const { return path_; }

  bool is_in_archive() const { return !member_.empty(); }

  /// A zip of NumPy's arrays has no main matrix. Its reader opens each array by name.
  bool is_zip_of_arrays() const { return is_zip_of_arrays_; }

  /// Moves to the start of a member, if there is one by that name.
  bool open_member(const std::string& name);

 private:
  void open_zip();
  void reopen_archive();
  void seek_main_matrix(std::optional<Unpacker::Member> member);
  void check_later_members();

  std::string path_;
  Progress progress_;
  Source source_;
  std::string zip_in_memory_;           // if it came from a pipe, or compressed once more
  std::unique_ptr<Unpacker> unpacker_;  // null where the source needs none
  std::string member_;
  std::string peeked_;
  bool is_zip_ = false;
  bool is_zip_of_arrays_ = false;
  bool at_end_ = false;
};

}  // namespace rowfold::detail
