// What the command line asked for.
#pragma once

#include "runner/problem.hpp"
#include "runner/product.hpp"
#include "tools/support/exit_status.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rowfold::bench {

using tools::ExitStatus;
using tools::UsageError;

using Filter = std::function<bool(const std::string&)>;

inline bool keep_all(const std::string& /*name*/) {
  return true;
}

struct Timing {
  int samples = 7;
  double batch_ms = 2;
  bool fence_each = false;
  /// A large L3 cache takes many calls to fill. After too few, a contender that shares its arrays
  /// with the one before looks up to twice as fast as it.
  double warm_up_ms = 25;
  /// How long further rounds may take while the advice is in doubt.
  double settle_seconds = 0;
};

/// A suite has thousands of batches.
inline constexpr double suite_warm_up_ms = 3;

/// For the overview of a user's own matrices.
inline constexpr double overview_settle_seconds = 15;

enum class Suite { patterns, shapes, values, meshes };

/// Such a suite runs only in double.
constexpr bool keeps_own_values(Suite suite) {
  return suite == Suite::values || suite == Suite::meshes;
}

enum class Values { random, own };

struct Settings {
  std::vector<std::string> matrices;
  std::string suite_folder;
  Suite suite = Suite::patterns;
  /// Leaves the real matrices of the suite `values` as they are.
  bool true_size = false;
  /// If empty, only the compressed level has own values, and only those of the user's matrices.
  std::optional<Values> values;
  bool names_contenders = false;
  /// Prints every contender, and not the overview.
  bool full = false;
  bool cache = false;
  bool only_avx2 = false;
  Filter keeps_matrix = keep_all;
  Filter keeps_group = keep_all;
  Filter keeps_contender = keep_all;
  /// These two are empty where the command line leaves them to `list_tasks`.
  std::optional<Precision> precision;
  std::vector<Product> products;
  Timing timing;
  std::string json_path;
  std::string csv_path;
  std::string command;

  bool keeps(const std::string& matrix, const std::string& group) const {
    return keeps_matrix(matrix) && keeps_group(group);
  }
};

/// Empty if the arguments asked for help, which has then been printed. Throws UsageError.
std::optional<Settings> parse_arguments(int argc, const char* const* argv);

}  // namespace rowfold::bench
