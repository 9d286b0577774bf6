// The part of device.hpp that depends on the scalar type.
#include <rowfold/detail/matrix/survey.hpp>
#include <rowfold/spgemm.hpp>
#include <rowfold/spmv.hpp>

#include "tools/cli/device.hpp"
#include "tools/support/upload.hpp"

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace rowfold::cli {
namespace {

using detail::Field;
using detail::FileMatrix;
using Exec = Kokkos::DefaultExecutionSpace;

template <Field Kind>
using ScalarOf = std::conditional_t<Kind == Field::complex, Kokkos::complex<double>, double>;

/// pick reads no entry of x or y, so they get addresses that lie apart, and no memory.
template <class Layout, class Scalar, class Matrix>
Decision pick_for(const Exec& exec, const Matrix& A, const Arguments& arguments) {
  using Columns = Kokkos::View<Scalar**, Layout, Exec::device_type, Kokkos::MemoryUnmanaged>;
  const auto columns = [&](std::uintptr_t address, std::int64_t rows) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return Columns(reinterpret_cast<Scalar*>(address), rows, arguments.vectors);
  };
  constexpr std::uintptr_t apart = 1ULL << 46;  // 2^31 rows of 1024 complex numbers fit.
  const char* const mode = arguments.mode.c_str();
  const bool transposed = detail::parse_mode(mode).transposed;
  return pick(exec, A, arguments.options, mode,
              columns(apart, transposed ? A.numRows() : A.numCols()),
              columns(2 * apart, transposed ? A.numCols() : A.numRows()));
}

}  // namespace

template <Field Kind>
Analysis Typed<Kind>::analyse(const FileMatrix& matrix, const Arguments& arguments) {
  using Scalar = ScalarOf<Kind>;
  const Exec exec;
  const auto A = tools::upload<Scalar>(matrix);
  return {detail::statistics_of(exec, A), Exec::name(),
          arguments.layout == "right" ? pick_for<Kokkos::LayoutRight, Scalar>(exec, A, arguments)
                                      : pick_for<Kokkos::LayoutLeft, Scalar>(exec, A, arguments)};
}

template <Field Kind>
void Typed<Kind>::multiply(const FileMatrix& matrix, const Arguments& arguments, const Vectors& x,
                           Vectors& y) {
  using Scalar = ScalarOf<Kind>;
  constexpr std::size_t width = doubles_per_entry(Kind);
  const Exec exec;
  const auto A = tools::upload<Scalar>(matrix);
  // Unlike a Plan, a handle does not set up mode N for a transposed product.
  SPMVHandle<Exec, decltype(A), tools::DeviceArray<Scalar>, tools::DeviceArray<Scalar>> handle(
      arguments.options);
  const tools::DeviceArray<Scalar> product("rowfold::product", y.rows);
  // One vector at a time, which spares the build the kernels for several.
  for (std::int64_t i = 0; i < x.count; ++i) {
    const auto factor = tools::upload<Scalar>(x.values.data() + i * x.rows * width, x.rows);
    spmv(exec, &handle, arguments.mode.c_str(), Scalar(1), A, factor, Scalar(0), product);
    exec.fence();
    Kokkos::deep_copy(tools::view_of<Scalar>(y.values.data() + i * y.rows * width, y.rows),
                      product);
  }
}

template <Field Kind>
FileMatrix Typed<Kind>::multiply(const FileMatrix& A, const FileMatrix& B,
                                 const SpgemmOptions& options) {
  using Scalar = ScalarOf<Kind>;
  const Exec exec;
  const auto C = spgemm(exec, tools::upload<Scalar>(A), tools::upload<Scalar>(B), options);
  exec.fence();
  std::vector<int> row_map(A.rows + 1);
  Kokkos::deep_copy(tools::view_of<int>(row_map.data(), A.rows + 1), C.graph.row_map);
  FileMatrix product{A.rows,
                     B.cols,
                     Kind,
                     {row_map.begin(), row_map.end()},
                     std::vector<std::int32_t>(C.nnz()),
                     std::vector<double>(C.nnz() * doubles_per_entry(Kind))};
  Kokkos::deep_copy(tools::view_of<int>(product.entries.data(), C.nnz()), C.graph.entries);
  Kokkos::deep_copy(tools::view_of<Scalar>(product.values.data(), C.nnz()), C.values);
  return product;
}

template struct Typed<Field::ROWFOLD_CLI_FIELD>;

}  // namespace rowfold::cli
