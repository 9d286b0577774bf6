// row-blocks: the general kernel for CPUs, in its several strategies. Each thread takes an equal
// share of rows plus entries. Where a strategy's vector routine cannot take the operands, the rows
// are summed plainly.
#pragma once

#include <rowfold/detail/kernels/host/by_rows.hpp>
#include <rowfold/detail/kernels/host/by_segments.hpp>
#include <rowfold/detail/kernels/host/dense_runs.hpp>
#include <rowfold/detail/kernels/host/interleave.hpp>
#include <rowfold/detail/kernels/host/private_sums.hpp>
#include <rowfold/detail/kernels/host/scatter.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Row by row, and with atomics for the transpose.
struct PlainRows : Kernel {
  static constexpr int common = deterministic | scatters | wide | fuses | tallies | for_cpus;
  static constexpr KernelTraits traits{"row-blocks", common | follows};
  static constexpr int long_row = 1024;

  /// Threads share them, so a step takes a second pass.
  bool has_long_rows = true;
  bool keeps_int_columns = false;

  bool copies_columns() const { return keeps_int_columns; }

  template <class Exec, class Matrix, class AnyForm, class Ops>
  int vectors_per_pass(const Exec&, const Matrix& A, const AnyForm&, const Ops&) const {
    const bool routines = vectorizable<Exec, Matrix, Ops> && routines_for(A) != nullptr;
    return routines ? most_row_sums<typename Ops::Y> : max_width;
  }

  template <class Exec, class Matrix, class AnyForm, class Ops>
  std::int64_t fused_tasks(const Exec& exec, const Matrix& A, const AnyForm&,
                           const Ops& ops) const {
    return has_long_rows ? 0 : row_spans(exec, A, ops, long_row).count(A.rows, A.nnz());
  }

  template <class Exec, class Matrix, class AnyForm, class Ops>
  void apply(const Exec& exec, const Matrix& A, const AnyForm&, const Ops& ops) const {
    sum(exec, A, ops, ops.x);
  }

  template <class Exec, class Matrix, class AnyForm, class Ops>
  void scatter(const Exec& exec, const Matrix& A, const AnyForm&, const Ops& ops) const {
    scatter_spans(exec, A, ops);
  }

 protected:
  static const std::string& label() {
    static const std::string text = "rowfold::row-blocks";
    return text;
  }

  template <class Exec, class Matrix, class Ops>
  static void sum(const Exec& exec, const Matrix& A, const Ops& ops,
                  [[maybe_unused]] Strided<const typename Ops::X> x,
                  [[maybe_unused]] simd::Loop loop = {},
                  [[maybe_unused]] const simd::DenseRuns* dense = nullptr) {
    if constexpr (Backend<Exec>::gpu) {  // It cannot reach the stack, so it cuts no row.
      const Spans spans{32, INT64_MAX};
      for_each_index(label(), exec, spans.count(A.rows, A.nnz()),
                     RowBlocksKernel<Matrix, Ops>{A, spans, ops});
    } else {
      // A step needs whole rows, even if one has grown long since it was planned.
      const Spans spans = row_spans(exec, A, ops, takes_a_step(ops) ? INT64_MAX : long_row);
      sum_by_rows(label(), exec, A, spans, ops, x, dense, loop);
    }
  }
};

/// By segments of a register, with the rows' ends read from A.
struct ScannedRows : PlainRows {
  static constexpr KernelTraits traits{"row-blocks", common | follows, "scanned"};

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, NoForm, const Ops& ops) const {
    sum(exec, A, ops, ops.x, simd::Loop::scanned);
  }
};

/// The same with the rows' ends kept, and perhaps 16-bit columns.
struct SegmentedRows : PlainRows {
  static constexpr KernelTraits traits{"row-blocks", common, "segments"};

  Spans spans;
  bool narrow = false;

