// A rank's rows of a matrix, with a Plan's products and steps.
//
// Each is taken on the rank's own columns while the other elements of x are on their way. All are
// linear, so the few rows that have other columns are put right afterwards.
#pragma once

#include "levels.hpp"
#include "objects.hpp"
#include "subject.hpp"

#include <rowfold/detail/multigrid/copied_plan.hpp>

#include <petscsf.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace rowfold::petsc {

template <class T>
class ParallelPlan {
  using Exec = Kokkos::DefaultHostExecutionSpace;
  using Vector = detail::Numbers<Exec, T>;
  using Input = detail::Numbers<Exec, const T>;
  using Plan = detail::CopiedPlan<Exec, T, std::conditional_t<sizeof(PetscInt) == 4, int, size_t>,
                                  /*Borrows=*/true>;
  using Scale = detail::Scale;

 public:
  // Set-up has three stages. Only the second is collective, and only the others may throw for lack
  // of memory.

  void allocate(const Blocks& A) {
    if (A.coupling == nullptr) return;
    const Rows coupling = Subject::rows_of(A.coupling).value();
    for (PetscInt row = 0; row < coupling.numRows(); ++row) {
      if (coupling.graph.row_map(row + 1) == offsets_.back()) continue;
      border_.push_back(row);
      offsets_.push_back(coupling.graph.row_map(row + 1));
    }
    ghosts_ = detail::zeros<T>(Exec(), A.ghosts.size());
    sums_ = detail::zeros<T>(Exec(), border_.size());
    ghost_exponents_.resize(std::is_same_v<T, PetscScalar> ? 0 : A.ghosts.size());
  }

  void communicate(Blocks& A, Scale right) {
    if (A.coupling == nullptr) return;
    if (!halo_) {
      PetscLayout columns = nullptr;
      check(MatGetLayouts(A.whole, nullptr, &columns));
      check(PetscSFCreate(PetscObjectComm(as_object(A.whole)), halo_.receive()));
      check(PetscSFSetGraphLayout(halo_.get(), columns, static_cast<PetscInt>(A.ghosts.size()),
                                  nullptr, PETSC_COPY_VALUES, A.ghosts.data()));
    }
    if (std::is_same_v<T, PetscScalar>) return;
    for (const auto half : {PetscSFBcastBegin, PetscSFBcastEnd}) {
      check(half(halo_.get(), MPI_SHORT, right.exponents.data(), ghost_exponents_.data(),
                 MPI_REPLACE));
    }
  }

  /// See CopiedPlan.
  void take(const Blocks& A, Scale left, Scale right, const Options& options,
            const std::vector<const char*>& modes) {
    own_.take(Exec(), detail::reference_to(Subject::rows_of(A.own).value()), left, right, options,
              modes);
    if (A.coupling == nullptr) return;
    Rows rows = Subject::rows_of(A.coupling).value();
    rows = Rows(static_cast<std::int64_t>(border_.size()), rows.numCols(),
                Indices(offsets_.data(), offsets_.size()), rows.graph.entries, rows.values);
    std::vector<detail::Exponent> border_exponents;
    for (const PetscInt row : border_) border_exponents.push_back(detail::Exponent(left(row)));
    coupling_.take(Exec(), detail::reference_to(rows), {detail::array_of(border_exponents)},
                   {detail::array_of(ghost_exponents_), right.power}, {}, modes);
  }

  /// alpha must be one.
  void apply(const Exec& exec, const char* mode, int alpha, const Input& x, int beta,
             const Vector& y) const {
    const auto on_own_columns = [&] { own_.apply(exec, mode, alpha, x, beta, y); };
    if (*mode == 'N')
      return overlap(x, on_own_columns, [&](PetscInt row, T sum) { y(row) += sum; });
    on_own_columns();
    if (!halo_) return;
    for (std::size_t i = 0; i < border_.size(); ++i) sums_(i) = x(border_[i]);
    coupling_.apply(exec, mode, alpha, sums_, 0, ghosts_);
    for (const auto half : {PetscSFReduceBegin, PetscSFReduceEnd})
      check(half(halo_.get(), mpi_type(), ghosts_.data(), y.data(), MPI_SUM));
  }

  void residual(const Exec& exec, const Input& b, const Input& x, const Vector& r) const {
    overlap(
        x, [&] { own_.residual(exec, b, x, r); }, [&](PetscInt row, T sum) { r(row) -= sum; });
  }

  void jacobi_step(const Exec& exec, double weight, const Input& inverse_diagonal, const Input& b,
                   const Input& x, const Vector& next) const {
    overlap(
        x, [&] { own_.jacobi_step(exec, weight, inverse_diagonal, b, x, next); },
        [&](PetscInt row, T sum) { next(row) -= T(weight) * inverse_diagonal(row) * sum; });
  }

  void chebyshev_step(const Exec& exec, double weight, const Input& inverse_diagonal,
                      const Input& b, const Input& x, double momentum, const Vector& w,
                      const Vector& next) const {
    overlap(
        x, [&] { own_.chebyshev_step(exec, weight, inverse_diagonal, b, x, momentum, w, next); },
        [&](PetscInt row, T sum) {
          w(row) -= T(weight) * inverse_diagonal(row) * sum;
          next(row) = x(row) + w(row);
        });
  }

  std::size_t extra_bytes() const { return own_.extra_bytes() + coupling_.extra_bytes(); }

 private:
  static MPI_Datatype mpi_type() {
    return std::is_same_v<T, PetscScalar> ? MPIU_SCALAR : MPI_FLOAT;
  }

  /// `correct(row, sum)` gets the sum of each row's terms in other ranks' columns.
  template <class OnOwnColumns, class Correct>
  void overlap(const Input& x, OnOwnColumns on_own_columns, Correct correct) const {
    if (!halo_) return on_own_columns();
    check(PetscSFBcastBegin(halo_.get(), mpi_type(), x.data(), ghosts_.data(), MPI_REPLACE));
    on_own_columns();
    check(PetscSFBcastEnd(halo_.get(), mpi_type(), x.data(), ghosts_.data(), MPI_REPLACE));
    coupling_.apply(Exec(), "N", 1, ghosts_, 0, sums_);
    for (std::size_t i = 0; i < border_.size(); ++i) correct(border_[i], sums_(i));
  }

  Plan own_, coupling_;
  Owned<PetscSF, PetscSFDestroy> halo_;
  /// The rows that have other ranks' columns, which are all that `coupling_` has, and their
  /// offsets.
  std::vector<PetscInt> border_, offsets_{0};
  std::vector<detail::Exponent> ghost_exponents_;
  Vector ghosts_, sums_;
};

}  // namespace rowfold::petsc
