// A loop for a CPU's threads, in which those that finish early help the others.
//
// Equal shares take unequal times: cores share caches and memory channels, and are interrupted.
// Kokkos' dynamic schedule would deal tasks to any thread. Here each starts on the share that a
// static schedule gives it, whose memory it touched first.
#pragma once

#include <rowfold/detail/backend/device.hpp>
#include <rowfold/detail/backend/direct_launch.hpp>
#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <atomic>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Rows plus entries that take long enough to repay the threads' looks at each other's shares,
/// which cost 16 Xeon cores about 5 µs.
inline std::int64_t least_stolen_work(int threads) {
  return greater(threads, 8) * (std::int64_t{1} << 17);
}

inline bool repays_stealing(int threads, std::int64_t work) {
  return threads > 1 && work >= least_stolen_work(threads);
}

/// A thread's share is taken in about this many parts.
inline constexpr int parts_per_share = 32;

/// How many tasks to make of each thread's share of that much work.
inline int tasks_per_thread(int threads, std::int64_t work) {
  return repays_stealing(threads, work) ? parts_per_share : 1;
}

/// Runs a loop on the host without Kokkos, but in its turn among the instance's kernels.
template <class Exec, class Loop>
void launch_directly(const std::string& label, const Exec& exec, Loop loop) {
  announced(label, exec, [&] {
    const auto turn = lock_instance(exec);
    loop();
  });
}

/// for_each_index, by the quickest launch that the back end has.
template <class Exec, class Functor>
void for_each_on_threads(const std::string& label, const Exec& exec, std::int64_t count,
                         const Functor& functor) {
  using Direct = DirectLaunch<Exec>;
  if constexpr (Direct::exists) {
    if (Direct::allowed())
      return launch_directly(label, exec, [&] { Direct::run(exec, count, &functor); });
  }
  for_each_index(label, exec, count, functor);
}

/// The first task of a share that no thread has taken.
struct alignas(64) ShareCursor {
  std::atomic<std::int64_t> next;
};

template <class Functor>
struct StealingKernel {
  /// Any more would cost a large machine more than they could save.
  static constexpr int most_helped = 16;

  const Functor& functor;
  ShareCursor* cursors;
  std::int64_t count;
  int shares;

  std::int64_t start_of(int share) const { return count * share / shares; }

  void reset() const {
    for (int share = 0; share < shares; ++share) {
      cursors[share].next.store(start_of(share), std::memory_order_relaxed);
    }
  }

  void operator()(std::int64_t thread) const {
    const std::int64_t part = divide_up(count, std::int64_t{shares} * parts_per_share);
    for (int k = 0; k < lesser(shares, int{most_helped}); ++k) {
      const auto share = static_cast<int>((thread + k) % shares);
      const std::int64_t end = start_of(share + 1);
      std::atomic<std::int64_t>& next = cursors[share].next;
      while (next.load(std::memory_order_relaxed) < end) {
        const std::int64_t first = next.fetch_add(part, std::memory_order_relaxed);
        for (std::int64_t task = first; task < lesser(first + part, end); ++task) functor(task);
      }
    }
  }
};

/// Calls `functor(i)` once for each i below `count`, and returns when all are done.
template <class Exec, class Functor>
void for_each_stealing(const std::string& label, const Exec& exec, std::int64_t count,
                       const Functor& functor) {
  constexpr int most_shares = 256;
  const int threads = Backend<Exec>::processors(exec);
  if (threads > most_shares) return for_each_on_threads(label, exec, count, functor);
  ShareCursor cursors[most_shares];
  const StealingKernel<Functor> kernel{functor, cursors, count, threads};
  kernel.reset();
  for_each_on_threads(label, exec, threads, kernel);
}

/// for_each_index, except that `work` too small to repay waking the threads is done by the caller,
/// and that the threads even out much work among themselves.
template <class Exec, class Functor>
void for_each_on_host(const std::string& label, const Exec& exec, std::int64_t count,
                      std::int64_t work, const Functor& functor) {
  if (repays_stealing(Backend<Exec>::processors(exec), work)) {
    return for_each_stealing(label, exec, count, functor);
  }
  if (work >= least_threaded_work) return for_each_on_threads(label, exec, count, functor);
  launch_directly(label, exec, [&] {
    for (std::int64_t i = 0; i < count; ++i) functor(i);
  });
}

}  // namespace rowfold::detail
