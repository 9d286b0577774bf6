// A Tpetra::Operator whose local product is rowfold's. Optional: link Tpetra yourself.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/matrix/value_sample.hpp>
#include <rowfold/options.hpp>
#include <rowfold/plan.hpp>

#include <Kokkos_Core.hpp>
#include <Teuchos_CommHelpers.hpp>
#include <Teuchos_RCP.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#include <Tpetra_Operator.hpp>
#include <Tpetra_Vector.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

namespace rowfold {

/// Stands in for a fill-complete Tpetra::CrsMatrix. Tpetra moves the vectors between ranks, and a
/// Plan multiplies by each rank's rows. It follows the matrix through resumeFill and fillComplete.
/// With `options.pack` it does so by a sample of rows, so after a change to only a few rows you
/// call `refresh_values`. One host thread at a time may use it.
template <class Matrix>
class TpetraOperator
    : public Tpetra::Operator<typename Matrix::scalar_type, typename Matrix::local_ordinal_type,
                              typename Matrix::global_ordinal_type, typename Matrix::node_type> {
  using Scalar = typename Matrix::scalar_type;
  using Traits = Teuchos::ScalarTraits<Scalar>;
  using Map = typename Matrix::map_type;

 public:
  using Vector = Tpetra::Vector<Scalar, typename Matrix::local_ordinal_type,
                                typename Matrix::global_ordinal_type, typename Matrix::node_type>;
  using Vectors =
      Tpetra::MultiVector<Scalar, typename Matrix::local_ordinal_type,
                          typename Matrix::global_ordinal_type, typename Matrix::node_type>;

  /// Plans this rank's rows. Does not communicate.
  explicit TpetraOperator(Teuchos::RCP<const Matrix> A, Options options = {})
      : matrix_(std::move(A)), options_(std::move(options)) {
    if (matrix_.is_null()) detail::fail_misuse("the Tpetra matrix is null");
    follow_matrix();
  }

  Teuchos::RCP<const Map> getDomainMap() const override { return matrix_->getDomainMap(); }
  Teuchos::RCP<const Map> getRangeMap() const override { return matrix_->getRangeMap(); }
  bool hasTransposeApply() const override { return true; }

  /// Y = alpha * op(A) * X + beta * Y. Collective. X and Y may be the same vectors.
  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Traits::one(), Scalar beta = Traits::zero()) const override {
    follow_matrix();
    check_vectors(X, Y, mode != Teuchos::NO_TRANS);
    if (alpha == Traits::zero()) {
      scale(Y, beta);
    } else if (Y.isConstantStride()) {
      multiply(X, Y, mode, alpha, beta);
    } else {
      Vectors adjacent(Y, Teuchos::Copy);
      multiply(X, adjacent, mode, alpha, beta);
      Tpetra::deep_copy(Y, adjacent);
    }
  }

  /// R = B - A * X. R may be B or X. Like each step below, it is collective and takes one Import.
  void residual(const Vectors& B, const Vectors& X, Vectors& R) const {
    follow_matrix();
    check_factor(X);
    check_beside(X, "B", B);
    check_beside(X, "R", R);
    if (!finishes_rows(B, R)) return R.update(1, B, -1, product_of(X), 0);
    plan_.residual(Exec(), to_read(B), to_read(with_ghosts(X, R)), to_write(R));
  }

  /// X_next = X + omega * D^-1 * (B - A * X). X_next may be X.
  void jacobi_step(Scalar omega, const Vector& inverse_diagonal, const Vectors& B, const Vectors& X,
                   Vectors& X_next) const {
    check_smoother(inverse_diagonal, B, X, X_next);
    if (finishes_rows(B, X_next) && owned_columns_lead()) {
      return plan_.jacobi_step(Exec(), omega, column_of(to_read(inverse_diagonal)), to_read(B),
                               to_read(with_ghosts(X, X_next)), to_write(X_next));
    }
    Vectors& update = product_of(X);
    update.update(1, B, -1);
    update.elementWiseMultiply(omega, inverse_diagonal, update, 0);
    X_next.update(1, X, 1, update, 0);
  }

