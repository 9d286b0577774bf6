// An operator is a chosen kernel over the forms of a prepared matrix that it reads.
#pragma once

#include <rowfold/detail/matrix/int_columns.hpp>
#include <rowfold/detail/matrix/prepared.hpp>
#include <rowfold/detail/plan/passes.hpp>
#include <rowfold/detail/plan/selector.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace rowfold::detail {

template <class Exec, class Matrix>
class Operator {
  using Prepared = PreparedMatrix<Exec, Matrix>;
  using Transposed = typename Prepared::Transposed;
  using Columns = IntColumns<Exec, Matrix>;

 public:
  /// The memory that the operator would add to the prepared matrix, at most. The statistics are
  /// those of the rows that its kernel reads.
  static std::size_t price(const Prepared& matrix, const Choice& choice,
                           const Statistics& statistics) {
    const auto of_form = [&](const auto& kernel) -> std::size_t {
      using Form = FormOf<std::decay_t<decltype(kernel)>, Exec, Matrix>;
      if constexpr (!std::is_same_v<Form, NoForm>) {
        if (!matrix.template find<Form>(choice.route, kernel.form_key()))
          return Form::bytes_needed(statistics, kernel);
      }
      return 0;
    };
    const bool transposes =
        keeps_transpose(choice) && !matrix.template find<Transposed>(choice.route, 0);
    const bool copies = copies_columns(choice) && !matrix.template find<Columns>(choice.route, 0);
    return std::visit(of_form, choice.kernel) + (copies ? Columns::bytes_needed(statistics) : 0) +
           (transposes ? Transposed::bytes_needed(matrix.rows(false), choice.route == Route::stored)
                       : 0);
  }

  /// For a matrix without entries, on which no kernel will run.
  explicit Operator(Choice choice) : choice_(std::move(choice)) {}

  /// Has the matrix build what it lacks. Throws OutOfMemory, or std::length_error for a form that
  /// is too large to index.
  Operator(const Exec& exec, Prepared& matrix, Choice choice, const Statistics& statistics,
           bool follows_pattern)
      : choice_(std::move(choice)), follows_pattern_(follows_pattern) {
    const auto build = [&](const auto& kernel) {
      using Form = FormOf<std::decay_t<decltype(kernel)>, Exec, Matrix>;
      if (keeps_transpose(choice_)) transpose_ = transpose(exec, matrix, choice_.route);
      if constexpr (!std::is_same_v<Form, NoForm>) {
        form_ = matrix.template find<Form>(choice_.route, kernel.form_key());
        if (form_) return;
        const bool borrows = reads_a_transpose(choice_.route) && !transpose_;
        const auto source = borrows ? transpose(exec, matrix, Route::pattern) : transpose_;
        const Matrix A = matrix.rows(follows_pattern);
        form_ = matrix.template form<Form>(exec, choice_.route, kernel.form_key(), transpose_,
                                           source ? source->of(A) : A, statistics, kernel);
      }
    };
    std::visit(build, choice_.kernel);
    if constexpr (may_copy_columns) {
      if (!copies_columns(choice_) || !pays()) return;
      columns_ = matrix.template form<Columns>(exec, choice_.route, 0, nullptr,
                                               as_read(matrix.rows(false)));
    }
  }

  const Choice& choice() const { return choice_; }
  void explain(std::string reason) { choice_.reason = std::move(reason); }
  bool follows_pattern() const { return follows_pattern_; }
  const std::shared_ptr<const Transposed>& transpose() const { return transpose_; }
  /// Null unless its kernel compresses.
  const ValueFit* fit() const { return form_ && has(compresses) ? &form_->fit : nullptr; }
  bool pays() const { return !form_ || form_->fit.pays; }
  /// If it does not.
  const std::string& objection() const { return form_->fit.text; }

  /// Whether products or refreshes write to its memory.
  bool has_workspace() const {
    return (form_ && (form_->is_workspace || has(packs) || has(compresses))) ||
           choice_.route == Route::stored;
  }

  /// A as the operator should be given it.
  Matrix rows(const Prepared& matrix) const {
    return follows_pattern_ ? trimmed_if_host<Exec>(matrix.rows(true)) : matrix.rows(false);
  }

  /// Calls `body` with the kernel's Passes.
  template <class Body>
  auto with_passes(const Exec& exec, const Matrix& A, Body body) const {
    const Matrix read = as_read(A);
    const auto run = [&](const auto& kernel) {
      using Chosen = std::decay_t<decltype(kernel)>;
      return body(Passes<Chosen, Exec, Matrix>{kernel, exec, read,
                                               form_as<FormOf<Chosen, Exec, Matrix>>(),
                                               choice_.route == Route::scatter});
    };
    return std::visit(run, choice_.kernel);
  }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    with_passes(exec, A, [&](const auto& passes) { passes(ops); });
  }

 private:
  static constexpr bool may_copy_columns =
      has_wide_columns<Matrix> &&
      vectorizable<Exec, Matrix, One<typename Matrix::Scalar, typename Matrix::Scalar>>;

  static bool copies_columns(const Choice& choice) {
    return may_copy_columns && detail::copies_columns(choice.kernel);
  }

  Matrix as_read(const Matrix& A) const {
    const Matrix read = transpose_ ? transpose_->of(A) : A;
    return may_copy_columns && columns_ ? columns_->attached_to(read) : read;
  }

  /// A kernel that packs has its own map to A's values, and needs a transpose only to be built.
  static bool keeps_transpose(const Choice& choice) {
    return reads_a_transpose(choice.route) && !traits_of(choice.kernel).has(packs);
  }

  static std::shared_ptr<const Transposed> transpose(const Exec& exec, Prepared& matrix,
                                                     Route route) {
    return matrix.template form<Transposed>(exec, route, 0, nullptr, matrix.rows(false),
                                            route == Route::stored);
  }

  bool has(Ability ability) const { return traits_of(choice_.kernel).has(ability); }

  template <class Form>
  const Form& form_as() const {
    if constexpr (std::is_same_v<Form, NoForm>) {
      static constexpr NoForm none;
      return none;
    } else {
      return static_cast<const Form&>(*form_);
    }
  }

  Choice choice_;
  bool follows_pattern_ = false;
  std::shared_ptr<const Transposed> transpose_;
  std::shared_ptr<const Columns> columns_;
  std::shared_ptr<const BasicForm<Exec, Matrix>> form_;
};

}  // namespace rowfold::detail
