// The kernels that bring PETSc's diagonals and coarse solver into a scaled cycle.
#pragma once

#include <rowfold/detail/multigrid/scaling.hpp>

#include <petscsys.h>

#include <cstdint>

namespace rowfold::petsc {

struct ExponentsOf {
  const PetscScalar* diagonal;
  detail::Exponent* exponents;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    exponents[row] = detail::exponent_for(detail::magnitude(diagonal[row]));
  }
};

/// Stores an inverse diagonal, or counts where the stored one differs from it.
template <class T>
struct TakeDiagonal {
  const PetscScalar* given;
  detail::Scale S;
  T* kept;

  KOKKOS_FUNCTION T element(std::int64_t row) const {
    return detail::scaled<T>(given[row], -2 * S(row));
  }
  KOKKOS_FUNCTION void operator()(std::int64_t row) const { kept[row] = element(row); }
  KOKKOS_FUNCTION void operator()(std::int64_t row, detail::Count& others) const {
    others.count += kept[row] == element(row) ? 0 : 1;
  }
};

/// x = scale * inverse * scale * b, with a warp for each row.
template <class T>
struct ApplyInverse {
  const PetscScalar* inverse;
  detail::Scale scale;
  detail::Array<const T> b;
  T* x;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t row) const {
    detail::PerLane<double, Warp> sums{};
    for (int lane : warp) {
      for (std::int64_t j = lane; j < b.size(); j += Warp::lanes)
        sums[lane] += inverse[row * b.size() + j] * detail::two_to(scale(row) + scale(j)) * b(j);
    }
    const double sum = warp.sum(sums);
    for (int lane : warp) {
      if (lane == 0) x[row] = static_cast<T>(sum);
    }
  }
};

}  // namespace rowfold::petsc
