// The library behind an interface that names no scalar or index type. So each set of types is
// compiled once, and the tests over them are not templates.
#pragma once

#include "matrix.hpp"

#include <rowfold/detail/plan/selector.hpp>
#include <rowfold/options.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace rowfold::test {

struct Call {
  const char* mode = "N";
  Number alpha = 1;
  Vector x;
  Number beta = 0;
  Vector y;
  int vectors = 1;
  bool row_major = false;
  /// Elements left between those of x and of y. The product must not change them.
  int gap = 0;
};

/// A solver step's arguments, of which each kind reads its own. `b` is a dot product's z.
struct StepCall : Call {
  enum class Kind { residual, jacobi, chebyshev, dot } kind = Kind::residual;
  Vector b, inverse_diagonal, w;
};

struct StepResult {
  Vector y, w;
  Number dot = 0;
};

/// A way to multiply: without a plan, or with one made from these options.
struct Method {
  std::string name;
  std::optional<Options> options;
  /// Overrides the launch parameters, which small matrices would not get from the selector.
  std::function<void(detail::AnyKernel&)> reshape = {};
  /// What options.tune reads while it times a kernel.
  std::function<double(const detail::AnyKernel&)> clock = {};
  /// Kernels to try before the selector's.
  std::vector<detail::AnyKernel> preferred = {};
};

/// Compresses with the first of these that pays, which the selector does only for large matrices.
inline Method trying(const std::vector<detail::AnyKernel>& kernels, const std::string& name = "") {
  Options options;
  options.compress = true;
  return {name, options, {}, {}, kernels};
}

/// The named kernel, with `change` made to its parameters.
template <class Kernel, class Change>
Method reshaped(const std::string& variant, Change change) {
  const std::string name = Kernel::traits.name;
  return {name + "-" + variant, Options{name, Kernel::traits.has(detail::packs)},
          [change](detail::AnyKernel& kernel) { change(std::get<Kernel>(kernel)); }};
}

/// That strategy of row-blocks, whichever the selector would take.
template <class Strategy>
Method row_blocks(const std::string& variant, const Strategy& strategy) {
  const auto replace = [=](detail::AnyKernel& kernel) {
    Strategy own = strategy;
    std::visit(
        [&](const auto& chosen) {
          if constexpr (std::is_base_of_v<detail::PlainRows, std::decay_t<decltype(chosen)>>)
            own.has_long_rows = chosen.has_long_rows;
        },
        kernel);
    kernel = own;
  };
  return {"row-blocks-" + variant, Options{"row-blocks"}, replace};
}

/// The call without a handle, the selector's plans, and every kernel.
std::vector<Method> all_methods();
/// Launch parameters that only large matrices get from the selector, and awkward ones.
std::vector<Method> reshaped_methods();

class Multiplier {
 public:
  virtual ~Multiplier() = default;
  virtual Vector apply(const Call& call) = 0;
  /// Needs a plan, and doubles or complex numbers: the others are spared the compile time.
  virtual StepResult step(const StepCall& call) = 0;
  /// Changes A's values in place, and refreshes the plan only if it packs.
  virtual void set_values(const Vector& values) = 0;
  /// The same for A's offsets and columns too. The arrays must keep their lengths.
  virtual void overwrite(const Matrix& with) = 0;
  virtual Decision decision(const char* mode) const = 0;
  virtual Decision pick(const char* mode) const = 0;
};

struct Types {
  std::string name;
  Field field;
  /// The unit roundoff of y's type.
  long double roundoff;
  std::unique_ptr<Multiplier> (*make)(const Matrix&, const Method&);
};

Types floats();
Types doubles();
/// With 64-bit ordinals and size_t offsets.
Types complex_doubles();
/// With int for both.
Types compact_complex();
/// A in float, x and y in double, and 64-bit ordinals and offsets.
Types mixed();
/// The same A, with x and y in float.
Types wide_floats();
Types integers();

inline std::ostream& operator<<(std::ostream& out, const Method& method) {
  return out << method.name;
}
inline std::ostream& operator<<(std::ostream& out, const Types& types) {
  return out << types.name;
}

}  // namespace rowfold::test
