// Gives one part of a matrix's values the narrowest form that holds them exactly, by a warp.
//
// A kernel reads the values in an order of its own, as a list of places. A `Part` of it provides:
//
//   static constexpr bool pads;      a place may have no entry, and A's own values will not serve
//   const Scalar* values;            what the numbers of its entries count from
//   std::int64_t begin, end;         its places
//   void walk(warp, visit) const;    calls visit(place, entries), with an entry for each lane,
//                                    until that returns false
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/core/formats.hpp>
#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/kernels/compressed/value_set.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION int code_bytes(ValueForm form) {
  switch (form) {
    case ValueForm::one:
      return 0;
    case ValueForm::code8:
      return 1;
    case ValueForm::code16:
      return 2;
    case ValueForm::narrow:
      return sizeof(float);
    default:
      return sizeof(Scalar);
  }
}

/// Kernels hold this, and a ValueCoder holds the memory.
template <class Scalar>
struct CodedParts {
  static constexpr bool narrows = std::is_same_v<Scalar, double>;

  /// 2^shift spans or slices make a part.
  int shift = 0;
  Array<ValuePart> parts;
  Array<char> block;

  simd::Codes for_routines() const { return {parts.data(), block.data(), shift}; }

  KOKKOS_FORCEINLINE_FUNCTION ValuePart part_of(std::int64_t unit) const {
    return load(parts(unit >> shift));
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar* table(const ValuePart& part) const {
    return reinterpret_cast<Scalar*>(block.data() + part.table);
  }

  template <class Code>
  KOKKOS_FORCEINLINE_FUNCTION Code* codes(const ValuePart& part, std::int64_t place) const {
    return reinterpret_cast<Code*>(block.data() + (part.codes + place * int{sizeof(Code)}));
  }
};

/// A part whose places are A's own positions.
template <class Scalar>
struct EntryRun {
  static constexpr bool pads = false;

  const Scalar* values;
  std::int64_t begin, end;

  template <class Warp, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void walk(const Warp& warp, Visit visit) const {
    const auto count = static_cast<int>(end - begin);
    for (int first = 0; first < count; first += Warp::lanes) {
      PerLane<int, Warp> entries;
      for (int lane : warp) {
        if (Warp::native) prefetch(values + lesser(first + lane + 8 * Warp::lanes, count - 1));
        entries[lane] = first + lane < count ? first + lane : no_entry;
      }
      if (!visit(begin + first, entries)) return;
    }
  }
};

/// A part's form, and what that takes.
struct Coding {
  ValueForm form;
  int table_values;
  std::int64_t table_bytes, bytes;
};

/// In a part that pads, code 0 stands for a zero. A padded place is multiplied by zero, so it must
/// not hold Inf or NaN.
template <class Scalar, class Part, class Warp>
struct PartCoder {
  /// Codes take at most this share of the values' bytes, or looking them up costs too much.
  static constexpr double most_share = 0.6;
  static constexpr int first_code = Part::pads ? 1 : 0;

  const Part& part;
  const Warp& warp;
  ValueSet<Scalar>& set;

  /// What a place takes. A's own values take nothing.
  KOKKOS_FUNCTION static int held_bytes(ValueForm form) {
    return form == ValueForm::full && !Part::pads ? 0 : code_bytes<Scalar>(form);
  }

  KOKKOS_FUNCTION Coding choose() const {
    const std::int64_t count = part.end - part.begin;
    Coding best = coding(ValueForm::full, 0);
    auto to_beat =
        static_cast<std::int64_t>(most_share * static_cast<double>(count * sizeof(Scalar)));
    const auto offer = [&](const Coding& rival) {
      if (rival.bytes > to_beat) return;
      best = rival;
      to_beat = rival.bytes;
    };
    const int distinct = count_values(), codes = first_code + distinct;
    if (distinct == 1 && (!Part::pads || is_finite(first_value()))) {
      offer(coding(ValueForm::one, 1));
    } else if (codes <= set.most_values) {
      offer(coding(codes <= 256 ? ValueForm::code8 : ValueForm::code16, codes));
    }
    if (to_beat >= 4 * count && all_narrow()) offer(coding(ValueForm::narrow, 0));
    return best;
  }

