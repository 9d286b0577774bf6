// Puts the loops of options.compress together, for registers of `V::bytes`.
#pragma once

#include "compressed_rows.hpp"
#include "decode.hpp"
#include "half_blocks.hpp"

#include <rowfold/detail/backend/simd_compressed.hpp>

namespace rowfold::detail::simd {

template <class V, class T>
inline constexpr CompressedRoutines<T> compressed_loops{
    decode<V, T>, RowLoops<V, T>::classes, RowLoops<V, T>::diagonals, half_blocks<V, T>};

}  // namespace rowfold::detail::simd
