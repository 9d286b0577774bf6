// The functor of lane-per-vector. Neighbouring lanes take neighbouring vectors, so one entry of A
// reads a whole row of x at once.
//
// A short row is taken by as few lanes as that needs, and a longer one by a whole warp. The longest
// are shared out by windows, as long_rows.hpp describes. The kernel is bound by its instructions as
// soon as its loop works out an address afresh, so that loop only steps pointers.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/rows/parameters.hpp>
#include <rowfold/detail/matrix/long_rows.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Neighbouring elements of a row of x or y, which one instruction moves.
template <class T, int Length>
struct alignas(Length > 1 ? Length * sizeof(T) : alignof(T)) Bundle : Run<T, Length> {};

/// A lane has `Bundles` bundles of `Length` vectors, and loads for `Batch` entries at once.
template <int Length, int Bundles, int Batch, int Resident>
struct LaneShape {
  static constexpr int length = Length, bundles = Bundles, batch = Batch, resident = Resident;
};

/// The transposed product adds each term to y as it goes.
template <class Matrix, class Ops, class Shape, bool Transposed>
struct VectorLanesKernel {
  using Y = typename Ops::Y;
  using Index = typename Matrix::Index;
  using Sums = Run<Bundle<Y, Shape::length>, Shape::bundles>;
  using Factors = Bundle<typename Ops::X, Shape::length>;

