// What a caller may ask of a plan, and what the selector answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

namespace rowfold {

struct Options {
  /// One of the names in `kernels()`. Empty lets the selector choose.
  std::string kernel;
  /// Lets the plan copy A's values into a faster layout. Call `refresh_values` when they change.
  bool pack = false;
  /// Asks for the same bits from every run of the same product on the same machine.
  bool deterministic = false;
  /// How many products the plan will serve. Set-up that they would not repay is left out.
  std::int64_t expected_calls = 1000;
  /// Times the plausible kernels on A during set-up, and keeps the fastest. Takes the time of
  /// several hundred products.
  bool tune = false;
  /// The most memory that the plan may keep for A, and again for A's transpose.
  std::size_t max_extra_bytes = std::numeric_limits<std::size_t>::max();
  /// Implies `pack`, and lets the plan store repeated values and mirrored entries once. Nothing is
  /// rounded. `refresh_values` may then wait and allocate.
  bool compress = false;
  /// A promise that A equals its transpose, so that modes T and H need no set-up of their own.
  bool symmetric = false;
  /// A's offsets and columns may change in place, as they may under any handle. With `pack`, call
  /// `refresh_values` when they do.
  bool live_pattern = false;
};

/// For a product of two sparse matrices.
struct SpgemmOptions {
  /// "row-per-thread", "team-per-row", "warp-per-entry" or "team-per-tile". Empty lets the selector
  /// choose.
  std::string kernel;
  /// The most columns of B to sum at once; scratch may hold fewer. Zero lets the selector choose.
  int chunk_columns = 0;
};

struct Decision {
  std::string kernel;
  /// For people to read. Its wording may change between releases.
  std::string reason;
  /// The plan keeps at most this much memory.
  std::size_t extra_bytes = 0;
};

}  // namespace rowfold
