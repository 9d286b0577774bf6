#include "pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace rowfold::detail {

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes - bytes % huge_page, MADV_HUGEPAGE);  // a hint, which may be refused
  }
#endif
}

}  // namespace rowfold::detail
