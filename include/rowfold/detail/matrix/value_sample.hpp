// A checksum of a few rows' values, for adapters to matrices that change without saying so.
//
// The rows are taken whole, so that a change to the diagonal alone is seen.
#pragma once

#include <rowfold/detail/matrix/digest.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

constexpr std::int64_t rows_in_a_sample = 32;

template <class Matrix>
struct SampleRow {
  Matrix A;

  KOKKOS_FUNCTION void operator()(std::int64_t sample, Digest& digest) const {
    const std::int64_t row = A.rows <= rows_in_a_sample ? sample : spread_over(A.rows, sample);
    for (std::int64_t position = A.row_begin(row); position < A.row_end(row); ++position) {
      digest.sum += mix_value(position, A.values(position));
    }
  }
};

/// Waits for the result.
template <class Exec, class Matrix>
std::uint64_t sample_values([[maybe_unused]] const Exec& exec, const Matrix& A) {
  if (A.nnz() == 0) return 0;
  const std::int64_t count = A.rows < rows_in_a_sample ? A.rows : rows_in_a_sample;
  const SampleRow<Matrix> add_row{A};
  if constexpr (Backend<Exec>::gpu) {
    return reduce<Digest>("rowfold::sample_values", exec, count, add_row).sum;
  } else {  // Waking the threads would take longer.
    Digest digest;
    for (std::int64_t sample = 0; sample < count; ++sample) add_row(sample, digest);
    return digest.sum;
  }
}

}  // namespace rowfold::detail
