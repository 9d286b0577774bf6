// Runs the library's survey on both factors in one launch. On a GPU, the wait for a second would
// add nearly a tenth to a small product.
#pragma once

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

/// Leaves out the rest of each Tally: the fewer bytes, the faster the reduction.
struct Outlines {
  Outline A, B;

  KOKKOS_FUNCTION void merge(const Outlines& other) {
    A.merge(other.A);
    B.merge(other.B);
  }
};

template <class Jobs>
struct SurveyBoth {
  Jobs A, B;

  KOKKOS_FUNCTION static Outline run(const Jobs& jobs, std::int64_t job) {
    Tally own;
    jobs(job, own);
    return own;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t job, Outlines& outlines) const {
    if (job < A.jobs()) return outlines.A.merge(run(A, job));
    outlines.B.merge(run(B, job - A.jobs()));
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
  const auto outlines =
      reduce<Outlines>("rowfold::statistics", exec, both.A.jobs() + both.B.jobs(), both);
  const auto trim = [&](Matrix& factor, const Outline& outline, const char* name) {
    throw_if_faulty(exec, factor.graph(), outline, name);
    factor.first = outline.first;
    factor.last = outline.last;
    Statistics statistics = size_of(factor);
    statistics.longest = outline.longest;
    return statistics;
  };
  Problem problem{trim(factors.A, outlines.A, "A"),
                  trim(factors.B, outlines.B, "B"),
                  describe(exec),
                  sizeof(typename Matrix::Scalar),
                  sizeof(typename Matrix::Ordinal),
                  sizeof(typename Matrix::Offset)};
  problem.A.rows = A.numRows();  // Also if A has no row_map.
  return {factors, problem};
}

}  // namespace rowfold::detail::thin
