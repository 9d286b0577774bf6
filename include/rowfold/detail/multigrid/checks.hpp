// The checks of a hierarchy, whose errors name the level. Compiled in src/multigrid.
#pragma once

#include <rowfold/detail/core/arguments.hpp>
#include <rowfold/multigrid_options.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace rowfold::detail {

/// Something for each matrix of a hierarchy. R may be empty.
template <class T>
struct OfEachMatrix {
  std::vector<T> A, P, R;

  /// `function(item, name)` of each.
  template <class Function>
  auto map(Function function) const {
    OfEachMatrix<decltype(function(A[0], ""))> result;
    const auto map_all = [&](const std::vector<T>& from, auto& to, const std::string& letter) {
      for (const T& item : from)
        to.push_back(
            function(item, (letter + " (level " + std::to_string(to.size()) + ")").c_str()));
    };
    map_all(A, result.A, "A");
    map_all(P, result.P, "P");
    map_all(R, result.R, "R");
    return result;
  }
};

/// Throws unless the sizes fit each other, the options, and a copy with that many entries at most.
void check_hierarchy(const OfEachMatrix<Extents>& sizes, const MultigridOptions& options,
                     std::uint64_t most_entries);

void check_cycle_vectors(std::int64_t rows, const Footprint& b, const Footprint& x);

[[noreturn]] void fail_on_level(std::size_t level, const std::string& cause);

}  // namespace rowfold::detail
