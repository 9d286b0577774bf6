// A solver does not know how long it will run. So it starts with a plan that costs next to nothing,
// and asks the selector again whenever the products ahead would repay a dearer one.
//
// Compiled once for each scalar type.
#include <rowfold/detail/matrix/survey.hpp>
#include <rowfold/spmv.hpp>

#include "policy/payback.hpp"
#include "tools/solvers/multiplier.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>

namespace rowfold::solvers {
namespace {

template <class Scalar>
class WithRowfold final : public Multiplier<Scalar> {
 public:
  WithRowfold(const Matrix<Scalar>& A, const char* mode, std::int64_t plan_for)
      : A_(A), mode_(mode), settled_(plan_for > 0) {
    constexpr std::int64_t shortest_solve = 8;
    options_.expected_calls = settled_ ? plan_for : shortest_solve;
    options_.pack = true;
    options_.compress = true;
  }

  void apply(double alpha, const Vector<Scalar>& x, double beta, const Vector<Scalar>& y) override {
    plan_for(x, y).apply(exec_, mode_, alpha, x, beta, y);
  }

  void apply_dot(const Vector<Scalar>& x, const Vector<Scalar>& y,
                 const OnDevice<Scalar>& dot) override {
    plan_for(x, y).apply_dot(exec_, x, y, x, dot);
  }

  void expect(std::int64_t products) override {
    // A new plan may take as long as the products that the last one was made for.
    const policy::Offer next{static_cast<double>(options_.expected_calls), policy::hoped_saving};
    if (settled_ || !plan_ || !policy::pays(next, products)) return;
    options_.expected_calls = products;
    as_set_up([&] {
      if (offers_new_forms() || offers_new_layout()) plan_.reset();
    });
  }

  std::string kernels() const override { return kernels_; }
  double set_up_seconds() const override { return set_up_seconds_; }

 private:
  const Plan<Exec, Matrix<Scalar>>& plan_for(const Vector<Scalar>& x, const Vector<Scalar>& y) {
    if (!plan_) {
      as_set_up([&] { plan_.emplace(exec_, A_, options_, mode_, x, y); });
      const std::string& kernel = plan_->decision(mode_).kernel;
      kernels_ += (kernels_.empty() ? "" : ", then ") + kernel;
      settled_ = settled_ || forms_.count(kernel) > 0;
    }
    return *plan_;
  }

  Options only_packing() const {
    Options options = options_;
    options.compress = false;
    return options;
  }

  /// Whether a compressed form that has not been tried would now repay. `pick` would build it to
  /// see if the values suit it, so the selector is asked directly, and the next plan finds out.
  bool offers_new_forms() {
    if (detail::parse_mode(mode_).transposed) return false;  // It comes with the stored transpose.
    if (!statistics_) statistics_ = detail::statistics_of(exec_, A_);
    const auto A = detail::reference_to(A_);
    const auto use = detail::plain_use<detail::CsrRefOf<Matrix<Scalar>>>(false);
    const detail::Problem problem = detail::problem_of(exec_, A, *statistics_, use);
    const std::size_t tried = forms_.size();
    for (const auto& candidate : detail::select(problem, options_, detail::Route::direct)) {
      forms_.insert(candidate.name());
    }
    for (const auto& candidate : detail::select(problem, only_packing(), detail::Route::direct)) {
      forms_.erase(candidate.name());
    }
    return forms_.size() > tried;
  }

  bool offers_new_layout() const {
    const Decision& now = plan_->decision(mode_);
    const auto& all = rowfold::kernels();
    const bool packed = std::any_of(all.begin(), all.end(), [&](const KernelInfo& kernel) {
      return kernel.name == now.kernel && kernel.needs_pack;
    });
    if (packed) return false;
    const Decision next = pick(exec_, A_, only_packing(), mode_);
    // pick's bytes are only a bound, so they cannot tell one plan of a kernel from another.
    return next.kernel != now.kernel || (next.extra_bytes > 0) != (now.extra_bytes > 0);
  }

  template <class Work>
  void as_set_up(Work work) {
    exec_.fence();
    const Kokkos::Timer timer;
    work();
    exec_.fence();
    set_up_seconds_ += timer.seconds();
  }

  Exec exec_;
  Matrix<Scalar> A_;
  const char* mode_;
  bool settled_;
  Options options_;
  std::optional<Plan<Exec, Matrix<Scalar>>> plan_;
  std::optional<detail::Statistics> statistics_;
  std::set<std::string> forms_;  ///< The compressed kernels that the selector has offered.
  std::string kernels_;
  double set_up_seconds_ = 0;
};

}  // namespace

template <class Scalar>
std::unique_ptr<Multiplier<Scalar>> with_rowfold(const Matrix<Scalar>& A, const char* mode,
                                                 std::int64_t plan_for) {
  return std::make_unique<WithRowfold<Scalar>>(A, mode, plan_for);
}

template std::unique_ptr<Multiplier<ROWFOLD_SOLVERS_SCALAR>> with_rowfold(
    const Matrix<ROWFOLD_SOLVERS_SCALAR>&, const char*, std::int64_t);

}  // namespace rowfold::solvers
