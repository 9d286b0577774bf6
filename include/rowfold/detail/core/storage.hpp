// The memory that a plan owns. Allocations are slow on a GPU, so one holds several arrays.
#pragma once

#include <rowfold/detail/core/compat.hpp>
#include <rowfold/detail/core/errors.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <type_traits>

namespace rowfold::detail {

/// What kernels see of any array: its type says nothing of owner, layout or memory space. An
/// unmanaged View would do, but each of its types takes the compiler as long as a small kernel.
template <class T>
class Array {
 public:
  Array() = default;
  KOKKOS_FUNCTION Array(T* data, std::int64_t length) : data_(data), length_(length) {}
  template <class Writable, class = std::enable_if_t<std::is_same_v<const Writable, T>>>
  KOKKOS_FUNCTION Array(const Array<Writable>& other)  // NOLINT(google-explicit-constructor)
      : Array(other.data(), other.size()) {}

  KOKKOS_FORCEINLINE_FUNCTION T* data() const { return data_; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return length_; }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Index i) const {
    return data_[i];
  }

 private:
  T* data_ = nullptr;
  std::int64_t length_ = 0;
};

/// Deals out consecutive arrays from a block of memory. Without a block it only counts.
class Carver {
 public:
  explicit Carver(char* block = nullptr) : block_(block) {}

  template <class T>
  void operator()(Array<T>& array, std::int64_t count) {
    if (count == 0) return;
    // Large arrays start on a cache line. Small plans stay small.
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
    const std::size_t alignment = bytes >= 4096 ? 128 : 32;
    used_ = (used_ + alignment - 1) / alignment * alignment;
    if (block_ != nullptr) array = Array<T>(reinterpret_cast<T*>(block_ + used_), count);
    used_ += bytes;
  }

  std::size_t used() const { return used_; }

 private:
  char* block_;
  std::size_t used_ = 0;
};

/// A layout is a function that hands each of its arrays, with its length, to a Carver.
template <class Layout>
std::size_t bytes_of(Layout layout) {
  Carver counter;
  layout(counter);
  return counter.used();
}

/// An uninitialised View. Throws OutOfMemory.
template <class View, class Exec>
View allocate(const Exec& exec, const std::string& label, std::size_t count) {
  try {
    return allocate_uninitialized<View>(exec, label, count);
  } catch (const std::exception&) {  // Its type varies with the Kokkos version.
    throw OutOfMemory(label, count * sizeof(typename View::value_type));
  }
}

template <class Exec>
class Storage {
 public:
  Storage() = default;

  /// Allocates a layout's arrays, uninitialised. Throws OutOfMemory.
  template <class Layout>
  Storage(const Exec& exec, const std::string& label, Layout layout) {
    const std::size_t bytes = bytes_of(layout);
    if (bytes == 0) return;
    block_ = allocate<Block>(exec, label, bytes);
    Carver carver(block_.data());
    layout(carver);
  }

  std::size_t bytes() const { return block_.extent(0); }

 private:
  using Block = Kokkos::View<char*, typename Exec::memory_space>;
  Block block_;
};

}  // namespace rowfold::detail
