// Puts types and operands into the terms that the selector reads.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/operands.hpp>
#include <rowfold/detail/plan/selector.hpp>

#include <type_traits>

namespace rowfold::detail {

template <class Matrix, class X, class Y>
Use use_of(bool transposed, int vectors = 1, bool interleaved = false) {
  return {transposed, lesser(greater(vectors, 1), Use::most_vectors), interleaved, sizeof(Y),
          has_vector_code<Matrix, X, Y>};
}

template <class Matrix, class Ops>
Use use_of(bool transposed, const Ops& ops) {
  return use_of<Matrix, typename Ops::X, typename Ops::Y>(transposed, ops.count, ops.interleaved());
}

/// One vector of A's own type.
template <class Matrix>
Use plain_use(bool transposed) {
  return use_of<Matrix, typename Matrix::Scalar, typename Matrix::Scalar>(transposed);
}

template <class Exec, class Matrix>
Problem problem_of(const Exec& exec, const Matrix& A, const Statistics& statistics, Use use,
                   const Tuning* tuning = tuning_from_environment()) {
  use.vector_types = use.vector_types && fits_int(A);
  return {statistics,
          describe(exec),
          sizeof(typename Matrix::Scalar),
          sizeof(typename Matrix::Ordinal),
          sizeof(typename Matrix::Offset),
          use,
          tuning,
          A.block};
}

}  // namespace rowfold::detail
