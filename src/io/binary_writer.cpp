#include "binary_format.hpp"
#include "checksum.hpp"
#include "writers.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace rowfold::detail {

void write_binary(const FileMatrix& matrix, Output& output, const Progress& progress,
                  std::uint64_t source_stamp) {
  BinaryHeader header;
  header.field = static_cast<std::uint8_t>(matrix.field);
  header.offset_bytes = matrix.nnz() > std::numeric_limits<std::int32_t>::max() ? 8 : 4;
  header.rows = matrix.rows;
  header.cols = matrix.cols;
  header.nnz = matrix.nnz();
  header.source_stamp = source_stamp;

  Checksum checksum;
  const auto put = [&](const void* data, std::size_t bytes) {
    checksum.add(data, bytes);
    output.write(data, bytes);
  };
  const auto total =
      static_cast<double>(matrix.row_map.size() + matrix.entries.size() + matrix.values.size());
  std::size_t done = 0;
  const auto put_array = [&](const auto& array, auto stored) {
    std::vector<decltype(stored)> piece;
    for (std::size_t first = 0; first < array.size(); first += piece.size()) {
      const std::size_t count = std::min(array.size() - first, binary_piece_bytes / sizeof stored);
      piece.assign(array.data() + first, array.data() + first + count);
      put(piece.data(), count * sizeof stored);
      done += count;
      if (progress) progress(static_cast<double>(done) / total);
    }
    const std::uint64_t zeros = 0;
    put(&zeros, padding_after(array.size() * sizeof stored));
  };

  put(binary_magic.data(), binary_magic.size());
  put(&header, sizeof header);
  if (header.offset_bytes == 4) {
    put_array(matrix.row_map, std::int32_t());
  } else {
    put_array(matrix.row_map, std::int64_t());
  }
  put_array(matrix.entries, std::int32_t());
  put_array(matrix.values, double());
  const std::uint64_t trailer = checksum.value();
  output.write(&trailer, sizeof trailer);
}

}  // namespace rowfold::detail
