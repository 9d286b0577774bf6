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
      own = {lanes, 5, lanes == 32 ? INT64_MAX : 19, lanes == 4 ? 64 : 0, 5, lanes > 1};
    }));
  }
  for (const int span : {37, 256, 1000}) {
    methods.push_back(reshaped<Tiles>("narrow-" + to_string(span), [=](auto& own) {
      own.layout = {span, span / 2, span == 256 ? 0 : 2, true};
      own.banded = span == 1000;
      own.warp_per_vector = span == 256;
      own.vectors_per_pass = span == 37 ? 1 : 8;
    }));
  }
  for (const int span : {37, 256, 1000}) {
    methods.push_back(reshaped<CheckedTiles>(to_string(span), [=](auto& own) {
      own.tiles = {{span, span / 2, span == 256 ? 0 : 2}, span == 1000, span == 37 ? 1 : 8};
    }));
  }
  for (const simd::Loop loop : {simd::Loop::scanned, simd::Loop::grouped}) {
    methods.push_back(
        reshaped<RowBlocks>(loop == simd::Loop::scanned ? "scanned" : "grouped", [=](auto& own) {
          own = {};
          own.loop = loop;
        }));
  }
  for (const bool narrow : {false, true}) {
    methods.push_back(reshaped<RowBlocks>(narrow ? "narrow" : "segmented", [=](auto& own) {
      own.segmented = true;
      own.layout.narrow = narrow;
      own.layout.span = narrow ? 700 : 3000;
    }));
  }
  for (const Dense dense : {Dense::groups, Dense::runs}) {
    methods.push_back(reshaped<RowBlocks>(dense == Dense::runs ? "runs" : "groups", [=](auto& own) {
      own.segmented = false;
      own.dense = dense;
    }));
  }
  for (const int bytes : {32, 64}) {
    methods.push_back(reshaped<RowBlocks>("copied-" + to_string(bytes),
                                          [=](auto& own) { own.copied_bytes = bytes; }));
  }
  for (const int shares : {2, 7}) {
    methods.push_back(reshaped<RowBlocks>("private-" + to_string(shares), [=](auto& own) {
      own.private_shares = shares;
      own.private_bytes = shares == 2 ? 16 : 4;  // Four are too few for most types.
    }));
  }
  methods.push_back(reshaped<MergePath>("long-spans", [](auto& own) { own.span = 1500; }));
  for (const bool on : {false, true}) {
    methods.push_back(
        reshaped<Slices>(on ? "staged" : "direct", [=](auto& own) { own.stage_values = on; }));
    methods.push_back(
        reshaped<Sell>(on ? "sorted" : "unsorted", [=](auto& own) { own.sort_rows = on; }));
  }
  for (const bool by_warps : {false, true}) {
    methods.push_back(trying({CodedValues{{{300, 150, 0, true}, by_warps}, 2, by_warps, 1}},
                             by_warps ? "coded-tiles" : "coded-segments"));
    for (const bool sorted : {false, true}) {
      methods.push_back(trying(
          {CodedSlices{sorted, sorted ? 1 : 4, by_warps, sorted ? 0 : 2, 1e3, 1e3}},
          std::string("coded-slices") + (sorted ? "-sorted" : "") + (by_warps ? "-by-warps" : "")));
    }
  }
  methods.push_back(trying({RowClasses{16, 1}}, "row-classes"));
  methods.push_back(trying({MirroredDiagonals{}}, "mirrored-diagonals"));
  methods.push_back(reshaped<Panels>("small", [](auto& own) { own = {30, 7}; }));
  methods.push_back(reshaped<Panels>("beyond-scratch", [](auto& own) { own.panel_slots = 16384; }));
  return methods;
}

}  // namespace rowfold::test
