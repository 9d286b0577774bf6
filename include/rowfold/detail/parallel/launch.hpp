// The shapes in which kernels are launched: by index, by warp and by team.
//
// Every kernel is a named functor. nvcc keeps a lambda's state in each source file that uses it,
// but lets the linker share its code, so a lambda in a header can crash a program of several files.
#pragma once

#include <rowfold/detail/backend/early_launch.hpp>
#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/core/compat.hpp>
#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/parallel/warp.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>
#include <type_traits>

namespace rowfold::detail {

/// Scratch that every supported GPU grants a team.
inline constexpr int max_scratch_bytes = 39 * 1024;

/// At every launch Kokkos tries each block size up to the bound, so a low bound launches sooner.
inline constexpr int block_threads = 128;

template <class Exec, class... Traits>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>, Traits...>;

/// The hint keeps a large functor out of constant memory, which costs a wait at each launch.
template <class Policy, class Functor>
void launch(const std::string& label, const Policy& policy, const Functor& functor) {
  using Property = Kokkos::Experimental::WorkItemProperty;
  Kokkos::parallel_for(label, Kokkos::Experimental::require(policy, Property::HintLightWeight),
                       functor);
}

/// Scratch and the L1 cache share one memory. Told the occupancy, Kokkos sets aside no more for
/// scratch than it takes; left alone, CUDA plans for more blocks than the registers allow.
template <class Policy>
auto leaving_cache(const Policy& policy) {
  return Kokkos::Experimental::prefer(policy, Kokkos::Experimental::DesiredOccupancy(100));
}

/// Runs a kernel that Kokkos does not launch, and shows it to Kokkos Tools as if Kokkos did.
template <class Exec, class Body>
void announced(const std::string& label, const Exec& exec, Body run) {
  namespace tools = Kokkos::Profiling;
  if (!tools::profileLibraryLoaded()) return run();
  std::uint64_t id = 0;
  tools::beginParallelFor(label, tools::Experimental::device_id(exec), &id);
  run();
  tools::endParallelFor(id);
}

template <class Bounds, bool UsesScratch, class Exec, class Functor>
void launch_range(const std::string& label, const Exec& exec, std::int64_t count,
                  const Functor& functor) {
  if (count <= 0) return;
  if constexpr (launches_early<Exec>) {
    announced(label, exec, [&] { launch_early<Bounds>(exec, count, functor); });
  } else if constexpr (UsesScratch) {
    launch(label, leaving_cache(Range<Exec, Bounds>(exec, 0, count)), functor);
  } else {
    launch(label, Range<Exec, Bounds>(exec, 0, count), functor);
  }
}

template <class Exec, class Functor>
void for_each_index(const std::string& label, const Exec& exec, std::int64_t count,
                    const Functor& functor) {
  launch_range<Kokkos::LaunchBounds<block_threads>, false>(label, exec, count, functor);
}

template <class Exec>
int team_size(const Exec& exec, int on_gpu) {
  if constexpr (Backend<Exec>::gpu) {
    return on_gpu;
  } else {
    return lesser(ROWFOLD_DETAIL_HOST_TEAM_SIZE, Backend<Exec>::processors(exec));
  }
}

/// A CPU's level 0 is small, and no faster than its level 1.
template <class Exec>
inline constexpr int scratch_level = Backend<Exec>::gpu ? 0 : 1;

/// The room that so many bytes take in scratch, if what follows is to be aligned for any scalar.
KOKKOS_FORCEINLINE_FUNCTION int padded_scratch(std::int64_t bytes) {
  return static_cast<int>(divide_up(bytes, 16)) * 16;
}

/// Kokkos aligns scratch to 8 bytes; complex numbers need 16.
template <class T, class Team>
KOKKOS_FORCEINLINE_FUNCTION T* team_scratch(const Team& team, int bytes) {
  constexpr int level = scratch_level<typename Team::execution_space>;
  return in_scratch<T>(team.team_scratch(int{level}).get_shmem_aligned(bytes, 16));
}

/// Adds to a sum that only this team touches.
template <class Team, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_within(const Team&, T& sum, const T& term) {
  if constexpr (Backend<typename Team::execution_space>::gpu || ROWFOLD_DETAIL_HOST_TEAM_SIZE > 1) {
    add_atomically(sum, term);
  } else {
    sum += term;
  }
}

/// Sets bits of a word that only this team touches, and returns what it held.
template <class Team, class Word>
KOKKOS_FORCEINLINE_FUNCTION Word set_bits_within(const Team&, Word& word, Word bits) {
  if constexpr (Backend<typename Team::execution_space>::gpu || ROWFOLD_DETAIL_HOST_TEAM_SIZE > 1) {
    return set_bits_atomically(word, bits);
  } else {
    const Word before = word;
    word |= bits;
    return before;
  }
}

/// In a team whose threads each have a warp's vector lanes.
template <class Warp, class Team>
KOKKOS_FORCEINLINE_FUNCTION Warp warp_of([[maybe_unused]] const Team& team) {
  int own_lane = 0;
  if constexpr (Warp::native) {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, int{Warp::lanes}),
                         [&](int lane) { own_lane = lane; });
  }
  return {own_lane};
}

template <class Policy>
Policy with_scratch(Policy policy, int bytes) {
  policy.set_scratch_size(scratch_level<typename Policy::execution_space>,
                          Kokkos::PerTeam(bytes + 16));
  return policy;
}

template <class Functor, class Warp, class = void>
inline constexpr bool wants_scratch = false;
template <class Functor, class Warp>
inline constexpr bool
    wants_scratch<Functor, Warp, std::void_t<typename Functor::template Scratch<Warp>>> = true;

