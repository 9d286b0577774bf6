#include "compressed.hpp"
#include "compressed_tables.hpp"

namespace rowfold::detail::simd {
namespace {

struct Registers {
  static constexpr int bytes = 32;
  static constexpr bool prefetches = true, permutes = false;
};

}  // namespace

const CompressedTable& avx2_compressed_table() {
  static constexpr CompressedTable table{compressed_loops<Registers, float>,
                                         compressed_loops<Registers, double>};
  return table;
}

}  // namespace rowfold::detail::simd