  /// W = alpha * D^-1 * (B - A * X) + beta * W, and X_next = X + W. X_next may be X.
  void chebyshev_step(Scalar alpha, const Vector& inverse_diagonal, const Vectors& B,
                      const Vectors& X, Scalar beta, Vectors& W, Vectors& X_next) const {
    check_smoother(inverse_diagonal, B, X, X_next);
    check_beside(X, "W", W);
    if (finishes_rows(B, W, X_next) && owned_columns_lead()) {
      return plan_.chebyshev_step(Exec(), alpha, column_of(to_read(inverse_diagonal)), to_read(B),
                                  to_read(with_ghosts(X, X_next)), beta, to_write(W),
                                  to_write(X_next));
    }
    Vectors& remainder = product_of(X);
    remainder.update(1, B, -1);
    W.elementWiseMultiply(alpha, inverse_diagonal, remainder, beta);
    X_next.update(1, X, 1, W, 0);
  }

  /// y = A * x. Returns z^H * y, summed over the ranks. z may be x or y.
  Scalar apply_dot(const Vector& x, Vector& y, const Vector& z) const {
    follow_matrix();
    check_factor(x);
    check_beside(x, "y", y);
    check_beside(x, "z", z);
    if (!finishes_rows(y, z)) {
      apply(x, y);
      return z.dot(y);
    }
    typename Matrix::impl_scalar_type own{};
    plan_.apply_dot(Exec(), column_of(to_read(with_ghosts(x, y))), column_of(to_write(y)),
                    column_of(to_read(z)), own);
    Scalar sum{};
    Teuchos::reduceAll(*matrix_->getComm(), Teuchos::REDUCE_SUM, Scalar(own), Teuchos::outArg(sum));
    return sum;
  }

  /// Copies A's values again, if the plan holds a copy. Does not communicate.
  void refresh_values() { follow_matrix(/*changed=*/true); }

  /// This rank's plan, for its `decision` and `extra_bytes`.
  const auto& plan() const { return plan_; }

  const Teuchos::RCP<const Matrix>& matrix() const { return matrix_; }

 private:
  using Exec = typename Matrix::execution_space;
  using Borrowed = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  template <class T, class... Memory>
  using Array = Kokkos::View<const T*, typename Matrix::device_type, Memory...>;

  // Tpetra refuses the host access to entries and values while a device View of them is counted.
  // The row map is held, so that no other pattern can take its address.
  using Local = Csr<Array<typename Matrix::local_matrix_device_type::non_const_size_type>,
                    Array<typename Matrix::local_ordinal_type, Borrowed>,
                    Array<typename Matrix::impl_scalar_type, Borrowed>>;

  /// Brings values changed on the host to the device, and plans again if Tpetra has moved the rows.
  /// Tpetra keeps no count of its changes, so a sample has to show those of a packed plan's values.
  void follow_matrix(bool changed = false) const {
    if (!matrix_->isFillComplete()) {
      detail::fail_misuse("the Tpetra matrix is not fill complete; call fillComplete first");
    }
    const auto rows = matrix_->getLocalMatrixDevice();
    const Local now(rows.numRows(), rows.numCols(), rows.graph.row_map, rows.graph.entries,
                    rows.values);
    const auto sample = options_.pack || options_.compress
                            ? detail::sample_values(Exec(), detail::reference_to(now))
                            : 0;
    if (column_map_ != matrix_->getColMap() ||
        now.graph.row_map.data() != local_.graph.row_map.data() ||
        now.graph.entries.data() != local_.graph.entries.data() || now.nnz() != local_.nnz() ||
        now.values.data() != local_.values.data()) {
      plan_ = Plan(Exec(), now, local_options());
      local_ = now;
      column_map_ = matrix_->getColMap();
    } else if (changed || sample != sample_) {
      plan_.refresh_values(Exec());
    }
    sample_ = sample;
  }