template <class Warp, class Functor>
struct WarpsOfRange {
  Functor functor;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread) const {
    constexpr unsigned threads_per_warp = Warp::native ? Warp::lanes : 1;
    const Warp warp{static_cast<int>(static_cast<std::uint64_t>(thread) % threads_per_warp)};
    const auto index =
        static_cast<std::int64_t>(static_cast<std::uint64_t>(thread) / threads_per_warp);
    if constexpr (!wants_scratch<Functor, Warp>) {
      functor(warp, index);
    } else if constexpr (Warp::native) {
      using Scratch = typename Functor::template Scratch<Warp>;
      functor(warp, index, *gpu::warp_scratch<Scratch, Warp::lanes, block_threads / Warp::lanes>());
      warp.sync();  // Kokkos may give this warp another turn.
    } else {
      typename Functor::template Scratch<Warp> scratch;
      functor(warp, index, scratch);
    }
  }
};

/// Calls `functor(warp, i)` for each i below `count`, with a third argument if the functor names a
/// type `Scratch<Warp>`. A RangePolicy gives consecutive indices to the lanes of a warp, and
/// launches faster than a TeamPolicy.
template <int Resident = 1024, class Exec, class Functor>
void for_each_warp(const std::string& label, const Exec& exec, std::int64_t count,
                   const Functor& functor) {
  using Warp = WarpOf<Exec>;
  launch_range<Residency<block_threads, Resident>, wants_scratch<Functor, Warp>>(
      label, exec, Warp::native ? count * Warp::lanes : count,
      WarpsOfRange<Warp, Functor>{functor});
}

template <class Warp, class Functor>
struct WarpsOfTeam {
  Functor functor;
  std::int64_t count;
  int scratch_bytes;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int warps = team.team_size();
    void* scratch =
        team_scratch<char>(team, warps * scratch_bytes) + team.team_rank() * scratch_bytes;
    const std::int64_t index = std::int64_t{team.league_rank()} * warps + team.team_rank();
    if (index >= count) return;
    const Warp warp = warp_of<Warp>(team);
    if constexpr (wants_scratch<Functor, Warp>) {
      functor(warp, index, *static_cast<typename Functor::template Scratch<Warp>*>(scratch));
    } else {
      functor(warp, index, scratch);
    }
    warp.sync();
  }
};

/// As for_each_warp, in teams of up to `Threads`, with `scratch_bytes` for each warp.
template <int Threads, class Exec, class Functor>
void for_each_warp_in_teams(const std::string& label, const Exec& exec, std::int64_t count,
                            int scratch_bytes, const Functor& functor) {
  using Warp = WarpOf<Exec>;
  using Policy = Kokkos::TeamPolicy<Exec, Residency<Threads, Threads == block_threads ? 0 : 1024>>;
  const int bytes = padded_scratch(scratch_bytes);
  const int warps = team_size(exec, lesser(Threads / Warp::lanes, max_scratch_bytes / bytes));
  const Policy policy(exec, static_cast<int>(divide_up(count, warps)), warps,
                      Warp::native ? Warp::lanes : 1);
  launch(label, leaving_cache(with_scratch(policy, warps * bytes)),
         WarpsOfTeam<Warp, Functor>{functor, count, bytes});
}

/// As for_each_warp, but a band of consecutive indices runs on one processor, so that what one
/// of them brings into the L1 cache serves the others.
template <class Exec, class Functor>
void for_each_warp_in_bands(const std::string& label, const Exec& exec, std::int64_t count,
                            const Functor& functor) {
  constexpr int bytes = sizeof(typename Functor::template Scratch<WarpOf<Exec>>);
  for_each_warp_in_teams<512>(label, exec, count, bytes, functor);
}

/// Folds `body(i, value)` over the indices, and waits for the result.
template <class Value, class Exec, class Body>
Value reduce(const std::string& label, const Exec& exec, std::int64_t count, const Body& body) {
  Value result;
  Kokkos::parallel_reduce(label, Range<Exec>(exec, 0, count), Merging<Value, Body>{body}, result);
  return result;
}

/// For `reduce`.
struct Count {
  std::int64_t count = 0;
  KOKKOS_FUNCTION void merge(const Count& other) { count += other.count; }
};

/// Runs a functor for Kokkos' scan of 64-bit integers, and waits for the total.
template <class Exec, class Functor>
std::int64_t scan(const std::string& label, const Exec& exec, std::int64_t count,
                  const Functor& functor) {
  std::int64_t total = 0;
  Kokkos::parallel_scan(label, Range<Exec>(exec, 0, count), functor, total);
  return total;
}

template <class T>
struct ScanInPlace {
  using value_type = std::int64_t;

  Array<T> counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& sum, bool final) const {
    const auto count = static_cast<std::int64_t>(counts(i));
    if (final) counts(i) = static_cast<T>(sum);
    sum += count;
  }
};

/// Replaces each count by the sum of those before it, and waits for the total.
template <class Exec, class T>
std::int64_t exclusive_scan(const Exec& exec, Array<T> counts) {
  return scan("rowfold::scan", exec, counts.size(), ScanInPlace<T>{counts});
}

template <class T>
struct Fill {
  Array<T> array;
  T value;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { array(i) = value; }
};

template <class Exec, class T>
void fill(const Exec& exec, Array<T> array, T value) {
  for_each_index("rowfold::fill", exec, array.size(), Fill<T>{array, value});
}

}  // namespace rowfold::detail
