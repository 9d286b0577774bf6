// Room for a large array.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include <cstddef>
#include <vector>

namespace rowfold::detail {

template <class T>
void reserve_huge(std::vector<T>& array, std::size_t count) {
  array.reserve(count);
  prefer_huge_pages(array.data(), count * sizeof(T));
}

template <class T>
void resize_huge(std::vector<T>& array, std::size_t count) {
  reserve_huge(array, count);
  array.resize(count);
}

}  // namespace rowfold::detail
