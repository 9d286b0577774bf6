// rowfold's preconditioners against MueLu's and Ifpack2's own, on however many ranks run this.
#include <rowfold/muelu.hpp>
#include <rowfold/tpetra_chebyshev.hpp>

#include "support/options.hpp"
#include "support/throws.hpp"
#include "tools/tpetra/types.hpp"

#include <gtest/gtest.h>
#include <Ifpack2_Chebyshev.hpp>
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Tpetra_Core.hpp>
#if __has_include(<Tpetra_Details_Random.hpp>)
#include <Tpetra_Details_Random.hpp>
#endif

#include <cstddef>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>

namespace rowfold::tpetra {
namespace {

using test::named;
using test::throws;
using Teuchos::ParameterList;
using Teuchos::rcp;
using Teuchos::RCP;
using Teuchos::tuple;
using Cycle = MueLu::TpetraOperator<double>;

constexpr Global side = 36, size = side * side;

/// Gives the value of an entry from its usual one, or none to leave the entry out.
using Edit = std::function<std::optional<double>(Global row, Global column, double usual)>;

/// Five points, with a diagonal that varies.
RCP<Matrix> make_matrix(const Edit& edit = {}) {
  const auto map = rcp(new Map(size, 0, Tpetra::getDefaultComm()));
  const auto A = rcp(new Matrix(map, 5));
  for (Global row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
    for (const Global column : {row - side, row - 1, row, row + 1, row + side}) {
      if (column < 0 || column >= size) continue;
      const double usual = column == row ? 4 + 0.01 * static_cast<double>(row % 7) : -1;
      if (const auto value = edit ? edit(row, column, usual) : usual) {
        A->insertGlobalValues(row, tuple(column), tuple(*value));
      }
    }
  }
  A->fillComplete();
  return A;
}

/// Adds to the diagonal entry of every `stride`th row.
void shift(Matrix& A, double amount, int stride = 1) {
  A.resumeFill();
  for (int local = 0; local <= A.getRowMap()->getMaxLocalIndex(); local += stride) {
    const Global row = A.getRowMap()->getGlobalElement(local);
    A.sumIntoGlobalValues(row, tuple(row), tuple(amount));
  }
  A.fillComplete();
}

Vectors random_vectors(const Operator& op, std::size_t count) {
  Vectors X(op.getDomainMap(), count);
  X.randomize();
  return X;
}

void expect_close(const Vectors& found, const Vectors& wanted) {
  for (std::size_t j = 0; j < wanted.getNumVectors(); ++j) {
    Vector difference(*found.getVector(j), Teuchos::Copy);
    difference.update(-1, *wanted.getVector(j), 1);
    EXPECT_LE(difference.norm2(), 1e-12 * wanted.getVector(j)->norm2());
  }
}

void expect_same(const Operator& ours, const Operator& stock) {
  for (const std::size_t count : {1, 3}) {
    const Vectors X = random_vectors(stock, count);
    Vectors found(X.getMap(), count), wanted(X.getMap(), count);
    found.putScalar(std::numeric_limits<double>::quiet_NaN());
    ours.apply(X, found);
    stock.apply(X, wanted);
    expect_close(found, wanted);
  }
}

RCP<Operator> ifpack2(const RCP<Matrix>& A, const ChebyshevOptions& options) {
  const auto stock = rcp(new Ifpack2::Chebyshev<Tpetra::RowMatrix<double>>(A));
  ParameterList list;
  list.set("chebyshev: degree", options.degree)
      .set("chebyshev: ratio eigenvalue", options.ratio)
      .set("chebyshev: boost factor", options.boost);
  if (options.lambda_max > 0) list.set("chebyshev: max eigenvalue", options.lambda_max);
  stock->setParameters(list);
  stock->initialize();
  stock->compute();
  return stock;
}

TEST(TpetraChebyshev, MatchesIfpack2) {
  const auto A = make_matrix();
  const auto product = rcp(new TpetraOperator(A, named("sell", true)));
  for (const int degree : {1, 2, 3, 6}) {
    const ChebyshevOptions options{degree, 1.9, 12, 1.2};
    expect_same(TpetraChebyshev(product, options), *ifpack2(A, options));
  }
}

TEST(TpetraChebyshev, MatchesIfpack2WhereTheEigenvalueIsNearlyOne) {
  for (const double coupling : {0.0, 1e-9}) {
    const auto A = make_matrix(
        [&](Global row, Global column, double usual) { return row == column ? usual : coupling; });
    for (const int degree : {1, 4}) {
      const TpetraChebyshev ours(rcp(new TpetraOperator(A)), {degree});
      EXPECT_EQ(ours.lambda_max(), 1);
      expect_same(ours, *ifpack2(A, {degree}));
    }
  }
  const auto A = make_matrix();
  for (const double given : {1.0, 1 - 9e-7, 1 + 9e-7, 1 + 2e-6}) {
    expect_same(TpetraChebyshev(rcp(new TpetraOperator(A)), {3, given}), *ifpack2(A, {3, given}));
  }
}

TEST(TpetraChebyshev, MatchesIfpack2OnATinyDiagonalEntry) {
  const auto A = make_matrix(
      [](Global row, Global, double usual) { return row == 100 ? 1e-20 * usual : usual; });
  expect_same(TpetraChebyshev(rcp(new TpetraOperator(A)), {3, 2}), *ifpack2(A, {3, 2}));
}

TEST(TpetraChebyshev, ScalesAndTakesSharedOrScatteredVectors) {
  const auto A = make_matrix();
  const TpetraChebyshev ours(rcp(new TpetraOperator(A)), {3, 2});
  const auto stock = ifpack2(A, {3, 2});
  Vectors all = random_vectors(ours, 4), wanted(all, Teuchos::Copy);
  stock->apply(all, wanted, Teuchos::NO_TRANS, -2, 0.5);
  ours.apply(all, all, Teuchos::NO_TRANS, -2, 0.5);
  expect_close(all, wanted);

  Vectors found(all.getMap(), 4);
  const auto some = tuple<std::size_t>(3, 0);
  stock->apply(all, wanted);
  ours.apply(*all.subView(some), *found.subViewNonConst(some));
  expect_close(*found.subView(some), *wanted.subView(some));
}

TEST(TpetraChebyshev, EstimatesTheEigenvalueAgainAtARefresh) {
  const auto A = make_matrix();
  TpetraChebyshev ours(rcp(new TpetraOperator(A, named("sell", true))), {4});
  EXPECT_NEAR(ours.lambda_max(), 1.9, 0.1);  // The eigenvalue is just under 1 + 4 / 4.
  shift(*A, 4);
  ours.refresh_values();
  EXPECT_NEAR(ours.lambda_max(), 1.42, 0.08);  // 1 + 4 / 8
  expect_same(ours, *ifpack2(A, {4, ours.lambda_max()}));
}

TEST(TpetraChebyshev, RefusesWhatItCannotDo) {
  const auto A = make_matrix();
  const auto product = rcp(new TpetraOperator(A));
  const auto refuses = [&](const char* words, const ChebyshevOptions& options) {
    return throws<std::runtime_error>(words, [&] { const TpetraChebyshev M(product, options); });
  };
  EXPECT_TRUE(refuses("degree", {0}));
  EXPECT_TRUE(refuses("lambda_max", {2, -1}));
  EXPECT_TRUE(refuses("ratio", {2, 0, 0.5}));
  EXPECT_TRUE(refuses("power_steps", {2, 0, 30, 1.1, 0}));
  const TpetraChebyshev M(product);
  Vectors X = random_vectors(M, 1), wide = random_vectors(M, 2);
  EXPECT_TRUE(throws<std::runtime_error>("number of vectors", [&] { M.apply(X, wide); }));
  EXPECT_TRUE(throws<std::runtime_error>("transposed", [&] { M.apply(X, X, Teuchos::TRANS); }));
  shift(*A, -4, size);  // Zeroes the first rank's first entry.
  EXPECT_TRUE(refuses("zero on its diagonal", {}));
}

ParameterList smoothing_by(const char* type, const ParameterList& parameters) {
  ParameterList list;
  list.set("verbosity", "none").set("coarse: max size", 60).set("smoother: type", type);
  list.sublist("smoother: params") = parameters;
  return list;
}

ParameterList chebyshev(int degree) {
  return smoothing_by("CHEBYSHEV", ParameterList().set("chebyshev: degree", degree));
}

ParameterList relaxation(const char* type, int sweeps) {
  return smoothing_by("RELAXATION", ParameterList()
                                        .set("relaxation: type", type)
                                        .set("relaxation: sweeps", sweeps)
                                        .set("relaxation: damping factor", 0.7));
}

/// MueLu's estimates start from random vectors, and two hierarchies are to get the same.
void reseed() {
  std::srand(1);
#if __has_include(<Tpetra_Details_Random.hpp>)
  Tpetra::Details::Static_Random_XorShift64_Pool<Matrix::execution_space>::resetPool(
      Tpetra::getDefaultComm()->getRank());
#endif
}

RCP<Cycle> set_up(const RCP<Matrix>& A, ParameterList list) {
  reseed();
  return MueLu::CreateTpetraPreconditioner(RCP<Operator>(A), list);
}

void set_up_again(const RCP<Matrix>& A, Cycle& cycle) {
  reseed();
  MueLu::ReuseTpetraPreconditioner(A, cycle);
}

int count_lines(const Adoption<Matrix>& adoption, const char* words) {
  int count = 0;
  for (const std::string& line : adoption.left_alone) count += line.find(words) != line.npos;
  return count;
}

/// Every matrix is rowfold's, and only the coarsest level's direct solver is not.
void expect_wholly_adopted(Cycle& cycle) {
  auto& hierarchy = *cycle.GetHierarchy();
  Options options = named("sell", true);
  options.symmetric = true;  // True of A, but not of P or R.
  const auto adoption = adopt(hierarchy, options);
  EXPECT_EQ(adoption.A->plan().decision().kernel, "sell");
  EXPECT_EQ(count_lines(adoption, "Ifpack2"), 0);
  EXPECT_EQ(count_lines(adoption, "level 0"), 0);
  EXPECT_GE(hierarchy.GetGlobalNumLevels(), 3);
  for (int index = 0; index < hierarchy.GetNumLevels(); ++index) {
    for (const char* name : {"A", "P", "R"}) {
      MueLu::Level& level = *hierarchy.GetLevel(index);
      if (!level.IsAvailable(name)) continue;
      const auto held = level.Get<RCP<detail::Like<Xpetra::Operator, Matrix>>>(name);
      EXPECT_TRUE(!held || dynamic_cast<detail::LevelMatrix<Matrix>*>(held.get())) << name << index;
    }
  }
}

TEST(Adopt, KeepsTheResultOfEachKindOfCycle) {
  const auto A = make_matrix();
  const ParameterList lists[] = {
      chebyshev(1),
      chebyshev(2),
      chebyshev(3).set("cycle type", "W").set("transpose: use implicit", true),
      chebyshev(2).set("multigrid algorithm", "unsmoothed").set("smoother: pre or post", "post"),
      chebyshev(2)
          .set("repartition: enable", true)
          .set("repartition: start level", 1)
          .set("repartition: min rows per proc", 200)
          .set("repartition: partitioner", "zoltan2"),
      relaxation("Jacobi", 1),
      relaxation("Jacobi", 4)};
  for (ParameterList list : lists) {
    SCOPED_TRACE(testing::Message() << list);
    const auto places = rcp(new Vectors(random_vectors(*A, 2)));
    list.sublist("user data").set("Coordinates", places);
    const auto cycle = set_up(A, list);
    expect_wholly_adopted(*cycle);
    expect_same(*cycle, *set_up(A, list));
  }
}

TEST(Adopt, LeavesOtherSmoothersAloneAndSaysSo) {
  const auto A = make_matrix();
  ParameterList variant = chebyshev(3);
  variant.sublist("smoother: params").set("chebyshev: use rowsumabs diagonal scaling", true);
  for (const auto& [list, words] : {std::pair(relaxation("Gauss-Seidel", 1), "Gauss-Seidel"),
                                    std::pair(variant, "Chebyshev")}) {
    const auto cycle = set_up(A, list);
    const auto adoption = adopt(*cycle->GetHierarchy());
    EXPECT_EQ(count_lines(adoption, words), 2 * (cycle->GetHierarchy()->GetNumLevels() - 1));
    EXPECT_EQ(count_lines(adoption, "level 0, PostSmoother"), 1);
    expect_same(*cycle, *set_up(A, list));
  }
}

TEST(Adopt, KeepsTheResultInARowWithNoUsableDiagonal) {
  constexpr Global odd = 100;
  const Edit empty = [](Global row, Global column, double usual) {
    return row == odd || column == odd ? std::nullopt : std::optional(usual);
  };
  const auto scaled_by = [](double scale) -> Edit {
    return [=](Global row, Global column, double usual) {
      return row == odd || column == odd ? scale * usual : usual;
    };
  };
  ParameterList least = chebyshev(2), fixed = relaxation("Jacobi", 2);
  least.sublist("smoother: params").set("chebyshev: min diagonal value", 0.5);
  fixed.sublist("smoother: params")
      .set("relaxation: fix tiny diagonal entries", true)
      .set("relaxation: min diagonal value", 0.5);
  for (const Edit& edit : {empty, scaled_by(0), scaled_by(1e-20), scaled_by(0.01)}) {
    const auto A = make_matrix(edit);
    for (auto [list, left] : {std::pair(least, 0), {chebyshev(2), 0}, {fixed, 2}}) {
      SCOPED_TRACE(testing::Message() << list);
      list.set("multigrid algorithm", "unsmoothed")
          .set("max levels", 2)
          .set("coarse: type", "none");
      const auto cycle = set_up(A, list);
      EXPECT_EQ(count_lines(adopt(*cycle->GetHierarchy()), "level 0"), left);
      expect_same(*cycle, *set_up(A, list));
    }
  }
}

TEST(Adopt, LeavesASmootherAloneThatDiffersOnlySlightlyOrOnlyLater) {
  const auto A = make_matrix(), diagonal = make_matrix([](Global row, Global column, double usual) {
                                  return row == column ? usual : 0;
                                });
  const auto cycle = set_up(A, chebyshev(2));
  shift(*A, 1e-8, size);  // MueLu's smoother keeps the old diagonal.
  EXPECT_EQ(count_lines(adopt(*cycle->GetHierarchy()), "level 0"), 2);

  ParameterList list = chebyshev(200);  // So many steps also divide by the diagonal.
  list.set("max levels", 1).set("coarse: type", "CHEBYSHEV");
  list.sublist("coarse: params") = list.sublist("smoother: params");
  const auto divider = set_up(diagonal, list), stock = set_up(diagonal, list);
  adopt(*divider->GetHierarchy());
  shift(*diagonal, 0.1);
  expect_same(*divider, *stock);
}

/// Changes a value and a column of one row, behind Tpetra's back.
void change_in_place(const Matrix& A) {
  const auto rows = A.getLocalMatrixDevice();
  if (rows.numRows() < 10) return;
  const auto first = rows.graph.row_map(7);
  rows.values(first) *= 1.25;
  const_cast<int&>(rows.graph.entries(first + 1)) = rows.graph.entries(first);
}

TEST(Adopt, FollowsAnyChangeInPlaceByDefault) {
  for (const bool packed_before : {false, true}) {
    const auto cycle = set_up(make_matrix(), chebyshev(2));
    const auto stock = set_up(make_matrix(), chebyshev(2));
    if (packed_before) expect_wholly_adopted(*cycle);
    EXPECT_EQ(count_lines(adopt(*cycle->GetHierarchy()), "Ifpack2"), 0);
    expect_same(*cycle, *stock);
    for (const auto& hierarchy : {cycle->GetHierarchy(), stock->GetHierarchy()}) {
      for (const auto& [index, name] : {std::pair(0, "A"), {1, "A"}, {1, "P"}, {1, "R"}}) {
        using Wrap = detail::Like<Xpetra::CrsMatrixWrap, Matrix>;
        const auto held =
            hierarchy->GetLevel(index)->Get<RCP<detail::Like<Xpetra::Operator, Matrix>>>(name);
        change_in_place(*dynamic_cast<const detail::Like<Xpetra::TpetraCrsMatrix, Matrix>&>(
                             *dynamic_cast<const Wrap&>(*held).getCrsMatrix())
                             .getTpetra_CrsMatrix());
      }
    }
    expect_same(*cycle, *stock);
  }
}

TEST(Adopt, FollowsChangedValuesAndANewSetUp) {
  for (const std::string reuse : {"none", "S", "tP", "RP", "RAP", "full"}) {
    SCOPED_TRACE(reuse);
    const auto A = make_matrix();
    const ParameterList list = chebyshev(2).set("reuse: type", reuse);
    const auto cycle = set_up(A, list), stock = set_up(A, list);
    expect_wholly_adopted(*cycle);

    shift(*A, 0.5);
    expect_same(*cycle, *stock);
    shift(*A, 0.5, size);
    expect_wholly_adopted(*cycle);
    expect_same(*cycle, *stock);

    set_up_again(A, *cycle);
    set_up_again(A, *stock);
    expect_same(*cycle, *stock);
    if (reuse == "full") {  // The finest smoother keeps the old diagonal.
      EXPECT_EQ(count_lines(adopt(*cycle->GetHierarchy()), "Ifpack2"), 2);
    } else {
      expect_wholly_adopted(*cycle);
    }
    expect_same(*cycle, *stock);
  }
}

TEST(Adopt, RefusesAHierarchyThatIsNotSetUp) {
  MueLu::Hierarchy<double> empty;
  EXPECT_TRUE(throws<std::runtime_error>("set it up first", [&] { adopt(empty); }));
}

/// What the code of docs/muelu.md takes as given.
class Manual : public testing::Test {
 protected:
  void expect_stock_results(const Adoption<Matrix>& adoption,
                            const TpetraChebyshev<Matrix>& polynomial) const {
    expect_same(*adoption.A, *A);
    EXPECT_EQ(adoption.left_alone.size(), 1);
    expect_same(polynomial, *ifpack2(A, {4, polynomial.lambda_max()}));
  }

  RCP<Matrix> A = make_matrix();
};

}  // namespace
}  // namespace rowfold::tpetra

using Manual = rowfold::tpetra::Manual;
#define AFTER_MUELU expect_stock_results(adoption, *polynomial);
#include <muelu_pages.inc>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  return RUN_ALL_TESTS();
}
