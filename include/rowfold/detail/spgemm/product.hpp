// A product with a thin matrix from start to end: count C's rows, allocate it, and fill it.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/spgemm/factors.hpp>
#include <rowfold/detail/spgemm/long_rows.hpp>
#include <rowfold/detail/spgemm/passes.hpp>
#include <rowfold/detail/spgemm/places.hpp>
#include <rowfold/detail/spgemm/row_per_thread.hpp>
#include <rowfold/detail/spgemm/selector.hpp>
#include <rowfold/detail/spgemm/sorted_terms.hpp>
#include <rowfold/detail/spgemm/store_places.hpp>
#include <rowfold/detail/spgemm/survey.hpp>
#include <rowfold/detail/spgemm/team_kernels.hpp>
#include <rowfold/detail/spgemm/team_per_tile.hpp>
#include <rowfold/detail/spgemm/wide.hpp>
#include <rowfold/options.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>

namespace rowfold::detail::thin {

template <class Exec, class Matrix>
class Product {
  using Scalar = typename Matrix::Scalar;
  using Ordinal = typename Matrix::Ordinal;
  using Offset = typename Matrix::Offset;
  using Terms = SortedTerms<Exec, Matrix>;
  template <class T>
  using View = Kokkos::View<T*, Kokkos::Device<Exec, typename Exec::memory_space>>;

 public:
  using Result = Csr<View<Offset>, View<Ordinal>, View<Scalar>>;

  Product(const Exec& exec, const Surveyed<Matrix>& input, const SpgemmOptions& options)
      : Product(exec, input, select(input.problem, options)) {}

  Product(const Exec& exec, const Surveyed<Matrix>& input, Choice choice)
      : factors_(input.factors), choice_(std::move(choice)) {
    const std::int64_t rows = input.problem.A.rows;
    const auto row_map = allocate<View<Offset>>(exec, "rowfold::spgemm::row_map", rows + 1);
    output_.row_map = Array<Offset>(row_map.data(), rows + 1);

    std::optional<Terms> sorted;
    wide_ = choice_.wide.chunk > 0 && input.problem.B.nnz > 0 &&
            has_scattered_row(exec, factors_, choice_.wide.chunk);
    if (wide_) sorted.emplace(exec, factors_, choice_.batch_terms);

    const std::int64_t nnz = count(exec, input.problem, sorted);
    constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<Offset>::max());
    if (static_cast<std::uint64_t>(nnz) > most) fail_product_too_large(nnz, most);

    result_ = {rows, factors_.B.cols, row_map,
               allocate<View<Ordinal>>(exec, "rowfold::spgemm::entries", nnz),
               allocate<View<Scalar>>(exec, "rowfold::spgemm::values", nnz)};
    output_.entries = Array<Ordinal>(result_.graph.entries.data(), nnz);
    output_.values = Array<Scalar>(result_.values.data(), nnz);
    decision_ = {kernel_names[static_cast<std::size_t>(choice_.kernel)], choice_.reason,
                 workspace_.bytes()};
    if (nnz == 0) return;
    if (sorted) {
      decision_.reason += "; B is too wide for chunks, so the terms are sorted";
      list_sorted_columns(exec, *sorted, output_);
      sum_by_search(exec, factors_, output_, choice_);
    } else if (tiled()) {
      run_on_tiles<MarkTile<Matrix, true>>(exec, factors_, output_, choice_);
      run_on_tiles<SumTile<Matrix>>(exec, factors_, output_, choice_);
    } else {
      run_on_rows<FillRows>(exec);
    }
    if (cut_.count > 0) write_long_rows(exec, cut_, output_);
  }

