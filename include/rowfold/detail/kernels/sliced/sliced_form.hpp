// Builds a SlicedPattern on the execution space: measure each slice, scan, allocate, fill.
#pragma once

#include <rowfold/detail/kernels/sliced/fill_slices.hpp>
#include <rowfold/detail/kernels/sliced/measure_slices.hpp>
#include <rowfold/detail/kernels/sliced/sliced_pattern.hpp>
#include <rowfold/detail/kernels/sliced/sort_rows.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/form.hpp>
#include <rowfold/detail/matrix/packed_values.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail {

struct SliceRules {
  bool sort_rows = false;
  /// Pad every slice to the longest row.
  bool one_width = false;
  /// Lay out padded values too.
  bool packs = false;
  /// What a lane's place in a step costs, filled or not.
  int padding_bytes = 0;
  /// Take diagonals even at twice the steps, since time counts and bytes do not.
  bool favours_diagonals = false;
};

/// For a kernel that has `rules<Matrix>()`.
template <class Exec, class Matrix>
class SlicedForm : public BasicForm<Exec, Matrix> {
 public:
  using Sliced = SlicedPattern<Backend<Exec>::lanes>;
  using Packed = PackedValues<typename Matrix::Scalar, typename Matrix::Offset>;

  /// The size with wide columns and unsorted rows. Any other choice that `most_steps` does not
  /// allow for is made only to save bytes.
  template <class Kernel>
  static std::size_t bytes_needed(const Statistics& statistics, const Kernel& kernel) {
    const SliceRules rules = kernel.template rules<Matrix>();
    const std::int64_t count = divide_up(statistics.rows, Sliced::lanes);
    const std::int64_t steps = most_steps(statistics, rules);
    const std::int64_t units = steps * Sliced::lanes * sizeof(int) / column_unit;
    SlicedForm sizes;
    const std::size_t alignment = steps > 0 ? 4 * 128 : 0;
    return alignment + bytes_of([&](Carver& carve) { sizes.lay_out_slices(carve, count, rules); }) +
           bytes_of([&](Carver& carve) {
             sizes.lay_out_steps(carve, {steps, units}, rules);
           });
  }

  template <class Kernel>
  SlicedForm(const Exec& exec, const Matrix& A, const Statistics& statistics,
             const Kernel& kernel) {
    build(exec, A, statistics, kernel);
    packed.refresh(exec, A.values);
  }

  void refresh(const Exec& exec, const Matrix& A) override { packed.refresh(exec, A.values); }

  std::int64_t count() const { return pattern.slices.size(); }

  Sliced pattern;
  Packed packed;
  std::int64_t longest = 0;

 protected:
  SlicedForm() = default;

  template <class Kernel>
  void build(const Exec& exec, const Matrix& A, const Statistics& statistics,
             const Kernel& kernel) {
    const SliceRules rules = kernel.template rules<Matrix>();
    longest = statistics.longest;
    if (most_steps(statistics, rules) >= Sliced::max_steps) {
      fail_too_large("a sliced format", bytes_needed(statistics, kernel),
                     Sliced::max_steps * Sliced::lanes * sizeof(typename Matrix::Scalar));
    }
    const std::int64_t count = divide_up(A.rows, Sliced::lanes);
    this->allocate(exec, "rowfold::slices",
                   [&](Carver& carve) { lay_out_slices(carve, count, rules); });
    sort_rows_in_windows(exec, A.graph(), pattern);
    for_each_warp(
        "rowfold::slices::measure", exec, count,
        MeasureSlices<Matrix, Sliced>{A, pattern, rules.favours_diagonals ? 0 : rules.padding_bytes,
                                      rules.one_width ? statistics.longest : 0});
    const SliceTotals totals = place_slices(exec, pattern.slices);
    this->allocate(exec, "rowfold::slices::steps",
                   [&](Carver& carve) { lay_out_steps(carve, totals, rules); });
    for_each_warp("rowfold::slices::fill", exec, count,
                  FillSlices<Matrix, Sliced>{A, pattern, packed.sources});
  }

 private:
  static std::int64_t most_steps(const Statistics& statistics, SliceRules rules) {
    return rules.one_width ? divide_up(statistics.rows, Sliced::lanes) * statistics.longest
                           : statistics.slice_steps * (rules.favours_diagonals ? 2 : 1);
  }

  void lay_out_slices(Carver& carve, std::int64_t count, SliceRules rules) {
    carve(pattern.slices, count);
    if (rules.sort_rows) carve(pattern.order, count * Sliced::lanes);
  }

  void lay_out_steps(Carver& carve, SliceTotals totals, SliceRules rules) {
    carve(pattern.steps, totals.steps);
    // A vector load may start at the last column.
    carve(pattern.columns, totals.units > 0 ? totals.units * column_unit + 64 : 0);
    if (rules.packs) packed.lay_out(carve, totals.steps * Sliced::lanes);
  }
};

}  // namespace rowfold::detail
