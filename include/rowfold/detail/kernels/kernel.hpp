// What every kernel provides. A kernel is a struct of parameters, with its traits, and a
// specialisation of Built with:
//
//   Built(exec, A, statistics, parameters);          builds its plan data
//   void apply(exec, A, ops) const;                  neither allocates nor fences
//   void scatter(exec, A, ops) const;                if it scatters: the transposed product
//   void refresh(exec, values) const;                if it packs: copies the values again
//   std::int64_t fused_tasks(exec, A, ops) const;    if it fuses: the warps or threads that apply
//                                                    runs; zero if two share a row
//   void compress(exec, A);                          if it compresses: reads the values again,
//   Finding finding() const;                         and says what it has found in them
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/epilogue/fused.hpp>
#include <rowfold/detail/kernels/traits.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/operands.hpp>
#include <rowfold/detail/matrix/statistics.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <cstddef>
#include <string>

namespace rowfold::detail {

template <class Parameters, class Exec, class Matrix>
class Built;

struct Finding {
  /// If not, the kernel must not run.
  bool pays = true;
  std::string text = {};
  /// What a product reads of A, indices included.
  std::size_t bytes = 0;
  bool symmetric = false;
};

/// The rest, with its defaults.
struct Kernel {
  /// An upper bound, before anything is built.
  template <class Parameters>
  static std::size_t bytes_needed(const Statistics&, const Parameters&) {
    return 0;
  }
  std::size_t bytes() const { return 0; }
  /// Whether a product writes to memory of the plan's, so that two must not overlap.
  bool has_workspace() const { return false; }
  /// If it is wide.
  template <class Ops>
  int vectors_per_pass(const Ops&) const {
    return max_width;
  }
};

}  // namespace rowfold::detail
