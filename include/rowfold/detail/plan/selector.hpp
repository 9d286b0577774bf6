// Which kernel to run, and with what parameters. Pure functions of plain data, in src/selector.
#pragma once

#include <rowfold/detail/backend/device.hpp>
#include <rowfold/detail/matrix/statistics.hpp>
#include <rowfold/detail/plan/kernel_list.hpp>
#include <rowfold/options.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace rowfold::detail {

/// What a tuning file holds.
struct Tuning;

/// The file that ROWFOLD_TUNING names, read once; null if it names none. Throws if the file is bad.
const Tuning* tuning_from_environment();

/// What a product is wanted for. A plan may hold another kernel for each use.
struct Use {
  /// Any more count as this many.
  static constexpr int most_vectors = 64;

  bool transposed = false;
  int vectors = 1;
  /// The vectors' elements of one row lie together, as in LayoutRight.
  bool interleaved = false;
  int y_bytes = 8;
  /// A CPU's vector routines take the types of A, x and y.
  bool vector_types = false;

  bool operator==(const Use& other) const {
    return transposed == other.transposed && vectors == other.vectors &&
           interleaved == other.interleaved && y_bytes == other.y_bytes &&
           vector_types == other.vector_types;
  }
};

struct Problem {
  /// Of the matrix that a kernel would read, which may be A's transpose.
  Statistics statistics;
  Device device;
  int scalar_bytes = 8;
  int ordinal_bytes = 4;
  int offset_bytes = 4;
  Use use = {};
  /// Null for the built-in thresholds.
  const Tuning* tuning = nullptr;
  /// The side of a BsrMatrix's blocks.
  int block = 1;
};

/// How a kernel gets at op(A).
enum class Route {
  direct,   ///< It reads A's rows.
  scatter,  ///< It reads A's rows and adds them into y.
  pattern,  ///< It reads the rows of a transposed pattern, which points into A's live values.
  stored,   ///< It reads the rows of a transposed copy.
};

struct Candidate {
  AnyKernel kernel;
  Route route = Route::direct;
  std::string reason;

  const char* name() const { return traits_of(kernel).name; }
};

/// The kernel that options name, if any. Throws if it is unknown, or if they contradict each other.
std::optional<AnyKernel> named_kernel(const Options& options, int block);

/// Whether these options need more of the pattern than hints, in products with A or its transpose.
bool derives_from_pattern(const Options& options, int block, bool transposed);

/// Kernels for the problem, best first. Unless options name a kernel, the last needs no memory.
std::vector<Candidate> select(const Problem& problem, const Options& options, Route route);

/// `select`'s candidates, and then the others that options.tune should time.
std::vector<Candidate> plausible(const Problem& problem, const Options& options, Route route);

struct Timed {
  Candidate candidate;
  double seconds = 0;
};

std::string describe_trial(const std::vector<Timed>& times);

/// The start of a reason: what a kernel has found in the values, and the bytes that it reads.
std::string describe_finding(const std::string& found, std::size_t bytes, std::int64_t entries);

/// Whether a transposed product should read a transposed matrix rather than scatter.
bool worth_transposing(const Problem& problem, const Options& options);

/// The kernel for a call that knows no more of A than its size. No row can make it slow.
std::variant<MergePath, LanePerVector, RowBlocks, Blocks> without_set_up(const Problem& problem);

}  // namespace rowfold::detail
