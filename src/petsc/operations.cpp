#include "operations.hpp"

#include "cycles.hpp"
#include "follower.hpp"
#include "objects.hpp"

#include <petsc/private/matimpl.h>

#include <utility>

namespace rowfold::petsc {
namespace {

using OnMatrix = PetscErrorCode (*)(Mat);

constexpr const char* dense_product_name = "MatProductSetFromOptions_seqaij_seqdense_C";

/// PETSc's own functions, which its library does not export.
struct {
  OnMatrix create_sequential, create_parallel;
  _MatOps sequential, parallel;                  ///< Once such a matrix has been made.
  OnMatrix dense_symbolic[2], dense_numeric[2];  ///< For each direction, once one has been seen.
} petscs;

void take_products(Mat A, bool ours);

/// z = op(A) * x, plus y if there is one.
struct VectorProduct final : Product {
  VectorProduct(Direction way_round, Mat matrix, Vec factor, Vec added, Vec result)
      : A(matrix), x(factor), y(added), z(result) {
    direction = way_round;
    adds = added != nullptr;
  }

  void leave_to_petsc() const override {
    const _MatOps& ops = petscs.sequential;
    check(adds ? (direction == forward ? ops.multadd : ops.multtransposeadd)(A, x, y, z)
               : (direction == forward ? ops.mult : ops.multtranspose)(A, x, z));
  }

  void with_operands(const Body& body) const override {
    if (!adds) return body(ReadVector(x).view(), WriteVector(z).view());
    check(VecCopy(y, z));
    body(ReadVector(x).view(), UpdateVector(z).view());
  }

  Mat A;
  Vec x, y, z;
};

/// C = op(A) * B, for a dense B.
struct DenseProduct final : Product {
  DenseProduct(Direction way_round, Mat result) : C(result) {
    direction = way_round;
    is_dense = true;
    vectors = C->cmap->n;
  }

  void leave_to_petsc() const override { check(petscs.dense_numeric[direction](C)); }

