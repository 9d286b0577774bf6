// Columns in 16 bits. Five bits choose one of a span's 32 pages of x, and eleven a column within
// the page. A span that touches more pages keeps reading A's own columns.
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/kernels/tiles/cut_rows.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/statistics.hpp>
#include <rowfold/detail/parallel/warp.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

struct NarrowColumns {
  static constexpr int pages_per_span = 1 << (16 - page_bits);
  static constexpr unsigned within_page = (1U << page_bits) - 1;
  static constexpr int too_many_pages = -1;

  Array<int> pages;  ///< For each page of each span, what to add to a code to get its column.
  Array<std::uint16_t> codes;

  void lay_out(Carver& carve, std::int64_t spans, std::int64_t positions) {
    carve(pages, spans * pages_per_span);
    carve(codes, positions);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool any() const { return pages.size() > 0; }

  /// Null if the span reads A's own columns.
  const int* pages_of(std::int64_t span) const {
    const int* first = any() ? &pages(span * pages_per_span) : nullptr;
    return first != nullptr && *first != too_many_pages ? first : nullptr;
  }

  /// A span's pages, one to a lane.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION PerLane<int, Warp> table(const Warp& warp, std::int64_t span) const {
    PerLane<int, Warp> held;
    for (int lane : warp) {
      held[lane] =
          any() ? load(pages(span * pages_per_span + lane % pages_per_span)) : int{too_many_pages};
    }
    return held;
  }

  /// Every lane must call.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION static int decode(const Warp& warp, const PerLane<int, Warp>& held,
                                                int code) {
    return warp.read(held, code >> page_bits) + code;
  }
};

template <class Graph>
struct EncodeColumns {
  using Narrow = NarrowColumns;

  Graph A;
  Array<Boundary<Graph>> starts;
  Narrow narrow;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t span) const {
    PerLane<int, Warp> held;
    for (int lane : warp) held[lane] = 0;
    const bool fits = encode(warp, starts(span).position, starts(span + 1).position, held);
    for (int lane : warp) {
      if (lane >= Narrow::pages_per_span) continue;
      narrow.pages(span * Narrow::pages_per_span + lane) =
          fits ? held[lane] - (lane << page_bits) : int{Narrow::too_many_pages};
    }
  }

  template <class Warp>
  KOKKOS_FUNCTION bool encode(const Warp& warp, std::int64_t begin, std::int64_t end,
                              PerLane<int, Warp>& held) const {
    int used = 0;
    for (std::int64_t first = begin; first < end; first += Warp::lanes) {
      PerLane<int, Warp> page;
      PerLane<unsigned, Warp> code;
      for (int lane : warp) {
        const auto column = static_cast<int>(A.column(A.first + lesser(first + lane, end - 1)));
        code[lane] = static_cast<unsigned>(column) & Narrow::within_page;
        page[lane] = column - static_cast<int>(code[lane]);
      }
      // One distinct page at a time: find it in the table, or add it.
      auto waiting = warp.ballot([](int) { return true; });
      while (waiting != 0) {
        const int wanted = warp.read(page, highest_bit(waiting));
        const auto found =
            warp.ballot([&](int lane) { return lane < used && held[lane] == wanted; });
        const int slot = found != 0 ? highest_bit(found) : used++;
        if (slot == Narrow::pages_per_span) return false;
        for (int lane : warp) {
          if (lane == slot) held[lane] = wanted;
          if (page[lane] == wanted) code[lane] |= static_cast<unsigned>(slot) << page_bits;
        }
        waiting &= ~warp.ballot([&](int lane) { return page[lane] == wanted; });
      }
      for (int lane : warp) {
        if (first + lane < end) narrow.codes(first + lane) = static_cast<std::uint16_t>(code[lane]);
      }
    }
    return true;
  }
};

}  // namespace rowfold::detail
