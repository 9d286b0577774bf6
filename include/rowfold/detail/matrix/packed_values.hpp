// A copy of A's values in another order, and the map that refreshes it.
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Scalar, class Offset>
struct PackedValues {
  static constexpr Offset padding = static_cast<Offset>(-1);

  Array<Scalar> values;
  Array<Offset> sources;  ///< Where in A's values each comes from.

  void lay_out(Carver& carve, std::int64_t count) {
    carve(values, count);
    carve(sources, count);
  }

  template <class Exec>
  void refresh(const Exec& exec, Array<const Scalar> live) const;
};

template <class Scalar, class Offset>
struct RefreshKernel {
  static constexpr int run = 8;

  PackedValues<Scalar, Offset> packed;
  Array<const Scalar> live;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t tile) const {
    const std::int64_t count = packed.values.size();
    for (int lane : warp) {
      const std::int64_t first = tile * Warp::lanes * run + lane;
      Offset sources[run];
      Scalar values[run];
      ROWFOLD_UNROLL
      for (int k = 0; k < run; ++k) {
        sources[k] = load<Reuse::never>(packed.sources(lesser(first + k * Warp::lanes, count - 1)));
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < run; ++k) {
        values[k] = sources[k] == packed.padding ? Scalar(0) : load(live(sources[k]));
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < run; ++k) {
        if (first + k * Warp::lanes < count) packed.values(first + k * Warp::lanes) = values[k];
      }
    }
  }
};

template <class Scalar, class Offset>
template <class Exec>
void PackedValues<Scalar, Offset>::refresh(const Exec& exec, Array<const Scalar> live) const {
  using Functor = RefreshKernel<Scalar, Offset>;
  static const std::string label = "rowfold::refresh_values";
  const std::int64_t count = values.size();
  for_each_warp(label, exec, divide_up(count, Backend<Exec>::lanes * Functor::run),
                Functor{*this, live});
}

}  // namespace rowfold::detail
