// The kernels of options.compress. None can be named, since each suits only some values.
#pragma once

#include <rowfold/detail/kernels/tiles/parameters.hpp>
#include <rowfold/detail/kernels/traits.hpp>

namespace rowfold::detail {

struct CodedValues {
  static constexpr KernelTraits traits{
      "coded-values", KernelTraits::compresses | KernelTraits::deterministic | KernelTraits::fuses |
                          KernelTraits::tallies | KernelTraits::for_gpus | KernelTraits::for_cpus};

  /// On a CPU, its span and long_row add up to at most longest_coded_span.
  Tiles tiles;
  /// 2^part_shift spans share a table.
  int part_shift = 0;
  /// Walk tiles by warps, and not segments by vector registers.
  bool by_warps = true;
  /// It pays if the values shrink to this share of their bytes.
  double most_share = 0.7;
};

struct CodedSlices {
  static constexpr KernelTraits traits{
      "coded-slices", KernelTraits::compresses | KernelTraits::deterministic | KernelTraits::fuses |
                          KernelTraits::tallies | KernelTraits::for_gpus | KernelTraits::for_cpus};

  static constexpr int most_part_rows = 4096;

  /// Sort rows by length within a window.
  bool sort_rows = false;
  /// 2^part_shift slices share a table.
  int part_shift = 0;
  /// Give each lane of a warp a row, and not each lane of a vector register.
  bool by_warps = true;
  /// A warp takes 2^run_shift slices: no more than a part has, nor than it has lanes.
  int run_shift = 0;
  /// It pays if the values, with their padding, shrink to this share of their bytes,
  double most_share = 0.6;
  /// and if the slices have at most this many places for each entry.
  double most_padding = 2;
};

struct RowClasses {
  static constexpr KernelTraits traits{
      "row-classes", KernelTraits::compresses | KernelTraits::deterministic | KernelTraits::fuses |
                         KernelTraits::tallies | KernelTraits::for_gpus | KernelTraits::for_cpus};

  static constexpr int longest_row = 64;

  /// Room for classes. A power of two below 2^16.
  int slots = 4096;
  /// It pays if at most this share of the rows find no room.
  double most_strays = 0.03;
};

struct MirroredDiagonals {
  static constexpr KernelTraits traits{"mirrored-diagonals",
                                       KernelTraits::compresses | KernelTraits::deterministic |
                                           KernelTraits::fuses | KernelTraits::tallies |
                                           KernelTraits::for_gpus | KernelTraits::for_cpus};

  /// It pays if the stored values, with their padding, are at most this share of A's.
  double most_share = 0.75;
};

struct MirroredBlocks {
  static constexpr KernelTraits traits{"mirrored-blocks",
                                       KernelTraits::compresses | KernelTraits::for_gpus};

  static constexpr int largest = 6;

  /// The side of the dense blocks that A is thought to be made of.
  int size = 3;
  /// It pays if the stored values, with their padding, are at most this share of A's.
  double most_share = 0.85;
};

/// The same form for a CPU, whose threads need no atomics for it.
struct HostMirroredBlocks {
  static constexpr KernelTraits traits{
      "mirrored-blocks", KernelTraits::compresses | KernelTraits::deterministic |
                             KernelTraits::fuses | KernelTraits::tallies | KernelTraits::for_cpus};

  int size = 3;
  /// One for each thread.
  int shares = 1;
  /// It pays if the stored values are at most this share of A's.
  double most_share = 0.75;
};

}  // namespace rowfold::detail
