// lane-per-vector: for several vectors. It is fastest if their elements of one row lie side by
// side, as in LayoutRight, so a plan may first copy other vectors into that order.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/rows/vector_lanes.hpp>
#include <rowfold/detail/matrix/long_rows.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace rowfold::detail {

/// A warp reads a few rows of each vector, and writes consecutive elements.
template <class X>
struct InterleaveByWarps {
  static constexpr int turns = 4;

  Strided<const X> x;
  X* copy;
  std::int64_t rows;
  int vectors;
  int shift;  ///< A row of the copy has room for 2^shift elements.

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t task) const {
    for (int lane : warp) {
      const std::int64_t first = task * (turns * Warp::lanes) + lane;
      const int vector = lane & ((1 << shift) - 1);
      Run<X, turns> elements;
      ROWFOLD_UNROLL
      for (int k = 0; k < turns; ++k) {
        elements[k] = load(
            x(lesser((first + k * Warp::lanes) >> shift, rows - 1), lesser(vector, vectors - 1)));
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < turns; ++k) {
        if ((first + k * Warp::lanes) >> shift < rows) copy[first + k * Warp::lanes] = elements[k];
      }
    }
  }
};

struct LanePerVector : Kernel {
  static constexpr KernelTraits traits{
      "lane-per-vector", follows | deterministic | scatters | wide | fuses | for_gpus};

  /// Groups of lanes that share a row's entries, as far as a warp has room. A power of two.
  int entry_lanes = 1;
  /// A longer row is left until the whole warp is free to take it.
  int short_row = 32;
  /// A longer row is cut into pieces of this length, which add to y with atomics.
  std::int64_t long_row = INT64_MAX;
  /// Room in each row of an interleaved copy of x; zero for no copy.
  int copied_bytes = 0;
  /// Of vectors that are neither interleaved nor copied. At most a warp's lanes.
  int most_vectors = 32;
  /// Give a lane 32 bytes of a row of x, and not 16.
  bool two_bundles = false;

  template <class Exec, class Matrix>
  using Form = Room<Exec, Matrix>;
  int form_key() const { return copied_bytes; }
  std::int64_t room(const Statistics& statistics) const { return statistics.cols * copied_bytes; }

  template <class Exec, class Matrix, class Ops>
  int vectors_per_pass(const Exec&, const Matrix&, const Form<Exec, Matrix>&,
                       const Ops& ops) const {
    if (ops.interleaved()) return Backend<Exec>::lanes;
    return copied_vectors<Exec, Ops>() > 1 ? copied_vectors<Exec, Ops>() : most_vectors;
  }

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix& A, const Form<Exec, Matrix>&,
                           const Ops&) const {
    return cuts_rows() ? 0 : A.rows;
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, [[maybe_unused]] const Form<Exec, Matrix>& form,
             Ops ops) const {
    static const std::string label = "rowfold::lane-per-vector";
    if (cuts_rows()) scale_long_rows(exec, A.graph(), long_row, ops);
    if constexpr (Ops::width > 1) {
      if (!ops.interleaved() && copied_vectors<Exec, Ops>() > 1)
        ops.x = interleave(exec, A.cols, form.memory.data(), ops);
      constexpr int length = bundle<Ops>;
      if constexpr (length > 1) {
        if (ops.count % length == 0 && has_bundles(ops.x, bundle_bytes)) {
          return two_bundles ? run<LaneLayout<length, 2, 3, 1024>, false>(label, exec, A, ops)
                             : run<LaneLayout<length, 1, 4, 1280>, false>(label, exec, A, ops);
        }
      }
    }
    run<Single<Ops>, false>(label, exec, A, ops);
  }

  /// Without bundles, since atomics are fastest on consecutive addresses.
  template <class Exec, class Matrix, class Ops>
  void scatter(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>&, const Ops& ops) const {
    static const std::string label = "rowfold::lane-per-vector::scatter";
    scale(exec, ops);
    run<Single<Ops>, true>(label, exec, A, ops);
  }

 private:
  static constexpr int bundle_bytes = 16;

  template <class Ops>
  using Single = LaneLayout<1, 1, 4, sizeof(typename Ops::Y) <= 8 ? 1280 : 1024>;

  template <class Ops>
  static constexpr int bundle =
      std::is_floating_point_v<typename Ops::Y>&& std::is_same_v<typename Ops::X, typename Ops::Y>
          ? greater<int>(bundle_bytes / sizeof(typename Ops::Y), 1)
          : 1;

  bool cuts_rows() const { return long_row != INT64_MAX; }

  /// A power of two.
  template <class Exec, class Ops>
  int copied_vectors() const {
    const auto fit = static_cast<unsigned>(copied_bytes / sizeof(typename Ops::X));
    return lesser(1 << highest_bit(fit | 1), int{Backend<Exec>::lanes});
  }

  template <class Exec, class Ops>
  static Strided<const typename Ops::X> interleave(const Exec& exec, std::int64_t rows,
                                                   char* memory, const Ops& ops) {
    using X = typename Ops::X;
    using Functor = InterleaveByWarps<X>;
    static const std::string label = "rowfold::lane-per-vector::interleave";
    const int shift = highest_bit(static_cast<unsigned>(2 * ops.count - 1));
    auto* copy = reinterpret_cast<X*>(memory);
    for_each_warp<1536>(label, exec,
                        divide_up(rows << shift, Functor::turns * Backend<Exec>::lanes),
                        Functor{ops.x, copy, rows, ops.count, shift});
    return {copy, 1, static_cast<int>(sizeof(X)) << shift};
  }

  template <class Layout, bool Transposed, class Exec, class Matrix, class Ops>
  void run(const std::string& label, const Exec& exec, const Matrix& A, const Ops& ops) const {
    constexpr int lanes = Backend<Exec>::lanes;
    int vector_shift = 0;
    while (Layout::length * Layout::bundles << vector_shift < ops.vectors()) ++vector_shift;
    const int row_shift =
        highest_bit(static_cast<unsigned>(lesser(entry_lanes << vector_shift, lanes)));
    const std::int64_t windows = cuts_rows() ? divide_up(A.nnz(), long_row) : 0;
    const bool stores_bundles = is_zero(ops.beta) && !takes_a_step(ops) &&
                                has_bundles(ops.y, Layout::length * sizeof(typename Ops::Y));
    for_each_warp<Layout::resident>(
        label, exec, windows + divide_up(A.rows, lanes >> row_shift),
        VectorLanesKernel<Matrix, Ops, Layout, Transposed>{
            A, ops, short_row, long_row, windows, vector_shift, row_shift, stores_bundles});
  }
};

}  // namespace rowfold::detail
