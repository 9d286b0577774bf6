// Fills host Views of the caller's types from a file, refusing what those types cannot hold.
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/io/file_matrix.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

namespace rowfold::detail {

template <class Scalar>
struct PartOf {
  using type = Scalar;
};
template <class Real>
struct PartOf<Kokkos::complex<Real>> {
  using type = Real;
};

/// Copies nothing if the View is there already. Throws OutOfMemory.
template <class MemorySpace, class View>
auto copy_to(const View& host) {
  try {
    return Kokkos::create_mirror_view_and_copy(MemorySpace(), host);
  } catch (const std::exception&) {  // Its type varies with the Kokkos version.
    throw OutOfMemory(host.label(), host.size() * sizeof(*host.data()));
  }
}

template <class Scalar, class Ordinal, class Offset>
class ViewSink final : public MatrixSink {
  using Real = typename PartOf<Scalar>::type;
  static constexpr bool is_complex = !std::is_same_v<Real, Scalar>;
  static_assert(std::is_floating_point_v<Real>,
                "rowfold::read_matrix: Scalar must be a floating-point type or a Kokkos::complex");
  static_assert(std::is_integral_v<Ordinal> && std::is_integral_v<Offset>,
                "rowfold::read_matrix: Ordinal and Offset must be integer types");

 public:
  FileShape shape;
  Kokkos::View<Offset*, Kokkos::HostSpace> row_map;
  Kokkos::View<Ordinal*, Kokkos::HostSpace> entries;
  Kokkos::View<Scalar*, Kokkos::HostSpace> values;

  explicit ViewSink(std::string path) : path_(std::move(path)) {}

  void start(const FileShape& file_shape) override {
    shape = file_shape;
    if (shape.field == Field::complex && !is_complex) {
      fail_file(path_, "the matrix is complex; read it with a Kokkos::complex Scalar");
    }
    require_fit<Ordinal>(shape.rows, "rows", "Ordinal");
    require_fit<Ordinal>(shape.cols, "columns", "Ordinal");
    require_fit<Offset>(shape.nnz, "entries", "Offset");
    next_offset_ = allocate(row_map, "rowfold::row_map", shape.rows + 1);
    next_entry_ = allocate(entries, "rowfold::entries", shape.nnz);
    next_value_ = allocate(values, "rowfold::values", shape.nnz);
    if (shape.field == Field::pattern) std::fill_n(next_value_, shape.nnz, Scalar(1));
  }

  void append_row_map(const std::int64_t* piece, std::size_t count) override {
    next_offset_ = std::copy_n(piece, count, next_offset_);
  }

  void append_entries(const std::int32_t* piece, std::size_t count) override {
    next_entry_ = std::copy_n(piece, count, next_entry_);
  }

  void append_values(const double* piece, std::size_t count) override {
    if constexpr (is_complex) {
      if (shape.field == Field::complex) {
        for (std::size_t i = 0; i < count; i += 2) {
          *next_value_++ = Scalar(narrow(piece[i]), narrow(piece[i + 1]));
        }
        return;
      }
    }
    next_value_ = std::transform(piece, piece + count, next_value_,
                                 [this](double value) { return Scalar(narrow(value)); });
  }

  std::int32_t* row_map_in_place() override { return data_if<std::int32_t>(row_map); }
  std::int32_t* entries_in_place() override { return data_if<std::int32_t>(entries); }
  double* values_in_place() override { return data_if<double>(values); }

 private:
  template <class T, class View>
  static T* data_if(const View& view) {
    T* data = nullptr;
    if constexpr (std::is_same_v<T, typename View::value_type>) data = view.data();
    return data;
  }

  template <class View>
  static auto* allocate(View& view, const std::string& label, std::int64_t count) {
    view = detail::allocate<View>(Kokkos::DefaultHostExecutionSpace(), label, count);
    prefer_huge_pages(view.data(), view.size() * sizeof(*view.data()));
    return view.data();
  }

  template <class Index>
  void require_fit(std::int64_t count, const char* what, const char* parameter) const {
    const auto most = static_cast<std::uint64_t>(std::numeric_limits<Index>::max());
    if (static_cast<std::uint64_t>(count) <= most) return;
    fail_file(path_, std::to_string(count) + " " + what + " do not fit the " + parameter +
                         " type, which holds at most " + std::to_string(most));
  }

  Real narrow(double value) const {
    const auto narrowed = static_cast<Real>(value);
    if constexpr (sizeof(Real) < sizeof(double)) {
      if (std::isinf(narrowed) && !std::isinf(value)) {
        fail_file(path_, "a value is too large for float; read the matrix as double");
      }
    }
    return narrowed;
  }

  std::string path_;
  Offset* next_offset_ = nullptr;
  Ordinal* next_entry_ = nullptr;
  Scalar* next_value_ = nullptr;
};

}  // namespace rowfold::detail
