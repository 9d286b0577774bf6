// The reader of the binary format.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include "binary_format.hpp"
#include "checksum.hpp"
#include "input.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Checks the structure as well as the checksum, since other programs may write the format too.
class BinaryReader {
 public:
  /// Reads the header. Where the input's size is known, it must be the one that the header implies.
  explicit BinaryReader(Input& input);

  std::uint64_t source_stamp() const { return header_.source_stamp; }

  FileMatrix read();

  /// If this throws, the sink may already hold part of the matrix.
  void read(MatrixSink& sink);

 private:
  void check_header() const;
  void stream(MatrixSink& sink);
  template <class Offset>
  void stream_pattern(MatrixSink& sink, Offset* in_place);
  template <class T, class Use>
  void stream_array(std::size_t count, T* in_place, Use use);
  void take(void* data, std::size_t bytes);
  [[noreturn]] void fail_damaged(const std::string& cause) const;

  Field field() const { return static_cast<Field>(header_.field); }
  std::size_t value_count() const { return header_.nnz * doubles_per_entry(field()); }

  Input& input_;
  Checksum checksum_;
  BinaryHeader header_;
};

}  // namespace rowfold::detail
