// The sizes and records of plan data that compiled code shares with the kernels.
#pragma once

#include <cstdint>

namespace rowfold::detail {

/// A lane's entries in a tile, and in one of merge-path's. Odd, so that the lanes' runs start in
/// different banks of scratch.
inline constexpr int tile_run = 9;
inline constexpr int merge_run = 7;

/// A page is 2,048 consecutive columns.
inline constexpr int page_bits = 11;

/// Bits that number a panel's row sums.
inline constexpr int slot_bits = 14;
inline constexpr int max_panel_slots = 1 << slot_bits;

/// How a lane finds its column in a step.
enum class ColumnForm : std::uint8_t {
  diagonal,  ///< The step's base plus the lane: nothing is stored per entry.
  narrow,    ///< The step's base plus a stored 16-bit offset.
  wide,      ///< A stored column.
};

/// Rows are sorted by length within windows of this many.
inline constexpr int sort_window = 256;
/// Stored columns are counted in units of this many bytes.
inline constexpr int column_unit = 32;

/// One warp's rows, as a list of steps. In a step each lane takes its row's next entry, or sits out
/// if its bit in the step's mask is clear. So padding never reads x.
template <class Mask>
struct alignas(16) BasicSlice {
  /// A lane whose bit is clear has the columns of the lane before it, and stores none.
  Mask leaders;
  std::uint32_t first_step;
  std::uint32_t first_unit;
  std::uint32_t steps : 30;
  std::uint32_t form : 2;
};

template <class Mask>
struct alignas(2 * sizeof(Mask)) SliceStep {
  int base;
  Mask mask;
};

/// How one part of a matrix holds its values.
enum class ValueForm : std::uint8_t {
  one,     ///< A table of one value.
  code8,   ///< A table, and a byte for each entry.
  code16,  ///< A table, and two bytes for each entry.
  narrow,  ///< Doubles as floats.
  full,    ///< The values themselves: A's own, or a copy if they are needed in another order.
};

/// Where a part's values lie in a block of coded values, in bytes.
struct alignas(16) ValuePart {
  /// Where the code of place 0 would be, if the part began there.
  std::int64_t codes;
  std::uint64_t table : 44;
  std::uint64_t table_values : 12;
  std::uint64_t form : 8;
};

/// A CPU loads a short table into registers whole, and so may read this far past the last.
inline constexpr int table_overhang = 512;

/// The most rows plus entries in a coded span, and entries in a row of a coded slice. A CPU's
/// thread decodes either at once.
inline constexpr int longest_coded_span = 3072;
inline constexpr int longest_coded_row = 240;

/// A few entries of a class of rows. Each lane of a GPU loads them whole, so they have no padding.
inline constexpr int class_batch = 4;
template <class Scalar>
struct alignas(16) ClassTerms {
  Scalar values[class_batch];
  int offsets[class_batch];  ///< Each one's column less its row.
};
/// The class of a row that has none.
inline constexpr std::uint16_t stray_row = UINT16_MAX;

/// The main diagonal and those above it, of a symmetric matrix. Bit d of a row's mask says that it
/// has an entry on diagonal d, and bit most_diagonals + d that it has one on its mirror image.
inline constexpr int most_diagonals = 16;

}  // namespace rowfold::detail