  KOKKOS_FUNCTION void write(const CodedParts<Scalar>& coded, const ValuePart& held) const {
    switch (static_cast<ValueForm>(held.form)) {
      case ValueForm::one:
        return write_first(coded.table(held), first_value());
      case ValueForm::code8:
        return write_codes<std::uint8_t>(coded, held);
      case ValueForm::code16:
        return write_codes<std::uint16_t>(coded, held);
      case ValueForm::narrow:
        if constexpr (CodedParts<Scalar>::narrows) write_values<float>(coded, held);
        return;
      case ValueForm::full:
        if constexpr (Part::pads) write_values<Scalar>(coded, held);
        return;
    }
  }

 private:
  using Entries = PerLane<int, Warp>;

  KOKKOS_FUNCTION Coding coding(ValueForm form, int table_values) const {
    constexpr int alignment = 16;
    const auto aligned = [](std::int64_t bytes) { return divide_up(bytes, alignment) * alignment; };
    const std::int64_t table = aligned(std::int64_t{table_values} * int{sizeof(Scalar)});
    return {form, table_values, table, table + aligned((part.end - part.begin) * held_bytes(form))};
  }

  KOKKOS_FUNCTION static bool is_finite(const Scalar& value) {
    return is_zero(Scalar(value * Scalar(0)));
  }

  /// The distinct ones, or some number over `most_values`.
  KOKKOS_FUNCTION int count_values() const {
    set.clear(warp);
    int distinct = 0;
    part.walk(warp, [&](std::int64_t, const Entries& entries) {
      Entries slots;
      distinct += count_bits(set.add(warp, part.values, entries, slots));
      return distinct <= set.most_values;
    });
    return distinct;
  }

  KOKKOS_FUNCTION Scalar first_value() const {
    int first = no_entry;
    part.walk(warp, [&](std::int64_t, const Entries& entries) {
      first = warp.reduce(entries, [](int a, int b) { return greater(a, b); });
      return first == no_entry;
    });
    return part.values[first];
  }

  /// A subnormal float does not count, since a processor may be set to read it as zero.
  KOKKOS_FUNCTION bool all_narrow() const {
    bool exact = CodedParts<Scalar>::narrows;
    if constexpr (CodedParts<Scalar>::narrows) {
      part.walk(warp, [&](std::int64_t, const Entries& entries) {
        exact = 0 == warp.ballot([&](int lane) {
          if (entries[lane] == no_entry) return false;
          const double value = part.values[entries[lane]];
          const volatile auto narrow = static_cast<float>(value);  // Or -ffast-math skips the trip.
          const bool tiny = !is_zero(value) && -0x1p-126 < value && value < 0x1p-126;
          return tiny || !same_bits(static_cast<double>(narrow), value);
        });
        return exact;
      });
    }
    return exact;
  }

  KOKKOS_FUNCTION void write_first(Scalar* table, const Scalar& value) const {
    for (int lane : warp) {
      if (lane == 0) *table = value;
    }
  }

  template <class Stored>
  KOKKOS_FUNCTION void write_values(const CodedParts<Scalar>& coded, const ValuePart& held) const {
    part.walk(warp, [&](std::int64_t place, const Entries& entries) {
      for (int lane : warp) {
        if (place + lane >= part.end) continue;
        *coded.template codes<Stored>(held, place + lane) =
            entries[lane] == no_entry ? Stored(0) : static_cast<Stored>(part.values[entries[lane]]);
      }
      return true;
    });
  }

  /// Values are numbered as they come, so neighbouring lanes look up neighbouring ones.
  template <class Code>
  KOKKOS_FUNCTION void write_codes(const CodedParts<Scalar>& coded, const ValuePart& held) const {
    Scalar* table = coded.table(held);
    if (Part::pads) write_first(table, Scalar(0));
    set.clear(warp);
    int next = first_code;
    part.walk(warp, [&](std::int64_t place, const Entries& entries) {
      Entries slots{};
      if (const auto fresh = set.add(warp, part.values, entries, slots)) {
        for (int lane : warp) {
          if (!Warp::has(fresh, lane)) continue;
          const int code = next + count_bits(fresh & Warp::below(lane));
          table[code] = part.values[entries[lane]];
          set.set_code(slots[lane], code);
        }
        next += count_bits(fresh);
        warp.sync();
      }
      for (int lane : warp) {
        if (place + lane >= part.end) continue;
        *coded.template codes<Code>(held, place + lane) =
            static_cast<Code>(entries[lane] == no_entry ? 0 : set.code(slots[lane]));
      }
      return true;
    });
  }
};

}  // namespace rowfold::detail
