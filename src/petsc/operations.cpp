#include "operations.hpp"

#include "cycles.hpp"
#include "families.hpp"
#include "follower.hpp"
#include "objects.hpp"

#include <petsc/private/matimpl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <utility>

namespace rowfold::petsc {
namespace {

using OnMatrix = PetscErrorCode (*)(Mat);

constexpr const char* dense_product_name = "MatProductSetFromOptions_seqaij_seqdense_C";

/// PETSc's own functions, which its library does not export.
struct Stock {
  OnMatrix create_sequential, create_parallel;
  _MatOps sequential, parallel;  ///< Once such a matrix has been made.
  PetscErrorCode (*set_format)(Mat, int, int);
};

std::array<Stock, families.size()> stocks;

/// For AIJ, whose families share it, and for BAIJ.
PetscErrorCode (*stock_parallel_view[2])(Mat, PetscViewer);

/// For each direction, once one has been seen.
OnMatrix stock_dense_symbolic[2], stock_dense_numeric[2];

/// One that shows what PETSc gives a matrix of that type.
Owned<Mat, MatDestroy> specimen(const char* type) {
  Owned<Mat, MatDestroy> A;
  check(MatCreate(PETSC_COMM_SELF, A.receive()));
  check(MatSetOptionsPrefix(A.get(), "rowfold_stock_"));  // Out of -mat_seqaij_type's reach.
  check(MatSetType(A.get(), type));
  return A;
}

/// BAIJ has products for each size of block.
const _MatOps& stock_for_blocks(PetscInt side) {
  static std::map<PetscInt, _MatOps> known;
  if (const auto found = known.find(side); found != known.end()) return found->second;
  const auto A = specimen(MATSEQBAIJ);
  check(MatSetSizes(A.get(), side, side, side, side));
  check(MatSeqBAIJSetPreallocation(A.get(), side, 1, nullptr));
  _MatOps& ops = known[side] = *A->ops;
  ops.assemblyend = stocks[blocked_family].sequential.assemblyend;
  return ops;
}

/// A matrix that has been converted in place, as to seqaijperm, keeps some of a plain one's
/// functions. It may also be the first of its family.
const _MatOps& stock_of(Mat A) {
  const bool parallel = is_parallel(A);
  if (is_blocked(A) && !parallel) return stock_for_blocks(std::max<PetscInt>(A->rmap->bs, 1));
  const std::size_t family = family_of(A).value_or(plain_family);
  const _MatOps& ops = parallel ? stocks[family].parallel : stocks[family].sequential;
  if (ops.mult == nullptr)
    specimen(parallel ? families[family].parallel : families[family].sequential);
  return ops;
}

/// A duplicate of a BAIJ matrix has the functions for blocks of any size.
template <class Operation>
bool is_stock(Mat A, Operation _MatOps::*operation) {
  const Operation now = (*A->ops).*operation;
  return now == stock_of(A).*operation ||
         (is_blocked(A) && now == stocks[blocked_family].sequential.*operation);
}

void take_products(Mat A, bool ours);

/// z = op(A) * x, plus y if there is one.
struct VectorProduct final : Product {
  VectorProduct(Direction way_round, Mat matrix, Vec factor, Vec added, Vec result)
      : A(matrix), x(factor), y(added), z(result) {
    direction = way_round;
    adds = added != nullptr;
  }

  void leave_to_petsc() const override {
    const _MatOps& ops = stock_of(A);
    check(adds ? (direction == forward ? ops.multadd : ops.multtransposeadd)(A, x, y, z)
               : (direction == forward ? ops.mult : ops.multtranspose)(A, x, z));
  }

  bool can_run_on_a_gpu() const override { return lives_on_a_gpu(x) && lives_on_a_gpu(z); }

  void with_operands(bool on_gpu, const Body& body) const override {
    if (adds) check(VecCopy(y, z));
    if (on_gpu) return lend<Gpu>(body);
    lend<Host>(body);
  }

