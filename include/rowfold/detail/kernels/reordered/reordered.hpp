// A kernel that packs, on a square matrix whose rows and columns are renumbered so that each row
// finds its part of x nearby. Each product takes x into the new order, and y out of it.
#pragma once

#include <rowfold/detail/kernels/host/row_blocks.hpp>
#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/reordered/ordering.hpp>
#include <rowfold/detail/matrix/survey.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace rowfold::detail {

/// The renumbered pattern, which points at A's values.
template <class Matrix>
struct Renumber {
  using Offset = typename Matrix::Offset;
  using Ordinal = typename Matrix::Ordinal;
  /// A longer row would take too long to sort.
  static constexpr std::int64_t longest_sorted = 128;

  Matrix A;
  Ordering ordering;
  Array<Offset> row_map = {}, sources = {};
  Array<Ordinal> entries = {};
  bool counts = true;

  KOKKOS_FUNCTION void operator()(std::int64_t place) const {
    const std::int64_t length = place < A.rows ? A.row_length(ordering.node(place)) : 0;
    if (counts) row_map(place) = static_cast<Offset>(length);
    if (counts || length == 0) return;
    const std::int64_t from = A.row_begin(ordering.node(place));
    Ordinal* columns = &entries(row_map(place));
    Offset* origins = &sources(row_map(place));
    for (std::int64_t k = 0; k < length; ++k) {
      const auto column = static_cast<Ordinal>(ordering.place(A.column(from + k)));
      std::int64_t at = k;
      for (; length <= longest_sorted && at > 0 && columns[at - 1] > column; --at) {
        columns[at] = columns[at - 1];
        origins[at] = origins[at - 1];
      }
      columns[at] = column;
      origins[at] = static_cast<Offset>(from + k);
    }
  }
};

/// Both of these write in order, so that no two threads share a line.
template <class Ops>
struct ReorderX {
  Ops ops;
  Array<int> node;
  typename Ops::X* x;

  KOKKOS_FUNCTION void operator()(std::int64_t place) const { x[place] = ops.x(node(place), 0); }
};

template <class Ops>
struct RestoreY {
  Ops ops;
  Array<int> place;
  const typename Ops::Y* sums;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const { ops.finish(row, 0, sums[place(row)]); }
};

/// A GPU's writes to y hide behind its reads of A, however scattered they are.
template <class Ops>
struct IntoOldOrder : Ops {
  Array<int> node;

  KOKKOS_FORCEINLINE_FUNCTION void finish(std::int64_t place, int vector,
                                          const typename Ops::Y& sum) const {
    Ops::finish(load(node(place)), vector, sum);
  }
};

template <class Inner>
struct Reordered : Kernel {
  static constexpr KernelTraits traits{
      Inner::traits.name, packs | tentative | int_columns | deterministic | for_gpus | for_cpus,
      "reordered"};

  Inner inner;
  /// Of an element of x or y.
  int vector_bytes = 8;
  /// It pays if no level of the search has more than this share of the rows,
  double widest_level = 0.125;
  /// and if nearby entries then touch at most this share of the pages of x that they did.
  double most_pages = 0.4;
  /// Each level costs launches. It may take so many, which by default is no limit.
  std::int64_t most_levels = INT32_MAX;

  template <class Exec, class Matrix>
  struct Form : BasicForm<Exec, Matrix> {
    using InnerForm = FormOf<Inner, Exec, Matrix>;

    Ordering ordering;
    Array<char> x, y;
    std::optional<InnerForm> inner;

    /// In another order, rows may need a little more padding.
    static std::size_t inner_bytes(const Statistics& statistics, const Reordered& kernel) {
      return InnerForm::bytes_needed(statistics, kernel.inner) / 8 * 9 + 4096;
    }

    static std::size_t bytes_needed(const Statistics& statistics, const Reordered& kernel) {
      return inner_bytes(statistics, kernel) +
             bytes_of([&](Carver& carve) { Form().lay_out(carve, statistics.rows, kernel); });
    }

    Form(const Exec& exec, const Matrix& A, const Statistics& statistics, const Reordered& kernel) {
      const char* label = "rowfold::reorder";
      this->is_workspace = true;
      this->fit = {false, "no order was found in which A's columns lie near its diagonal"};
      if (A.rows != A.cols || A.permuted()) return;  // `apply` may need A's own rows.
      this->allocate(exec, label, [&](Carver& carve) { lay_out(carve, A.rows, kernel); });
      const auto widest =
          static_cast<std::int64_t>(kernel.widest_level * static_cast<double>(A.rows));
      if (!find_ordering(exec, A.graph(), ordering, widest, kernel.most_levels)) return;

      Renumber<Matrix> renumber{A, ordering};
      const Storage<Exec> storage(exec, label, [&](Carver& carve) {
        carve(renumber.row_map, A.rows + 1);
        carve(renumber.sources, A.nnz());
        carve(renumber.entries, A.nnz());
      });
      for_each_index(label, exec, A.rows + 1, renumber);
      exclusive_scan(exec, renumber.row_map);
      renumber.counts = false;
      for_each_index(label, exec, A.rows, renumber);
      const Matrix B{{A.rows, A.cols, 0, A.nnz(), renumber.row_map, renumber.entries},
                     A.values,
                     renumber.sources};
      const Statistics found = survey(exec, B.graph());
      if (found.pages > kernel.most_pages * statistics.pages ||
          InnerForm::bytes_needed(found, kernel.inner) > inner_bytes(statistics, kernel)) {
        return;
      }
      inner.emplace(exec, B, found, kernel.inner);
      fence(exec, "rowfold::set_up");  // B is about to go.
      this->fit = {};
    }

    void refresh(const Exec& exec, const Matrix& A) override { inner->refresh(exec, A); }
    std::size_t bytes() const override {
      return BasicForm<Exec, Matrix>::bytes() + (inner ? inner->bytes() : 0);
    }

   private:
    Form() = default;

    void lay_out(Carver& carve, std::int64_t rows, const Reordered& kernel) {
      ordering.lay_out(carve, rows);
      carve(x, rows * kernel.vector_bytes);
      carve(y, Backend<Exec>::gpu ? 0 : rows * kernel.vector_bytes);
    }
  };

  int form_key() const { return vector_bytes; }

  template <class Exec, class Matrix, class X, class Y>
  void apply(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
             const One<X, Y>& ops) const {
    static const std::string labels[] = {"rowfold::reorder::x", "rowfold::reorder::y"};
    constexpr int x_bytes = sizeof(X), y_bytes = sizeof(Y);
    if (greater(x_bytes, y_bytes) > vector_bytes) return PlainRows().apply(exec, A, NoForm(), ops);
    auto* x = reinterpret_cast<X*>(form.x.data());
    for_each_index(labels[0], exec, A.rows, ReorderX<One<X, Y>>{ops, form.ordering.node, x});
    if constexpr (Backend<Exec>::gpu) {
      IntoOldOrder<One<X, Y>> scattered{ops, form.ordering.node};
      scattered.x = {x, 0, x_bytes};
      inner.apply(exec, A, *form.inner, scattered);
    } else {
      auto* y = reinterpret_cast<Y*>(form.y.data());
      inner.apply(
          exec, A, *form.inner,
          One<X, Y>{{x, 0, x_bytes}, {y, 0, y_bytes}, A.rows, Y(1), Y(0), 1, ops.conjugated});
      for_each_index(labels[1], exec, A.rows, RestoreY<One<X, Y>>{ops, form.ordering.place, y});
    }
  }
};

}  // namespace rowfold::detail
