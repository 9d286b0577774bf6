// Compiled once for each scalar type.
#include "contenders/libraries.hpp"
#include "contenders/rowfold.hpp"

namespace rowfold::bench {

namespace {

/// merge-path without a plan, staging fixed or exact amounts, to show which is the faster.
template <detail::Staging staging, class Matrix, class Vector>
std::unique_ptr<Contender> staged(const char* name, const Matrix& matrix, const Vector& x,
                                  const Vector& y) {
  return std::make_unique<PlainCall>(name, [space = Space(), matrix, x, y] {
    const auto A = detail::reference_to(matrix);
    using Ref = detail::CsrRefOf<Matrix>;
    const detail::Statistics size = detail::size_of(A);
    const auto problem = detail::problem_of(space, A, size, detail::plain_use<Ref>(false));
    const auto kernel = std::get<detail::MergePath>(detail::without_set_up(problem));
    const auto ops = detail::operands_of({}, 1, x, 0, y);
    if (!detail::multiplied_trivially(space, A, ops))
      kernel.template apply<staging>(space, A, {}, ops);
  });
}

}  // namespace

template <class Scalar>
Contenders rowfold_csr(const Problem& problem) {
  const MatrixViews<Scalar> views(problem);
  const auto matrix = csr(problem.rows, problem.cols, views.row_map, views.entries, views.values);
  return with_multivectors<Scalar>(problem, [&](const auto& x, const auto& y) {
    Contenders all = rowfold_contenders(problem, matrix, x, y);
    if constexpr (detail::Backend<Space>::gpu && std::is_floating_point_v<Scalar> &&
                  detail::rank_of<std::decay_t<decltype(x)>> == 1) {
      if (!problem.product.transposed) {
        all.push_back(staged<detail::Staging::fixed>("staging/fixed", matrix, x, y));
        all.push_back(staged<detail::Staging::exact>("staging/exact", matrix, x, y));
      }
    }
    return all;
  });
}

template Contenders rowfold_csr<ROWFOLD_BENCH_SCALAR>(const Problem&);

}  // namespace rowfold::bench
