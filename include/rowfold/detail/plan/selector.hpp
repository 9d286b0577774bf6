// Which kernel to run, and with what parameters. Pure functions of plain data, in src/selector.
#pragma once

#include <rowfold/detail/backend/device.hpp>
#include <rowfold/detail/matrix/prepared.hpp>
#include <rowfold/detail/plan/kernel_list.hpp>
#include <rowfold/options.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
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

/// A kernel with its parameters, and why it suits.
struct Choice {
  AnyKernel kernel;
  std::string reason;
  Route route = Route::direct;
  /// The memory that it would add to the plan, at most. The plan fills that in.
  std::size_t bytes = 0;

  const char* name() const { return traits_of(kernel).name; }
};

/// The kernel that options name, if any. Throws if it is unknown, or if they contradict each other.
std::optional<AnyKernel> named_kernel(const Options& options, int block);

/// Whether products with A, or with its transpose, get only kernels that follow a changing pattern.
/// Other options need more of the pattern than hints.
bool follows_pattern(const Options& options, int block, bool transposed);

/// The ways to op(A) that are worth a look, best first.
std::vector<Route> routes_for(const Problem& problem, const Options& options);

/// Kernels for the problem, best first. Unless options name a kernel, the last needs no memory.
/// With options.tune, the others that it should time come after those.
std::vector<Choice> select(const Problem& problem, const Options& options, Route route);

/// The first of those for mode N that is sure to suit, without the reasons, which take most of the
/// time.
AnyKernel first_choice(const Problem& problem, const Options& options);

/// A kernel that options.tune has timed, and its seconds.
using Timed = std::pair<const Choice*, double>;
std::string describe_trial(const std::vector<Timed>& times);

/// The start of a reason: what a form has found in the values, and the bytes that a product reads.
std::string describe_fit(const ValueFit& fit, std::int64_t entries);

/// The kernel for a call that knows no more of A than its size. No row can make it slow.
std::variant<MergePath, LanePerVector, PlainRows, BlockRows> without_set_up(const Problem& problem);

}  // namespace rowfold::detail