  template <class Exec>
  void lend(const Body& body) const {
    if (adds) return body(ReadVector<Exec>(x).view(), UpdateVector<Exec>(z).view());
    body(ReadVector<Exec>(x).view(), WriteVector<Exec>(z).view());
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

  void leave_to_petsc() const override { check(stock_dense_numeric[direction](C)); }

  bool can_run_on_a_gpu() const override { return false; }

  void with_operands(bool, const Body& body) const override {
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
    auto& now = (*A->ops).*operation;
    if (ours ? is_stock(A, operation) : now == own) now = ours ? own : stock_of(A).*operation;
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
    check(stock_dense_symbolic[direction](C));
    stock_dense_numeric[direction] =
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
      stock_dense_symbolic[forward] = std::exchange(symbolic, dense_symbolic<forward>);
    } else if (C->product->type == MATPRODUCT_AtB) {
      stock_dense_symbolic[transposed] = std::exchange(symbolic, dense_symbolic<transposed>);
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
    check(stock_of(A).view(A, viewer));
    view_decision(A, "rowfold", viewer);
  });
}

/// A parallel matrix multiplies through its two SeqAIJ blocks, but shows them to no viewer.
PetscErrorCode view_parallel(Mat A, PetscViewer viewer) {
  return guarded([&] {
    check(stock_parallel_view[is_blocked(A)](A, viewer));
    if (Mat own = own_columns_of(A)) view_decision(own, "rowfold (on process 0)", viewer);
  });
}

void adopt(Mat A);

PetscErrorCode duplicate(Mat A, MatDuplicateOption values, Mat* copy) {
  return guarded([&] {
    check(stock_of(A).duplicate(A, values, copy));
    adopt(*copy);
  });
}

/// PETSc also calls this when A changes its type.
PetscErrorCode destroy(Mat A) {
  return guarded([&] {
    Follower::dismiss(A);
    for (const char* name : {dense_product_name, mark_of_another_format})
      check(PetscObjectComposeFunction(as_object(A), name, nullptr));
    check(stock_of(A).destroy(A));
  });
}

PetscErrorCode end_assembly(Mat A, MatAssemblyType type) {
  return guarded([&] {
    check(stock_of(A).assemblyend(A, type));
    if (Follower::find(A)) return adopt(A);
    adopt_late(A);
  });
}

/// PETSc would hand out the arrays of any format as if it were CSR, whose number is zero.
PetscErrorCode set_format(Mat A, int operation, int format) {
  return guarded([&] {
    check(stocks[family_of(A).value()].set_format(A, operation, format));
    if (format != 0)
      check(PetscObjectComposeFunction(as_object(A), mark_of_another_format, set_format));
  });
}

void watch_format(Mat A, std::size_t family) {
  const char* name = families[family].set_format;
  decltype(&set_format) found = nullptr;
  if (name != nullptr) check(PetscObjectQueryFunction(as_object(A), name, &found));
  if (found == nullptr || found == set_format) return;
  stocks[family].set_format = found;
  check(PetscObjectComposeFunction(as_object(A), name, set_format));
}

void adopt(Mat A) {
  const auto family = family_of(A);
  if (!family || is_parallel(A)) return;
  Follower::of(A);
  if (A->ops->destroy == destroy) return take_products(A, true);
  // A matrix with no preallocation collects its entries under other operations, and then gets back
  // those that it had before. `end_assembly` is among them, and comes here again.
  if (A->ops->destroy != stock_of(A).destroy) return;
  take_products(A, true);
  if (A->ops->assemblyend == stock_of(A).assemblyend) A->ops->assemblyend = end_assembly;
  A->ops->duplicate = duplicate;
  A->ops->view = view;
  A->ops->destroy = destroy;
  watch_format(A, *family);
  if (*family == plain_family)
    check(PetscObjectComposeFunction(as_object(A), dense_product_name, choose_dense_product));
}

template <std::size_t family>
PetscErrorCode create_sequential(Mat A) {
  return guarded([&] {
    Stock& stock = stocks[family];
    check(stock.create_sequential(A));
    if (family_of(A) != family) return;
    if (stock.sequential.mult == nullptr) stock.sequential = *A->ops;
    A->ops->assemblyend = end_assembly;
    if (family != blocked_family && is_set("-rowfold")) adopt(A);
  });
}

template <std::size_t family>
PetscErrorCode create_parallel(Mat A) {
  return guarded([&] {
    check(stocks[family].create_parallel(A));
    stocks[family].parallel = *A->ops;
    stock_parallel_view[family == blocked_family] = std::exchange(A->ops->view, view_parallel);
    if (family != plain_family && family != blocked_family) A->ops->assemblyend = end_assembly;
  });
}

template <std::size_t... family>
void replace_creators(std::index_sequence<family...>) {
  (replace_creator(MatList, families[family].sequential, OnMatrix{create_sequential<family>},
                   stocks[family].create_sequential),
   ...);
  (replace_creator(MatList, families[family].parallel, OnMatrix{create_parallel<family>},
                   stocks[family].create_parallel),
   ...);
}

/// MatSeqAIJSetType works in place.
PetscErrorCode convert(Mat A, MatType, MatReuse, Mat*) {
  return guarded([&] { adopt(A); });
}

}  // namespace

void register_matrices() {
  check(MatSeqAIJRegister("rowfold", convert));
  replace_creators(std::make_index_sequence<families.size()>());
}

void adopt_late(Mat A) {
  if (A == nullptr || family_of(A).value_or(plain_family) == plain_family) return;
  if (Mat own = is_set("-rowfold") ? own_columns_of(A) : nullptr) adopt(own);
}

bool has_known_operations(Mat A) {
  if (has_type(A, {MATSEQMAIJ, MATMPIMAIJ})) return true;  // A DMDA's interpolation.
  if (!family_of(A)) return false;
  const auto is_known = [&](auto _MatOps::*operation, auto... ours) {
    return is_stock(A, operation) || (((*A->ops).*operation == ours) || ...);
  };
  return is_known(&_MatOps::mult, multiply<forward>) &&
         is_known(&_MatOps::multtranspose, multiply<transposed>) &&
         is_known(&_MatOps::multadd, multiply_add<forward>) &&
         is_known(&_MatOps::multtransposeadd, multiply_add<transposed>) &&
         is_known(&_MatOps::residual) && is_known(&_MatOps::sor);
}

}  // namespace rowfold::petsc
