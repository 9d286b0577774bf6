// The zip holds the arrays `format`, `shape` and `data`, and the index arrays of that format.
#include "limits.hpp"
#include "npy_array.hpp"
#include "pattern_check.hpp"
#include "readers.hpp"
#include "text.hpp"
#include "triplets.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::detail {
namespace {

/// Lists of indices, one after another: rows in CSR, columns in CSC, and rows of blocks in BSR.
struct Lists {
  std::vector<std::int64_t> offsets;
  std::vector<std::int32_t> indices;

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t list = 0; list + 1 < offsets.size(); ++list) {
      for (std::int64_t at = offsets[list]; at < offsets[list + 1]; ++at) {
        visit(static_cast<std::int64_t>(list), indices[at], at);
      }
    }
  }
};

class NpzReader {
 public:
  explicit NpzReader(Input& zip) : zip_(zip) {}

  FileMatrix read() {
    const std::string format = NpyArray(zip_, "format").text();
    read_shape();
    FileMatrix matrix = read_as(format);
    if (data_.is_boolean()) {  // repeats add up as in SciPy, where True + True is True
      for (double& value : matrix.values) value = std::min(value, 1.0);
    }
    return matrix;
  }

 private:
  FileMatrix read_as(const std::string& format) {
    if (format == "csr") return csr();
    if (format == "csc") return csc();
    if (format == "coo") return coo();
    if (format == "bsr") return bsr();
    if (format == "dia") return dia();
    fail("unknown sparse format " + in_quotes(format) + "; expected csr, csc, coo, bsr or dia");
  }

  void read_shape() {
    NpyArray array(zip_, "shape");
    if (array.header().count != 2) {
      fail("the sparse array has " + std::to_string(array.header().count) +
           " dimensions, and a matrix has 2");
    }
    const std::vector<std::int64_t> shape = array.integers();
    rows_ = shape[0];
    cols_ = shape[1];
  }

  void read_data(std::size_t rank) {
    NpyArray array(zip_, "data");
    data_ = array.header();
    check_sizes(zip_.path(), rows_, cols_, data_.count);
    if (data_.shape.size() != rank) array.fail("the array has the wrong number of dimensions");
    field_ = array.field();
    values_ = array.values();
    triplets_ = Triplets(field_, Symmetry::general);
  }

  Lists read_lists(std::int64_t count, std::int64_t bound) {
    const std::int64_t stored = data_.shape[0];  // the end of which may be unused
    Lists lists;
    lists.offsets = NpyArray(zip_, "indptr").of_shape({count + 1}).integers();
    const std::int64_t used = lists.offsets.back();
    if (used > stored || !offsets_rise_to(used, lists.offsets.data(), count)) {
      fail("the file is damaged: indptr does not rise from 0 to the entry count");
    }
    lists.indices = NpyArray(zip_, "indices").of_shape({stored}).indices(bound);
    lists.indices.resize(used);
    return lists;
  }

  FileMatrix csr() {
    read_data(1);
    Lists rows = read_lists(rows_, cols_);
    values_.resize(rows.indices.size() * doubles_per_entry(field_));
    FileMatrix matrix{
        rows_, cols_, field_, std::move(rows.offsets), std::move(rows.indices), std::move(values_)};
    sort_rows(matrix);
    return matrix;
  }

  FileMatrix csc() {
    read_data(1);
    read_lists(cols_, rows_).for_each([&](auto col, auto row, auto at) { add(row, col, at); });
    return assemble();
  }

  FileMatrix coo() {
    read_data(1);
    if (zip_.open_member("coords.npy")) {
      add_coordinates();
    } else {
      const auto rows = NpyArray(zip_, "row").of_shape(data_.shape).indices(rows_);
      const auto cols = NpyArray(zip_, "col").of_shape(data_.shape).indices(cols_);
      for (std::int64_t at = 0; at < data_.count; ++at) add(rows[at], cols[at], at);
    }
    return assemble();
  }

  // SciPy loads this form of COO, and means to move to it: the rows and columns in one array.
  void add_coordinates() {
    NpyArray array(zip_, "coords");
    const auto indices = array.of_shape({2, data_.count}).indices(std::max(rows_, cols_));
    const std::int64_t to_col = array.header().stride(0), to_next = array.header().stride(1);
    for (std::int64_t at = 0; at < data_.count; ++at) {
      const std::int64_t row = indices[at * to_next], col = indices[at * to_next + to_col];
      if (row >= rows_ || col >= cols_) array.fail("an index is outside the matrix");
      add(row, col, at);
    }
  }

  FileMatrix bsr() {
    read_data(3);
    const std::int64_t height = data_.shape[1], width = data_.shape[2];
    if (height == 0 || width == 0 || rows_ % height != 0 || cols_ % width != 0) {
      fail("the file is damaged: its blocks do not divide the matrix");
    }
    const std::int64_t to_block = data_.stride(0), down = data_.stride(1), right = data_.stride(2);
    read_lists(rows_ / height, cols_ / width).for_each([&](auto row, auto col, auto block) {
      for (std::int64_t i = 0; i < height; ++i) {
        for (std::int64_t j = 0; j < width; ++j) {
          add(row * height + i, col * width + j, block * to_block + i * down + j * right);
        }
      }
    });
    return assemble();
  }

  // Each diagonal is stored by column. Its zeros are filling, which SciPy drops too.
  FileMatrix dia() {
    read_data(2);
    const auto offsets = NpyArray(zip_, "offsets").of_shape({data_.shape[0]}).integers();
    const std::int64_t to_diagonal = data_.stride(0), to_col = data_.stride(1);
    for (std::int64_t diagonal = 0; diagonal < data_.shape[0]; ++diagonal) {
      const std::int64_t offset = std::clamp(offsets[diagonal], -rows_, cols_);
      const std::int64_t end = std::min({data_.shape[1], cols_, rows_ + offset});
      for (std::int64_t col = std::max<std::int64_t>(offset, 0); col < end; ++col) {
        const std::int64_t at = diagonal * to_diagonal + col * to_col;
        if (value(at) != Triplets::Value{}) add(col - offset, col, at);
      }
    }
    return assemble();
  }

  Triplets::Value value(std::int64_t at) const {
    if (field_ == Field::complex) return {values_[2 * at], values_[2 * at + 1]};
    return {values_[at], 0};
  }

  void add(std::int64_t row, std::int64_t col, std::int64_t at) {
    triplets_.add({static_cast<std::int32_t>(row), static_cast<std::int32_t>(col)}, value(at));
  }

  FileMatrix assemble() {
    values_ = std::vector<double>();
    return std::move(triplets_).assemble(rows_, cols_);
  }

  [[noreturn]] void fail(const std::string& cause) const { fail_file(zip_.path(), cause); }

  Input& zip_;
  std::int64_t rows_ = 0;
  std::int64_t cols_ = 0;
  NpyHeader data_;
  Field field_ = Field::real;
  std::vector<double> values_;
  Triplets triplets_{field_, Symmetry::general};
};

}  // namespace

FileMatrix read_npz(Input& zip) {
  return NpzReader(zip).read();
}

}  // namespace rowfold::detail
