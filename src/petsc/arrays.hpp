// PETSc's vectors and dense matrices as Views, for as long as a call needs them.
#pragma once

#include "errors.hpp"

#include <petscmat.h>
#include <Kokkos_Core.hpp>

#include <utility>

namespace rowfold::petsc {

template <class T>
using Borrowed = Kokkos::View<T, Kokkos::LayoutLeft, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

template <class T>
using Vectors = Borrowed<T**>;

/// Holds the array that `get` lends, and hands it back even if an exception passes.
template <class Object, class T, auto get, auto restore>
class Loan {
 public:
  explicit Loan(Object object) : object_(object) { check(get(object_, &data_)); }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { static_cast<void>(restore(object_, &data_)); }

  auto view() const { return view_of(object_, data_); }

 private:
  static Vectors<T> view_of(Vec vector, T* data) {
    PetscInt size = 0;
    check(VecGetLocalSize(vector, &size));
    return Vectors<T>(data, size, 1);
  }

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

using ReadVector = Loan<Vec, const PetscScalar, VecGetArrayRead, VecRestoreArrayRead>;
using WriteVector = Loan<Vec, PetscScalar, VecGetArrayWrite, VecRestoreArrayWrite>;
using UpdateVector = Loan<Vec, PetscScalar, VecGetArray, VecRestoreArray>;
using ReadDense = Loan<Mat, const PetscScalar, MatDenseGetArrayRead, MatDenseRestoreArrayRead>;
using WriteDense = Loan<Mat, PetscScalar, MatDenseGetArrayWrite, MatDenseRestoreArrayWrite>;

}  // namespace rowfold::petsc
