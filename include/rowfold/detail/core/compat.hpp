// The differences between the Kokkos versions that rowfold supports.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <mutex>
#include <string>
#include <type_traits>

namespace rowfold::detail {

template <class Exec>
bool same_instance([[maybe_unused]] const Exec& a, [[maybe_unused]] const Exec& b) {
#if KOKKOS_VERSION >= 40000
  return a == b;
#else
  // Host work has finished on return; on a GPU, assume the worst.
  return Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;
#endif
}

/// Kokkos cannot be started again once it has been finalized, from the version that can tell.
inline bool kokkos_can_start() {
#if KOKKOS_VERSION >= 30700
  if (Kokkos::is_finalized()) return false;
#endif
  return !Kokkos::is_initialized();
}

/// From 4.4 on, the kernels that several host threads launch on one instance run one at a time.
/// Work that does not pass through Kokkos holds this meanwhile.
template <class Exec>
std::unique_lock<std::mutex> lock_instance([[maybe_unused]] const Exec& exec) {
#if KOKKOS_VERSION >= 40400 && defined(KOKKOS_ENABLE_OPENMP)
  if constexpr (std::is_same_v<Exec, Kokkos::OpenMP>) {
    return std::unique_lock(exec.impl_internal_space_instance()->m_instance_mutex);
  }
#endif
#if KOKKOS_VERSION >= 40400 && defined(KOKKOS_ENABLE_SERIAL) && \
    !defined(KOKKOS_ENABLE_ATOMICS_BYPASS)
  if constexpr (std::is_same_v<Exec, Kokkos::Serial>) {
    return std::unique_lock(exec.impl_internal_space_instance()->m_instance_mutex);
  }
#endif
  return {};
}

template <class Exec>
void fence(const Exec& exec, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION >= 30600
  exec.fence(label);
#else
  exec.fence();
#endif
}

template <class View, class Exec>
View allocate_uninitialized([[maybe_unused]] const Exec& exec, const std::string& label,
                            std::size_t count) {
#if KOKKOS_VERSION >= 30700
  return View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), count);
#else
  return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
#endif
}

/// A parallel_reduce functor for a `Value` that starts out default-constructed and has `merge`.
template <class Value, class Body>
struct Merging {
  using value_type = Value;
  Body body;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Value& value) const { body(i, value); }
  KOKKOS_FUNCTION void init(Value& value) const { value = Value(); }
#if KOKKOS_VERSION >= 30700
  KOKKOS_FUNCTION void join(Value& into, const Value& from) const {
    into.merge(from);
  }
#else
  KOKKOS_FUNCTION void join(volatile Value& into, const volatile Value& from) const {
    const_cast<Value&>(into).merge(const_cast<const Value&>(from));
  }
#endif
};

}  // namespace rowfold::detail
