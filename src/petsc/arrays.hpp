// PETSc's vectors and dense matrices as Views, for as long as a call needs them.
#pragma once

#include "errors.hpp"
#include "spaces.hpp"

#include <petsc/private/vecimpl.h>
#include <petscmat.h>
#include <Kokkos_Core.hpp>

#include <type_traits>
#include <utility>

namespace rowfold::petsc {

/// Only the program's run tells whether it lies on the host or on a GPU.
template <class T>
using Borrowed =
    Kokkos::View<T, Kokkos::LayoutLeft, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

template <class T>
using Vectors = Borrowed<T**>;

/// Holds the array that `get` lends, and hands it back even if an exception passes.
template <class Object, class T, auto get, auto restore>
class Loan {
 public:
  explicit Loan(Object object) : object_(object) {
    if constexpr (std::is_invocable_v<decltype(get), Object, T**>) {
      check(get(object_, &data_));
    } else {
      check(get(object_, &data_, nullptr));
    }
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { static_cast<void>(restore(object_, &data_)); }

  T* data() const { return data_; }
  auto view() const { return view_of(object_, data_); }

 private:
  static Vectors<T> view_of(Vec vector, T* data) { return Vectors<T>(data, vector->map->n, 1); }

  static Vectors<T> view_of(Mat dense, T* data) {
    PetscInt rows = 0, columns = 0, stride = 0;
    check(MatGetSize(dense, &rows, &columns));
    check(MatDenseGetLDA(dense, &stride));
    return Kokkos::subview(Vectors<T>(data, stride, columns), std::pair(PetscInt{0}, rows),
                           Kokkos::ALL);
  }

  Object object_;
  T* data_ = nullptr;
};

/// Whether the vector can be lent to a GPU. Any can be lent to the host.
inline bool lives_on_a_gpu(Vec vector) {
  return vector->ops->getarrayandmemtype != nullptr;
}

template <class Exec = Host>
using ReadVector = std::conditional_t<
    is_gpu<Exec>,
    Loan<Vec, const PetscScalar, VecGetArrayReadAndMemType, VecRestoreArrayReadAndMemType>,
    Loan<Vec, const PetscScalar, VecGetArrayRead, VecRestoreArrayRead>>;
template <class Exec = Host>
using WriteVector = std::conditional_t<
    is_gpu<Exec>,
    Loan<Vec, PetscScalar, VecGetArrayWriteAndMemType, VecRestoreArrayWriteAndMemType>,
    Loan<Vec, PetscScalar, VecGetArrayWrite, VecRestoreArrayWrite>>;
template <class Exec = Host>
using UpdateVector =
    std::conditional_t<is_gpu<Exec>,
                       Loan<Vec, PetscScalar, VecGetArrayAndMemType, VecRestoreArrayAndMemType>,
                       Loan<Vec, PetscScalar, VecGetArray, VecRestoreArray>>;
using ReadDense = Loan<Mat, const PetscScalar, MatDenseGetArrayRead, MatDenseRestoreArrayRead>;
using WriteDense = Loan<Mat, PetscScalar, MatDenseGetArrayWrite, MatDenseRestoreArrayWrite>;

}  // namespace rowfold::petsc
