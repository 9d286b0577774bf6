// Notices that memory has changed, by comparing a few pieces of it with their copies. On a GPU that
// is done by threads added to a launch that was due anyway.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <cstring>

namespace rowfold::detail {

/// A few consecutive words, and what they held.
struct alignas(16) Probe {
  static constexpr int most_words = 8;

  const char* address;
  int words;
  int alarm;  ///< The one that a change raises.
  std::uint32_t copy[most_words];

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t word(int k) const {
    std::uint32_t held = 0;
    memcpy(&held, __builtin_assume_aligned(address + k * sizeof(held), sizeof(held)), sizeof(held));
    return held;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool changed() const {
    std::uint32_t difference = 0;
    if (words == most_words) {
      ROWFOLD_UNROLL
      for (int k = 0; k < most_words; ++k) difference |= word(k) ^ copy[k];
    } else {
      ROWFOLD_UNROLL_BY_1
      for (int k = 0; k < words; ++k) difference |= word(k) ^ copy[k];
    }
    return difference != 0;
  }
};

struct Sentry {
  const Probe* probes = nullptr;
  int* alarms = nullptr;
  int count = 0;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    if (probes[i].changed()) alarms[probes[i].alarm] = 1;
  }
};

/// For a launch that never has one.
struct NoSentry {};

template <class Functor>
inline constexpr bool takes_whole_warps = false;

/// Gives the indices, or the team, that follow a kernel's own to the sentry.
template <class Functor>
struct Guarded {
  Functor functor;
  std::int64_t count;
  Sentry sentry;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    // A vote shows the compiler that a warp stays together, which spares it registers and checks.
    if (takes_whole_warps<Functor> ? gpu::ballot(i < count) != 0 : i < count) {
      functor(i);
    } else if (i - count < sentry.count) {
      sentry(i - count);
    }
  }

  template <class Team, class = typename Team::execution_space>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    if (team.league_rank() < count) {
      functor(team);
    } else {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(team, sentry.count), sentry);
    }
  }
};

}  // namespace rowfold::detail
