// A rank's rows of a matrix, with a Plan's products and steps.
//
// Each is taken on the rank's own columns while the other elements of x are on their way. All are
// linear, so the few rows that have other columns are put right afterwards.
#pragma once

#include "follower.hpp"
#include "halo.hpp"
#include "levels.hpp"

#include <rowfold/detail/multigrid/copied_plan.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace rowfold::petsc {

template <class T>
struct TakeBorder {
  const PetscInt* border;
  const T* from;
  T* to;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to[i] = from[border[i]]; }
};

/// Adds `factor` times a row's sum to y, and to w. A null diagonal is all ones, and w may be null.
template <class T>
struct Correction {
  T factor;
  T* y;
  const T* inverse_diagonal = nullptr;
  T* w = nullptr;
  const PetscInt* border = nullptr;
  const T* sums = nullptr;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const PetscInt row = border[i];
    const T change = factor * (inverse_diagonal ? inverse_diagonal[row] : T(1)) * sums[i];
    y[row] += change;
    if (w) w[row] += change;
  }
};

template <class Exec, class T>
class ParallelPlan {
  using Vector = detail::Numbers<Exec, T>;
  using Input = detail::Numbers<Exec, const T>;
  using Plan = detail::CopiedPlan<Exec, T, std::conditional_t<sizeof(PetscInt) == 4, int, size_t>,
                                  /*Borrows=*/true>;
  using Scale = detail::Scale;

 public:
  using Modes = std::vector<const char*>;

  // Set-up has four stages, of which new values need the last two. The first and the third are
  // collective, and only the others may throw for lack of memory.

  void connect(const Blocks& A, const Modes& modes) {
    if (A.coupling != nullptr) halo_.connect(A, /*both_ways=*/*modes.back() == 'T');
  }

  void allocate(const Exec& exec, const Blocks& A) {
    if (!halo_) return;
    halo_.allocate(exec);
    const std::vector<PetscInt> all = offsets_of(A.coupling);
    std::vector<PetscInt> border, offsets{0};
    for (std::size_t row = 0; row + 1 < all.size(); ++row) {
      if (all[row + 1] == all[row]) continue;
      border.push_back(static_cast<PetscInt>(row));
      offsets.push_back(all[row + 1]);
    }
    border_ = detail::from_host(exec, border);
    offsets_ = detail::from_host(exec, offsets);
    ghosts_ = detail::zeros<T>(exec, A.ghost_count);
    sums_ = detail::zeros<T>(exec, border.size());
    ghost_exponents_ = detail::zeros<detail::Exponent>(exec, narrows ? A.ghost_count : 0);
    border_exponents_ = detail::zeros<detail::Exponent>(exec, narrows ? border.size() : 0);
  }

  void communicate(Scale right) const {
    if (halo_ && narrows) halo_.fetch(right.exponents.data(), ghost_exponents_.data(), [] {});
  }

  /// See CopiedPlan.
  void take(const Exec& exec, const Blocks& A, Scale left, Scale right, const Options& options,
            const Modes& modes) {
    own_.take(exec, detail::reference_to(Follower::subject_of(A.own).rows()), left, right, options,
              modes);
    if (!halo_) return;
    const Rows all = Follower::subject_of(A.coupling).rows();
    const Rows rows(static_cast<std::int64_t>(border_.size()), all.numCols(),
                    Indices(offsets_.data(), offsets_.size()), all.graph.entries, all.values);
    take_border(exec, left.exponents.data(), border_exponents_);
    coupling_.take(exec, detail::reference_to(rows),
                   {detail::array_of(border_exponents_), left.power},
                   {detail::array_of(ghost_exponents_), right.power}, {}, modes);
  }

  /// alpha must be one.
  void apply(const Exec& exec, const char* mode, int alpha, const Input& x, int beta,
             const Vector& y) const {
    const auto on_own_columns = [&] { own_.apply(exec, mode, alpha, x, beta, y); };
    if (*mode == 'N') return overlap(exec, x, on_own_columns, {1, y.data()});
    on_own_columns();
    if (!halo_) return;
    take_border(exec, x.data(), sums_);
    coupling_.apply(exec, mode, alpha, sums_, 0, ghosts_);
    halo_.add_to_owners(exec, ghosts_.data(), y.data());
  }

  void residual(const Exec& exec, const Input& b, const Input& x, const Vector& r) const {
    overlap(exec, x, [&] { own_.residual(exec, b, x, r); }, {-1, r.data()});
  }

  void jacobi_step(const Exec& exec, double weight, const Input& inverse_diagonal, const Input& b,
                   const Input& x, const Vector& next) const {
    overlap(exec, x, [&] { own_.jacobi_step(exec, weight, inverse_diagonal, b, x, next); },
            {T(-weight), next.data(), inverse_diagonal.data()});
  }

  void chebyshev_step(const Exec& exec, double weight, const Input& inverse_diagonal,
                      const Input& b, const Input& x, double momentum, const Vector& w,
                      const Vector& next) const {
    overlap(exec, x,
            [&] { own_.chebyshev_step(exec, weight, inverse_diagonal, b, x, momentum, w, next); },
            {T(-weight), next.data(), inverse_diagonal.data(), w.data()});
  }

  std::size_t extra_bytes() const { return own_.extra_bytes() + coupling_.extra_bytes(); }

 private:
  static constexpr bool narrows = !std::is_same_v<T, PetscScalar>;
  static constexpr const char* label = "rowfold::border";

  template <class Element>
  void take_border(const Exec& exec, const Element* from,
                   const detail::Numbers<Exec, Element>& to) const {
    detail::for_each_index(label, exec, to.size(),
                           TakeBorder<Element>{border_.data(), from, to.data()});
  }

  template <class OnOwnColumns>
  void overlap(const Exec& exec, const Input& x, OnOwnColumns on_own_columns,
               Correction<T> correction) const {
    if (!halo_) return on_own_columns();
    halo_.fetch(x.data(), ghosts_.data(), on_own_columns);
    coupling_.apply(exec, "N", 1, ghosts_, 0, sums_);
    correction.border = border_.data();
    correction.sums = sums_.data();
    detail::for_each_index(label, exec, border_.size(), correction);
  }

  Plan own_, coupling_;
  Halo<Exec, T> halo_;
  /// The rows that have other ranks' columns, which are all that `coupling_` has, and their
  /// offsets.
  detail::Numbers<Exec, PetscInt> border_, offsets_;
  detail::Numbers<Exec, detail::Exponent> ghost_exponents_, border_exponents_;
  Vector ghosts_, sums_;
};

}  // namespace rowfold::petsc
