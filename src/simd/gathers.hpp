// Fetches a register of x by its columns, with the gather instruction or with single loads.
#pragma once

#include "packs.hpp"

#include <cstddef>
#include <cstdint>

namespace rowfold::detail::simd {

/// V with its gathers made of single loads. On most processors that is the faster way.
template <class V>
struct SingleLoads : V {
  template <class T, class Columns>
  static typename V::Values gather(const T* x, Columns columns, unsigned mask) {
    if (!__builtin_constant_p(mask) || mask != V::all) columns = V::only(columns, mask);
    std::int64_t pairs[V::lanes / 2];
    V::spill(pairs, columns);
    asm("" : "+m"(pairs));  // Reading them back from memory is cheaper than extracting them.
    return each_of(mask, [&](std::size_t lane) {
      return x[lane % 2 == 0 ? static_cast<int>(pairs[lane / 2]) : pairs[lane / 2] >> 32];
    });
  }

  /// Loads every lane, and zeroes those outside the mask.
  template <class At>
  static typename V::Values each_of(unsigned mask, At at) {
    return __builtin_constant_p(mask) && mask == V::all ? each(at) : V::only(each(at), mask);
  }

  template <class At>
  static typename V::Values each(At at) {
    return Pack<V, decltype(at(0)), V::lanes>::each(at);
  }
};

/// A gather whose columns lie in memory. `load` brings them into a register, if that is needed.
template <class V, class T, class Stored, class Load>
typename V::Values gather_stored(V, const T* x, const Stored*, unsigned mask, Load load) {
  return V::gather(x, load(), mask);
}

template <class V, class T, class Stored, class Load>
typename V::Values gather_stored(SingleLoads<V>, const T* x, const Stored* columns, unsigned mask,
                                 Load load) {
  if (mask != V::all) return SingleLoads<V>::gather(x, load(), mask);
  return SingleLoads<V>::each([&](std::size_t lane) { return x[columns[lane]]; });
}

/// The same within a slice, where the columns of idle lanes are valid too.
template <class V, class T, class Stored>
typename V::Values gather_own(V, const T* x, const Stored* columns, unsigned mask) {
  return V::gather(x, V::load_columns(columns), mask);
}

template <class V, class T, class Stored>
typename V::Values gather_own(SingleLoads<V>, const T* x, const Stored* columns, unsigned mask) {
  return SingleLoads<V>::each_of(mask, [&](std::size_t lane) { return x[columns[lane]]; });
}

/// The same where lanes share columns: each takes the one that `source` names.
template <class V, class T, class Stored>
typename V::Values gather_shared(V, const T* x, const Stored* columns, const int* source,
                                 unsigned mask) {
  return V::gather(x, V::deal(V::load_columns(columns), V::load_columns(source)), mask);
}

template <class V, class T, class Stored>
typename V::Values gather_shared(SingleLoads<V>, const T* x, const Stored* columns,
                                 const int* source, unsigned mask) {
  return SingleLoads<V>::each_of(mask, [&](std::size_t lane) { return x[columns[source[lane]]]; });
}

}  // namespace rowfold::detail::simd
