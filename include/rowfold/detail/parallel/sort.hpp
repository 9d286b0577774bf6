// A stable radix sort. Kokkos cannot replace it: its sort by key came only in 4.3 and is not
// stable, and its plain sort, given each key with its position, takes about twice as long on a CPU.
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/parallel/warp.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <utility>

namespace rowfold::detail {

/// Bits needed for the numbers below `count`.
KOKKOS_INLINE_FUNCTION int bits_for(std::int64_t count) {
  return count > 1 ? highest_bit(static_cast<std::uint64_t>(count - 1)) + 1 : 0;
}

template <class Key, class Payload>
struct Records {
  Array<Key> keys;
  Array<Payload> payloads;
};

/// One digit's pass. A warp takes a batch of records, first to count its digits and then, once the
/// counts have been scanned into offsets, to move it.
template <class Key, class Payload>
struct RadixPass {
  static constexpr int max_bits = 8;
  static constexpr int batch = 4096;
  /// Loads in flight per lane.
  static constexpr int rounds = 8;

  Records<Key, Payload> from, to;
  Array<Payload> offsets;  ///< By digit, then by batch.
  std::int64_t batches;
  int shift, bits;
  bool moving;

  template <class Warp>
  using Scratch = Payload[1 << max_bits];

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index, Payload* cursors) const {
    for (int lane : warp) {
      for (int digit = lane; digit < 1 << bits; digit += Warp::lanes) {
        cursors[digit] = moving ? offsets(digit * batches + index) : 0;
      }
    }
    warp.sync();
    const auto end = lesser((index + 1) * batch, from.keys.size());
    for (std::int64_t first = index * batch; first < end; first += Warp::lanes * rounds) {
      place(warp, first, end, cursors);
    }
    warp.sync();
    if (moving) return;
    for (int lane : warp) {
      for (int digit = lane; digit < 1 << bits; digit += Warp::lanes) {
        offsets(digit * batches + index) = cursors[digit];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int digit_of(Key key) const {
    return static_cast<int>(key >> shift) & ((1 << bits) - 1);
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void place(const Warp& warp, std::int64_t first, std::int64_t end,
                                         Payload* cursors) const {
    PerLane<Run<Key, rounds>, Warp> keys;
    PerLane<Run<Payload, rounds>, Warp> payloads{};
    for (int lane : warp) {
      ROWFOLD_UNROLL
      for (int k = 0; k < rounds; ++k) {
        const std::int64_t record = lesser(first + k * Warp::lanes + lane, end - 1);
        keys[lane][k] = load<Reuse::never>(from.keys(record));
        if (moving) payloads[lane][k] = load<Reuse::never>(from.payloads(record));
      }
    }
    ROWFOLD_UNROLL
    for (int k = 0; k < rounds; ++k) {
      for (int lane : warp) {
        const bool present = first + k * Warp::lanes + lane < end;
        const Payload target = take_place(warp, present, digit_of(keys[lane][k]), cursors);
        if (!present || !moving) continue;
        to.keys(target) = keys[lane][k];
        to.payloads(target) = payloads[lane][k];
      }
    }
  }

  /// Lanes with the same digit take consecutive places, in the order of the lanes.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION static Payload take_place([[maybe_unused]] const Warp& warp,
                                                        bool present, int digit, Payload* cursors) {
    if constexpr (Warp::native) {
      auto peers = warp.ballot([&](int) { return present; });
      ROWFOLD_UNROLL
      for (int bit = 0; bit < max_bits; ++bit) {
        const bool set = (digit >> bit) & 1;
        const auto others = warp.ballot([&](int) { return set; });
        peers &= set ? others : ~others;
      }
      const Payload cursor = cursors[digit];
      const int rank = count_bits(peers & Warp::below(warp.own_lane));
      warp.sync();
      if (present && rank == 0) cursors[digit] = cursor + count_bits(peers);
      warp.sync();
      return cursor + rank;
    } else {
      return present ? cursors[digit]++ : 0;
    }
  }
};

/// Owns records to be filled in and sorted. Payload must be able to count them.
template <class Exec, class Key, class Payload>
class Sorter {
  using Pass = RadixPass<Key, Payload>;

 public:
  Sorter(const Exec& exec, std::int64_t count) : batches_(divide_up(count, Pass::batch)) {
    storage_ = {exec, "rowfold::sort", [&](Carver& carve) {
                  for (auto* side : {&records_, &spare_}) {
                    carve(side->keys, count);
                    carve(side->payloads, count);
                  }
                  carve(offsets_, batches_ << Pass::max_bits);
                }};
  }

  Records<Key, Payload> records() const { return records_; }
  /// Arrays of the same size that hold nothing before or after a sort.
  Records<Key, Payload> spare() const { return spare_; }

  void sort(const Exec& exec, int key_bits) {
    for (int shift = 0; shift < key_bits && batches_ > 0;) {
      const std::int64_t passes_left = divide_up(key_bits - shift, Pass::max_bits);
      const auto bits = static_cast<int>(divide_up(key_bits - shift, passes_left));
      const Array<Payload> offsets(offsets_.data(), batches_ << bits);
      for (const bool moving : {false, true}) {
        if (moving) exclusive_scan(exec, offsets);
        for_each_warp("rowfold::sort", exec, batches_,
                      Pass{records_, spare_, offsets, batches_, shift, bits, moving});
      }
      std::swap(records_, spare_);
      shift += bits;
    }
  }

 private:
  std::int64_t batches_;
  Records<Key, Payload> records_, spare_;
  Array<Payload> offsets_;
  Storage<Exec> storage_;
};

}  // namespace rowfold::detail
