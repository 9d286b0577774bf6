// rowfold::TpetraOperator against Tpetra's own apply, on however many ranks run this. No test
// leaves early on one rank, since the others would wait for it.
#include <rowfold/kernels.hpp>

#include "support/options.hpp"
#include "support/throws.hpp"
#include "tools/tpetra/types.hpp"

#include <gtest/gtest.h>
#include <Tpetra_Core.hpp>

#include <cstddef>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::tpetra {
namespace {

using test::named;
using test::throws;
using Teuchos::rcp;
using Teuchos::RCP;
using Teuchos::tuple;

constexpr Teuchos::ETransp modes[] = {Teuchos::NO_TRANS, Teuchos::TRANS, Teuchos::CONJ_TRANS};

int ranks() {
  return Tpetra::getDefaultComm()->getSize();
}

int my_rank() {
  return Tpetra::getDefaultComm()->getRank();
}

RCP<const Map> map_of(Global count, const std::function<bool(Global)>& is_mine) {
  std::vector<Global> mine;
  for (Global index = 0; index < count; ++index) {
    if (is_mine(index)) mine.push_back(index);
  }
  const auto unknown = Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid();
  return rcp(new Map(unknown, Teuchos::arrayViewFromVector(mine), 0, Tpetra::getDefaultComm()));
}

RCP<const Map> blocks(Global count) {
  return rcp(new Map(count, 0, Tpetra::getDefaultComm()));
}

RCP<const Map> replicated(Global count) {
  return rcp(new Map(count, 0, Tpetra::getDefaultComm(), Tpetra::LocallyReplicated));
}

RCP<const Map> cyclic(Global count) {
  return map_of(count, [](Global index) { return index % ranks() == my_rank(); });
}

RCP<const Map> none_on_the_first(Global count) {
  if (ranks() == 1) return blocks(count);
  return map_of(count, [](Global index) { return 1 + index % (ranks() - 1) == my_rank(); });
}

RCP<const Map> overlapping(Global count) {
  return map_of(count, [](Global index) { return index < 9 || index % ranks() == my_rank(); });
}

struct Layout {
  const char* name;
  RCP<const Map> rows, domain, range;
  /// Otherwise rows are empty, short and long, and reach every rank's columns.
  bool diagonal = false;
};

std::vector<Layout> layouts() {
  return {
      {"square", blocks(61), blocks(61), blocks(61)},
      {"nothing to import or export", blocks(61), blocks(61), blocks(61), true},
      {"rectangular", blocks(40), cyclic(73), blocks(40)},
      {"rows apart from the range", cyclic(61), blocks(61), blocks(61)},
      {"rows on several ranks", overlapping(61), blocks(61), blocks(61)},
      {"a rank with no rows", none_on_the_first(61), blocks(61), blocks(61)},
      {"a rank with nothing", none_on_the_first(61), none_on_the_first(61), none_on_the_first(61)},
      {"one row", blocks(1), blocks(5), blocks(1)},
      {"replicated range", blocks(20), blocks(61), replicated(20)},
      {"replicated domain", blocks(61), replicated(20), blocks(61)},
      {"all replicated", replicated(20), replicated(20), replicated(20)},
  };
}

// Every number is a small multiple of 1/2, so sums are exact in any order.
void insert_entries(Matrix& A, const Layout& layout) {
  const auto cols = static_cast<Global>(layout.domain->getGlobalNumElements());
  for (int local = 0; local <= layout.rows->getMaxLocalIndex(); ++local) {
    const Global row = layout.rows->getGlobalElement(local);
    const Global length = layout.diagonal ? 1 : row == 0 ? cols : row % 6;
    for (Global k = 0; k < length; ++k) {
      const auto value = static_cast<double>((3 * row + k) % 7) - 2.5;
      A.insertGlobalValues(row, tuple((row + 11 * k) % cols), tuple(value));
    }
  }
}

RCP<Matrix> make_matrix(const Layout& layout) {
  const auto A = rcp(new Matrix(layout.rows, layout.domain->getGlobalNumElements()));
  insert_entries(*A, layout);
  A->fillComplete(layout.domain, layout.range);
  return A;
}

Vectors make_vectors(const RCP<const Map>& map, std::size_t count, Global seed) {
  Vectors vectors(map, count);
  const auto values = vectors.getLocalViewHost(Tpetra::Access::OverwriteAll);
  for (std::size_t row = 0; row < values.extent(0); ++row) {
    const Global index = map->getGlobalElement(static_cast<int>(row));
    for (std::size_t j = 0; j < count; ++j) {
      values(row, j) = static_cast<double>((seed * index + 5 * static_cast<Global>(j)) % 13 - 6);
    }
  }
  return vectors;
}

std::vector<double> numbers(const Vectors& vectors) {
  std::vector<double> all;
  for (std::size_t j = 0; j < vectors.getNumVectors(); ++j) {
    const auto column = vectors.getData(j);
    all.insert(all.end(), column.begin(), column.end());
  }
  return all;
}

RCP<const Map> source(const Matrix& A, Teuchos::ETransp mode) {
  return mode == Teuchos::NO_TRANS ? A.getDomainMap() : A.getRangeMap();
}

RCP<const Map> target(const Matrix& A, Teuchos::ETransp mode) {
  return mode == Teuchos::NO_TRANS ? A.getRangeMap() : A.getDomainMap();
}

/// Tpetra's result, from copies that are plain and apart.
std::vector<double> expected(const Matrix& A, const Vectors& X, const Vectors& Y,
                             Teuchos::ETransp mode, double alpha, double beta) {
  Vectors result(Y, Teuchos::Copy);
  if (beta == 0) result.putScalar(0);
  A.apply(Vectors(X, Teuchos::Copy), result, mode, alpha, beta);
  return numbers(result);
}

void expect_product(const Operator& op, const Matrix& A, const Vectors& X, Vectors& Y,
                    Teuchos::ETransp mode, double alpha, double beta) {
  const std::vector<double> wanted = expected(A, X, Y, mode, alpha, beta);
  op.apply(X, Y, mode, alpha, beta);
  EXPECT_EQ(numbers(Y), wanted) << "mode " << mode << ", alpha " << alpha << ", beta " << beta
                                << ", " << X.getNumVectors() << " vectors, rank " << my_rank();
}

void expect_products(const Operator& op, const Matrix& A, std::size_t count = 2) {
  for (const auto mode : modes) {
    const Vectors X = make_vectors(source(A, mode), count, 3);
    for (const double alpha : {1.0, -2.5, 0.0}) {
      for (const double beta : {0.0, 1.0, 0.5}) {
        Vectors Y = make_vectors(target(A, mode), count, 7);
        if (beta == 0) Y.putScalar(std::numeric_limits<double>::quiet_NaN());
        expect_product(op, A, X, Y, mode, alpha, beta);
      }
    }
  }
}

void for_each_layout(const std::function<void(const RCP<Matrix>&)>& check) {
  for (const Layout& layout : layouts()) {
    SCOPED_TRACE(layout.name);
    check(make_matrix(layout));
  }
}

void scale_values(Matrix& A, double factor) {
  const auto domain = A.getDomainMap(), range = A.getRangeMap();
  A.resumeFill();
  A.scale(factor);
  A.fillComplete(domain, range);
}

TEST(TpetraOperator, MatchesTpetraInEveryModeAndLayout) {
  for_each_layout([](const RCP<Matrix>& A) {
    const TpetraOperator op(A);
    EXPECT_TRUE(op.hasTransposeApply());
    EXPECT_EQ(op.getDomainMap(), A->getDomainMap());
    EXPECT_EQ(op.getRangeMap(), A->getRangeMap());
    for (const std::size_t count : {1, 11, 3}) expect_products(op, *A, count);
  });
}

TEST(TpetraOperator, MatchesTpetraWithEveryKernel) {
  for_each_layout([](const RCP<Matrix>& A) {
    for (const KernelInfo& kernel : kernels()) {
      SCOPED_TRACE(kernel.name);
      const TpetraOperator op(A, named(kernel.name, kernel.needs_pack));
      EXPECT_EQ(op.plan().decision().kernel, kernel.name);
      expect_products(op, *A);
    }
  });
}

TEST(TpetraOperator, TakesScatteredVectorsAndLeavesTheirNeighbours) {
  for_each_layout([](const RCP<Matrix>& A) {
    const TpetraOperator op(A);
    const auto some = tuple<std::size_t>(4, 0, 2);
    const auto others = tuple<std::size_t>(1, 3);
    for (const auto mode : modes) {
      const Vectors X = make_vectors(source(*A, mode), 5, 3);
      Vectors Y = make_vectors(target(*A, mode), 5, 7);
      const std::vector<double> before = numbers(*Y.subView(others));
      EXPECT_FALSE(X.subView(some)->isConstantStride());
      for (const double alpha : {2.0, 0.0}) {
        expect_product(op, *A, *X.subView(some), *Y.subViewNonConst(some), mode, alpha, 0.5);
      }
      EXPECT_EQ(numbers(*Y.subView(others)), before);
    }
  });
}

TEST(TpetraOperator, TakesVectorsThatShareMemory) {
  for_each_layout([](const RCP<Matrix>& A) {
    if (!A->getDomainMap()->isSameAs(*A->getRangeMap())) return;
    const TpetraOperator op(A);
    for (const auto mode : modes) {
      for (const double beta : {0.0, 0.5}) {
        Vectors all = make_vectors(A->getDomainMap(), 3, 3);
        expect_product(op, *A, all, all, mode, 2, beta);
        expect_product(op, *A, *all.subView(Teuchos::Range1D(0, 1)),
                       *all.subViewNonConst(Teuchos::Range1D(1, 2)), mode, 2, beta);
      }
    }
  });
}

TEST(TpetraOperator, ReadsChangedValues) {
  for_each_layout([](const RCP<Matrix>& A) {
    const TpetraOperator op(A);
    expect_products(op, *A);
    scale_values(*A, -3);
    expect_products(op, *A);
  });
}

/// Adds to the diagonal entry of the local rows from `first` up to `last`.
void shift_diagonal(Matrix& A, int first, int last) {
  A.resumeFill();
  for (int local = first; local < last; ++local) {
    const Global row = A.getRowMap()->getGlobalElement(local);
    A.sumIntoGlobalValues(row, tuple(row), tuple(1.5));
  }
  A.fillComplete();
}

TEST(TpetraOperator, PackedValuesFollowAChangeToMostRows) {
  for (const Global rows : {61, 1500}) {
    const auto map = blocks(rows);
    const auto A = make_matrix({"", map, map, map});
    const TpetraOperator op(A, named("sell", true));
    expect_products(op, *A);
    scale_values(*A, -3);
    expect_products(op, *A);
    shift_diagonal(*A, 0, map->getMaxLocalIndex() + 1);
    expect_products(op, *A);
  }
}

TEST(TpetraOperator, PackedValuesFollowAnyRowAtARefresh) {
  const auto map = blocks(300);
  const auto A = make_matrix({"", map, map, map});
  TpetraOperator op(A, named("sell", true));
  const Vectors X = make_vectors(map, 1, 3);
  Vectors Y(map, 1);
  for (int row = 0; row < 12; ++row) {
    shift_diagonal(*A, row, row + 1);
    op.refresh_values();
    expect_product(op, *A, X, Y, Teuchos::NO_TRANS, 1, 0);
  }
}

TEST(TpetraOperator, FollowsAChangedPattern) {
  const auto map = blocks(61);
  const auto A = rcp(new Matrix(map, replicated(61), 4));
  const auto keep_room = Teuchos::parameterList();
  keep_room->set("Optimize Storage", false);
  insert_entries(*A, {"diagonal", map, map, map, true});
  A->fillComplete(keep_room);
  const TpetraOperator op(A);
  expect_products(op, *A);

  A->resumeFill();
  for (int row = 0; row <= map->getMaxLocalIndex(); row += 2) {
    A->insertLocalValues(row, tuple(0, 30, 60), tuple(1.0, -2.0, 4.0));
  }
  A->fillComplete();
  expect_products(op, *A);
}

TEST(TpetraOperator, FollowsOneOffsetThatChangesInPlace) {
  const auto map = blocks(1500);
  const auto empty_row = [](const Matrix& A, int row) {
    const auto offsets = A.getLocalMatrixDevice().graph.row_map;
    // A program that has built A from its own Views can write to them.
    const_cast<std::decay_t<decltype(offsets(0))>&>(offsets(row)) = offsets(row + 1);
  };
  const auto A = make_matrix({"", map, map, map});
  const TpetraOperator op(A);
  expect_products(op, *A);
  // Tpetra 16 copies the offsets in its first product, so the reference is a matrix that had none.
  const auto reference = make_matrix({"", map, map, map});
  for (const int row : {77, 201}) {
    empty_row(*A, row);
    empty_row(*reference, row);
  }
  expect_products(op, *reference);
}

TEST(TpetraOperator, RefusesAMatrixThatIsNotReady) {
  using Error = std::runtime_error;
  EXPECT_TRUE(throws<Error>("is null", [] { const TpetraOperator op{RCP<Matrix>()}; }));
  const auto open = rcp(new Matrix(blocks(5), 1));
  EXPECT_TRUE(throws<Error>("call fillComplete", [&] { const TpetraOperator op(open); }));

  const auto A = make_matrix(layouts().front());
  TpetraOperator op(A);
  Vectors X(A->getDomainMap(), 1);
  A->resumeFill();
  EXPECT_TRUE(throws<Error>("call fillComplete", [&] { op.apply(X, X); }));
  EXPECT_TRUE(throws<Error>("call fillComplete", [&] { op.refresh_values(); }));
}

TEST(TpetraOperator, RefusesVectorsThatDoNotFitAndLeavesY) {
  const TpetraOperator op(make_matrix({"", blocks(12), blocks(18), blocks(12)}));
  const auto refuses = [&](const std::string& words, const Vectors& X, Vectors Y,
                           Teuchos::ETransp mode) {
    const std::vector<double> before = numbers(Y);
    EXPECT_TRUE(throws<std::runtime_error>(words, [&] { op.apply(X, Y, mode); }));
    EXPECT_EQ(numbers(Y), before);
  };
  const Vectors shorter = make_vectors(blocks(12), 1, 3), longer = make_vectors(blocks(18), 1, 7);
  refuses("X has 2 vectors, but Y has 1", Vectors(blocks(18), 2), shorter, Teuchos::NO_TRANS);
  refuses("X has 12 rows, but A's domain map has 18", shorter, shorter, Teuchos::NO_TRANS);
  refuses("Y has 18 rows, but A's range map has 12", longer, longer, Teuchos::NO_TRANS);
  refuses("Y has 12 rows, but A's domain map has 18", longer, shorter, Teuchos::TRANS);
  if (ranks() > 1) {
    refuses("X has 18 rows on this rank", Vectors(replicated(18), 1), shorter, Teuchos::NO_TRANS);
  }
}

/// Columns 4, 0 and 2 of five if scattered.
Vectors three_vectors(const RCP<const Map>& map, Global seed, bool scattered) {
  if (!scattered) return make_vectors(map, 3, seed);
  return *make_vectors(map, 5, seed).subViewNonConst(tuple<std::size_t>(4, 0, 2));
}

void expect_residuals(const TpetraOperator<Matrix>& op, const Matrix& A, bool scattered) {
  const Vectors X = three_vectors(A.getDomainMap(), 3, false);
  Vectors B = three_vectors(A.getRangeMap(), 5, scattered), R(A.getRangeMap(), 3);
  const std::vector<double> wanted = expected(A, X, B, Teuchos::NO_TRANS, -1, 1);
  for (Vectors* result : {&R, &B}) {
    op.residual(B, X, *result);
    EXPECT_EQ(numbers(*result), wanted);
  }
}

void expect_smoothing(const TpetraOperator<Matrix>& op, const Matrix& A, std::size_t count,
                      bool scattered) {
  const auto map = A.getRangeMap();
  const auto vectors = [&](Global seed) {
    return count == 3 ? three_vectors(map, seed, scattered) : make_vectors(map, count, seed);
  };
  const Vectors B = vectors(5);
  const Vector scales(make_vectors(map, 1, 2), 0);
  const std::vector<double> x = numbers(vectors(3)), w = numbers(vectors(7)), d = numbers(scales),
                            r = expected(A, vectors(3), B, Teuchos::NO_TRANS, -1, 1);
  for (const double beta : {0.0, 0.5}) {
    std::vector<double> wanted_w = w, wanted_x = x;
    for (std::size_t i = 0; i < x.size(); ++i) {
      wanted_x[i] += wanted_w[i] = 1.5 * d[i % d.size()] * r[i] + beta * w[i];
    }
    for (const bool in_place : {false, true}) {
      Vectors X = vectors(3), W = vectors(7), next = in_place ? X : vectors(1);
      if (beta == 0) W.putScalar(std::numeric_limits<double>::quiet_NaN());
      op.chebyshev_step(1.5, scales, B, X, beta, W, next);
      EXPECT_EQ(numbers(W), wanted_w);
      EXPECT_EQ(numbers(next), wanted_x);
      if (beta != 0) continue;
      Tpetra::deep_copy(X, vectors(3));
      op.jacobi_step(1.5, scales, B, X, next);
      EXPECT_EQ(numbers(next), wanted_x);
    }
  }
}

void expect_dot(const TpetraOperator<Matrix>& op, const Matrix& A) {
  const Vector x(make_vectors(A.getDomainMap(), 1, 3), 0),
      z(make_vectors(A.getRangeMap(), 1, 5), 0);
  Vector y(A.getRangeMap());
  for (const Vector* other : {&z, &std::as_const(y)}) {
    const double found = op.apply_dot(x, y, *other);
    EXPECT_EQ(numbers(y), expected(A, x, y, Teuchos::NO_TRANS, 1, 0));
    EXPECT_EQ(found, other->dot(y));
  }
}

void expect_steps(const RCP<Matrix>& A) {
  for (const Options& options : {Options{}, named("sell", true)}) {
    const TpetraOperator op(A, options);
    scale_values(*A, -2);
    expect_dot(op, *A);
    for (const bool scattered : {false, true}) expect_residuals(op, *A, scattered);
    if (!A->getDomainMap()->isSameAs(*A->getRangeMap())) continue;
    expect_smoothing(op, *A, 1, false);
    for (const bool scattered : {false, true}) expect_smoothing(op, *A, 3, scattered);
  }
}

TEST(TpetraOperator, TakesStepsInEveryLayout) {
  for_each_layout(expect_steps);
}

TEST(TpetraOperator, TakesStepsWhereOnlyOneRanksOwnColumnsComeFirst) {
  const auto map = blocks(61);
  const auto A = rcp(new Matrix(map, replicated(61), 61));
  insert_entries(*A, {"", map, map, map});
  A->fillComplete();
  expect_steps(A);
}

TEST(TpetraOperator, RefusesStepsThatDoNotFit) {
  const TpetraOperator op(make_matrix({"", blocks(12), blocks(18), blocks(12)}));
  Vector shorter(blocks(12)), longer(blocks(18));
  Vectors wide(blocks(12), 2);
  using Error = std::runtime_error;
  EXPECT_TRUE(throws<Error>("but B has 2", [&] { op.residual(wide, longer, shorter); }));
  EXPECT_TRUE(throws<Error>("R has 18 rows", [&] { op.residual(shorter, longer, longer); }));
  EXPECT_TRUE(throws<Error>("z has 18 rows", [&] { op.apply_dot(longer, shorter, longer); }));
  EXPECT_TRUE(throws<Error>("X has 18 rows, but A's range map has 12",
                            [&] { op.jacobi_step(1, shorter, shorter, longer, shorter); }));
}

/// What the code of docs/tpetra.md takes as given.
class Manual : public testing::Test {
 protected:
  void expect_product() const {
    EXPECT_EQ(numbers(Y), expected(*A, X, Y, Teuchos::NO_TRANS, 1, 0));
  }

  RCP<Matrix> A = make_matrix(layouts().front());
  Vectors X = make_vectors(A->getDomainMap(), 2, 3);
  Vectors Y = make_vectors(A->getRangeMap(), 2, 7);
};

}  // namespace
}  // namespace rowfold::tpetra

using Manual = rowfold::tpetra::Manual;
#define AFTER_TPETRA expect_product();
#include <tpetra_pages.inc>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  return RUN_ALL_TESTS();
}
