#include "rows.hpp"

#include "families.hpp"

#include <petsc/private/matimpl.h>

namespace rowfold::petsc {

namespace {

/// Calls `body(rows, offsets, columns)` with the host's pattern, which is that of any blocks.
template <class Body>
auto with_pattern(Mat A, Body body) {
  const PetscBool by_blocks = is_blocked(A) ? PETSC_TRUE : PETSC_FALSE;
  PetscInt rows = 0;
  const PetscInt *offsets = nullptr, *columns = nullptr;
  PetscBool done = PETSC_FALSE;
  check(MatGetRowIJ(A, 0, PETSC_FALSE, by_blocks, &rows, &offsets, &columns, &done));
  auto result = body(rows, offsets, columns);
  check(MatRestoreRowIJ(A, 0, PETSC_FALSE, by_blocks, &rows, &offsets, &columns, &done));
  return result;
}

/// PETSc lends its own arrays for this, and so they outlast the loan.
Rows blocks_of(Mat A) {
  const Loan<Mat, PetscScalar, MatSeqBAIJGetArray, MatSeqBAIJRestoreArray> values(A);
  const PetscInt side = A->rmap->bs;
  return with_pattern(A, [&](PetscInt rows, const PetscInt* offsets, const PetscInt* columns) {
    const auto blocks = static_cast<std::size_t>(offsets[rows]);
    return Rows(rows, A->cmap->n / side, Indices(offsets, rows + 1), Indices(columns, blocks),
                Values(values.data(), blocks * side * side));
  });
}

}  // namespace

Place place_of(Mat A) {
  const auto family = family_of(A);
  if (!family || !A->assembled || A->factortype || A->structure_only) return Place::out_of_reach;
  if (*family == plain_family || *family == blocked_family) return Place::host;
  PetscMemType memory = has_type(A, {"seqaijhipsparse"}) ? PETSC_MEMTYPE_HIP : PETSC_MEMTYPE_CUDA;
  if (has_type(A, {MATSEQAIJKOKKOS})) {
    check(MatSeqAIJGetCSRAndMemType(A, nullptr, nullptr, nullptr, &memory));
  } else {
    void (*mark)() = nullptr;
    check(PetscObjectQueryFunction(as_object(A), mark_of_another_format, &mark));
    PetscBool is_bound = PETSC_FALSE;
    check(MatBoundToCPU(A, &is_bound));
    // The vendors' types keep 32-bit indices, which PETSc then does not hand out.
    if (mark != nullptr || is_bound || sizeof(PetscInt) > 4) return Place::out_of_reach;
  }
  if (memory == PETSC_MEMTYPE_HOST) return Place::host;
  return memory == memory_type<Gpu>() ? Place::gpu : Place::out_of_reach;
}

Rows rows_of(Mat A, Place place) {
  if (is_blocked(A)) return blocks_of(A);
  const PetscInt rows = A->rmap->n, *offsets = nullptr, *columns = nullptr;
  PetscScalar* values = nullptr;
  auto entries = static_cast<std::size_t>(place == Place::gpu ? entries_of(A) : 0);
  if (place == Place::host || entries > 0)
    check(MatSeqAIJGetCSRAndMemType(A, &offsets, &columns, &values, nullptr));
  if (place == Place::host) entries = offsets[rows];
  return {rows, A->cmap->n, Indices(offsets, rows + 1), Indices(columns, entries),
          Values(values, entries)};
}

std::vector<PetscInt> offsets_of(Mat A) {
  return with_pattern(A, [](PetscInt rows, const PetscInt* offsets, const PetscInt*) {
    return std::vector(offsets, offsets + rows + 1);
  });
}

double entries_of(Mat A) {
  MatInfo info;
  check(MatGetInfo(A, MAT_LOCAL, &info));
  return info.nz_used;
}

}  // namespace rowfold::petsc
