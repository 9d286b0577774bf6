// What the selector is given in a run. The benchmark records it, so that the tuner can replay it.
#pragma once

#include <rowfold/detail/backend/device.hpp>
#include <rowfold/detail/matrix/statistics.hpp>
#include <rowfold/options.hpp>

#include <type_traits>

namespace rowfold::bench {

/// The version of a results file. Raise it if a field below goes or becomes required, and keep
/// reading the old.
inline constexpr int results_format = 1;

/// Those of the contender `plan-packed`.
inline Options packed_options() {
  Options options;
  options.pack = true;
  options.expected_calls = 1'000'000;
  return options;
}

/// Calls `visit(name, member)` for each number of a Device or of Statistics.
template <class Inputs, class Visit>
void for_each_field(Inputs& inputs, const Visit& visit) {
  if constexpr (std::is_same_v<const Inputs, const detail::Device>) {
    visit("lanes", inputs.lanes);
    visit("processors", inputs.processors);
    visit("cache_bytes", inputs.cache_bytes);
    visit("vector_bits", inputs.vector_bits);
    visit("capability", inputs.capability);
    visit("gathers", inputs.gathers);
  } else {
    visit("rows", inputs.rows);
    visit("cols", inputs.cols);
    visit("nnz", inputs.nnz);
    visit("longest", inputs.longest);
    visit("empty_rows", inputs.empty_rows);
    visit("spread", inputs.spread);
    visit("slice_steps", inputs.slice_steps);
    visit("locality", inputs.locality);
    visit("pages", inputs.pages);
    visit("shifted_rows", inputs.shifted_rows);
    visit("repeated_rows", inputs.repeated_rows);
    visit("adjacent", inputs.adjacent);
  }
}

}  // namespace rowfold::bench
