#pragma once

#include "laid.hpp"
#include "multiplier.hpp"
#include "views.hpp"

#include <rowfold/spmv.hpp>

#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace rowfold::test {

template <class Scalar, class Y, class Ordinal, class Offset>
class TypedMultiplier : public Multiplier {
  using OnDevice = DeviceMatrix<Scalar, Ordinal, Offset>;

 public:
  TypedMultiplier(const Matrix& A, Method method)
      : A_(upload<Scalar, Ordinal, Offset>(A)), method_(std::move(method)) {
    if (!method_.options) return;
    if (!method_.reshape && !method_.clock && method_.preferred.empty()) {
      const Kokkos::View<Y*> x("x", A_.numCols()), y("y", A_.numRows());
      plan_ = Plan(exec_, A_, *method_.options, "N", x, y);
    } else {
      plan_ = detail::PlanAccess::with_hooks(exec_, A_, *method_.options,
                                             {method_.reshape, method_.clock, method_.preferred});
    }
  }

  static std::unique_ptr<Multiplier> make(const Matrix& A, const Method& method) {
    return std::make_unique<TypedMultiplier>(A, method);
  }

  Vector apply(const Call& call) override {
    const Laid<Y> x(call.x, call);
    const Laid<Y> y(call.y, call);
    const Y alpha = narrowed<Y>(call.alpha);
    const Y beta = narrowed<Y>(call.beta);
    if (!method_.options) {
      rowfold::spmv(exec_, call.mode, alpha, A_, x.view(), beta, y.view());
    } else {
      plan_.apply(exec_, call.mode, alpha, x.view(), beta, y.view());
    }
    return y.read();
  }

  StepResult step(const StepCall& call) override {
    if constexpr (std::is_same_v<Scalar, Y> && sizeof(Y) >= sizeof(double)) {
      const Laid<Y> x(call.x, call), y(call.y, call), b(call.b, call), w(call.w, call);
      const Y dot = take(call, x.view(), y.view(), b.view(), w.view());
      return {y.read(), w.read(), widened(dot)};
    } else {
      throw std::logic_error("steps are not compiled for these types");
    }
  }

  void set_values(const Vector& values) override {
    Kokkos::deep_copy(A_.values, upload<Scalar>(values));
    if (method_.options && (method_.options->pack || method_.options->compress))
      plan_.refresh_values(exec_);
  }

  void overwrite(const Matrix& with) override {
    Kokkos::deep_copy(A_.graph.row_map, upload<Offset>(with.row_map));
    Kokkos::deep_copy(A_.graph.entries, upload<Ordinal>(with.entries));
    set_values(with.values);
  }

  Decision decision(const char* mode) const override { return plan_.decision(mode); }
  Decision pick(const char* mode) const override {
    const bool transposed = detail::parse_mode(mode).transposed;
    const Kokkos::View<Y*> by_row("y", A_.numRows()), by_column("x", A_.numCols());
    return rowfold::pick(exec_, A_, *method_.options, mode, transposed ? by_row : by_column,
                         transposed ? by_column : by_row);
  }

 private:
  /// Returns the dot product, if there is one.
  template <class View>
  Y take(const StepCall& call, const View& x, const View& y, const View& b, const View& w) const {
    const auto column = [](const View& view) { return Kokkos::subview(view, Kokkos::ALL, 0); };
    const auto diagonal = upload<Y>(call.inverse_diagonal);
    const Y alpha = narrowed<Y>(call.alpha), beta = narrowed<Y>(call.beta);
    Y dot(0);
    switch (call.kind) {
      case StepCall::Kind::residual:
        plan_.residual(exec_, b, x, y);
        break;
      case StepCall::Kind::jacobi:
        plan_.jacobi_step(exec_, alpha, diagonal, b, x, y);
        break;
      case StepCall::Kind::chebyshev:
        plan_.chebyshev_step(exec_, alpha, diagonal, b, x, beta, w, y);
        break;
      case StepCall::Kind::dot:
        plan_.apply_dot(exec_, column(x), column(y), column(b), dot);
        break;
    }
    exec_.fence();
    return dot;
  }

  Exec exec_;
  OnDevice A_;
  Method method_;
  Plan<Exec, OnDevice> plan_;
};

}  // namespace rowfold::test
