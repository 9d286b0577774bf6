// All vector routines but one read columns as int. Wider ones of which no plan has a copy are
// narrowed on the way, a piece at a time, within the L1 cache.
#pragma once

#include <rowfold/detail/kernels/host/host.hpp>

#include <algorithm>
#include <cstdint>

namespace rowfold::detail {

/// Calls `body(piece)` for spans that follow each other, and together are `span`. A piece cuts a
/// row only if `span` does, or if the row alone is too long for it.
template <class Matrix, class Span, class Body>
void for_each_piece(const Matrix& A, const Span& span, Body body) {
  if (!has_wide_columns<Matrix> || span.entries != nullptr) return body(span);
  constexpr int most = 1024;
  alignas(64) int columns[most];
  Span piece = span;
  do {
    const std::int64_t limit = lesser(piece.begin + most, span.end);
    const auto* ends = A.row_map.data() + 1;
    piece.end_row = std::upper_bound(ends + piece.first_row,
                                     ends + lesser(piece.first_row + most, span.end_row),
                                     static_cast<typename Matrix::Offset>(limit)) -
                    ends;
    piece.end = piece.end_row > piece.first_row ? A.row_begin(piece.end_row) : limit;
    simd::table()->narrow(A.entries.data() + piece.begin, piece.end - piece.begin, columns);
    piece.entries = columns - piece.begin;
    body(piece);
    piece.first_row = piece.end_row;
    piece.begin = piece.end;
  } while (piece.first_row < span.end_row || piece.begin < span.end);
}

/// Only the first piece scales y.
template <class Matrix, class Routines, class Vectors>
void scatter_pieces(const Matrix& A, const Routines& routines, Coordinate from, Coordinate to,
                    std::int64_t first_column, std::int64_t last_column, Vectors vectors) {
  for_each_piece(A, simd_rows(A, from, to), [&](const auto& piece) {
    routines.scatter(piece, first_column, last_column, vectors);
    vectors.beta = simd::unit<decltype(vectors.beta)>;
  });
}

}  // namespace rowfold::detail
