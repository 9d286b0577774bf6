// A copy of 64-bit columns as int, which spares a CPU's products a quarter of their bytes.
#pragma once

#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/form.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail {

template <class Graph>
struct CopyAsInt {
  Graph A;
  Array<int> copy;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    copy(entry) = static_cast<int>(A.column(A.first + entry));
  }
};

template <class Exec, class Matrix>
class IntColumns : public BasicForm<Exec, Matrix> {
 public:
  static std::size_t bytes_needed(const Statistics& statistics) {
    Array<int> sizes;
    return bytes_of([&](Carver& carve) { carve(sizes, statistics.nnz); });
  }

  IntColumns(const Exec& exec, const Matrix& A) {
    const char* label = "rowfold::int_columns";
    this->allocate(exec, label, [&](Carver& carve) { carve(copy_, A.nnz()); });
    for_each_index(label, exec, A.nnz(), CopyAsInt<typename Matrix::Graph>{A, copy_});
  }

  Matrix attached_to(Matrix A) const {
    A.int_entries = copy_.data() - A.first;
    return A;
  }

 private:
  Array<int> copy_;
};

}  // namespace rowfold::detail
