// ROWFOLD_CHECK: holds a plan's user to their promises, by reading the whole matrix at each call.
#pragma once

#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/matrix/digest.hpp>
#include <rowfold/detail/matrix/survey.hpp>
#include <rowfold/options.hpp>

#include <cstdint>
#include <optional>

namespace rowfold::detail {

class Audit {
 public:
  /// At set-up, and after a refresh.
  template <class Exec, class Matrix>
  void accept(const Exec& exec, Matrix A, const Options& options) {
    check_and_trim(exec, A, "A");
    if (!pattern_ || options.live_pattern) pattern_ = pattern_digest(exec, A.graph());
    values_ = values_digest(exec, A);
  }

  template <class Exec, class Matrix>
  void check(const Exec& exec, Matrix A, const Options& options) const {
    check_and_trim(exec, A, "A");
    if ((options.pack || !options.live_pattern) && pattern_digest(exec, A.graph()) != pattern_) {
      fail_stale(options.live_pattern ? Stale::packed_pattern : Stale::pattern);
    }
    if (options.pack && values_digest(exec, A) != values_) fail_stale(Stale::values);
    if (options.symmetric && !is_symmetric(exec, A)) fail_stale(Stale::symmetry);
  }

 private:
  std::optional<std::uint64_t> pattern_;
  std::uint64_t values_ = 0;
};

}  // namespace rowfold::detail
