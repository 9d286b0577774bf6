// Atomics on two bytes take a lock on a GPU. This file launches nothing through Kokkos, which would
// tell the device where the locks are, and so hide that rowfold's own launch had not.
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace {

struct Increment {
  std::int16_t* count;

  KOKKOS_FUNCTION void operator()(std::int64_t) const {
    rowfold::detail::add_atomically<std::int16_t>(*count, 1);
  }
};

}  // namespace

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<std::int16_t> count(Kokkos::view_alloc(Kokkos::WithoutInitializing, "count"));
  const Kokkos::View<std::int16_t, Kokkos::HostSpace> on_host("on_host");
  Kokkos::deep_copy(count, on_host);
  rowfold::detail::for_each_index("count", Kokkos::DefaultExecutionSpace(), 1000,
                                  Increment{count.data()});
  Kokkos::deep_copy(on_host, count);
  return on_host() == 1000 ? 0 : 1;
}
