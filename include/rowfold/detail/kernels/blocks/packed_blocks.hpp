// row-blocks on a copy of A in the dense blocks that it is found to have. A CPU's register holds a
// column of a block, so each lane sums a row of its own, and x needs no gather.
#pragma once

#include <rowfold/detail/epilogue/sweep.hpp>
#include <rowfold/detail/kernels/blocks/found_blocks.hpp>
#include <rowfold/detail/kernels/host/host.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// For any operands.
template <class Found, class Ops>
struct GroupKernel {
  Found found;
  Ops ops;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const simd::Group group = found.groups(index), next = found.groups(index + 1);
    const int height = next.row - group.row;
    for (int i = 0; i < height; ++i) {
      typename Ops::Y sum(0);
      std::int64_t position = std::int64_t{group.value} + i;
      for (std::uint32_t block = group.block; block < next.block; ++block) {
        for (int j = 0; j < found.width; ++j, position += height)
          sum += ops.term(found.packed.values(position), found.columns(block) + j, 0);
      }
      ops.finish(group.row + i, 0, sum);
    }
  }
};

template <class Scalar, class Offset, class Ops>
struct GroupShareKernel {
  FoundBlocks<Scalar, Offset> found;
  std::int64_t shares;
  Ops ops;

  KOKKOS_FUNCTION std::int64_t start_of(std::int64_t share) const {
    const std::int64_t items = (found.nnz() + ops.y_rows) * share / shares;
    return first_where(0, found.group_count(), [&](std::int64_t group) {
      return std::int64_t{found.groups(group).value} + found.groups(group).row >= items;
    });
  }

  void operator()(std::int64_t share) const {
    const simd::Groups<Scalar> groups{found.groups.data(), found.columns.data(),
                                      found.packed.values.data(), found.width};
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

  template <class Exec, class Matrix>
  using Form = BlocksForm<Exec, Matrix>;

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
        using Functor = GroupShareKernel<typename Matrix::Scalar, typename Matrix::Offset, Ops>;
        return for_each_on_host(label, exec, shares, work(A),
                                tallied(Functor{form.found, shares, ops}));
      }
    }
    if constexpr (!is_fused<Ops>) {
      for_each_index(label, exec, form.found.group_count(),
                     GroupKernel<decltype(form.found), Ops>{form.found, ops});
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