  /// Stores the terms' places, if the selector wants them and there is room. A refresh does without
  /// them otherwise.
  void prepare_to_refresh(const Exec& exec) {
    if (choice_.places.most_bytes == 0 || result_.nnz() == 0) return;
    Storage<Exec> storage;
    try {
      places_ = store_places(exec, factors_, output_, choice_, storage);
    } catch (const OutOfMemory&) {
      decision_.reason += "; there was no memory to find the terms' places";
      return;
    }
    if (!places_) {
      decision_.reason += "; the terms' places would take more memory than A and B";
      return;
    }
    cut_ = {};
    workspace_ = storage;
    decision_.reason += "; a refresh reads the terms' stored places";
    decision_.extra_bytes = workspace_.bytes();
  }

  void refresh(const Exec& exec) const {
    if (result_.nnz() == 0) return;
    if (places_) {
      sum_from_places(exec, factors_.A, factors_.B, *places_, output_.values.data());
    } else if (wide_) {
      sum_by_search(exec, factors_, output_, choice_);
    } else if (tiled()) {
      run_on_tiles<SumTile<Matrix>>(exec, factors_, output_, choice_);
    } else {
      run_on_rows<RefreshRows>(exec);
    }
    if (cut_.count == 0) return;
    run(exec, SumPieces<Matrix>{cut_}, cut_.pieces, choice_.pieces);
    write_long_rows(exec, cut_, output_);
  }

  /// The new A may be a block that starts elsewhere in its Views, and to ask where would take a
  /// fence. So `first` and `last` now give only its size, and a refresh reads A's first offset.
  void rebind(Factors<Matrix> factors) {
    factors.A.first = factors_.A.first;
    factors.A.last = factors_.A.last;
    factors_ = factors;
  }

  const Result& result() const { return result_; }
  const Decision& decision() const { return decision_; }

 private:
  /// Fills C's row_map, and waits for the number of entries.
  std::int64_t count(const Exec& exec, const Problem& problem, std::optional<Terms>& sorted) {
    if (problem.A.nnz == 0 || problem.B.nnz == 0) {
      fill(exec, output_.row_map, Offset{0});
      return 0;
    }
    fill(exec, Array<Offset>(output_.row_map.data() + problem.A.rows, 1), Offset{0});
    if (sorted) {
      count_sorted_rows(exec, *sorted, output_);
    } else if (tiled()) {
      run_on_tiles<MarkTile<Matrix, false>>(exec, factors_, output_, choice_);
    } else {
      run_on_rows<CountRows>(exec);
    }
    if (!sorted && problem.A.longest >= choice_.shortest_cut()) {
      cut_ = cut_long_rows(exec, factors_, choice_.piece_entries, workspace_);
      run(exec, SumPieces<Matrix>{cut_}, cut_.pieces, choice_.pieces);
      count_long_rows(exec, cut_, output_);
    }
    return exclusive_scan(exec, output_.row_map);
  }

  bool tiled() const { return choice_.kernel == Kernel::team_per_tile; }

  template <template <class> class Pass>
  void run_on_rows(const Exec& exec) const {
    run(exec, Pass<Matrix>{{output_, choice_.shortest_cut()}}, factors_.A.rows, choice_.rows);
  }

  template <class Pass>
  void run(const Exec& exec, const Pass& pass, std::int64_t tasks, const Schedule& schedule) const {
    static const std::string label = std::string("rowfold::spgemm::") + Pass::name;
    if (choice_.kernel == Kernel::row_per_thread) {
      run_row_per_thread(label, exec, factors_, pass, tasks, schedule);
    } else {
      run_team_kernel(label, exec, factors_, pass, tasks, schedule,
                      choice_.kernel == Kernel::warp_per_entry);
    }
  }

  Factors<Matrix> factors_;
  Choice choice_;
  Decision decision_;
  Result result_;
  Output<Matrix> output_;
  bool wide_ = false;
  LongRows<Matrix> cut_;
  std::optional<Places<Matrix>> places_;
  /// Holds the pieces of long rows, or else the places.
  Storage<Exec> workspace_;
};

}  // namespace rowfold::detail::thin