  /// A's symmetry says nothing of rows that reach into other ranks.
  Options local_options() const {
    const auto graph = matrix_->getCrsGraph();
    Options options = options_;
    options.live_pattern = true;
    options.symmetric = options.symmetric && !graph->getImporter() && !graph->getExporter();
    return options;
  }

  void check_vectors(const Vectors& X, const Vectors& Y, bool transposed) const {
    check_count(X, "Y", Y);
    check_map(transposed ? "Y" : "X", *(transposed ? Y : X).getMap(), "domain", *getDomainMap());
    check_map(transposed ? "X" : "Y", *(transposed ? X : Y).getMap(), "range", *getRangeMap());
  }

  void check_factor(const Vectors& X) const {
    check_map("X", *X.getMap(), "domain", *getDomainMap());
  }

  /// For vectors that go with the rows of A * X.
  void check_beside(const Vectors& X, const char* name, const Vectors& other) const {
    check_count(X, name, other);
    check_map(name, *other.getMap(), "range", *getRangeMap());
  }

  void check_smoother(const Vector& inverse_diagonal, const Vectors& B, const Vectors& X,
                      const Vectors& X_next) const {
    follow_matrix();
    check_factor(X);
    check_beside(X, "X", X);
    check_beside(X, "B", B);
    check_beside(X, "X_next", X_next);
    check_map("inverse_diagonal", *inverse_diagonal.getMap(), "range", *getRangeMap());
  }

  static void check_count(const Vectors& X, const char* name, const Vectors& other) {
    if (X.getNumVectors() == other.getNumVectors()) return;
    fail("X has " + std::to_string(X.getNumVectors()) + " vectors, but " + name + " has " +
         std::to_string(other.getNumVectors()));
  }

  /// Compares what a rank knows without asking the others.
  static void check_map(const char* name, const Map& given, const char* role, const Map& wanted) {
    const auto compare = [&](auto has, auto needs, const char* where) {
      if (has == needs) return;
      fail(std::string(name) + " has " + std::to_string(has) + " rows" + where + ", but A's " +
           role + " map has " + std::to_string(needs));
    };
    compare(given.getGlobalNumElements(), wanted.getGlobalNumElements(), "");
    // Tpetra 13.2 and 14 have no name in common for the local count.
    compare(given.getMaxLocalIndex() + 1, wanted.getMaxLocalIndex() + 1, " on this rank");
  }

  [[noreturn]] static void fail(const std::string& cause) { detail::fail_misuse(cause.c_str()); }

  static auto to_read(const Vectors& X) { return X.getLocalViewDevice(Tpetra::Access::ReadOnly); }
  static auto to_write(Vectors& Y) { return Y.getLocalViewDevice(Tpetra::Access::ReadWrite); }

  template <class View>
  static auto column_of(const View& one_wide) {
    return Kokkos::subview(one_wide, Kokkos::ALL, 0);
  }

  /// Whether this rank's product is the whole of its rows of these vectors, so a step can be fused.
  template <class... All>
  bool finishes_rows(const All&... vectors) const {
    return matrix_->getCrsGraph()->getExporter().is_null() &&
           (getRangeMap()->isDistributed() || matrix_->getComm()->getSize() == 1) &&
           (vectors.isConstantStride() && ...);
  }

  /// A fused smoother finds a row's own entry of X at the row's index. Ranks may differ in this,
  /// since both ways send the same messages.
  bool owned_columns_lead() const {
    const auto importer = matrix_->getCrsGraph()->getImporter();
    return !importer || importer->getNumSameIDs() >= static_cast<std::size_t>(local_.numRows());
  }

  const Vectors& with_ghosts(const Vectors& X, const Vectors& output) const {
    return gather(X, output, matrix_->getCrsGraph()->getImporter().get(),
                  {by_column_, column_map_});
  }

