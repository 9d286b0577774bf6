// row-per-thread: one thread walks one row. Best for short, even rows.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/rows/parameters.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Matrix, class Ops>
struct RowPerThreadKernel {
  Matrix A;
  Ops ops;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t begin = A.row_begin(row);
    const std::int64_t end = A.row_end(row);
    typename Ops::Y sums[Ops::width] = {};
    const auto walk = [&](auto value_at) {
      for (std::int64_t position = begin; position < end; ++position) {
        const auto a = value_at(position);
        const auto column = A.column(position);
        ops.for_each_vector([&](int vector) { sums[vector] += ops.term(a, column, vector); });
      }
    };
    A.with_values(walk);
    ops.for_each_vector([&](int vector) { ops.finish(row, vector, sums[vector]); });
  }
};

template <class Matrix, class Ops>
struct RowScatterKernel {
  Matrix A;
  Ops ops;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t end = A.row_end(row);
    for (std::int64_t position = A.row_begin(row); position < end; ++position) {
      const auto a = load(A.values(position));
      const auto column = A.column(position);
      for (int vector = 0; vector < ops.vectors(); ++vector) {
        ops.add(column, vector, ops.term(a, row, vector));
      }
    }
  }
};

template <class Exec, class Matrix>
class Built<RowPerThread, Exec, Matrix> : public Kernel {
 public:
  Built(const Exec&, const Matrix&, const Statistics&, const RowPerThread&) {}

  template <class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix& A, const Ops&) const {
    return A.rows;
  }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::row-per-thread";
    for_each_index(label, exec, A.rows, RowPerThreadKernel<Matrix, Ops>{A, ops});
  }

  template <class Ops>
  void scatter(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::row-per-thread::scatter";
    scale(exec, ops);
    for_each_index(label, exec, A.rows, RowScatterKernel<Matrix, Ops>{A, ops});
  }
};

}  // namespace rowfold::detail
