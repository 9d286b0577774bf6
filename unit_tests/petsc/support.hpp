// PETSc's objects and options, for the tests of the plug-in.
#pragma once

#include <gtest/gtest.h>
#include <petscksp.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#define OK(call) EXPECT_EQ(call, 0)

namespace rowfold::test {

using Numbers = std::vector<PetscScalar>;

template <class Object, PetscErrorCode (*destroy)(Object*)>
struct Owned {
  Object object = nullptr;

  Owned() = default;
  Owned(Owned&& other) noexcept : object(std::exchange(other.object, nullptr)) {}
  ~Owned() { OK(destroy(&object)); }
  operator Object() const { return object; }
};
using Matrix = Owned<Mat, MatDestroy>;
using Vector = Owned<Vec, VecDestroy>;
using Solver = Owned<KSP, KSPDestroy>;

/// Gives one of PETSc's options a value until the end of the scope. Null removes it.
class Option {
 public:
  Option(const char* name, const char* value) : name_(name) {
    const char* old = nullptr;
    OK(PetscOptionsFindPair(nullptr, nullptr, name, &old, nullptr));
    old_ = old ? old : "";
    set(value);
  }
  ~Option() { set(old_.empty() ? nullptr : old_.c_str()); }

 private:
  void set(const char* value) const {
    OK(value ? PetscOptionsSetValue(nullptr, name_, value)
             : PetscOptionsClearValue(nullptr, name_));
  }

  const char* name_;
  std::string old_;
};

inline void set_entry(Mat A, PetscInt row, PetscInt column, PetscScalar value) {
  OK(MatSetValue(A, row, column, value, INSERT_VALUES));
  OK(MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY));
  OK(MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY));
}

/// On the side of A's columns, or of its rows.
inline Vector make_vector(Mat A, bool of_columns, PetscInt seed) {
  Vector x;
  OK(MatCreateVecs(A, of_columns ? &x.object : nullptr, of_columns ? nullptr : &x.object));
  PetscInt first = 0, last = 0;
  OK(VecGetOwnershipRange(x, &first, &last));
  for (PetscInt i = first; i < last; ++i) OK(VecSetValue(x, i, seed * i % 13 - 6.5, INSERT_VALUES));
  OK(VecAssemblyBegin(x));
  OK(VecAssemblyEnd(x));
  return x;
}

inline Numbers summed_over_ranks(Numbers numbers, MPI_Comm comm) {
  MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPIU_SCALAR,
                MPIU_SUM, comm);
  return numbers;
}

inline Numbers whole(Vec x) {
  PetscInt size = 0, first = 0, last = 0;
  OK(VecGetSize(x, &size));
  OK(VecGetOwnershipRange(x, &first, &last));
  Numbers numbers(size);
  for (PetscInt i = first; i < last; ++i) OK(VecGetValues(x, 1, &i, &numbers[i]));
  return summed_over_ranks(numbers, PetscObjectComm(reinterpret_cast<PetscObject>(x)));
}

/// Of the type that -mat_type names, with room for that many entries in each block of a row.
inline Matrix empty_matrix(PetscInt rows, PetscInt columns, PetscInt room) {
  Matrix A;
  OK(MatCreate(PETSC_COMM_WORLD, &A.object));
  OK(MatSetSizes(A, PETSC_DECIDE, PETSC_DECIDE, rows, columns));
  OK(MatSetFromOptions(A));
  OK(MatSeqAIJSetPreallocation(A, room, nullptr));
  OK(MatMPIAIJSetPreallocation(A, room, nullptr, room, nullptr));
  return A;
}

inline bool has_plain_type(Mat A) {
  PetscBool plain = PETSC_FALSE;
  OK(PetscObjectTypeCompareAny(reinterpret_cast<PetscObject>(A), &plain, MATSEQAIJ, MATMPIAIJ, ""));
  return plain == PETSC_TRUE;
}

/// On `side` by `side` points.
inline Matrix laplacian(PetscInt side) {
  const PetscInt size = side * side;
  Matrix A = empty_matrix(size, size, 5);
  PetscInt first = 0, last = 0;
  OK(MatGetOwnershipRange(A, &first, &last));
  for (PetscInt row = first; row < last; ++row) {
    for (const PetscInt column : {row - side, row - 1, row, row + 1, row + side}) {
      if (column >= size) continue;
      OK(MatSetValue(A, row, column, column == row ? 4 : -1, INSERT_VALUES));
    }
  }
  set_entry(A, 0, 0, 4);
  return A;
}

/// Whether `-mat_view ::ascii_info` or `-ksp_view` would print these words.
inline testing::AssertionResult object_shows(PetscObject shown, const std::string& words) {
  MPI_Comm comm = PetscObjectComm(shown);
  char* bytes = nullptr;
  std::size_t size = 0;
  std::FILE* stream = open_memstream(&bytes, &size);
  PetscViewer viewer = nullptr;
  OK(PetscViewerASCIIOpenWithFILE(comm, stream, &viewer));
  OK(PetscViewerPushFormat(viewer, PETSC_VIEWER_ASCII_INFO));
  OK(PetscObjectView(shown, viewer));
  OK(PetscViewerDestroy(&viewer));
  std::fclose(stream);
  const std::string text(bytes, size);
  std::free(bytes);
  int found = text.find(words) != std::string::npos;
  MPI_Bcast(&found, 1, MPI_INT, 0, comm);
  return (found ? testing::AssertionSuccess() : testing::AssertionFailure()) << text;
}

inline testing::AssertionResult shows(Mat A, const std::string& words) {
  return object_shows(reinterpret_cast<PetscObject>(A), words);
}

inline testing::AssertionResult shows(KSP solver, const std::string& words) {
  return object_shows(reinterpret_cast<PetscObject>(solver), words);
}

}  // namespace rowfold::test
