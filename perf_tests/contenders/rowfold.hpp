// rowfold's contenders: the one-shot call, a handle, a plan at each level, and each kernel by name.
#pragma once

#include "device/views.hpp"
#include "runner/contender.hpp"
#include "runner/levels.hpp"

#include <rowfold/kernels.hpp>
#include <rowfold/spmv.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

namespace rowfold::bench {

template <class Matrix, class Vectors>
class Planned final : public Contender {
 public:
  Planned(std::string name, Options options, const Product& product, Matrix matrix, Vectors x,
          Vectors y)
      : Contender(std::move(name), SetUp::separate),
        options_(std::move(options)),
        product_(product),
        matrix_(std::move(matrix)),
        x_(std::move(x)),
        y_(std::move(y)) {}

  void reset() override { plan_ = {}; }
  void set_up() override { plan_ = {space_, matrix_, options_, product_.mode(), x_, y_}; }

  Choice choice() const override {
    const Decision& decision = plan_.decision(product_.mode());
    return {decision.extra_bytes, decision.kernel, options_.kernel.empty() ? decision.reason : ""};
  }

  void apply() override { plan_.apply(space_, product_.mode(), Scalar(1), x_, Scalar(0), y_); }

  bool refresh() override {
    if (options_.pack) plan_.refresh_values(space_);
    return options_.pack;
  }

 private:
  using Scalar = typename Vectors::value_type;

  Space space_;
  Options options_;
  Product product_;
  Matrix matrix_;
  Vectors x_;
  Vectors y_;
  Plan<Space, Matrix> plan_;
};

template <class Matrix, class Vectors>
class Handled final : public Contender {
 public:
  Handled(const char* mode, Matrix matrix, Vectors x, Vectors y)
      : Contender("handle", SetUp::includes_a_product),
        mode_(mode),
        matrix_(std::move(matrix)),
        x_(std::move(x)),
        y_(std::move(y)) {}

  void reset() override { handle_.reset(); }
  void set_up() override { apply(); }

  Choice choice() const override {
    const Decision& decision = handle_.plan().decision(mode_);
    return {decision.extra_bytes, decision.kernel, decision.reason};
  }

  void apply() override {
    rowfold::spmv(space_, &handle_, mode_, Scalar(1), matrix_, x_, Scalar(0), y_);
  }

 private:
  using Scalar = typename Vectors::value_type;

  Space space_;
  const char* mode_;
  Matrix matrix_;
  Vectors x_;
  Vectors y_;
  SPMVHandle<Space, Matrix, Vectors, Vectors> handle_;
};

/// Lets a format that pads show how badly it does, short of exhausting the machine.
inline Options named_kernel(const KernelInfo& kernel, const Problem& problem) {
  constexpr std::size_t fixed_allowance = std::size_t{1} << 20;
  Options options;
  options.kernel = kernel.name;
  options.pack = kernel.needs_pack;
  options.max_extra_bytes = 4 * problem.matrix_bytes() + fixed_allowance;
  return options;
}

template <class Matrix, class Vectors>
Contenders rowfold_contenders(const Problem& problem, const Matrix& matrix, const Vectors& x,
                              const Vectors& y) {
  using Scalar = typename Vectors::value_type;
  Contenders all;
  all.push_back(std::make_unique<PlainCall>(
      "one-shot", [space = Space(), mode = problem.product.mode(), matrix, x, y] {
        rowfold::spmv(space, mode, Scalar(1), matrix, x, Scalar(0), y);
      }));
  all.push_back(std::make_unique<Handled<Matrix, Vectors>>(problem.product.mode(), matrix, x, y));

  const auto add_plan = [&](const std::string& name, const Options& options) {
    all.push_back(
        std::make_unique<Planned<Matrix, Vectors>>(name, options, problem.product, matrix, x, y));
  };
  for (const Level& level : levels) {
    if (level.options != nullptr) add_plan(level.contender, level.options());
  }
  if (problem.product.block > 1) return all;  // The named kernels are those for CSR.
  for (const KernelInfo& kernel : kernels()) {
    add_plan("kernel/" + kernel.name, named_kernel(kernel, problem));
  }
  return all;
}

}  // namespace rowfold::bench
