// The arrays that a cycle owns.
#pragma once

#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <vector>

namespace rowfold::detail {

template <class Exec, class T>
using Numbers = Kokkos::View<T*, typename Exec::memory_space>;

template <class View>
auto array_of(const View& view) {
  return Array{view.data(), static_cast<std::int64_t>(view.size())};
}

/// Throws OutOfMemory.
template <class T, class Exec>
Numbers<Exec, T> zeros(const Exec& exec, std::int64_t count) {
  auto numbers = allocate<Numbers<Exec, T>>(exec, "rowfold::multigrid", count);
  fill(exec, array_of(numbers), T(0));
  return numbers;
}

template <class T, class Exec>
std::vector<T> to_host(const Exec& exec, const Numbers<Exec, T>& numbers) {
  std::vector<T> copy(numbers.size());
  Kokkos::deep_copy(exec, Kokkos::View<T*, Kokkos::HostSpace>(copy.data(), copy.size()), numbers);
  fence(exec, "rowfold::set_up");
  return copy;
}

template <class T, class Exec>
Numbers<Exec, T> from_host(const Exec& exec, const std::vector<T>& numbers) {
  auto copy = allocate<Numbers<Exec, T>>(exec, "rowfold::multigrid", numbers.size());
  Kokkos::deep_copy(exec, copy,
                    Kokkos::View<const T*, Kokkos::HostSpace>(numbers.data(), numbers.size()));
  fence(exec, "rowfold::set_up");
  return copy;
}

}  // namespace rowfold::detail