  Matrix A;
  Ops ops;
  int short_row;
  std::int64_t long_row, windows;
  /// Logarithms of the lanes that cover the vectors, and of those that take a short row.
  int vector_shift, row_shift;
  /// A row's sums may overwrite y by whole bundles.
  bool stores_bundles;

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t task) const {
    if (task < windows) return take_window(warp, task);
    take_rows(warp, static_cast<Index>(task - windows) * (Warp::lanes >> row_shift));
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void take_rows(const Warp& warp, Index first) const {
    const int lanes = 1 << row_shift;
    const auto rows = static_cast<Index>(A.rows) - first;
    PerLane<bool, Warp> is_short, is_medium;
    PerLane<Sums, Warp> sums;
    for (int lane : warp) {
      const Index row = first + lesser<Index>(lane >> row_shift, rows - 1);
      const auto begin = load(A.row_map(row));
      const auto length = static_cast<std::int64_t>(load(A.row_map(row + 1)) - begin);
      const bool exists = lane >> row_shift < rows;
      is_short[lane] = exists && length <= short_row;
      is_medium[lane] = exists && length > short_row && length <= long_row;
      sums[lane] = Sums{};
      if (is_short[lane]) walk(lane, lanes, row, begin, static_cast<int>(length), sums[lane]);
    }
    fold(warp, lanes, sums);
    for (int lane : warp) {
      const bool leads = (lane & (lanes - 1)) >> vector_shift == 0;
      if (leads && is_short[lane]) finish(lane, first + (lane >> row_shift), sums[lane]);
    }

    auto waiting =
        warp.ballot([&](int lane) { return is_medium[lane] && (lane & (lanes - 1)) == 0; });
    while (waiting != 0) {
      const int owner = highest_bit(waiting);
      waiting &= Warp::below(owner);
      const Index row = first + (owner >> row_shift);
      sums = walk_together(warp, row, A.row_begin(row), A.row_end(row));
      for (int lane : warp) {
        if (lane >> vector_shift == 0) finish(lane, row, sums[lane]);
      }
    }
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void take_window(const Warp& warp, std::int64_t window) const {
    for_each_long_piece(
        warp, A, long_row, window, [&](std::int64_t row, std::int64_t begin, std::int64_t end) {
          const auto sums = walk_together(warp, static_cast<Index>(row), begin, end);
          for (int lane : warp) {
            if (Transposed || lane >> vector_shift != 0) continue;
            for_each_vector(
                lane, [&](int vector, int b, int k) { ops.add(row, vector, sums[lane][b][k]); });
          }
        });
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION PerLane<Sums, Warp> walk_together(const Warp& warp, Index row,
                                                                std::int64_t begin,
                                                                std::int64_t end) const {
    constexpr std::int64_t most = 1 << 30;
    PerLane<Sums, Warp> sums{};
    ROWFOLD_UNROLL_BY_1
    for (; begin < end; begin += most) {
      for (int lane : warp)
        walk(lane, Warp::lanes, row, begin, static_cast<int>(lesser(end - begin, most)),
             sums[lane]);
    }
    fold(warp, Warp::lanes, sums);
    return sums;
  }

  KOKKOS_FORCEINLINE_FUNCTION int first_vector(int lane, int bundle) const {
    return ((lane & ((1 << vector_shift) - 1)) + (bundle << vector_shift)) * Shape::length;
  }

  /// Calls `body(vector, bundle, k)` for each of a lane's vectors.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_vector(int lane, Body body) const {
    ROWFOLD_UNROLL
    for (int b = 0; b < Shape::bundles; ++b) {
      if (first_vector(lane, b) >= ops.vectors()) continue;
      ROWFOLD_UNROLL
      for (int k = 0; k < Shape::length; ++k) body(first_vector(lane, b) + k, b, k);
    }
  }

  /// One lane's part of `length` entries, which `lanes` lanes share.
  template <class Position>
  KOKKOS_FORCEINLINE_FUNCTION void walk(int lane, int lanes, Index row, Position begin, int length,
                                        Sums& sums) const {
    const int nth = (lane & (lanes - 1)) >> vector_shift, stride = lanes >> vector_shift;
    if (nth >= length) return;
    const auto* columns = A.entries.data() + begin + nth;
    if (A.permuted()) {
      step_through(lane, row, columns, A.sources.data() + begin + nth, length - nth, stride, sums,
                   [&](const auto& source) { return load(A.values(load(source))); });
    } else {
      step_through(lane, row, columns, A.values.data() + begin + nth, length - nth, stride, sums,
                   [](const auto& value) { return load(value); });
    }
  }

  template <class Element, class Read>
  KOKKOS_FORCEINLINE_FUNCTION void step_through(int lane, Index row,
                                                const typename Matrix::Ordinal* columns,
                                                const Element* values, int left, int stride,
                                                Sums& sums, Read read) const {
    // A lane past the last vector repeats the first, and keeps its sums to itself.
    Run<const Factors*, Shape::bundles> x;
    ROWFOLD_UNROLL
    for (int b = 0; b < Shape::bundles; ++b) {
      const int vector = first_vector(lane, b) < ops.vectors() ? first_vector(lane, b) : 0;
      x[b] = reinterpret_cast<const Factors*>(&ops.x(0, vector));
    }
    const auto take = [&](auto count, auto exists) {
      constexpr int batch = decltype(count)::value;
      Run<Index, batch> column;
      Run<typename Matrix::Scalar, batch> value;
      Run<Run<Factors, Shape::bundles>, batch> factors;
      ROWFOLD_UNROLL
      for (int e = 0; e < batch; ++e) {  // A place past the row repeats an entry within it.
        const int place = exists(e) ? e * stride : 0;
        column[e] = static_cast<Index>(load(stepped(columns, place)));
        value[e] = read(stepped(values, place));
      }
      ROWFOLD_UNROLL
      for (int e = 0; e < batch; ++e) {
        ROWFOLD_UNROLL
        for (int b = 0; b < Shape::bundles; ++b)
          factors[e][b] = load(stepped(x[b], Transposed ? row : column[e], ops.x.row_bytes));
      }
      ROWFOLD_UNROLL
      for (int e = 0; e < batch; ++e) {
        if (exists(e)) add(lane, column[e], value[e], factors[e], sums);
      }
    };
    ROWFOLD_UNROLL_BY_1
    while (left > (Shape::batch - 1) * stride) {
      take(std::integral_constant<int, Shape::batch>(), [](int) { return true; });
      left -= Shape::batch * stride;
      if (left <= 0) return;
      columns = &stepped(columns, Shape::batch * stride);
      values = &stepped(values, Shape::batch * stride);
    }
    take(std::integral_constant<int, Shape::batch - 1>(),
         [&](int e) { return e == 0 || e * stride < left; });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add([[maybe_unused]] int lane, [[maybe_unused]] Index column,
                                       const typename Matrix::Scalar& value,
                                       const Run<Factors, Shape::bundles>& factors,
                                       [[maybe_unused]] Sums& sums) const {
    if constexpr (Transposed) {
      for_each_vector(lane, [&](int vector, int b, int k) {
        ops.add(column, vector, ops.times(value, factors[b][k]));
      });
    } else {
      ROWFOLD_UNROLL
      for (int b = 0; b < Shape::bundles; ++b) {
        ROWFOLD_UNROLL
        for (int k = 0; k < Shape::length; ++k) sums[b][k] += ops.times(value, factors[b][k]);
      }
    }
  }

  /// Adds up the parts of each vector within groups of `lanes`.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void fold(const Warp& warp, int lanes,
                                        PerLane<Sums, Warp>& sums) const {
    ROWFOLD_UNROLL_BY_1
    for (int distance = Transposed ? lanes : 1 << vector_shift; distance < lanes; distance *= 2) {
      const auto before = sums;
      for (int lane : warp) {
        const Sums other = warp.read(before, lane ^ distance);
        ROWFOLD_UNROLL
        for (int b = 0; b < Shape::bundles; ++b) {
          ROWFOLD_UNROLL
          for (int k = 0; k < Shape::length; ++k) sums[lane][b][k] += other[b][k];
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(int lane, Index row, const Sums& sums) const {
    if constexpr (!Transposed) {
      if (Shape::length == 1 || !stores_bundles) {
        return for_each_vector(
            lane, [&](int vector, int b, int k) { ops.finish(row, vector, sums[b][k]); });
      }
      auto* y = reinterpret_cast<Bundle<Y, Shape::length>*>(&ops.y(row, 0));
      ROWFOLD_UNROLL
      for (int b = 0; b < Shape::bundles; ++b) {
        Bundle<Y, Shape::length> results;
        ROWFOLD_UNROLL
        for (int k = 0; k < Shape::length; ++k) results[k] = Y(ops.alpha * sums[b][k]);
        if (first_vector(lane, b) < ops.vectors())
          y[first_vector(lane, b) / Shape::length] = results;
      }
    }
  }
};

template <class T>
bool has_bundles(const Strided<T>& view, int bytes) {
  return view.vector_stride == 1 && view.row_bytes % bytes == 0 &&
         reinterpret_cast<std::uintptr_t>(view.data) % bytes == 0;
}

template <class Shape, bool Transposed, class Exec, class Matrix, class Ops>
void launch_vector_lanes(const std::string& label, const Exec& exec, const Matrix& A,
                         const Ops& ops, const LanePerVector& parameters, bool has_long_rows) {
  constexpr int lanes = Backend<Exec>::lanes;
  int vector_shift = 0;
  while (Shape::length * Shape::bundles << vector_shift < ops.vectors()) ++vector_shift;
  const int row_shift =
      highest_bit(static_cast<unsigned>(lesser(parameters.entry_lanes << vector_shift, lanes)));
  const std::int64_t windows = has_long_rows ? divide_up(A.nnz(), parameters.long_row) : 0;
  const bool overwrites = is_zero(ops.beta) && !takes_a_step(ops);
  const VectorLanesKernel<Matrix, Ops, Shape, Transposed> functor{
      A,
      ops,
      parameters.short_row,
      has_long_rows ? parameters.long_row : INT64_MAX,
      windows,
      vector_shift,
      row_shift,
      overwrites && has_bundles(ops.y, Shape::length * sizeof(typename Ops::Y))};
  for_each_warp<Shape::resident>(label, exec, windows + divide_up(A.rows, lanes >> row_shift),
                                 functor);
}

}  // namespace rowfold::detail
