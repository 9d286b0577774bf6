// A rowfold handle that lives inside one of Kokkos Kernels', in the place of a vendor's state.
#pragma once

#include <rowfold/kokkos_kernels/borrow.hpp>
#include <rowfold/spmv.hpp>

#include <KokkosSparse_spmv_handle.hpp>

#include <utility>

namespace rowfold::detail::kokkos_kernels {

template <class Exec, class Matrix>
struct Guest final : KokkosSparse::Impl::TPL_SpMV_Data<Exec> {
  // The base's instance goes unused, since rowfold's handle follows a change of instance itself.
  Guest() : KokkosSparse::Impl::TPL_SpMV_Data<Exec>(Exec()) {}

  /// It serves vectors of any type.
  SPMVHandle<Exec, decltype(borrow(std::declval<Matrix>())), void, void> handle;
};

/// The guest of `host`, which owns it, or null if a vendor's state is in its place.
///
/// A host has a place for one vector and a place for several. A file compiled without rowfold may
/// share the host, and a vendor's code there throws if it finds a guest in the place that it wants.
/// So the guest takes only the second, which leaves the usual product free.
template <class Device, class Matrix, class X, class Y>
auto* guest_of(KokkosSparse::SPMVHandle<Device, Matrix, X, Y>& host) {
  using OwnGuest = Guest<typename Device::execution_space, Matrix>;
  if (host.tpl_rank2 == nullptr) host.tpl_rank2 = new OwnGuest;
  return dynamic_cast<OwnGuest*>(host.tpl_rank2);
}

}  // namespace rowfold::detail::kokkos_kernels
