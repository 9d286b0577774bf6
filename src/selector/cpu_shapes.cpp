// How a CPU's threads divide a matrix, as measured on 16 Xeon cores with AVX-512.
#include "shapes.hpp"

#include <algorithm>

namespace rowfold::detail {

TileLayout cpu_layout(const Problem& problem, bool segmented) {
  const Device& device = problem.device;
  TileLayout layout;
  // Single loads take whole columns straight from memory. On an Ice Lake core, decoding 16 bits
  // first added up to 70% in float, and came out about even in double.
  layout.narrow = device.gathers && !stays_in_cache(problem) && problem.statistics.pages < 16;
  // Every thread gets the same number of spans. A span's pages must be few enough for 16 bits.
  const std::int64_t items = problem.statistics.rows + problem.statistics.nnz;
  const std::int64_t threads = items < least_threaded_work ? 1 : device.processors;
  const std::int64_t share = (items + threads - 1) / threads;
  const std::int64_t spans_each = 1 + share / (layout.narrow || !segmented ? 2048 : 65536);
  layout.span = std::max<std::int64_t>((share + spans_each - 1) / spans_each, 256);
  layout.long_row = 1024;
  return layout;
}

}  // namespace rowfold::detail
