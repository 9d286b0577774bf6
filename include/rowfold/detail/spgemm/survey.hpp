// Checks and measures both factors in one launch. On a GPU, the wait for a second would add nearly
// a tenth to a small product.
#pragma once

#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/matrix/survey.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/spgemm/factors.hpp>
#include <rowfold/detail/spgemm/selector.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail::thin {

/// Checks the extents of A and B, but reads none of their data.
template <class AMatrix, class BMatrix>
Factors<CsrRefOf<AMatrix>> reference_factors(const AMatrix& A, const BMatrix& B) {
  check_factors(extents_of(A), extents_of(B));
  return {with_readable_rows(reference_to(A)), with_readable_rows(reference_to(B))};
}

/// What the selector needs of a Tally. The fewer bytes, the faster the reduction.
struct FactorTally {
  std::int64_t first = 0, last = 0, longest = 0;
  bool faulty = false;

  KOKKOS_FUNCTION void merge(const FactorTally& other) {
    first += other.first;
    last += other.last;
    longest = greater(longest, other.longest);
    faulty = faulty || other.faulty;
  }
};

struct FactorTallies {
  FactorTally A, B;

  KOKKOS_FUNCTION void merge(const FactorTallies& other) {
    A.merge(other.A);
    B.merge(other.B);
  }
};

template <class Jobs>
struct SurveyBoth {
  Jobs A, B;

  KOKKOS_FUNCTION static FactorTally run(const Jobs& jobs, std::int64_t job) {
    Tally own;
    jobs(job, own);
    return {own.first, own.last, own.longest, own.faulty()};
  }

  KOKKOS_FUNCTION void operator()(std::int64_t job, FactorTallies& tallies) const {
    if (job < A.jobs()) return tallies.A.merge(run(A, job));
    tallies.B.merge(run(B, job - A.jobs()));
  }
};

template <class Matrix>
struct Surveyed {
  Factors<Matrix> factors;
  Problem problem;
};

/// Throws if a pattern is bad. The factors' positions are narrowed to those that their rows use.
template <class Exec, class AMatrix, class BMatrix>
Surveyed<CsrRefOf<AMatrix>> survey_factors(const Exec& exec, const AMatrix& A, const BMatrix& B) {
  using Matrix = CsrRefOf<AMatrix>;
  using Jobs = Survey<typename Matrix::Graph, Backend<Exec>::lanes>;
  Factors<Matrix> factors = reference_factors(A, B);
  const SurveyBoth<Jobs> both{Jobs::checking(factors.A), Jobs::checking(factors.B)};
  const auto tallies =
      reduce<FactorTallies>("rowfold::statistics", exec, both.A.jobs() + both.B.jobs(), both);
  const auto trim = [&](Matrix& factor, const FactorTally& tally, const char* name) {
    if (tally.faulty) check_and_trim(exec, factor, name);  // Finds the fault, and throws.
    factor.first = tally.first;
    factor.last = tally.last;
    Statistics statistics = size_of(factor);
    statistics.longest = tally.longest;
    return statistics;
  };
  Problem problem{trim(factors.A, tallies.A, "A"),
                  trim(factors.B, tallies.B, "B"),
                  describe(exec),
                  sizeof(typename Matrix::Scalar),
                  sizeof(typename Matrix::Ordinal),
                  sizeof(typename Matrix::Offset)};
  problem.A.rows = A.numRows();  // Also if A has no row_map.
  return {factors, problem};
}

}  // namespace rowfold::detail::thin
