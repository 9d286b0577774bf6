// A loop on OpenMP's threads that does not pass through Kokkos.
//
// Kokkos copies the functor and the policy several times, and its threads reach both through a
// chain of loads from the caller's cache. That adds about 1 µs to the 5 that 16 Xeon cores take to
// start and join, which is most of a small product.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace rowfold::detail {

/// Calls `functor(i)` for each i below `count`, on the threads that a RangePolicy would choose.
template <class Exec>
struct DirectLaunch {
  static constexpr bool exists = false;
};

#ifdef KOKKOS_ENABLE_OPENMP

template <>
struct DirectLaunch<Kokkos::OpenMP> {
  static constexpr bool exists = true;

  /// Within a parallel region, it is for Kokkos to say which threads an instance may use.
  static bool allowed() { return omp_get_level() == 0; }

  template <class Functor>
  static void run(const Kokkos::OpenMP& exec, std::int64_t count, const Functor* functor) {
#pragma omp parallel num_threads(exec.concurrency()) firstprivate(count, functor)
    {
      // The caller has just written the functor. This asks for all its lines at once, where the
      // kernel would wait for one after another.
      const auto* bytes = reinterpret_cast<const char*>(functor);
      for (std::size_t at = 0; at < sizeof(Functor); at += 64) __builtin_prefetch(bytes + at);
      __builtin_prefetch(bytes + sizeof(Functor) - 1);
#pragma omp for schedule(static) nowait
      for (std::int64_t i = 0; i < count; ++i) (*functor)(i);
    }
  }
};

#endif

}  // namespace rowfold::detail
