// row-blocks: the general kernel for CPUs. Each thread takes an equal share of rows plus entries.
#pragma once

#include <rowfold/detail/kernels/host/by_rows.hpp>
#include <rowfold/detail/kernels/host/by_segments.hpp>
#include <rowfold/detail/kernels/host/dense_runs.hpp>
#include <rowfold/detail/kernels/host/interleave.hpp>
#include <rowfold/detail/kernels/host/parameters.hpp>
#include <rowfold/detail/kernels/host/private_sums.hpp>
#include <rowfold/detail/kernels/host/scatter.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Exec, class Matrix>
class Built<RowBlocks, Exec, Matrix> : public Kernel {
  using Data = TileData<Matrix>;
  static constexpr int long_row = 1024;

 public:
  static std::size_t bytes_needed(const Statistics& statistics, const RowBlocks& parameters) {
    Data data;
    Array<char> room;
    return bytes_of([&](Carver& carve) { lay_out(carve, statistics, parameters, data, room); }) +
           DenseRuns<Exec>::bytes_needed(statistics, parameters.dense);
  }

  Built(const Exec& exec, const Matrix& A, const Statistics& statistics,
        const RowBlocks& parameters)
      : loop_(parameters.loop),
        whole_rows_(statistics.longest <= long_row),
        segmented_(parameters.segmented),
        copied_bytes_(parameters.copied_bytes),
        private_shares_(parameters.private_shares),
        private_bytes_(parameters.private_bytes) {
    if constexpr (!Backend<Exec>::gpu) {
      if constexpr (has_vector_code<Matrix, typename Matrix::Scalar, typename Matrix::Scalar>) {
        if (parameters.dense != Dense::nothing) dense_ = {exec, A.graph(), parameters.dense};
      }
      storage_ = {exec, "rowfold::row-blocks",
                  [&](Carver& carve) { lay_out(carve, statistics, parameters, data_, room_); }};
      if (segmented_) build_tiles(exec, A.graph(), spans_of(parameters.layout), data_);
    }
  }

  std::size_t bytes() const { return storage_.bytes() + dense_.bytes(); }
  bool has_workspace() const { return data_.cut_rows.any() || room_.size() > 0; }

  template <class Ops>
  int vectors_per_pass([[maybe_unused]] const Ops& ops) const {
    if constexpr (vectorizable<Exec, Matrix, Ops>) {
      if (has_private_sums<Ops>()) return 1;
      if (copies(ops)) return copied_bytes_ / static_cast<int>(sizeof(typename Ops::X));
      if (simd::table() != nullptr) return most_row_sums<typename Ops::Y>;
    }
    return max_width;
  }

  template <class Ops>
  std::int64_t fused_tasks(const Exec& exec, const Matrix& A, const Ops& ops) const {
    if (!whole_rows_ || data_.cut_rows.any()) return 0;
    if constexpr (may_have_segments<Ops>) {
      if (has_segments(ops)) return data_.spans();
    }
    return row_spans(exec, A, ops, long_row).count(A.rows, A.nnz());
  }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::row-blocks";
    if constexpr (Backend<Exec>::gpu) {  // It cannot reach the stack, so it cuts no row.
      const Spans spans{32, INT64_MAX};
      for_each_index(label, exec, spans.count(A.rows, A.nnz()),
                     RowBlocksKernel<Matrix, Ops>{A, spans, ops});
    } else {
      if constexpr (may_have_segments<Ops>) {
        if (has_segments(ops)) return sum_by_segments(label, exec, A, data_, ops);
      }
      auto x = ops.x;
      if constexpr (vectorizable<Exec, Matrix, Ops> && Ops::width > 1) {
        if (copies(ops)) x = interleave(exec, A, ops, room_.data(), copied_bytes_);
      }
      // A step needs whole rows, even if one has grown long since it was planned.
      const Spans spans = row_spans(exec, A, ops, takes_a_step(ops) ? INT64_MAX : long_row);
      sum_by_rows(label, exec, A, spans, ops, x, dense_.view(), loop_);
    }
  }

  template <class Ops>
  void scatter(const Exec& exec, const Matrix& A, const Ops& ops) const {
    if constexpr (vectorizable<Exec, Matrix, Ops> && Ops::width == 1) {
      if (has_private_sums<Ops>()) {
        return scatter_privately(exec, A, private_shares_, room_.data(), ops);
      }
    }
    scatter_spans(exec, A, ops);
  }

 private:
  static void lay_out(Carver& carve, const Statistics& statistics, const RowBlocks& parameters,
                      Data& data, Array<char>& room) {
    if (parameters.segmented) data.lay_out(carve, statistics, parameters.layout);
    const std::int64_t private_sums =
        private_length(statistics.cols) * (parameters.private_shares - 1);
    carve(room, greater(statistics.cols * parameters.copied_bytes,
                        private_sums * parameters.private_bytes));
  }

  template <class Ops>
  static constexpr bool may_have_segments =
      vectorizable_as_real<Exec, Matrix, Ops>&& Ops::width == 1;

  template <class Ops>
  bool has_segments(const Ops& ops) const {
    return segmented_ && has_contiguous_routines(ops);
  }

  template <class Ops>
  bool copies(const Ops& ops) const {
    return copied_bytes_ > static_cast<int>(sizeof(typename Ops::X)) && !ops.interleaved() &&
           simd::table() != nullptr;
  }

  template <class Ops>
  bool has_private_sums() const {
    return private_bytes_ >= static_cast<int>(sizeof(typename Ops::Y)) && simd::table() != nullptr;
  }

  simd::Loop loop_;
  bool whole_rows_;
  bool segmented_;
  int copied_bytes_;
  int private_shares_;
  int private_bytes_;
  Data data_;
  Array<char> room_;  ///< For the copy of x, or for the private sums.
  DenseRuns<Exec> dense_;
  Storage<Exec> storage_;
};

}  // namespace rowfold::detail
