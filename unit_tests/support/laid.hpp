// A call's x or y in device memory, in the call's layout. It is compiled apart from the kernels, so
// that a build with sanitizers can spare it.
#pragma once

#include "multiplier.hpp"

#include <Kokkos_Core.hpp>

#include <cstddef>

namespace rowfold::test {

template <class T>
class Laid {
 public:
  Laid(const Vector& numbers, const Call& call);

  auto view() const {
    return Kokkos::View<T**, Kokkos::LayoutStride, Kokkos::MemoryUnmanaged>(
        memory_.data(), Kokkos::LayoutStride(rows_, row_stride_, vectors_, vector_stride_));
  }

  /// Throws if a gap was written to.
  Vector read() const;

 private:
  /// Calls `body(index in the call's vector, index in memory)`.
  template <class Body>
  void for_each_element(Body body) const;

  std::size_t rows_, vectors_, row_stride_, vector_stride_;
  Kokkos::View<T*> memory_;
};

}  // namespace rowfold::test
