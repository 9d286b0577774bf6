// row-blocks on a copy of A in the dense blocks that it is found to have, column by column. A CPU's
// register holds such a column, so each lane sums a row of its own, and x needs no gather.
#pragma once

#include <rowfold/detail/epilogue/sweep.hpp>
#include <rowfold/detail/kernels/blocks/found_blocks.hpp>
#include <rowfold/detail/kernels/host/host.hpp>
#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/matrix/packed_values.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// A register is loaded whole from the top of a block's column.
inline constexpr int block_overhang = 8;

template <class Matrix>
struct TurnBlocks {
  using Offset = typename Matrix::Offset;

  Matrix A;
  FoundBlocks found;
  PackedValues<typename Matrix::Scalar, Offset> packed;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const simd::Group group = found.groups(index);
    Offset* sources = &packed.sources(group.value);
    if (index == found.group_count()) {
      for (int k = 0; k < block_overhang; ++k) sources[k] = packed.padding;
      return;
    }
    const int height = found.groups(index + 1).row - group.row;
    const std::int64_t begin = A.first + group.value, length = A.row_length(group.row);
    for (int i = 0; i < height; ++i) {
      for (std::int64_t k = 0; k < length; ++k)
        sources[k * height + i] = static_cast<Offset>(A.source(begin + i * length + k));
    }
  }
};

template <class Exec, class Matrix>
struct PackedBlocksForm : BlocksForm<Exec, Matrix> {
  using Packed = PackedValues<typename Matrix::Scalar, typename Matrix::Offset>;

  Packed packed;

  template <class Kernel>
  static std::size_t bytes_needed(const Statistics& statistics, const Kernel& kernel) {
    return BlocksForm<Exec, Matrix>::bytes_needed(statistics, kernel) +
           bytes_of(
               [&](Carver& carve) { Packed().lay_out(carve, statistics.nnz + block_overhang); });
  }

  template <class Kernel>
  PackedBlocksForm(const Exec& exec, const Matrix& A, const Statistics& statistics,
                   const Kernel& kernel)
      : BlocksForm<Exec, Matrix>(exec, A, statistics, kernel) {
    const char* label = "rowfold::packed_blocks";
    this->allocate(exec, label,
                   [&](Carver& carve) { packed.lay_out(carve, A.nnz() + block_overhang); });
    for_each_index(label, exec, this->found.groups.size(),
                   TurnBlocks<Matrix>{A, this->found, packed});
    packed.refresh(exec, A.values);
  }

  void refresh(const Exec& exec, const Matrix& A) override { packed.refresh(exec, A.values); }
};

/// For any operands.
template <class Scalar, class Ops>
struct GroupKernel {
  FoundBlocks found;
  Array<const Scalar> values;
  Ops ops;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const simd::Group group = found.groups(index), next = found.groups(index + 1);
    const int height = next.row - group.row;
    for (int i = 0; i < height; ++i) {
      typename Ops::Y sum(0);
      std::int64_t position = std::int64_t{group.value} + i;
      for (std::uint32_t block = group.block; block < next.block; ++block) {
        for (int j = 0; j < found.width; ++j, position += height)
          sum += ops.term(values(position), found.columns(block) + j, 0);
      }
      ops.finish(group.row + i, 0, sum);
    }
  }
};

template <class Scalar, class Ops>
struct GroupShareKernel {
  FoundBlocks found;
  Array<const Scalar> values;
  std::int64_t shares;
  Ops ops;

  KOKKOS_FUNCTION std::int64_t start_of(std::int64_t share) const {
    const std::int64_t items = (values.size() - block_overhang + ops.y_rows) * share / shares;
    return first_where(0, found.group_count(), [&](std::int64_t group) {
      return std::int64_t{found.groups(group).value} + found.groups(group).row >= items;
    });
  }

  void operator()(std::int64_t share) const {
    const simd::Groups<Scalar> groups{found.groups.data(), found.columns.data(), values.data(),
                                      found.width};
    const std::int64_t last = start_of(share + 1);
    for (std::int64_t first = start_of(share), end = 0; first < last; first = end) {
      end = lesser(first + sweep_rows / 4, last);
      simd::routines<Scalar, typename Ops::Y>()->groups(groups, first, end, simd_operands(ops, 0));
      sweep(ops, found.groups(first).row, found.groups(end).row);
    }
  }
};

struct PackedBlocks : Kernel {
  static constexpr KernelTraits traits{
      "row-blocks", packs | int_columns | deterministic | fuses | tallies | for_cpus, "packed"};
  static constexpr int tallest = simd::largest_group;

  template <class Exec, class Matrix>
  using Form = PackedBlocksForm<Exec, Matrix>;

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>&,
                           const Ops& ops) const {
    if (!runs_real_routines<Exec, Matrix>(ops)) return 0;
    const int threads = work(A) < least_threaded_work ? 1 : Backend<Exec>::processors(exec);
    return threads * tasks_per_thread(threads, work(A));
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, [[maybe_unused]] const Matrix& A, const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string label = "rowfold::row-blocks::packed";
    if constexpr (vectorizable_as_real<Exec, Matrix, Ops>) {
      if (const std::int64_t shares = fused_tasks(exec, A, form, ops)) {
        using Functor = GroupShareKernel<typename Matrix::Scalar, Ops>;
        return for_each_on_host(label, exec, shares, work(A),
                                tallied(Functor{form.found, form.packed.values, shares, ops}));
      }
    }
    if constexpr (!is_fused<Ops>) {
      for_each_index(
          label, exec, form.found.group_count(),
          GroupKernel<typename Matrix::Scalar, Ops>{form.found, form.packed.values, ops});
    }
  }

 private:
  /// An entry is about half the work of one in a plain row.
  template <class Matrix>
  static std::int64_t work(const Matrix& A) {
    return A.nnz() / 2;
  }
};

}  // namespace rowfold::detail
