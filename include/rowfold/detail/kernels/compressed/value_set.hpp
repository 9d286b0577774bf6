// Finds the distinct values among some entries, by a warp, with a hash table in scratch.
//
// A slot names the first entry that came with its value, so the table is as small for one scalar
// type as for another.
#pragma once

#include <rowfold/detail/kernels/compressed/bits.hpp>
#include <rowfold/detail/parallel/warp.hpp>

#include <Kokkos_Core.hpp>

namespace rowfold::detail {

/// What a lane holds where it has no entry.
inline constexpr int no_entry = -1;

template <class Scalar>
struct ValueSet {
  static constexpr int slot_bits = 11, slots = 1 << slot_bits;
  /// Adding must stop once there are more.
  static constexpr int most_values = slots / 2;
  /// A slot holds an entry's number and, above that, the code of its value.
  static constexpr int entry_bits = 20, vacant = -1;

  int held[slots];

  template <class Warp>
  KOKKOS_FUNCTION void clear(const Warp& warp) {
    warp.sync();
    for (int lane : warp) {
      for (int slot = lane; slot < slots; slot += Warp::lanes) held[slot] = vacant;
    }
    warp.sync();
  }

  /// Adds an entry for each lane, and says in which slot each is. Returns the lanes whose values
  /// are new.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION typename Warp::Mask add(const Warp& warp, const Scalar* values,
                                                      const PerLane<int, Warp>& entries,
                                                      PerLane<int, Warp>& found) {
    const auto fresh = warp.ballot([&](int lane) {
      return entries[lane] != no_entry && add(values, entries[lane], found[lane]);
    });
    warp.sync();
    return fresh;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_code(int slot, int code) {
    held[slot] |= code << entry_bits;
  }
  KOKKOS_FORCEINLINE_FUNCTION int code(int slot) const { return held[slot] >> entry_bits; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool add(const Scalar* values, int entry, int& slot) {
    const BitsOf<Scalar> bits(values[entry]);
    for (slot = static_cast<int>(bits.hash() >> (32 - slot_bits));; slot = (slot + 1) % slots) {
      int owner = held[slot];
      if (owner == vacant) owner = Kokkos::atomic_compare_exchange(&held[slot], int{vacant}, entry);
      if (owner == vacant) return true;
      if (BitsOf<Scalar>(values[owner & ((1 << entry_bits) - 1)]) == bits) return false;
    }
  }
};

}  // namespace rowfold::detail