  template <class Exec, class Matrix>
  using Form = TileForm<Exec, Matrix>;
  int form_key() const { return narrow; }
  bool copies_columns() const { return true; }

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
                           const Ops& ops) const {
    if (Ops::width > 1 || !runs_real_routines<Exec, Matrix>(ops))
      return PlainRows::fused_tasks(exec, A, form, ops);
    return form.data.cut_rows.any() ? 0 : form.data.spans();
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, [[maybe_unused]] const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    if constexpr (vectorizable_as_real<Exec, Matrix, Ops> && Ops::width == 1) {
      if (has_contiguous_routines(ops)) return sum_by_segments(label(), exec, A, form.data, ops);
    }
    sum(exec, A, ops, ops.x);
  }
};

/// Rows that are found to have the same columns fetch x once.
struct GroupedRows : PlainRows {
  static constexpr KernelTraits traits{"row-blocks", common | follows, "grouped"};

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, NoForm, const Ops& ops) const {
    sum(exec, A, ops, ops.x, simd::Loop::grouped);
  }
};

/// The same with the groups kept, and perhaps their dense runs.
struct DenseRows : PlainRows {
  static constexpr KernelTraits traits{"row-blocks", common, "dense"};

  bool lists_runs = false;

  template <class Exec, class Matrix>
  using Form = DenseForm<Exec, Matrix>;
  int form_key() const { return lists_runs; }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    sum(exec, A, ops, ops.x, {}, form.view.groups != nullptr ? &form.view : nullptr);
  }
};

/// From a copy of x in which the vectors' elements of one row lie together.
struct InterleavedRows : PlainRows {
  static constexpr KernelTraits traits{"row-blocks", common | follows, "interleaved"};

  /// For each row of the copy.
  int copied_bytes = 0;

  template <class Exec, class Matrix>
  using Form = Room<Exec, Matrix>;
  int form_key() const { return copied_bytes; }
  std::int64_t room(const Statistics& statistics) const { return statistics.cols * copied_bytes; }

  template <class Exec, class Matrix, class Ops>
  int vectors_per_pass(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
                       const Ops& ops) const {
    if (!copies<Exec, Matrix>(ops)) return PlainRows::vectors_per_pass(exec, A, form, ops);
    return copied_bytes / static_cast<int>(sizeof(typename Ops::X));
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, [[maybe_unused]] const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    auto x = ops.x;
    if constexpr (vectorizable<Exec, Matrix, Ops> && Ops::width > 1) {
      if (copies<Exec, Matrix>(ops)) x = interleave(exec, A, ops, form.memory.data(), copied_bytes);
    }
    sum(exec, A, ops, x);
  }

 private:
  template <class Exec, class Matrix, class Ops>
  bool copies(const Ops& ops) const {
    return vectorizable<Exec, Matrix, Ops> && simd::table() != nullptr && !ops.interleaved() &&
           copied_bytes > static_cast<int>(sizeof(typename Ops::X));
  }
};

/// Scatters one vector at a time, in shares that each have a y of their own.
struct PrivateSums : PlainRows {
  static constexpr KernelTraits traits{"row-blocks", deterministic | follows | scatters | for_cpus,
                                       "private sums"};

  int shares = 1;
  /// Of an element of such a y.
  int sum_bytes = 0;

  template <class Exec, class Matrix>
  using Form = Room<Exec, Matrix>;
  int form_key() const { return -sum_bytes; }
  std::int64_t room(const Statistics& statistics) const {
    return private_length(statistics.cols) * (shares - 1) * sum_bytes;
  }

  template <class Exec, class Matrix, class Ops>
  void scatter(const Exec& exec, const Matrix& A, [[maybe_unused]] const Form<Exec, Matrix>& form,
               const Ops& ops) const {
    if constexpr (vectorizable<Exec, Matrix, Ops>) {
      if (sum_bytes >= static_cast<int>(sizeof(typename Ops::Y)) && simd::table() != nullptr) {
        return scatter_privately(exec, A, shares, form.memory.data(), ops);
      }
    }
    scatter_spans(exec, A, ops);
  }
};

/// What a CPU does with vectors that a compressed form's routines cannot take. Those never come
/// with a step, since the kernel has no fused tasks for them.
template <class Exec, class Matrix, class Ops>
void multiply_by_own_values([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Matrix& A,
                            [[maybe_unused]] const Ops& ops) {
  if constexpr (!Backend<Exec>::gpu && !is_fused<Ops>) PlainRows().apply(exec, A, NoForm(), ops);
}

}  // namespace rowfold::detail
