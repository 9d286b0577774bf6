// Entries in the order that a file lists them, and their assembly into CSR form.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace rowfold::detail {

enum class Symmetry : std::uint8_t { general, symmetric, skew, hermitian };

struct Position {
  std::int32_t row;
  std::int32_t col;
};

/// Grows block by block: memory follows what has been read, never what a header claims, and
/// nothing is copied to make room.
class Triplets {
 public:
  /// The real and imaginary part, of which the field says how many count.
  using Value = std::array<double, 2>;

  Triplets(Field field, Symmetry symmetry) : field_(field), symmetry_(symmetry) {}

  void add(Position position, const Value& value) {
    if (blocks_.empty() || blocks_.back().positions.size() == block_entries) add_block();
    Block& block = blocks_.back();
    block.positions.push_back(position);
    for (std::size_t i = 0; i < doubles_per_entry(field_); ++i) block.values.push_back(value[i]);
  }

  /// A position below the diagonal whose mirror image is listed too, if there is one.
  std::optional<Position> find_mirrored_pair() const;

  /// Mirrors, sorts and sums. Each block is freed as soon as it has been placed.
  FileMatrix assemble(std::int64_t rows, std::int64_t cols) &&;

 private:
  static constexpr std::size_t block_entries = std::size_t{1} << 16;

  struct Block {
    std::vector<Position> positions;
    std::vector<double> values;
  };

  void add_block();
  bool is_mirrored(Position position) const {
    return symmetry_ != Symmetry::general && position.row != position.col;
  }

  Field field_;
  Symmetry symmetry_;
  std::vector<Block> blocks_;
};

/// Sorts each row by column, and sums repeated positions in the order they come. A pattern with a
/// repeated position becomes an integer matrix, since its values are no longer all 1.
void sort_rows(FileMatrix& matrix);

/// Calls `visit(position, value)` for each entry of a matrix that has values, row by row.
template <class Visit>
void for_each_entry(const FileMatrix& matrix, Visit visit) {
  const std::size_t width = doubles_per_entry(matrix.field);
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t at = matrix.row_map[row]; at < matrix.row_map[row + 1]; ++at) {
      const double* const value = &matrix.values[at * width];
      visit(Position{row, matrix.entries[at]},
            Triplets::Value{value[0], width == 2 ? value[1] : 0});
    }
  }
}

}  // namespace rowfold::detail
