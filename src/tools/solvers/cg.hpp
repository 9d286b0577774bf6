// Jacobi-preconditioned conjugate gradients for A * x = A * 1, from x = 0.
#pragma once

#include <rowfold/detail/core/compat.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include "policy/payback.hpp"
#include "tools/solvers/cg_kernels.hpp"
#include "tools/solvers/multiplier.hpp"

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

namespace rowfold::solvers {

struct Solution {
  std::int64_t iterations = 0;
  double residual = 0;  ///< |b - A x| / |b|, from x itself.
};

template <class Scalar>
class ConjugateGradients {
 public:
  static constexpr double tolerance = 1e-8;

  ConjugateGradients(const Matrix<Scalar>& A, std::int64_t max_iterations)
      : b_("cg::b", A.numRows()), max_iterations_(max_iterations) {
    for (Vector<Scalar>* vector : {&cg_.x, &cg_.r, &cg_.p, &cg_.q}) {
      *vector = Vector<Scalar>("cg::vector", A.numRows());
    }
    cg_.inverse_diagonal = Vector<double>("cg::inverse_diagonal", A.numRows());
    cg_.norms = Vector<Norms>("cg::norms", batch + 1);
    cg_.curvature = Vector<Scalar>("cg::curvature", batch);
    norms_ = decltype(norms_)("cg::norms", batch + 1);
    curvature_ = decltype(curvature_)("cg::curvature", batch);
    detail::for_each_index("cg::invert", exec_, A.numRows(),
                           InvertDiagonal<Scalar>{A, cg_.inverse_diagonal});
  }

  /// Throws if A turns out not to be positive definite, or the iterations run out.
  Solution solve(Multiplier<Scalar>& A) {
    if (cg_.rows() == 0) return {};
    Kokkos::deep_copy(cg_.p, Scalar(1));
    A.apply(1, cg_.p, 0, b_);
    Kokkos::deep_copy(cg_.x, Scalar(0));
    Kokkos::deep_copy(cg_.r, b_);
    double rr = bb_ = start_from_residual();
    if (bb_ == 0) throw std::runtime_error(std::string(indefinite) + "every row sums to zero");
    cg_.goal = tolerance * tolerance * bb_;
    iterations_ = 0;
    // Rounding lets the residual of the recurrence drift from the true one. Then go on from that.
    while (!(rr <= cg_.goal)) {
      while (!(rr <= cg_.goal)) rr = run_batch(A, rr);
      Kokkos::deep_copy(cg_.r, b_);
      A.apply(-1, cg_.x, 1, cg_.r);
      rr = start_from_residual();
    }
    return {iterations_, std::sqrt(rr / bb_)};
  }

 private:
  /// The steps between two looks by the host, each of which drains a GPU's queue.
  static constexpr int batch = detail::Backend<Exec>::gpu ? 8 : 2;
  static constexpr const char* indefinite = "the matrix is not positive definite: ";

  template <class Kernel>
  void reduce_norms(const char* label, int into) const {
    Kokkos::parallel_reduce(label, detail::Range<Exec>(exec_, 0, cg_.tasks()),
                            detail::Merging<Norms, Kernel>{Kernel{cg_}},
                            OnDevice<Norms>(cg_.norms.data() + into));
  }

  double start_from_residual() {
    reduce_norms<FirstDirection<Scalar>>("cg::first_direction", 0);
    Kokkos::deep_copy(norms_, cg_.norms);
    return norms_(0).rr;
  }

  /// Returns rr after the last step that counts.
  double run_batch(Multiplier<Scalar>& A, double rr) {
    if (iterations_ == max_iterations_ || !std::isfinite(rr)) fail_to_converge(rr);
    A.expect(policy::iterations_left(iterations_, bb_, rr, cg_.goal));
    const auto steps =
        static_cast<int>(std::min<std::int64_t>(batch, max_iterations_ - iterations_));
    for (cg_.step = 0; cg_.step < steps; ++cg_.step) {
      A.apply_dot(cg_.p, cg_.q, OnDevice<Scalar>(cg_.curvature.data() + cg_.step));
      reduce_norms<NextResidual<Scalar>>("cg::next_residual", cg_.step + 1);
      detail::for_each_index("cg::next_direction", exec_, cg_.tasks(), NextDirection<Scalar>{cg_});
    }
    Kokkos::deep_copy(norms_, cg_.norms);
    Kokkos::deep_copy(curvature_, cg_.curvature);
    Kokkos::deep_copy(exec_, OnDevice<Norms>(cg_.norms.data()),
                      OnDevice<Norms>(cg_.norms.data() + steps));

    int step = 0;
    for (; step < steps && norms_(step).rr > cg_.goal; ++step) {
      ++iterations_;
      if (real_part(curvature_(step)) > 0) continue;
      throw std::runtime_error(indefinite + ("iteration " + std::to_string(iterations_)) +
                               " found a direction p in which p'Ap is not positive");
    }
    return norms_(step).rr;
  }

  [[noreturn]] void fail_to_converge(double rr) const {
    std::ostringstream text;
    text << "the solve did not converge: the relative residual is " << std::sqrt(rr / bb_)
         << " after " << iterations_ << " iterations";
    throw std::runtime_error(text.str());
  }

  Exec exec_;
  CgState<Scalar> cg_;
  Vector<Scalar> b_;
  Kokkos::View<Norms*, Kokkos::HostSpace> norms_;
  Kokkos::View<Scalar*, Kokkos::HostSpace> curvature_;
  double bb_ = 0;
  std::int64_t iterations_ = 0;
  std::int64_t max_iterations_;
};

}  // namespace rowfold::solvers
