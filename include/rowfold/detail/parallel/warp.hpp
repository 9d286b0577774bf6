// Lanes that work in step: a GPU's own, or played one after another by a host thread.
//
// A kernel puts per-lane work in `for (int lane : warp)` and per-lane state in a PerLane. On a GPU
// the loop runs once and a PerLane is a register. Code outside such loops is the same in all lanes.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>
#include <rowfold/detail/backend/memory.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

/// A few values of one lane. Indexed only in unrolled loops, they stay in registers.
template <class T, int Length>
struct Run {
  T at[Length];

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int k) { return at[k]; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int k) const { return at[k]; }
};

template <class T, class Warp>
struct PerLane {
  T held[Warp::native ? 1 : Warp::lanes];

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int lane) { return held[Warp::native ? 0 : lane]; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int lane) const {
    return held[Warp::native ? 0 : lane];
  }
};

template <int Lanes, bool Native>
struct BasicWarp {
  static constexpr int lanes = Lanes;
  static constexpr bool native = Native;
  using Mask = std::conditional_t<Lanes <= 32, std::uint32_t, std::uint64_t>;

  int own_lane = 0;

  struct Iterator {
    int first;
    int step;
    KOKKOS_FORCEINLINE_FUNCTION int operator*() const { return first + step; }
    KOKKOS_FORCEINLINE_FUNCTION void operator++() { ++step; }
    KOKKOS_FORCEINLINE_FUNCTION bool operator!=(Iterator other) const { return step != other.step; }
  };
  KOKKOS_FORCEINLINE_FUNCTION Iterator begin() const { return {Native ? own_lane : 0, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION Iterator end() const { return {0, Native ? 1 : Lanes}; }

  KOKKOS_FORCEINLINE_FUNCTION static Mask below(int lane) { return (Mask(1) << lane) - 1; }
  KOKKOS_FORCEINLINE_FUNCTION static bool has(Mask mask, int lane) { return (mask >> lane) & 1; }

  /// What lane `source` holds, modulo the lane count. Every lane must call, with any source.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T read(const PerLane<T, BasicWarp>& values, int source) const {
    if constexpr (Native) {
      return gpu::shuffle<gpu::From::lane>(values[0], source);
    } else {
      return values[source & (Lanes - 1)];
    }
  }

  /// What the lane `distance` before `lane` holds; its own value if there is none.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T read_before(const PerLane<T, BasicWarp>& values,
                                            [[maybe_unused]] int lane, int distance) const {
    if constexpr (Native) {
      return gpu::shuffle<gpu::From::lanes_before>(values[0], distance);
    } else {
      return values[lane >= distance ? lane - distance : lane];
    }
  }

  /// A number below 2^32 that all lanes hold. A compiler that knows so keeps it, and all that
  /// follows from it, in registers that the lanes share.
  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t uniform(std::int64_t number) {
    return Native ? gpu::shuffle<gpu::From::lane>(static_cast<std::uint32_t>(number), 0) : number;
  }

  /// Asks for those bytes to be brought into the cache.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_all(const void* first, int bytes) const {
    constexpr int piece = 64;
    ROWFOLD_UNROLL_BY_1
    for (int byte = own_lane * piece; Native && byte < bytes; byte += Lanes * piece) {
      prefetch(static_cast<const char*>(first) + byte);
    }
  }

  /// The lanes for which `vote(lane)` holds.
  template <class Vote>
  KOKKOS_FORCEINLINE_FUNCTION Mask ballot(Vote vote) const {
    if constexpr (Native) {
      return static_cast<Mask>(gpu::ballot(vote(own_lane)));
    } else {
      Mask mask = 0;
      for (int lane : *this) mask |= Mask(vote(lane) ? 1 : 0) << lane;
      return mask;
    }
  }

  /// Combines all lanes' values, in a fixed order. `combine` must commute.
  template <class T, class Combine>
  KOKKOS_FORCEINLINE_FUNCTION T reduce(PerLane<T, BasicWarp> values, Combine combine) const {
    ROWFOLD_UNROLL
    for (int distance = Lanes / 2; distance > 0; distance /= 2) {
      if constexpr (Native) {
        values[0] = combine(values[0], read(values, own_lane ^ distance));
      } else {
        for (int lane = 0; lane < distance; ++lane) {
          values[lane] = combine(values[lane], values[lane + distance]);
        }
      }
    }
    return values[0];
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sum(const PerLane<T, BasicWarp>& values) const {
    if constexpr (Native && std::is_same_v<T, int>) {
      return gpu::sum<Lanes>(values[0], own_lane);
    } else {
      return reduce(values, [](const T& a, const T& b) { return T(a + b); });
    }
  }

  /// Adds to each lane's value those of the lanes before it.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void accumulate(PerLane<T, BasicWarp>& values) const {
    ROWFOLD_UNROLL
    for (int distance = 1; distance < Lanes; distance *= 2) {
      const auto before = values;
      for (int lane : *this) {
        const T earlier = read_before(before, lane, distance);
        if (lane >= distance) values[lane] += earlier;
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void sync() const {
    if constexpr (Native) gpu::sync_warp();
  }
};

template <class Exec>
using WarpOf = BasicWarp<Backend<Exec>::lanes, Backend<Exec>::gpu>;

}  // namespace rowfold::detail
