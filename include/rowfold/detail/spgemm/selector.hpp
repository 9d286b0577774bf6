// Which kernel multiplies by a thin matrix, and with what parameters. Pure functions, in
// src/selector.
#pragma once

#include <rowfold/detail/backend/device.hpp>
#include <rowfold/detail/matrix/statistics.hpp>
#include <rowfold/options.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

namespace rowfold::detail::thin {

enum class Kernel : std::uint8_t { row_per_thread, team_per_row, warp_per_entry, team_per_tile };

inline constexpr std::array kernel_names{"row-per-thread", "team-per-row", "warp-per-entry",
                                         "team-per-tile"};

/// With all lanes counted.
inline constexpr int most_team_threads = 256;

/// Sorting a row's terms costs about as much as walking over them this often.
inline constexpr int most_walks = 16;

/// The stored terms that each lane loads at once.
inline constexpr int strip_rounds = 4;
/// An entry of C with more stored terms may be shared between warps, at the cost of a launch.
inline constexpr int longest_whole_entry = 256;

struct Problem {
  Statistics A, B;
  Device device;
  int scalar_bytes = 8;
  int ordinal_bytes = 4;
  int offset_bytes = 4;
};

/// How the rows, or the pieces of long rows, are handed out.
struct Schedule {
  /// The columns that are summed at once; in team-per-tile, the entries of C.
  int chunk = 1;
  /// The columns that are counted at once, which takes only a bit for each.
  int counting_chunk = 1;
  /// A team's threads in row-per-thread, and its warps in the other kernels.
  int team_size = 1;
  int most_teams = 1;
  /// Teams get equal numbers of rows plus entries, at the cost of a search. Otherwise, of rows.
  bool by_entries = false;
  /// Rows plus entries in a tile. No row that is cut may be shorter.
  int span = 1;
  /// In a tile, 2^entry_shift lanes share an entry of A.
  int entry_shift = 0;
};

inline constexpr std::int64_t never_cut = std::numeric_limits<std::int64_t>::max() / 2;

/// For a B in which a row of C could take more than `most_walks` chunks.
struct WideParameters {
  /// The columns that one walk covers. Zero if B is not that wide.
  int chunk = 0;
  /// 2^entry_shift threads share an entry of A.
  int entry_shift = 0;
};

/// For a plan that stores its terms' places.
struct PlacesParameters {
  /// Zero if it stores none.
  std::int64_t most_bytes = 0;
  /// The terms of a mean strip.
  int span = 1;
};

struct Choice {
  Kernel kernel = Kernel::row_per_thread;
  Schedule rows, pieces;
  /// A row of A is cut into as many pieces as it holds this many entries, if that makes several.
  std::int64_t piece_entries = never_cut;
  WideParameters wide;
  PlacesParameters places;
  /// The terms that are sorted at once, unless one row has more.
  std::int64_t batch_terms = 1;
  std::string reason;

  std::int64_t shortest_cut() const { return 2 * piece_entries; }
};

/// Throws std::invalid_argument for bad options.
Choice select(const Problem& problem, const SpgemmOptions& options);

}  // namespace rowfold::detail::thin
