// Huge pages make a large array several times quicker to touch first, and spare the TLB.
#pragma once

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include <cstddef>
#include <memory>

namespace rowfold::detail {

/// For host memory that has not been touched yet. It is a hint, which may be refused.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr)
    madvise(data, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace rowfold::detail
