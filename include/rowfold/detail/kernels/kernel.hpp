// What every kernel provides. A kernel is a struct of launch parameters, which owns no memory,
// with:
//
//   static constexpr KernelTraits traits;
//   void apply(exec, A, form, ops) const;                 neither allocates nor fences
//   void scatter(exec, A, form, ops) const;               if it scatters: the transposed product
//   std::int64_t fused_tasks(exec, A, form, ops) const;   if it fuses: the warps or threads that
//                                                         apply runs; zero if two share a row
#pragma once

#include <rowfold/detail/epilogue/fused.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/form.hpp>
#include <rowfold/detail/matrix/operands.hpp>
#include <rowfold/detail/parallel/launch.hpp>

namespace rowfold::detail {

/// What a kernel can do.
enum Ability {
  packs = 1,          ///< Its form copies A's values,
  compresses = 2,     ///< or depends on them, and may not suit them.
  follows = 4,        ///< It relies on nothing that it keeps, so A's pattern may change.
  deterministic = 8,  ///< It can serve options.deterministic.
  scatters = 16,      ///< It multiplies by the transpose without building one.
  wide = 32,          ///< It takes several vectors in one pass.
  fuses = 64,         ///< It takes a solver step as it ends each row,
  tallies = 128,      ///< or a dot product.
  /// Where the selector may choose it. Elsewhere it runs too, but only the plain product of one
  /// vector is compiled.
  for_gpus = 256,
  for_cpus = 512,
  int_columns = 1024,  ///< Its form numbers rows and columns by int, whatever A's ordinals are.
  tentative = 2048,    ///< Only building its form shows whether it suits A's pattern.
};

struct KernelTraits {
  /// As users know it.
  const char* name;
  int abilities;
  /// Tells it from the kernel that options name by that name, if it is another.
  const char* strategy = "";

  constexpr bool has(Ability ability) const { return (abilities & ability) != 0; }
};

struct NoForm {};

/// The rest, with its defaults.
struct Kernel {
  /// What the prepared matrix keeps for it.
  template <class Exec, class Matrix>
  using Form = NoForm;

  /// Kernels share a form if its type and this number are the same.
  int form_key() const { return 0; }

  /// Whether a CPU should read a copy of 64-bit columns as int.
  bool copies_columns() const { return false; }

  /// If it is wide.
  template <class Exec, class Matrix, class AnyForm, class Ops>
  int vectors_per_pass(const Exec&, const Matrix&, const AnyForm&, const Ops&) const {
    return max_width;
  }
};

template <class AnyKernel, class Exec, class Matrix>
using FormOf = typename AnyKernel::template Form<Exec, Matrix>;

}  // namespace rowfold::detail