  void with_operands(const Body& body) const override {
    body(ReadDense(C->product->B).view(), WriteDense(C).view());
    check(MatAssemblyBegin(C, MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(C, MAT_FINAL_ASSEMBLY));
  }

  Mat C;
};

template <Direction direction>
PetscErrorCode multiply_add(Mat A, Vec x, Vec y, Vec z) {
  return guarded([&] {
    const VectorProduct product(direction, A, x, y, z);
    if (times_a_stock_cycle()) return product.leave_to_petsc();
    if (Follower::of(A).serve(A, product)) return;
    take_products(A, false);  // Until the next assembly, since even asking slows a tiny product.
    product.leave_to_petsc();
  });
}

template <Direction direction>
PetscErrorCode multiply(Mat A, Vec x, Vec y) {
  return multiply_add<direction>(A, x, nullptr, y);
}

/// An operation that the program has set stays.
void take_products(Mat A, bool ours) {
  const auto swap = [&](auto _MatOps::*operation, auto own) {
    const auto theirs = petscs.sequential.*operation;
    auto& now = (*A->ops).*operation;
    if (now == (ours ? theirs : own)) now = ours ? own : theirs;
  };
  swap(&_MatOps::mult, multiply<forward>);
  swap(&_MatOps::multtranspose, multiply<transposed>);
  swap(&_MatOps::multadd, multiply_add<forward>);
  swap(&_MatOps::multtransposeadd, multiply_add<transposed>);
}

template <Direction direction>
PetscErrorCode dense_numeric(Mat C) {
  return guarded([&] {
    const DenseProduct product(direction, C);
    Follower* follower = product.vectors > 0 ? Follower::find(C->product->A) : nullptr;
    if (!follower || !follower->serve(C->product->A, product)) product.leave_to_petsc();
  });
}

template <Direction direction>
PetscErrorCode dense_symbolic(Mat C) {
  return guarded([&] {
    check(petscs.dense_symbolic[direction](C));
    petscs.dense_numeric[direction] =
        std::exchange(C->ops->productnumeric, dense_numeric<direction>);
  });
}

/// PETSc asks A for this function before it asks the dense matrix, which holds the stock one.
PetscErrorCode choose_dense_product(Mat C) {
  return guarded([&] {
    OnMatrix choose = nullptr;
    check(PetscObjectQueryFunction(as_object(C->product->B), dense_product_name, &choose));
    check(choose(C));
    OnMatrix& symbolic = C->ops->productsymbolic;
    if (C->product->type == MATPRODUCT_AB) {
      petscs.dense_symbolic[forward] = std::exchange(symbolic, dense_symbolic<forward>);
    } else if (C->product->type == MATPRODUCT_AtB) {
      petscs.dense_symbolic[transposed] = std::exchange(symbolic, dense_symbolic<transposed>);
    }
  });
}

/// Adds a line on `block`, if it has a follower and the viewer asks for information.
void view_decision(Mat block, const char* label, PetscViewer viewer) {
  PetscViewerFormat format = PETSC_VIEWER_DEFAULT;
  check(PetscViewerGetFormat(viewer, &format));
  const bool asks = format == PETSC_VIEWER_ASCII_INFO || format == PETSC_VIEWER_ASCII_INFO_DETAIL;
  if (!asks || !has_type(viewer, {PETSCVIEWERASCII})) return;
  if (Follower* follower = Follower::find(block)) {
    check(PetscViewerASCIIPrintf(viewer, "%s: %s\n", label, follower->describe(block).c_str()));
  }
}

PetscErrorCode view(Mat A, PetscViewer viewer) {
  return guarded([&] {
    check(petscs.sequential.view(A, viewer));
    view_decision(A, "rowfold", viewer);
  });
}

/// A parallel matrix multiplies through its two SeqAIJ blocks, but shows them to no viewer.
PetscErrorCode view_parallel(Mat A, PetscViewer viewer) {
  return guarded([&] {
    check(petscs.parallel.view(A, viewer));
    Mat own_columns = nullptr;
    if (has_type(A, {MATMPIAIJ})) check(MatMPIAIJGetSeqAIJ(A, &own_columns, nullptr, nullptr));
    if (own_columns) view_decision(own_columns, "rowfold (on process 0)", viewer);
  });
}

void adopt(Mat A);

PetscErrorCode duplicate(Mat A, MatDuplicateOption values, Mat* copy) {
  return guarded([&] {
    check(petscs.sequential.duplicate(A, values, copy));
    adopt(*copy);
  });
}

/// PETSc also calls this when A changes its type.
PetscErrorCode destroy(Mat A) {
  return guarded([&] {
    Follower::dismiss(A);
    check(PetscObjectComposeFunction(as_object(A), dense_product_name, nullptr));
    check(petscs.sequential.destroy(A));
  });
}

void adopt(Mat A) {
  if (!has_type(A, {MATSEQAIJ})) return;
  Follower::of(A);
  // A matrix with no preallocation collects its entries under other operations, and then gets back
  // those that it had before. `end_assembly` is among them, and comes here again.
  if (A->ops->destroy != petscs.sequential.destroy) return;
  take_products(A, true);
  A->ops->duplicate = duplicate;
  A->ops->view = view;
  A->ops->destroy = destroy;
  check(PetscObjectComposeFunction(as_object(A), dense_product_name, choose_dense_product));
}

PetscErrorCode end_assembly(Mat A, MatAssemblyType type) {
  return guarded([&] {
    check(petscs.sequential.assemblyend(A, type));
    if (A->ops->destroy == destroy) return take_products(A, true);
    if (Follower::find(A)) adopt(A);
  });
}

PetscErrorCode create_sequential(Mat A) {
  return guarded([&] {
    check(petscs.create_sequential(A));
    if (!has_type(A, {MATSEQAIJ})) return;
    if (petscs.sequential.mult == nullptr) petscs.sequential = *A->ops;
    A->ops->assemblyend = end_assembly;
    if (is_set("-rowfold")) adopt(A);
  });
}

PetscErrorCode create_parallel(Mat A) {
  return guarded([&] {
    check(petscs.create_parallel(A));
    petscs.parallel = *A->ops;
    A->ops->view = view_parallel;
  });
}

/// MatSeqAIJSetType works in place, and may come before any plain matrix has been made.
PetscErrorCode convert(Mat A, MatType, MatReuse, Mat*) {
  return guarded([&] {
    if (petscs.sequential.mult == nullptr) {
      Mat plain = nullptr;
      check(MatCreate(PETSC_COMM_SELF, &plain));
      check(MatSetOptionsPrefix(plain, "rowfold_stock_"));  // Out of -mat_seqaij_type's reach.
      check(MatSetType(plain, MATSEQAIJ));
      check(MatDestroy(&plain));
    }
    adopt(A);
  });
}

}  // namespace

void register_matrices() {
  check(MatSeqAIJRegister("rowfold", convert));
  replace_creator(MatList, MATSEQAIJ, OnMatrix{create_sequential}, petscs.create_sequential);
  replace_creator(MatList, MATMPIAIJ, OnMatrix{create_parallel}, petscs.create_parallel);
}

bool has_known_operations(Mat A) {
  if (has_type(A, {MATSEQMAIJ, MATMPIMAIJ})) return true;  // A DMDA's interpolation.
  if (!has_type(A, {MATSEQAIJ, MATMPIAIJ})) return false;
  const _MatOps& theirs = has_type(A, {MATSEQAIJ}) ? petscs.sequential : petscs.parallel;
  const auto is_known = [&](auto _MatOps::*operation, auto... ours) {
    const auto now = (*A->ops).*operation;
    return now == theirs.*operation || ((now == ours) || ...);
  };
  return is_known(&_MatOps::mult, multiply<forward>) &&
         is_known(&_MatOps::multtranspose, multiply<transposed>) &&
         is_known(&_MatOps::multadd, multiply_add<forward>) &&
         is_known(&_MatOps::multtransposeadd, multiply_add<transposed>) &&
         is_known(&_MatOps::residual) && is_known(&_MatOps::sor);
}

}  // namespace rowfold::petsc
