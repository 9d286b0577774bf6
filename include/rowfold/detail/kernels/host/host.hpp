// What the kernels share on a CPU: the way to the vector routines.
#pragma once

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/epilogue/fused.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/spans.hpp>
#include <rowfold/detail/parallel/stealing.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

template <class Exec, class Matrix, class Ops>
inline constexpr bool vectorizable =
    !Backend<Exec>::gpu && has_vector_code<Matrix, typename Ops::X, typename Ops::Y>;

/// Only real numbers have routines for blocks, segments and coded values.
template <class Exec, class Matrix, class Ops>
inline constexpr bool vectorizable_as_real =
    vectorizable<Exec, Matrix, Ops> && !is_complex<typename Ops::Y>;

/// The routines' own name for a scalar type.
template <class T>
using SimdScalar = std::conditional_t<is_complex<T>, simd::Complex, T>;

template <class Matrix, class Ops>
using SimdRoutines =
    simd::Routines<SimdScalar<typename Matrix::Scalar>, SimdScalar<typename Ops::Y>>;

/// Null if this processor has no vector routines, or if A is too large for them.
template <class Matrix>
const simd::Table* routines_for(const Matrix& A) {
  return !has_wide_columns<Matrix> || fits_int(A) ? simd::table() : nullptr;
}

/// Null if they must be narrowed on the way.
template <class Matrix>
const int* columns_as_int(const Matrix& A) {
  if constexpr (has_wide_columns<Matrix>) {
    return A.int_entries;
  } else {
    return A.entries.data();
  }
}

/// Whether this processor has vector routines, and the operands suit those for contiguous vectors.
template <class Ops>
bool has_contiguous_routines(const Ops& ops) {
  return ops.x.contiguous() && ops.y.contiguous() && simd::table() != nullptr;
}

template <class Exec, class Matrix, class Ops>
bool runs_real_routines(const Ops& ops) {
  return vectorizable_as_real<Exec, Matrix, Ops> && has_contiguous_routines(ops);
}

template <class T>
SimdScalar<T> simd_scalar(const T& value) {
  if constexpr (is_complex<T>) {
    return {value.real(), value.imag()};
  } else {
    return value;
  }
}

template <class T>
auto* simd_pointer(T* data) {
  using Plain = SimdScalar<std::remove_const_t<T>>;
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const Plain, Plain>*>(data);
}

template <class T>
auto simd_multivector(const Strided<T>& view) {
  return simd::Multivector<std::remove_pointer_t<decltype(simd_pointer(view.data))>>{
      simd_pointer(view.data), view.row_bytes / static_cast<int>(sizeof(T)), view.vector_stride};
}

template <class Ops>
simd::Vectors<SimdScalar<typename Ops::Y>> simd_operands(const Ops& ops, int vector) {
  return {simd_pointer(&ops.x(0, vector)), simd_pointer(&ops.y(0, vector)), simd_scalar(ops.alpha),
          simd_scalar(ops.beta), ops.conjugated};
}

template <class Exec, class Matrix>
bool stays_cached(const Exec& exec, const Matrix& A) {
  const Device cpu = Backend<Exec>::describe(exec);
  const auto bytes = A.nnz() * (sizeof(int) + sizeof(typename Matrix::Scalar) * A.block * A.block) +
                     A.rows * (sizeof(int) + 2 * sizeof(typename Matrix::Scalar) * A.block);
  return bytes < cpu.cache_bytes * cpu.processors * 3 / 4;
}

/// A y of this size, with its x and its matrix, outgrows the caches of most processors.
inline constexpr std::int64_t least_streamed_bytes = std::int64_t{48} << 20;

template <class Ops>
simd::Multivectors<SimdScalar<typename Ops::Y>> simd_operands(const Ops& ops) {
  const std::int64_t y_bytes = ops.y_rows * ops.vectors() * std::int64_t{sizeof(typename Ops::Y)};
  return {simd_multivector(ops.x),
          simd_multivector(ops.y),
          simd_scalar(ops.alpha),
          simd_scalar(ops.beta),
          ops.vectors(),
          ops.conjugated,
          y_bytes >= least_streamed_bytes && is_zero(ops.beta) && !takes_a_step(ops)};
}

template <class Matrix>
simd::Rows<SimdScalar<typename Matrix::Scalar>> simd_rows(const Matrix& A, Coordinate from,
                                                          Coordinate to, bool cached = false,
                                                          const simd::DenseRuns* dense = nullptr,
                                                          simd::Loop loop = {}) {
  constexpr int bytes = sizeof(typename Matrix::Offset);
  return {{from.row, to.row, from.position, to.position, columns_as_int(A),
           simd_pointer(A.values.data()), cached},
          {A.row_map.data(), bytes},
          {A.sources.data(), bytes},
          A.cols,
          A.block,
          dense,
          loop};
}

}  // namespace rowfold::detail