  /// A * X, for a step that cannot be fused.
  Vectors& product_of(const Vectors& X) const {
    Vectors& product = Workspace{by_range_, getRangeMap()}.as_wide_as(X);
    multiply(X, product, Teuchos::NO_TRANS, Traits::one(), Traits::zero());
    return product;
  }

  void multiply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode, Scalar alpha,
                Scalar beta) const {
    // Every rank adds its share to a replicated Y, so only one may bring the old Y.
    const auto& comm = *matrix_->getComm();
    const bool replicated = !Y.isDistributed() && comm.getSize() > 1;
    if (replicated && comm.getRank() > 0) beta = Traits::zero();

    const auto importer = matrix_->getCrsGraph()->getImporter();
    const auto exporter = matrix_->getCrsGraph()->getExporter();
    const Workspace by_column{by_column_, column_map_}, by_row{by_row_, matrix_->getRowMap()};
    if (mode == Teuchos::NO_TRANS) {
      const Vectors& x = gather(X, Y, importer.get(), by_column);
      accumulate("N", alpha, x, beta, Y, exporter.get(), by_row);
    } else {
      const Vectors& x = gather(X, Y, exporter.get(), by_row);
      accumulate(mode == Teuchos::TRANS ? "T" : "H", alpha, x, beta, Y, importer.get(), by_column);
    }
    if (replicated) Y.reduce();
  }

  /// Vectors on one of A's maps, kept from one product to the next.
  struct Workspace {
    Vectors& vectors;
    Teuchos::RCP<const Map> map;

    Vectors& as_wide_as(const Vectors& other) const {
      if (vectors.getMap() != map || vectors.getNumVectors() != other.getNumVectors()) {
        vectors = Vectors(map, other.getNumVectors(), /*zeroOut=*/false);
      }
      return vectors;
    }
  };

  /// The entries of X that this rank's rows use, apart from Y. A null transfer moves nothing.
  template <class Transfer>
  static const Vectors& gather(const Vectors& X, const Vectors& Y, const Transfer* transfer,
                               const Workspace& workspace) {
    if (!transfer && X.isConstantStride() && !X.aliases(Y)) return X;
    Vectors& gathered = workspace.as_wide_as(X);
    if (transfer) {
      gathered.doImport(X, *transfer, Tpetra::INSERT);
    } else {
      Tpetra::deep_copy(gathered, X);
    }
    return gathered;
  }

  /// Multiplies by this rank's rows, and adds the results to Y on the ranks that own them.
  template <class Transfer>
  void accumulate(const char* mode, Scalar alpha, const Vectors& x, Scalar beta, Vectors& Y,
                  const Transfer* transfer, const Workspace& workspace) const {
    Vectors& y = transfer ? workspace.as_wide_as(Y) : Y;
    plan_.apply(Exec(), mode, alpha, to_read(x), transfer ? Traits::zero() : beta, to_write(y));
    if (!transfer) return;
    scale(Y, beta);
    Y.doExport(y, *transfer, Tpetra::ADD_ASSIGN);
  }

  /// A beta of zero overwrites Y, even a NaN.
  static void scale(Vectors& Y, Scalar beta) {
    if (beta == Traits::zero()) {
      Y.putScalar(beta);
    } else {
      Y.scale(beta);
    }
  }

  Teuchos::RCP<const Matrix> matrix_;
  Options options_;
  mutable Teuchos::RCP<const Map> column_map_;
  mutable Local local_;
  mutable std::uint64_t sample_ = 0;
  mutable Plan<Exec, Local> plan_;
  mutable Vectors by_column_, by_row_, by_range_;
};

template <class Matrix>
TpetraOperator(Teuchos::RCP<Matrix>, Options = {}) -> TpetraOperator<std::remove_const_t<Matrix>>;

}  // namespace rowfold
