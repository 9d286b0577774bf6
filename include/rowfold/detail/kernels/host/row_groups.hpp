// Consecutive rows with the same columns form a group, as the unknowns of a mesh's node do.
#pragma once

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

/// Groups are found in runs of this many rows, which any usual size of block divides.
inline constexpr std::int64_t grouped_rows = 240;

/// The size of the group that `row` leads, if it may not reach `last`.
template <class Graph>
KOKKOS_FUNCTION int group_size(const Graph& A, std::int64_t row, std::int64_t last) {
  const std::int64_t length = A.row_length(row);
  const auto* columns = A.entries.data() + A.row_begin(row);
  int size = 1;
  for (; size < simd::largest_group && row + size < last; ++size) {
    if (A.row_length(row + size) != length) break;
    typename Graph::Ordinal difference = 0;
    for (std::int64_t k = 0; k < length; ++k) difference |= columns[k] ^ columns[size * length + k];
    if (difference != 0) break;
  }
  return size;
}

}  // namespace rowfold::detail
