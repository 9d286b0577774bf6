// A matrix with all that has been derived from it: its statistics, and the forms that kernels read.
#pragma once

#include <rowfold/detail/matrix/digest.hpp>
#include <rowfold/detail/matrix/form.hpp>
#include <rowfold/detail/matrix/survey.hpp>
#include <rowfold/detail/matrix/transpose.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <typeinfo>
#include <vector>

namespace rowfold::detail {

/// How a kernel gets at op(A).
enum class Route {
  direct,   ///< It reads A's rows.
  scatter,  ///< It reads A's rows and adds them into y.
  pattern,  ///< It reads the rows of a transposed pattern, which points into A's live values.
  stored,   ///< It reads the rows of a transposed copy.
};

inline bool reads_a_transpose(Route route) {
  return route == Route::pattern || route == Route::stored;
}

template <class Exec, class Matrix>
class PreparedMatrix {
 public:
  using Transposed = Transpose<Exec, Matrix>;

  /// Checks A's pattern and measures it. It takes a checksum too if the pattern is `watched`.
  PreparedMatrix(const Exec& exec, const Matrix& A, bool watched) : whole_(with_readable_rows(A)) {
    measure(exec, watched);
  }

  /// With the entries that its rows had when it was measured, or with the whole of its arrays, for
  /// a kernel that follows a changing pattern.
  Matrix rows(bool whole) const {
    Matrix A = whole_;
    if (!whole) A.last = (A.first = statistics_.first) + statistics_.nnz;
    return A;
  }

  Statistics statistics(bool whole) const {
    Statistics result = statistics_;
    if (whole) result.unused = whole_.nnz() - result.nnz;
    return result;
  }

  /// Counted when they are first needed. Throws OutOfMemory.
  const Statistics& transposed_statistics(const Exec& exec) {
    if (!of_transpose_)
      of_transpose_ = detail::transposed_statistics(exec, rows(false).graph(), statistics_);
    return *of_transpose_;
  }

  /// Null if it has not been built.
  template <class Form>
  std::shared_ptr<const Form> find(Route route, int key) const {
    for (const Kept& kept : forms_) {
      const BasicForm<Exec, Matrix>& form = *kept.form;
      if (typeid(form) == typeid(Form) && kept.route == route && kept.key == key) {
        return std::static_pointer_cast<const Form>(kept.form);
      }
    }
    return nullptr;
  }

  /// Builds it from the arguments if it is new. A refresh hands it the rows of `source`, or else A.
  template <class Form, class... Arguments>
  std::shared_ptr<const Form> form(const Exec& exec, Route route, int key,
                                   const std::shared_ptr<const Transposed>& source,
                                   const Arguments&... arguments) {
    if (auto known = find<Form>(route, key)) return known;
    const auto built = std::make_shared<Form>(exec, arguments...);
    if (built->bytes() > 0) fence(exec, "rowfold::set_up");  // Any instance may use it next.
    forms_.push_back({route, key, built, source});
    return built;
  }

  /// Frees the forms that nobody else holds. The later may hold the earlier.
  void drop_unused() {
    for (std::size_t i = forms_.size(); i-- > 0;) {
      if (forms_[i].form.use_count() == 1)
        forms_.erase(forms_.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  /// Of the forms for products with A, or with its transpose.
  std::size_t bytes(bool transposed) const {
    std::size_t total = 0;
    for (const Kept& kept : forms_) {
      if ((kept.route != Route::direct) == transposed) total += kept.form->bytes();
    }
    return total;
  }

  bool found_symmetry() const {
    return std::any_of(forms_.begin(), forms_.end(), [](const Kept& kept) {
      return kept.route == Route::direct && kept.form->fit.symmetric;
    });
  }

  /// Measures a watched pattern again if it has changed. The forms that rest on it must then go.
  bool renew_pattern(const Exec& exec) {
    if (!digest_ || *digest_ == pattern_digest(exec, rows(false).graph())) return false;
    measure(exec, true);
    return true;
  }

  /// Goes on with B's arrays, which are as long as A's.
  void rebind(const Matrix& B) {
    whole_.row_map = B.row_map;
    whole_.entries = B.entries;
    whole_.values = B.values;
  }

  /// Brings every form up to date with the values. One that finds no memory for them stops paying.
  void refresh(const Exec& exec) {
    const Matrix A = rows(false);
    for (const Kept& kept : forms_) {
      try {
        kept.form->refresh(exec, kept.source ? kept.source->of(A) : A);
      } catch (const OutOfMemory&) {
        kept.form->fit.pays = false;
      }
    }
  }

 private:
  struct Kept {
    Route route;
    int key;
    std::shared_ptr<BasicForm<Exec, Matrix>> form;
    std::shared_ptr<const Transposed> source;
  };

  void measure(const Exec& exec, bool watched) {
    statistics_ = survey(exec, whole_.graph());
    of_transpose_.reset();
    if (watched) digest_ = pattern_digest(exec, rows(false).graph());
  }

  Matrix whole_;
  Statistics statistics_;
  std::optional<Statistics> of_transpose_;
  std::optional<std::uint64_t> digest_;
  std::vector<Kept> forms_;  ///< Each after those that it is derived from.
};

}  // namespace rowfold::detail
