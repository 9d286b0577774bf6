// What follows a product: a step that its kernel could not fuse, or the sum of a dot product.
#pragma once

#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/epilogue/fused.hpp>
#include <rowfold/detail/epilogue/sweep.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/parallel/stealing.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Ops>
struct StepKernel {
  Ops ops;
  bool interleaved;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const bool one = Ops::width == 1;
    const std::int64_t row = one ? i : interleaved ? i / ops.count : i % ops.y_rows;
    const auto vector = static_cast<int>(one ? 0 : interleaved ? i % ops.count : i / ops.y_rows);
    ops.finish(row, vector, ops.y(row, vector));
  }
};

template <class Ops>
struct SweepKernel {
  Ops ops;

  void operator()(std::int64_t block) const {
    sweep(ops, block * sweep_rows, lesser((block + 1) * sweep_rows, ops.y_rows));
  }
};

/// Takes the step in every row, after a plain product.
template <class Exec, class Ops>
void sweep_all(const Exec& exec, const Ops& ops) {
  static const std::string label = "rowfold::step";
  const std::int64_t elements = ops.y_rows * ops.count;
  if constexpr (Backend<Exec>::gpu) {
    for_each_index(label, exec, elements, StepKernel<Ops>{ops, ops.interleaved()});
  } else {
    for_each_on_host(label, exec, divide_up(ops.y_rows, sweep_rows), elements,
                     SweepKernel<Ops>{ops});
  }
}

/// The terms of a dot product: its tasks' parts if it was fused, and otherwise its rows.
template <class Y>
struct AddUp {
  using value_type = Widened<Y>;

  OneDot<Y> ops;
  Y* result = nullptr;  ///< In memory that kernels can write.

  KOKKOS_FUNCTION void operator()(std::int64_t i, value_type& sum) const {
    sum += ops.step.parts != nullptr ? ops.step.parts[i] : ops.step.term(i, ops.y(i, 0));
  }
  KOKKOS_FUNCTION void final(value_type& sum) const {
    if (result != nullptr) *result = to_precision_of<Y>(sum);
  }
};

/// Where a dot product goes.
template <class Y>
struct DotResult {
  Y* address;
  /// Kernels can write there, so nobody waits for it. Otherwise it is a variable of the host's.
  bool on_device;
};

template <class Exec, class Y>
void add_up(const Exec& exec, std::int64_t count, const OneDot<Y>& ops, DotResult<Y> result) {
  static const std::string label = "rowfold::dot";
  const Range<Exec> range(exec, 0, count);
  Widened<Y> sum(0);
  if constexpr (Backend<Exec>::gpu) {
    if (result.on_device)
      return Kokkos::parallel_reduce(label, range, AddUp<Y>{ops, result.address});
    Kokkos::parallel_reduce(label, range, AddUp<Y>{ops}, sum);
  } else if (count >= least_threaded_work) {
    using OnHost = Kokkos::View<Widened<Y>, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
    Kokkos::parallel_reduce(label, range, AddUp<Y>{ops}, OnHost(&sum));
  } else {
    const AddUp<Y> add{ops};
    for (std::int64_t i = 0; i < count; ++i) add(i, sum);
  }
  *result.address = to_precision_of<Y>(sum);
}

/// The plan's memory for the parts of a fused dot product.
template <class Exec>
class DotParts {
 public:
  explicit DotParts(std::size_t limit) : limit_(limit) {}

  /// Null if they would take more bytes than the limit, or cannot be had.
  template <class Y>
  Y* reserve(const Exec& exec, std::int64_t count) {
    const std::size_t needed = static_cast<std::size_t>(count) * sizeof(Y);
    if (needed > bytes()) {
      if (needed > limit_) return nullptr;
      try {
        storage_ = {exec, "rowfold::dot",
                    [&](Carver& carve) { carve(room_, static_cast<std::int64_t>(needed)); }};
      } catch (const OutOfMemory&) {
        limit_ = bytes();  // So that the next call does not try again.
        return nullptr;
      }
    }
    return reinterpret_cast<Y*>(room_.data());
  }

  std::size_t bytes() const { return storage_.bytes(); }

 private:
  std::size_t limit_;
  Storage<Exec> storage_;
  Array<char> room_;
};

}  // namespace rowfold::detail
