#include "multiplier.hpp"
#include "options.hpp"

#include <rowfold/kernels.hpp>

namespace rowfold::test {

std::vector<Method> all_methods() {
  std::vector<Method> methods{{"one-shot", std::nullopt},
                              {"handle", live()},
                              {"plan", Options{}},
                              {"plan-packed", packing()},
                              {"plan-deterministic", repeatable()},
                              {"tiles-packed", repeatable(named("tiles", true))}};
  for (const KernelInfo& kernel : kernels()) {
    methods.push_back({kernel.name, named(kernel.name, kernel.needs_pack)});
  }
  return methods;
}

std::vector<Method> reshaped_methods() {
  using namespace detail;  // NOLINT(google-build-using-namespace)
  using std::to_string;
  std::vector<Method> methods;
  for (const int lanes : {0, 2, 32}) {
    methods.push_back(
        reshaped<TeamPerRow>(to_string(lanes), [=](auto& own) { own.lanes = lanes; }));
  }
  for (const int lanes : {1, 4, 32}) {
    methods.push_back(reshaped<LanePerVector>(to_string(lanes), [=](auto& own) {
      own = {{}, lanes, 5, lanes == 32 ? INT64_MAX : 19, lanes == 4 ? 64 : 0, 5, lanes > 1};
    }));
  }
  for (const int span : {37, 256, 1000}) {
    const Spans spans{span, span / 2, span == 256 ? 0 : 2};
    const Tiles tiles{{}, spans, true, span == 1000, span == 37 ? 1 : 8, span == 256};
    methods.push_back(
        reshaped<Tiles>("narrow-" + to_string(span), [=](auto& own) { own = tiles; }));
    methods.push_back(reshaped<CheckedTiles>(to_string(span), [=](Tiles& own) { own = tiles; }));
  }
  methods.push_back(row_blocks("scanned", ScannedRows()));
  methods.push_back(row_blocks("grouped", GroupedRows()));
  methods.push_back(row_blocks("segmented", SegmentedRows{{}, {3000, 1024}, false}));
  methods.push_back(row_blocks("narrow", SegmentedRows{{}, {700, 1024}, true}));
  methods.push_back(row_blocks("groups", DenseRows{{}, false}));
  methods.push_back(row_blocks("runs", DenseRows{{}, true}));
  for (const int bytes : {32, 64}) {
    methods.push_back(row_blocks("copied-" + to_string(bytes), InterleavedRows{{}, bytes}));
  }
  methods.push_back(row_blocks("private-2", PrivateSums{{}, 2, 16}));
  methods.push_back(
      row_blocks("private-7", PrivateSums{{}, 7, 4}));  // Too few bytes for most types.
  methods.push_back(reshaped<MergePath>("long-spans", [](auto& own) { own.span = 1500; }));
  for (const bool on : {false, true}) {
    methods.push_back(
        reshaped<Slices>(on ? "staged" : "direct", [=](auto& own) { own.stage_values = on; }));
    methods.push_back(
        reshaped<Sell>(on ? "sorted" : "unsorted", [=](auto& own) { own.sort_rows = on; }));
  }
  for (const bool by_warps : {false, true}) {
    methods.push_back(trying({CodedValues{{{}, {300, 150}, true, by_warps}, 2, by_warps, 1}},
                             by_warps ? "coded-tiles" : "coded-segments"));
    for (const bool sorted : {false, true}) {
      methods.push_back(trying(
          {CodedSlices{{}, sorted, sorted ? 1 : 4, by_warps, sorted ? 0 : 2, 1e3, 1e3}},
          std::string("coded-slices") + (sorted ? "-sorted" : "") + (by_warps ? "-by-warps" : "")));
    }
  }
  methods.push_back(trying({RowClasses{{}, 16, 1}}, "row-classes"));
  methods.push_back(trying({MirroredDiagonals{}}, "mirrored-diagonals"));
  methods.push_back(trying({PackedBlocks{}}, "packed-blocks"));
  for (const int lanes : {4, 32})
    methods.push_back(trying({TeamPerGroup{{}, lanes}}, "groups-" + to_string(lanes)));
  methods.push_back(reshaped<Sell>("diagonals", [](auto& own) { own = {{}, false, false, true}; }));
  methods.push_back(trying({Reordered<Sell>{{}, {}, 16, 1, 1e3}}, "reordered-sell"));
  methods.push_back(trying({Reordered<PackedBlocks>{{}, {}, 8, 1, 1e3}}, "reordered-blocks"));
  methods.push_back(reshaped<Panels>("small", [](auto& own) { own = {{}, 30, 7}; }));
  methods.push_back(reshaped<Panels>("beyond-scratch", [](auto& own) { own.panel_slots = 16384; }));
  return methods;
}

}  // namespace rowfold::test
